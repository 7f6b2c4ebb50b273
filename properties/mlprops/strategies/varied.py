"""Hypothesis strategies for tables with the structure that real data has and random data lacks."""

import numpy as np
from hypothesis import strategies as st

from mlprops.engine.case import Array
from mlprops.strategies.data import generators, ordinary_recipes, tables
from mlprops.strategies.recipes import LARGE, SIZES, Draw, Recipe, Size

TALL_AND_BROAD = Size((260, 500), (12, 40), (4, 16))
LONG = Size((2050, 4400), (1, 2), (4, 16))
"""Still short enough for correct code that forms an n by n matrix, or takes n² steps."""

WITH_LONG = (*SIZES, TALL_AND_BROAD, LONG)


@st.composite
def varied_tables(draw: Draw, recipe: Recipe | None = None) -> Array:
    """Any table; or a square one, one with odd columns, or one with its extremes at an end."""
    recipe = recipe or draw(ordinary_recipes())
    X = draw(tables(recipe))
    if recipe.table:
        return X
    rng, (rows, columns) = draw(generators()), X.shape
    if recipe.flaw:
        return _redundant_anywhere(X, rng)
    if columns > 1 and rows < LARGE.rows[1] and rng.random() < 1 / 12:
        return X[:columns]  # The wrong axis then raises no error.
    if rng.random() < 1 / 4:
        for column in rng.integers(columns, size=1 + columns // 4):
            X[:, column] = _odd_column(X, rng)
    if rng.random() < (1 / 2 if rows >= LARGE.rows[0] else 1 / 8):
        # A loop that misses a row misses one at an end, so make that row matter.
        beyond = np.where(rng.random(columns) < 1 / 2, X.min(axis=0) - 1, X.max(axis=0) + 1)
        X[rng.choice([0, -1, -1])] = beyond
    return X


def _redundant_anywhere(X: Array, rng: np.random.Generator) -> Array:
    """The columns that add nothing need not be the last ones, as code without pivots assumes."""
    rows, columns = X.shape
    if columns > rows and rng.random() < 1 / 2:
        X[:, :rows] = X[:, :1] * rng.choice([1, -2, 0], rows)
        return X
    return np.ascontiguousarray(rng.permutation(X, axis=1))


def _odd_column(X: Array, rng: np.random.Generator) -> Array:
    rows, other = len(X), X[:, rng.integers(X.shape[1])]
    lone_row = rng.choice([0, rows - 1, int(rng.integers(rows))])
    sorts = {
        "a copy": other,
        "the same values in another order": rng.permutation(other),
        "mostly zero": np.where(rng.random(rows) < 1 / 4, other, 0),
        "constant but for one row": np.round(other[0]) + (np.arange(rows) == lone_row),
        "signs": rng.choice([-1.0, 1.0], rows),
        "proportions": rng.integers(8, 57, rows) / 64,
        "evenly spaced": np.arange(rows) / 2 ** max(rows.bit_length() - 5, 0),
    }
    return np.asarray(sorts[rng.choice(list(sorts))])


@st.composite
def symmetric_tables(draw: Draw, X: Array) -> Array:
    """A table about as large as `X`, whose covariance has exactly tied eigenvalues."""
    rng, columns = draw(generators()), max(X.shape[1], draw(st.integers(2, 6)))
    count, axes = max(len(X) // columns, 2), np.eye(columns)
    sort = draw(st.sampled_from(["uncorrelated", "equally correlated", "cyclic"]))
    if sort == "uncorrelated":
        arms = axes * rng.choice([1, 2, 2, 2], columns)
        blocks = [arms, -arms] * (count // 2)
    elif sort == "equally correlated":
        blocks = [4 * axes + level for level in rng.integers(-16, 17, count) / 8]
    else:
        rows = rng.integers(-32, 33, (count, columns)) / 8
        blocks = [np.roll(rows, shift, axis=1) for shift in range(columns)]
    return np.asarray(rng.permutation(np.vstack(blocks)) + rng.integers(-3, 4, columns))
