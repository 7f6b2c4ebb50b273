"""Circle generators with one mistake each."""

import numpy as np

from tests.variants.make_circles import arc, blur, circles, halves

__all__ = [
    "drops_odd_row",
    "scales_one_coordinate",
    "seed_zero_means_no_seed",
    "shrinks_inner_noise",
    "takes_factor_for_area",
    "takes_pi_for_3_14",
]


def scales_one_coordinate(n_samples=100, *, noise=None, factor=0.8, random_state=None):
    """Multiplies only the sine by `factor`, so the inner circle is an ellipse."""
    counts = halves(n_samples)
    outer, inner = circles(counts, factor)
    inner[:, 0] = circles(counts[::-1], factor)[0][:, 0]
    return blur((outer, inner), noise, random_state)


def takes_factor_for_area(n_samples=100, *, noise=None, factor=0.8, random_state=None):
    """Makes `factor` the ratio of the circles' areas instead of the ratio of their radii."""
    return blur(circles(halves(n_samples), np.sqrt(factor)), noise, random_state)


def drops_odd_row(n_samples=100, *, noise=None, factor=0.8, random_state=None):
    """Subtle: gives both circles `n_samples // 2` rows, so an odd count comes out one short."""
    counts = n_samples if np.ndim(n_samples) else (n_samples // 2, n_samples // 2)
    return blur(circles(counts, factor), noise, random_state)


def shrinks_inner_noise(n_samples=100, *, noise=None, factor=0.8, random_state=None):
    """Subtle: adds the noise before scaling the inner circle, which then gets too little of it."""
    shapes = circles(halves(n_samples), factor)
    X, y = blur(shapes, noise, random_state)
    clean = np.vstack(shapes)
    return np.where(y[:, None] == 1, clean + factor * (X - clean), X), y


def seed_zero_means_no_seed(n_samples=100, *, noise=None, factor=0.8, random_state=None):
    """Subtle: tests the seed for truth, so `random_state=0` gives different noise each time."""
    return blur(circles(halves(n_samples), factor), noise, random_state or None)


def takes_pi_for_3_14(n_samples=100, *, noise=None, factor=0.8, random_state=None):
    """Subtle: goes round to 6.28 in place of 2π, which leaves a gap in each circle."""
    outer, inner = (arc(count, 6.28) for count in halves(n_samples))
    return blur((outer, factor * inner), noise, random_state)
