"""The kernels of the support vector machines, and the data on which solvers cope with them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import tolerance
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Parameter
from mlprops.engine.stress import MIXED, OFFSETS, SCALES, TIMESTAMPS, TYPES, Stress
from mlprops.engine.verdicts import NotApplicable
from mlprops.strategies import Draw, Recipe

KERNELS = ("rbf", "linear", "poly")
C = Parameter(
    "C", 1.0, (1.0, 0.02, 0.125, 0.7, 2.5, 10.0, 100.0, 1000.0), absent=[1.0, 10.0, 100.0, 0.1]
)
TOL = Parameter("tol", 1e-3, (1e-3, 1e-4, 1e-5), absent=[1e-3, 3e-3])
PARAMETERS = [
    Parameter("kernel", "rbf", KERNELS, absent=KERNELS),
    Parameter(
        "gamma",
        "scale",
        ("scale", "auto", 0.01, 0.0625, 0.3, 1.0, 2.5),
        absent=["scale", "auto", 1.0, 0.5, 0.1],
        scales_with=("features", -2),
    ),
    Parameter("degree", 3, (3, 2, 2, 1, 4, 5), absent=[3, 2]),
    Parameter("coef0", 0.0, (0.0, 1.0, 0.5, 2.0, 3.25), absent=[0.0, 1.0]),
]
STRESSES = (Stress("offset", 6), *OFFSETS, *SCALES, MIXED, *TYPES, TIMESTAMPS)
MOST_ROWS = 300

# The `stiffness` that cases are drawn within, and the most that a stress or a user may raise it to.
DRAWN_STIFFNESS, STRESSED_STIFFNESS, MOST_STIFFNESS = 4e3, 2e4, 1e6


def gamma(case: Case) -> float:
    value, columns = case.param("gamma"), case.X.shape[1]
    if value != "scale":
        return 1 / int(columns) if value == "auto" else float(value)
    variance = np.var(case.X.astype(float) - case.X[0, 0])
    return float(1 / (columns * variance)) if variance else 1.0


def evaluate(case: Case, A: Array, B: Array) -> tuple[Array, Array]:
    """K(A, B), and the size of the terms from which the usual formula computes each entry."""
    A, B, name = A.astype(float), B.astype(float), case.param("kernel")
    if name == "rbf":
        squares = np.zeros((len(A), len(B)))
        for a, b in zip(A.T, B.T):
            squares += (a[:, None] - b) ** 2
        K = np.exp(-gamma(case) * squares)
        return K, K * (1 + gamma(case) * ((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1)))
    products, size = A @ B.T, abs(A) @ abs(B).T
    if name == "linear":
        return products, size
    if name != "poly":
        raise NotApplicable("a linear, RBF or polynomial kernel")
    scale, coef0, degree = gamma(case), case.param("coef0"), case.param("degree")
    return (scale * products + coef0) ** degree, (scale * size + abs(coef0)) ** degree


def origin(fit: Fit) -> Array:
    """The offset that careful code cancels. It changes only the intercept of a linear machine."""
    shift = fit.X[0] - fit.without_offset(fit.X)[0]
    return np.asarray(shift * (fit.param("kernel") != "poly"))


def against_training_rows(fit: Fit, rows: Array) -> tuple[Array, Array]:
    """K(rows, X) about the `origin`, and the size of its terms in a decision value."""
    A, B = fit.as_seen(rows) - origin(fit), fit.as_seen(fit.X) - origin(fit)
    K, size = evaluate(fit.case, A, B)
    if fit.param("kernel") == "linear":
        # w may have been found about any point of the data, and w·x + b has to cancel the offset.
        size = (abs(rows) + abs(fit.X).max(axis=0)) @ (abs(B) + abs(B).mean(axis=0)).T
    return K, size


def squared_lengths(fit: Fit, rows: Array) -> Array:
    """K(x, x) for each row, about the `origin`."""
    if fit.param("kernel") == "rbf":
        return np.ones(len(rows))
    lengths = np.linalg.norm(fit.as_seen(rows) - origin(fit), axis=1)
    return evaluate(fit.case, lengths[:, None] ** 2, np.ones((1, 1)))[0][:, 0]


def stiffness(case: Case, unit: float) -> float:
    """C times the rows times the largest K(x, x), for targets of this spread.

    It is about the number of steps that SMO takes, and what a kernel's rounding is multiplied by.
    """
    defaults = {parameter.name: parameter.default for parameter in (C, *PARAMETERS)}
    case = replace(case, params={**defaults, **case.params})
    name, X = case.param("kernel"), case.X.astype(float)
    if name == "linear" and case.stress:
        X = X - X[0]
    longest = X[(X**2).sum(axis=1).argmax()][None]
    with np.errstate(over="ignore"):
        largest = evaluate(case, longest, longest)[1].item() if name in KERNELS[1:] else 1.0
    return float(case.param("C") * len(X) * largest / unit)


def is_tractable(case: Case, unit: float = 1.0) -> bool:
    """Whether a careful solver gets within `tol`, and soon."""
    reachable = case.params.get("tol", TOL.default) > tolerance.iteration(np.finfo(float).eps, unit)
    limit = STRESSED_STIFFNESS if case.stress else MOST_STIFFNESS
    return bool(reachable and stiffness(case, unit) <= limit)


def table(draw: Draw, recipe: Recipe) -> Array:
    """A table on the scale of one, as a kernel needs, and mostly near the origin."""
    X = draw(strategies.tables(recipe))
    if recipe.stressed and recipe.params["kernel"] == "linear" and not recipe.table:
        # Products that have lost their digits show on two rows. On more, SMO may also never stop.
        X = X[[0, -1]]
    if recipe.flaw == "constant table" and recipe.params["gamma"] == "scale":
        return np.full(X.shape, X[0, 0])  # It has no variance to take gamma from.
    if recipe.table or not np.ptp(X, axis=0).any():
        return X
    if not draw(strategies.sometimes(4)):
        X = X - np.round(X.mean(axis=0))
    length = np.sqrt((X**2).sum(axis=1).mean())
    return np.asarray(X * 2.0 ** (draw(st.integers(0, 2)) - np.round(np.log2(length))))


def eased(inputs: dict[str, Any], recipe: Recipe, unit: float = 1.0) -> dict[str, Any]:
    """The inputs, and a C that is lowered as far as it takes for solvers to be quick."""
    excess = stiffness(Case(inputs, recipe.params), unit) / DRAWN_STIFFNESS
    halvings = int(np.ceil(np.log2(np.clip(excess, 1, 2.0**200))))
    return {**inputs, "C": recipe.params["C"] / 2**halvings}
