"""Logistic regression: affine log-odds, at the minimum of the penalised log-loss."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output, method
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import classifiers, contract, design, linear, near_minimum, tables
from mlprops.kinds.shared.classifiers import class_numbers, membership, probabilities
from mlprops.kinds.shared.compare import exactly_where
from mlprops.kinds.shared.log_loss import (
    allowed_gap,
    best_scores,
    each_class,
    excess_loss,
    has_free_intercept,
    log_probabilities,
    minimum,
    problem_of,
)
from mlprops.kinds.shared.softmax import log_probabilities_agree
from mlprops.strategies import Draw, Recipe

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
            "C",
            1.0,
            (1.0, 0.002, 0.03, 0.3, 2.5, 16.0, 100.0, 500.0),
            absent=[1.0, 100.0, 10.0, 1e3, 1e4, 2.0, 0.5, 0.1, 0.01],
            scales_with=("features", -2),
        ),
        design.FIT_INTERCEPT,
        Parameter("tol", 1e-4, (1e-4, 1e-8, 1e-8), absent=[1e-4]),
        Parameter("max_iter", 100, (100, 100, 300, 300, 300, 300, 300, 1), absent=[100]),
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
    y = draw(strategies.labels(X, recipe, most=11 if len(X) < 100 else 4))
    case = {"X": X, "y": y, "queries": draw(strategies.queries(X, recipe))}
    if draw(strategies.sometimes(4)):
        case["sample_weight"] = draw(strategies.weights(len(X)))
    return case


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
    within = allowed_gap(fit)
    expect.at_most(excess_loss(fit, key), 0.0, within=within, what=f"mean divergence of {key}")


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


@logistic.unique("predict_proba(X)")
def fitted_tolerance(fit: Fit) -> Array:
    """By Pinsker's inequality, if one row had the whole gap to itself."""
    return np.asarray(np.sqrt(allowed_gap(fit) / (2 * problem_of(fit).shares[:, None])))


@logistic.unique("predict_proba", given_the_model=True)
def probability_tolerance(fit: Fit) -> Array:
    has_scores = fit.has("coef_") or fit.has("decision_function")
    return np.asarray(fit.iteration(1.0) + (linear.query_score_tolerance(fit) if has_scores else 0))


@logistic.unique("predict", given_the_model=True)
def prediction_tolerance(fit: Fit) -> Array:
    """Without the target's own scores, only a clear lead at the minimum rules out a tie."""
    if fit.has("coef_") or fit.has("decision_function"):
        return linear.prediction_tolerance(fit)
    scores = np.sort(each_class(best_scores(fit, fit.queries)), axis=1)
    return exactly_where(scores[:, -1] - scores[:, -2] > np.sqrt(allowed_gap(fit)))


logistic.unique("decision_function", given_the_model=True)(linear.query_score_tolerance)
logistic.invariant(groups=("definition",))(near_minimum.boundaries_are_the_minimums)
logistic.invariant(groups=("definition",), costly=True)(near_minimum.solves_an_easy_problem)
logistic.invariant(linear.score_is_affine)
logistic.invariant(linear.predicts_the_best_score)
logistic.invariant(groups=("definition",))(linear.intercept_only_if_asked)
logistic.invariant(groups=("definition",), costly=True)(linear.boundary_is_flat)
logistic.invariant(groups=("definition", "edge-cases"))(design.stops_within_max_iter)
logistic.invariant(log_probabilities_agree)
classifiers.add_to(logistic)
# The loss is judged with its weights, which says more than comparing two rough minima.
contract.add_to(logistic, weights_repeat_rows=False)
