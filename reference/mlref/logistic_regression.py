"""Logistic regression, binary and multinomial, by Newton's method."""

import warnings
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.exceptions import ConvergenceWarning

from mlref._checks import (
    Array,
    check_count,
    check_number,
    check_option,
    labelled_table,
    query_table,
    row_weights,
)
from mlref._design import centred_columns, rounding_noise, triangle
from mlref._log_loss import LogLoss
from mlref._softmax import SoftmaxClassifier


class LogisticRegression(SoftmaxClassifier, BaseEstimator):
    r"""Minimise $\sum_i -s_i \log P(y_i \mid x_i) + \|W\|^2 / 2C$, with $P$ = softmax$(Wx + b)$.

    Two classes have one score, the second's log-odds. A tie goes to the first class.

    Args:
        C: The inverse strength of the penalty; `np.inf` for none. $b$ is not penalised.
        fit_intercept: Learn $b$ too; otherwise it is zero.
        tol: Stop once the Newton decrement of the mean loss is below this. The loss is then within
            about `tol`²/2 of its minimum, whatever the units and offsets of the columns.
        max_iter: The most Newton steps. It warns if they were not enough, or if one gains nothing.

    Attributes:
        coef_: $W$, a row for each score. With several classes the rows sum to zero.
        intercept_: $b$, for each score.
        n_iter_: The number of steps, as an array of one.
    """

    def __init__(
        self, *, C: float = 1.0, fit_intercept: bool = True, tol: float = 1e-4, max_iter: int = 100
    ) -> None:
        self.C = C
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Change to coordinates in which the loss is evenly curved, and minimise it there."""
        check_number("C", self.C, above=0)
        check_option("fit_intercept", self.fit_intercept, True, False)
        check_number("tol", self.tol, least=0)
        check_count("max_iter", self.max_iter)
        X, classes, labels = labelled_table(self, X, y)
        weights = row_weights(sample_weight, len(X))
        if np.count_nonzero(np.bincount(labels, weights)) < 2:
            raise ValueError("Logistic regression needs two or more classes; got one class.")

        mean, columns = centred_columns(X.T, weights, self.fit_intercept)
        R, n = triangle(columns, weights), weights.sum()
        _, s, Vt = np.linalg.svd(R, full_matrices=False)
        # The penalty keeps W within the span of the rows, so no other direction is needed.
        is_real = s > abs(Vt) @ rounding_noise(R, mean, weights)
        unit = np.sqrt(n) / np.hypot(s[is_real], self.C**-0.5)
        basis = Vt[is_real] * unit[:, None]
        features = np.vstack([basis @ columns, np.full(len(X), float(self.fit_intercept))])
        penalty = np.append(unit**2 / (self.C * n), float(not self.fit_intercept))

        loss = LogLoss(features, labels, weights / n, penalty)
        theta = self._minimise(loss)
        theta = theta if len(classes) == 2 else loss.contrasts @ theta
        self.classes_, self.coef_ = classes, theta[:, :-1] @ basis
        self.intercept_ = theta[:, -1] - self.coef_ @ mean
        return self

    def _minimise(self, loss: LogLoss) -> Array:
        """Take Newton steps, each halved until it gives a fair share of the fall it promises."""
        theta = np.zeros(loss.shape)
        value, P = loss.at(theta)
        for steps in range(1, self.max_iter + 1):
            self.n_iter_ = np.array([steps])
            gradient = loss.gradient(theta, P)
            step = loss.newton_step(gradient, P)
            promised = -float(np.vdot(gradient, step))
            if promised <= max(self.tol**2, 64 * np.finfo(float).eps):
                return np.asarray(theta + step)
            for length in 0.5 ** np.arange(40):
                lower, P = loss.at(theta + length * step)
                if lower <= value - length * promised / 100:
                    break
            if not lower < value:
                break  # The next step would be the same, and no better.
            theta, value = theta + length * step, lower
        message = f"Newton's method did not converge in {steps} of max_iter={self.max_iter} steps."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
        return theta

    def _scores(self, X: ArrayLike) -> Array:
        """Classes by queries. With two classes the first scores zero."""
        X = query_table(self, X)
        scores: Array = self.coef_ @ X.T + self.intercept_[:, None]
        return np.vstack([np.zeros(len(X)), scores]) if len(scores) == 1 else scores

    def decision_function(self, X: ArrayLike) -> Array:
        scores = self._scores(X)
        return scores[1] if len(scores) == 2 else scores.T
