"""The median absolute error: a regression metric that outliers do not move."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.kind import FUNCTION, Convention, Kind
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, metrics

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
)
metric.cases(metrics.cases)
metric.valid(metrics.is_valid)
metric.degenerate(metrics.is_degenerate)


def medians(fit: Fit) -> tuple[Array, Array]:
    """For each output, the least and the greatest error with half the weight on either side."""
    errors = abs(metrics.errors(fit.case))
    order = errors.argsort(axis=0)
    errors, below = np.take_along_axis(errors, order, axis=0), fit.weights[order].cumsum(axis=0)
    outputs, half = np.arange(errors.shape[1]), fit.weights.sum() / 2
    return errors[(below < half).sum(axis=0), outputs], errors[(below <= half).sum(axis=0), outputs]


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


contract.add_to(metric)
