"""Nearest-neighbour classifiers with one mistake each."""

import numpy as np

from tests.variants.knn_classifier import LastWinsKNeighborsClassifier

__all__ = [
    "CastsQueriesToTrainingType",
    "DividesByZeroDistance",
    "ExpandsSquaredDistance",
    "FartherNeighboursCountMore",
    "IgnoresP",
    "RepeatsFirstTiedNeighbour",
    "SearchesOnlyFirstBlock",
    "SkipsNearestRow",
    "SubtractsUnsignedIntegers",
    "VotesOncePerClass",
]


class SkipsNearestRow(LastWinsKNeighborsClassifier):
    """Throws away the nearest row as if it were the query itself, even for new queries."""

    def _nearest(self, distances, k):
        return super()._nearest(distances, k + 1)[-k:]


class FartherNeighboursCountMore(LastWinsKNeighborsClassifier):
    """Weights each vote by the distance instead of by its inverse."""

    def _closeness(self, distances):
        return distances if distances.all() else super()._closeness(distances)


class VotesOncePerClass(LastWinsKNeighborsClassifier):
    """Counts with `votes[labels] += weights`, which adds only once for a repeated label."""

    def _votes(self, distances, indices):
        votes = np.zeros(len(self.classes_))
        weights = self._closeness(distances)[::-1] if self.weights == "distance" else 1
        votes[self._codes[indices[::-1]]] += weights
        return votes


class IgnoresP(LastWinsKNeighborsClassifier):
    """Accepts `p` but always measures Euclidean distance."""

    def _distances(self, query):
        return np.linalg.norm(self._gaps(query), axis=1)


class RepeatsFirstTiedNeighbour(LastWinsKNeighborsClassifier):
    """Subtle: looks rows up by their distance, so among equally near rows one votes for all."""

    def _nearest(self, distances, k):
        return (np.sort(distances)[:k, None] == distances).argmax(axis=1)


class DividesByZeroDistance(LastWinsKNeighborsClassifier):
    """Subtle: with distance weights, a query equal to a training row gets NaN probabilities."""

    def _closeness(self, distances):
        return 1 / distances


class ExpandsSquaredDistance(LastWinsKNeighborsClassifier):
    """Subtle: computes |a|² - 2a·b + |b|², which cancels to noise far from the origin."""

    def _distances(self, query):
        if self.p != 2:
            return super()._distances(query)
        squares = (self._rows**2).sum(axis=1) - 2 * self._rows @ query + query @ query
        return np.sqrt(np.maximum(squares, 0))


class SubtractsUnsignedIntegers(LastWinsKNeighborsClassifier):
    """Subtle: subtracts rows in their own integer type, where uint8 makes 0 - 1 into 255."""

    def _read(self, X):
        return np.array(X) if np.asarray(X).dtype.kind in "iu" else super()._read(X)

    def _gaps(self, query):
        return np.abs((self._rows - query).astype(float))


class SearchesOnlyFirstBlock(LastWinsKNeighborsClassifier):
    """Subtle: searches the first block of 256 training rows and forgets the rest."""

    def _nearest(self, distances, k):
        return super()._nearest(distances[: max(256, k)], k)


class CastsQueriesToTrainingType(LastWinsKNeighborsClassifier):
    """Subtle: gives the queries the training rows' type, so that integers truncate them."""

    def fit(self, X, y):
        self._type = np.asarray(X).dtype
        return super().fit(X, y)

    def _read(self, X):
        return super()._read(np.asarray(X).astype(self._type))
