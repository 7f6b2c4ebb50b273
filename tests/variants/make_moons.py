"""Correct moon generators that stop half a step short of the tips, or draw angles at random."""

from numbers import Integral

import numpy as np

from tests.variants.make_circles import arc, blur, halves

__all__ = ["midpoint_make_moons", "random_make_moons"]


def moons(counts, centre=(1.0, 0.5), angle=np.pi):
    """The upper half of the unit circle, and the lower half of another around the centre."""
    return arc(counts[0], angle), np.array(centre) - arc(counts[1], angle)


def midpoint_make_moons(n_samples=100, *, noise=None, random_state=None):
    """Puts rows at the middles of equal steps, gives the upper moon the odd row; never shuffles."""
    return blur(moons(halves(n_samples)), noise, random_state)


def random_make_moons(*, n_samples=100, random_state=None):
    """Draws an angle in each of a moon's equal steps, alternating the labels; no noise."""
    if not isinstance(n_samples, Integral):
        raise NotImplementedError("a pair of counts")
    rows = np.arange(n_samples)
    y = (rows + 1) % 2
    steps = rows // 2 + np.random.default_rng(random_state).random(n_samples)
    angles = np.pi * (y + steps / np.bincount(y)[y])
    return {"X": np.column_stack([np.cos(angles) + y, np.sin(angles) + y / 2]), "y": y}
