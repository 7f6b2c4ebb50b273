"""Invariants of every scaler: each column goes through an affine map of its own."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.outputs import method
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import require
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.varied import varied_tables

TRANSFORM = method("transform", "columns")
INVERSE = method(
    "inverse_transform",
    "columns",
    training=False,
    code="model.inverse_transform(model.transform(queries))",
)


def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = draw(varied_tables(recipe))
    queries = draw(strategies.queries(X, recipe))
    if recipe.stressed and not (recipe.flaw or recipe.table or draw(strategies.sometimes(3))):
        # So that one training column fills most of an integer type, and its width wraps around.
        least, width = X.min(axis=0), np.ptp(X, axis=0)
        X, queries = X - least, np.clip(queries - least, -width / 16, width * 17 / 16)
    return {"X": X, "queries": queries}


def magnitudes(fit: Fit) -> Array:
    """The largest number in each training column, which sets how much rounding it suffers."""
    return np.asarray(abs(fit.X).max(axis=0))


def latitude_of_transform(fit: Fit) -> Array:
    latitude = fit.outputs["transform"].latitude
    assert latitude
    return np.asarray(latitude(fit))


class Statistic(NamedTuple):
    """What an attribute should hold for each column."""

    expected: Array
    within: Array
    where: Any = True
    is_used: bool = True
    """Otherwise the parameters switch it off, and it may hold anything."""


def expect_statistics(fit: Fit, **statistics: Statistic) -> None:
    for key in fit.exposed(*statistics):
        expected, within, where, is_used = statistics[key]
        if is_used:
            expect.close(fit[key], expected, within=within, what=key, where=where)


def expect_restored(fit: Fit, *, where: Array, detour: Any = 0.0) -> None:
    """The queries come back. `detour` is whatever else was added and taken off on the way."""
    within = fit.rounding(magnitudes(fit) + abs(fit.queries) + detour)
    expect.close(
        fit["inverse_transform"], fit.queries, within=within, what="inverse_transform", where=where
    )


def expect_units_to_cancel(fit: Fit) -> None:
    moved = fit.again(Scenario(only=["transform"]), X=4 * fit.X - 7, queries=4 * fit.queries - 7)
    within = latitude_of_transform(fit) + latitude_of_transform(moved)
    expect.close(moved["transform"], fit["transform"], within=within, what="transform of 4x - 7")


def columns_are_independent(fit: Fit) -> None:
    """A column is scaled the same with or without the others.

    A missing `axis=0` pools the statistics of all the columns.
    """
    require(fit.X.shape[1] > 1)
    column = [fit.case.seed % fit.X.shape[1]]
    alone = fit.again(
        Scenario(only=["transform"]), X=fit.X[:, column], queries=fit.queries[:, column]
    )
    within = 2 * latitude_of_transform(fit)[:, column]
    what = f"transform of column {column[0]} alone"
    expect.close(alone["transform"], fit["transform"][:, column], within=within, what=what)
