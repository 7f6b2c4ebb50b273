"""Moon generators with one mistake each."""

import numpy as np

from tests.variants.make_circles import blur, halves
from tests.variants.make_moons import moons

__all__ = [
    "clips_to_the_frame",
    "draws_whole_circles",
    "mislabels_odd_row",
    "moons_do_not_interleave",
    "noise_ignores_seed",
    "noise_is_never_negative",
    "seeds_each_moon_alike",
]


def draws_whole_circles(n_samples=100, *, noise=None, random_state=None):
    """Lets the angle run to 2π instead of π, so each moon is a whole circle."""
    return blur(moons(halves(n_samples), angle=2 * np.pi), noise, random_state)


def moons_do_not_interleave(n_samples=100, *, noise=None, random_state=None):
    """Moves the lower moon down instead of up, so a straight line separates the two."""
    return blur(moons(halves(n_samples), centre=(1.0, -0.5)), noise, random_state)


def mislabels_odd_row(n_samples=100, *, noise=None, random_state=None):
    """Subtle: rounds the rows' split up and the labels' down, so an odd count mislabels a row."""
    X, y = blur(moons(halves(n_samples)), noise, random_state)
    return X, y if np.ndim(n_samples) else (np.arange(n_samples) >= n_samples // 2).astype(int)


def noise_is_never_negative(n_samples=100, *, noise=None, random_state=None):
    """Subtle: draws noise with `random` instead of `normal`, so it only pushes up and right."""
    X, y = blur(moons(halves(n_samples)), None, random_state)
    return X + (noise or 0.0) * np.random.default_rng(random_state).random(X.shape), y


def noise_ignores_seed(n_samples=100, *, noise=None, random_state=None):
    """Subtle: draws its noise from an unseeded generator, so a seed repeats only without noise."""
    return blur(moons(halves(n_samples)), noise, None)


def clips_to_the_frame(n_samples=100, *, noise=None, random_state=None):
    """Subtle: clips the points to a plot's frame, on whose edges strong noise piles them up."""
    X, y = blur(moons(halves(n_samples)), noise, random_state)
    return X.clip(-3, 4), y


def seeds_each_moon_alike(n_samples=100, *, noise=None, random_state=None):
    """Subtle: starts again from the seed for the second moon, which gets the first one's noise."""
    parts = [blur([moon, moon[:0]], noise, random_state)[0] for moon in moons(halves(n_samples))]
    return np.vstack(parts), np.repeat([0, 1], halves(n_samples))
