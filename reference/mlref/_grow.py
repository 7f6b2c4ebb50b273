"""Grow a decision tree by greedy splits (CART)."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from mlref._checks import Array

LEAF = -1

Purity = Callable[[Array, Array], Array]
"""From the column sums of Y over some rows, and their count: minus count times impurity."""


def squared_error(sums: Array, count: Array) -> Array:
    """Σ(y - ȳ)² is Σy² - (Σy)²/n, and no split changes Σy². On one-hot classes this is Gini."""
    return np.asarray((sums**2).sum(axis=0) / count)


def entropy(sums: Array, count: Array) -> Array:
    return np.asarray(xlogy(sums, sums / count).sum(axis=0))


class Split(NamedTuple):
    feature: int
    threshold: float
    gain: float


@dataclass
class Tree:
    """An entry for each node, the root first. A row goes left if `x[feature] <= threshold`."""

    children_left: Array
    children_right: Array
    feature: Array
    threshold: Array
    gain: Array
    value: Array
    """The mean of Y over the node's training rows."""

    def leaves(self, X: Array) -> Array:
        """The leaf that each row reaches. All the rows step down together."""
        node, moving = np.zeros(len(X), int), np.arange(len(X))
        while len(moving := moving[self.children_left[node[moving]] != LEAF]):
            at = node[moving]
            goes_left = X[moving, self.feature[at]] <= self.threshold[at]
            node[moving] = np.where(goes_left, self.children_left[at], self.children_right[at])
        return node


@dataclass
class Grower:
    purity: Purity
    max_depth: float
    min_samples_split: int
    min_samples_leaf: int
    max_features: int
    rng: np.random.Generator

    def grow(self, X: Array, Y: Array) -> Tree:
        """Y has a column for each class, of zeros and ones, or one column of targets."""
        nodes = []
        # A queue in place of recursion, so that no depth can overflow the stack.
        queue = [(np.arange(len(X)), 0)]
        for rows, depth in queue:
            responses = Y[rows]
            is_mixed = (responses != responses[0]).any()
            may_split = is_mixed and depth < self.max_depth and len(rows) >= self.min_samples_split
            split = self.best_split(X[rows], responses) if may_split else None
            if split is None:
                nodes.append((LEAF, LEAF, LEAF, 0.0, 0.0, responses.mean(axis=0)))
                continue
            nodes.append((len(queue), len(queue) + 1, *split, responses.mean(axis=0)))
            goes_left = X[rows, split.feature] <= split.threshold
            queue += [(rows[goes_left], depth + 1), (rows[~goes_left], depth + 1)]
        return Tree(*map(np.array, zip(*nodes)))

    def best_split(self, X: Array, Y: Array) -> Split | None:
        """Try every gap in every column. Of tied splits, take the first column's lowest."""
        n, order = len(X), X.T.argsort()
        values = np.take_along_axis(X.T, order, axis=1)
        on_left = np.arange(1, n)
        allowed = (values[:, :-1] < values[:, 1:]) & (
            np.minimum(on_left, n - on_left) >= self.min_samples_leaf
        )
        features = np.flatnonzero(allowed.any(axis=1))
        if not len(features):
            return None
        if len(features) > self.max_features:
            features = self.rng.choice(features, self.max_features, replace=False)

        sums = Y.T[:, order[features]].cumsum(axis=-1)
        left, total = sums[..., :-1], sums[..., -1:]
        gains = self.purity(left, on_left) + self.purity(total - left, n - on_left)
        gains = np.where(allowed[features], gains - self.purity(total, np.array(n)), -np.inf)
        best, gap = np.unravel_index(gains.argmax(), gains.shape)
        low, high = values[features[best], gap : gap + 2]
        middle = low / 2 + high / 2
        # Between neighbouring floats the middle rounds to one of them, and must not be the higher.
        return Split(features[best], middle if middle < high else low, max(gains[best, gap], 0))
