"""Hypothesis strategies for tables, queries, labels, targets and weights.

Each takes a `Recipe`. In your own tests leave it out, and one is drawn.
"""

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops.engine.case import Array
from mlprops.errors import CouldNotCheck
from mlprops.strategies.recipes import MEDIUM, SMALL, TEXTURES, TINY, WIDE, Draw, Recipe

# Up to this many entries, each is a byte that Hypothesis can shrink. Beyond it, a seed is expanded.
SHRINKABLE_ENTRIES = 100

MOST_CLASSES = 300
_MORE = np.arange(12, MOST_CLASSES)
LABEL_SETS = (
    np.arange(MOST_CLASSES),
    np.arange(MOST_CLASSES),
    np.arange(MOST_CLASSES) + 1,
    np.r_[-1, 1, 3, -7, 10, 200, 4, -2, 50, 8, 1000, 6, 1000 + _MORE],
    np.r_[
        ["b", "ab", "a", "longer", "B", "10", "9", "c d", "é", "z", "yes", "no"], _MORE.astype("U3")
    ],
    np.r_[7.0, 2.0, -3.0, 0.0, 40.0, 5.0, 11.0, -1.0, 9.0, 300.0, 1.0, 6.0, 300 + _MORE],
    20_240_000 + np.arange(MOST_CLASSES),  # Dates and identifiers, which float32 would merge.
)


def generators() -> st.SearchStrategy[np.random.Generator]:
    """A NumPy generator, for what is too large to draw entry by entry."""
    return st.integers(0, 2**32 - 1).map(np.random.default_rng)


def ordinary_recipes() -> st.SearchStrategy[Recipe]:
    """Ordinary data of modest size, ties and duplicate rows included."""
    return st.builds(
        Recipe, size=st.sampled_from([TINY, SMALL, MEDIUM]), texture=st.sampled_from(TEXTURES)
    )


def _levels(draw: Draw, rows: int, columns: int) -> Array:
    """Whole numbers from -128 to 127, which shrink towards zero."""
    if rows * columns > SHRINKABLE_ENTRIES:
        return draw(generators()).integers(-128, 128, (rows, columns))
    raw = draw(st.binary(min_size=rows * columns, max_size=rows * columns))
    return np.frombuffer(raw, np.int8).reshape(rows, columns).astype(int)


def _shape(draw: Draw, recipe: Recipe) -> tuple[int, int]:
    size = WIDE if recipe.flaw == "hundreds of columns" else recipe.size
    most = min(size.rows[1], recipe.max_rows or size.rows[1])
    rows = 1 if recipe.flaw == "one row" else draw(st.integers(min(size.rows[0], most), most))
    columns = draw(st.integers(*size.columns))
    if recipe.flaw == "more columns than rows":
        rows = min(rows, 8)
        return rows, rows + columns
    if recipe.flaw in ("constant column", "collinear columns"):
        return rows, max(columns, 2)
    return rows, columns if recipe.flaw else max(1, min(columns, rows - 1))


def _textured(draw: Draw, texture: str, rows: int, columns: int) -> Any:
    levels = _levels(draw, rows, columns)
    if texture == "ties":
        return (levels % draw(st.integers(2, 5))).astype(float)
    # Columns differ in place and spread, and some lie wholly to one side of zero.
    place, spread = _levels(draw, 2, columns)
    shift = np.array([0, 0, 0, 20, -20, 40, 3, -3])[place % 8]
    if texture == "whole":
        return (levels // 8 + shift).astype(float)
    if texture == "eighths":
        return levels // np.array([1, 1, 4, 16])[spread % 4] / 8 + shift
    if texture == "decimals" and rows <= MEDIUM.rows[1]:
        return (levels + 10 * shift) / np.array([10, 10, 100, 100])[spread % 4]
    rng = draw(generators())
    if texture == "decimals":  # More digits, so that a long column has hundreds of values.
        return np.round(rng.normal(shift, 4 / 3.0 ** (spread % 3), (rows, columns)), 3)
    if texture == "clusters":
        centres = rng.integers(-6, 7, (rng.integers(2, 6), columns)) * 3
        return centres[rng.integers(len(centres), size=rows)] + levels // 12 / 8
    if texture == "outliers":
        values = (levels + rng.random((rows, columns))) / 64
        return np.round(values * np.where(rng.random((rows, columns)) < 0.1, 50, 1), 3)
    mixing = np.eye(columns) + rng.normal(size=(columns, columns)) / np.sqrt(2 * columns)
    return np.round(rng.normal(size=(rows, columns)) @ mixing + shift / 4, 4)


@st.composite
def tables(draw: Draw, recipe: Recipe | None = None) -> Array:
    """A two-dimensional array of float64, one row a sample."""
    recipe = recipe or draw(ordinary_recipes())
    if recipe.table:
        if recipe.table.X.dtype.kind == "U":
            raise CouldNotCheck("This kind needs features that are numbers.")
        return recipe.table.X
    X: Array = _textured(draw, recipe.texture, *_shape(draw, recipe))
    rows, columns = X.shape
    if recipe.flaw in ("constant column", "constant table"):
        # Tenths have no exact float, so their computed mean can differ from the value itself.
        tenths = (draw(st.sampled_from([0, 1, 1, 1])) * _levels(draw, 1, columns)) % 40 / 10
        flat = (
            draw(st.integers(0, columns - 1)) if recipe.flaw == "constant column" else slice(None)
        )
        X[:, flat] = tenths[0, flat]
    elif recipe.flaw == "collinear columns":
        X[:, -1] = X[:, 0] * draw(st.sampled_from([1, -2, 0.5, 0.1]))
        X[:, -1] += X[:, 1] * draw(st.integers(0, 1)) * (columns > 2)
    elif recipe.flaw == "few distinct rows":
        X = X[_levels(draw, rows, 1)[:, 0] % min(rows, draw(st.integers(2, 3)))]
    if recipe.order != "drawn":
        key = X[:, draw(st.integers(0, columns - 1))]
        X = X[np.argsort(key if recipe.order == "rising" else -key, kind="stable")]
    return X + 0.0


@st.composite
def queries(draw: Draw, X: Array, recipe: Recipe | None = None) -> Array:
    """New rows for a model fitted on `X`: its own rows, and points between and beyond them."""
    recipe = recipe or Recipe()
    if recipe.table:
        return recipe.table.queries
    count = draw(st.integers(*(WIDE if X.shape[1] > 100 else recipe.size).queries))
    rng = draw(generators())
    own, partner = X[rng.integers(len(X), size=(2, count))]
    mixed = X[rng.integers(len(X), size=own.shape), np.arange(X.shape[1])]
    step = 2.0 ** np.ceil(np.log2(np.maximum(np.ptp(X, axis=0), 1))) / 16
    if is_whole := np.array_equal(X, np.round(X)) and draw(st.booleans()):
        step = np.ceil(step)
    nudge = rng.integers(-8, 9, own.shape) * step
    sorts = np.array([own, (own + partner) / 2, mixed, own + nudge, mixed + nudge, own + 3 * nudge])
    rows = sorts[rng.integers(len(sorts), size=count), np.arange(count)]
    if recipe.flaw == "far queries":
        rows += nudge * draw(st.sampled_from([64, 4096]))
    return np.asarray((np.round(rows) if is_whole else rows) + 0.0)


def _signal(X: Array, rng: np.random.Generator, count: int) -> Array:
    """`count` random linear functions of the rows, each with a spread of about one."""
    if X.dtype.kind not in "iuf":
        return rng.normal(size=(len(X), count))
    spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)
    directions = rng.normal(size=(X.shape[1], count)) / np.sqrt(X.shape[1])
    return np.asarray((X - X.mean(axis=0)) / spread @ directions)


