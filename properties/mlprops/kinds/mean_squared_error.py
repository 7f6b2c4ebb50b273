"""The mean squared error of a regression."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops.engine import expect, tolerance
from mlprops.engine.fit import Fit
from mlprops.engine.kind import FUNCTION, Kind
from mlprops.kinds.shared import contract, metrics
from mlprops.strategies.recipes import WITH_HUGE

metric = Kind(
    "mean-squared-error",
    sklearn="sklearn.metrics:mean_squared_error",
    aliases=("mse", "mean square error"),
    inputs=metrics.INPUTS,
    outputs=[metrics.SCORE],
    parameters=[metrics.MULTIOUTPUT],
    steps=FUNCTION,
    stresses=metrics.STRESSES,
    flaws=metrics.FLAWS,
    sizes=WITH_HUGE,
    repeats=2,
)
metric.cases(metrics.cases)
metric.valid(metrics.is_valid)
metric.degenerate(metrics.is_degenerate)


def mean_squared(fit: Fit) -> Any:
    return metrics.combined(fit, metrics.mean_square(fit, metrics.errors(fit.case)))


@metric.unique("score")
def score_tolerance(fit: Fit) -> Any:
    """If each error is out by δ, the root of their mean square is out by δ at most."""
    root = np.sqrt(metrics.mean_square(fit, metrics.errors(fit.case)))
    blur = metrics.error_tolerance(fit) + fit.rounding(root)
    return metrics.combined(fit, blur * (2 * root + blur))


@metric.invariant
def matches_definition(fit: Fit) -> None:
    """The score is the mean of (y_true - y_pred)², weighted if there are weights.

    Each row is compared with its own prediction: a column against a vector does not broadcast.
    """
    expect.close(fit["score"], mean_squared(fit), within=score_tolerance(fit))


@metric.invariant
def zero_only_on_a_perfect_fit(fit: Fit) -> None:
    """The score is zero if every prediction is exact, and positive otherwise.

    It is a sum of squares.
    """
    expected = mean_squared(fit)
    expect.equal(fit["score"], 0.0, what="score of a perfect fit", where=expected == 0)
    is_imperfect = tolerance.is_clear(expected, score_tolerance(fit))
    expect.equal(fit["score"] > 0, True, what="score is positive", where=is_imperfect)


metric.invariant(costly=True)(metrics.is_symmetric)


@metric.invariant(groups=("definition",), costly=True)
def scales_quadratically(fit: Fit) -> None:
    """Multiplying the truth and the prediction by c multiplies the score by c².

    Its unit is the square of theirs. A root, or an absolute value, would scale by |c|.
    """
    scaled = fit.again(y_true=-4 * fit.y_true, y_pred=-4 * fit.y_pred)
    within = 16 * score_tolerance(fit) + score_tolerance(scaled)
    expect.close(scaled["score"], 16 * fit["score"], within=within, what="score of -4y")


contract.add_to(metric)
