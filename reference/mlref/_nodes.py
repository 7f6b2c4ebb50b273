"""A fitted decision tree, as arrays."""

import numpy as np

from mlref._checks import Array

LEAF = -1


class Tree:
    """An entry for each node, level by level. A row goes left if `x[feature] <= threshold`.

    `gain` is in proportion to the fall in rows times impurity. `value` is the mean target of the
    node's rows, or their class shares.
    """

    def __init__(self, feature: Array, threshold: Array, gain: Array, value: Array) -> None:
        self.feature, self.threshold, self.gain, self.value = feature, threshold, gain, value
        # In this order, the children of the j-th split are the nodes 2j - 1 and 2j.
        is_split = feature != LEAF
        self.children_right = np.where(is_split, 2 * is_split.cumsum(), LEAF)
        self.children_left = self.children_right - is_split

    def answers(self, X: Array) -> Array:
        """The value of the leaf that each row reaches. All the rows step down together."""
        leaf, entries = np.zeros(len(X), int), X.ravel()
        rows, node = np.arange(len(X)), np.zeros(len(X), int)
        while len(rows):
            feature = self.feature[node]
            if (arrived := feature == LEAF).any():
                leaf[rows] = node
                moving = np.flatnonzero(~arrived)
                rows, node, feature = rows[moving], node[moving], feature[moving]
            goes_right = entries[rows * X.shape[1] + feature] > self.threshold[node]
            node = self.children_left[node] + goes_right
        return self.value.take(leaf, axis=0)

    def importances(self, columns: int) -> Array:
        """Each column's share of the gain, or zeros if nothing was gained."""
        gains = np.bincount(self.feature + 1, self.gain, columns + 1)[1:]
        return np.asarray(gains / (gains.sum() or 1))
