"""Linear regression by least squares."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, RegressorMixin

from mlref._checks import Array, check_option, query_table, regression_table, row_weights
from mlref._design import centred_columns, rounding_noise, triangle


class LinearRegression(RegressorMixin, BaseEstimator):
    r"""Find the $w$ and $b$ that minimise $\sum_i s_i (y_i - w \cdot x_i - b)^2$.

    Collinear columns leave many solutions. It takes the one that is shortest once every column is
    scaled to length one, so the choice does not depend on the columns' units.

    Args:
        fit_intercept: Learn $b$ too; otherwise it is zero.

    Attributes:
        coef_: $w$.
        intercept_: $b = \bar y - w \cdot \bar x$.
        rank_: The number of independent columns, after centring.
    """

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        r"""With the centred table factored as $U S V^\top$, $w = V S^{-1} U^\top y$."""
        check_option("fit_intercept", self.fit_intercept, True, False)
        X, y = regression_table(self, X, y)
        weights = row_weights(sample_weight, len(X))
        # The best plane passes through the mean, so centring takes b out of the problem.
        mean, columns = centred_columns(np.vstack([X.T, y]), weights, self.fit_intercept)
        # The normal equations would square the condition number. A QR factorisation does not.
        R = triangle(columns, weights)
        mean_x, mean_y, R_x, R_y = mean[:-1], mean[-1], R[:, :-1], R[:, -1]

        # At equal lengths, a column in small units is not mistaken for rounding error.
        length = np.hypot.reduce(R_x)
        per_length = 1 / np.where(length > 0, length, np.inf)
        U, s, Vt = np.linalg.svd(R_x * per_length, full_matrices=False)
        V = Vt.T * per_length[:, None]
        noise = rounding_noise(R_x, mean_x, weights) @ abs(V)
        is_real = s > np.maximum(noise, s[0] * len(V) * np.finfo(float).eps)

        self.coef_ = V[:, is_real] @ (R_y @ U[:, is_real] / s[is_real])
        self.intercept_ = float(mean_y - mean_x @ self.coef_)
        self.rank_ = int(is_real.sum())
        return self

    def predict(self, X: ArrayLike) -> Array:
        r"""$w \cdot x + b$."""
        return np.asarray(query_table(self, X) @ self.coef_ + self.intercept_)
