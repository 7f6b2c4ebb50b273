"""Correct blob generators that give spare rows to the last blobs, or deal rows out in turn."""

from numbers import Integral

import numpy as np

__all__ = ["box_muller_make_blobs", "grouped_make_blobs"]


def layout(n_samples, n_features, centers, rng):
    """Each blob's centre and number of rows."""
    counted = isinstance(n_samples, Integral)
    if centers is None:
        centers = 3 if counted else len(n_samples)
    if isinstance(centers, Integral):
        centers = 20 * rng.random((n_features, centers)).T - 10
    centres = np.array(centers, dtype=float)
    k = len(centres)
    counts = (int(n_samples) + np.arange(k)) // k if counted else np.array(n_samples, dtype=int)
    if len(counts) != k:
        raise ValueError("one count a centre is needed")
    return centres, counts


def scatter(centres, counts, cluster_std, normal):
    """The rows and their labels, blob after blob; `normal` draws an array of a given shape."""
    y = np.repeat(np.arange(len(centres)), counts)
    spreads = np.broadcast_to(np.asarray(cluster_std, dtype=float), len(centres))
    return centres[y] + spreads[y, None] * normal((len(y), centres.shape[1])), y


def grouped_make_blobs(
    n_samples=100, n_features=2, *, centers=None, cluster_std=1.0, random_state=None
):
    """Leaves the rows grouped by blob, and gives the spare rows to the last blobs."""
    rng = np.random.default_rng(random_state)
    return scatter(*layout(n_samples, n_features, centers, rng), cluster_std, rng.standard_normal)


def box_muller_make_blobs(
    *, n_samples=100, n_features=2, centers=3, cluster_std=1.0, random_state=None
):
    """Deals rows to the blobs in turn, and makes its noise from uniform draws; one count only."""
    if not isinstance(n_samples, Integral):
        raise NotImplementedError("a list of counts")
    rng = np.random.default_rng(random_state)
    if isinstance(centers, Integral | None):
        centers = rng.uniform(-10, 10, (centers or 3, n_features))
    centres = np.asarray(centers, dtype=float)
    y = np.arange(n_samples) % len(centres)
    u, v = rng.random((2, n_samples, centres.shape[1]))
    noise = np.sqrt(-2 * np.log1p(-u)) * np.cos(2 * np.pi * v)
    return {"X": centres[y] + np.broadcast_to(cluster_std, len(centres))[y, None] * noise, "y": y}
