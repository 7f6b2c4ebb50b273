"""Correct circle generators that start half a step round, or draw directions at random."""

from numbers import Integral

import numpy as np

__all__ = ["random_make_circles", "staggered_make_circles"]


def halves(n_samples):
    """The two classes' sizes; the first gets the odd row."""
    if isinstance(n_samples, Integral):
        return n_samples - n_samples // 2, n_samples // 2
    first, second = n_samples
    return first, second


def arc(count, angle):
    """Points on the unit circle, at the middles of equal steps from zero to the angle."""
    points = np.exp(1j * angle * (np.arange(count) + 0.5) / max(count, 1))
    return np.column_stack([points.real, points.imag])


def circles(counts, factor):
    if not 0 <= factor < 1:
        raise ValueError("factor must be in [0, 1)")
    return arc(counts[0], 2 * np.pi), factor * arc(counts[1], 2 * np.pi)


def blur(shapes, noise, random_state):
    """The two shapes' rows, with Gaussian noise, and their labels."""
    X, y = np.vstack(shapes), np.repeat([0, 1], [len(shape) for shape in shapes])
    return X + (noise or 0.0) * np.random.default_rng(random_state).standard_normal(X.shape), y


def staggered_make_circles(n_samples=100, *, noise=None, factor=0.8, random_state=None):
    """Starts each circle half a step round, gives the outer one the odd row, and never shuffles."""
    return blur(circles(halves(n_samples), factor), noise, random_state)


def random_make_circles(*, n_samples=100, factor=0.8, random_state=None):
    """Scales Gaussian draws to each circle's radius, alternating the labels; no noise."""
    if not isinstance(n_samples, Integral):
        raise NotImplementedError("a pair of counts")
    y = (np.arange(n_samples) + 1) % 2
    directions = np.random.default_rng(random_state).standard_normal((n_samples, 2))
    radii = np.where(y == 1, factor, 1.0)
    return {"X": directions * (radii / np.hypot(*directions.T))[:, None], "y": y}
