"""Support vector regressors with one mistake each."""

import numpy as np

from tests.variants.svr import ActiveSetSVR

__all__ = [
    "EpsilonIsWholeWidth",
    "InterceptIgnoresEpsilon",
    "KeepsOnlyPositiveDuals",
    "MeanWithoutVectors",
    "NoInterceptWithoutVectors",
    "PolynomialIgnoresCoef0",
    "RoundsTargetsToFloat32",
    "ScalesGammaByDeviation",
    "TrainsOnFirstRowsOnly",
]


class EpsilonIsWholeWidth(ActiveSetSVR):
    """Makes the whole tube `epsilon` wide, when it should reach `epsilon` on either side."""

    def _edges(self, y):
        return np.concatenate([y - self.epsilon / 2, y + self.epsilon / 2])


class KeepsOnlyPositiveDuals(ActiveSetSVR):
    """Keeps only rows with a positive dual, and so loses the support vectors below the tube."""

    def _supports(self, duals):
        return duals > 0


class InterceptIgnoresEpsilon(ActiveSetSVR):
    """Sets the intercept so that the fit passes through a support vector, not `epsilon` from it."""

    def _intercept(self, wanted, a, floor):
        return floor + self.epsilon if a.any() else floor


class ScalesGammaByDeviation(ActiveSetSVR):
    """Works out `gamma="scale"` from the standard deviation instead of the variance."""

    def _variance(self, X):
        return np.sqrt(super()._variance(X))


class PolynomialIgnoresCoef0(ActiveSetSVR):
    """Subtle: leaves `coef0` out of the polynomial kernel, which the default of zero hides."""

    def _polynomial(self, products):
        return (self._gamma * products) ** self.degree


class NoInterceptWithoutVectors(ActiveSetSVR):
    """Subtle: when all the targets fit inside the tube, it leaves the intercept at zero."""

    def fit(self, X, y):
        super().fit(X, y)
        if not len(self.support_):
            self._level, self.intercept_ = 0.0, np.zeros(1)
        return self


class RoundsTargetsToFloat32(ActiveSetSVR):
    """Subtle: rounds the targets to float32, which erases their differences far from zero."""

    def fit(self, X, y):
        return super().fit(X, np.asarray(y, dtype=np.float32))


class TrainsOnFirstRowsOnly(ActiveSetSVR):
    """Subtle: has room in its kernel cache for 128 rows, and never optimises the later ones."""

    def _solve(self, K, targets, low, high):
        cached = np.tile(np.arange(len(K) // 2) < 128, 2)
        return super()._solve(K, targets, low * cached, high * cached)


class MeanWithoutVectors(ActiveSetSVR):
    """Subtle: with no support vectors it predicts the mean, which can leave a row off the tube."""

    def fit(self, X, y):
        super().fit(X, y)
        if not len(self.support_):
            self._level = np.mean(y, dtype=float)
            self.intercept_ = np.array([self._level])
        return self
