"""k-means clustering."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils import check_array

from mlref._centring import centre
from mlref._checks import (
    Array,
    check_count,
    check_number,
    check_option,
    query_table,
    training_table,
)
from mlref._distances import blocks, nearest, squared_distances
from mlref._random import generator


class KMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, BaseEstimator):
    r"""Place $k$ centres so that the inertia $\sum_i \min_j \|x_i - c_j\|^2$ is locally least.

    A row that is equally near two centres goes to the first. A centre without rows moves to the
    row that is farthest from its own.

    Args:
        n_clusters: $k$.
        init: Start from `"k-means++"` rows, from `"random"` rows, or from an array of centres.
        n_init: Keep the best of this many starts. `"auto"` is ten if they are random, else one.
        max_iter: The most steps from one start.
        tol: Stop once $\sum_j \|\Delta c_j\|^2$ is at most this times the columns' mean variance.
        random_state: The seed for the starts.

    Attributes:
        cluster_centers_: $c_j$, a centre in each row.
        labels_: Each training row's nearest centre.
        inertia_: The sum of the squared distances to those.
        n_iter_: The number of steps from the best start.
    """

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: str | ArrayLike = "k-means++",
        n_init: Any = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        random_state: Any = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Run Lloyd's algorithm from each start, and keep the least inertia."""
        check_count("n_clusters", self.n_clusters)
        check_count("max_iter", self.max_iter)
        check_number("tol", self.tol, least=0)
        X = training_table(self, X)
        if len(X) < self.n_clusters:
            raise ValueError(f"n_clusters is {self.n_clusters}, but n_samples={len(X)}.")
        mean, centred = centre(X)  # Sums of rows far from the origin would lose digits.
        runs = (_lloyd(centred, c, self.max_iter, self.tol) for c in self._starts(centred, mean))
        # Label with the very centres that `predict` will use, so that the two always agree.
        ends = ((c + mean, steps, *nearest(X, c + mean)) for c, steps in runs)
        best = min(ends, key=lambda end: end[-1].sum())
        self.cluster_centers_, self.n_iter_, self.labels_, squares = best
        self.inertia_, self._n_features_out = float(squares.sum()), self.n_clusters
        return self

    def _starts(self, X: Array, mean: Array) -> list[Array]:
        k, rng = self.n_clusters, generator(self.random_state)
        if self.n_init != "auto":
            check_count("n_init, unless it is 'auto',", self.n_init)
        if not isinstance(self.init, str):
            if np.shape(self.init) != (k, X.shape[1]):
                raise ValueError(f"init has shape {np.shape(self.init)}, not {k, X.shape[1]}.")
            return [check_array(self.init, dtype=np.float64, input_name="init") - mean]
        check_option("init", self.init, "k-means++", "random")
        if self.init == "random":
            count = 10 if self.n_init == "auto" else self.n_init
            return [X[rng.choice(len(X), k, replace=False)] for _ in range(count)]
        return [_plus_plus(X, k, rng) for _ in range(1 if self.n_init == "auto" else self.n_init)]

    def predict(self, X: ArrayLike) -> Array:
        """The number of the nearest centre."""
        return nearest(query_table(self, X), self.cluster_centers_)[0]

    def transform(self, X: ArrayLike) -> Array:
        """The distance to each centre."""
        return np.sqrt(squared_distances(query_table(self, X), self.cluster_centers_))

    def score(self, X: ArrayLike, y: None = None) -> float:
        """Minus the inertia of these rows."""
        return -float(nearest(query_table(self, X), self.cluster_centers_)[1].sum())


def _plus_plus(X: Array, k: int, rng: np.random.Generator) -> Array:
    """Draw a few rows in proportion to their squared distance from the centres; add the best."""
    chosen = [rng.integers(len(X))]
    squares = squared_distances(X[chosen], X)[0]
    for draws in rng.random((k - 1, 2 + int(np.log(k)))):
        running = squares.cumsum()
        candidates = running[:-1].searchsorted(draws * running[-1], side="right")
        outcomes = np.minimum(squares, squared_distances(X[candidates], X))
        best = outcomes.sum(axis=1).argmin()
        chosen.append(candidates[best])
        squares = outcomes[best]
    return X[chosen]


def _lloyd(X: Array, centres: Array, max_iter: int, tol: float) -> tuple[Array, int]:
    """Assign each centred row to its nearest centre, move each centre to its rows' mean; repeat."""
    k, variance = len(centres), np.vdot(X, X) / X.size
    labels, lead = np.zeros(len(X), np.intp), np.zeros(len(X))
    sums, counts = np.zeros_like(centres), np.zeros((k, 1))
    sums[0], counts[0] = np.ones(len(X)) @ X, len(X)
    for step in range(1, max_iter + 1):  # noqa: B007 (it is returned)
        # Most rows need no second look: their centre led the next by more than the two have moved.
        unsure = np.flatnonzero(lead <= 0)
        for rows in (unsure[block] for block in blocks(len(unsure), k)):
            new, lead[rows] = _nearest_and_lead(X.take(rows, axis=0), centres)
            # Only the rows that change cluster change the sums: +1 on joining, -1 on leaving.
            changed = new != labels[rows]
            rows, new, clusters = rows[changed], new[changed], np.arange(k)[:, None]
            flow = (clusters == new).astype(float) - (clusters == labels[rows])
            sums += flow @ X.take(rows, axis=0)
            counts += flow.sum(axis=1, keepdims=True)
            labels[rows] = new

        means = np.divide(sums, counts, out=centres.copy(), where=counts > 0)
        if not counts.all():
            squares = ((X - means[labels]) ** 2).sum(axis=1)
            for empty, row in zip(np.flatnonzero(counts == 0), np.argsort(-squares)):
                # If every row is on a centre but for rounding, centres would swap for ever.
                if squares[row] > variance * np.finfo(float).eps:
                    means[empty] = X[row]

        moves, centres = ((means - centres) ** 2).sum(axis=1), means
        if moves.sum() <= tol * variance:
            break
        lead -= (np.sqrt(moves) + np.sqrt(moves.max()))[labels]
    return centres, step


def _nearest_and_lead(X: Array, centres: Array) -> tuple[Array, Array]:
    """Each row's nearest centre, and how much farther away the next is."""
    squares = squared_distances(centres, X)
    labels, least = squares.argmin(axis=0), squares.min(axis=0)
    squares[labels, np.arange(len(X))] = np.inf
    return labels, np.sqrt(squares.min(axis=0)) - np.sqrt(least)
