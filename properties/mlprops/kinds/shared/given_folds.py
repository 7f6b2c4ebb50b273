"""Folds to hand to a cross-validation, unlike any that it would make itself."""

from __future__ import annotations

from typing import Any

import numpy as np

# Like a shuffling splitter without a seed, it gives other folds each time that it is asked.
SPLITTER = """\
class Splitter:
    def __init__(self, pairs):
        self.pairs, self.calls = [(np.array(train), np.array(test)) for train, test in pairs], 0
    def split(self, X, y=None, *groups, **options):
        if y is None and estimator.classifies:
            raise TypeError("a splitter that stratifies needs y")
        shift, self.calls = self.calls, self.calls + 1
        return (((train + shift) % len(X), (test + shift) % len(X)) for train, test in self.pairs)
    def get_n_splits(self, *data, **options):
        return len(self.pairs)"""


def odd_folds(rng: np.random.Generator, n: int) -> list[tuple[list[int], list[int]]]:
    """A few folds or a dozen, which leave rows out, test rows again and train on some twice."""
    pairs = []
    for fold in range(rng.choice([2, 3, 3, 12, 12])):
        rows = rng.permutation(n)[:12].tolist()
        cut = rng.integers(2, len(rows) - 2)
        # Each trains on another number of rows, so that no two are alike.
        pairs.append((rng.choice(rows[cut:], 2 + fold * 5 % 12).tolist(), rows[:cut]))
    return pairs


def moved(pair: tuple[Any, Any], shift: int, n: int) -> tuple[tuple[int, ...], ...]:
    """The rows of a fold, in order, as the splitter gives it after `shift` earlier calls."""
    return tuple(tuple(sorted((int(row) + shift) % n for row in rows)) for rows in pair)
