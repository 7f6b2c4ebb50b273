"""Nearest-neighbour regressors with one mistake each."""

import numpy as np

from tests.variants.knn_regressor import LastWinsKNeighborsRegressor

__all__ = [
    "AddsEpsilonToDistances",
    "CopiesFirstExactMatch",
    "DividesWeightedSumByK",
    "DropsLastPartialBatch",
    "TakesMedianOfNeighbours",
    "TruncatesFractionalP",
    "TruncatesIntegerTargets",
    "WeighsBySquaredDistance",
    "WrapsAroundNarrowIntegers",
]


class TakesMedianOfNeighbours(LastWinsKNeighborsRegressor):
    """Predicts the neighbours' (weighted) median instead of their mean."""

    def _average(self, targets, weights):
        order = np.argsort(targets)
        return targets[order[np.searchsorted(weights[order].cumsum(), weights.sum() / 2)]]


class DividesWeightedSumByK(LastWinsKNeighborsRegressor):
    """Divides the weighted sum by the number of neighbours instead of by the total weight."""

    def _average(self, targets, weights):
        return targets @ weights / len(targets)


class WeighsBySquaredDistance(LastWinsKNeighborsRegressor):
    """Weights each neighbour by one over its squared distance, having skipped the square root."""

    def _closeness(self, distances):
        return super()._closeness(distances**2)


class CopiesFirstExactMatch(LastWinsKNeighborsRegressor):
    """Subtle: with distance weights, a query equal to several rows gets just one row's target."""

    def _closeness(self, distances):
        return np.eye(len(distances))[0] if distances[0] == 0 else 1 / distances


class AddsEpsilonToDistances(LastWinsKNeighborsRegressor):
    """Subtle: avoids dividing by zero by adding 1e-12, which evens out the weights on tiny data."""

    def _closeness(self, distances):
        return 1 / (distances + 1e-12)


class TruncatesIntegerTargets(LastWinsKNeighborsRegressor):
    """Subtle: stores predictions in the targets' type, so a mean of integers loses its fraction."""

    def fit(self, X, y):
        self._dtype = np.asarray(y).dtype
        return super().fit(X, y)

    def predict(self, X):
        return super().predict(X).astype(self._dtype)


class WrapsAroundNarrowIntegers(LastWinsKNeighborsRegressor):
    """Subtle: subtracts rows in their own type, so differences of 8-bit integers wrap around."""

    def _read(self, X):
        X = np.array(X, order="C")
        return X if X.dtype.kind in "iu" else X.astype(float)


class DropsLastPartialBatch(LastWinsKNeighborsRegressor):
    """Subtle: predicts over 128 queries in whole batches, and leaves zeros for the remainder."""

    def predict(self, X):
        predictions = super().predict(X)
        if len(predictions) > 128:
            predictions[len(predictions) // 128 * 128 :] = 0
        return predictions


class TruncatesFractionalP(LastWinsKNeighborsRegressor):
    """Subtle: takes `p` for a whole number, so that 1.5 gives the Manhattan distance."""

    def _distances(self, query):
        return np.linalg.norm(self._rows - query, ord=int(self.p), axis=1)
