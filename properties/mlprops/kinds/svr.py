"""Support vector regression: the flattest function that keeps the rows near a tube."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Kind, Parameter
from mlprops.engine.outputs import method
from mlprops.engine.stress import OFFSETS, TYPES, Stress
from mlprops.kinds.shared import contract, kernels, machines, svm, tables
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.recipes import FLAWS

EPSILON = Parameter("epsilon", 0.1, (0.1, 0.0, 0.0, 0.04, 0.25, 0.6, 1.0, 3.0), absent=[0.1, 0.0])
TARGET_STRESSES = (*OFFSETS[:2], Stress("scale", -30), Stress("scale", 30), TYPES[1])

svr = Kind(
    "svr",
    sklearn="sklearn.svm:SVR",
    aliases=(
        *("support vector regression", "support vector regressor"),
        *("svm regression", "svm regressor", "kernel svr"),
    ),
    inputs=[tables.TABLE, tables.TARGETS, tables.QUERIES],
    outputs=[*method("predict"), *machines.OUTPUTS],
    parameters=[
        # With these three in the targets' units, rescaling the targets rescales the whole problem.
        *(replace(p, scales_with=("targets", 1)) for p in (kernels.C, EPSILON, kernels.TOL)),
        *kernels.PARAMETERS,
    ],
    stresses=(*kernels.STRESSES, *(stress.on("targets") for stress in TARGET_STRESSES)),
    flaws=(*FLAWS, "constant target"),
    max_rows=kernels.MOST_ROWS,
)


def spread(case: Case) -> float:
    return float(np.std(case.y - case.y[0])) or float(case.params.get("C", 1.0)) / 64


@svr.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = kernels.table(draw, recipe)
    y, queries = draw(strategies.targets(X, recipe)), draw(strategies.queries(X, recipe))
    inputs = {"X": X, "y": y, "queries": queries}
    case = kernels.eased(inputs, recipe, spread(Case(inputs, recipe.params)))
    if draw(strategies.sometimes(8)):  # A tube that only just holds every row, or just fails to.
        case["epsilon"] = float(np.ptp(y)) * draw(st.sampled_from([15, 16, 17, 18])) / 32
    return case


@svr.valid
def is_tractable(case: Case) -> bool:
    return kernels.is_tractable(case, spread(case))


@svr.degenerate
def is_degenerate(case: Case) -> bool:
    """A degenerate table, or a constant target."""
    return tables.is_degenerate(case) or not np.ptp(case.y)


@svr.unique("predict", given_the_model=True)
def prediction_tolerance(fit: Fit) -> Array:
    return svm.value_tolerance(fit, fit.queries)[:, 0]


svm.add_to(svr)


@svr.invariant(groups=("contract",), costly=True)
def solves_any_type_and_layout(fit: Fit) -> None:
    """Integers, column-major arrays and strided views are fitted as well as C-ordered floats.

    `np.zeros_like(y)` keeps the integer type, and code that reads the raw buffer scrambles it.
    """
    svm.expect_in_any_form(svm.values_are_optimal, fit)


contract.add_to(svr)
