"""Correct regression trees that put the threshold at either end of the gap."""

from math import ceil, fsum, log2, sqrt
from numbers import Integral
from types import SimpleNamespace

import numpy as np

__all__ = ["BreadthFirstTreeRegressor", "upper_edge_tree_regressor"]


class BreadthFirstTreeRegressor:
    """Numbers nodes level by level and cuts at the gap's lower end; ties go to the last."""

    def __init__(
        self,
        criterion="squared_error",
        max_depth=None,
        min_samples_split=2,
        min_samples_leaf=1,
        max_features=None,
        random_state=None,
    ):
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_state = random_state

    def fit(self, X, y):
        if self.criterion != "squared_error":
            raise NotImplementedError(f"criterion={self.criterion!r}")
        X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
        if y.ndim != 1:
            raise NotImplementedError("several targets")
        self._least_split, self._least_leaf = (
            limit if isinstance(limit, Integral) else ceil(limit * len(X))
            for limit in (self.min_samples_split, self.min_samples_leaf)
        )
        rng = np.random.default_rng(self.random_state)
        queue, nodes, gains = [(np.arange(len(X)), 0)], [], np.zeros(X.shape[1])
        for rows, depth in queue:
            targets = y[rows]
            residuals = self._residuals(targets)
            summary = len(rows), residuals @ residuals / len(rows), self._value(targets)
            if split := self._may_split(residuals, depth) and self._split(X[rows], residuals, rng):
                feature, threshold = split
                nodes.append((len(queue), len(queue) + 1, feature, threshold, *summary))
                left = X[rows, feature] <= threshold
                queue += [(rows[left], depth + 1), (rows[~left], depth + 1)]
                gains[feature] += self._importance(residuals[left], residuals[~left])
            else:
                nodes.append((-1, -1, -2, -2.0, *summary))
        left, right, feature, threshold, sizes, impurity, value = map(np.array, zip(*nodes))
        self.tree_ = SimpleNamespace(
            node_count=len(nodes),
            max_depth=queue[-1][1],
            children_left=left,
            children_right=right,
            feature=feature,
            threshold=threshold,
            n_node_samples=sizes,
            impurity=impurity,
            value=value[:, None, None],
        )
        self.feature_importances_ = gains / gains.sum() if gains.any() else gains
        return self

    def apply(self, X):
        X, tree = np.asarray(X, dtype=float), self.tree_
        node = np.zeros(len(X), dtype=int)
        while len(moving := np.flatnonzero(tree.children_left[node] >= 0)):
            at = node[moving]
            left = X[moving, tree.feature[at]] <= tree.threshold[at]
            node[moving] = np.where(left, tree.children_left[at], tree.children_right[at])
        return node

    def predict(self, X):
        return self.tree_.value[self.apply(X), 0, 0]

    def get_depth(self):
        return self.tree_.max_depth

    def get_n_leaves(self):
        return int((self.tree_.children_left < 0).sum())

    def _residuals(self, targets):
        # Measured from one of them, equal targets are exactly zero and an offset costs no digits.
        shifted = targets - targets[0]
        return shifted - shifted.sum() / len(shifted)

    def _value(self, targets):
        return targets[0] + (targets - targets[0]).sum() / len(targets)

    def _may_split(self, residuals, depth):
        shallow = self.max_depth is None or depth < self.max_depth
        return shallow and len(residuals) >= self._least_split and residuals.any()

    def _large_enough(self, n_left, n_right):
        return np.minimum(n_left, n_right) >= self._least_leaf

    def _gains(self, ordered, n_left, n_right):
        """The fall in squared error from cutting each column of residuals after each row."""
        sums = ordered.cumsum(axis=0)
        gap = sums[:-1] / n_left - (sums[-1] - sums[:-1]) / n_right
        return gap**2 * n_left * n_right / len(ordered)

    def _feature_count(self, d):
        if self.max_features is None:
            return d
        if isinstance(self.max_features, Integral):
            return self.max_features
        if self.max_features in ("sqrt", "log2"):
            return max(1, int(sqrt(d) if self.max_features == "sqrt" else log2(d)))
        if isinstance(self.max_features, str):
            raise NotImplementedError(f"max_features={self.max_features!r}")
        return max(1, int(self.max_features * d))

    def _split(self, X, residuals, rng):
        """The best feature and threshold, or None if no cut is allowed."""
        order, ordered = np.argsort(X, axis=0, kind="stable"), np.sort(X, axis=0)
        n_left = np.arange(1, len(X))[:, None]
        allowed = (ordered[:-1] < ordered[1:]) & self._large_enough(n_left, n_left[::-1])
        features = np.flatnonzero(allowed.any(axis=0))
        if not len(features):
            return None
        if len(features) > (count := self._feature_count(X.shape[1])):
            features = rng.permutation(features)[:count]
        gains = self._gains(residuals[order[:, features]], n_left, n_left[::-1])
        gains = np.where(allowed[:, features], gains, -np.inf).ravel()
        row, column = divmod(len(gains) - 1 - gains[::-1].argmax(), len(features))
        return features[column], ordered[row, features[column]]

    def _importance(self, left, right):
        gap = left.sum() / len(left) - right.sum() / len(right)
        gain = gap**2 * len(left) * len(right) / (len(left) + len(right))
        return gain if gain > (16 * np.finfo(float).eps) ** 2 * (left @ left + right @ right) else 0


def upper_edge_tree_regressor(X, y, queries, *, max_depth=None, min_samples_leaf=1):
    """Cuts at the gap's upper end, and routes the queries without keeping a tree."""
    if not isinstance(min_samples_leaf, Integral):
        raise NotImplementedError("a fractional min_samples_leaf")
    X, y, queries = (np.asarray(values, dtype=float) for values in (X, y, queries))

    def best_cut(rows):
        """Maximise the sum over both sides of (sum of targets) squared / size."""
        order = rows[np.argsort(X[rows].T, axis=1)]
        values = np.take_along_axis(X.T, order, axis=1)
        targets = y[order] - np.sort(y[rows])[len(rows) // 2]
        sizes = np.arange(1, len(rows))
        score = targets[:, :-1].cumsum(axis=1) ** 2 / sizes
        score += (targets[:, :0:-1].cumsum(axis=1) ** 2 / sizes)[:, ::-1]
        score[values[:, :-1] == values[:, 1:]] = -1
        score[:, np.minimum(sizes, sizes[::-1]) < min_samples_leaf] = -1
        feature, position = divmod(score.argmax(), len(sizes))
        return (feature, values[feature, position + 1]) if score.max() >= 0 else None

    means = np.empty(len(queries))
    stack = [(np.arange(len(X)), np.arange(len(queries)), 0)]
    while stack:
        rows, asked, depth = stack.pop()
        if not len(asked):
            continue
        if depth != max_depth and (y[rows] != y[rows[0]]).any() and (cut := best_cut(rows)):
            feature, edge = cut
            for side in (np.less, np.greater_equal):
                reaching = asked[side(queries[asked, feature], edge)]
                stack.append((rows[side(X[rows, feature], edge)], reaching, depth + 1))
        else:
            means[asked] = fsum(y[rows]) / len(rows)
    return {"predict": means}
