"""What linear regressors have in common: their cases, and predictions that lie on a plane."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops import strategies
from mlprops.engine import expect, stress
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Kind
from mlprops.engine.outputs import attribute, method
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import tables
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.recipes import FLAWS

INPUTS = [tables.TABLE, tables.TARGETS, tables.WEIGHTS, tables.QUERIES]
PLANE = [*method("predict"), attribute("coef_", "columns"), attribute("intercept_")]
FLAWS_WITH_TARGETS = (*FLAWS, "collinear columns", "constant target")
STRESSES = (
    *stress.USUAL,
    *(each.on("targets") for each in (stress.OFFSETS[0], *stress.SCALES[:2], stress.TYPES[1])),
)


def add_to(kind: Kind) -> None:
    """Give a linear regressor its cases, and the invariants that all of them have."""
    kind.cases(regression_cases)
    kind.degenerate(tables.is_degenerate)
    kind.degenerate(has_constant_target)
    kind.valid(has_some_weight)
    kind.invariant(predicts_with_its_coefficients)
    kind.invariant(groups=("definition", "edge-cases"), costly=True)(predictions_lie_on_a_plane)


def regression_cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = draw(strategies.tables(recipe))
    y = draw(strategies.targets(X, recipe))
    case = {"X": X, "y": y, "queries": draw(strategies.queries(X, recipe))}
    if draw(strategies.sometimes(4)):
        case["sample_weight"] = draw(strategies.weights(len(X)))
    return case


def has_some_weight(case: Case) -> bool:
    return bool(case.weights.any())


def has_constant_target(case: Case) -> bool:
    return not np.ptp(case.y[case.weights > 0])


def intercept_of(fit: Fit) -> Any:
    return fit["intercept_"] if fit.has("intercept_") or fit.param("fit_intercept") else 0.0


def predicted(fit: Fit, key: str) -> Array:
    """`predict` or `predict(X)`; worked out from the coefficients if the target has only those."""
    if fit.has(key) or not fit.has("coef_"):
        return np.asarray(fit[key])
    return np.asarray(
        (fit.queries if key == "predict" else fit.X) @ fit["coef_"] + intercept_of(fit)
    )


def predicts_with_its_coefficients(fit: Fit) -> None:
    """The prediction is w·x + b, with `coef_` and `intercept_`; b is zero unless it is fitted.

    That is what makes the model linear, and its coefficients readable.
    """
    w, b = fit["coef_"], intercept_of(fit)
    if not fit.param("fit_intercept"):
        expect.equal(b, 0.0, what="intercept_")
    for key, rows in fit.answered("predict"):
        size = (abs(rows) + abs(fit.X).max(axis=0)) @ abs(w) + abs(b) + abs(fit.y).max()
        expect.close(fit[key], rows @ w + b, within=fit.rounding(size), what=key)


def predictions_lie_on_a_plane(fit: Fit) -> None:
    """The predictions at the origin and along each axis decide all the others.

    They give b and w, and the rest is w·x + b. This needs only `predict`.
    """
    columns = fit.X.shape[1]
    require(columns < 100)
    step = 2.0 ** np.ceil(np.log2(np.maximum(abs(fit.X).max(axis=0), 1)))
    axes = fit.ask("predict", np.vstack([np.zeros(columns), np.diag(step)]))
    if not fit.param("fit_intercept"):
        expect.close(axes[0], 0.0, within=fit.rounding(abs(axes).max()), what="at the origin")
    w, reach = (axes[1:] - axes[0]) / step, 1 + (abs(fit.queries) / step).sum(axis=1)
    within = fit.rounding(reach * (abs(axes).sum() + abs(fit.y).max()))
    expect.close(fit["predict"], fit.queries @ w + axes[0], within=within, what="predict")
