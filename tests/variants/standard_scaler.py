"""Correct standard scalers: one divides by n - 1, the other uses Welford's running sums."""

import numpy as np

__all__ = ["SampleStandardScaler", "welford_standard_scaler"]


class SampleStandardScaler:
    """Divides by n - 1, and measures from the first row so that constant columns are exact."""

    def __init__(self, with_mean=True, with_std=True):
        self.with_mean = with_mean
        self.with_std = with_std

    def fit(self, X, y=None):
        X = self._read(X)
        self.mean_ = self._mean(X)
        self.var_ = self._variance(X)
        self.scale_ = self._scale(self.var_) if self.with_std else np.ones(X.shape[1])
        return self

    def transform(self, X):
        return (self._read(X) - self._centre()) / self.scale_

    def fit_transform(self, X, y=None):
        return self.fit(X).transform(X)

    def inverse_transform(self, X):
        return self._read(X) * self.scale_ + self._centre()

    def _read(self, X):
        return np.array(X, dtype=float, order="C")

    def _mean(self, X):
        return X[0] + (X - X[0]).mean(axis=0)

    def _variance(self, X):
        shifted = X - X[0]
        return ((shifted - shifted.mean(axis=0)) ** 2).sum(axis=0) / max(len(X) - 1, 1)

    def _scale(self, variance):
        return np.where(variance > 0, np.sqrt(variance), 1.0)

    def _centre(self):
        return self.mean_ if self.with_mean else 0.0


def welford_standard_scaler(X, queries):
    """Divides by n, in one pass over the rows; always centres and always scales."""
    X, queries = np.asarray(X, dtype=float), np.asarray(queries, dtype=float)
    origin = X[-1]
    mean, squares = np.zeros((2, X.shape[1]))
    for count, row in enumerate(X - origin, start=1):
        step = row - mean
        mean += step / count
        squares += step * (row - mean)
    deviation = np.sqrt(squares / len(X))
    deviation[deviation == 0] = 1.0
    scaled = (queries - origin - mean) / deviation
    return {"transform": scaled, "inverse_transform": scaled * deviation + mean + origin}
