"""Standardisation."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from mlref._centring import centre
from mlref._checks import (
    Array,
    check_fitted,
    check_option,
    query_table,
    training_table,
    transformed_table,
)


class StandardScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    r"""Give each column mean zero and variance one: $z = (x - \mu) / \sigma$.

    Args:
        with_mean: Subtract $\mu$.
        with_std: Divide by $\sigma$.

    Attributes:
        mean_: $\mu$, for each column.
        var_: $\sigma^2$, with divisor $n$.
        scale_: $\sigma$, or 1 for a constant column.
    """

    def __init__(self, *, with_mean: bool = True, with_std: bool = True) -> None:
        self.with_mean = with_mean
        self.with_std = with_std

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        check_option("with_mean", self.with_mean, True, False)
        check_option("with_std", self.with_std, True, False)
        X = training_table(self, X)
        # Centre, then square: far from the origin, mean(x²) - mean(x)² cancels to nothing.
        self.mean_, centred = centre(X)
        self.var_ = np.einsum("ij,ij->j", centred, centred) / len(X)
        self.scale_ = np.where(self.var_ > 0, np.sqrt(self.var_), 1.0)
        return self

    def transform(self, X: ArrayLike) -> Array:
        Z = query_table(self, X) - (self.mean_ if self.with_mean else 0)
        Z /= self.scale_ if self.with_std else 1
        return Z

    def inverse_transform(self, X: ArrayLike) -> Array:
        check_fitted(self)
        Z = transformed_table(X, len(self.mean_))
        return Z * (self.scale_ if self.with_std else 1) + (self.mean_ if self.with_mean else 0)
