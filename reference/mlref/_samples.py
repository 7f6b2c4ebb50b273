"""What the generators of datasets share."""

from typing import Any

import numpy as np

from mlref._checks import Array, check_count, check_number
from mlref._random import generator


def listed_counts(n_samples: Any) -> list[int]:
    """A number of rows for each class. A class may be empty, but not all of them."""
    counts = list(n_samples)
    for count in counts:
        check_count("Each of n_samples", count, least=0)
    check_count("The sum of n_samples", sum(counts))
    return counts


def two_counts(n_samples: Any) -> list[int]:
    """The rows of two classes. Of an odd total, the second gets one more."""
    if not np.iterable(n_samples):
        check_count("n_samples", n_samples)
        return [n_samples // 2, n_samples - n_samples // 2]
    counts = listed_counts(n_samples)
    if len(counts) != 2:
        raise ValueError(f"n_samples must be a count or a pair of counts; got {n_samples!r}.")
    return counts


def scattered(curves: list[Array], noise: float | None, random_state: Any) -> tuple[Array, Array]:
    """The points of all the curves in random order, with Gaussian noise; and each one's curve.

    A point $(x_1, x_2)$ is given as the complex number $x_1 + i x_2$.
    """
    if noise is not None:
        check_number("noise", noise, least=0)
        if noise == np.inf:
            raise ValueError("noise must be finite.")
    rng = generator(random_state)
    y = np.repeat(np.arange(len(curves)), [len(curve) for curve in curves])
    order = rng.permutation(len(y))
    points = np.concatenate(curves)[order]
    X = np.column_stack([points.real, points.imag])
    if noise:
        X += rng.normal(scale=noise, size=X.shape)
    return X, y[order]
