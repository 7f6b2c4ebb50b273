"""Support vector regression."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin

from mlref._checks import Array, check_number, regression_table
from mlref._kernel_machine import KernelMachine
from mlref._smo import EPS, solve


class SVR(RegressorMixin, KernelMachine):
    r"""Fit a tube: minimise $\frac12 \|w\|^2 + C \sum_i \max(0, |y_i - f(x_i)| - \varepsilon)$.

    The solution is $f(x) = \sum_i u_i K(x_i, x) + b$, where $|u_i| \le C$ and $\sum_i u_i = 0$.
    Rows inside the tube have $u_i = 0$. If a range of $b$ is optimal, it takes the middle.

    Args:
        C: The price of a unit of error beyond the tube.
        epsilon: $\varepsilon$, the tube's half-width.
        kernel: `"linear"` is $x \cdot z$, `"rbf"` is $\exp(-\gamma \|x - z\|^2)$ and `"poly"` is
            $(\gamma\, x \cdot z + c_0)^p$.
        gamma: $\gamma$. `"auto"` is one over the number of columns, and `"scale"` is that over the
            variance of all the entries of `X`.
        degree: $p$.
        coef0: $c_0$.
        tol: How far a residual may be from what optimality demands. If the range of `y` is less
            than one, it is relative to that range.

    Attributes:
        support_: The rows with a non-zero $u$.
        support_vectors_: Those rows of `X`.
        dual_coef_: Their $u$, as one row.
        intercept_: $b$.
        coef_: $w$, if the kernel is linear.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        epsilon: float = 0.1,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float = 1e-3,
    ) -> None:
        self.C = C
        self.epsilon = epsilon
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.tol = tol

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_number("epsilon", self.epsilon, least=0)
        X, y = regression_table(self, X, y)
        rows, span = self._prepare(X), float(np.ptp(y))
        box = np.outer([-self.C, self.C], np.ones(len(X)))
        # An absolute tolerance would stop at once on tiny targets, and never on huge ones.
        tol = max(self.tol * min(1, span), 64 * EPS * span)
        # A tube as wide as the targets' range holds them all, and a wider one changes nothing.
        u, b = solve(self._kernel, rows, y - y[0], box, min(float(self.epsilon), span), tol)
        support = np.flatnonzero(u)
        self._keep(X, support, u[support, None], np.array([y[0] + b]))
        self.dual_coef_ = u[None, support]
        return self

    def predict(self, X: ArrayLike) -> Array:
        return self._values(X)[:, 0]
