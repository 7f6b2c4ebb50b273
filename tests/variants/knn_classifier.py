"""Correct nearest-neighbour classifiers, with tie rules unlike scikit-learn's."""

from collections import Counter

import numpy as np

__all__ = ["LastWinsKNeighborsClassifier", "nearest_wins_knn_classifier"]


class LastWinsKNeighborsClassifier:
    """Tied distances go to the later row, and tied votes to the larger label."""

    def __init__(self, n_neighbors=5, weights="uniform", p=2):
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.p = p

    def fit(self, X, y):
        if self.weights not in ("uniform", "distance"):
            raise NotImplementedError(f"weights={self.weights!r}")
        self._rows = self._read(X)
        self.classes_, self._codes = np.unique(y, return_inverse=True)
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

    def predict_proba(self, X):
        votes = np.array([self._votes(*pair) for pair in zip(*self.kneighbors(X))])
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes_[::-1][self.predict_proba(X)[:, ::-1].argmax(axis=1)]

    def _read(self, X):
        return np.array(X, dtype=float, order="C")

    def _gaps(self, query):
        return np.abs(self._rows - query)

    def _distances(self, query):
        gaps = self._gaps(query)
        if self.p == np.inf:
            return gaps.max(axis=1)
        # Dividing by a power of two is exact, and keeps the powers from overflowing.
        unit = np.ldexp(1.0, np.frexp(np.abs(gaps).max(axis=1))[1])
        return unit * ((gaps / unit[:, None]) ** self.p).sum(axis=1) ** (1 / self.p)

    def _nearest(self, distances, k):
        return len(distances) - 1 - np.argsort(distances[::-1], kind="stable")[:k]

    def _closeness(self, distances):
        exact = distances == 0
        return exact.astype(float) if exact.any() else 1 / distances

    def _votes(self, distances, indices):
        weights = self._closeness(distances) if self.weights == "distance" else None
        return np.bincount(self._codes[indices], weights, minlength=len(self.classes_))


def nearest_wins_knn_classifier(X, y, queries, *, n_neighbors=5, p=2):
    """Counts equal votes; a tied vote goes to the class with the nearest member."""
    X, y = np.asarray(X, dtype=float), np.asarray(y)
    if p not in (1, 2):
        raise NotImplementedError(f"p={p!r}")
    if not 1 <= n_neighbors <= len(X):
        raise ValueError(f"n_neighbors must be between 1 and {len(X)}")
    classes = sorted(set(y.tolist()))
    winners, shares = [], []
    for query in np.asarray(queries, dtype=float):
        powers = (np.abs(X - query) ** p).sum(axis=1)
        chosen = np.argpartition(powers, n_neighbors - 1)[:n_neighbors]
        votes = Counter(y[chosen[powers[chosen].argsort()]].tolist())
        winners.append(votes.most_common(1)[0][0])
        shares.append([votes[label] / n_neighbors for label in classes])
    return {"predict": np.array(winners, dtype=y.dtype), "predict_proba": np.array(shares)}
