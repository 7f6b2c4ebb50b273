"""K-means with one mistake each."""

import numpy as np

from tests.variants.kmeans import LastTieKMeans, mean_row

__all__ = [
    "AssignsByManhattanDistance",
    "CentresAreMedians",
    "EmptyClusterGivesNaN",
    "ExpandedDistancesCancel",
    "InertiaSumsDistances",
    "KeepsLabelsOfLastStart",
    "PlusPlusForgetsEarlierCentres",
    "RandomStartIsPlusPlus",
    "RefitStartsFromOldCentres",
    "ToleranceIgnoresScale",
]


class AssignsByManhattanDistance(LastTieKMeans):
    """Adds absolute differences instead of squares, so a row may not go to its nearest centre."""

    def _distances(self, X, centres):
        return np.column_stack([np.abs(X - centre).sum(axis=1) for centre in centres])


class InertiaSumsDistances(LastTieKMeans):
    """Reports the sum of the distances as the inertia, instead of the sum of their squares."""

    def _inertia(self, X, centres, labels):
        return float(np.linalg.norm(X - centres[labels], axis=1).sum())


class CentresAreMedians(LastTieKMeans):
    """Moves each centre to its rows' median, which does not minimise the sum of squares."""

    def _centre(self, rows, old):
        return np.median(rows, axis=0) if len(rows) else old


class EmptyClusterGivesNaN(LastTieKMeans):
    """Subtle: takes the mean of a cluster that has no rows, which is NaN."""

    def _centre(self, rows, old):
        return mean_row(rows) if len(rows) else rows.sum(axis=0) / len(rows)


class KeepsLabelsOfLastStart(LastTieKMeans):
    """Subtle: with several starts, it keeps the best one's centres but the last one's labels."""

    def _best(self, runs):
        inertia, centres, _, steps = super()._best(runs)
        return inertia, centres, runs[-1][2], steps


class ToleranceIgnoresScale(LastTieKMeans):
    """Subtle: takes `tol` as an absolute amount, so on tiny numbers it stops after one step."""

    def _tolerance(self, X):
        return self.tol


class ExpandedDistancesCancel(LastTieKMeans):
    """Subtle: expands the squared distance as x² - 2xc + c², which cancels far from the origin."""

    def _distances(self, X, centres):
        return (X**2).sum(axis=1)[:, None] - 2 * X @ centres.T + (centres**2).sum(axis=1)


class RefitStartsFromOldCentres(LastTieKMeans):
    """Subtle: picks starting centres only if it has none, so a second fit continues the first."""

    def _start(self, X, rng):
        old = getattr(self, "cluster_centers_", None)
        if old is not None and old.shape == (self.n_clusters, X.shape[1]):
            return old
        return super()._start(X, rng)


class PlusPlusForgetsEarlierCentres(LastTieKMeans):
    """Subtle: k-means++ weighs a row by its distance from the latest centre, not the nearest."""

    def _start(self, X, rng):
        centres = super()._start(X, rng)
        if isinstance(self.init, str) and self.init == "k-means++":
            for k in range(1, len(centres)):
                gaps = ((X - centres[k - 1]) ** 2).sum(axis=1)
                centres[k] = X[rng.choice(len(X), p=gaps / gaps.sum() if gaps.any() else None)]
        return centres


class RandomStartIsPlusPlus(LastTieKMeans):
    """Subtle: accepts `init="random"`, and starts from k-means++ all the same."""

    def _start(self, X, rng):
        init = "k-means++" if isinstance(self.init, str) else self.init
        return LastTieKMeans(self.n_clusters, init)._start(X, rng)
