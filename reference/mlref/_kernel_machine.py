"""What the two support vector machines share: the kernel, and the sum over support vectors."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator

from mlref._centring import centre
from mlref._checks import Array, check_count, check_number, check_option, query_table
from mlref._smo import expand


class KernelMachine(BaseEstimator):
    C: float
    kernel: str
    gamma: float | str
    degree: int
    coef0: float
    tol: float

    def _prepare(self, X: Array) -> Array:
        """Check the parameters, settle the kernel, and return the rows as it is to see them."""
        check_option("kernel", self.kernel, "linear", "rbf", "poly")
        check_number("C", self.C, above=0)
        check_count("degree", self.degree, least=0)
        check_number("coef0", self.coef0)
        check_number("tol", self.tol, above=0)
        if isinstance(self.gamma, str):
            check_option("gamma", self.gamma, "scale", "auto")
            variance = (X - X[0, 0]).var() if self.gamma == "scale" else 1.0
            self._gamma = 1 / (X.shape[1] * variance) if variance else 1.0
        else:
            check_number("gamma", self.gamma, least=0)
            self._gamma = self.gamma
        for name in ("C", "gamma", "coef0"):
            if getattr(self, name) == np.inf:
                raise ValueError(f"{name} must be finite; got inf.")
        # Far from the origin, products of rows lose the digits that tell rows apart. A shift
        # changes no distance, and with Σu = 0 it changes only the intercept of a linear machine.
        self._origin = np.zeros(X.shape[1]) if self.kernel == "poly" else centre(X)[0]
        return np.asarray(X - self._origin)

    def _kernel(self, A: Array, B: Array) -> Array:
        if self.kernel == "rbf":
            K: Array = cdist(A, B, "sqeuclidean")
            K *= -self._gamma
            return np.exp(K, out=K)
        K = A @ B.T
        if self.kernel == "linear":
            return K
        base, K = self._gamma * K + self.coef0, np.ones_like(K)
        with np.errstate(over="ignore"):
            for _ in range(self.degree):  # Many times faster than `**`.
                K *= base
        if not np.isfinite(K).all():
            raise ValueError("The polynomial kernel overflows. Scale X, or lower gamma or degree.")
        return K

    def _keep(self, X: Array, support: Array, U: Array, b: Array) -> None:
        """`U` has a row for each support vector and a column for each machine."""
        self.support_, self.support_vectors_ = support, X[support]
        self._vectors, self._U, self._b = X[support] - self._origin, U, b
        self.intercept_ = b - self.coef_ @ self._origin if self.kernel == "linear" else b

    @property
    def coef_(self) -> Array:
        if self.kernel != "linear":
            raise AttributeError("Only the linear kernel has coef_.")
        return np.asarray(self._U.T @ self._vectors)

    def _values(self, X: ArrayLike) -> Array:
        """f(x), with a column for each machine."""
        rows = query_table(self, X) - self._origin
        if self.kernel == "linear":
            return np.asarray(rows @ self.coef_.T + self._b)
        return np.asarray(expand(self._kernel, rows, self._vectors, self._U) + self._b)
