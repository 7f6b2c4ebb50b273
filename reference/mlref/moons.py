"""Two interleaved half circles."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlref._checks import Array
from mlref._samples import scattered, two_counts


def make_moons(
    n_samples: int | Sequence[int] = 100, *, noise: float | None = None, random_state: Any = None
) -> tuple[Array, Array]:
    r"""Class 0 on the arch $(\cos t, \sin t)$, class 1 on the bowl $(1 - \cos t, 0.5 - \sin t)$.

    The rows of a class are evenly spaced from $t = 0$ to $t = \pi$. Each moon has a tip in the
    hollow of the other, so no line parts them.

    Args:
        n_samples: A count for each class, or a total, of which an odd row goes to class 1.
        noise: The standard deviation of Gaussian noise on each coordinate.
        random_state: The seed for the noise and the order of the rows.

    Returns:
        `X` with two columns, and the classes `y`, in random order.
    """
    arch, other = (np.exp(1j * np.pi / max(m - 1, 1) * np.arange(m)) for m in two_counts(n_samples))
    return scattered([arch, (1 + 0.5j) - other], noise, random_state)
