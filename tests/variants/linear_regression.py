"""Correct least-squares fits that, given many solutions, do not pick the shortest."""

import numpy as np

__all__ = ["GramSchmidtLinearRegression", "equilibrated_linear_regression"]


class GramSchmidtLinearRegression:
    """Orthogonalises the columns, most independent first; a redundant one gets coefficient zero."""

    def __init__(self, fit_intercept=True):
        self.fit_intercept = fit_intercept

    def fit(self, X, y, sample_weight=None):
        X, y = np.array(X, dtype=float, order="C"), np.array(y, dtype=float)
        if y.ndim != 1:
            raise NotImplementedError("several targets")
        weights = np.ones(len(X)) if sample_weight is None else np.array(sample_weight, dtype=float)
        if (weights < 0).any() or not weights.any():
            raise ValueError("weights must be non-negative, and not all zero")
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        self._x_origin, x_shift, X = self._centre(X, weights)
        self._y_origin, y_shift, y = self._centre(y, weights)
        factors = self._row_factors(weights)
        self.coef_ = self._solve(X * factors[:, None], y * factors)
        self._level = self._level_at_origin(x_shift, y_shift)
        self.intercept_ = self._y_origin + (self._level - self._x_origin @ self.coef_)
        return self

    def predict(self, X):
        shifted = np.array(X, dtype=float, order="C") - self._x_origin
        return self._y_origin + (self._level + shifted @ self.coef_)

    def _centre(self, values, weights):
        """An origin, the mean as measured from it, and the centred values."""
        if not self.fit_intercept:
            return np.zeros(values.shape[1:]), np.zeros(values.shape[1:]), values
        # Measured from a row, a constant column is exactly zero and an offset costs no digits.
        shifted = values - values[0]
        shift = weights @ shifted / weights.sum()
        return values[0], shift, shifted - shift

    def _row_factors(self, weights):
        return np.sqrt(weights)

    def _level_at_origin(self, x_shift, y_shift):
        return y_shift - x_shift @ self.coef_

    def _solve(self, X, y):
        lengths = np.linalg.norm(X, axis=0)
        lengths[lengths == 0] = 1
        rest = np.column_stack([X / lengths, y])
        noise = 16 * max(X.shape) * np.finfo(float).eps
        pivots, triangle = [], []
        for _ in range(min(X.shape)):
            sizes = np.linalg.norm(rest[:, :-1], axis=0)
            pivot = sizes.argmax()
            if sizes[pivot] <= noise:
                break
            axis = rest[:, pivot] / sizes[pivot]
            pivots.append(pivot)
            triangle.append(axis @ rest)
            rest -= np.outer(axis, triangle[-1])
            rest[:, pivot] = 0
        coef = np.zeros(X.shape[1])
        for pivot, row in zip(pivots[::-1], triangle[::-1]):
            coef[pivot] = (row[-1] - row[:-1] @ coef) / row[pivot]
        return coef / lengths


def equilibrated_linear_regression(X, y, queries):
    """Appends a column of ones, and solves by SVD with every column scaled to reach one."""
    X, y, queries = (np.asarray(values, dtype=float) for values in (X, y, queries))
    design, asked = (np.column_stack([rows - X[-1], np.ones(len(rows))]) for rows in (X, queries))
    reach = np.abs(design).max(axis=0)
    design, asked = (rows[:, reach > 0] / reach[reach > 0] for rows in (design, asked))
    noise = 16 * max(design.shape) * np.finfo(float).eps
    return {"predict": y[-1] + asked @ np.linalg.lstsq(design, y - y[-1], rcond=noise)[0]}
