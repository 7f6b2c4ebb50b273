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
from mlprops.strategies.varied import varied_tables

INPUTS = [tables.TABLE, tables.TARGETS, tables.WEIGHTS, tables.QUERIES]
PLANE = [*method("predict"), attribute("coef_", "columns"), attribute("intercept_")]
FLAWS_WITH_TARGETS = (*FLAWS, "collinear columns", "every dummy", "constant target")
STRESSES = (
    *stress.USUAL,
    *(each.on("targets") for each in (stress.OFFSETS[0], *stress.SCALES[:2], stress.TYPES[1])),
)


def add_to(kind: Kind) -> None:
    """Give a linear regressor the invariants that all of them have, and their edge cases."""
    kind.degenerate(tables.is_degenerate)
    kind.degenerate(has_constant_target)
    kind.valid(has_some_weight)
    kind.invariant(predicts_with_its_coefficients)
    kind.invariant(groups=("definition", "edge-cases"), costly=True)(predictions_lie_on_a_plane)


def cases(draw: Draw, recipe: Recipe, *, whole_weights: bool = False) -> dict[str, Any]:
    X, rng = draw(varied_tables(recipe)), draw(strategies.generators())
    if recipe.flaw == "every dummy" and not recipe.table:
        # One column for each category: together they are collinear with the intercept alone.
        X = np.column_stack([X[:, 1:], np.eye(3)[rng.integers(3, size=len(X))]])
    y = draw(strategies.targets(X, recipe))
    is_tall = len(X) >= 10 * X.shape[1]
    if is_tall and not (recipe.table or recipe.flaw or recipe.stressed) and rng.random() < 1 / 3:
        # Precise measurements: little noise, and slopes of very different sizes. On fewer rows
        # a sound iteration can stall on such small slopes, and meet its `tol` far from the end.
        slopes = rng.normal(size=X.shape[1]) / 10.0 ** rng.integers(4, size=X.shape[1])
        y = np.round(X @ slopes + rng.normal(size=len(X)) / 10.0 ** rng.integers(1, 5), 6)
    case = {"X": X, "y": y, "queries": draw(strategies.queries(X, recipe))}
    if rng.random() < 1 / 4:
        case["sample_weight"] = draw(strategies.weights(len(X), whole=whole_weights))
        if not whole_weights and rng.random() < 1 / 3:
            case["sample_weight"] = np.round(10 ** rng.uniform(-1, 1.5, len(X)), 3)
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
