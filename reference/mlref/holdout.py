"""One split into training and test rows."""

import math
from numbers import Integral, Real
from typing import Any

import numpy as np

from mlref._checks import Array, check_count, check_option
from mlref._random import generator
from mlref._rows import class_numbers, count_rows, take_rows


def train_test_split(
    *arrays: Any,
    test_size: float | None = None,
    train_size: float | None = None,
    shuffle: bool = True,
    stratify: Any = None,
    random_state: Any = None,
) -> list[Any]:
    r"""Cut every array at the same rows, and return each one's training part, then its test part.

    A share $s$ of $n$ rows is $\lceil s n \rceil$ rows to test, or $\lfloor s n \rfloor$ to train.

    Args:
        *arrays: Arrays, lists, sparse matrices or data frames of one length.
        test_size: A count or a share. By default the rest, or a quarter if neither size is given.
        train_size: A count or a share. By default the rest.
        shuffle: Draw the rows at random. Otherwise the first train, and the next test.
        stratify: A label for each row. The parts keep the shares of the classes: to within a row,
            if no row is left out.
        random_state: The seed.
    """
    check_option("shuffle", shuffle, True, False)
    if not arrays:
        raise ValueError("At least one array is needed.")
    n, *others = map(count_rows, arrays if stratify is None else (*arrays, stratify))
    if any(length != n for length in others):
        raise ValueError(f"The arrays, and stratify, must be of one length; got {[n, *others]}.")
    if stratify is not None and not shuffle:
        raise ValueError("stratify needs shuffle=True.")
    n_train, n_test = _sizes(n, train_size, test_size)

    rng = generator(random_state)
    order = rng.permutation(n) if shuffle else np.arange(n)
    if stratify is None:
        train, test = order[:n_train], order[n_train : n_train + n_test]
    else:
        classes = class_numbers("stratify", stratify)[order]
        parts = _stratified_parts(classes, n_train, n_test, rng)
        # Shuffled again, since each class gave its earliest rows to the training part.
        train, test = (rng.permutation(order[parts == part]) for part in (0, 1))
    return [take_rows(array, rows) for array in arrays for rows in (train, test)]


def _sizes(n: int, train_size: Any, test_size: Any) -> tuple[int, int]:
    if train_size is None and test_size is None:
        test_size = 0.25
    n_test = None if test_size is None else math.ceil(_rows("test_size", test_size, n))
    n_train = None if train_size is None else math.floor(_rows("train_size", train_size, n))
    n_train = n - (n_test or 0) if n_train is None else n_train
    n_test = n - n_train if n_test is None else n_test
    if min(n_train, n_test) < 1 or n_train + n_test > n:
        raise ValueError(
            f"train_size={train_size} and test_size={test_size} ask for {n_train} and {n_test} "
            f"of {n} rows. Each part needs a row, and no row can be in both."
        )
    return n_train, n_test


def _rows(name: str, size: Any, n: int) -> float:
    if isinstance(size, Integral):
        check_count(name, size)
        return int(size)
    if not isinstance(size, Real) or not 0 < float(size) < 1:
        raise ValueError(f"{name} must be a count, or a share between 0 and 1; got {size!r}.")
    # In floats 0.07 * 100 is a little over 7, and would be rounded up to 8.
    rows = float(size) * n
    return round(rows) if abs(rows - round(rows)) <= 2 * math.ulp(rows) else rows


def _stratified_parts(classes: Array, n_train: int, n_test: int, rng: np.random.Generator) -> Array:
    """For each row: 0 to train on it, 1 to test on it, 2 to leave it out."""
    counts = np.bincount(classes)
    used = _apportion(counts, n_train + n_test, rng)
    train = _apportion(used, n_train, rng)
    quotas = np.column_stack([train, used - train, counts - used])
    parts = np.empty(len(classes), np.uint8)
    parts[classes.argsort(kind="stable")] = np.repeat(np.arange(quotas.size) % 3, quotas.ravel())
    return parts


def _apportion(counts: Array, total: int, rng: np.random.Generator) -> Array:
    """Share out `total` in proportion to `counts`, by largest remainder. Ties are drawn by lot."""
    shares, remainders = np.divmod(counts * total, counts.sum())
    shares[np.lexsort((rng.random(len(counts)), -remainders))[: total - shares.sum()]] += 1
    return np.asarray(shares)
