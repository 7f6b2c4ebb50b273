"""Correct support vector regressors, by an active-set method and by an interior-point method."""

import numpy as np

from tests.variants.svc import KernelMachine, gram_matrices, interior_point

__all__ = ["ActiveSetSVR", "interior_point_svr"]


class ActiveSetSVR(KernelMachine):
    """Gives each row one dual for each edge of the tube, and takes the lowest valid intercept."""

    def __init__(
        self, C=1.0, epsilon=0.1, kernel="rbf", gamma="scale", degree=3, coef0=0.0, tol=1e-3
    ):
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.tol = tol

    def fit(self, X, y):
        X, y = self._prepare(X), np.array(y, dtype=float)
        middle = np.median(y)
        box = np.repeat([1.0, -1.0], len(X)) * self._box(len(X))
        K = np.tile(self._gram(X, X), (2, 2))
        a, level = self._solve(K, self._edges(y - middle), np.minimum(box, 0), np.maximum(box, 0))
        duals = a[: len(X)] + a[len(X) :]
        self.support_ = np.flatnonzero(self._supports(duals))
        self.support_vectors_ = X[self.support_]
        self.n_support_ = np.array([len(self.support_)])
        self.dual_coef_ = duals[None, self.support_]
        self._level = middle + level
        normal = self.dual_coef_ @ (self.support_vectors_ - self._origin)
        self.intercept_ = self._level - normal @ self._origin
        if self.kernel == "linear":
            self.coef_ = normal
        return self

    def predict(self, X):
        return self._gram(X, self.support_vectors_) @ self.dual_coef_[0] + self._level

    def _edges(self, y):
        """Where the fit passes if a row's dual is free and positive, then free and negative."""
        return np.concatenate([y - self.epsilon, y + self.epsilon])

    def _supports(self, duals):
        return duals != 0


def interior_point_svr(X, y, queries, *, C=1.0, epsilon=0.1, kernel="rbf", gamma="scale"):
    """Linear and RBF kernels only; a free intercept lands well inside its range."""
    K, asked = gram_matrices(X, queries, kernel, gamma)
    y = np.asarray(y, dtype=float)
    middle = (y.min() + y.max()) / 2
    if np.ptp(y) <= 2 * epsilon:
        return {"predict": np.full(len(asked), middle)}
    signs = np.outer([1, -1], np.ones(len(y)))
    a, intercept = interior_point(K, y - middle - signs * epsilon, signs, C)
    return {"predict": middle + (asked @ a + intercept)}
