"""DBSCANs with one mistake each."""

import numpy as np

from tests.variants.dbscan import NearestCoreDBSCAN

__all__ = [
    "BorderJoinsNearestByEuclid",
    "BorderRowsStayNoise",
    "CountsNeighboursInAByte",
    "DuplicatesAreNotNeighbours",
    "GrowsThroughBorderRows",
    "MinkowskiIgnoresP",
    "SearchesOnlyWithinBlock",
    "SquaredDistanceAgainstEps",
    "StopsAtFirstNeighbours",
    "SubtractsUnsignedIntegers",
]


class BorderRowsStayNoise(NearestCoreDBSCAN):
    """Labels only the core rows, so rows at a cluster's edge are left as noise."""

    def _attach_borders(self, labels, near, core, distances):
        return labels


class SquaredDistanceAgainstEps(NearestCoreDBSCAN):
    """Leaves out the distance's root, but does not raise `eps` to the same power."""

    def _distances(self, X, p):
        distances, radius = super()._distances(X, p)
        return distances, radius if p == np.inf else radius * float(self.eps) ** (1 - p)


class StopsAtFirstNeighbours(NearestCoreDBSCAN):
    """Never visits the neighbours of neighbours, so a long cluster falls into pieces."""

    def _reach(self, row, near, core):
        return near[row]


class GrowsThroughBorderRows(NearestCoreDBSCAN):
    """Subtle: keeps searching from border rows, so two clusters that share one are merged."""

    def _reach(self, row, near, core):
        return super()._reach(row, near, near[core].any(axis=0))


class DuplicatesAreNotNeighbours(NearestCoreDBSCAN):
    """Subtle: takes any row at distance zero for the row itself, so duplicates count once."""

    def _near(self, distances, radius):
        return (distances <= radius) & ((distances > 0) | np.eye(len(distances), dtype=bool))


class MinkowskiIgnoresP(NearestCoreDBSCAN):
    """Subtle: with `metric="minkowski"`, it measures Euclidean distance whatever `p` is."""

    def _power(self):
        return 2 if self.metric == "minkowski" else super()._power()


class SubtractsUnsignedIntegers(NearestCoreDBSCAN):
    """Subtle: subtracts in the input's own type, where uint8 makes 0 - 1 into 255."""

    def _gaps(self, column):
        return np.abs(column[:, None] - column).astype(float)


class SearchesOnlyWithinBlock(NearestCoreDBSCAN):
    """Subtle: works in blocks of 256 rows, and misses neighbours that lie in another block."""

    def _near(self, distances, radius):
        block = np.arange(len(distances)) // 256
        return super()._near(distances, radius) & (block[:, None] == block)


class CountsNeighboursInAByte(NearestCoreDBSCAN):
    """Subtle: counts neighbours in uint8, so a row with 256 of them seems to have none."""

    def _core(self, near):
        return near.sum(axis=1) % 256 >= self.min_samples


class BorderJoinsNearestByEuclid(NearestCoreDBSCAN):
    """Subtle: a border row joins the core row that is nearest as the crow flies, on any metric."""

    def fit(self, X, y=None):
        self._straight = self._distances(np.asarray(X), 2)[0]
        return super().fit(X)

    def _attach_borders(self, labels, near, core, distances):
        nearest = np.where(core, self._straight, np.inf).argmin(axis=1)
        return np.where(~core & (near & core).any(axis=1), labels[nearest], labels)
