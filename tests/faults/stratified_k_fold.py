"""Stratified k-fold splitters with one mistake each."""

import numpy as np

from tests.variants.stratified_k_fold import DealtStratifiedKFold

__all__ = [
    "CutsSortedRowsIntoRuns",
    "EveryClassStartsAtFirstFold",
    "NeverTestsClassRemainders",
    "PoolsRareClasses",
    "SeedZeroMeansNoSeed",
    "ShufflesRowsWithoutLabels",
]


class CutsSortedRowsIntoRuns(DealtStratifiedKFold):
    """Groups the rows by class and then cuts them into runs, so a fold may hold just one class."""

    def _folds(self, classes):
        return np.array_split(np.concatenate(classes), self.n_splits)


class NeverTestsClassRemainders(DealtStratifiedKFold):
    """Gives every fold the same share of a class, so the rows left over are never tested."""

    def _folds(self, classes):
        return super()._folds([rows[len(rows) % self.n_splits :] for rows in classes])


class EveryClassStartsAtFirstFold(DealtStratifiedKFold):
    """Subtle: deals each class from the first fold again, where all the spare rows pile up."""

    def _folds(self, classes):
        k = self.n_splits
        return [np.concatenate([rows[fold::k] for rows in classes]) for fold in range(k)]


class ShufflesRowsWithoutLabels(DealtStratifiedKFold):
    """Subtle: with `shuffle=True`, it pairs the shuffled rows with the unshuffled labels."""

    def _classes(self, y, order):
        return [order[rows] for rows in super()._classes(y, np.arange(len(y)))]


class SeedZeroMeansNoSeed(DealtStratifiedKFold):
    """Subtle: tests the seed for truth, so `random_state=0` gives different folds each time."""

    def _generator(self):
        return np.random.default_rng(self.random_state or None)


class PoolsRareClasses(DealtStratifiedKFold):
    """Subtle: deals all the small classes as one, so two rows of one may share a fold."""

    def _classes(self, y, order):
        classes = super()._classes(y, order)
        common = [rows for rows in classes if len(rows) >= self.n_splits]
        is_common = np.isin(order, [row for rows in common for row in rows])
        return [*common, order[~is_common]]
