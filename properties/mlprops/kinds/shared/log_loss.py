"""Find a point at which the penalised log-loss is as low as rounding allows.

The point is a witness: if the target's loss is higher, the target is not at the minimum. Its own
claim to be the minimum rests on its Newton decrement, which has to vanish.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine import tolerance
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.classifiers import membership, probabilities
from mlprops.kinds.shared.design import Design, design_of, is_null
from mlprops.kinds.shared.linear import in_class_order
from mlprops.kinds.shared.softmax import log_softmax

NEWTON_STEPS = 100
ENOUGH_STEPS = 100
"""With a `max_iter` below this, a target is not expected to have converged."""


class Problem(NamedTuple):
    """The mean loss of the scores `features @ W.T`, plus the sum of `penalty * W**2 / 2`."""

    x: Design
    features: Array
    """The centred rows, and last the intercept's column."""
    shares: Array
    penalty: Array
    truths: list[Array]
    """Class memberships: one table, or one for each class against the rest."""

    def loss(self, W: Array, truth: Array) -> float:
        misfit = -self.shares @ (truth * log_softmax(each_class(self.features @ W.T))).sum(axis=1)
        return float(misfit + (self.penalty * W**2).sum() / 2)

    def errors(self, scores: Array, truth: Array) -> Array:
        """The slope of the loss along each score of each row."""
        errors = np.exp(log_softmax(each_class(scores))) - truth
        return np.asarray(self.shares[:, None] * errors[:, -scores.shape[1] :])


def each_class(scores: Array) -> Array:
    """A single score is the second class's, against zero for the first."""
    return np.column_stack([np.zeros(len(scores)), scores]) if scores.shape[1] == 1 else scores


def has_free_intercept(fit: Fit) -> bool:
    return bool(fit.param("fit_intercept") and fit.convention("intercept") == "free")


@once
def problem_of(fit: Fit) -> Problem:
    own, n = membership(fit), fit.weights.sum()
    require(own.shape[1] > 1)
    x = design_of(fit, fit.X, has_free_intercept(fit))
    features = np.column_stack([x.less_mean(fit.X), np.full(len(own), fit.param("fit_intercept"))])
    strength = (fit.convention("penalty") == "l2") / (fit.param("C") * n)
    if own.shape[1] == 2 and fit.convention("multiclass") == "softmax":
        strength /= 2  # The two scores are ±w/2, whose squares add up to half of w's.
    penalty = np.append(np.full(fit.X.shape[1], strength), strength * (not has_free_intercept(fit)))
    is_split = own.shape[1] > 2 and fit.convention("multiclass") == "one-vs-rest"
    truths = [np.column_stack([1 - member, member]) for member in own.T] if is_split else [own]
    return Problem(x, features, fit.weights / n, penalty, truths)


@once
def even_basis(fit: Fit) -> Array:
    """Directions that span the rows, scaled so that the loss is about as curved along each."""
    x, features, shares, penalty, _ = problem_of(fit)
    is_free = has_free_intercept(fit)
    table = np.sqrt(shares)[:, None] * (features[:, :-1] if is_free else features)
    _, s, Vt = np.linalg.svd(table, full_matrices=False)
    curvature, real = s**2 + penalty[0], ~is_null(s, table)
    size = np.append(x.size * x.A.any(axis=0) / np.sqrt(fit.weights.sum()), 0)[: table.shape[1]]
    # Where rounding decides how the loss curves, it decides the minimum too.
    require(tolerance.is_clear(np.sqrt(curvature), abs(Vt) @ fit.rounding(size))[real].all())
    require(real.all() or not penalty[0] or tolerance.is_clear(penalty[0], fit.rounding(s[0]) ** 2))
    if not is_free:  # Nor can an offset be centred away, and its square has to fit the precision.
        length = np.linalg.norm(table, axis=0)
        require(tolerance.is_clear(curvature, fit.eps * (abs(Vt) @ length) ** 2)[real].all())
    basis = np.zeros((real.sum() + is_free, features.shape[1]))
    basis[: real.sum(), : table.shape[1]] = Vt[real] / np.sqrt(curvature[real, None])
    basis[real.sum() :, -1] = 1
    return basis


