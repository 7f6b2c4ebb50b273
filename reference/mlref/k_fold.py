"""k-fold cross-validation."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator

from mlref._checks import Array, check_count, check_option
from mlref._random import generator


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
        n = X.shape[0] if hasattr(X, "shape") else len(X)
        if n < self.n_splits:
            raise ValueError(f"Cannot cut {n} rows into {self.n_splits} folds.")
        if y is not None and len(y) != n:
            raise ValueError(f"X has {n} rows, but y has {len(y)}.")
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
