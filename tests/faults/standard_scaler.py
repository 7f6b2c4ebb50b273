"""Standard scalers with one mistake each."""

import numpy as np

from tests.variants.standard_scaler import SampleStandardScaler

__all__ = [
    "AddsEpsilonToDeviation",
    "BlowsUpConstantColumn",
    "DividesByVariance",
    "InverseAlwaysAddsMean",
    "MeasuresSpreadFromZero",
    "OnePassVariance",
    "RefitsOnNewRows",
    "ScalesInPlace",
    "UnweightedMeanOfBlocks",
]


class DividesByVariance(SampleStandardScaler):
    """Divides by the variance instead of by its square root."""

    def _scale(self, variance):
        return np.where(variance > 0, variance, 1.0)


class RefitsOnNewRows(SampleStandardScaler):
    """Scales new rows by their own mean and deviation instead of the training data's."""

    def transform(self, X):
        return SampleStandardScaler(self.with_mean, self.with_std).fit_transform(X)


class InverseAlwaysAddsMean(SampleStandardScaler):
    """Subtle: the inverse adds the mean back even when `with_mean=False` never took it away."""

    def inverse_transform(self, X):
        return self._read(X) * self.scale_ + self.mean_


class MeasuresSpreadFromZero(SampleStandardScaler):
    """Subtle: with `with_mean=False` it measures the spread around zero, not around the mean."""

    def _variance(self, X):
        if self.with_mean:
            return super()._variance(X)
        return (X**2).sum(axis=0) / max(len(X) - 1, 1)


class OnePassVariance(SampleStandardScaler):
    """Subtle: takes the mean square minus the squared mean, which cancels far from the origin."""

    def _variance(self, X):
        spread = np.maximum((X**2).mean(axis=0) - self.mean_**2, 0)
        return np.where(np.ptp(X, axis=0) > 0, spread, 0) * len(X) / max(len(X) - 1, 1)


class BlowsUpConstantColumn(SampleStandardScaler):
    """Subtle: takes the rounding error in a constant column of 0.1 for a spread to divide by."""

    def _mean(self, X):
        return X.mean(axis=0)

    def _variance(self, X):
        return ((X - self.mean_) ** 2).sum(axis=0) / max(len(X) - 1, 1)


class AddsEpsilonToDeviation(SampleStandardScaler):
    """Subtle: adds 1e-15 to every deviation to be safe, which flattens data on a tiny scale."""

    def _scale(self, variance):
        return super()._scale(variance) + 1e-15


class ScalesInPlace(SampleStandardScaler):
    """Subtle: overwrites the caller's array with the scaled values when it already holds floats."""

    def transform(self, X):
        X = np.asarray(X, dtype=float)
        X -= self._centre()
        X /= self.scale_
        return X


class UnweightedMeanOfBlocks(SampleStandardScaler):
    """Subtle: averages the means of 128-row blocks, so a short last block counts for too much."""

    def _mean(self, X):
        mean = super()._mean
        return mean(np.array([mean(X[start : start + 128]) for start in range(0, len(X), 128)]))
