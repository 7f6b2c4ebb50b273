"""Gaussian blobs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlref._checks import Array, check_count
from mlref._random import generator
from mlref._samples import listed_counts


def make_blobs(
    n_samples: int | Sequence[int] = 100,
    n_features: int = 2,
    *,
    centers: int | ArrayLike | None = None,
    cluster_std: ArrayLike = 1.0,
    random_state: Any = None,
) -> tuple[Array, Array]:
    r"""Draw each row of class $j$ as $x = c_j + \sigma_j z$, with $z \sim \mathcal N(0, I)$.

    Args:
        n_samples: A count for each blob, or a total $n$. Of $k$ blobs, the first $n \bmod k$ then
            have one row more than the rest.
        n_features: The number of columns, unless `centers` lists points.
        centers: The points $c_j$, or how many to draw uniformly from $[-10, 10]$ in each column.
            None means one for each count, or three for a total.
        cluster_std: $\sigma$, for all blobs or for each.
        random_state: The seed for the centres, the rows and their order.

    Returns:
        `X`, and the blob `y` of each row, in random order.
    """
    check_count("n_features", n_features)
    rng = generator(random_state)
    counts: Any = listed_counts(n_samples) if np.iterable(n_samples) else None
    if centers is None:
        centers = len(counts) if counts else 3
    c = _centres(centers, n_features, rng)
    k = len(c)
    if counts is None:
        check_count("n_samples", n_samples)
        size, remainder = np.divmod(n_samples, k)
        counts = size + (np.arange(k) < remainder)
    elif len(counts) != k:
        raise ValueError(f"n_samples has {len(counts)} counts, but there are {k} centers.")
    sigma = _finite("cluster_std", cluster_std)
    if sigma.shape not in ((), (k,)) or (sigma < 0).any():
        raise ValueError(f"cluster_std must be one or {k} non-negative numbers; got {sigma}.")

    # Shuffle the labels before drawing, and the rows never have to be moved.
    y = rng.permutation(np.repeat(np.arange(k), counts))
    X = rng.standard_normal((len(y), c.shape[1]))
    X *= sigma[y, None] if sigma.ndim else sigma
    X += c.take(y, axis=0)
    return X, y


def _centres(centers: Any, n_features: int, rng: np.random.Generator) -> Array:
    if not np.iterable(centers):
        check_count("centers", centers)
        return np.asarray(rng.uniform(-10, 10, (centers, n_features)))
    points = _finite("centers", centers)
    if points.ndim != 2 or not points.size:
        raise ValueError(f"centers must have a row for each blob; got shape {points.shape}.")
    return points


def _finite(name: str, values: Any) -> Array:
    try:
        return np.asarray_chkfinite(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must hold finite numbers; got {values!r}.") from None
