"""Correct stratified splitters that deal each class out like cards, or fill the smallest folds."""

import numpy as np

__all__ = ["DealtStratifiedKFold", "greedy_stratified_k_fold"]


def class_rows(y, order):
    """Each class's rows in the order given, and the classes by first appearance."""
    labels, classes = np.reshape(y, (len(y), -1)).tolist(), {}
    for row in order:
        classes.setdefault(tuple(labels[row]), []).append(row)
    return [np.array(rows) for rows in classes.values()]


class DealtStratifiedKFold:
    """Deals the rows to the folds in turn, class after class; a class may be of any size."""

    def __init__(self, n_splits=5, shuffle=False, random_state=None):
        self.n_splits = n_splits
        self.shuffle = shuffle
        self.random_state = random_state

    def get_n_splits(self, X=None, y=None, groups=None):
        return self.n_splits

    def split(self, X, y, groups=None):
        if not 2 <= self.n_splits <= len(y):
            raise ValueError(f"n_splits must be between 2 and {len(y)}")
        for test in self._folds(self._classes(y, self._order(len(y)))):
            yield np.delete(np.arange(len(y)), test), test

    def _generator(self):
        return np.random.default_rng(self.random_state)

    def _order(self, n):
        return self._generator().permutation(n) if self.shuffle else np.arange(n)

    def _classes(self, y, order):
        return class_rows(y, order)

    def _folds(self, classes):
        deck = np.concatenate(classes)
        return [deck[fold :: self.n_splits] for fold in range(self.n_splits)]


def greedy_stratified_k_fold(X, y, *, n_splits=5):
    """Cuts each class into runs, and gives the longer runs to the smallest folds so far."""
    y = np.ravel(y)
    if not 2 <= n_splits <= len(y):
        raise ValueError(f"n_splits must be between 2 and {len(y)}")
    fold, sizes = np.zeros(len(y), dtype=int), np.zeros(n_splits, dtype=int)
    for label in np.unique(y)[::-1]:
        rows = np.flatnonzero(y == label)[::-1]
        counts = np.full(n_splits, len(rows) // n_splits)
        counts[np.argsort(sizes)[: len(rows) % n_splits]] += 1
        fold[rows] = np.repeat(np.arange(n_splits), counts)
        sizes += counts
    return {
        "split": [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_splits)]
    }
