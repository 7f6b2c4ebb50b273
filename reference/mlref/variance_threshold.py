"""Feature selection by variance."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin

from mlref._centring import centre
from mlref._checks import Array, check_fitted, check_number, query_table, training_table


class VarianceThreshold(SelectorMixin, BaseEstimator):
    r"""Keep the columns for which $\sigma^2 = \frac1n \sum_i (x_i - \mu)^2 > t$.

    A column whose variance equals $t$ is dropped. So the default drops just the constant ones.
    A table of which nothing would be left is refused.

    Args:
        threshold: $t$.

    Attributes:
        variances_: $\sigma^2$, for each column.
    """

    def __init__(self, threshold: float = 0.0) -> None:
        self.threshold = threshold

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        check_number("threshold", self.threshold, least=0)
        X = training_table(self, X, min_rows=2)
        # Centre, then square: far from the origin, mean(x²) - mean(x)² cancels to nothing.
        _, centred = centre(X)
        variances = np.einsum("ij,ij->j", centred, centred) / len(X)
        kept = variances > self.threshold
        if self.threshold == 0:  # A column may vary by so little that its squares underflow.
            kept[~kept] = centred[:, ~kept].any(axis=0)
        if not kept.any():
            raise ValueError(f"No column of X has a variance above the threshold {self.threshold}.")
        self.variances_, self._kept = variances, kept
        return self

    def transform(self, X: ArrayLike) -> Array:
        """The kept columns, in their order. An array of numbers keeps its type."""
        table = query_table(self, X)
        # Not through float64 if we can help it: that would round integers beyond 2**53.
        given = np.asarray(X)
        return np.asarray((given if given.dtype.kind in "biuf" else table)[:, self._kept])

    def _get_support_mask(self) -> Array:
        """What `get_support`, `inverse_transform` and `get_feature_names_out` are built on."""
        check_fitted(self)
        return np.array(self._kept)
