"""Bayesian linear regression, with its precisions chosen by the evidence."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning

from mlref._checks import (
    Array,
    check_count,
    check_number,
    check_option,
    query_table,
    regression_table,
    row_weights,
)
from mlref._design import EPS, centred_columns, rounding_noise, triangle

HYPERPRIOR = 1e-6
"""The shape and the rate of the Gamma prior on each precision."""


class BayesianRidge(RegressorMixin, BaseEstimator):
    r"""Take $y \sim N(w \cdot x + b, 1/\alpha)$ and $w \sim N(0, I/\lambda)$, and infer $w$.

    The posterior is normal, with $\Sigma = (\lambda I + \alpha X^\top X)^{-1}$ and mean
    $m = \alpha \Sigma X^\top y$. MacKay's updates maximise the evidence: with
    $\gamma = d - \lambda \operatorname{tr} \Sigma$ and $h = 10^{-6}$, they set
    $\lambda = (\gamma + 2h) / (\|m\|^2 + 2h)$ and
    $\alpha = (n - \gamma + 2h) / (\|y - Xm\|^2 + 2h)$.

    Args:
        max_iter: The most updates. It warns if they were not enough.
        tol: Stop once an update moves $m$ by less than this, both absolutely and relative to $m$.
        fit_intercept: Centre $X$ and $y$ first; otherwise $b$ is zero.

    Attributes:
        coef_: $m$.
        intercept_: $b = \bar y - m \cdot \bar x$.
        sigma_: $\Sigma$.
        alpha_: $\alpha$, the precision of the noise.
        lambda_: $\lambda$, the precision of the prior.
        X_offset_: $\bar x$, or zeros without an intercept.
        n_iter_: The number of updates.
    """

    def __init__(
        self, *, max_iter: int = 300, tol: float = 1e-3, fit_intercept: bool = True
    ) -> None:
        self.max_iter = max_iter
        self.tol = tol
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        r"""Factor $X = U S V^\top$ once. Along the columns of $V$ the posterior is diagonal."""
        check_count("max_iter", self.max_iter)
        check_number("tol", self.tol, least=0)
        check_option("fit_intercept", self.fit_intercept, True, False)
        X, y = regression_table(self, X, y)
        weights = row_weights(sample_weight, len(X))
        mean, columns = centred_columns(np.vstack([X.T, y]), weights, self.fit_intercept)
        # Zero rows make R square, since directions that the data misses still have their prior.
        R = np.zeros((len(columns), len(columns)))
        R[: len(X)] = triangle(columns, weights)
        U, s, Vt = np.linalg.svd(R[:-1, :-1])
        s[s <= abs(Vt) @ rounding_noise(R, mean, weights)[:-1]] = 0
        z = R[:-1, -1] @ U

        self._maximise_evidence(s, z, Vt, unexplained=R[-1, -1] ** 2, n=weights.sum())
        precisions = self.lambda_ + self.alpha_ * s**2
        self.coef_ = (self.alpha_ * s * z / precisions) @ Vt
        self.X_offset_, self.intercept_ = mean[:-1], float(mean[-1] - mean[:-1] @ self.coef_)
        self._root = Vt.T / np.sqrt(precisions)
        self.sigma_ = self._root @ self._root.T
        return self

    def _maximise_evidence(
        self, s: Array, z: Array, Vt: Array, unexplained: float, n: float
    ) -> None:
        h, s2 = 2 * HYPERPRIOR, s**2
        # Start with signal and noise alike, whatever the units. From λ = 1, coefficients that
        # ought to be huge start so near zero that the updates never leave it.
        ratio = s2.sum() / n or 1.0
        m = s * z / (s2 + ratio)
        for self.n_iter_ in range(1, self.max_iter + 1):  # noqa: B020
            learnt = s2 / (s2 + ratio)
            gamma, residual = learnt.sum(), z * ratio / (s2 + ratio)
            self.lambda_ = float((gamma + h) / (m @ m + h))
            self.alpha_ = float((max(n - gamma, 0) + h) / (residual @ residual + unexplained + h))
            ratio = self.lambda_ / self.alpha_
            before, m = m, s * z / (s2 + ratio)
            moved, size = abs((m - before) @ Vt).sum(), abs(m @ Vt).sum()
            if self.n_iter_ > 1 and moved <= self.tol * min(1, size) + 64 * EPS * size:
                return
        message = f"The evidence updates did not settle in max_iter={self.max_iter} steps."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)

    def predict(self, X: ArrayLike, return_std: bool = False) -> Any:
        r"""$m \cdot x + b$, and if asked $\sqrt{1/\alpha + x^\top \Sigma x}$ for centred $x$."""
        X = query_table(self, X)
        mean = X @ self.coef_ + self.intercept_
        if not return_std:
            return mean
        # As a sum of squares, xᵀΣx cannot be rounded to less than zero.
        spread = (X - self.X_offset_) @ self._root
        return mean, np.sqrt(1 / self.alpha_ + np.einsum("ij,ij->i", spread, spread))
