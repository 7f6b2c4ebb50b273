"""k-fold cross-validation, plain and stratified."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from mlref._checks import Array, check_count, check_option
from mlref._random import generator
from mlref._rows import class_numbers, count_rows


class KFold(BaseCrossValidator):
    r"""Cut $n$ rows into $k$ folds, and test on each in turn, after training on the others.

    The first $n \bmod k$ folds have one row more than the rest.

    Args:
        n_splits: $k$.
        shuffle: Deal the rows at random, in place of cutting them in order.
        random_state: The seed for that.
    """

    def __init__(
        self, n_splits: int = 5, *, shuffle: bool = False, random_state: Any = None
    ) -> None:
        check_count("n_splits", n_splits, least=2)
        check_option("shuffle", shuffle, True, False)
        if random_state is not None and not shuffle:
            raise ValueError("random_state has no effect unless shuffle is True.")
        self.n_splits = n_splits
        self.shuffle = shuffle
        self.random_state = random_state

    def split(self, X: Any, y: Any = None, groups: None = None) -> Iterator[tuple[Array, Array]]:
        """The row numbers to train on and to test on, for each fold."""
        n = count_rows(X)
        if n < self.n_splits:
            raise ValueError(f"Cannot cut {n} rows into {self.n_splits} folds.")
        if y is not None and count_rows(y) != n:
            raise ValueError(f"X has {n} rows, but y has {count_rows(y)}.")
        fold_of_row = self._folds(n, y)
        for fold in range(self.n_splits):
            yield np.flatnonzero(fold_of_row != fold), np.flatnonzero(fold_of_row == fold)

    def _folds(self, n: int, y: Any) -> Array:
        """The fold in which each row is tested."""
        size, remainder = divmod(n, self.n_splits)
        folds = np.arange(self.n_splits)
        in_order = np.repeat(folds, size + (folds < remainder))
        # A new generator each time, so that a seed gives every model the same folds.
        return generator(self.random_state).permutation(in_order) if self.shuffle else in_order

    def get_n_splits(self, X: Any = None, y: Any = None, groups: None = None) -> int:
        return self.n_splits


class StratifiedKFold(KFold):
    r"""Cut the rows into $k$ folds that each hold a $k$-th of every class, to within a row.

    The rows are lined up class by class, in order of first appearance, and dealt round the folds
    like cards. Any run of cards is shared out evenly, so each class is, and so is the whole pack.
    That settles how many rows of a class each fold gets; it takes them in order, or at random.

    Args:
        n_splits: $k$. A class with fewer rows is missing from some test folds.
        shuffle: Choose each class's rows at random.
        random_state: The seed for that.
    """

    def _folds(self, n: int, y: Any) -> Array:
        k, classes = self.n_splits, class_numbers("y", y)
        rows = generator(self.random_state).permutation(n) if self.shuffle else np.arange(n)
        lined_up = rows[classes[rows].argsort(kind="stable")]
        fold_of_row = np.empty(n, np.min_scalar_type(k))
        # Sorted within each class, so that without `shuffle` a fold takes neighbouring rows.
        dealt = np.bincount(classes[lined_up].astype(int) * k + np.arange(n) % k)
        fold_of_row[lined_up] = np.repeat(np.arange(len(dealt)) % k, dealt)
        return fold_of_row
