"""Support vector classifiers with one mistake each."""

import warnings

import numpy as np

from tests.variants.svc import ActiveSetSVC, ConvergenceWarning

__all__ = [
    "AveragesInterceptOverAllVectors",
    "DividesCByRowCount",
    "DropsSmallDuals",
    "ExpandsSquaredDistance",
    "GammaMultipliesCoef0",
    "HalvesRbfExponent",
    "RemembersScaledGamma",
    "SumsMarginsInsteadOfVotes",
    "WarnsAfterOneStep",
]


class DividesCByRowCount(ActiveSetSVC):
    """Bounds the duals by `C` over the number of rows, as if the hinge loss were averaged."""

    def _box(self, n):
        return self.C / n


class HalvesRbfExponent(ActiveSetSVC):
    """Keeps the Gaussian's factor of one half in the RBF kernel, though `gamma` includes it."""

    def _squared_distances(self, A, B):
        return super()._squared_distances(A, B) / 2


class AveragesInterceptOverAllVectors(ActiveSetSVC):
    """Averages the intercept over all support vectors, though those at `C` are off the margin."""

    def _intercept(self, wanted, a, floor):
        return wanted[a != 0].mean()


class GammaMultipliesCoef0(ActiveSetSVC):
    """Subtle: misplaces a bracket in the polynomial kernel, so `gamma` scales `coef0` too."""

    def _polynomial(self, products):
        return (self._gamma * (products + self.coef0)) ** self.degree


class SumsMarginsInsteadOfVotes(ActiveSetSVC):
    """Subtle: picks among three or more classes by total margin, which can overrule the vote."""

    def predict(self, X):
        return self.classes_[self._margins(self._values(X)).argmax(axis=1)]


class DropsSmallDuals(ActiveSetSVC):
    """Subtle: discards duals under 1e-5 as noise, though a large kernel makes them all tiny."""

    def _supports(self, duals):
        return (np.abs(duals) > 1e-5).any(axis=0)


class ExpandsSquaredDistance(ActiveSetSVC):
    """Subtle: expands the RBF distance into dot products, which cancel far from the origin."""

    def _squared_distances(self, A, B):
        return np.maximum((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T, 0)


class RemembersScaledGamma(ActiveSetSVC):
    """Subtle: overwrites `gamma="scale"` with its value, which a second fit then reuses."""

    def _choose_gamma(self, X):
        self.gamma = super()._choose_gamma(X)
        return self.gamma


class WarnsAfterOneStep(ActiveSetSVC):
    """Moves one pair of weights and then warns, however easy the problem is."""

    def _solve(self, K, targets, low, high):
        warnings.warn("the solver did not converge", ConvergenceWarning, stacklevel=2)
        a = np.zeros(len(K))
        a[[high.argmax(), low.argmin()]] = high.max(), low.min()
        return a, 0.0