def hessian(problem: Problem, basis: Array, W: Array) -> Array:
    """The loss's curvature at W, for each score along each direction of the basis."""
    Z, count, width = problem.features @ basis.T, len(W), len(basis)
    P = np.exp(log_softmax(each_class(problem.features @ W.T)))[:, -count:]
    PZ = (P[:, :, None] * Z[:, None]).reshape(len(Z), count * width)
    H = count * width * np.finfo(float).eps * np.eye(count * width) - (PZ.T * problem.shares) @ PZ
    if count > 1:  # Moving all the scores alike changes nothing. This keeps steps from doing so.
        H += np.tile(np.eye(width), (count, count))
    penalty = (basis * problem.penalty) @ basis.T
    for k in range(count):
        block = slice(k * width, (k + 1) * width)
        H[block, block] += penalty + (PZ[:, block].T * problem.shares) @ Z
    return np.asarray(H)


def minimiser(problem: Problem, basis: Array, truth: Array) -> Array:
    """Newton's method, halving each step until it does not go uphill."""
    eps, Z = np.finfo(float).eps, problem.features @ basis.T
    count = truth.shape[1] if truth.shape[1] > 2 else 1
    W, size = np.zeros((count, basis.shape[1])), count * len(basis)
    loss = problem.loss(W, truth)
    for _ in range(NEWTON_STEPS):
        scores = problem.features @ W.T
        gradient = problem.errors(scores, truth).T @ Z + (problem.penalty * W) @ basis.T
        step = np.linalg.solve(hessian(problem, basis, W), gradient.ravel())
        decrement, step = step @ gradient.ravel(), step.reshape(count, len(basis)) @ basis
        if abs(decrement) <= tolerance.rounding(eps, 1.0, size):
            return np.asarray(W - step)
        while (lower := problem.loss(W - step, truth)) > loss and step.any():
            step = step / 2
        W, loss = W - step, lower
    require(False)
    return W


@once
def minimum(fit: Fit) -> Array:
    """A row for each score: its coefficients, then its value at the mean of the design."""
    problem, basis = problem_of(fit), even_basis(fit)
    return np.vstack([minimiser(problem, basis, truth) for truth in problem.truths])


def log_probabilities(fit: Fit, scores: Array) -> Array:
    if scores.shape[1] > 2 and fit.convention("multiclass") == "one-vs-rest":
        scores = -np.logaddexp(0, -scores)
    return log_softmax(each_class(scores))


def best_scores(fit: Fit, rows: Array) -> Array:
    W = minimum(fit)
    return np.asarray(problem_of(fit).x.less_mean(rows) @ W[:, :-1].T + W[:, -1])


def excess_loss(fit: Fit, key: str) -> float:
    """The mean divergence from the minimum of the training rows' probabilities, or scores."""
    best = log_probabilities(fit, best_scores(fit, fit.X))
    if key == "predict_proba(X)":
        got = np.log(np.maximum(probabilities(fit, key), fit.rounding(1.0)))
    else:
        got = log_probabilities(fit, in_class_order(fit, fit[key]))
    return float(problem_of(fit).shares @ (np.exp(best) * (best - got)).sum(axis=1))


@once
def allowed_gap(fit: Fit) -> float:
    """How far above its minimum the mean loss may be."""
    fit.require_converged()
    require(fit.param("max_iter") >= ENOUGH_STEPS)
    # The loss is level at its minimum, so rounding the scores costs only their error squared.
    blur = fit.rounding(abs(fit.X).max(axis=0) @ abs(minimum(fit)[:, :-1]).max(axis=0))
    gap = fit.solver(fit.param("tol")) + fit.iteration(1.0) + blur**2
    if not fit.case.stress:
        gap += gap_at_a_small_gradient(fit)
    return float(gap * len(problem_of(fit).truths))


def gap_at_a_small_gradient(fit: Fit) -> float:
    """On ordinary data a solver may stop once no slope exceeds `tol`, which can leave this gap."""
    problem, W = problem_of(fit), minimum(fit)
    P = np.exp(log_probabilities(fit, problem.features @ W.T))
    rows = np.column_stack([fit.X, np.ones(len(P))])[
        :, : fit.X.shape[1] + fit.param("fit_intercept")
    ]
    if rows.shape[1] > len(rows):
        U, s, _ = np.linalg.svd(fit.X, full_matrices=False)
        rows = np.column_stack([U * s, rows[:, fit.X.shape[1] :]])
    penalty = np.full(rows.shape[1], problem.penalty[0])
    penalty[-1] *= not has_free_intercept(fit)
    gap = 0.0
    for spread in (P * (1 - P) * problem.shares[:, None]).T[-len(W) :]:
        curvatures = np.linalg.eigvalsh((rows.T * spread) @ rows + np.diag(penalty))
        gap += (1 / curvatures[curvatures > fit.eps * curvatures[-1] * len(rows)]).sum()
    return float(min(fit.param("tol") ** 2 * gap, np.sqrt(fit.param("tol"))))
