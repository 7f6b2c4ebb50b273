"""The median absolute error: a regression metric that outliers do not move."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import FUNCTION, Convention, Kind
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, metrics
from mlprops.strategies.recipes import WITH_HUGE

metric = Kind(
    "median-absolute-error",
    sklearn="sklearn.metrics:median_absolute_error",
    aliases=("median abs", "med ae", "median ae"),
    inputs=metrics.INPUTS,
    outputs=[metrics.SCORE],
    parameters=[metrics.MULTIOUTPUT],
    conventions=[
        Convention("even", "inferred", ("mean", "lower", "upper"), "The median of an even count.")
    ],
    steps=FUNCTION,
    stresses=metrics.STRESSES,
    flaws=metrics.FLAWS,
    sizes=WITH_HUGE,
    repeats=2,
)
metric.cases(metrics.cases)
metric.valid(metrics.is_valid)
metric.degenerate(metrics.is_degenerate)


@once
def medians(fit: Fit) -> tuple[Array, Array]:
    """For each output, the least and the greatest error with half the weight on either side."""
    errors = abs(metrics.errors(fit.case))
    order = errors.argsort(axis=0)
    errors, below = np.take_along_axis(errors, order, axis=0), fit.weights[order].cumsum(axis=0)
    outputs, half = np.arange(errors.shape[1]), fit.weights.sum() / 2
    # Rounding decides whether weights like 0.1 + 0.2 and 0.3 are a tie.
    doubt = fit.rounding(half) if "sample_weight" in fit.case.inputs else 0
    lower, upper = (below < half - doubt).sum(axis=0), (below <= half + doubt).sum(axis=0)
    return errors[lower, outputs], errors[upper, outputs]


@metric.unique("score")
def score_tolerance(fit: Fit) -> Any:
    """With weights, anything between the two medians is one."""
    lower, upper = medians(fit)
    free = (upper - lower) / 2 if "sample_weight" in fit.case.inputs else 0
    return metrics.combined(fit, metrics.error_tolerance(fit) + free)


@metric.invariant
def matches_definition(fit: Fit) -> None:
    """The score is the median of |y_true - y_pred|.

    With weights, it is an error that has at most half the weight on either side of it.
    """
    lower, upper = medians(fit)
    rule = "mean" if "sample_weight" in fit.case.inputs else fit.convention("even")
    median = {"lower": lower, "upper": upper, "mean": (lower + upper) / 2}[rule]
    expect.close(fit["score"], metrics.combined(fit, median), within=score_tolerance(fit))


metric.invariant(costly=True)(metrics.is_symmetric)


@metric.invariant(groups=("definition",), costly=True)
def ignores_the_worst_error(fit: Fit) -> None:
    """Making the worst of three or more errors worse does not change the score.

    The median depends on the order of the errors and on the middle ones alone.
    """
    require(len(fit.y_true) >= 3 and "sample_weight" not in fit.case.inputs)
    errors = metrics.errors(fit.case)
    worst = (abs(errors).argmax(axis=0), np.arange(errors.shape[1]))
    y_pred = metrics.as_columns(fit.y_pred).astype(float)
    y_pred[worst] -= np.copysign(16, errors[worst])
    worse = fit.again(y_pred=y_pred.reshape(fit.y_pred.shape))["score"]
    expect.close(worse, fit["score"], within=2 * score_tolerance(fit), what="score afterwards")


@metric.invariant(groups=("definition",), costly=True)
def weightless_rows_do_not_count(fit: Fit) -> None:
    """A row of weight zero might as well not be there.

    That holds whichever median is taken at a tie, so the error of such a row is never one of the
    two in the middle.
    """
    fit.require_inputs("sample_weight")
    # Every other row in order of error, and an even count: the middle two have one between them.
    kept = abs(metrics.errors(fit.case))[:, 0].argsort()[::2]
    kept = np.sort(kept[: len(kept) // 2 * 2])
    require(len(kept))
    mask = np.isin(np.arange(len(fit.y_true)), kept).astype(float)
    masked = fit.again(sample_weight=mask)["score"]
    alone = fit.again(y_true=fit.y_true[kept], y_pred=fit.y_pred[kept], sample_weight=mask[kept])
    within = 2 * metrics.combined(fit, metrics.error_tolerance(fit))
    expect.close(masked, alone["score"], within=within, what="score with rows of weight zero")


contract.add_to(metric)
