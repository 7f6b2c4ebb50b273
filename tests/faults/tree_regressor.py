"""Regression trees with one mistake each."""

import numpy as np

from tests.variants.tree_regressor import BreadthFirstTreeRegressor

__all__ = [
    "CallsSmallVariancePure",
    "CountsRootAsDepthOne",
    "LeavesPredictMedian",
    "MaximisesGapBetweenMeans",
    "NeedsOneRowMoreInLeaves",
    "NeverTriesLastColumn",
    "SplitsLargeNodesOnSample",
    "SumsOfSquaresCancel",
]


class LeavesPredictMedian(BreadthFirstTreeRegressor):
    """Splits by squared error but predicts each leaf's median, which does not minimise it."""

    def _value(self, targets):
        return np.median(targets)


class MaximisesGapBetweenMeans(BreadthFirstTreeRegressor):
    """Picks the cut whose sides' means differ most, ignoring their sizes, so it peels outliers."""

    def _gains(self, ordered, n_left, n_right):
        return super()._gains(ordered, n_left, n_right) / (n_left * n_right)


class CountsRootAsDepthOne(BreadthFirstTreeRegressor):
    """Starts counting depth at one, so the tree stops a level short of `max_depth`."""

    def _may_split(self, residuals, depth):
        return super()._may_split(residuals, depth + 1)


class NeverTriesLastColumn(BreadthFirstTreeRegressor):
    """Skips the last of several columns, as if it still held the target."""

    def _split(self, X, residuals, rng):
        return super()._split(X[:, : max(1, X.shape[1] - 1)], residuals, rng)


class NeedsOneRowMoreInLeaves(BreadthFirstTreeRegressor):
    """Subtle: given a `min_samples_leaf` above one, it refuses leaves of exactly that size."""

    def _large_enough(self, n_left, n_right):
        return (self._least_leaf == 1) | (np.minimum(n_left, n_right) > self._least_leaf)


class CallsSmallVariancePure(BreadthFirstTreeRegressor):
    """Subtle: treats a variance under 1e-12 as zero, so it never splits targets in tiny units."""

    def _may_split(self, residuals, depth):
        return super()._may_split(residuals, depth) and residuals.var() >= 1e-12


class SumsOfSquaresCancel(BreadthFirstTreeRegressor):
    """Subtle: scores cuts by raw sums of squares, which cancel when the targets are far from 0."""

    def _residuals(self, targets):
        self._mean = targets.mean()
        return super()._residuals(targets)

    def _gains(self, ordered, n_left, n_right):
        raw = ordered + self._mean
        sums = raw.cumsum(axis=0)
        explained = sums[:-1] ** 2 / n_left + (sums[-1] - sums[:-1]) ** 2 / n_right
        return explained - (raw**2).sum(axis=0)


class SplitsLargeNodesOnSample(BreadthFirstTreeRegressor):
    """Subtle: chooses the cut of a node with over 128 rows from its first 128 alone."""

    def _split(self, X, residuals, rng):
        split = super()._split(X[:128], residuals[:128], rng)
        return split or super()._split(X, residuals, rng)
