"""Correct mean shifts: one labels a row by its nearest centre, one by the mode it climbs to."""

import numpy as np

__all__ = ["LockstepMeanShift", "basin_mean_shift"]


def distances_between(A, B):
    squares = np.zeros((len(A), len(B)))
    for a, b in zip(A.T, B.T, strict=True):
        gaps = a[:, None] - b
        squares += np.square(gaps, out=gaps)
    return np.sqrt(squares)


class LockstepMeanShift:
    """Moves all seeds together until they stand still, and numbers the weakest mode first."""

    def __init__(self, bandwidth=None, cluster_all=True, max_iter=300):
        self.bandwidth = bandwidth
        self.cluster_all = cluster_all
        self.max_iter = max_iter

    def fit(self, X, y=None):
        X = self._read(X)
        self.bandwidth_ = self._bandwidth(X)
        if self.bandwidth_ <= 0:
            raise ValueError("the bandwidth must be positive")
        # Measured from a row, an offset costs no digits.
        shifted = X - X[0]
        modes, self.n_iter_ = self._climb(self._seeds(shifted), shifted)
        support = self._windows(modes, shifted).sum(axis=1)
        self.cluster_centers_ = self._merge(modes[np.argsort(-support, kind="stable")])[::-1] + X[0]
        self.labels_ = self._labels(X)
        return self

    def predict(self, X):
        return self._nearest(self._read(X))

    def fit_predict(self, X, y=None):
        return self.fit(X).labels_

    def _read(self, X):
        return np.array(X, dtype=float, order="C")

    def _bandwidth(self, X):
        """If none is given, the mean radius that holds three tenths of the rows."""
        if self.bandwidth is not None:
            return float(self.bandwidth)
        distances = np.sort(distances_between(X, X), axis=1)
        radius = distances[:, max(len(X) * 3 // 10 - 1, 0)].mean()
        if radius > 0:
            return radius
        return distances[distances > 0].min() / 2 if distances.any() else 1.0

    def _seeds(self, X):
        return X

    def _windows(self, points, X):
        return distances_between(points, X) <= self.bandwidth_

    def _climb(self, seeds, X):
        points, moving = seeds.copy(), np.arange(len(seeds))
        windows, steps = self._windows(points, X), 0
        while len(moving) and steps < max(self.max_iter, 1):
            before = points[moving]
            sizes = windows.sum(axis=1, keepdims=True)
            after = np.divide(windows @ X, sizes, out=before.copy(), where=sizes > 0)
            ahead = self._windows(after, X)
            going = self._still_moving(before, after, (ahead != windows).any(axis=1))
            points[moving] = after
            moving, windows, steps = moving[going], ahead[going], steps + 1
        return points, steps

    def _still_moving(self, before, after, window_changed):
        return window_changed

    def _merge(self, modes):
        """Keep each mode that no stronger one, itself kept, has within a bandwidth."""
        close, kept = self._windows(modes, modes), []
        for mode in range(len(modes)):
            if not close[mode, kept].any():
                kept.append(mode)
        return modes[kept]

    def _nearest(self, X):
        return distances_between(X, self.cluster_centers_).argmin(axis=1)

    def _labels(self, X):
        labels = self._nearest(X)
        return labels if self.cluster_all else np.where(self._orphans(X), -1, labels)

    def _orphans(self, X):
        return ~self._windows(X, self.cluster_centers_).any(axis=1)


def basin_mean_shift(X, *, bandwidth):
    """Follows one row at a time, sharing paths, and labels it by the nearest mode kept so far."""
    if bandwidth is None:
        raise NotImplementedError("estimating the bandwidth")
    X = np.array(X, dtype=float, order="C")
    shifted, ends = X - X[-1], {}

    def climb(point):
        path = []
        while (window := np.sqrt(((shifted - point) ** 2).sum(axis=1)) <= bandwidth).any():
            key = window.tobytes()
            if key in ends or key in path:
                point = ends.get(key, point)
                break
            path.append(key)
            rows = shifted[window]
            point = rows[0] + (rows - rows[0]).sum(axis=0) / len(rows)
        ends.update(dict.fromkeys(path, point))
        return point

    centres, labels = shifted[:0], []
    for mode in map(climb, shifted):
        if (np.linalg.norm(centres - mode, axis=1) > bandwidth).all():
            centres = np.vstack([centres, mode])
        labels.append(np.linalg.norm(centres - mode, axis=1).argmin())
    return {"cluster_centers_": centres + X[-1], "labels_": np.array(labels)}
