"""Blob generators with one mistake each."""

import numpy as np

from tests.variants.make_blobs import layout, scatter

__all__ = [
    "drops_spare_rows",
    "seed_misses_the_centres",
    "shuffles_rows_without_labels",
    "sums_too_many_uniforms",
    "takes_spread_for_variance",
    "zero_spread_means_default",
]


def takes_spread_for_variance(
    n_samples=100, n_features=2, *, centers=None, cluster_std=1.0, random_state=None
):
    """Uses `cluster_std` as a variance, so the blobs spread by its square root."""
    rng = np.random.default_rng(random_state)
    centres, counts = layout(n_samples, n_features, centers, rng)
    return scatter(centres, counts, np.sqrt(cluster_std), rng.standard_normal)


def shuffles_rows_without_labels(
    n_samples=100, n_features=2, *, centers=None, cluster_std=1.0, random_state=None
):
    """Shuffles the rows but not their labels, so a label no longer names its row's blob."""
    rng = np.random.default_rng(random_state)
    X, y = scatter(*layout(n_samples, n_features, centers, rng), cluster_std, rng.standard_normal)
    return rng.permutation(X), y


def drops_spare_rows(
    n_samples=100, n_features=2, *, centers=None, cluster_std=1.0, random_state=None
):
    """Subtle: gives each of k blobs `n_samples // k` rows, and so loses the rows left over."""
    rng = np.random.default_rng(random_state)
    centres, counts = layout(n_samples, n_features, centers, rng)
    if np.ndim(n_samples) == 0:
        counts = n_samples // len(centres)
    return scatter(centres, counts, cluster_std, rng.standard_normal)


def zero_spread_means_default(
    n_samples=100, n_features=2, *, centers=None, cluster_std=1.0, random_state=None
):
    """Subtle: tests the spread for truth, so `cluster_std=0` becomes the default of one."""
    rng = np.random.default_rng(random_state)
    centres, counts = layout(n_samples, n_features, centers, rng)
    spread = cluster_std if np.ndim(cluster_std) else cluster_std or 1.0
    return scatter(centres, counts, spread, rng.standard_normal)


def seed_misses_the_centres(
    n_samples=100, n_features=2, *, centers=None, cluster_std=1.0, random_state=None
):
    """Subtle: seeds the noise but not the centres that it draws, so a seed does not repeat."""
    centres, counts = layout(n_samples, n_features, centers, np.random.default_rng())
    return scatter(
        centres, counts, cluster_std, np.random.default_rng(random_state).standard_normal
    )


def sums_too_many_uniforms(
    n_samples=100, n_features=2, *, centers=None, cluster_std=1.0, random_state=None
):
    """Subtle: sums 14 uniform draws for a Gaussian one, where 12 give a variance of one."""
    rng = np.random.default_rng(random_state)

    def normal(shape):
        return rng.random((14, *shape)).sum(axis=0) - 7

    return scatter(*layout(n_samples, n_features, centers, rng), cluster_std, normal)
