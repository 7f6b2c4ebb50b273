"""Correct random forests for regression, whose trees cut at either end of the gap."""

from math import fsum

import numpy as np

from tests.variants.forest_classifier import Forest
from tests.variants.tree_regressor import BreadthFirstTreeRegressor, upper_edge_tree_regressor

__all__ = ["RepeatedRowsForestRegressor", "bagged_forest_regressor"]


class RepeatedRowsForestRegressor(Forest):
    """Fits each tree to a copy of its sample, and refuses to score a row that every tree drew."""

    def __init__(
        self,
        n_estimators=10,
        max_features=1.0,
        bootstrap=True,
        max_depth=None,
        min_samples_leaf=1,
        oob_score=False,
        random_state=None,
    ):
        self.n_estimators = n_estimators
        self.max_features = max_features
        self.bootstrap = bootstrap
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.oob_score = oob_score
        self.random_state = random_state

    def fit(self, X, y):
        X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
        self._grow(X, y)
        if self.oob_score:
            self.oob_prediction_ = self._out_of_bag(self._answers(X), self._unseen(len(X)))
            if np.isnan(self.oob_prediction_).any():
                raise ValueError("a row is in every tree's sample")
            self.oob_score_ = self._r2(y, self.oob_prediction_)
        return self

    def predict(self, X):
        return self._combine(self._answers(X))

    def _fit_tree(self, settings, X, y, rows):
        return BreadthFirstTreeRegressor(**settings).fit(X[rows], y[rows])

    def _answers(self, X):
        return np.array([tree.predict(X) for tree in self.estimators_])

    def _combine(self, answers):
        return answers[0] + (answers - answers[0]).mean(axis=0)

    def _out_of_bag(self, answers, unseen):
        pairs = zip(answers.T, unseen.T)
        return np.array([self._combine(row[kept]) if kept.any() else np.nan for row, kept in pairs])

    def _r2(self, y, predictions):
        if len(y) < 2:
            return np.nan
        error, variance = ((y - predictions) ** 2).mean(), (y - y[0]).var()
        return 1 - error / variance if variance else float(error == 0)


def bagged_forest_regressor(
    X, y, queries, *, n_estimators=10, bootstrap=True, max_depth=None, random_state=None
):
    """Averages trees that consider every feature, each with a generator of its own."""
    X, y = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    answers = []
    for seed in np.random.SeedSequence(random_state).spawn(n_estimators):
        rows = np.random.default_rng(seed).choice(len(X), len(X), replace=bootstrap)
        tree = upper_edge_tree_regressor(X[rows], y[rows], queries, max_depth=max_depth)
        answers.append(tree["predict"])
    return {"predict": np.array([fsum(column) / n_estimators for column in zip(*answers)])}
