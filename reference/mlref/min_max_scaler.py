"""Normalisation onto a range."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from mlref._checks import (
    Array,
    check_fitted,
    check_option,
    query_table,
    training_table,
    transformed_table,
)


class MinMaxScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    r"""Map each column onto $[a, b]$: $z = a + (b - a) \, (x - \min) / (\max - \min)$.

    A constant column goes to $a$.

    Args:
        feature_range: $(a, b)$.
        clip: Keep new rows inside the range, even if they lie outside the training data's.

    Attributes:
        data_min_: The least value of each column.
        data_max_: The greatest.
        data_range_: Their difference.
    """

    def __init__(self, feature_range: tuple[float, float] = (0, 1), *, clip: bool = False) -> None:
        self.feature_range = feature_range
        self.clip = clip

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        ends = np.asarray(self.feature_range)
        is_pair = ends.shape == (2,) and ends.dtype.kind in "iuf"
        if not is_pair or not -np.inf < ends[0] < ends[1] < np.inf:
            raise ValueError(f"feature_range must be (a, b) with a < b; got {self.feature_range}.")
        check_option("clip", self.clip, True, False)
        X = training_table(self, X)
        self.data_min_, self.data_max_ = X.min(axis=0), X.max(axis=0)
        self.data_range_ = self.data_max_ - self.data_min_
        # Only a range of exactly zero is constant: any cut-off would depend on the units.
        self._width = np.where(self.data_range_ > 0, self.data_range_, 1.0)
        return self

    def transform(self, X: ArrayLike) -> Array:
        a, b = self.feature_range
        share = (query_table(self, X) - self.data_min_) / self._width
        Z: Array = a + (b - a) * share
        return Z.clip(a, b) if self.clip else Z

    def inverse_transform(self, X: ArrayLike) -> Array:
        check_fitted(self)
        a, b = self.feature_range
        share = (transformed_table(X, len(self._width)) - a) / (b - a)
        return np.asarray(self.data_min_ + share * self._width)
