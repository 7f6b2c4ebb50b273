"""Correct nearest-neighbour regressors, with tie rules unlike scikit-learn's."""

from math import fsum

import numpy as np

__all__ = ["LastWinsKNeighborsRegressor", "smallest_target_knn_regressor"]


class LastWinsKNeighborsRegressor:
    """Sorts all the distances; tied ones go to the later row."""

    def __init__(self, n_neighbors=5, weights="uniform", p=2):
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.p = p

    def fit(self, X, y):
        if self.weights not in ("uniform", "distance"):
            raise NotImplementedError(f"weights={self.weights!r}")
        self._rows, self._targets = self._read(X), np.array(y, dtype=float)
        if self._targets.ndim != 1:
            raise NotImplementedError("several targets")
        return self

    def kneighbors(self, X=None, n_neighbors=None, return_distance=True):
        if X is None:
            raise NotImplementedError("neighbours of the training rows among themselves")
        k = self.n_neighbors if n_neighbors is None else n_neighbors
        if not 1 <= k <= len(self._rows):
            raise ValueError(f"n_neighbors must be between 1 and {len(self._rows)}")
        table = np.array([self._distances(query) for query in self._read(X)])
        indices = np.array([self._nearest(distances, k) for distances in table])
        return (np.take_along_axis(table, indices, axis=1), indices) if return_distance else indices

    def predict(self, X):
        pairs = zip(*self.kneighbors(X))
        return np.array([self._average(self._targets[i], self._weights(d)) for d, i in pairs])

    def _read(self, X):
        return np.array(X, dtype=float, order="C")

    def _distances(self, query):
        gaps = np.abs(self._rows - query)
        if self.p == np.inf:
            return gaps.max(axis=1)
        # Dividing by a power of two is exact, and keeps the powers from overflowing.
        unit = np.ldexp(1.0, np.frexp(gaps.max(axis=1))[1])
        return unit * ((gaps / unit[:, None]) ** self.p).sum(axis=1) ** (1 / self.p)

    def _nearest(self, distances, k):
        return len(distances) - 1 - np.argsort(distances[::-1], kind="stable")[:k]

    def _weights(self, distances):
        return self._closeness(distances) if self.weights == "distance" else np.ones(len(distances))

    def _closeness(self, distances):
        exact = distances == 0
        return exact.astype(float) if exact.any() else 1 / distances

    def _average(self, targets, weights):
        return targets[0] + (targets - targets[0]) @ weights / weights.sum()


def smallest_target_knn_regressor(X, y, queries, *, n_neighbors=5, p=2):
    """Takes plain means; tied distances go to the row with the smaller target."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    if p not in (1, 2):
        raise NotImplementedError(f"p={p!r}")
    if not 1 <= n_neighbors <= len(X):
        raise ValueError(f"n_neighbors must be between 1 and {len(X)}")
    means = []
    for query in np.asarray(queries, dtype=float):
        powers = (np.abs(X - query) ** p).sum(axis=1)
        means.append(fsum(y[np.lexsort((y, powers))[:n_neighbors]]) / n_neighbors)
    return {"predict": np.array(means)}
