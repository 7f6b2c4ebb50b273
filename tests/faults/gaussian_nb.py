"""Gaussian naive Bayes classifiers with one mistake each."""

import numpy as np

from tests.variants.gaussian_nb import SampleVarianceGaussianNB

__all__ = [
    "AddsPriorWithoutLog",
    "DropsNormalisingConstant",
    "IgnoresGivenPriors",
    "MeanOfSquaresCancels",
    "MultipliesRawDensities",
    "PredictsClassIndex",
    "RemembersFittedPriors",
    "UsesSpreadAsVariance",
]


class DropsNormalisingConstant(SampleVarianceGaussianNB):
    """Leaves out the density's factor of one over the spread, which favours the widest class."""

    def _log_densities(self, gaps):
        return -(gaps**2) / self.var_ / 2


class UsesSpreadAsVariance(SampleVarianceGaussianNB):
    """Puts the standard deviation where the density's formula wants the variance."""

    def _variance(self, rows):
        return np.sqrt(super()._variance(rows))


class AddsPriorWithoutLog(SampleVarianceGaussianNB):
    """Adds the prior itself to the log-likelihood instead of its logarithm."""

    def _log_priors(self):
        return self.class_prior_


class IgnoresGivenPriors(SampleVarianceGaussianNB):
    """Accepts `priors` and uses the class frequencies anyway."""

    def _priors(self, counts):
        return counts / counts.sum()


class PredictsClassIndex(SampleVarianceGaussianNB):
    """Subtle: returns the winning class's position, which is its label only for 0, 1, 2, ..."""

    def _labels(self, codes):
        return codes


class MultipliesRawDensities(SampleVarianceGaussianNB):
    """Subtle: multiplies densities, whose product underflows far out or with many columns."""

    def _log_likelihoods(self, terms):
        return np.log(np.exp(terms).prod(axis=2))


class MeanOfSquaresCancels(SampleVarianceGaussianNB):
    """Subtle: subtracts the squared mean from the mean square, which cancels far from zero."""

    def _variance(self, rows):
        variance = (rows**2).mean(axis=0) - rows.mean(axis=0) ** 2
        return np.maximum(variance, 0) * len(rows) / max(len(rows) - 1, 1)


class RemembersFittedPriors(SampleVarianceGaussianNB):
    """Subtle: stores the class frequencies in `priors`, where a second fit takes them as given."""

    def _priors(self, counts):
        self.priors = super()._priors(counts)
        return self.priors
