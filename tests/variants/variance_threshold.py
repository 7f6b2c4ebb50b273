"""Correct variance thresholds: one divides by n - 1, the other works in exact arithmetic."""

from fractions import Fraction

import numpy as np

__all__ = ["SampleVarianceThreshold", "exact_variance_threshold"]


class SampleVarianceThreshold:
    """Divides by n - 1, and keeps a varying column whose variance equals the threshold."""

    def __init__(self, threshold=0.0):
        self.threshold = threshold

    def fit(self, X, y=None):
        self.variances_ = self._variances(np.asarray(X))
        self._kept = self._keep(self.variances_)
        if not self._kept.any():
            raise ValueError("no column varies enough")
        return self

    def get_support(self, indices=False):
        return np.flatnonzero(self._kept) if indices else self._kept.copy()

    def transform(self, X):
        return np.asarray(X)[:, self._columns()]

    def fit_transform(self, X, y=None):
        return self.fit(X).transform(X)

    def inverse_transform(self, X):
        restored = np.zeros((len(X), len(self._kept)), dtype=np.asarray(X).dtype)
        restored[:, self._columns()] = X
        return restored

    def _variances(self, X):
        return (self._deviations(X) ** 2).sum(axis=0) / max(len(X) - 1, 1)

    def _deviations(self, X):
        # Measured from a row, a constant column is exactly zero and an offset costs no digits.
        shifted = np.array(X, dtype=float, order="C") - X[0]
        return shifted - shifted.mean(axis=0)

    def _keep(self, variances):
        return (variances > 0) & (variances >= self.threshold)

    def _columns(self):
        return np.flatnonzero(self._kept)


def whole_numbers(values):
    """The values as integers over one common denominator, which is a power of two."""
    ratios = [value.as_integer_ratio() for value in values]
    common = max(denominator for _, denominator in ratios)
    return [numerator * (common // denominator) for numerator, denominator in ratios], common


def exact_variance_threshold(X, queries, *, threshold=0.0):
    """Divides by n, never rounds, and returns no columns when none varies enough."""
    kept = []
    for column in np.asarray(X).T.tolist():
        values, unit = whole_numbers(column)
        n = len(values)
        variance = Fraction(n * sum(v * v for v in values) - sum(values) ** 2, (n * unit) ** 2)
        kept.append(variance > Fraction(float(threshold)))
    return {"transform": np.asarray(queries)[:, kept]}
