"""Labels for a splitter to stratify by."""

from __future__ import annotations

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine.case import Array
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.data import MOST_CLASSES, own_labels


def rarest(y: Array) -> int:
    """The number of rows in the smallest class."""
    return int(np.unique(y, return_counts=True)[1].min())


def classes(draw: Draw, X: Array, recipe: Recipe) -> Array:
    """Labels in random order, sorted, in runs, or taking turns. A splitter never looks at `X`."""
    if recipe.table:
        return own_labels(recipe)
    rng = draw(strategies.generators())
    sizes = rng.permutation(class_sizes(rng, len(X), recipe.flaw))
    y = np.repeat(np.arange(len(sizes)), sizes)
    order = draw(st.sampled_from(["random", "random", "random", "sorted", "runs", "turns"]))
    if order == "turns":
        place_in_class = np.arange(len(y)) - np.searchsorted(y, y)
        y = y[place_in_class.argsort(kind="stable")]
    elif order == "runs":
        y = np.roll(y[::-1], rng.integers(len(y)))
    elif order == "random":
        y = rng.permutation(y)
    names = draw(strategies.named(y))
    return np.sort(names) if order == "sorted" else names


def class_sizes(rng: np.random.Generator, rows: int, flaw: str) -> Array:
    """Two classes or hundreds, even or lopsided. One of a single row is left to the edge cases."""
    if flaw == "one class" or rows < 3:
        return np.array([rows])
    if flaw == "rare class":
        rare = rng.integers(1, rng.choice([2, 4, 6]), rng.choice([1, 2, 3, 8]))
        rare = rare[rare.cumsum() <= rows // 2]
        rare = rare if len(rare) else np.array([1])
        return np.append(rare, class_sizes(rng, rows - rare.sum(), ""))
    most = MOST_CLASSES - 8  # That leaves names for the rare ones.
    count = rng.choice([2, 2, 2, 3, 3, 4, 5, int(rng.integers(6, 41)), most if rows > 260 else 12])
    count = min(count, rows // 2)
    least = rng.integers(2, rows // count + 1) if rng.random() < 0.8 else rows // count
    shares = rng.dirichlet(np.full(count, rng.choice([0.2, 1, 5])))
    return np.asarray(least + rng.multinomial(rows - count * least, shares))
