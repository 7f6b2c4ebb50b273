"""Distances between two sets of rows, without ever holding all of them."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

from mlref._checks import Array

BLOCK_ENTRIES = 2**20


def blocks(rows: int, width: int) -> Iterator[slice]:
    """Runs of rows, short enough that `width` numbers for each take little memory."""
    length = max(1, BLOCK_ENTRIES // width)
    return (slice(start, start + length) for start in range(0, rows, length))


def squared_distances(A: Array, B: Array) -> Array:
    """From each row of A to each of B. `cdist` subtracts first, so an offset costs no digits."""
    return cdist(A, B, "sqeuclidean")


def nearest(X: Array, centres: Array) -> tuple[Array, Array]:
    """Each row's nearest centre, the first on a tie, and the squared distance to it."""
    labels, least = np.empty(len(X), np.intp), np.empty(len(X))
    for block in blocks(len(X), len(centres)):
        squares = squared_distances(X[block], centres)
        labels[block] = squares.argmin(axis=1)
        least[block] = squares[np.arange(len(squares)), labels[block]]
    return labels, least
