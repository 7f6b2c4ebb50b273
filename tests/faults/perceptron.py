"""Perceptrons with one mistake each."""

import numpy as np

from tests.variants.perceptron import RandomStartPerceptron

__all__ = [
    "AlwaysFitsIntercept",
    "ContinuesFromEarlierFit",
    "DropsLastPartialBatch",
    "FirstPositiveScoreWins",
    "GivesUpAfter300Epochs",
    "NeverShuffles",
    "NeverUpdatesIntercept",
    "PredictsClassIndex",
    "SeedZeroMeansNoSeed",
    "StopsWhenErrorsStall",
    "ZeroOneTargets",
]


class NeverUpdatesIntercept(RandomStartPerceptron):
    """Updates the weights but not the intercept, so the boundary cannot leave the origin."""

    def _steps(self, rows):
        steps = super()._steps(rows)
        steps[:, -1] = 0
        return steps


class ZeroOneTargets(RandomStartPerceptron):
    """Multiplies updates by targets of 0 and 1, not -1 and 1, so one class teaches it nothing."""

    def _signs(self, codes, positive):
        return (codes == positive).astype(float)


class PredictsClassIndex(RandomStartPerceptron):
    """Predicts the position of the class, 0, 1 and so on, instead of its label."""

    def predict(self, X):
        return np.searchsorted(self.classes_, super().predict(X))


class AlwaysFitsIntercept(RandomStartPerceptron):
    """Subtle: learns an intercept even with `fit_intercept=False`."""

    def _bias_input(self):
        return 1.0


class StopsWhenErrorsStall(RandomStartPerceptron):
    """Subtle: gives up after five epochs without fewer mistakes, though it would still converge."""

    def _finished(self, errors):
        stalled = len(errors) > 5 and min(errors[-5:]) >= min(errors[:-5])
        return stalled or super()._finished(errors)


class FirstPositiveScoreWins(RandomStartPerceptron):
    """Subtle: among three or more classes, picks the first positive score, not the highest."""

    def _best(self, scores):
        return (scores > 0).argmax(axis=1)


class DropsLastPartialBatch(RandomStartPerceptron):
    """Subtle: reads the data in batches of 64 and never sees the rows after the last full one."""

    def _order(self, n, rng):
        return super()._order(n - n % 64 if n > 64 else n, rng)


class SeedZeroMeansNoSeed(RandomStartPerceptron):
    """Subtle: tests the seed for truth, so `random_state=0` gives a different model each time."""

    def _generator(self):
        return np.random.default_rng(self.random_state or None)


class ContinuesFromEarlierFit(RandomStartPerceptron):
    """Subtle: a second fit starts from the first fit's weights instead of afresh."""

    def _start(self, X, count, rng):
        fresh = super()._start(X, count, rng)
        if hasattr(self, "coef_") and self.coef_.shape == (count, X.shape[1]):
            return np.column_stack([self.coef_, self.intercept_])
        return fresh


class GivesUpAfter300Epochs(RandomStartPerceptron):
    """Subtle: has a limit of its own on the epochs, which only a narrow margin reaches."""

    def _finished(self, errors):
        return len(errors) == 300 or super()._finished(errors)


class NeverShuffles(RandomStartPerceptron):
    """Subtle: accepts `shuffle`, but always takes the rows in order."""

    def _order(self, n, rng):
        return np.arange(n)
