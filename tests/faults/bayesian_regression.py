"""Bayesian ridge regressions with one mistake each."""

import numpy as np

from tests.variants.bayesian_regression import WeakStartBayesianRidge

__all__ = [
    "CapsThePrecisions",
    "CountsEveryCoefficientAsDetermined",
    "CovarianceOmitsNoisePrecision",
    "DropsNullSpaceFromCovariance",
    "IgnoresCoefficientCorrelations",
    "LeavesNoiseOutOfStd",
    "MeanOmitsNoisePrecision",
    "NoiseIgnoresFittedCoefficients",
    "StdUsesUncentredQueries",
]


class LeavesNoiseOutOfStd(WeakStartBayesianRidge):
    """Reports only the coefficients' uncertainty, and forgets the noise in a new observation."""

    def _noise(self):
        return 0.0


class MeanOmitsNoisePrecision(WeakStartBayesianRidge):
    """Uses `lambda_` as the ridge penalty, when the posterior mean needs `lambda_ / alpha_`."""

    def _mean(self, s, z, alpha, lambda_):
        return super()._mean(s, z, 1.0, lambda_)


class CovarianceOmitsNoisePrecision(WeakStartBayesianRidge):
    """Inverts the ridge matrix for the covariance, and forgets to scale by the noise variance."""

    def _posterior_variances(self, s):
        return self.alpha_ * super()._posterior_variances(s)


class CountsEveryCoefficientAsDetermined(WeakStartBayesianRidge):
    """Updates the precisions with the rank of `X` instead of the effective number of weights."""

    def _determined(self, s, ratio):
        return np.count_nonzero(s)


class NoiseIgnoresFittedCoefficients(WeakStartBayesianRidge):
    """Subtle: estimates the noise as if fitting used up no rows, which shows when they are few."""

    def _noise_count(self, n, determined):
        return n


class StdUsesUncentredQueries(WeakStartBayesianRidge):
    """Subtle: does not centre the queries for the variance, which then grows with any offset."""

    def _doubt(self, centred):
        return super()._doubt(centred + self.X_offset_)


class IgnoresCoefficientCorrelations(WeakStartBayesianRidge):
    """Subtle: predicts the variance from the diagonal of `sigma_`, wrong if columns correlate."""

    def _doubt(self, centred):
        return centred**2 @ np.diag(self.sigma_)


class DropsNullSpaceFromCovariance(WeakStartBayesianRidge):
    """Subtle: on wide or collinear data, gives no variance to directions the rows never span."""

    def _posterior_variances(self, s):
        return np.where(s > 0, super()._posterior_variances(s), 0)


class CapsThePrecisions(WeakStartBayesianRidge):
    """Subtle: keeps each precision under 1e4, which shrinks precise or small targets too much."""

    def _update(self, count, squares):
        return min(super()._update(count, squares), 1e4)
