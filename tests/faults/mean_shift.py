"""Mean shifts with one mistake each."""

import numpy as np

from tests.variants.mean_shift import LockstepMeanShift, distances_between

__all__ = [
    "AveragesMergedModes",
    "IgnoresClusterAll",
    "MergesOnlyEqualModes",
    "RemembersEstimatedBandwidth",
    "SeedsFromFirstRowsOnly",
    "ShiftsOnlyOnce",
    "SquaredDistanceAgainstBandwidth",
    "StopsAtAbsoluteDistance",
    "WindowHoldsAtMost128Rows",
]


class ShiftsOnlyOnce(LockstepMeanShift):
    """Moves each seed a single step, so a centre need not be the mean of its own window."""

    def _still_moving(self, before, after, window_changed):
        return np.zeros_like(window_changed)


class MergesOnlyEqualModes(LockstepMeanShift):
    """Removes only exact duplicates, so centres may lie within a bandwidth of each other."""

    def _merge(self, modes):
        return np.unique(modes, axis=0)


class SquaredDistanceAgainstBandwidth(LockstepMeanShift):
    """Compares squared distances with a bandwidth that is not squared."""

    def _windows(self, points, X):
        return distances_between(points, X) ** 2 <= self.bandwidth_


class AveragesMergedModes(LockstepMeanShift):
    """Subtle: replaces nearby modes by their average, which is not itself a mode."""

    def _merge(self, modes):
        kept = super()._merge(modes)
        owner = distances_between(modes, kept).argmin(axis=1)
        return np.array([modes[owner == k].mean(axis=0) for k in range(len(kept))])


class IgnoresClusterAll(LockstepMeanShift):
    """Subtle: with `cluster_all=False`, rows outside every centre's window still get a cluster."""

    def _labels(self, X):
        return self._nearest(X)


class StopsAtAbsoluteDistance(LockstepMeanShift):
    """Subtle: stops once a step is below 1e-6, which on tiny numbers is true of the first step."""

    def _still_moving(self, before, after, window_changed):
        return window_changed & (np.linalg.norm(after - before, axis=1) > 1e-6)


class SeedsFromFirstRowsOnly(LockstepMeanShift):
    """Subtle: starts from the first 100 rows alone, and misses a group that comes after them."""

    def _seeds(self, X):
        return X[:100]


class RemembersEstimatedBandwidth(LockstepMeanShift):
    """Subtle: overwrites `bandwidth=None` with its estimate, which a second fit then reuses."""

    def _bandwidth(self, X):
        self.bandwidth = super()._bandwidth(X)
        return self.bandwidth


class WindowHoldsAtMost128Rows(LockstepMeanShift):
    """Subtle: its neighbour search returns the first 128 rows that it finds, and no more."""

    def _windows(self, points, X):
        windows = super()._windows(points, X)
        return windows & (windows.cumsum(axis=1) <= 128)
