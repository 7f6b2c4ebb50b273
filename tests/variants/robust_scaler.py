"""Correct robust scalers that take quantiles by Hazen's rule, or by nearest rank."""

import numpy as np

__all__ = ["HazenRobustScaler", "nearest_rank_robust_scaler"]


class HazenRobustScaler:
    """Puts the i-th smallest of n values at the quantile (i - 1/2) / n."""

    def __init__(self, with_centering=True, with_scaling=True, quantile_range=(25.0, 75.0)):
        self.with_centering = with_centering
        self.with_scaling = with_scaling
        self.quantile_range = quantile_range

    def fit(self, X, y=None):
        low, high = self._range()
        if not 0 <= low <= high <= 100:
            raise ValueError("quantile_range must rise within [0, 100]")
        X = self._read(X)
        self.center_ = self._median(X) if self.with_centering else None
        self.scale_ = self._scale(self._spread(X, low, high)) if self.with_scaling else None
        return self

    def transform(self, X):
        return (self._read(X) - self._offset()) / self._divisor()

    def fit_transform(self, X, y=None):
        return self.fit(X).transform(X)

    def inverse_transform(self, X):
        return self._read(X) * self._divisor() + self._offset()

    def _read(self, X):
        return np.array(X, dtype=float, order="C")

    def _range(self):
        return self.quantile_range

    def _median(self, X):
        return np.median(X, axis=0)

    def _spread(self, X, low, high):
        # Measured from the middle, an offset costs the interpolation no digits.
        centred = X - np.median(X, axis=0)
        lower, upper = np.percentile(centred, [low, high], axis=0, method="hazen")
        return upper - lower

    def _scale(self, spread):
        return np.where(spread > 0, spread, 1.0)

    def _offset(self):
        return self.center_ if self.with_centering else 0.0

    def _divisor(self):
        return self.scale_ if self.with_scaling else 1.0


def nearest_rank_robust_scaler(X, queries):
    """Takes quartiles that are values of the column; always centres and always scales."""
    ranked, n = np.sort(np.asarray(X, dtype=float), axis=0), len(X)
    below, above = ranked[(n - 1) // 2], ranked[n // 2]
    spread = ranked[(3 * n - 1) // 4] - ranked[(n - 1) // 4]
    spread[spread == 0] = 1.0
    return {"transform": (np.asarray(queries, dtype=float) - below - (above - below) / 2) / spread}
