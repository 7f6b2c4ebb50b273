"""Mean shift clustering."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin

from mlref._checks import (
    Array,
    check_count,
    check_number,
    check_option,
    query_table,
    training_table,
)
from mlref._distances import blocks, nearest, squared_distances

NEIGHBOUR_SHARE = 0.3
# A point whose window stays the same moves only by rounding: far less than this many bandwidths.
AT_REST = np.finfo(float).eps ** 0.5


class MeanShift(ClusterMixin, BaseEstimator):
    r"""Climb from each row to a mode, by steps $c \leftarrow \text{mean}\{x : \|x - c\| \le h\}$.

    Of modes within $h$ of each other, the one with more rows in its window is kept; on a tie, the
    last in the order of coordinates. Each row goes to its nearest centre, the first on a tie.

    Args:
        bandwidth: $h$. If None, the mean radius at which a row's window holds 30% of the rows.
        cluster_all: If False, a row that is farther than $h$ from every centre is labelled -1.
        max_iter: The most steps from one row.

    Attributes:
        cluster_centers_: The modes that were kept, densest first.
        labels_: Each training row's centre.
        bandwidth_: $h$, as given or estimated.
        n_iter_: The number of steps in the longest climb.
    """

    def __init__(
        self, *, bandwidth: float | None = None, cluster_all: bool = True, max_iter: int = 300
    ) -> None:
        self.bandwidth = bandwidth
        self.cluster_all = cluster_all
        self.max_iter = max_iter

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Climb from all the rows at once, then thin out the modes."""
        if self.bandwidth is not None:
            check_number("bandwidth", self.bandwidth, above=0)
        check_option("cluster_all", self.cluster_all, True, False)
        check_count("max_iter", self.max_iter)
        X = training_table(self, X)
        h = self.bandwidth_ = float(self.bandwidth or _estimate_bandwidth(X))

        # Measured from one of the rows, sums lose no digits to an offset.
        modes, counts, self.n_iter_ = _climb(X - X[0], h, self.max_iter)
        modes = modes[np.lexsort([*modes.T[::-1], counts])[::-1]]
        centres = []
        while len(modes):
            centres.append(modes[0] + X[0])
            modes = modes[squared_distances(modes[:1], modes)[0] > h**2]

        self.cluster_centers_ = np.array(centres)
        labels, squares = nearest(X, self.cluster_centers_)
        # An estimate of zero makes every row a centre, and only rounding could orphan one.
        self.labels_ = labels if self.cluster_all or not h else np.where(squares > h**2, -1, labels)
        return self

    def predict(self, X: ArrayLike) -> Array:
        """The number of the nearest centre, however far that is."""
        return nearest(query_table(self, X), self.cluster_centers_)[0]


def _estimate_bandwidth(X: Array) -> float:
    rank = max(int(NEIGHBOUR_SHARE * len(X)), 1) - 1  # The row itself has rank 0.
    parts = (squared_distances(X[block], X) for block in blocks(len(X), len(X)))
    return float(sum(np.sqrt(np.partition(part, rank)[:, rank]).sum() for part in parts) / len(X))


def _climb(X: Array, h: float, max_iter: int) -> tuple[Array, Array, int]:
    """Where the rows end up, how many rows are in the window of each, and the number of steps."""
    modes: list[Array] = []
    points, sizes = X, []
    while len(points):
        # Points that have met stay together, so one climbs for all. This also sorts them.
        points = np.unique(points, axis=0)
        means, counts = _window_means(X, points, h)
        is_last = len(modes) + 1 == max_iter
        done = is_last | (abs(means - points).max(axis=1) <= AT_REST * h)
        modes.append(means[done])
        sizes.append(counts[done])
        points = means[~done]
    return np.concatenate(modes), np.concatenate(sizes), len(modes)


def _window_means(X: Array, points: Array, h: float) -> tuple[Array, Array]:
    """The mean and the number of the rows within `h` of each point."""
    means, counts = points.copy(), np.empty(len(points))
    for block in blocks(len(points), len(X)):
        # The points are sorted by their first column, so a block reaches only a slab of the rows.
        first = points[block, 0]
        slab = X[(first[0] - X[:, 0] <= h) & (X[:, 0] - first[-1] <= h)]
        window = (squared_distances(points[block], slab) <= h**2).astype(float)
        counts[block] = window.sum(axis=1)
        # A window narrower than rounding can be empty. Its point stays where it is.
        sizes = counts[block, None]
        np.divide(window @ slab, sizes, out=means[block], where=sizes > 0)
    return means, counts
