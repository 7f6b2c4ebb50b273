"""k nearest neighbours."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin

from mlref._checks import (
    Array,
    check_count,
    check_number,
    check_option,
    labelled_table,
    query_table,
    regression_table,
)


class _Neighbours(BaseEstimator):
    """Find the k nearest training rows, and weigh them."""

    def __init__(self, n_neighbors: int = 5, *, weights: str = "uniform", p: float = 2) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.p = p

    def _remember(self, X: Array) -> None:
        check_count("n_neighbors", self.n_neighbors)
        check_option("weights", self.weights, "uniform", "distance")
        check_number("p", self.p, least=1)
        # A k-d tree subtracts coordinates before it squares them, so an offset costs no digits.
        self._tree = KDTree(X, copy_data=True, balanced_tree=False)
        self.n_samples_fit_ = len(X)

    def kneighbors(self, X: ArrayLike) -> tuple[Array, Array]:
        """The distances to each query's k nearest rows, least first, and those rows' numbers."""
        X = query_table(self, X)
        k = self.n_neighbors
        if k > self.n_samples_fit_:
            raise ValueError(f"n_neighbors is {k}, but n_samples is {self.n_samples_fit_}.")
        distances, rows = self._tree.query(X, k, p=self.p)
        return np.reshape(distances, (-1, k)), np.reshape(rows, (-1, k))

    def _weighted_neighbours(self, X: ArrayLike) -> tuple[Array, Array]:
        """Each query's neighbours, and their weights, which sum to one."""
        distances, rows = self.kneighbors(X)
        weights = np.ones_like(distances)
        if self.weights == "distance":
            # 1/d, in units of the nearest's. If that is at 0, the exact matches get all the weight.
            np.divide(distances[:, :1], distances, out=weights, where=distances > 0)
        return rows, weights / weights.sum(axis=1, keepdims=True)


class KNeighborsClassifier(ClassifierMixin, _Neighbours):
    r"""Predict the class that wins the vote of the $k$ nearest training rows.

    A tied vote goes to the first class in sorted order. Of rows at the same distance, the k-d tree
    takes those that it meets first.

    Args:
        n_neighbors: $k$.
        weights: Each neighbour has a `"uniform"` vote, or one of $1/d$ by its `"distance"`.
        p: The distance is $d = (\sum_j |x_j - q_j|^p)^{1/p}$.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, classes, labels = labelled_table(self, X, y)
        self._remember(X)
        self.classes_, self._labels = classes, labels
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each class's share of the vote."""
        rows, weights = self._weighted_neighbours(X)
        shares = np.zeros((len(rows), len(self.classes_)))
        np.add.at(shares, (np.arange(len(rows))[:, None], self._labels[rows]), weights)
        return shares

    def predict(self, X: ArrayLike) -> Array:
        winners = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[winners])


class KNeighborsRegressor(RegressorMixin, _Neighbours):
    r"""Predict $\sum w_i y_i / \sum w_i$ over the $k$ nearest training rows.

    Of rows at the same distance, the k-d tree takes those that it meets first.

    Args:
        n_neighbors: $k$.
        weights: Each $w_i$ is `"uniform"`, or $1/d_i$ by `"distance"`. Then, if any neighbours are
            at distance zero, the prediction is their mean.
        p: The distance is $d = (\sum_j |x_j - q_j|^p)^{1/p}$.
    """

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        X, y = regression_table(self, X, y)
        self._remember(X)
        self._targets = y.copy()
        return self

    def predict(self, X: ArrayLike) -> Array:
        rows, weights = self._weighted_neighbours(X)
        y = self._targets[rows]
        # Measured from the nearest's target, an offset cancels and equal targets give their value.
        return np.asarray(y[:, 0] + (weights * (y - y[:, :1])).sum(axis=1))
