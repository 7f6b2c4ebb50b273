"""Gaussian naive Bayes."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator

from mlref._checks import Array, check_number, labelled_table, query_table, row_weights
from mlref._design import centred_columns
from mlref._softmax import SoftmaxClassifier

BLOCK = 2**16
"""Classes times columns times queries at a time: few enough to stay in the cache."""


class GaussianNB(SoftmaxClassifier, BaseEstimator):
    r"""Bayes' rule, with the columns independent and normal within each class.

    $P(k \mid x) \propto \pi_k \prod_j N(x_j; \theta_{kj}, \sigma^2_{kj})$. A column that is
    constant over the whole table says nothing, and is left out. A tie goes to the first class.

    Args:
        priors: $\pi$, in the order of the sorted labels; or None for the classes' shares.
        var_smoothing: This share of the largest column variance is added to every $\sigma^2$.

    Attributes:
        theta_: $\theta$, classes by columns.
        var_: $\sigma^2$, with divisor $n$, and with `epsilon_` added.
        epsilon_: The variance that was added.
        class_prior_: $\pi$.
        class_count_: The total weight of each class.
    """

    def __init__(self, *, priors: ArrayLike | None = None, var_smoothing: float = 1e-9) -> None:
        self.priors = priors
        self.var_smoothing = var_smoothing

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Measure each class's share, means and variances."""
        check_number("var_smoothing", self.var_smoothing, least=0)
        X, classes, labels = labelled_table(self, X, y)
        weights = row_weights(sample_weight, len(X))
        counts = np.bincount(labels, weights)
        priors = counts / counts.sum() if self.priors is None else self._given_priors(len(classes))

        overall = _moments(X, weights)
        members = (np.flatnonzero(labels == k) for k in range(len(classes)))
        # A class without weight has no statistics of its own, and borrows the table's.
        moments = [
            _moments(X.take(rows, axis=0), weights[rows]) if count else overall
            for rows, count in zip(members, counts)
        ]
        theta, variances = np.swapaxes(moments, 0, 1)
        epsilon, varies = self.var_smoothing * overall[1].max(), overall[1] > 0
        if not (variances[:, varies] + epsilon).all():
            raise ValueError("A column is constant within a class: var_smoothing must be above 0.")
        self.classes_, self.class_count_, self.class_prior_ = classes, counts, priors
        self.theta_, self.var_, self.epsilon_ = theta, variances + epsilon, epsilon
        self._varies = varies
        return self

    def _given_priors(self, classes: int) -> Array:
        priors = np.array(self.priors)
        is_list = priors.dtype.kind in "iuf" and priors.shape == (classes,)
        if not (is_list and (priors >= 0).all() and np.isclose(priors.sum(), 1)):
            raise ValueError(
                f"priors must be {classes} non-negative numbers that sum to 1; got {self.priors!r}."
            )
        return priors.astype(float)

    def _scores(self, X: ArrayLike) -> Array:
        """Classes by queries: the log-posterior, up to a constant for each query."""
        columns = query_table(self, X).T[self._varies]
        theta, sigma = self.theta_[:, self._varies], np.sqrt(self.var_[:, self._varies])
        distances = np.empty((len(theta), columns.shape[1]))
        step = max(1, BLOCK // max(1, theta.size))
        for start in range(0, columns.shape[1], step):
            z = np.subtract(columns[:, start : start + step], theta[..., None], order="C")
            z *= 1 / sigma[..., None]
            z *= z
            # What all classes share is dropped before it can swamp what tells them apart.
            z -= z.min(axis=0)
            distances[:, start : start + step] = z.sum(axis=1)
        distances -= distances.min(axis=0)
        with np.errstate(divide="ignore"):  # A prior of zero rules its class out.
            constant = np.log(self.class_prior_) - np.log(sigma).sum(axis=1)
        return np.asarray(constant[:, None] - distances / 2)


def _moments(X: Array, weights: Array) -> tuple[Array, Array]:
    """The weighted mean and variance of each column."""
    mean, centred = centred_columns(X.T, weights)
    return mean, np.square(centred, out=centred) @ weights / weights.sum()
