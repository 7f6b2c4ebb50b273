"""Correct classification trees that put the threshold at either end of the gap."""

from math import ceil, log2, sqrt
from numbers import Integral
from types import SimpleNamespace

import numpy as np

__all__ = ["BreadthFirstTreeClassifier", "upper_edge_tree_classifier"]


class BreadthFirstTreeClassifier:
    """Numbers nodes level by level and cuts at the gap's lower end; ties go to the last."""

    def __init__(
        self,
        criterion="gini",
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
        if self.criterion not in ("gini", "entropy", "log_loss"):
            raise NotImplementedError(f"criterion={self.criterion!r}")
        X = self._read(X)
        self.classes_, codes = np.unique(y, return_inverse=True)
        members = np.eye(len(self.classes_))[codes]
        self._least_split, self._least_leaf = (
            limit if isinstance(limit, Integral) else ceil(limit * len(X))
            for limit in (self.min_samples_split, self.min_samples_leaf)
        )
        rng = np.random.default_rng(self.random_state)
        queue, nodes = [(np.arange(len(X)), 0)], []
        for rows, depth in queue:
            counts = members[rows].sum(axis=0)
            split = self._may_split(counts, depth) and self._split(X[rows], members[rows], rng)
            if split:
                feature, threshold = split
                nodes.append((len(queue), len(queue) + 1, feature, threshold, counts))
                left = X[rows, feature] <= threshold
                queue += [(rows[left], depth + 1), (rows[~left], depth + 1)]
            else:
                nodes.append((-1, -1, -2, -2.0, counts))
        left, right, feature, threshold, counts = map(np.array, zip(*nodes))
        sizes = counts.sum(axis=1).astype(int)
        self.tree_ = SimpleNamespace(
            node_count=len(nodes),
            max_depth=queue[-1][1],
            children_left=left,
            children_right=right,
            feature=feature,
            threshold=threshold,
            n_node_samples=sizes,
            impurity=self._impurity(counts),
            value=(counts / sizes[:, None])[:, None, :],
        )
        self.feature_importances_ = self._importances(X.shape[1])
        return self

    def apply(self, X):
        X, tree = self._read(X), self.tree_
        node = np.zeros(len(X), dtype=int)
        while len(moving := np.flatnonzero(tree.children_left[node] >= 0)):
            at = node[moving]
            left = self._goes_left(X[moving, tree.feature[at]], tree.threshold[at])
            node[moving] = np.where(left, tree.children_left[at], tree.children_right[at])
        return node

    def predict_proba(self, X):
        return self.tree_.value[self.apply(X), 0]

    def predict(self, X):
        return self.classes_[::-1][self.predict_proba(X)[:, ::-1].argmax(axis=1)]

    def get_depth(self):
        return self.tree_.max_depth

    def get_n_leaves(self):
        return int((self.tree_.children_left < 0).sum())

    def _read(self, X):
        return np.asarray(X, dtype=float)

    def _goes_left(self, values, thresholds):
        return values <= thresholds

    def _may_split(self, counts, depth):
        shallow = self.max_depth is None or depth < self.max_depth
        return shallow and counts.sum() >= self._least_split and np.count_nonzero(counts) > 1

    def _impurity(self, counts):
        shares = counts / counts.sum(axis=-1, keepdims=True)
        if self.criterion == "gini":
            return (shares * (1 - shares)).sum(axis=-1)
        return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=-1)

    def _cost(self, left, right):
        return sum(side.sum(axis=-1) * self._impurity(side) for side in (left, right))

    def _large_enough(self, n_left, n_right):
        return np.minimum(n_left, n_right) >= self._least_leaf

    def _cuts(self, ordered):
        """Whether each sorted column may be cut after each of its rows but the last."""
        n_left = np.arange(1, len(ordered))[:, None]
        return (ordered[:-1] < ordered[1:]) & self._large_enough(n_left, len(ordered) - n_left)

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

    def _split(self, X, members, rng):
        """The best feature and threshold, or None if no cut is allowed."""
        order = np.argsort(X, axis=0, kind="stable")
        ordered = np.take_along_axis(X, order, axis=0)
        allowed = self._cuts(ordered)
        features = np.flatnonzero(allowed.any(axis=0))
        if not len(features):
            return None
        if len(features) > (count := self._feature_count(X.shape[1])):
            features = rng.choice(features, count, replace=False)
        members = members[:, members.any(axis=0)]
        left = members[order[:-1, features]].cumsum(axis=0)
        cost = np.where(allowed[:, features], self._cost(left, members.sum(axis=0) - left), np.inf)
        row, column = np.argwhere(cost == cost.min())[-1]
        return features[column], ordered[row, features[column]]

    def _importances(self, d):
        tree = self.tree_
        inner = tree.children_left >= 0
        mass = tree.n_node_samples * tree.impurity
        gains = (mass - mass[tree.children_left] - mass[tree.children_right])[inner]
        gains[gains < 16 * np.finfo(float).eps * mass[inner]] = 0
        totals = np.bincount(tree.feature[inner], gains, minlength=d)
        return totals / totals.sum() if totals.any() else np.zeros(d)


def upper_edge_tree_classifier(X, y, queries, *, max_depth=None, min_samples_leaf=1):
    """Gini only; cuts at the gap's upper end, and routes the queries without keeping a tree."""
    if not isinstance(min_samples_leaf, Integral):
        raise NotImplementedError("a fractional min_samples_leaf")
    X, queries = np.asarray(X, dtype=float), np.asarray(queries, dtype=float)
    classes, codes = np.unique(y, return_inverse=True)

    def best_cut(rows):
        """Maximise the sum over both sides of (sum of squared class counts) / size."""
        order = rows[np.argsort(X[rows].T, axis=1)]
        values = np.take_along_axis(X.T, order, axis=1)
        sizes = np.arange(1, len(rows))
        purity = np.zeros((X.shape[1], len(sizes)))
        for code, total in zip(*np.unique(codes[rows], return_counts=True)):
            below = np.cumsum(codes[order[:, :-1]] == code, axis=1)
            purity += below**2 / sizes + (total - below) ** 2 / sizes[::-1]
        purity[values[:, :-1] == values[:, 1:]] = 0
        purity[:, np.minimum(sizes, sizes[::-1]) < min_samples_leaf] = 0
        feature, position = np.unravel_index(purity.argmax(), purity.shape)
        return (feature, values[feature, position + 1]) if purity.any() else None

    shares = np.empty((len(queries), len(classes)))
    stack = [(np.arange(len(X)), np.arange(len(queries)), 0)]
    while stack:
        rows, asked, depth = stack.pop()
        counts = np.bincount(codes[rows], minlength=len(classes))
        if depth != max_depth and counts.max() < len(rows) and (cut := best_cut(rows)):
            feature, edge = cut
            for side in (np.less, np.greater_equal):
                reaching = asked[side(queries[asked, feature], edge)]
                stack.append((rows[side(X[rows, feature], edge)], reaching, depth + 1))
        else:
            shares[asked] = counts / len(rows)
    return {"predict": classes[shares.argmax(axis=1)], "predict_proba": shares}
