"""Every split of a tree's node and what it gains, by brute force.

A node is the sorted numbers of its rows. In a forest a row is listed as often as it was drawn.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import averages
from mlprops.kinds.shared.classifiers import membership
from mlprops.kinds.shared.tables import centred


class Splits(NamedTuple):
    """Entry [i, j] is for the split of column j after its i + 1 least values."""

    values: Array
    """Each column, sorted."""
    gains: Array
    """The fall in impurity times rows; -inf between equal values, or if a side is too small."""
    needed: Array
    """For each column, the least gain of a split on it that a right tree may take."""
    within: float

    def best(self) -> Array:
        return np.argwhere((self.gains >= self.needed - self.within) & np.isfinite(self.gains))

    def may_find_none(self, considered: int) -> bool:
        return bool(np.isinf(self.gains.max(axis=0)).sum() >= considered)


def is_classifier(fit: Fit) -> bool:
    return "classes_" in fit.outputs


def is_forest(fit: Fit) -> bool:
    return "bootstrap" in fit.case.params


@once
def points(fit: Fit) -> Array:
    """The training rows and then the queries, as the target holds them."""
    given = np.concatenate([fit.X, fit.queries])
    # Narrow targets lower the precision of the arithmetic, but may not lower that of the table.
    require("y" not in fit.case.narrow or (fit.as_seen(given) == given).all())
    return fit.as_seen(given)


@once
def responses(fit: Fit) -> Array:
    """What a leaf averages: a column of targets, or a column of zeros and ones for each class.

    Gini impurity is the variance of the latter, so one formula serves both sorts of tree.
    """
    return membership(fit) if is_classifier(fit) else averages.seen_targets(fit)[:, None]


def leaf_tolerance(fit: Fit) -> float:
    return float(fit.rounding(1.0) if is_classifier(fit) else averages.mean_tolerance(fit))


def counted(fit: Fit, rows: Array) -> Array:
    """Which entries count towards the limits on rows."""
    counts = np.ones(len(rows), bool)
    if is_forest(fit) and fit.convention("limits") == "distinct-rows":
        counts[1:] = rows[1:] != rows[:-1]
    return counts


def purity(fit: Fit, sums: Array, counts: Array | int) -> Array:
    """Minus rows times impurity, but for a term that is the same before and after a split."""
    if is_classifier(fit) and fit.param("criterion") != "gini":
        return np.asarray((sums * np.log2(np.where(sums > 0, sums, counts) / counts)).sum(axis=-1))
    return np.asarray((sums**2 / counts).sum(axis=-1))


def node_splits(fit: Fit, rows: Array) -> Splits:
    """The splits of the node that holds these rows, worked out once for all invariants."""
    key = rows.tobytes()
    if key not in fit.memo:
        fit.memo[key] = _splits(fit, rows)
    found: Splits = fit.memo[key]
    return found


def _splits(fit: Fit, rows: Array) -> Splits:
    X, Y, count = points(fit)[rows], responses(fit)[rows], len(rows)
    within = fit.rounding(count, terms=count) if is_classifier(fit) else _doubt(fit, rows)
    Y = Y if is_classifier(fit) else centred(Y)
    order = X.argsort(axis=0)[:-1]
    values, left = np.sort(X, axis=0), Y[order].cumsum(axis=0)
    on_left, total = np.arange(1, count)[:, None, None], Y.sum(axis=0)
    gains = purity(fit, left, on_left) + purity(fit, total - left, count - on_left)
    gains -= purity(fit, total, count)
    gains[values[:-1] == values[1:]] = -np.inf
    if fit.param("min_samples_leaf") > 1:
        counts = counted(fit, rows)
        sizes = counts[order].cumsum(axis=0)
        gains[np.minimum(sizes, counts.sum() - sizes) < fit.param("min_samples_leaf")] = -np.inf
    # Of any m columns, one is at least as good as the m-th worst.
    best = gains.max(axis=0)
    return Splits(values, gains, np.maximum(best, np.sort(best)[features_a_split(fit) - 1]), within)


def _doubt(fit: Fit, rows: Array) -> float:
    """How far rounding can move the gain of a split of targets."""
    # Sums of squares about the origin are a fair way to do it, once any offset is taken off.
    y, near_zero = responses(fit)[rows, 0], _targets_without_offset(fit)[rows]
    low, high = y.min(), y.max()
    last_digits = 4 * averages.target_eps(fit) * max(-low, high) * (high - low) * len(y)
    return float(fit.rounding(near_zero @ near_zero, terms=len(y)) + last_digits)


@once
def _targets_without_offset(fit: Fit) -> Array:
    return fit.without_offset(responses(fit)[:, 0], "targets")


def is_at_a_limit(fit: Fit, rows: Array, depth: int) -> bool:
    max_depth = fit.param("max_depth")
    least = max(fit.param("min_samples_split"), 2 * fit.param("min_samples_leaf"))
    too_few = np.count_nonzero(counted(fit, rows)) < least
    return bool(too_few or (max_depth is not None and depth >= max_depth))


def must_stop(fit: Fit, rows: Array, depth: int) -> bool:
    """Whether the node is pure or at a limit."""
    y = responses(fit)[rows]
    return len(rows) == 1 or bool((y[0] == y).all()) or is_at_a_limit(fit, rows, depth)


@once
def features_a_split(fit: Fit) -> int:
    """How many columns each split considers, at the least."""
    return feature_count(fit.param("max_features"), fit.X.shape[1])


def feature_count(asked: int | float | str | None, columns: int) -> int:
    if isinstance(asked, str):
        return max(1, int(np.sqrt(columns) if asked == "sqrt" else np.log2(columns)))
    if asked is None:
        return columns
    return max(1, int(asked * columns)) if isinstance(asked, float) else asked
