"""Robust scaling: each column to median zero and quantile spread one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, scalers, tables
from mlprops.kinds.shared.quantiles import RULES, quantile, quantile_doubt
from mlprops.kinds.shared.scalers import Statistic
from mlprops.strategies.varied import WITH_LONG

QUARTILES = (25.0, 75.0)
RANGES = (
    *(QUARTILES, (10, 90), (0.0, 100.0), (2.5, 97.5), (1.0, 99.0), (100 / 3, 200 / 3)),
    *((12.5, 62.5), (5.0, 40.0), (50.0, 99.0), (0.5, 75), (57, 86)),
)

scaler = Kind(
    "robust-scaler",
    sklearn="sklearn.preprocessing:RobustScaler",
    aliases=("robust scale", "iqr scaler", "iqr scale", "median scaler"),
    inputs=[tables.TABLE, tables.QUERIES],
    outputs=[
        *scalers.TRANSFORM,
        *scalers.INVERSE,
        attribute("center_", "columns"),
        attribute("scale_", "columns"),
    ],
    parameters=[
        Parameter("with_centering", True, (True, True, False), absent=[True]),
        Parameter("with_scaling", True, (True, True, True, False), absent=[True]),
        Parameter("quantile_range", QUARTILES, RANGES, absent=[QUARTILES]),
    ],
    conventions=[
        Convention("quantile", "inferred", RULES, "How a quantile between two values is taken."),
        Convention(
            "median",
            "inferred",
            ("mean", "lower", "upper", "quantile"),
            "The median of an even count. `quantile` takes it by the rule for quantiles.",
        ),
    ],
    sizes=WITH_LONG,
)
scaler.cases(scalers.cases)
scaler.degenerate(tables.is_degenerate)


def spread_of(case: Case, X: Array) -> Array:
    low, high = case.params.get("quantile_range", QUARTILES)
    ordered, rule = (
        np.sort(X, axis=0),
        case.convention("quantile") if case.conventions else "linear",
    )
    return np.asarray(quantile(ordered, high / 100, rule) - quantile(ordered, low / 100, rule))


def median_of(fit: Fit, X: Array) -> Array:
    rules = {"mean": "linear", "lower": "lower", "upper": "higher"}
    rule = rules.get(fit.convention("median")) or fit.convention("quantile")
    return quantile(np.sort(X, axis=0), 0.5, rule)


@scaler.degenerate
def has_no_spread(case: Case) -> bool:
    return not spread_of(case, case.X).all()


class Quantiles(NamedTuple):
    centre: Array
    """What the parameters say to subtract from each column."""
    divisor: Array
    """And to divide it by."""
    blur: Array
    """The rounding error of either."""
    is_fixed: Array
    """The divisor is clearly not zero, so the definition fixes the answer."""
    is_flat: Array
    """The spread is to be divided by, and is exactly zero."""


@once
def column_quantiles(fit: Fit) -> Quantiles:
    centre = median_of(fit, fit.X) * fit.param("with_centering")
    blur = fit.rounding(scalers.magnitudes(fit))
    if not fit.param("with_scaling"):
        ones = np.ones(len(centre))
        return Quantiles(centre, ones, blur, ones > 0, ones < 0)
    ordered, rule = np.sort(fit.X, axis=0), fit.convention("quantile")
    doubt = sum(
        quantile_doubt(ordered, percent / 100, rule, fit.rounding(1.0))
        for percent in fit.param("quantile_range")
    )
    spread, blur = spread_of(fit.case, fit.X), blur + doubt
    is_fixed = spread > 2 * blur
    return Quantiles(centre, np.where(is_fixed, spread, 1.0), blur, is_fixed, spread + doubt == 0)


def robustly_scaled(fit: Fit, rows: Array) -> tuple[Array, Array]:
    """The right answer for these rows, and its tolerance, which is infinite where it is free."""
    centre, divisor, blur, is_fixed, _ = column_quantiles(fit)
    z = (rows - centre) / divisor
    if not fit.param("with_scaling"):
        return z, blur + fit.rounding(z)
    # The target's divisor is at least half of ours.
    return z, np.where(is_fixed, 2 * blur / divisor * (1 + abs(z)), np.inf)


@scaler.unique("transform")
def transform_tolerance(fit: Fit) -> Array:
    return robustly_scaled(fit, fit.queries)[1]


@scaler.invariant
def scaled_median_is_zero(fit: Fit) -> None:
    """Each scaled training column has median zero.

    An increasing affine map takes the median to the median.
    """
    require(fit.param("with_centering"))
    within = robustly_scaled(fit, fit.X)[1].max(axis=0)
    median = median_of(fit, fit["transform(X)"])
    expect.close(median, 0.0, within=within, what="column medians of transform(X)")


@scaler.invariant
def scaled_spread_is_one(fit: Fit) -> None:
    """In each scaled training column the two quantiles are one apart, unless they coincide.

    Dividing a column by its spread divides every quantile by it.
    """
    require(fit.param("with_scaling"))
    within = 2 * robustly_scaled(fit, fit.X)[1].max(axis=0)
    spread = spread_of(fit.case, fit["transform(X)"])
    expect.close(spread, 1.0, within=within, what="quantile spreads of transform(X)")


@scaler.invariant
def uses_training_quantiles(fit: Fit) -> None:
    """Every row, new or not, becomes (x - median) / spread, with the training columns' own.

    A model trained on scaled data needs later data in the same units.
    """
    for key, rows in fit.answered("transform"):
        expected, within = robustly_scaled(fit, rows)
        expect.close(fit[key], expected, within=within, what=key)


@scaler.invariant
def statistics_are_the_columns_own(fit: Fit) -> None:
    """`center_` and `scale_` are each column's median and quantile spread.

    A statistic that the parameters switch off is not judged, and nor is a spread of zero.
    """
    centre, divisor, blur, is_fixed, _ = column_quantiles(fit)
    scalers.expect_statistics(
        fit,
        center_=Statistic(centre, blur, is_used=fit.param("with_centering")),
        scale_=Statistic(divisor, blur, is_fixed, is_used=fit.param("with_scaling")),
    )


@scaler.invariant(groups=("edge-cases", "numerics"))
def zero_spread_is_not_blown_up(fit: Fit) -> None:
    """A column whose two quantiles coincide is still centred, and is not blown up.

    Zero cannot be divided by. One may stand in for it, or a spread that sees the whole column:
    the range and the standard deviation are both at least the mean distance from the median.
    """
    centre, _, blur, _, is_flat = column_quantiles(fit)
    distance = abs(fit.X - np.median(fit.X, axis=0)).mean(axis=0)
    least_divisor = np.where(distance > 0, np.minimum(distance, 1), 1)
    for key, rows in fit.answered("transform"):
        reach = abs(rows - centre) / least_divisor
        within = blur / least_divisor + fit.rounding(reach)
        expect.at_most(abs(fit[key]), reach, within=within, what=f"|{key}|", where=is_flat)


@scaler.invariant
def inverse_restores_the_input(fit: Fit) -> None:
    """`inverse_transform` undoes `transform`.

    z·spread + median is x again. In a constant column only the constant itself has to come back.
    """
    varies = np.ptp(fit.X, axis=0) > 0
    scalers.expect_restored(fit, where=varies | np.equal(fit.queries, fit.X[0]))


@scaler.invariant(groups=("definition",), costly=True)
def outliers_move_no_other_row(fit: Fit) -> None:
    """Moving an extreme value that no quantile touches further out changes no other row.

    A quantile depends on the order of the values, and on the two next to it alone.
    """
    low, high = fit.param("quantile_range")
    X, columns = fit.X.astype(float), np.arange(fit.X.shape[1])
    # Under every rule, a quantile reads only values within two places of n·p.
    moves_least = min(low, 50) / 100 * len(X) > 2
    moves_greatest = (100 - max(high, 50)) / 100 * len(X) > 2
    require(moves_least or moves_greatest)
    # The longer leap costs half the digits that count, and shows even a faint pull.
    leap = (tables.FAR if fit.case.seed % 2 else fit.rounding(1.0) ** -0.5) * np.ptp(X, axis=0)
    X[fit.X.argmin(axis=0), columns] -= leap * moves_least
    X[fit.X.argmax(axis=0), columns] += 2 * leap * moves_greatest
    moved = fit.again(Scenario(only=["transform"]), X=X)
    within = transform_tolerance(fit) + transform_tolerance(moved)
    expect.close(moved["transform"], fit["transform"], within=within, what="transform afterwards")


@scaler.invariant(groups=("definition",), costly=True)
def units_do_not_matter(fit: Fit) -> None:
    """Shifting a column, or multiplying it by a positive number, does not change the result.

    Every quantile shifts and stretches with the column.
    """
    require(fit.param("with_centering") and fit.param("with_scaling"))
    scalers.expect_units_to_cancel(fit)


scaler.invariant(groups=("definition",), costly=True)(scalers.columns_are_independent)
contract.add_to(scaler)
