"""R², the coefficient of determination: the share of the variance that a regression explains."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import FUNCTION, Convention, Kind
from mlprops.engine.outputs import Output
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, metrics
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.recipes import WITH_HUGE

FOR_A_CONSTANT = {"1-or-0": (1.0, 0.0), "nan-or-inf": (np.nan, -np.inf), "nan": (np.nan, np.nan)}
"""The score of a constant target that is predicted exactly, and of one that is not."""


def has_rows_to_compare(fit: Fit) -> bool:
    return bool(np.count_nonzero(fit.weights) > 1)


def is_defined(fit: Fit) -> bool:
    is_finite = explained(fit).varies.all() or fit.convention("constant") == "1-or-0"
    return bool(has_rows_to_compare(fit) and is_finite)


metric = Kind(
    "r2",
    sklearn="sklearn.metrics:r2_score",
    aliases=("r squared", "r square", "coefficient of determination"),
    inputs=metrics.INPUTS,
    outputs=[Output("score", "result", metrics.score_axes, finite=is_defined)],
    parameters=[metrics.MULTIOUTPUT],
    conventions=[
        Convention(
            "constant",
            "inferred",
            tuple(FOR_A_CONSTANT),
            "The score of a constant target, if it is predicted exactly or not.",
        )
    ],
    steps=FUNCTION,
    stresses=metrics.STRESSES,
    flaws=(*metrics.FLAWS, "constant table", "constant table"),
    sizes=WITH_HUGE,
    repeats=2,
)
metric.valid(metrics.is_valid)
metric.degenerate(metrics.is_degenerate)


@metric.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    if recipe.stressed and draw(strategies.sometimes(6)):
        recipe = replace(recipe, flaw="constant table")
    case = metrics.cases(draw, recipe)
    if isinstance(case.get("multioutput"), str) and draw(strategies.sometimes(3)):
        case["multioutput"] = "variance_weighted"
    if recipe.flaw == "constant table" and draw(strategies.sometimes(2)):
        # A perfect fit, of the rows that count.
        rows = len(case["y_true"])
        if "sample_weight" not in case and draw(strategies.sometimes(2)):
            case["sample_weight"] = draw(strategies.weights(rows))
        counted = case.get("sample_weight", np.ones(rows)) > 0
        case["y_pred"] = np.where(counted, case["y_true"].T, case["y_pred"].T).T.copy()
    return case


@metric.valid
def has_a_shape(case: Case) -> bool:
    """One row has no score, so one NaN may stand for all of its outputs."""
    return len(case.y_true) > 1 or case.params.get("multioutput") != "raw_values"


class Explained(NamedTuple):
    """Each field has an entry for each output."""

    mean: Array
    variance: Array
    varies: Array
    blur: Array
    """The rounding error of the mean and of the standard deviation."""
    scores: Array
    within: Array


@once
def explained(fit: Fit) -> Explained:
    truth = metrics.as_columns(fit.y_true).astype(float)
    anchor = truth[fit.weights.argmax()]  # Taking it off first leaves a constant exactly zero.
    drift = np.average(truth - anchor, axis=0, weights=fit.weights)
    variance = metrics.mean_square(fit, truth - anchor - drift)
    residual = metrics.mean_square(fit, metrics.errors(fit.case))
    varies, blur = variance > 0, fit.rounding(abs(truth).max(axis=0))

    with np.errstate(all="ignore"):
        ratio, deviation = residual / variance, np.sqrt(variance)
        worst = ((np.sqrt(residual) + metrics.error_tolerance(fit)) / (deviation - blur)) ** 2
        within = np.where(deviation > 2 * blur, worst - ratio + fit.rounding(1 + ratio), np.inf)
    if_constant = np.where(residual == 0, *FOR_A_CONSTANT[fit.convention("constant")])
    scores = np.where(varies, 1 - ratio, if_constant)
    within = np.where(varies, within, fit.rounding(1.0))
    return Explained(anchor + drift, variance, varies, blur, scores, within)


def overall(fit: Fit) -> tuple[Any, Any]:
    """The right score and its tolerance, put together as `multioutput` says."""
    _, variance, varies, blur, scores, within = explained(fit)
    multioutput = fit.case.params.get("multioutput")
    if isinstance(multioutput, list) and not all(multioutput) and not np.isfinite(scores).all():
        return 0.0, np.inf  # An undefined score of weight zero may be left out, or spread.
    if multioutput != "variance_weighted":
        return metrics.combined(fit, scores), metrics.combined(fit, within)
    if not varies.all():  # The errors on a constant output may count, or have weight zero.
        return 0.0, np.inf
    score = np.average(scores, weights=variance)
    # The weights are rounded too.
    within = within + 4 * blur / np.sqrt(variance) * abs(scores - score)
    return score, np.average(within, weights=variance)


def involves_a_constant(fit: Fit) -> Any:
    is_constant = ~explained(fit).varies
    return is_constant if fit.case.params.get("multioutput") == "raw_values" else is_constant.any()


@metric.unique("score")
def score_tolerance(fit: Fit) -> Any:
    """A constant target has an invariant of its own."""
    return np.where(involves_a_constant(fit), np.inf, overall(fit)[1])


@metric.invariant
def matches_definition(fit: Fit) -> None:
    """The score is 1 - Σ(y_true - y_pred)² / Σ(y_true - mean)², weighted if there are weights.

    The mean is the truth's own, with the same weights. A bad fit scores below zero.
    """
    expect.close(fit["score"], overall(fit)[0], within=score_tolerance(fit))


@metric.invariant(groups=("edge-cases", "numerics"))
def constant_target_is_recognised(fit: Fit) -> None:
    """A constant target, even of a number like 0.1, scores 1 if predicted exactly and else 0.

    Or NaN and -inf, which the formula gives. Its computed variance may be rounding noise, and
    dividing by that gives a huge number that means nothing.
    """
    require(has_rows_to_compare(fit))
    got, (expected, within) = fit["score"], overall(fit)
    judged = involves_a_constant(fit) & np.isfinite(within)
    require(judged.any())
    # NaN and -inf may be right here, which `expect.close` would not allow.
    right = np.isclose(got, expected, rtol=0, atol=np.where(judged, within, 0), equal_nan=True)
    expect.that((right | ~judged).all(), f"score: got {got}, expected {expected}")


@metric.invariant
def is_at_most_one(fit: Fit) -> None:
    """The score is at most one.

    It is one less a ratio of two sums of squares.
    """
    expect.at_most(fit["score"], 1.0, within=score_tolerance(fit))


@metric.invariant(groups=("definition",), costly=True)
def mean_scores_zero(fit: Fit) -> None:
    """Predicting the mean for every row scores zero.

    The two sums of squares are then the same sum.
    """
    baseline = fit.again(y_pred=np.zeros(fit.y_pred.shape) + explained(fit).mean)
    expect.close(baseline["score"], 0.0, within=score_tolerance(baseline), what="score of the mean")


@metric.invariant(groups=("definition",), costly=True)
def units_do_not_matter(fit: Fit) -> None:
    """One affine map, applied to the truth and the prediction, does not change the score.

    A shift cancels in each difference, and a factor in the ratio.
    """
    moved = fit.again(y_true=7 - 4 * fit.y_true, y_pred=7 - 4 * fit.y_pred)
    within = score_tolerance(fit) + score_tolerance(moved)
    expect.close(moved["score"], fit["score"], within=within, what="score of 7 - 4y")


contract.add_to(metric)
