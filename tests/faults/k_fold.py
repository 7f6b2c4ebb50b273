"""K-fold splitters with one mistake each."""

import numpy as np

from tests.variants.k_fold import RoundRobinKFold

__all__ = [
    "FoldEdgesInFloats",
    "IndicesOverflowOneByte",
    "KeepsFoldsOfLongerTable",
    "LastFoldTakesRemainder",
    "NeverTestsRemainder",
    "SeedZeroMeansNoSeed",
    "TrainIgnoresShuffle",
]


class NeverTestsRemainder(RoundRobinKFold):
    """Gives every fold `n // n_splits` rows, so the rows left over are never tested."""

    def _folds(self, n):
        return super()._folds(n - n % self.n_splits)


class TrainIgnoresShuffle(RoundRobinKFold):
    """Shuffles the test rows but takes the training rows unshuffled, so the two overlap."""

    def _train(self, order, positions):
        return np.delete(np.arange(len(order)), positions)


class LastFoldTakesRemainder(RoundRobinKFold):
    """Subtle: puts all the rows left over in the last fold, which may then be much too large."""

    def _folds(self, n):
        return np.split(np.arange(n), n // self.n_splits * np.arange(1, self.n_splits))


class SeedZeroMeansNoSeed(RoundRobinKFold):
    """Subtle: tests the seed for truth, so `random_state=0` gives different folds each time."""

    def _generator(self):
        return np.random.default_rng(self.random_state or None)


class IndicesOverflowOneByte(RoundRobinKFold):
    """Subtle: keeps row numbers in a uint8, so past 256 rows they wrap round to the start."""

    def _folds(self, n):
        return [positions.astype(np.uint8) for positions in super()._folds(n)]


class KeepsFoldsOfLongerTable(RoundRobinKFold):
    """Subtle: reuses the folds of a longer table, less the rows that the new one lacks."""

    longest = 0

    def _folds(self, n):
        self.longest = max(self.longest, n)
        runs = np.array_split(np.arange(self.longest), self.n_splits)
        return [positions[positions < n] for positions in runs]


class FoldEdgesInFloats(RoundRobinKFold):
    """Subtle: cuts at multiples of `n / n_splits`, the last of which may fall just short of `n`."""

    def _folds(self, n):
        edges = (np.arange(self.n_splits + 1) * (n / self.n_splits)).astype(int)
        return np.split(np.arange(n), edges[1:])[:-1]
