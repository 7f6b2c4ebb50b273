"""Least-squares fits with one mistake each."""

import numpy as np

from tests.variants.linear_regression import GramSchmidtLinearRegression

__all__ = [
    "AddsHiddenRidge",
    "AlwaysFitsIntercept",
    "CentresCallersTargets",
    "CentresWithoutWeights",
    "FitsEachColumnAlone",
    "InterceptIsMeanTarget",
    "SquaresSampleWeights",
    "SquaresTheConditionNumber",
    "UsesLeadingColumnsOnly",
]


class InterceptIsMeanTarget(GramSchmidtLinearRegression):
    """Takes the mean target for the intercept, which is right only if the columns are centred."""

    def _level_at_origin(self, x_shift, y_shift):
        return y_shift + self._x_origin @ self.coef_


class FitsEachColumnAlone(GramSchmidtLinearRegression):
    """Uses the one-variable slope for every column, which ignores how the columns correlate."""

    def _solve(self, X, y):
        solve = super()._solve
        return np.concatenate([solve(column[:, None], y) for column in X.T])


class AlwaysFitsIntercept(GramSchmidtLinearRegression):
    """Accepts `fit_intercept=False` and fits an intercept anyway."""

    def _centre(self, values, weights):
        return GramSchmidtLinearRegression(fit_intercept=True)._centre(values, weights)


class SquaresSampleWeights(GramSchmidtLinearRegression):
    """Multiplies each row by its weight instead of the square root, so weights count squared."""

    def fit(self, X, y, sample_weight=None):
        squares = None if sample_weight is None else np.asarray(sample_weight, dtype=float) ** 2
        return super().fit(X, y, squares)


class CentresWithoutWeights(GramSchmidtLinearRegression):
    """Subtle: given sample weights, it still centres the data on the unweighted means."""

    def _centre(self, values, weights):
        return super()._centre(values, np.ones(len(weights)))


class AddsHiddenRidge(GramSchmidtLinearRegression):
    """Subtle: adds a ridge of 1e-10 for safety, which flattens the fit on tiny features."""

    def _solve(self, X, y):
        d = X.shape[1]
        return super()._solve(np.vstack([X, 1e-5 * np.eye(d)]), np.append(y, np.zeros(d)))


class SquaresTheConditionNumber(GramSchmidtLinearRegression):
    """Subtle: pseudo-inverts `X.T @ X`, which loses a column that is far smaller than another."""

    def _solve(self, X, y):
        return np.linalg.pinv(X.T @ X, rcond=1e-13) @ (X.T @ y)


class CentresCallersTargets(GramSchmidtLinearRegression):
    """Subtle: centres float targets in place, so the caller's `y` is changed by fitting."""

    def fit(self, X, y, sample_weight=None):
        super().fit(X, y, sample_weight)
        if self.fit_intercept:
            y = np.asarray(y, dtype=float)
            y -= np.average(y, weights=sample_weight)
        return self


class UsesLeadingColumnsOnly(GramSchmidtLinearRegression):
    """Subtle: on wide data it takes the first columns to span the rest, though they may repeat."""

    def _solve(self, X, y):
        leading = super()._solve(X[:, : len(X)], y)
        return np.pad(leading, (0, X.shape[1] - len(leading)))
