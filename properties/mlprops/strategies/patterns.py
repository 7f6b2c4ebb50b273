"""Tables with a structure that tries a decision tree, and that random data all but never has.

Each pattern turns a table into another and a class number for each of its rows. They stay cheap for
code that tries every threshold in a plain loop, whether or not it limits the depth.
"""

from collections.abc import Callable

import numpy as np
from hypothesis import strategies as st

from mlprops.engine.case import Array

Pattern = Callable[[Array, np.random.Generator], tuple[Array, Array]]

LONGEST_CHAIN = 120
"""Beyond a round limit of 100 levels, and well within Python's stack."""
BYTE = 256


def parity(X: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Exclusive or of two or three columns: only the last split on a path gains anything."""
    columns = rng.integers(2, 4)
    corners = rng.permutation(2**columns * rng.integers(1, 4))
    bits = corners[:, None] >> np.arange(columns) & 1
    return bits + rng.integers(-8, 9, columns) / 2, bits.sum(axis=1) % 2


def chain(X: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Classes alternate along a line, so each split peels off one row and the tree is deep."""
    places = rng.permutation(min(len(X), LONGEST_CHAIN))
    return places[:, None] - 8.0, places % 2


def odd_row(X: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """All the rows but one agree, so the root is nearly pure and every gain is small."""
    return X, (np.arange(len(X)) == rng.integers(len(X))) ^ rng.integers(2)


def step(X: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """One cut among very many is perfect. It is often in the last column, where loops slip."""
    if len(X) > BYTE:
        X = rng.random((3 * len(X), min(X.shape[1], 2))).argsort(axis=0) / 8
    column = X[:, int(rng.choice([-1, int(rng.integers(X.shape[1]))]))]
    return X, (column > np.quantile(column, rng.uniform(0.1, 0.9))).astype(int)


def crowd(X: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """More classes than a byte can number. The last two lead, one on each side of the only cut."""
    classes = rng.permutation(np.r_[np.arange(BYTE), BYTE + np.arange(8) % 2])
    return classes[:, None] % 2.0, classes


def patterns(rows: int, columns: int) -> st.SearchStrategy[Pattern | None]:
    """A pattern that suits a table of this shape, or None to leave it random."""
    suited: list[Pattern | None]
    if columns > 8:
        suited = [None, step]
    elif rows > BYTE:
        suited = [*[None, step, odd_row] * 3, crowd]
    elif rows > 70:
        suited = [None, None, odd_row, chain]
    else:
        suited = [*[None] * 7, parity, *[chain] * (rows > 20)]
    return st.sampled_from(suited)
