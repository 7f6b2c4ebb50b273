"""Gaussian naive Bayes: Bayes' rule, with the columns independent and normal in each class."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute, method
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import classifiers, contract, tables
from mlprops.kinds.shared.classifiers import class_numbers, expect_among, membership, probabilities
from mlprops.kinds.shared.compare import exactly_where
from mlprops.kinds.shared.normals import (
    a_column_tells_the_class,
    likeliest_classes,
    log_posterior,
    normals,
    probability_blur,
    smoothing,
)
from mlprops.kinds.shared.softmax import log_probabilities_agree
from mlprops.strategies import Draw, Recipe

bayes = Kind(
    "gaussian-nb",
    sklearn="sklearn.naive_bayes:GaussianNB",
    aliases=("gaussian naive bayes", "gaussian nb classifier", "gnb"),
    inputs=[tables.TABLE, tables.LABELS, tables.WEIGHTS, tables.QUERIES],
    outputs=[
        *method("predict", labels=True),
        *method("predict_proba", "classes"),
        *method("predict_log_proba", "classes", training=False, finite=False),
        attribute("theta_", "classes", "columns"),
        attribute("var_", "classes", "columns", finite=False),
        attribute("class_prior_", "classes"),
        attribute("class_count_", "classes"),
        attribute("epsilon_"),
        classifiers.CLASSES,
    ],
    parameters=[
        Parameter("priors", None, absent=[None]),
        Parameter(
            "var_smoothing",
            1e-9,
            (1e-9, 1e-9, 0.0, 0.0, 1e-4, 0.01, 0.5, 3.0),
            absent=[1e-9, 0.0, 1e-6, 1e-8, 1e-10, 1e-12, 1e-7, 1e-5, 1e-4, 1e-3, 1e-2],
        ),
    ],
    conventions=[
        Convention("divisor", "inferred", ("n", "n-1"), "What a class's variance divides by."),
        Convention(
            "smoothing",
            "inferred",
            ("relative", "absolute", "relative-floor", "absolute-floor", "per-column"),
            "`var_smoothing` times the largest column variance, or as it is; added, or as a floor. "
            "Or times each column's own variance.",
        ),
    ],
    flaws=(*classifiers.FLAWS_WITH_LABELS, "far queries", "column that tells the class"),
)
bayes.degenerate(tables.is_degenerate)


@bayes.degenerate
def is_constant_in_a_class(case: Case) -> bool:
    rows = (case.X[(case.y == label) & (case.weights > 0)] for label in np.unique(case.y))
    return any(not len(X) or not np.ptp(X, axis=0).all() for X in rows)


@bayes.refusable
def a_class_weighs_no_more_than_a_row(case: Case) -> bool:
    """The divisor n - 1 then leaves it no variance."""
    return any(case.weights[case.y == label].sum() <= 1 for label in np.unique(case.y))


@bayes.valid
def every_class_counts(case: Case) -> bool:
    classes, priors = np.unique(case.y), case.params.get("priors")
    has_weight = len(np.unique(case.y[case.weights > 0])) == len(classes)
    return has_weight and (priors is None or len(priors) == len(classes))


@bayes.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = draw(strategies.tables(recipe))
    y = draw(strategies.labels(X, recipe, most=40))
    classes, numbers = np.unique(y, return_inverse=True)
    if recipe.flaw == "column that tells the class" and not recipe.table:
        X[:, 0] = numbers
    case = {"X": X, "y": y, "queries": draw(strategies.queries(X, recipe))}
    if recipe.flaw and not recipe.table:
        # Between two rows, and perhaps far out along one column, classes can be exactly tied.
        case["queries"][0] = (X[0] + X[-1]) / 2
        case["queries"][0, np.ptp(X, axis=0).argmin()] += draw(st.sampled_from([0, 100, 10_000]))
    if not recipe.table and X.shape[1] < 100:
        case["queries"] = np.vstack([case["queries"], _across_a_boundary(X, numbers)])
    if draw(strategies.sometimes(4)):
        weights = draw(strategies.weights(len(X)))
        is_weightless = np.bincount(numbers, weights)[numbers] == 0
        case["sample_weight"] = np.where(is_weightless, weights.max(), weights)
    params: dict[str, Any] = {}
    if draw(strategies.sometimes(3)):
        shares = draw(strategies.weights(len(classes), whole=True)) ** 2
        params["priors"] = (shares / shares.sum()).tolist()
    # Smoothing is switched off only where that leaves every class a density.
    if recipe.stressed or is_constant_in_a_class(Case(case)):
        params["var_smoothing"] = recipe.params["var_smoothing"] or 1e-9
    return case | params


def _across_a_boundary(X: Array, numbers: Array) -> Array:
    """Steps from a row to one of another class, so that `predict` alone shows where they meet."""
    start, end = X[0], X[(numbers != numbers[0]).argmax()]
    return np.asarray(start + np.arange(1, 16)[:, None] / 16 * (end - start))


@bayes.unique("predict")
def prediction_tolerance(fit: Fit) -> Array:
    return exactly_where(likeliest_classes(fit, fit.queries).sum(axis=1) == 1)


@bayes.unique("predict_proba")
def probability_tolerance(fit: Fit) -> Array:
    _, least, most = log_posterior(fit, fit.queries)
    return np.asarray(probability_blur(fit, least, most).max(axis=1, keepdims=True))


@bayes.invariant
def statistics_are_the_classes_own(fit: Fit) -> None:
    """`theta_`, `var_` and `class_prior_` are each class's mean, smoothed variance and share.

    Those are the values under which the training rows are likeliest. Given `priors` replace the
    shares.
    """
    mean, variance, prior, mean_blur, variance_blur = normals(fit)
    counts, (added, added_blur) = fit.weights @ membership(fit), smoothing(fit)
    varies = np.ptp(fit.X, axis=0) > 0
    has_a_scale = varies if np.ndim(added) else varies.any()
    right = {
        "theta_": (mean + fit.X[0], mean_blur),
        "var_": (variance, np.where(has_a_scale, variance_blur, np.inf)),
        "class_prior_": (prior, fit.rounding(1.0)),
        "class_count_": (counts, fit.rounding(counts)),
    }
    order = np.argsort(class_numbers(fit, "classes_")) if fit.has("classes_") else slice(None)
    for key in fit.exposed(*right):
        expect.close(fit[key][order], right[key][0], within=right[key][1], what=key)
    if fit.has("epsilon_") and not np.ndim(added) and has_a_scale:
        within = added_blur + fit.rounding(added)
        expect.close(fit["epsilon_"], added, within=within, what="epsilon_")


@bayes.invariant
def posterior_is_bayes_rule(fit: Fit) -> None:
    """A class's probability is its prior times its normal densities, over the sum for all classes.

    That holds far from the data and with hundreds of columns too, where the densities themselves
    underflow and only their logarithms can be compared.
    """
    for key, rows in fit.answered("predict_proba"):
        right, least, most = log_posterior(fit, rows)
        within = probability_blur(fit, least, most)
        expect.close(probabilities(fit, key), np.exp(right), within=within, what=key)
    if fit.has("predict_log_proba"):
        right, least, most = log_posterior(fit, fit.queries)
        got = probabilities(fit, "predict_log_proba")
        # The logarithm of a probability that has underflowed is excused.
        is_held = np.isfinite(got) & (least > np.log(np.finfo(np.float32).tiny))
        within = most - least + fit.rounding(1.0)
        expect.close(got, right, within=within, what="predict_log_proba", where=is_held)


@bayes.invariant
def predicts_the_greatest_posterior(fit: Fit) -> None:
    """The prediction is a class whose prior times its densities is greatest.

    This needs only `predict`. Without smoothing, a column that is constant in each class, at a
    value of that class's own, leaves the other classes no density at all: it has to decide.
    """
    if not fit.param("var_smoothing") and a_column_tells_the_class(fit):
        require(normals(fit).prior.all())
        expect_among(fit, "predict(X)", membership(fit) > 0, "the only class with that value")
    for key, rows in fit.answered("predict"):
        expect_among(fit, key, likeliest_classes(fit, rows), "the greatest posterior")


@bayes.invariant(groups=("edge-cases",))
def constant_table_gives_the_priors(fit: Fit) -> None:
    """If all the training rows are the same, the probabilities at that row are the priors.

    Every class then has the same density, which cancels.
    """
    require(not np.ptp(fit.X, axis=0).any())
    got, prior = probabilities(fit, "predict_proba(X)"), normals(fit).prior
    expect.close(got, prior, within=fit.iteration(1.0), what="predict_proba(X)")


bayes.invariant(log_probabilities_agree)
classifiers.add_to(bayes)
# The smoothing depends on the table's variance, so weights are judged by the definition instead.
contract.add_to(bayes, weights_repeat_rows=False, running_sums=True)
