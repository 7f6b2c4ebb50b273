"""Grow decision trees by greedy splits (CART).

A whole level grows at once, and of several trees if need be. The rows of all its nodes lie end to
end, so one sort and one running sum score every cut of every node. Nothing recurses, so no depth
can overflow the stack.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mlref._checks import Array
from mlref._level import Level
from mlref._nodes import LEAF, Tree

BARRED = -1.0
"""The gain of a cut that is not allowed. No other is negative."""
NOISE = 256 * np.finfo(float).eps
"""A gain of less than this a row is mere rounding, and earns its column no importance."""


@dataclass
class Grower:
    X: Array
    y: Array
    """Targets, or class numbers."""
    criterion: Callable[[Level, Array, Array], tuple[Array, Array | float]]
    value: Callable[[Level, Array], Array]
    max_depth: int | None
    min_samples_split: int
    min_samples_leaf: int
    max_features: int
    rng: np.random.Generator
    shuffles: bool = True
    """Whether each node draws its columns. If not, it considers all of them, in order."""

    def __post_init__(self) -> None:
        # Only the order within a column matters to a split. Equal values share a rank.
        order, columns = self.X.T.argsort(), np.arange(self.X.shape[1])[:, None]
        values = self.X[order, columns]
        self.ranks = np.zeros(order.shape, np.int32)
        self.ranks[columns, order[:, 1:]] = (values[:, :-1] < values[:, 1:]).cumsum(axis=1)
        # Gains are kept relative to this, so that squaring neither overflows nor vanishes.
        self.width = np.ptp(self.y)

    def grow(self, counts: Array) -> list[Tree]:
        """A tree for each row of `counts`, which says how often it has each training row."""
        trees, rows = counts.nonzero()
        level = Level(rows, counts[trees, rows], np.bincount(trees))
        tree = np.arange(len(counts))
        levels: list[tuple[Array, ...]] = []
        least = max(self.min_samples_split, 2 * self.min_samples_leaf)
        while len(tree):
            y = self.y[level.rows]
            feature, (threshold, gain) = np.full(len(tree), LEAF), np.zeros((2, len(tree)))
            is_open = (level.each(np.minimum, y) < level.each(np.maximum, y)) & (
                level.sizes >= least
            )
            may_go_deeper = len(levels) != self.max_depth
            levels.append((tree, feature, threshold, gain, self.value(level, y)))
            if may_go_deeper and is_open.any():
                splits, level = self.best_splits(level.only(is_open))
                feature[is_open], threshold[is_open], gain[is_open] = splits
            tree = tree[feature != LEAF].repeat(2)
        tree, *fields = map(np.concatenate, zip(*levels))
        nodes, ends = tree.argsort(kind="stable"), np.bincount(tree).cumsum()
        return [Tree(*(field[own] for field in fields)) for own in np.split(nodes, ends[:-1])]

    def best_splits(self, level: Level) -> tuple[tuple[Array, Array, Array], Level]:
        """Each node's best split, as its column, threshold and gain; and the next level."""
        nodes, places = np.arange(len(level.sizes)), np.arange(len(level.rows))
        columns = self.candidates(level)
        order, is_gap = self.sort(level, columns)
        gains, unit = self.criterion(level, self.y[level.rows], order)
        on_left = places + 1 - level.spread(level.starts)
        smaller = np.minimum(on_left, level.spread(level.sizes) - on_left)
        gains = np.where(is_gap & (smaller >= self.min_samples_leaf), gains, BARRED)

        # Of tied splits, take the first candidate's lowest.
        winner = level.each(np.maximum, gains).argmax(axis=0)
        chosen = level.spread(winner * len(places)) + places
        gains, order = gains.take(chosen), order.take(chosen)
        gain = level.each(np.maximum, gains)
        cut = level.each(np.minimum, np.where(gains == level.spread(gain), places, len(places)))

        rows, feature, found = level.rows[order], columns[winner, nodes], gain != BARRED
        low, high = self.X[rows[cut], feature], self.X[rows[cut + 1], feature]
        # Between neighbouring floats the middle rounds to one of them, and must not be the higher.
        middle = low / 2 + high / 2
        threshold = np.where(middle < high, middle, low)
        sizes = np.array([on_left[cut], level.sizes - on_left[cut]]).T.ravel()
        children = Level(rows, level.weights[order], sizes).only(found.repeat(2))
        gain = np.where(gain > NOISE * level.sizes, gain * (unit / self.width) ** 2, 0)
        return (np.where(found, feature, LEAF), threshold, gain), children

    def candidates(self, level: Level) -> Array:
        """`max_features` columns for each node. Those that are constant in it are drawn last."""
        shape = (len(self.ranks), len(level.sizes))
        if not self.shuffles:
            return np.arange(shape[0])[:, None].repeat(shape[1], axis=1)
        turns = self.rng.random(shape)
        if self.max_features < len(self.ranks):
            ranks = self.ranks.take(level.rows, axis=1)
            turns += level.each(np.minimum, ranks) == level.each(np.maximum, ranks)
        return turns.argsort(axis=0)[: self.max_features]

    def sort(self, level: Level, columns: Array) -> tuple[Array, Array]:
        """Each node's rows in the order of each candidate, and whether the next value is more."""
        n = len(self.X)
        keys = level.spread(columns * n) + level.rows
        keys = self.ranks.take(keys) + level.spread(np.arange(len(level.sizes)) * n)
        order = keys.argsort()
        keys = np.take_along_axis(keys, order, axis=1)
        is_gap = np.zeros(keys.shape, bool)
        is_gap[:, :-1] = keys[:, :-1] < keys[:, 1:]
        return order, is_gap
