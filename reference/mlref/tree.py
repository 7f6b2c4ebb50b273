"""Decision trees."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin

from mlref._checks import Array, check_count, check_option, labelled_table, query_table
from mlref._grow import LEAF, Grower, Purity, entropy, squared_error
from mlref._random import generator


class DecisionTreeClassifier(ClassifierMixin, BaseEstimator):
    """Split the rows again and again, each time so that the two sides are as pure as they can be.

    A leaf predicts its rows' commonest class, and the first in sorted order if there is a tie.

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
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_option("criterion", self.criterion, "gini", "entropy")
        X, classes, labels = labelled_table(self, X, y)
        one_hot = (labels[:, None] == np.arange(len(classes))).astype(float)
        self._grow(X, one_hot, entropy if self.criterion == "entropy" else squared_error)
        self.classes_ = classes
        return self

    def _grow(self, X: Array, Y: Array, purity: Purity) -> None:
        check_count("max_depth", 1 if self.max_depth is None else self.max_depth)
        check_count("min_samples_split", self.min_samples_split, least=2)
        check_count("min_samples_leaf", self.min_samples_leaf)
        self.tree_ = Grower(
            purity,
            self.max_depth or np.inf,
            self.min_samples_split,
            self.min_samples_leaf,
            _feature_count(self.max_features, X.shape[1]),
            generator(self.random_state),
        ).grow(X, Y)
        splits = self.tree_.children_left != LEAF
        gains = np.bincount(self.tree_.feature[splits], self.tree_.gain[splits], X.shape[1])
        self.feature_importances_ = gains / (gains.sum() or 1)

    def predict_proba(self, X: ArrayLike) -> Array:
        """The class shares of the leaf that each row reaches."""
        X = query_table(self, X)
        return self.tree_.value[self.tree_.leaves(X)]

    def predict(self, X: ArrayLike) -> Array:
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]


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
