"""Correct min-max scalers that put a constant column in the middle or at the top of the range."""

import numpy as np

__all__ = ["MidpointMinMaxScaler", "top_down_min_max_scaler"]


class MidpointMinMaxScaler:
    """Sends a constant column to the middle of the range."""

    def __init__(self, feature_range=(0, 1), clip=False):
        self.feature_range = feature_range
        self.clip = clip

    def fit(self, X, y=None):
        if self.feature_range[0] >= self.feature_range[1]:
            raise ValueError("feature_range must be increasing")
        self.data_min_, self.data_max_ = self._extremes(np.asarray(X))
        self.data_range_ = self._range(X)
        constant = self._is_constant()
        self._span = np.where(constant, 1.0, self.data_range_)
        self._start = np.where(constant, 0.5, 0.0)
        return self

    def transform(self, X):
        share = (np.asarray(X, dtype=float) - self.data_min_) / self._span + self._start
        scaled = self._stretch(share)
        return self._clip(scaled) if self.clip else scaled

    def fit_transform(self, X, y=None):
        return self.fit(X).transform(X)

    def inverse_transform(self, X):
        share = self._unstretch(np.asarray(X, dtype=float))
        return (share - self._start) * self._span + self.data_min_

    def _extremes(self, X):
        return X.min(axis=0).astype(float), X.max(axis=0).astype(float)

    def _range(self, X):
        return self.data_max_ - self.data_min_

    def _is_constant(self):
        return self.data_range_ == 0

    def _stretch(self, share):
        low, high = self.feature_range
        return low + share * (high - low)

    def _unstretch(self, scaled):
        low, high = self.feature_range
        return (scaled - low) / (high - low)

    def _clip(self, scaled):
        return np.clip(scaled, *self.feature_range)


def top_down_min_max_scaler(X, queries, *, feature_range=(0, 1)):
    """Measures down from the maximum, so a constant column goes to the top; never clips."""
    low, high = feature_range
    if low >= high:
        raise ValueError("feature_range must be increasing")
    bottom, top = np.sort(np.asarray(X, dtype=float), axis=0)[[0, -1]]
    unit = np.where(top > bottom, top - bottom, 1.0) / (high - low)
    scaled = high - (top - np.asarray(queries, dtype=float)) / unit
    return {"transform": scaled, "inverse_transform": top - (high - scaled) * unit}
