"""Normalisation: each column onto [0, 1], or another range."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute
from mlprops.kinds.shared import contract, scalers, tables
from mlprops.kinds.shared.scalers import Statistic, magnitudes
from mlprops.strategies.varied import WITH_LONG

RANGES = (
    *((0, 1), (-1, 1), (0, 255), (2, 5), (-3, -1), (-2, 0), (1, 2), (-300, 1000)),
    *((0.25, 1), (1, 1.5), (-0.5, 0.5), (0.1, 0.9), (0.0001, 0.003)),
)

scaler = Kind(
    "min-max-scaler",
    sklearn="sklearn.preprocessing:MinMaxScaler",
    aliases=("min max",),
    inputs=[tables.TABLE, tables.QUERIES],
    outputs=[
        *scalers.TRANSFORM,
        *scalers.INVERSE,
        attribute("data_min_", "columns"),
        attribute("data_max_", "columns"),
        attribute("data_range_", "columns"),
    ],
    parameters=[
        Parameter("feature_range", (0, 1), RANGES, absent=[(0, 1)]),
        Parameter("clip", False, (False, True), absent=[False]),
    ],
    conventions=[
        Convention(
            "constant",
            "inferred",
            ("low", "middle", "high", "nearest-zero"),
            "Where in the range a constant column goes.",
        )
    ],
    sizes=WITH_LONG,
)
scaler.degenerate(tables.is_degenerate)
scaler.cases(scalers.cases)


def normalised(fit: Fit, rows: Array) -> tuple[Array, Array]:
    """The right answer for these rows, and its tolerance, which is infinite where it is free."""
    low, high = fit.param("feature_range")
    width = np.ptp(fit.X, axis=0)
    share = (rows - fit.X.min(axis=0)) / np.where(width > 0, width, 1)
    values = low + (high - low) * share
    blur = (high - low) * fit.rounding(magnitudes(fit)) / np.where(width > 0, width, 1)
    within = blur * (1 + abs(share)) + fit.rounding(abs(low) + abs(high))
    values = np.clip(values, low, high) if fit.param("clip") else values
    return values, np.where(width > 0, within, np.inf)


@scaler.unique("transform")
def transform_tolerance(fit: Fit) -> Array:
    return normalised(fit, fit.queries)[1]


@scaler.invariant
def training_values_fill_the_range(fit: Fit) -> None:
    """Scaled training values lie in [0, 1], or the range given, and reach both ends.

    The least value has share 0 of its column's width, the greatest has share 1.
    """
    low, high = fit.param("feature_range")
    scaled, within = fit["transform(X)"], normalised(fit, fit.X)[1].max(axis=0)
    expect.close(scaled.min(axis=0), float(low), within=within, what="least of transform(X)")
    expect.close(scaled.max(axis=0), float(high), within=within, what="greatest of transform(X)")


@scaler.invariant
def uses_the_training_range(fit: Fit) -> None:
    """Every row goes through the increasing affine map that the training range fixes.

    Two points fix a line. New rows may therefore land outside the range, unless `clip` is set.
    """
    for key, rows in fit.answered("transform"):
        expected, within = normalised(fit, rows)
        expect.close(fit[key], expected, within=within, what=key)


@scaler.invariant(groups=("edge-cases", "numerics"))
def constant_column_stays_in_range(fit: Fit) -> None:
    """A constant column goes to one place in the range, and new values in it are not blown up.

    Its width is zero, so the formula says nothing; the range still has to be kept.
    """
    low, high = fit.param("feature_range")
    places = {"low": low, "middle": (low + high) / 2, "high": high}
    place = places.get(fit.convention("constant"), min(max(low, 0), high))
    constant = np.ptp(fit.X, axis=0) == 0
    for key, rows in fit.answered("transform"):
        reach = max(high - low, 1) * abs(rows - fit.X[0])
        within = fit.rounding(max(high - low, 1) * magnitudes(fit) + reach + abs(low) + abs(high))
        what = f"distance of {key} from {place}"
        expect.at_most(abs(fit[key] - place), reach, within=within, what=what, where=constant)
        if fit.param("clip"):
            expect.close(fit[key], np.clip(fit[key], low, high), within=within, what=key)


@scaler.invariant
def extremes_are_the_columns_own(fit: Fit) -> None:
    """`data_min_`, `data_max_` and `data_range_` are each column's least, greatest and width.

    The width of a constant column is not judged, since it is often replaced by one.
    """
    least, greatest = fit.X.min(axis=0), fit.X.max(axis=0)
    within = fit.rounding(magnitudes(fit))
    scalers.expect_statistics(
        fit,
        data_min_=Statistic(least, within),
        data_max_=Statistic(greatest, within),
        data_range_=Statistic(greatest - least, within, where=greatest > least),
    )


@scaler.invariant
def inverse_restores_the_input(fit: Fit) -> None:
    """`inverse_transform` undoes `transform`, for every value that was not clipped.

    An affine map with a non-zero slope has an inverse.
    """
    low, high = fit.param("feature_range")
    least, greatest = fit.X.min(axis=0), fit.X.max(axis=0)
    inside = (least <= fit.queries) & (fit.queries <= greatest)
    kept = inside | ((greatest > least) & (not fit.param("clip")))
    # The range's own offset is added and taken off again, in units of the column's width.
    detour = (abs(low) + abs(high)) / (high - low) * np.where(greatest > least, greatest - least, 1)
    scalers.expect_restored(fit, where=kept, detour=detour)


scaler.invariant(groups=("definition",), costly=True)(scalers.columns_are_independent)
contract.add_to(scaler, running_sums=True)
