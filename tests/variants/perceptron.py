"""Correct perceptrons: one starts from random weights, the other walks the rows backwards."""

from itertools import zip_longest

import numpy as np

__all__ = ["RandomStartPerceptron", "backwards_perceptron"]


class RandomStartPerceptron:
    """Starts from small random weights, and gives a score of zero to the second class."""

    def __init__(
        self, eta0=1.0, max_iter=100, tol=None, fit_intercept=True, shuffle=True, random_state=0
    ):
        self.eta0 = eta0
        self.max_iter = max_iter
        self.tol = tol
        self.fit_intercept = fit_intercept
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X, y, coef_init=None, intercept_init=None):
        if self.tol is not None:
            raise NotImplementedError("stopping by tol")
        if not self.fit_intercept and intercept_init is not None and np.any(intercept_init):
            raise NotImplementedError("a fixed intercept")
        X = np.array(X, dtype=float, order="C")
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("two classes are needed")
        positives = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        rng = self._generator()
        weights = self._start(X, len(positives), rng)
        if coef_init is not None:
            weights[:, :-1] = coef_init
        if intercept_init is not None:
            weights[:, -1] = intercept_init
        rows = np.column_stack([X, np.full(len(X), self._bias_input())])
        histories = [
            self._train(rows * self._signs(codes, positive)[:, None], w, rng)
            for positive, w in zip(positives, weights)
        ]
        self.coef_, self.intercept_ = weights[:, :-1].copy(), weights[:, -1].copy()
        self.errors_ = [sum(epoch) for epoch in zip_longest(*histories, fillvalue=0)]
        self.n_iter_ = len(self.errors_)
        return self

    def decision_function(self, X):
        scores = np.array(X, dtype=float, order="C") @ self.coef_.T + self.intercept_
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X):
        scores = self.decision_function(X)
        return self.classes_[(scores >= 0).astype(int) if scores.ndim == 1 else self._best(scores)]

    def _generator(self):
        return np.random.default_rng(self.random_state)

    def _start(self, X, count, rng):
        """A row of weights for each problem, the intercept last: far smaller than one update."""
        size = 0.01 * self.eta0 * min(np.abs(X).max(), 1.0) / X.shape[1]
        return np.column_stack([size * rng.uniform(-1, 1, (count, X.shape[1])), np.zeros(count)])

    def _bias_input(self):
        return float(self.fit_intercept)

    def _signs(self, codes, positive):
        return np.where(codes == positive, 1.0, -1.0)

    def _train(self, signed, w, rng):
        """Update w in place from rows multiplied by their signs; return each epoch's mistakes."""
        errors = []
        while len(errors) < self.max_iter and not self._finished(errors):
            rows = signed[self._order(len(signed), rng)]
            # A margin that only rounding makes positive could predict either class.
            slack = 2 * len(w) * np.finfo(float).eps * (np.abs(rows) @ np.abs(w))
            mistakes = 0
            for row, step, least in zip(rows, self._steps(rows), slack.tolist()):
                if row.dot(w) <= least:
                    w += step
                    mistakes += 1
            errors.append(mistakes)
        return errors

    def _order(self, n, rng):
        return rng.permutation(n) if self.shuffle else np.arange(n)

    def _steps(self, rows):
        return self.eta0 * rows

    def _finished(self, errors):
        return errors[-1:] == [0]

    def _best(self, scores):
        return scores.shape[1] - 1 - scores[:, ::-1].argmax(axis=1)


def backwards_perceptron(X, y, queries, *, max_iter=100, fit_intercept=True):
    """Starts at zero, and jumps from one mistake to the next, from the last row to the first."""
    classes = np.unique(y)
    if len(classes) < 2:
        raise ValueError("two classes are needed")

    def padded(rows):
        return np.insert(np.asarray(rows, dtype=float), 0, float(fit_intercept), axis=1)

    def separate(label):
        signed = (padded(X) * np.where(np.asarray(y) == label, 1, -1)[:, None])[::-1].copy()
        w = np.zeros(signed.shape[1])
        rounding = 2 * len(w) * np.finfo(float).eps * np.abs(signed)
        for _ in range(max_iter):
            slack, position = rounding @ np.abs(w), 0
            while position < len(signed):
                wrong = signed[position:].dot(w) <= slack[position:]
                ahead = wrong.argmax()
                if not wrong[ahead]:
                    break
                w += signed[position + ahead]
                position += ahead + 1
            if position == 0:
                break
        return w

    if len(classes) == 2:
        scores = padded(queries) @ separate(classes[1])
        return {"decision_function": scores, "predict": classes[(scores > 0).astype(int)]}
    scores = padded(queries) @ np.column_stack([separate(label) for label in classes])
    return {"decision_function": scores, "predict": classes[scores.argmax(axis=1)]}
