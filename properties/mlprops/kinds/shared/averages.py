"""What regressors have in common that predict an average of training targets."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops.engine import expect, tolerance
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Kind
from mlprops.engine.run import Scenario
from mlprops.engine.stress import SINGLE_PRECISION_LIMIT, USUAL, Stress
from mlprops.engine.verdicts import require
from mlprops.strategies.recipes import FLAWS

DOUBLE = float(np.finfo(float).eps)
OF_SINGLE_PRECISION = 10.0 ** SINGLE_PRECISION_LIMIT["offset"]


class Uneased(Stress):
    """A target may round its table to float32 and still hold `y` in float64. See `target_eps`."""

    def at(self, precision: str) -> Uneased:
        return self


STRESSES = (
    *USUAL,
    Uneased("offset", 8, space="targets"),
    Uneased("offset", 10, space="targets"),
    Stress("scale", -60, space="targets"),
    Stress("scale", 60, space="targets"),
    Stress("offset", 4, "float32", "targets"),
    Stress(dtype="uint8", space="targets"),
    Stress(dtype="int8", space="targets"),
)
FLAWS_WITH_TARGETS = (*FLAWS, "constant target")


def add_to(kind: Kind) -> None:
    kind.degenerate(has_one_target)
    kind.invariant(stays_within_the_targets_range)


def has_one_target(case: Case) -> bool:
    return not np.ptp(case.y)


@once
def target_eps(fit: Fit) -> float:
    """The spacing of the floats in which the model holds `y`.

    An offset that float32 cannot bear is judged only if the model gives such a number back intact.
    """
    if fit.origin is not None:
        return target_eps(fit.origin)
    stress = fit.case.stress
    offset = stress.offset if stress and stress.space == "targets" else 0.0
    if fit.eps == DOUBLE or offset <= OF_SINGLE_PRECISION:
        return fit.eps
    flat = fit.again(Scenario(only=["predict"]), y=np.full(len(fit.y), offset + 0.5))["predict"]
    require((abs(flat - offset - 0.5) < 0.25).all())
    return DOUBLE


@once
def seen_targets(fit: Fit) -> Array:
    y = fit.y.astype(float)
    return y if target_eps(fit) == DOUBLE else fit.as_seen(y)


@once
def mean_tolerance(fit: Fit) -> Any:
    """How far rounding can move an average of the targets."""
    y = seen_targets(fit)
    return fit.rounding(np.ptp(y)) + tolerance.rounding(target_eps(fit), abs(y).max(), len(y))


def stays_within_the_targets_range(fit: Fit) -> None:
    """No prediction is below the least training target, or above the greatest.

    It is an average of them, with weights that are not negative and sum to one.
    """
    for key, _ in fit.answered("predict"):
        expect.at_least(fit[key], fit.y.min(), within=mean_tolerance(fit), what=key)
        expect.at_most(fit[key], fit.y.max(), within=mean_tolerance(fit), what=key)
