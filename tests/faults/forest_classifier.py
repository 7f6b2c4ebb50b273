"""Random forest classifiers with one mistake each."""

import numpy as np

from tests.variants.forest_classifier import HardVoteForestClassifier

__all__ = [
    "AveragesClassNumbers",
    "CountsVotesInOneByte",
    "ForgetsToPassMaxDepth",
    "MisalignsMissingClasses",
    "NeverDrawsLastRow",
    "ScoresOutOfBagWithAllTrees",
    "SharesOneBootstrapSample",
    "ShufflesInsteadOfResampling",
    "TreatsSeedZeroAsNone",
]


class SharesOneBootstrapSample(HardVoteForestClassifier):
    """Draws the bootstrap sample once, outside the loop, so every tree sees the same rows."""

    def _grow(self, X, y):
        self._sample = None
        super()._grow(X, y)

    def _draw(self, n, rng):
        if self._sample is None:
            self._sample = super()._draw(n, rng)
        return self._sample


class ShufflesInsteadOfResampling(HardVoteForestClassifier):
    """Draws the bootstrap sample without replacement, so every tree sees every row once."""

    def _draw(self, n, rng):
        return rng.permutation(n) if self.bootstrap else np.arange(n)


class ForgetsToPassMaxDepth(HardVoteForestClassifier):
    """Accepts `max_depth` but never hands it to the trees."""

    def _settings(self, rng):
        return super()._settings(rng) | {"max_depth": None}


class ScoresOutOfBagWithAllTrees(HardVoteForestClassifier):
    """Lets trees vote on rows they trained on, so the out-of-bag score is the training score."""

    def _unseen(self, n):
        return np.ones_like(super()._unseen(n))


class AveragesClassNumbers(HardVoteForestClassifier):
    """Subtle: rounds the mean of the trees' class numbers, which is a vote only for two classes."""

    def predict(self, X):
        mean = np.mean([tree.predict(X) for tree in self.estimators_], axis=0)
        return self.classes_[np.floor(mean + 0.5).astype(int)]


class MisalignsMissingClasses(HardVoteForestClassifier):
    """Subtle: when a tree's sample misses a class, its later classes all slip one column down."""

    def _columns(self, tree):
        return np.arange(len(tree.classes_))


class NeverDrawsLastRow(HardVoteForestClassifier):
    """Subtle: passes n - 1 as an upper bound that is exclusive, so no tree sees the last row."""

    def _draw(self, n, rng):
        return rng.integers(max(n - 1, 1), size=n) if self.bootstrap else np.arange(n)


class TreatsSeedZeroAsNone(HardVoteForestClassifier):
    """Subtle: tests the seed for truth, so `random_state=0` gives a new forest every time."""

    def _generator(self):
        return np.random.default_rng(self.random_state or None)


class CountsVotesInOneByte(HardVoteForestClassifier):
    """Subtle: counts votes in uint8, which wraps around once 256 trees agree."""

    def predict_proba(self, X):
        votes = self._ballots(X).astype(np.uint8).sum(axis=0, dtype=np.uint8)
        return votes / self.n_estimators
