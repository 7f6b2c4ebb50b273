"""Correct k-fold splitters that deal rows out like cards, or cut from the far end."""

import numpy as np

__all__ = ["RoundRobinKFold", "backwards_k_fold"]


class RoundRobinKFold:
    """Deals the rows to the folds in turn instead of cutting them into runs."""

    def __init__(self, n_splits=5, shuffle=False, random_state=None):
        self.n_splits = n_splits
        self.shuffle = shuffle
        self.random_state = random_state

    def get_n_splits(self, X=None, y=None, groups=None):
        return self.n_splits

    def split(self, X, y=None, groups=None):
        n = len(X)
        if not 2 <= self.n_splits <= n:
            raise ValueError(f"n_splits must be between 2 and {n}")
        order = self._generator().permutation(n) if self.shuffle else np.arange(n)
        for positions in self._folds(n):
            yield self._train(order, positions), order[positions]

    def _generator(self):
        return np.random.default_rng(self.random_state)

    def _folds(self, n):
        """Each fold's positions in the shuffled order."""
        return [np.arange(fold, n, self.n_splits) for fold in range(self.n_splits)]

    def _train(self, order, positions):
        return np.delete(order, positions)


def backwards_k_fold(X, *, n_splits=5):
    """Tests the last rows first and spreads the larger folds evenly; never shuffles."""
    n = len(X)
    if not 2 <= n_splits <= n:
        raise ValueError(f"n_splits must be between 2 and {n}")
    fold = np.arange(n)[::-1] * n_splits // n
    return {
        "split": [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_splits)]
    }
