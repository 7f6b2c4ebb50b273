"""Density-based clustering."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree
from sklearn.base import BaseEstimator, ClusterMixin

from mlref._checks import Array, check_count, check_number, check_option, training_table

POWERS = {"euclidean": 2, "manhattan": 1, "chebyshev": np.inf}
PAIRS_AT_ONCE = 2**21
PAIRS_A_ROW = 64
SAMPLE_STEP = 64


class DBSCAN(ClusterMixin, BaseEstimator):
    r"""Grow clusters from the core rows: those with $|\{j : d(x_i, x_j) \le \varepsilon\}| \ge m$.

    Core rows within $\varepsilon$ of each other share a cluster. Any other row within
    $\varepsilon$ of a core row is a border row, and the rest are noise. Clusters are numbered in
    the order of their first core rows, and a border row joins the first that reaches it.

    Args:
        eps: $\varepsilon$.
        min_samples: $m$, which counts the row itself.
        metric: $d$: `"euclidean"`, `"manhattan"`, `"chebyshev"` or `"minkowski"`.
        p: The power in $(\sum_j |x_j - y_j|^p)^{1/p}$, for `"minkowski"` only. None is 2.

    Attributes:
        labels_: Each row's cluster, or -1 for noise.
        core_sample_indices_: The numbers of the core rows.
        components_: The core rows themselves.
    """

    def __init__(
        self,
        eps: float = 0.5,
        *,
        min_samples: int = 5,
        metric: str = "euclidean",
        p: float | None = None,
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric
        self.p = p

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Count neighbours, connect the core rows, then attach the border rows."""
        p = 2 if self.p is None else self.p
        check_number("eps", self.eps, above=0)
        check_count("min_samples", self.min_samples)
        check_option("metric", self.metric, *POWERS, "minkowski")
        check_number("p", p, least=1)
        X = training_table(self, X)
        n, pairs = len(X), _Pairs(X, self.eps, POWERS.get(self.metric, p))

        counts = 1 + sum(
            np.bincount(i, minlength=n) + np.bincount(j, minlength=n) for i, j in pairs
        )
        is_core = np.asarray(counts >= self.min_samples)

        component: Array = np.arange(n)
        contacts = []
        for i, j in pairs:
            # Links within a component found in an earlier batch tell nothing new.
            a, b, core_i, core_j = component[i], component[j], is_core[i], is_core[j]
            new = core_i & core_j & (a != b)
            links = coo_array((np.ones(new.sum()), (a[new], b[new])), shape=(n, n))
            component = connected_components(links, directed=False)[1][component]
            # A border row has fewer than `min_samples` neighbours, so these are few.
            contacts += [(i[core_j > core_i], j[core_j > core_i])]
            contacts += [(j[core_i > core_j], i[core_i > core_j])]

        labels = np.full(n, n)
        labels[is_core] = np.unique(component[is_core], return_inverse=True)[1]
        for border, core in contacts:
            np.minimum.at(labels, border, labels[core])
        self.labels_ = np.where(labels < n, labels, -1)
        self.core_sample_indices_, self.components_ = np.flatnonzero(is_core), X[is_core]
        return self


class _Pairs:
    """Each pair of rows within `eps`, in batches: there may be too many to hold at once."""

    def __init__(self, X: Array, eps: float, p: float) -> None:
        # A k-d tree subtracts coordinates before it squares them, so an offset costs no digits.
        self.tree, self.eps, self.p = KDTree(X), eps, p
        order = self.tree.indices  # Rows that are close in this order are close in space.
        counts = self.tree.query_ball_point(X[order[::SAMPLE_STEP]], eps, p, return_length=True)
        so_far = np.repeat(counts, SAMPLE_STEP)[: len(X)].cumsum()
        # Dense rows go in small batches, as the first ones leave the others little to connect.
        batch = so_far // min(PAIRS_A_ROW * len(X), PAIRS_AT_ONCE)
        self.batches = np.split(order, np.flatnonzero(np.diff(batch)) + 1)
        self.kept = list(self._search()) if so_far[-1] <= PAIRS_AT_ONCE else []

    def __iter__(self) -> Iterator[tuple[Array, Array]]:
        return iter(self.kept or self._search())

    def _search(self) -> Iterator[tuple[Array, Array]]:
        if len(self.batches) == 1:
            yield tuple(self.tree.query_pairs(self.eps, self.p, output_type="ndarray").T)
            return
        # Each batch meets only itself and the later ones, so that no pair is found twice.
        X, later = self.tree.data, self.tree.indices
        for rows in self.batches:
            tree, later = KDTree(X[rows]), later[len(rows) :]
            inside = rows[tree.query_pairs(self.eps, self.p, output_type="ndarray")]
            gaps = np.maximum(tree.mins - X[later], X[later] - tree.maxes)
            near = later[gaps.max(axis=1) <= self.eps]
            across = tree.sparse_distance_matrix(
                KDTree(X[near]), self.eps, self.p, output_type="ndarray"
            )
            yield np.r_[inside[:, 0], rows[across["i"]]], np.r_[inside[:, 1], near[across["j"]]]
