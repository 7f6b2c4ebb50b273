"""PCAs with one mistake each."""

import numpy as np

from tests.variants.pca import PopulationPCA

__all__ = [
    "CentresQueriesOnThemselves",
    "ForgetsToCentre",
    "FractionStopsOneShort",
    "InverseForgetsWhitening",
    "KeepsSpreadOfFirstUse",
    "RatiosOfKeptVariance",
    "RemembersComponentCount",
    "RepeatsAxisOfTiedVariance",
    "RoundsSharesToPercents",
    "SmallestComponentsFirst",
    "SubsamplesLargeData",
    "UncentredScatterCancels",
]


class ForgetsToCentre(PopulationPCA):
    """Factors the raw data, so the first component points at the mean, not along the spread."""

    def _centre(self, X):
        return super()._centre(X)[0], X


class SmallestComponentsFirst(PopulationPCA):
    """Keeps the ascending order that `eigh` returns, and so the directions of least variance."""

    def _decompose(self, centred):
        variances, axes = super()._decompose(centred)
        return variances[::-1], axes[::-1]


class RatiosOfKeptVariance(PopulationPCA):
    """Divides by the variance kept instead of the total, so the ratios always sum to one."""

    def _ratios(self, variances, k):
        return variances[:k] / variances[:k].sum()


class CentresQueriesOnThemselves(PopulationPCA):
    """Centres new rows on their own mean instead of the training mean."""

    def _project(self, X):
        return self._centre(X)[1] @ self.components_.T


class FractionStopsOneShort(PopulationPCA):
    """Subtle: given a fraction, it leaves out the very component that would reach it."""

    def _count_for_fraction(self, variances):
        return max(super()._count_for_fraction(variances) - 1, 1)


class InverseForgetsWhitening(PopulationPCA):
    """Subtle: with `whiten=True`, the inverse does not give the scores their spread back."""

    def inverse_transform(self, X):
        return np.asarray(X) @ self.components_ + self.mean_


class UncentredScatterCancels(PopulationPCA):
    """Subtle: subtracts the squared mean from `X.T @ X`, which cancels far from the origin."""

    def _centre(self, X):
        mean, centred = super()._centre(X)
        self._covariance = X.T @ X / len(X) - np.outer(mean, mean)
        return mean, centred

    def _decompose(self, centred):
        variances, axes = np.linalg.eigh(self._covariance)
        k = min(centred.shape)
        return np.maximum(variances[::-1][:k], 0), axes.T[::-1][:k]


class SubsamplesLargeData(PopulationPCA):
    """Subtle: past 200 rows of tall data, it estimates the components from the first 200 alone."""

    def _decompose(self, centred):
        return super()._decompose(centred[: max(200, centred.shape[1])])


class RemembersComponentCount(PopulationPCA):
    """Subtle: overwrites `n_components` with the count it chose, which a second fit then reuses."""

    def _count(self, variances):
        self.n_components = super()._count(variances)
        return self.n_components


class KeepsSpreadOfFirstUse(PopulationPCA):
    """Subtle: caches the whitening scales when they are first needed, and a refit keeps them."""

    def _spread(self):
        return vars(self).setdefault("_cached_spread", super()._spread())


class RepeatsAxisOfTiedVariance(PopulationPCA):
    """Subtle: looks each axis up by its variance, so tied variances get the same axis twice."""

    def _decompose(self, centred):
        variances, axes = super()._decompose(centred)
        listed = variances.tolist()
        return variances, axes[[listed.index(v) if v else i for i, v in enumerate(listed)]]


class RoundsSharesToPercents(PopulationPCA):
    """Subtle: rounds the explained shares to two decimals, so 0.946 counts as reaching 0.95."""

    def _count_for_fraction(self, variances):
        shares = np.cumsum(variances) / variances.sum()
        return int((shares.round(2) < self.n_components).sum()) + 1
