"""Correct PCAs: one divides by n and flips the usual signs, one diagonalises the covariance."""

from numbers import Integral

import numpy as np

__all__ = ["PopulationPCA", "covariance_pca"]


class PopulationPCA:
    """Divides by n, factors the transposed data, and makes each largest loading negative."""

    def __init__(self, n_components=None, whiten=False):
        self.n_components = n_components
        self.whiten = whiten

    def fit(self, X, y=None):
        if isinstance(self.n_components, str):
            raise NotImplementedError(f"n_components={self.n_components!r}")
        X = np.array(X, dtype=float, order="C")
        if (X[0] == X).all():
            raise ValueError("the data has no variance")
        self.mean_, centred = self._centre(X)
        variances, axes = self._decompose(centred)
        self.n_components_ = k = self._count(variances)
        self.components_ = self._orient(axes[:k])
        self.explained_variance_ = variances[:k]
        self.explained_variance_ratio_ = self._ratios(variances, k)
        return self

    def transform(self, X):
        return self._project(np.array(X, dtype=float, order="C")) / self._spread()

    def fit_transform(self, X, y=None):
        return self.fit(X).transform(X)

    def inverse_transform(self, X):
        return (np.asarray(X) * self._spread()) @ self.components_ + self.mean_

    def _centre(self, X):
        # Measured from a row, a constant column is exactly zero and an offset costs no digits.
        shifted = X - X[0]
        shift = shifted.mean(axis=0)
        return X[0] + shift, shifted - shift

    def _decompose(self, centred):
        """Variances, largest first, and the matching axes as rows."""
        axes, lengths, _ = np.linalg.svd(centred.T, full_matrices=False)
        return lengths**2 / len(centred), axes.T

    def _count(self, variances):
        if self.n_components is None:
            return len(variances)
        if isinstance(self.n_components, Integral):
            if not 1 <= self.n_components <= len(variances):
                raise ValueError(f"n_components must be between 1 and {len(variances)}")
            return int(self.n_components)
        if not 0 < self.n_components < 1:
            raise ValueError("a fraction must be between 0 and 1")
        return self._count_for_fraction(variances)

    def _count_for_fraction(self, variances):
        explained = np.cumsum(variances)
        return int((explained < self.n_components * explained[-1]).sum()) + 1

    def _orient(self, axes):
        largest = axes[np.arange(len(axes)), np.abs(axes).argmax(axis=1)]
        return axes * -np.sign(largest)[:, None]

    def _ratios(self, variances, k):
        return variances[:k] / variances.sum()

    def _project(self, X):
        return (X - self.mean_) @ self.components_.T

    def _spread(self):
        """What whitening divides by; a direction that holds only rounding error is left alone."""
        if not self.whiten:
            return 1.0
        spread = np.sqrt(self.explained_variance_)
        return np.where(spread > np.finfo(float).eps * spread.max(), spread, 1.0)


def covariance_pca(X, queries, *, n_components=None):
    """Takes eigenvectors of the scatter matrix, with whatever signs they have; counts only."""
    X, queries = np.asarray(X, dtype=float), np.asarray(queries, dtype=float)
    if not isinstance(n_components, Integral | None):
        raise NotImplementedError(f"n_components={n_components!r}")
    k = min(X.shape) if n_components is None else n_components
    if len(X) < 2 or not 1 <= k <= min(X.shape):
        raise ValueError("too few rows or columns")
    origin = X[-1]
    shift = (X - origin).mean(axis=0)
    centred = X - origin - shift
    axes = np.linalg.eigh(centred.T @ centred)[1].T
    # Unlike the eigenvalues, the variances of the scores cannot round to below zero.
    variances = (centred @ axes.T).var(axis=0, ddof=1)
    kept = np.argsort(-variances)[:k]
    scores = (queries - origin - shift) @ axes[kept].T
    return {
        "components_": axes[kept],
        "explained_variance_": variances[kept],
        "transform": scores,
        "inverse_transform": scores @ axes[kept] + shift + origin,
    }
