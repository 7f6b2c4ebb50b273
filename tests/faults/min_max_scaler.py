"""Min-max scalers with one mistake each."""

import numpy as np

from tests.variants.min_max_scaler import MidpointMinMaxScaler

__all__ = [
    "AlwaysClips",
    "ClipsToUnitInterval",
    "DividesByZeroRange",
    "DropsLastPartialBlock",
    "InverseIgnoresFeatureRange",
    "KeepsRangeOfEarlierFit",
    "MaximumStartsAtZero",
    "OneRangeForAllColumns",
    "RangeOverflowsIntegers",
    "TakesSmallRangeForConstant",
]


class OneRangeForAllColumns(MidpointMinMaxScaler):
    """Takes the minimum and maximum of the whole table instead of each column's own."""

    def _extremes(self, X):
        low, high = super()._extremes(X)
        return np.full_like(low, low.min()), np.full_like(high, high.max())


class AlwaysClips(MidpointMinMaxScaler):
    """Forces new rows into the range even with `clip=False`."""

    def transform(self, X):
        return self._clip(super().transform(X))


class InverseIgnoresFeatureRange(MidpointMinMaxScaler):
    """The inverse assumes that the data was scaled to [0, 1], whatever `feature_range` says."""

    def _unstretch(self, scaled):
        return scaled


class ClipsToUnitInterval(MidpointMinMaxScaler):
    """Subtle: `clip=True` clips to [0, 1] instead of to `feature_range`."""

    def _clip(self, scaled):
        return np.clip(scaled, 0, 1)


class MaximumStartsAtZero(MidpointMinMaxScaler):
    """Subtle: starts the running maximum at zero, which is wrong for an all-negative column."""

    def _extremes(self, X):
        low, high = super()._extremes(X)
        return low, np.maximum(high, 0)


class DividesByZeroRange(MidpointMinMaxScaler):
    """Subtle: divides a constant column by its range of zero, which gives NaN."""

    def _is_constant(self):
        return np.zeros(len(self.data_range_), dtype=bool)


class TakesSmallRangeForConstant(MidpointMinMaxScaler):
    """Subtle: finds constant columns with `isclose`, which also catches tiny or offset data."""

    def _is_constant(self):
        return np.isclose(self.data_min_, self.data_max_)


class RangeOverflowsIntegers(MidpointMinMaxScaler):
    """Subtle: subtracts the minimum from the maximum in the input's type, where int8 overflows."""

    def _range(self, X):
        X = np.asarray(X)
        return np.ptp(X, axis=0).astype(float) if X.dtype.kind == "i" else super()._range(X)


class KeepsRangeOfEarlierFit(MidpointMinMaxScaler):
    """Subtle: a second fit widens the first fit's range instead of replacing it."""

    def _extremes(self, X):
        low, high = super()._extremes(X)
        if hasattr(self, "data_min_") and len(self.data_min_) == len(low):
            return np.minimum(low, self.data_min_), np.maximum(high, self.data_max_)
        return low, high


class DropsLastPartialBlock(MidpointMinMaxScaler):
    """Subtle: reads whole blocks of 256 rows, and misses an extreme in the rows left over."""

    def _extremes(self, X):
        return super()._extremes(X[: len(X) // 256 * 256 or len(X)])
