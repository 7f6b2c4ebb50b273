"""Correct train-test splits that round the test size to the nearest row, or downwards."""

from math import floor, isclose
from numbers import Integral

import numpy as np

from tests.variants.stratified_k_fold import class_rows

__all__ = ["lottery_train_test_split", "nearest_train_test_split"]


def part_sizes(n, test_size, train_size):
    """The training and test counts: a fraction goes to the nearest count that leaves room."""
    if test_size is None and train_size is None:
        test_size = 0.25
    asked = [s if isinstance(s, Integral | None) else s * n for s in (train_size, test_size)]
    train = n - asked[1] if train_size is None else asked[0]
    test = n - train if test_size is None else asked[1]
    whole = isclose(train + test, n)
    if n < 2 or min(train, test) <= 0 or (train + test > n and not whole):
        raise ValueError("the sizes leave a part empty, or exceed the rows")
    n_test = min(max(round(test), 1), n - max(floor(train), 1))
    n_train = n - n_test if whole else min(max(round(train), 1), n - n_test)
    if n_test < 1:
        raise ValueError("the sizes leave a part empty")
    return n_train, n_test


def shares(counts, total):
    """Divide a total in proportion to the counts; the largest remainders get the spare rows."""
    quotas, remainders = np.divmod(counts * total, max(counts.sum(), 1))
    quotas[np.argsort(-remainders, kind="stable")[: total - quotas.sum()]] += 1
    return quotas


def choose_rows(n, sizes, shuffle, stratify, random_state, apportion=shares):
    """The training rows and the test rows."""
    n_train, n_test = sizes
    if stratify is not None and not shuffle:
        raise NotImplementedError("stratifying without shuffling")
    order = np.random.default_rng(random_state).permutation(n) if shuffle else np.arange(n)
    if stratify is None:
        return order[:n_train], order[n_train : n_train + n_test]
    classes = class_rows(stratify, order)
    counts = np.array([len(rows) for rows in classes])
    tested = apportion(counts, n_test)
    trained = shares(counts - tested, min(n_train, n - tested.sum()))
    train = np.concatenate([rows[t : t + k] for rows, t, k in zip(classes, tested, trained)])
    test = np.concatenate([rows[:t] for rows, t in zip(classes, tested)])
    return order[np.isin(order, train)], order[np.isin(order, test)]


def row_count(arrays):
    if len({len(array) for array in arrays}) != 1:
        raise ValueError("one or more arrays of the same length are needed")
    return len(arrays[0])


def take(arrays, parts):
    return [np.asarray(array)[rows] for array in arrays for rows in parts]


def nearest_train_test_split(
    *arrays, test_size=None, train_size=None, shuffle=True, stratify=None, random_state=None
):
    """Rounds to the nearest row, and stratifies by largest remainder."""
    n = row_count(arrays)
    sizes = part_sizes(n, test_size, train_size)
    return take(arrays, choose_rows(n, sizes, shuffle, stratify, random_state))


def lottery_train_test_split(X, y, *, test_size=0.25, random_state=None):
    """Draws the test rows, rounding their count down, and keeps both parts in the input's order."""
    X, y, n = np.asarray(X), np.asarray(y), len(X)
    size = 0.25 if test_size is None else test_size
    count = size if isinstance(size, Integral) else max(floor(size * n), 1)
    if not 0 < count < n:
        raise ValueError("the size leaves a part empty")
    test = np.zeros(n, dtype=bool)
    test[np.random.default_rng(random_state).random(n).argsort()[:count]] = True
    return {"X_train": X[~test], "X_test": X[test], "y_train": y[~test], "y_test": y[test]}