@st.composite
def named(draw: Draw, classes: Array) -> Array:
    """Class numbers as labels of some sort: consecutive, with gaps, negative, float or string."""
    names = draw(st.sampled_from(LABEL_SETS))[classes]
    return np.array(names.tolist())  # Strings are then no wider than they need be.


@st.composite
def labels(draw: Draw, X: Array, recipe: Recipe | None = None, *, most: int = 11) -> Array:
    """A class for each row: from pure noise to a clean function of the row, balanced or not.

    A long table sometimes has `most` classes.
    """
    recipe = recipe or Recipe()
    if recipe.table:
        return own_labels(recipe)
    counts = [2, 2, 2, 3, 3, 4, 5, 11, most][: 5 + len(X) // 12]
    count = 1 if recipe.flaw == "one class" else min(len(X), most, draw(st.sampled_from(counts)))
    rng = draw(generators())
    noise = draw(st.sampled_from([0.01, 0.5, 1, 10])) * rng.normal(size=(len(X), count))
    scores = _signal(X, rng, count) + noise
    if draw(sometimes(5)):  # One class takes nearly every row, and the others get one each below.
        scores[:, rng.integers(count)] += draw(st.sampled_from([2, 100])) * scores.std()
    classes = scores.argmax(axis=1)
    if len(np.unique(classes)) < count:
        classes[rng.permutation(len(X))[:count]] = np.arange(count)
    return draw(named(classes))


@st.composite
def targets(draw: Draw, X: Array, recipe: Recipe | None = None) -> Array:
    """A number for each row, in eighths: linear, curved or stepped, with more or less noise."""
    recipe = recipe or Recipe()
    if recipe.table:
        return own_labels(recipe, numeric=True)
    if recipe.flaw == "constant target":
        return np.full(len(X), draw(st.integers(0, 30)) / 10)
    rng = draw(generators())
    signal = _signal(X, rng, 1)[:, 0]
    signal = draw(st.sampled_from([np.positive, np.positive, np.abs, np.floor]))(signal)
    y = 4 * signal + draw(st.sampled_from([0, 1, 1, 4])) * rng.normal(size=len(X))
    grid = 1 if recipe.texture in ("whole", "ties") else 8
    return np.asarray(np.round(y * grid) / grid + draw(st.sampled_from([0, 0, 20, -20])))


def own_labels(recipe: Recipe, *, numeric: bool = False) -> Array:
    """The label column of the user's table."""

    if not recipe.table or recipe.table.y is None:
        raise CouldNotCheck("This kind needs labels or targets: name their column with --label.")
    if numeric and recipe.table.y.dtype.kind not in "iuf":
        raise CouldNotCheck("This kind needs numeric targets, and the --label column holds text.")
    return recipe.table.y.astype(float) if numeric else recipe.table.y


@st.composite
def weights(draw: Draw, rows: int, *, whole: bool = False) -> Array:
    """A weight for each row. Some may be zero, but not all."""
    values = _levels(draw, rows, 1)[:, 0] % 4 + draw(st.integers(0, 1))
    values[0] += not values.any()
    return np.asarray(values / (1 if whole else draw(st.sampled_from([1, 1, 4, 64]))))


def sometimes(one_in: int) -> st.SearchStrategy[bool]:
    """True once in `one_in` times."""
    return st.integers(1, one_in).map(one_in.__eq__)
