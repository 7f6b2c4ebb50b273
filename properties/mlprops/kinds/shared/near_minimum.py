"""Hold a logistic regression near its minimum when it shows only labels, or warns."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.classifiers import expect_among
from mlprops.kinds.shared.log_loss import (
    allowed_gap,
    best_scores,
    each_class,
    even_basis,
    excess_loss,
    hessian,
    minimum,
    problem_of,
)

LINES = 12
MOST_UNKNOWNS = 60
PROBED_SHARE = 16
"""A target that exposes more than labels has its boundaries probed this rarely."""
AMPLE_STEPS, ROUGH_TOL = 5000, 2e-3


@once
def inverse_hessian(fit: Fit) -> Array:
    """At the minimum, as classes by directions by classes by directions."""
    problem, basis, W = problem_of(fit), even_basis(fit), minimum(fit)
    inverse = np.linalg.inv(hessian(problem, basis, W)).reshape((len(W), len(basis)) * 2)
    return np.pad(inverse, [(int(len(W) == 1), 0), (0, 0)] * 2)  # The first of two scores zero.


def sway(fit: Fit, rows: Array) -> Array:
    """Rows by pairs of classes: how far a step of length one, in H's norm, can move their lead."""
    problem, inverse = problem_of(fit), inverse_hessian(fit)
    ones = np.full(len(rows), fit.param("fit_intercept"))
    Z = np.column_stack([problem.x.less_mean(rows), ones]) @ even_basis(fit).T
    products = np.einsum("njkb,nb->njk", np.tensordot(Z, inverse, (1, 1)), Z)
    own = np.einsum("njj->nj", products)
    return np.asarray(np.sqrt(abs(own[:, :, None] + own[:, None] - 2 * products)))


def probes(fit: Fit) -> Array:
    """Points on lines through two training rows: ever nearer to a boundary, and far from it."""
    rng = np.random.default_rng(fit.case.seed)
    ends = fit.X[rng.integers(len(fit.X), size=(2, LINES))]
    first, second = (each_class(best_scores(fit, end)) for end in ends)
    lines, ranks = np.arange(LINES), first.argsort(axis=1)
    near, far = (s[lines, ranks[:, -1]] - s[lines, ranks[:, -2]] for s in (first, second))
    crossing = np.clip(near / np.where(near == far, 1, near - far), -4, 4)
    distances = np.outer([-1, 1], np.append(0.5 ** np.arange(12), [8, 256])).reshape(-1, 1)
    points = ends[0] + (crossing + distances)[..., None] * (ends[1] - ends[0])
    return fit.as_seen(points.reshape(-1, fit.X.shape[1]))


def expect_labels_within(fit: Fit, gap: float) -> None:
    """Each probe gets a label that some model within `gap` of the minimum could give it.

    A step that moves no training row's leads by more than m keeps the Hessian above H·exp(-m). So
    one of length r raises the loss by at least r²/(2 + m), where m is r times the greatest sway.
    """
    problem = problem_of(fit)
    require(len(problem.truths) == 1 and problem.penalty[0] and minimum(fit).size <= MOST_UNKNOWNS)
    require(len(even_basis(fit)))
    radius, points = np.sqrt(2 * gap) + gap * sway(fit, fit.X).max(), probes(fit)
    scores = each_class(best_scores(fit, points))
    size = (abs(points) + abs(fit.X).max(axis=0)) @ abs(minimum(fit)[:, :-1]).max(axis=0)
    within = radius * sway(fit, points) + fit.iteration(size + 1)[:, None, None]
    allowed = (scores[:, None] - scores[:, :, None] <= within).all(axis=2)
    asked = fit.again(Scenario(only=["predict"]), queries=points)
    expect_among(asked, "predict", allowed, "as every model near the minimum predicts")


def boundaries_are_the_minimums(fit: Fit) -> None:
    """Wherever all the models within the gap of the minimum agree on the class, so does `predict`.

    The loss curves upwards in every direction, so those models lie in a small ellipsoid. Queries
    close in on the minimum's boundaries from both sides. This needs only `predict`.
    """
    shows_more = fit.has("predict_proba") or fit.has("coef_")
    require(not shows_more or not fit.case.seed % PROBED_SHARE)
    expect_labels_within(fit, allowed_gap(fit))


def solves_an_easy_problem(fit: Fit) -> None:
    """With ample steps on a small, well-scaled table it gets near the minimum, warning or not.

    The loss there is curved about equally in every direction, so even gradient descent with a rate
    of 0.001 gets near. Nor is there anywhere to get stuck: short of `tol`, more steps have to
    change the answer. A solver that fails here is not slow, but wrong.
    """
    classes = np.unique(fit.y)[:3]
    require(len(classes) > 1 and fit.convention("penalty") == "l2" and fit.takes("max_iter"))
    rng, own = np.random.default_rng(fit.case.seed), np.arange(12) % len(classes)
    X = rng.normal(size=(12, 2)) + np.array([[1, 0], [-1, 0], [0, 1.5]])[own]
    X = np.round((X - X.mean(axis=0)) / X.std(axis=0), 2)
    wanted = {"C": 0.25, "tol": 1e-8, "max_iter": AMPLE_STEPS}
    params = {name: value for name, value in wanted.items() if fit.takes(name)}
    easy = fit.again(X=X, y=classes[own], queries=X[:1], sample_weight=None, **params)
    require(easy.param("C") <= 1 and easy.param("tol") <= ROUGH_TOL)
    gap = easy.solver(ROUGH_TOL) * len(problem_of(easy).truths)
    if not easy.has("predict_proba(X)"):
        return expect_labels_within(easy, gap)
    excess = excess_loss(easy, "predict_proba(X)")
    promised = (easy.solver(easy.param("tol")) + easy.iteration(1.0)) * len(problem_of(easy).truths)
    if excess > promised:
        longer = easy.again(max_iter=2 * AMPLE_STEPS + 1)
        if np.array_equal(longer["predict_proba(X)"], easy["predict_proba(X)"]):
            gap = promised
    return expect.at_most(excess, 0.0, within=gap, what="mean divergence of predict_proba(X)")
