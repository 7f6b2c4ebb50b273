"""Variance thresholds with one mistake each."""

import numpy as np

from tests.variants.variance_threshold import SampleVarianceThreshold

__all__ = [
    "ComparesStandardDeviation",
    "LooksAtFirstRowsOnly",
    "MeanOfSquaresCancels",
    "MergesCopiedColumns",
    "OrdersColumnsByVariance",
    "RoundedMeanKeepsConstants",
    "SelectsAgainOnNewRows",
    "TinyVarianceCountsAsZero",
    "ZeroThresholdKeepsConstants",
]


class ComparesStandardDeviation(SampleVarianceThreshold):
    """Holds the standard deviation against the threshold, instead of the variance."""

    def _keep(self, variances):
        return super()._keep(np.sqrt(variances))


class OrdersColumnsByVariance(SampleVarianceThreshold):
    """Returns the columns with the largest variance first, instead of in their own order."""

    def _columns(self):
        columns = super()._columns()
        return columns[np.argsort(-self.variances_[columns], kind="stable")]


class SelectsAgainOnNewRows(SampleVarianceThreshold):
    """Picks the columns that vary in the new rows, instead of those that varied in training."""

    def transform(self, X):
        X = np.asarray(X)
        return X[:, self._keep(self._variances(X))]


class ZeroThresholdKeepsConstants(SampleVarianceThreshold):
    """Subtle: tests only `variance >= threshold`, so a threshold of zero drops nothing."""

    def _keep(self, variances):
        return variances >= self.threshold


class RoundedMeanKeepsConstants(SampleVarianceThreshold):
    """Subtle: the mean of a column of 0.1 rounds, and it takes the error for real variance."""

    def _deviations(self, X):
        X = np.array(X, dtype=float, order="C")
        return X - X.mean(axis=0)


class TinyVarianceCountsAsZero(SampleVarianceThreshold):
    """Subtle: takes a variance below 1e-12 for none, and so drops columns of tiny numbers."""

    def _keep(self, variances):
        return super()._keep(variances) & (variances > 1e-12)


class MeanOfSquaresCancels(SampleVarianceThreshold):
    """Subtle: subtracts the squared mean from the mean square, which cancels on a large offset."""

    def _variances(self, X):
        X, n = np.array(X, dtype=float, order="C"), len(X)
        variances = ((X**2).mean(axis=0) - X.mean(axis=0) ** 2) * n / max(n - 1, 1)
        return np.where((X[0] == X).all(axis=0), 0.0, np.maximum(variances, 0))


class LooksAtFirstRowsOnly(SampleVarianceThreshold):
    """Subtle: measures the first 200 rows alone, and misses what varies after them."""

    def _variances(self, X):
        return super()._variances(X[:200])


class MergesCopiedColumns(SampleVarianceThreshold):
    """Subtle: looks columns up by their variance, so only the first of two alike is kept."""

    def _keep(self, variances):
        first = np.unique(variances, return_index=True)[1]
        return super()._keep(variances) & np.isin(np.arange(len(variances)), first)
