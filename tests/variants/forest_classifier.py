"""Correct random forests: one counts its trees' votes, one averages their probabilities."""

import numpy as np

from tests.variants.tree_classifier import BreadthFirstTreeClassifier, upper_edge_tree_classifier

__all__ = ["HardVoteForestClassifier", "bagged_forest_classifier"]


class Forest:
    """What both sorts of forest share. A row drawn twice is repeated, not weighted."""

    def _grow(self, X, y):
        if self.oob_score and not self.bootstrap:
            raise ValueError("without bootstrap no row is out of bag")
        if callable(self.oob_score):
            raise NotImplementedError("a custom out-of-bag score")
        rng = self._generator()
        self.estimators_samples_ = [self._draw(len(X), rng) for _ in range(self.n_estimators)]
        self.estimators_ = [
            self._fit_tree(self._settings(rng), X, y, rows) for rows in self.estimators_samples_
        ]
        self.feature_importances_ = self._importances()

    def _generator(self):
        return np.random.default_rng(self.random_state)

    def _draw(self, n, rng):
        return rng.integers(n, size=n) if self.bootstrap else np.arange(n)

    def _settings(self, rng):
        return {
            "max_features": self.max_features,
            "max_depth": self.max_depth,
            "min_samples_leaf": self.min_samples_leaf,
            "random_state": int(rng.integers(2**31)),
        }

    def _importances(self):
        totals = sum(tree.feature_importances_ for tree in self.estimators_)
        return totals / totals.sum() if totals.any() else totals

    def _unseen(self, n):
        """For each tree, which rows it never saw."""
        return np.array([np.bincount(rows, minlength=n) == 0 for rows in self.estimators_samples_])


class HardVoteForestClassifier(Forest):
    """Gives each tree one vote; tied votes go to the larger label."""

    def __init__(
        self,
        n_estimators=10,
        max_features="sqrt",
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
        X = np.asarray(X, dtype=float)
        self.classes_, codes = np.unique(y, return_inverse=True)
        self._grow(X, codes)
        if self.oob_score:
            votes = (self._ballots(X) * self._unseen(len(X))[:, :, None]).sum(axis=0)
            judged = votes.any(axis=1)
            self.oob_decision_function_ = (
                votes / np.where(judged, votes.sum(axis=1), np.nan)[:, None]
            )
            right = (self._winners(votes) == codes)[judged]
            self.oob_score_ = right.mean() if judged.any() else np.nan
        return self

    def predict_proba(self, X):
        return self._ballots(X).mean(axis=0)

    def predict(self, X):
        return self.classes_[self._winners(self.predict_proba(X))]

    def _fit_tree(self, settings, X, codes, rows):
        tree = BreadthFirstTreeClassifier(**settings).fit(X[rows], codes[rows])
        # A sample can miss a class; every tree still gets a column for each of the forest's.
        tree.tree_.value = tree.tree_.value @ np.eye(len(self.classes_))[self._columns(tree)]
        tree.classes_ = np.arange(len(self.classes_))
        return tree

    def _columns(self, tree):
        return tree.classes_

    def _ballots(self, X):
        return np.eye(len(self.classes_))[np.array([tree.predict(X) for tree in self.estimators_])]

    def _winners(self, votes):
        return votes.shape[1] - 1 - votes[:, ::-1].argmax(axis=1)


def bagged_forest_classifier(
    X, y, queries, *, n_estimators=10, bootstrap=True, max_depth=None, random_state=None
):
    """Averages the probabilities of trees that consider every feature."""
    X = np.asarray(X, dtype=float)
    classes, codes = np.unique(y, return_inverse=True)
    shares = np.zeros((len(queries), len(classes)))
    for seed in np.random.SeedSequence(random_state).spawn(n_estimators):
        rows = np.random.default_rng(seed).choice(len(X), len(X), replace=bootstrap)
        tree = upper_edge_tree_classifier(X[rows], codes[rows], queries, max_depth=max_depth)
        shares[:, np.unique(codes[rows])] += tree["predict_proba"]
    return {"predict": classes[shares.argmax(axis=1)], "predict_proba": shares / n_estimators}
