"""Correct DBSCANs that number clusters and share out border rows in ways of their own."""

import numpy as np

__all__ = ["NearestCoreDBSCAN", "union_find_dbscan"]

POWERS = {"euclidean": 2, "l2": 2, "manhattan": 1, "cityblock": 1, "l1": 1, "chebyshev": np.inf}


class NearestCoreDBSCAN:
    """Numbers clusters from the last row up, and gives a border row to its nearest core row."""

    def __init__(self, eps=0.5, min_samples=5, metric="euclidean", p=None):
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric
        self.p = p

    def fit(self, X, y=None):
        if self.eps <= 0 or self.min_samples < 1:
            raise ValueError("eps and min_samples must be positive")
        X = np.asarray(X)
        distances, radius = self._distances(X, self._power())
        near = self._near(distances, radius)
        core = self._core(near)
        labels = self._clusters(near, core)
        self.labels_ = self._attach_borders(labels, near, core, distances)
        self.core_sample_indices_ = np.flatnonzero(core)
        self.components_ = X[core]
        return self

    def fit_predict(self, X, y=None):
        return self.fit(X).labels_

    def _power(self):
        if self.metric == "minkowski":
            return 2 if self.p is None else self.p
        if self.metric not in POWERS:
            raise NotImplementedError(f"metric={self.metric!r}")
        return POWERS[self.metric]

    def _distances(self, X, p):
        """The distances and eps, each to the power p: a root would round exact ties away."""
        unit = 2.0 ** np.frexp(self.eps)[1]
        total = np.zeros((len(X), len(X)))
        for column in X.T:
            gaps = self._gaps(column) / unit
            total = np.maximum(total, gaps) if p == np.inf else total + gaps**p
        return total, (float(self.eps) / unit) ** (1 if p == np.inf else p)

    def _gaps(self, column):
        column = column.astype(float)
        return np.abs(column[:, None] - column)

    def _near(self, distances, radius):
        return distances <= radius

    def _core(self, near):
        return near.sum(axis=1) >= self.min_samples

    def _clusters(self, near, core):
        """The core rows' labels, and -1 elsewhere."""
        labels = np.full(len(core), -1)
        for row in np.flatnonzero(core)[::-1]:
            if labels[row] < 0:
                labels[self._reach(row, near, core) & core] = labels.max() + 1
        return labels

    def _reach(self, row, near, core):
        reached = frontier = np.arange(len(core)) == row
        while frontier.any():
            frontier = near[frontier].any(axis=0) & core & ~reached
            reached = reached | frontier
        return reached

    def _attach_borders(self, labels, near, core, distances):
        anchors = near & core
        nearest = np.where(anchors, distances, np.inf).argmin(axis=1)
        return np.where(~core & anchors.any(axis=1), labels[nearest], labels)


def union_find_dbscan(X, *, eps, min_samples):
    """Merges the sets of neighbouring core rows; a border row follows its last core neighbour."""
    X = np.array(X, dtype=float, order="C")
    near = np.array([np.sqrt(((X - row) ** 2).sum(axis=1)) <= eps for row in X])
    core = near.sum(axis=1) >= min_samples
    sets = np.where(core, np.arange(len(X)), -1)
    for row in np.flatnonzero(core):
        met = sets[near[row] & core]
        sets[np.isin(sets, met)] = met.max()
    for row in np.flatnonzero(~core & (near & core).any(axis=1)):
        sets[row] = sets[near[row] & core][-1]
    return {"labels_": np.where(sets < 0, -1, np.searchsorted(np.unique(sets[core]), sets))}
