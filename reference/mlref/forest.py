"""Random forests."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from mlref._centring import centre
from mlref._checks import (
    Array,
    check_count,
    check_option,
    labelled_table,
    query_table,
    regression_table,
)
from mlref.tree import DecisionTreeClassifier, DecisionTreeRegressor, _grower

# Trees grow together, in batches of about this many entries: more would not stay in the cache.
_BATCH = 2**16


class _Forest(BaseEstimator):
    def _grow(self, X: Array, y: Array, classes: Array | None) -> None:
        check_count("n_estimators", self.n_estimators)
        check_option("bootstrap", self.bootstrap, True, False)
        check_option("oob_score", self.oob_score, True, False)
        if self.oob_score and not self.bootstrap:
            raise ValueError("oob_score needs bootstrap=True, or no row is ever out of the bag.")
        grower, (n, columns) = _grower(self, X, y, classes), X.shape
        samples = [
            grower.rng.integers(n, size=n) if self.bootstrap else np.arange(n)
            for _ in range(self.n_estimators)
        ]
        trees, step = [], max(1, _BATCH // (n * grower.max_features))
        for start in range(0, len(samples), step):
            batch = samples[start : start + step]
            trees += grower.grow(np.array([np.bincount(rows, minlength=n) for rows in batch]))

        Member = DecisionTreeRegressor if classes is None else DecisionTreeClassifier
        params = {name: getattr(self, name) for name in Member().get_params()}
        self.estimators_ = [Member(**params)._adopt(tree, columns, classes) for tree in trees]
        self.estimators_samples_ = samples
        importances = np.sum([member.feature_importances_ for member in self.estimators_], axis=0)
        self.feature_importances_ = importances / (importances.sum() or 1)
        for name in ("oob_score_", "oob_prediction_", "oob_decision_function_"):
            self.__dict__.pop(name, None)  # Left by an earlier fit.

    def _out_of_bag(self, X: Array) -> tuple[Array, Array]:
        """Each row's mean answer from the trees that did not draw it, and whether there are any."""
        total = np.zeros((len(X), *self.estimators_[0].tree_.value.shape[1:]))
        voters = np.zeros(len(X))
        for member, rows in zip(self.estimators_, self.estimators_samples_):
            unseen = np.bincount(rows, minlength=len(X)) == 0
            total[unseen] += member.tree_.answers(X[unseen])
            voters += unseen
        if not voters.all():
            message = "Some rows are in every tree's sample, and are left out of oob_score_."
            warnings.warn(f"{message} Raise n_estimators.", stacklevel=3)
        return (total.T / np.where(voters, voters, np.nan)).T, voters > 0


class RandomForestClassifier(ClassifierMixin, _Forest):
    """Average the class shares of trees that are each grown on a random sample of the rows.

    A tied vote goes to the first class in sorted order. Each node considers its columns in a random
    order, so that tied splits favour none. The parameters not listed here are those of
    `DecisionTreeClassifier`; the limits on rows count a row once, however often it was drawn.

    Args:
        n_estimators: How many trees.
        bootstrap: Each tree draws $n$ of the $n$ rows, with replacement. If not, it has them all.
        oob_score: Test on each training row the trees that did not draw it.

    Attributes:
        estimators_: The trees.
        estimators_samples_: The rows that each drew.
        feature_importances_: The mean of the importances of the trees that gain anything.
        oob_decision_function_: The out-of-bag shares; NaN for a row that every tree drew.
        oob_score_: Their accuracy on the other rows.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: int | float | str | None = "sqrt",
        bootstrap: bool = True,
        oob_score: bool = False,
        random_state: Any = None,
    ) -> None:
        self.n_estimators, self.criterion, self.max_depth = n_estimators, criterion, max_depth
        self.min_samples_split, self.min_samples_leaf = min_samples_split, min_samples_leaf
        self.max_features, self.bootstrap = max_features, bootstrap
        self.oob_score, self.random_state = oob_score, random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, classes, labels = labelled_table(self, X, y)
        self._grow(X, labels, classes)
        self.classes_ = classes
        if self.oob_score:
            self.oob_decision_function_, tested = self._out_of_bag(X)
            right = self.oob_decision_function_.argmax(axis=1) == labels
            self.oob_score_ = right[tested].mean() if tested.any() else np.nan
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        X = np.ascontiguousarray(query_table(self, X))
        total = sum(member.tree_.answers(X) for member in self.estimators_)
        return np.asarray(total / len(self.estimators_))

    def predict(self, X: ArrayLike) -> Array:
        winners = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])


class RandomForestRegressor(RegressorMixin, _Forest):
    """Average the predictions of trees that are each grown on a random sample of the rows.

    The parameters and attributes are those of `RandomForestClassifier`, but for these.

    Attributes:
        oob_prediction_: The out-of-bag means; NaN for a row that every tree drew.
        oob_score_: Their $R^2$ on the other rows; NaN unless those rows' targets differ.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: int | float | str | None = 1.0,
        bootstrap: bool = True,
        oob_score: bool = False,
        random_state: Any = None,
    ) -> None:
        self.n_estimators, self.criterion, self.max_depth = n_estimators, criterion, max_depth
        self.min_samples_split, self.min_samples_leaf = min_samples_split, min_samples_leaf
        self.max_features, self.bootstrap = max_features, bootstrap
        self.oob_score, self.random_state = oob_score, random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = regression_table(self, X, y)
        self._grow(X, y, None)
        if self.oob_score:
            self.oob_prediction_, tested = self._out_of_bag(X)
            y, errors = y[tested], (y - self.oob_prediction_)[tested]
            spread = (centre(y)[1] ** 2).sum() if tested.any() else 0
            self.oob_score_ = 1 - errors @ errors / spread if spread else np.nan
        return self

    def predict(self, X: ArrayLike) -> Array:
        X = np.ascontiguousarray(query_table(self, X))
        # Measured from the first tree's answer, an offset cancels and trees that agree are exact.
        first = self.estimators_[0].tree_.answers(X)
        drift = sum(member.tree_.answers(X) - first for member in self.estimators_[1:])
        return np.asarray(first + drift / len(self.estimators_))
