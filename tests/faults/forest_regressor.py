"""Random forest regressors with one mistake each."""

import numpy as np

from tests.variants.forest_regressor import RepeatedRowsForestRegressor

__all__ = [
    "AlwaysBootstraps",
    "AveragesInFloat32",
    "CountsUnsplitTreesInImportances",
    "ForgetsToPassLeafSize",
    "KeepsTreesOfEarlierFits",
    "RepeatsAfterSixteenTrees",
    "ResamplesRowsButNotTargets",
    "ReseedsForEveryTree",
    "RoundsToDrawRows",
    "TakesMedianOfTrees",
]


class TakesMedianOfTrees(RepeatedRowsForestRegressor):
    """Predicts the median of the trees' answers instead of their mean."""

    def _combine(self, answers):
        return np.median(answers, axis=0)


class ResamplesRowsButNotTargets(RepeatedRowsForestRegressor):
    """Resamples `X` and leaves `y` as it was, so each tree learns from mismatched pairs."""

    def _fit_tree(self, settings, X, y, rows):
        return super()._fit_tree(settings, X[rows], y, np.arange(len(y)))


class AlwaysBootstraps(RepeatedRowsForestRegressor):
    """Accepts `bootstrap=False` and resamples the rows anyway."""

    def _draw(self, n, rng):
        return rng.integers(n, size=n)


class ForgetsToPassLeafSize(RepeatedRowsForestRegressor):
    """Accepts `min_samples_leaf` but never hands it to the trees."""

    def _settings(self, rng):
        return super()._settings(rng) | {"min_samples_leaf": 1}


class ReseedsForEveryTree(RepeatedRowsForestRegressor):
    """Subtle: seeds the generator inside the loop, so given a seed all trees draw the same rows."""

    def _draw(self, n, rng):
        return super()._draw(n, self._generator())


class KeepsTreesOfEarlierFits(RepeatedRowsForestRegressor):
    """Subtle: never empties its list of trees, so a second fit still averages in the first's."""

    def fit(self, X, y):
        earlier = getattr(self, "estimators_", [])
        super().fit(X, y)
        self.estimators_ = earlier + self.estimators_
        return self


class CountsUnsplitTreesInImportances(RepeatedRowsForestRegressor):
    """Subtle: averages in the zeros of trees that never split, so importances sum to under one."""

    def _importances(self):
        return np.mean([tree.feature_importances_ for tree in self.estimators_], axis=0)


class AveragesInFloat32(RepeatedRowsForestRegressor):
    """Subtle: gathers the trees' answers in float32, which blurs targets far from zero."""

    def _answers(self, X):
        return super()._answers(X).astype(np.float32).astype(float)


class RoundsToDrawRows(RepeatedRowsForestRegressor):
    """Subtle: rounds a uniform number to draw a row, so the first and last get half the chance."""

    def _draw(self, n, rng):
        return np.rint(rng.uniform(0, n - 1, n)).astype(int) if self.bootstrap else np.arange(n)


class RepeatsAfterSixteenTrees(RepeatedRowsForestRegressor):
    """Subtle: has a seed for each of 16 workers and not for each tree, so later trees repeat."""

    def _grow(self, X, y):
        super()._grow(X, y)
        for grown in (self.estimators_, self.estimators_samples_):
            grown[:] = [grown[number % 16] for number in range(len(grown))]
