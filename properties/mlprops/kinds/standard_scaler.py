"""Standardisation: each column to mean zero and variance one."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, scalers, tables
from mlprops.kinds.shared.scalers import Statistic, magnitudes
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.varied import WITH_LONG


def has_two_rows(fit: Fit) -> bool:
    return bool(fit.weights.sum() > 1)


scaler = Kind(
    "standard-scaler",
    sklearn="sklearn.preprocessing:StandardScaler",
    aliases=("standardize", "standardise", "standardizer", "standardiser", "z score"),
    inputs=[tables.TABLE, tables.WEIGHTS, tables.QUERIES],
    outputs=[
        *scalers.TRANSFORM,
        *scalers.INVERSE,
        attribute("mean_", "columns"),
        attribute("var_", "columns", finite=has_two_rows),
        attribute("scale_", "columns", finite=has_two_rows),
    ],
    parameters=[
        Parameter("with_mean", True, (True, True, False), absent=[True]),
        Parameter("with_std", True, (True, True, False), absent=[True]),
    ],
    conventions=[Convention("divisor", "inferred", ("n", "n-1"), "What the variance divides by.")],
    sizes=WITH_LONG,
)
scaler.degenerate(tables.is_degenerate)


@scaler.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    case = scalers.cases(draw, recipe)
    if draw(strategies.sometimes(5)):
        case["sample_weight"] = draw(strategies.weights(len(case["X"]), whole=True))
    return case


class Columns(NamedTuple):
    X: Array
    """The training rows, each as often as its weight says."""
    variance: Array
    varies: Array
    divisor: Array
    """What the parameters say to divide each column by."""
    blur: Array
    """The rounding error of a column's mean and standard deviation."""


def variance_of(fit: Fit, X: Array) -> Array:
    count = len(X) - (fit.convention("divisor") == "n-1")
    return np.asarray((tables.centred(X) ** 2).sum(axis=0) / max(count, 1))


@once
def columns(fit: Fit) -> Columns:
    X = tables.repeated(fit.X, fit.weights)
    variance, varies = variance_of(fit, X), np.ptp(X, axis=0) > 0
    divisor = np.where(varies & fit.param("with_std"), np.sqrt(variance), 1.0)
    return Columns(X, variance, varies, divisor, fit.rounding(magnitudes(fit)))


def standardised(fit: Fit, rows: Array) -> tuple[Array, Array]:
    """The right answer for these rows, and its tolerance, which is infinite where it is free."""
    X, _, varies, divisor, blur = columns(fit)
    z = (tables.centred(X, rows) if fit.param("with_mean") else rows) / divisor
    if not fit.param("with_std"):
        return z, blur + fit.rounding(z)
    return z, np.where(varies, blur / divisor * (1 + abs(z)), np.inf)


@scaler.unique("transform")
def transform_tolerance(fit: Fit) -> Array:
    return standardised(fit, fit.queries)[1]


@scaler.invariant
def scaled_mean_is_zero(fit: Fit) -> None:
    """Each scaled training column has mean zero.

    The mean is linear, so the mean of x - μ is μ - μ.
    """
    require(fit.param("with_mean"))
    mean = np.average(fit["transform(X)"], axis=0, weights=fit.weights)
    within = standardised(fit, fit.X)[1].max(axis=0)
    expect.close(mean, 0.0, within=within, what="column means of transform(X)")


@scaler.invariant
def scaled_variance_is_one(fit: Fit) -> None:
    """Each scaled training column that is not constant has variance one.

    Dividing by σ divides the variance by σ².
    """
    require(fit.param("with_std"))
    _, _, varies, divisor, blur = columns(fit)
    spread = np.sqrt(variance_of(fit, tables.repeated(fit["transform(X)"], fit.weights)))
    what = "standard deviations of transform(X)"
    expect.close(spread, 1.0, within=2 * blur / divisor, what=what, where=varies)


@scaler.invariant
def uses_training_statistics(fit: Fit) -> None:
    """Every row, new or not, becomes (x - μ) / σ with the training columns' μ and σ.

    A model trained on scaled data needs later data in the same units.
    """
    for key, rows in fit.answered("transform"):
        expected, within = standardised(fit, rows)
        expect.close(fit[key], expected, within=within, what=key)


@scaler.invariant
def statistics_are_the_columns_own(fit: Fit) -> None:
    """`mean_`, `var_` and `scale_` are each column's mean, variance and standard deviation.

    A statistic that the parameters switch off is not judged.
    """
    X, variance, varies, divisor, blur = columns(fit)
    squared_blur, scales = blur * (2 * np.sqrt(variance) + blur), fit.param("with_std")
    scalers.expect_statistics(
        fit,
        mean_=Statistic(X.mean(axis=0), blur, is_used=fit.param("with_mean")),
        var_=Statistic(variance, squared_blur, varies, is_used=scales and len(X) > 1),
        scale_=Statistic(divisor, blur, varies, is_used=scales),
    )


@scaler.invariant(groups=("edge-cases", "numerics"))
def constant_column_is_not_blown_up(fit: Fit) -> None:
    """A constant column, even of a number like 0.1, is not magnified.

    Its computed standard deviation is zero or rounding noise, and neither can be divided by.
    """
    X, _, varies, _, blur = columns(fit)
    for key, rows in fit.answered("transform"):
        unscaled = abs(rows - X[0] * fit.param("with_mean"))
        within = blur + fit.rounding(unscaled)
        expect.at_most(abs(fit[key]), unscaled, within=within, what=f"|{key}|", where=~varies)


@scaler.invariant
def inverse_restores_the_input(fit: Fit) -> None:
    """`inverse_transform` undoes `transform`.

    z·σ + μ is x again. In a constant column only the constant itself has to come back.
    """
    X, _, varies, _, _ = columns(fit)
    scalers.expect_restored(fit, where=varies | np.equal(fit.queries, X[0]))


@scaler.invariant(groups=("definition",), costly=True)
def units_do_not_matter(fit: Fit) -> None:
    """Shifting a column, or multiplying it by a positive number, does not change the result.

    μ and σ shift and stretch with the column, and cancel.
    """
    require(fit.param("with_mean") and fit.param("with_std"))
    scalers.expect_units_to_cancel(fit)


scaler.invariant(groups=("definition",), costly=True)(scalers.columns_are_independent)
contract.add_to(scaler, running_sums=True)
