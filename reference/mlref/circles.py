"""Two concentric circles."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlref._checks import Array, check_number
from mlref._samples import scattered, two_counts


def make_circles(
    n_samples: int | Sequence[int] = 100,
    *,
    noise: float | None = None,
    factor: float = 0.8,
    random_state: Any = None,
) -> tuple[Array, Array]:
    r"""Class 0 on the unit circle $e^{it}$, and class 1 on $f e^{it}$ inside it.

    The $m$ rows of a class are at $t = 2 \pi j / m$ for $j = 0, \dots, m - 1$.

    Args:
        n_samples: A count for each class, or a total, of which an odd row goes to class 1.
        noise: The standard deviation of Gaussian noise on each coordinate.
        factor: $f$, from 0 up to but excluding 1.
        random_state: The seed for the noise and the order of the rows.

    Returns:
        `X` with two columns, and the classes `y`, in random order.
    """
    check_number("factor", factor, least=0)
    if factor >= 1:
        raise ValueError(f"factor must be less than 1; got {factor!r}.")
    # Stop short of 2π, which is the first point again.
    outer, inner = (np.exp(2j * np.pi * np.arange(m) / m) for m in two_counts(n_samples))
    return scattered([outer, factor * inner], noise, random_state)
