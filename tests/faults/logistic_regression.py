"""Logistic regressions with one mistake each."""

import warnings

import numpy as np

from tests.variants.logistic_regression import ConvergenceWarning, NewtonLogisticRegression

__all__ = [
    "AveragesLossButNotPenalty",
    "ExponentiatesRawScores",
    "NormalisesSigmoids",
    "PenalisesStandardisedCoefficients",
    "StopsSilentlyAfterTwoSteps",
    "ThresholdsScoreAtHalf",
    "TrainsOnWholeBatchesOnly",
    "TreatsCAsPenalty",
    "WarnsAndStaysAtZero",
]


class AveragesLossButNotPenalty(NewtonLogisticRegression):
    """Averages the log-loss but leaves the penalty alone, which makes it n times too strong."""

    def _strength(self, n):
        return n / self.C


class TreatsCAsPenalty(NewtonLogisticRegression):
    """Multiplies the penalty by `C` instead of dividing, so a larger `C` shrinks more."""

    def _strength(self, n):
        return self.C


class PenalisesStandardisedCoefficients(NewtonLogisticRegression):
    """Standardises the columns to help the solver, and so penalises the wrong coefficients."""

    def _penalty(self, design):
        spread = (design - design[0]).std(axis=0)
        return super()._penalty(design) * np.where(spread > 0, spread, 1)


class ThresholdsScoreAtHalf(NewtonLogisticRegression):
    """With two classes, compares the log-odds with 0.5, the threshold meant for the probability."""

    def predict(self, X):
        if len(self.classes_) > 2:
            return super().predict(X)
        return self.classes_[(self.decision_function(X) > 0.5).astype(int)]


class NormalisesSigmoids(NewtonLogisticRegression):
    """Subtle: trains a softmax over three or more classes, but reports normalised sigmoids."""

    def _softmax(self, scores):
        return super()._softmax(scores if scores.shape[1] == 2 else -np.logaddexp(0, -scores))


class ExponentiatesRawScores(NewtonLogisticRegression):
    """Subtle: takes `exp` without subtracting the largest score, so far queries give NaN."""

    def _softmax(self, scores):
        odds = np.exp(scores)
        return odds / odds.sum(axis=1, keepdims=True)


class StopsSilentlyAfterTwoSteps(NewtonLogisticRegression):
    """Subtle: trusts two Newton steps to be enough, which is far off on well-separated classes."""

    def _minimise(self, Z, root, codes, contrasts):
        m = contrasts.shape[1]
        U = np.zeros((Z.shape[1], m))
        for _ in range(2):
            shares = super()._softmax(Z @ U @ contrasts.T)
            expected = shares @ contrasts
            gradient = Z.T @ (expected - contrasts[codes]) + root.T @ root @ U
            spread = (contrasts - expected[:, None]) * np.sqrt(shares)[:, :, None]
            jacobian = (Z[:, None, :, None] * spread[:, :, None, :]).reshape(-1, U.size)
            hessian = jacobian.T @ jacobian + np.kron(root.T @ root, np.eye(m))
            U -= np.linalg.solve(hessian, gradient.ravel()).reshape(U.shape)
        self.n_iter_ = np.array([2])
        return U


class TrainsOnWholeBatchesOnly(NewtonLogisticRegression):
    """Subtle: past 128 rows, it sums the loss in batches of 128 and drops the rows left over."""

    def _minimise(self, Z, root, codes, contrasts):
        kept = len(Z) // 128 * 128 or len(Z)
        return super()._minimise(Z[:kept], root, codes[:kept], contrasts)


class WarnsAndStaysAtZero(NewtonLogisticRegression):
    """Its line search rejects every step, so it warns on every table and learns nothing."""

    def _minimise(self, Z, root, codes, contrasts):
        warnings.warn("the line search failed", ConvergenceWarning, stacklevel=2)
        self.n_iter_ = np.array([1])
        return np.zeros((Z.shape[1], contrasts.shape[1]))
