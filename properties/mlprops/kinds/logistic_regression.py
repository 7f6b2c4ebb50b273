"""Logistic regression: affine log-odds, at the minimum of the penalised log-loss."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output, method
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import classifiers, contract, design, linear, tables
from mlprops.kinds.shared.classifiers import class_numbers, membership, probabilities
from mlprops.kinds.shared.log_loss import each_class, has_free_intercept, minimum, problem_of
from mlprops.kinds.shared.softmax import log_probabilities_agree, log_softmax
from mlprops.strategies import Draw, Recipe

ENOUGH_STEPS = 100

logistic = Kind(
    "logistic-regression",
    sklearn="sklearn.linear_model:LogisticRegression",
    aliases=("logistic", "logit", "log reg", "softmax regression", "softmax classifier"),
    inputs=[tables.TABLE, tables.LABELS, tables.WEIGHTS, tables.QUERIES],
    outputs=[
        *method("predict", labels=True),
        *method("predict_proba", "classes"),
        *method("predict_log_proba", "classes", training=False, finite=False),
        *linear.OUTPUTS,
        classifiers.CLASSES,
        Output("n_iter_", "model.n_iter_", ("solves",)),
    ],
    parameters=[
        Parameter(
            "C", 1.0, (1.0, 0.01, 0.25, 4.0, 100.0), absent=[1.0], scales_with=("features", -2)
        ),
        design.FIT_INTERCEPT,
        Parameter("tol", 1e-4, (1e-4, 1e-8, 1e-8), absent=[1e-4]),
        Parameter("max_iter", 100, (100, 1000, 1000, 1000, 1000, 1000, 2), absent=[100]),
    ],
    conventions=[
        Convention("penalty", "declared", ("l2", "none"), "Whether ‖W‖²/2C is added to the loss."),
        Convention(
            "intercept", "declared", ("free", "penalised"), "Whether the penalty includes it."
        ),
        Convention(
            "multiclass",
            "declared",
            ("multinomial", "one-vs-rest", "softmax"),
            "One softmax, with one score for two classes; a sigmoid for each class against the "
            "rest; or a softmax with a score for each class even if there are two.",
        ),
    ],
    flaws=(*classifiers.FLAWS_WITH_LABELS, "far queries"),
)
logistic.degenerate(tables.is_degenerate)


@logistic.valid
def every_class_has_weight(case: Case) -> bool:
    return len(np.unique(case.y[case.weights > 0])) == len(np.unique(case.y))


@logistic.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = draw(strategies.tables(recipe))
    y = draw(strategies.labels(X, recipe))
    case = {"X": X, "y": y, "queries": draw(strategies.queries(X, recipe))}
    if draw(strategies.sometimes(5)):
        case["sample_weight"] = draw(strategies.weights(len(X)))
    return case


def log_probabilities(fit: Fit, scores: Array) -> Array:
    if scores.shape[1] > 2 and fit.convention("multiclass") == "one-vs-rest":
        scores = -np.logaddexp(0, -scores)
    return log_softmax(each_class(scores))


def best_scores(fit: Fit, rows: Array) -> Array:
    W = minimum(fit)
    return np.asarray(problem_of(fit).x.less_mean(rows) @ W[:, :-1].T + W[:, -1])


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
        rows = np.column_stack([np.linalg.qr(fit.X.T, mode="r").T, rows[:, fit.X.shape[1] :]])
    penalty = np.append(np.full(rows.shape[1] - 1, problem.penalty[0]), problem.penalty[-1])
    penalty[-1] = penalty[-1] if fit.param("fit_intercept") else problem.penalty[0]
    gap = 0.0
    for spread in (P * (1 - P) * problem.shares[:, None]).T[-len(W) :]:
        curvatures = np.linalg.eigvalsh((rows.T * spread) @ rows + np.diag(penalty))
        gap += (1 / curvatures[curvatures > fit.eps * curvatures[-1] * len(rows)]).sum()
    return float(min(fit.param("tol") ** 2 * gap, np.sqrt(fit.param("tol"))))


@logistic.invariant
def loss_is_at_its_minimum(fit: Fit) -> None:
    """No other coefficients give a penalised log-loss that is lower by more than `tol` allows.

    That is the definition. The gap is measured, and not the gradient: far from the origin the
    gradient can be tiny at a model that is no better than the class frequencies.
    """
    problem, W = problem_of(fit), linear.weights(fit)
    within, best = allowed_gap(fit), minimum(fit)
    W = np.column_stack([W[:, :-1], W[:, -1] + W[:, :-1] @ (problem.x.anchor + problem.x.drift)])
    got, least = (
        sum(map(problem.loss, np.split(each, len(problem.truths)), problem.truths))
        for each in (W, best)
    )
    expect.at_most(got, least, within=within, what="mean penalised log-loss")


@logistic.invariant
def probabilities_are_the_minimums(fit: Fit) -> None:
    """On the training rows, the probabilities diverge from the minimum's by no more than the gap.

    The loss exceeds its minimum by exactly the mean Kullback-Leibler divergence between the two
    models, plus ‖W - W*‖²/2Cn. So this needs only `predict_proba` or `decision_function`.
    """
    key = fit.exposed("predict_proba(X)", "decision_function(X)")[0]
    within, best = allowed_gap(fit), log_probabilities(fit, best_scores(fit, fit.X))
    if key == "predict_proba(X)":
        got = np.log(np.maximum(probabilities(fit, key), fit.rounding(1.0)))
    else:
        got = log_probabilities(fit, linear.in_class_order(fit, fit[key]))
    divergence = problem_of(fit).shares @ (np.exp(best) * (best - got)).sum(axis=1)
    expect.at_most(divergence, 0.0, within=within, what=f"mean divergence of {key}")


@logistic.invariant
def predictions_are_the_minimums(fit: Fit) -> None:
    """Where the minimum clearly prefers a class for a training row, that class is predicted.

    Reversing a lead of δ in probability takes a divergence of at least δ²/2, and the divergences
    add up to no more than the gap. This needs only `predict`.
    """
    got, within = class_numbers(fit, "predict(X)"), allowed_gap(fit)
    best = np.exp(log_probabilities(fit, best_scores(fit, fit.X)))
    leads = best.max(axis=1) - best[np.arange(len(got)), got]
    costs = problem_of(fit).shares * leads**2 / 2
    row, classes = int(costs.argmax()), np.unique(fit.y).tolist()
    expect.that(
        costs.sum() <= within,
        f"predict(X), at [{row}]: got {classes[got[row]]!r}, expected "
        f"{classes[best[row].argmax()]!r} (likelier by {leads[row]:.3g} at the minimum)",
    )


@logistic.invariant
def mean_probability_is_the_frequency(fit: Fit) -> None:
    """With an intercept, each class's mean probability is its share of the training rows.

    Their difference is the slope of the loss along that class's intercept.
    """
    require(has_free_intercept(fit) and len(problem_of(fit).truths) == 1)
    shares, within = problem_of(fit).shares, np.sqrt(allowed_gap(fit) / 2)
    mean = shares @ probabilities(fit, "predict_proba(X)")
    expect.close(mean, shares @ membership(fit), within=within, what="mean of predict_proba(X)")


@logistic.invariant
def probabilities_follow_the_scores(fit: Fit) -> None:
    """The probabilities are the softmax of the scores, or the sigmoid of one, however huge.

    Taking the greatest score from all of them changes nothing, and keeps `exp` from overflowing.
    """
    for key, rows in fit.answered("predict_proba"):
        scores = linear.scores(fit, rows, key.replace("predict_proba", "decision_function"))
        expected = np.exp(log_probabilities(fit, scores))
        within = 2 * linear.score_tolerance(fit, rows) + fit.iteration(1.0)
        expect.close(probabilities(fit, key), expected, within=within, what=key)


@logistic.invariant(groups=("definition", "edge-cases"), costly=True)
def log_odds_are_affine(fit: Fit) -> None:
    """Halfway between two rows, the log-odds are halfway between theirs.

    That makes them affine. Without an intercept they are also zero at the origin. This needs only
    `predict_proba`.
    """
    require(len(problem_of(fit).truths) == 1)
    rng = np.random.default_rng(fit.case.seed)
    ends = np.array([rows[rng.integers(len(rows), size=8)] for rows in (fit.X, fit.queries)])
    points = np.vstack([*ends, ends.mean(axis=0), np.zeros(fit.X.shape[1])])
    shares = fit.ask("predict_proba", points)
    if not fit.param("fit_intercept"):
        even = 1 / shares.shape[1]
        expect.close(shares[-1], even, within=fit.rounding(1.0), what="at the origin")
    logs = np.log(shares[:-1]).reshape(3, 8, -1)
    blur = fit.iteration(1 / shares[:-1].reshape(logs.shape)).sum(axis=0)
    likeliest = np.arange(8), blur.argmin(axis=1)
    odds = logs - logs[(slice(None), *likeliest)][..., None]
    within = np.where(blur < 1, 2 * blur, np.inf)
    expect.close(odds[2], odds[:2].mean(axis=0), within=within, what="log-odds halfway")


@logistic.unique("predict_proba")
def probability_tolerance(fit: Fit) -> Array:
    """A gap bounds W's error through the penalty, and so each score's, from a training row's."""
    problem, gap = problem_of(fit), allowed_gap(fit)
    require(problem.penalty[0] > 0)
    reach = np.linalg.norm(problem.x.less_mean(fit.queries), axis=1, keepdims=True)
    radius = np.linalg.norm(problem.features[:, :-1], axis=1).max()
    rarest = (problem.shares @ membership(fit)).min()
    return np.asarray(
        np.sqrt(2 * gap) * ((reach + radius) / np.sqrt(problem.penalty[0]) + 1 / rarest)
    )


logistic.unique("predict", given_the_model=True)(linear.prediction_tolerance)
logistic.unique("decision_function", given_the_model=True)(linear.query_score_tolerance)
logistic.invariant(linear.score_is_affine)
logistic.invariant(linear.predicts_the_best_score)
logistic.invariant(groups=("definition",))(linear.intercept_only_if_asked)
logistic.invariant(groups=("definition",), costly=True)(linear.boundary_is_flat)
logistic.invariant(groups=("definition", "edge-cases"))(design.stops_within_max_iter)
logistic.invariant(log_probabilities_agree)
classifiers.add_to(logistic)
contract.add_to(logistic)
