"""Every split of a tree's node and what it gains, by brute force."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.kinds.shared.classifiers import membership
from mlprops.kinds.shared.tables import centred


class Splits(NamedTuple):
    """Entry [i, j] is for the split of column j after its i + 1 least values."""

    values: Array
    """Each column, sorted."""
    gains: Array
    """The fall in impurity times rows; -inf between equal values, or if a side is too small."""
    within: float

    def best(self) -> list[tuple[int, int]]:
        return [(i, j) for i, j in np.argwhere(self.gains >= self.gains.max() - self.within)]


@once
def seen_table(fit: Fit) -> Array:
    return fit.as_seen(fit.X)


@once
def responses(fit: Fit) -> Array:
    """What a leaf averages: a column of targets, or a column of zeros and ones for each class.

    Gini impurity is the variance of the latter, so one formula serves both sorts of tree.
    """
    return membership(fit) if "classes_" in fit.outputs else fit.y[:, None].astype(float)


def purity(fit: Fit, sums: Array, counts: Array) -> Array:
    """Minus rows times impurity, but for a term that is the same before and after a split."""
    if "classes_" in fit.outputs and fit.param("criterion") != "gini":
        return np.asarray((sums * np.log2(np.where(sums > 0, sums, counts) / counts)).sum(axis=-1))
    return np.asarray((sums**2 / counts).sum(axis=-1))


def node_splits(fit: Fit, rows: Array) -> Splits:
    """The splits of the node that holds these rows, worked out once for all invariants."""
    if rows.tobytes() not in fit.memo:
        fit.memo[rows.tobytes()] = _splits(fit, rows)
    found: Splits = fit.memo[rows.tobytes()]
    return found


def _splits(fit: Fit, rows: Array) -> Splits:
    X, Y, count = seen_table(fit)[rows], responses(fit)[rows], len(rows)
    size = float(count)
    if "classes_" not in fit.outputs:
        # Sums of squares about the origin are a fair way to do it, once any offset is taken off.
        size = float((fit.without_offset(responses(fit), "targets")[rows] ** 2).sum())
        Y = centred(Y)
    order = X.argsort(axis=0)
    values, left = np.take_along_axis(X, order, axis=0), Y[order].cumsum(axis=0)[:-1]
    on_left, total = np.arange(1, count)[:, None, None], Y.sum(axis=0)
    gains = purity(fit, left, on_left) + purity(fit, total - left, count - on_left)
    gains -= purity(fit, total, np.array(count))
    is_large_enough = np.minimum(on_left, count - on_left)[..., 0] >= fit.param("min_samples_leaf")
    allowed = (values[:-1] < values[1:]) & is_large_enough
    return Splits(values, np.where(allowed, gains, -np.inf), fit.rounding(size, terms=count))


def is_at_a_limit(fit: Fit, rows: Array, depth: int) -> bool:
    max_depth = fit.param("max_depth")
    too_few = len(rows) < max(fit.param("min_samples_split"), 2 * fit.param("min_samples_leaf"))
    return bool(too_few or (max_depth is not None and depth >= max_depth))


def is_pure(fit: Fit, rows: Array) -> bool:
    Y = responses(fit)[rows]
    return bool((Y[0] == Y).all())


def features_a_split(fit: Fit) -> int:
    """How many columns each split considers, at the least."""
    asked, columns = fit.param("max_features"), fit.X.shape[1]
    counts = {None: columns, "sqrt": np.sqrt(columns), "log2": np.log2(columns)}
    return max(1, int(counts.get(asked, asked * columns if isinstance(asked, float) else asked)))
