"""What linear classifiers have in common: affine scores, of which the best is the prediction."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.outputs import Output, method
from mlprops.engine.verdicts import Violation, require
from mlprops.kinds.shared.classifiers import class_numbers, expect_among
from mlprops.kinds.shared.compare import exactly_where


def intercepts(value: object, case: Case) -> Array:
    """One for each score, though a lone zero often stands for them all."""
    array = np.asarray(value, float).ravel()
    if not np.isfinite(array).all():
        raise Violation(f"contains {array[~np.isfinite(array)][0]}")
    return array


# Two classes may have one score or one each, so the number of scores is left to `expect_scores`.
OUTPUTS = [
    *method("decision_function", "scores"),
    Output("coef_", "model.coef_", ("scores", "columns")),
    Output("intercept_", "model.intercept_", parse=intercepts),
]


def in_class_order(fit: Fit, scores: Array) -> Array:
    """Columns in the order of the sorted labels. A single score favours the second class."""
    classes = len(np.unique(fit.y))
    require(classes > 1)
    allowed = (1, 2) if classes == 2 else (classes,)
    expect.that(scores.shape[1] in allowed, f"scores: got {scores.shape[1]} for {classes} classes")
    order = (
        np.argsort(class_numbers(fit, "classes_")) if fit.has("classes_") else np.arange(classes)
    )
    if classes > 2:
        return scores[:, order]
    return np.asarray((scores if scores.shape[1] == 1 else np.diff(scores)) * (order[1] - order[0]))


def raw_weights(fit: Fit) -> Array:
    """A row for each score that the target has: its coefficients, then its intercept."""
    coef = fit["coef_"]
    intercept = fit["intercept_"] if fit.has("intercept_") or fit.param("fit_intercept") else [0.0]
    expect.that(len(intercept) in (1, len(coef)), f"intercept_: got {len(intercept)} values")
    return np.column_stack([coef, np.broadcast_to(intercept, len(coef))])


def weights(fit: Fit) -> Array:
    """The same in class order, with one row for two classes."""
    return in_class_order(fit, raw_weights(fit).T).T


def score_tolerance(fit: Fit, rows: Array) -> Array:
    """A column. Without the weights, the size of the terms is guessed from the scores' own."""
    if fit.has("coef_"):
        size = abs(raw_weights(fit)).max(axis=0)
        return np.asarray(fit.rounding(abs(rows) @ size[:-1] + size[-1]))[:, None]
    return np.full((len(rows), 1), fit.iteration(abs(fit["decision_function"]).max()))


def query_score_tolerance(fit: Fit) -> Array:
    return score_tolerance(fit, fit.queries)


def scores(fit: Fit, rows: Array, key: str) -> Array:
    """A column for each class, from `decision_function` if there is one, or else the weights."""
    if fit.has(key) or not fit.has("coef_"):
        values = in_class_order(fit, fit[key])
    else:
        values = rows @ weights(fit)[:, :-1].T + weights(fit)[:, -1]
    return np.column_stack([np.zeros(len(rows)), values]) if values.shape[1] == 1 else values


def best_classes(fit: Fit, rows: Array, key: str) -> Array:
    values = scores(fit, rows, key)
    within = 2 * score_tolerance(fit, rows)
    if "predict_proba" in fit.outputs:  # Log-odds this close give equal probabilities, and so tie.
        within = within + fit.rounding(1.0)
    return np.asarray(values >= values.max(axis=1, keepdims=True) - within)


def prediction_tolerance(fit: Fit) -> Array:
    return exactly_where(best_classes(fit, fit.queries, "decision_function").sum(axis=1) == 1)


def score_is_affine(fit: Fit) -> None:
    """Each score is w·x + b, with the weights in `coef_` and `intercept_`.

    That is what makes the classifier linear, and its weights readable.
    """
    for key, rows in fit.answered("decision_function"):
        w = raw_weights(fit)
        expected = rows @ w[:, :-1].T + w[:, -1]
        expect.close(fit[key], expected, within=score_tolerance(fit, rows), what=key)


def predicts_the_best_score(fit: Fit) -> None:
    """The prediction is the sign of the score, or with several classes the best of the scores.

    At a score of zero, or a tie for the best, any of the classes involved will do.
    """
    for key, rows in fit.answered("predict"):
        best = best_classes(fit, rows, key.replace("predict", "decision_function"))
        expect_among(fit, key, best, "the best score")


def intercept_only_if_asked(fit: Fit) -> None:
    """Without `fit_intercept`, the intercept is zero.

    The boundary then passes through the origin.
    """
    require(not fit.param("fit_intercept") and "intercept_init" not in fit.case.inputs)
    if fit.has("intercept_") or not fit.has("decision_function"):
        expect.equal(fit["intercept_"], 0.0, what="intercept_")
    else:
        at_origin = fit.ask("decision_function", np.zeros((1, fit.X.shape[1])))
        expect.equal(at_origin, 0.0, what="decision_function at the origin")


def boundary_is_flat(fit: Fit) -> None:
    """Along a straight line, the prediction between two classes changes at most once.

    An affine score has at most one root on a line. Without an intercept it has none on a ray from
    the origin. This needs only `predict`.
    """
    require(len(np.unique(fit.y)) == 2)
    # In general position, so that no line runs along the boundary, where any class will do.
    rng = np.random.default_rng(fit.case.seed)
    ends = fit.X[rng.integers(len(fit.X), size=(2, 4))] + rng.normal(size=(2, 4, fit.X.shape[1]))
    through_origin = not fit.param("fit_intercept") and "intercept_init" not in fit.case.inputs
    if through_origin:
        ends[0, 0], ends[1, 0] = ends[0, 0] / 64, ends[0, 0] * 4
    steps = np.linspace(0, 1, 12)[:, None, None]
    points = (1 - steps) * ends[0] + steps * ends[1]
    predicted = fit.ask("predict", points.reshape(-1, fit.X.shape[1])).reshape(points.shape[:2])
    changes = (predicted[1:] != predicted[:-1]).sum(axis=0)
    expect.at_most(
        changes, [int(not through_origin), 1, 1, 1], what="changes of class along a line"
    )
