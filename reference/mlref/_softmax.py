"""Turn scores into probabilities, however large the scores."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from mlref._checks import Array


def log_softmax(scores: Array) -> Array:
    """Log-probabilities, from scores with a row for each class.

    The best score is taken off first and never added back, since beside a huge score the
    normaliser would be lost to rounding.
    """
    shifted = scores - scores.max(axis=0)
    shifted -= np.log(np.exp(shifted).sum(axis=0))
    return np.asarray(shifted)


class SoftmaxClassifier(ClassifierMixin):
    """The answers of any classifier whose scores are log-probabilities, but for a constant."""

    def _scores(self, X: ArrayLike) -> Array:
        """Classes by queries."""
        raise NotImplementedError

    def predict_log_proba(self, X: ArrayLike) -> Array:
        return log_softmax(self._scores(X)).T

    def predict_proba(self, X: ArrayLike) -> Array:
        return np.asarray(np.exp(self.predict_log_proba(X)))

    def predict(self, X: ArrayLike) -> Array:
        best = self._scores(X).argmax(axis=0)
        return np.asarray(self.classes_[best])
