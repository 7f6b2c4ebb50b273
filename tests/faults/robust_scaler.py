"""Robust scalers with one mistake each."""

import numpy as np

from tests.variants.robust_scaler import HazenRobustScaler

__all__ = [
    "CentresOnMean",
    "DividesByZeroSpread",
    "FloorsSpreadByTheRange",
    "InverseAddsBeforeScaling",
    "MirrorsLowerQuantile",
    "PoolsColumnsForSpread",
    "SortsInputInPlace",
    "SubsamplesLargeData",
    "TinySpreadCountsAsZero",
]


class CentresOnMean(HazenRobustScaler):
    """Subtracts the mean instead of the median, so one outlier moves every row."""

    def _median(self, X):
        return X[0] + (X - X[0]).mean(axis=0)


class PoolsColumnsForSpread(HazenRobustScaler):
    """Takes the quantiles of the whole table, so all columns are divided by the same spread."""

    def _spread(self, X, low, high):
        return np.repeat(super()._spread(X.reshape(-1, 1), low, high), X.shape[1])


class InverseAddsBeforeScaling(HazenRobustScaler):
    """Adds the median back before multiplying by the spread, instead of after."""

    def inverse_transform(self, X):
        return (self._read(X) + self._offset()) * self._divisor()


class FloorsSpreadByTheRange(HazenRobustScaler):
    """Subtle: guards the spread with 1e-5 of the range, so a far outlier moves every row."""

    def _spread(self, X, low, high):
        spread = super()._spread(X, low, high)
        return np.where(spread > 0, np.maximum(spread, np.ptp(X, axis=0) / 1e5), 0)


class MirrorsLowerQuantile(HazenRobustScaler):
    """Subtle: takes the upper quantile as 100 minus the lower, which only symmetry makes true."""

    def _range(self):
        low = self.quantile_range[0]
        return sorted([low, 100 - low])


class DividesByZeroSpread(HazenRobustScaler):
    """Subtle: guards only constant columns, though the quantiles of others can be equal too."""

    def _spread(self, X, low, high):
        return np.where((X[0] == X).all(axis=0), 1.0, super()._spread(X, low, high))

    def _scale(self, spread):
        return spread


class TinySpreadCountsAsZero(HazenRobustScaler):
    """Subtle: takes a spread below 1e-8 for none, so a column of tiny numbers is not scaled."""

    def _scale(self, spread):
        return np.where(np.isclose(spread, 0), 1.0, spread)


class SortsInputInPlace(HazenRobustScaler):
    """Subtle: sorts the caller's columns to find their quantiles, which scrambles the rows."""

    def fit(self, X, y=None):
        np.asarray(X).sort(axis=0)
        return super().fit(X)


class SubsamplesLargeData(HazenRobustScaler):
    """Subtle: past 200 rows, it estimates the spread from every other row."""

    def _spread(self, X, low, high):
        return super()._spread(X[::2] if len(X) > 200 else X, low, high)
