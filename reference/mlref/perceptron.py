"""The perceptron."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_array

from mlref._checks import (
    Array,
    check_count,
    check_number,
    check_option,
    labelled_table,
    query_table,
)
from mlref._random import generator

LOOK_AHEAD = 64


class Perceptron(ClassifierMixin, BaseEstimator):
    r"""Learn a score $w \cdot x + b$ from mistakes: if $y (w \cdot x + b) \le 0$, add $\eta y x$.

    Several classes get a score each, against the rest. A score of zero predicts the first class.

    Args:
        eta0: $\eta$, the learning rate.
        max_iter: The most epochs. It stops sooner after an epoch without a mistake.
        tol: Also stop once five epochs running fail to lower the mean loss by this much.
        fit_intercept: Learn $b$ too, as the weight of a column of ones.
        shuffle: Take the rows in a new random order each epoch.
        random_state: The seed for that.

    Attributes:
        coef_: $w$, a row for each score.
        intercept_: $b$, for each score.
        errors_: The number of updates in each epoch, over all the scores.
        n_iter_: The number of epochs.
    """

    def __init__(
        self,
        *,
        eta0: float = 1.0,
        max_iter: int = 1000,
        tol: float | None = None,
        fit_intercept: bool = True,
        shuffle: bool = True,
        random_state: Any = 0,
    ) -> None:
        self.eta0 = eta0
        self.max_iter = max_iter
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        coef_init: ArrayLike | None = None,
        intercept_init: ArrayLike | None = None,
    ) -> Self:
        """Start from zero, or from `coef_init` and `intercept_init`."""
        self._check_parameters()
        X, classes, labels = labelled_table(self, X, y)
        if len(classes) < 2:
            raise ValueError("A perceptron needs two or more classes; got one class.")
        positives = [1] if len(classes) == 2 else range(len(classes))
        W = np.column_stack(
            [
                _start("coef_init", coef_init, (len(positives), X.shape[1])),
                _start("intercept_init", intercept_init, (len(positives), 1)),
            ]
        )
        rows = np.column_stack([X, np.full(len(X), float(self.fit_intercept))])
        W[:, -1] *= self.fit_intercept

        rng = generator(self.random_state)
        # With each row multiplied by its y = ±1, a mistake is simply w·x ≤ 0.
        histories = [
            self._learn(w, np.where(labels == positive, 1, -1)[:, None] * rows, rng)
            for w, positive in zip(W, positives)
        ]
        self.classes_, self.coef_, self.intercept_ = classes, W[:, :-1], W[:, -1]
        self.n_iter_ = max(map(len, histories))
        self.errors_ = sum(np.pad(errors, (0, self.n_iter_ - len(errors))) for errors in histories)
        return self

    def _learn(self, w: Array, signed_rows: Array, rng: np.random.Generator) -> list[int]:
        """Update `w` in place, epoch by epoch, and return each epoch's number of mistakes."""
        errors: list[int] = []
        least_loss, stalled = np.inf, 0
        while len(errors) < self.max_iter and stalled < 5:
            rows = rng.permutation(signed_rows) if self.shuffle else signed_rows
            mistakes, loss = _epoch(w, rows, self.eta0)
            errors.append(mistakes)
            if not mistakes:
                break
            stalled = stalled + 1 if self.tol is not None and loss > least_loss - self.tol else 0
            least_loss = min(least_loss, loss)
        return errors

    def decision_function(self, X: ArrayLike) -> Array:
        scores: Array = query_table(self, X) @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: ArrayLike) -> Array:
        scores = self.decision_function(X)
        best = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_.take(best)

    def _check_parameters(self) -> None:
        check_number("eta0", self.eta0, above=0)
        check_count("max_iter", self.max_iter)
        check_number("tol", 0 if self.tol is None else self.tol, least=0)
        check_option("fit_intercept", self.fit_intercept, True, False)
        check_option("shuffle", self.shuffle, True, False)


def _epoch(w: Array, signed_rows: Array, eta: float) -> tuple[int, float]:
    """One pass over the rows. Returns the number of mistakes, and the mean loss."""
    mistakes, loss, row = 0, 0.0, 0
    while row < len(signed_rows):
        # Nothing changes until the next mistake, so many rows can be scored at once.
        margins = signed_rows[row : row + LOOK_AHEAD].dot(w)
        first = int((margins <= 0).argmax())
        if margins[first] > 0:
            row += LOOK_AHEAD
            continue
        w += eta * signed_rows[row + first]
        mistakes, loss, row = mistakes + 1, loss - margins[first], row + first + 1
    return mistakes, loss / len(signed_rows)


def _start(name: str, given: ArrayLike | None, shape: tuple[int, int]) -> Array:
    if given is None:
        return np.zeros(shape)
    values: Array = check_array(np.atleast_1d(given), ensure_2d=False, input_name=name)
    if values.size != shape[0] * shape[1]:
        raise ValueError(f"{name} has {values.size} values, expected {shape[0] * shape[1]}.")
    return values.astype(float).reshape(shape)
