"""Correct k-means: Lloyd's steps that leave empty clusters be, and Hartigan's single moves."""

import numpy as np

__all__ = ["LastTieKMeans", "hartigan_kmeans"]


def squared_distances(X, centres):
    return np.column_stack([((X - centre) ** 2).sum(axis=1) for centre in centres])


def mean_row(rows):
    """Measured from the first row, so that an offset costs no digits."""
    return rows[0] + (rows - rows[0]).mean(axis=0)


class LastTieKMeans:
    """Gives a tied row to the last centre, and leaves an empty cluster's centre where it is."""

    def __init__(
        self,
        n_clusters=8,
        init="k-means++",
        n_init="auto",
        max_iter=300,
        tol=1e-4,
        random_state=None,
    ):
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.random_state = random_state

    def fit(self, X, y=None):
        X = self._read(X)
        if not 1 <= self.n_clusters <= len(X):
            raise ValueError(f"n_clusters must be between 1 and {len(X)}")
        rng = np.random.default_rng(self.random_state)
        starts = self.n_init if isinstance(self.init, str) and self.n_init != "auto" else 1
        runs = [self._run(X, self._start(X, rng)) for _ in range(starts)]
        self.inertia_, self.cluster_centers_, self.labels_, self.n_iter_ = self._best(runs)
        return self

    def predict(self, X):
        return self._assign(self._read(X), self.cluster_centers_)

    def fit_predict(self, X, y=None):
        return self.fit(X).labels_

    def transform(self, X):
        return np.sqrt(squared_distances(self._read(X), self.cluster_centers_))

    def fit_transform(self, X, y=None):
        return self.fit(X).transform(X)

    def score(self, X, y=None):
        return -self._inertia(self._read(X), self.cluster_centers_, self.predict(X))

    def _read(self, X):
        return np.array(X, dtype=float, order="C")

    def _start(self, X, rng):
        if callable(self.init):
            raise NotImplementedError("a function as init")
        if not isinstance(self.init, str):
            centres = self._read(self.init)
            if centres.shape != (self.n_clusters, X.shape[1]):
                raise ValueError("init needs a row for each cluster")
            return centres
        if self.init == "random":
            return X[rng.permutation(len(X))[: self.n_clusters]]
        if self.init != "k-means++":
            raise NotImplementedError(f"init={self.init!r}")
        chosen, gaps = [rng.integers(len(X))], np.inf
        while len(chosen) < self.n_clusters:
            gaps = np.minimum(gaps, ((X - X[chosen[-1]]) ** 2).sum(axis=1))
            chosen.append(rng.choice(len(X), p=gaps / gaps.sum() if gaps.any() else None))
        return X[chosen]

    def _run(self, X, centres):
        """Step until the next step would be within the tolerance."""
        tolerance = self._tolerance(X)
        means = self._means(X, self._assign(X, centres), centres)
        steps = 0
        while True:
            centres, steps = means, steps + 1
            labels = self._assign(X, centres)
            means = self._means(X, labels, centres)
            if steps >= self.max_iter or ((means - centres) ** 2).sum() <= tolerance:
                return self._inertia(X, centres, labels), centres, labels, steps

    def _tolerance(self, X):
        return self.tol * (X - X[0]).var(axis=0).mean()

    def _distances(self, X, centres):
        return squared_distances(X, centres)

    def _assign(self, X, centres):
        return len(centres) - 1 - self._distances(X, centres)[:, ::-1].argmin(axis=1)

    def _means(self, X, labels, centres):
        return np.array([self._centre(X[labels == k], old) for k, old in enumerate(centres)])

    def _centre(self, rows, old):
        return mean_row(rows) if len(rows) else old

    def _inertia(self, X, centres, labels):
        return float(((X - centres[labels]) ** 2).sum())

    def _best(self, runs):
        return min(runs, key=lambda run: run[0])


def hartigan_kmeans(X, queries, *, n_clusters, random_state=None):
    """Starts from rows far apart, then moves one row at a time while that lowers the inertia."""
    X, queries = np.array(X, dtype=float, order="C"), np.array(queries, dtype=float, order="C")
    if not 1 <= n_clusters <= len(X):
        raise ValueError(f"n_clusters must be between 1 and {len(X)}")
    Z, rows = X - X[-1], np.arange(len(X))
    seeds = [np.random.default_rng(random_state).integers(len(Z))]
    while len(seeds) < n_clusters:
        seeds.append(squared_distances(Z, Z[seeds]).min(axis=1).argmax())
    centres = Z[seeds]
    distances = squared_distances(Z, centres)
    labels = distances.argmin(axis=1)
    changed, visited = np.unique(labels), set()
    # A labelling comes round again only when rounding makes a tie look like a gain.
    while labels.tobytes() not in visited:
        visited.add(labels.tobytes())
        for k in changed:
            centres[k] = mean_row(Z[labels == k])
        distances[:, changed] = squared_distances(Z, centres[changed])
        sizes = np.bincount(labels, minlength=n_clusters)
        saved = distances[rows, labels] * (sizes / np.maximum(sizes - 1, 1))[labels]
        gains = saved[:, None] - distances * (sizes / (sizes + 1))
        gains[rows, labels] = 0
        row, k = divmod(gains.argmax(), n_clusters)
        if gains[row, k] > 0:
            changed, labels[row] = [labels[row], k], k
    for k in changed:  # The move that closed a cycle has not reached the centres yet.
        centres[k] = mean_row(Z[labels == k])
    centres += X[-1]
    return {
        "cluster_centers_": centres,
        "labels_": labels,
        "predict": squared_distances(queries, centres).argmin(axis=1),
    }
