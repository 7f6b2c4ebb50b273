"""Principal component analysis."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin

from mlref._centring import centre
from mlref._checks import (
    Array,
    check_count,
    check_fitted,
    check_option,
    query_table,
    training_table,
    transformed_table,
)


class PCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    r"""Find the perpendicular directions along which the data varies most.

    Args:
        n_components: How many to keep; or the fraction of the variance to keep; or None for all.
        whiten: Scale each score to variance one.

    Attributes:
        mean_: $\mu$, the mean row.
        components_: $V^\top$, a direction in each row. Its largest entry is positive.
        explained_variance_: $\lambda_i = s_i^2 / (n - 1)$, the variance along each.
        explained_variance_ratio_: Each one's share of the variance of all the columns.
        singular_values_: $s_i$.
        n_components_: How many were kept.
    """

    def __init__(self, n_components: int | float | None = None, *, whiten: bool = False) -> None:
        self.n_components = n_components
        self.whiten = whiten

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        r"""Factor the centred data as $U S V^\top$; the rows of $V^\top$ are the components."""
        check_option("whiten", self.whiten, True, False)
        X = training_table(self, X, min_rows=2)
        # Centre first: far from the origin, X.T @ X minus the squared mean cancels to nothing.
        mean, centred = centre(X)
        # With centred = QR, the small R has the same S and V, and the tall U is never formed.
        _, s, Vt = np.linalg.svd(np.linalg.qr(centred, mode="r"), full_matrices=False)
        largest = np.take_along_axis(Vt, abs(Vt).argmax(axis=1, keepdims=True), axis=1)
        variances = s**2 / (len(X) - 1)
        ratios = variances / (variances.sum() or 1)

        k = self.n_components_ = self._count_to_keep(ratios)
        self.mean_, self.components_ = mean, (Vt * np.sign(largest))[:k]
        self.singular_values_ = s[:k]
        self.explained_variance_, self.explained_variance_ratio_ = variances[:k], ratios[:k]
        # A direction whose variance is mere rounding is not whitened: that would magnify noise.
        is_real = s[:k] > s[0] * max(X.shape) * np.finfo(float).eps
        self._unit = np.where(is_real & self.whiten, np.sqrt(variances[:k]), 1.0)
        self._n_features_out = k
        return self

    def _count_to_keep(self, ratios: Array) -> int:
        asked = len(ratios) if self.n_components is None else self.n_components
        if isinstance(asked, float) and 0 < asked < 1:
            return int(np.searchsorted(np.cumsum(ratios)[:-1], asked)) + 1
        check_count("n_components, unless it is a fraction or None,", asked, most=len(ratios))
        return int(asked)

    def transform(self, X: ArrayLike) -> Array:
        r"""The scores $(x - \mu) V$."""
        centred = query_table(self, X) - self.mean_
        return np.asarray(centred @ (self.components_.T / self._unit))

    def inverse_transform(self, X: ArrayLike) -> Array:
        """The point of the kept subspace that has these scores."""
        check_fitted(self)
        scores = transformed_table(X, self.n_components_)
        return np.asarray((scores * self._unit) @ self.components_ + self.mean_)
