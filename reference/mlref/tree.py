"""Decision trees."""

from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from mlref._checks import (
    Array,
    check_count,
    check_option,
    labelled_table,
    query_table,
    regression_table,
)
from mlref._grow import Grower
from mlref._level import Level, entropy, gini, squared_error
from mlref._nodes import Tree
from mlref._random import generator


class _DecisionTree(BaseEstimator):
    def __init__(
        self,
        criterion: str,
        max_depth: int | None,
        min_samples_split: int,
        min_samples_leaf: int,
        max_features: int | float | str | None,
        random_state: Any,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_state = random_state

    def _grow(self, X: Array, y: Array, classes: Array | None) -> Self:
        grower = _grower(self, X, y, classes)
        grower.shuffles = grower.max_features < X.shape[1]
        return self._adopt(grower.grow(np.ones((1, len(X)), int))[0], X.shape[1], classes)

    def _adopt(self, tree: Tree, columns: int, classes: Array | None) -> Self:
        self.tree_, self.n_features_in_ = tree, columns
        self.feature_importances_ = tree.importances(columns)
        if classes is not None:
            self.classes_ = classes
        return self


class DecisionTreeClassifier(ClassifierMixin, _DecisionTree):
    """Split the rows again and again, each time so that the two sides are as pure as they can be.

    Of tied splits it takes the lowest in the first column considered. A leaf predicts its rows'
    commonest class, and the first in sorted order if there is a tie.

    Args:
        criterion: The impurity: `"gini"` or `"entropy"`.
        max_depth: The most splits from the root to a leaf.
        min_samples_split: The fewest rows in a node that may be split.
        min_samples_leaf: The fewest rows on either side of a split.
        max_features: How many columns, drawn at random, each split considers: a count, a fraction,
            `"sqrt"`, `"log2"`, or None for all.
        random_state: The seed for that.

    Attributes:
        tree_: The nodes.
        feature_importances_: Each column's share of the fall in impurity.
    """

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: int | float | str | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            criterion, max_depth, min_samples_split, min_samples_leaf, max_features, random_state
        )

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, classes, labels = labelled_table(self, X, y)
        return self._grow(X, labels, classes)

    def predict_proba(self, X: ArrayLike) -> Array:
        """The class shares of the leaf that each row reaches."""
        X = query_table(self, X)
        return self.tree_.answers(X)

    def predict(self, X: ArrayLike) -> Array:
        winners = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])


class DecisionTreeRegressor(RegressorMixin, _DecisionTree):
    r"""Split the rows again and again, each time so that $\sum (y - \bar y)^2$ falls the most.

    A leaf predicts its rows' mean $\bar y$. The `criterion` is `"squared_error"`; the other
    parameters, the attributes and the rule for tied splits are `DecisionTreeClassifier`'s.
    """

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: int = 2,
        min_samples_leaf: int = 1,
        max_features: int | float | str | None = None,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            criterion, max_depth, min_samples_split, min_samples_leaf, max_features, random_state
        )

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        return self._grow(*regression_table(self, X, y), None)

    def predict(self, X: ArrayLike) -> Array:
        X = query_table(self, X)
        return self.tree_.answers(X)


def _grower(model: Any, X: Array, y: Array, classes: Array | None) -> Grower:
    """A grower with the parameters of a tree or forest. Without `classes`, it is for regression."""
    criteria = (
        {"squared_error": squared_error} if classes is None else {"gini": gini, "entropy": entropy}
    )
    check_option("criterion", model.criterion, *criteria)
    check_count("max_depth", 1 if model.max_depth is None else model.max_depth)
    check_count("min_samples_split", model.min_samples_split, least=2)
    check_count("min_samples_leaf", model.min_samples_leaf)
    return Grower(
        X,
        y,
        criteria[model.criterion],
        Level.means if classes is None else partial(Level.shares, classes=len(classes)),
        model.max_depth,
        model.min_samples_split,
        model.min_samples_leaf,
        _feature_count(model.max_features, X.shape[1]),
        generator(model.random_state),
    )


def _feature_count(asked: Any, columns: int) -> int:
    if isinstance(asked, str) or asked is None:
        check_option("max_features", asked, None, "sqrt", "log2")
        asked = max(
            1, int({None: columns, "sqrt": np.sqrt(columns), "log2": np.log2(columns)}[asked])
        )
    elif isinstance(asked, float) and 0 < asked <= 1:
        asked = max(1, int(asked * columns))
    check_count("max_features", asked, most=columns)
    return int(asked)
