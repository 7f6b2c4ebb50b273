"""The support vector classifier."""

from itertools import combinations
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin

from mlref._checks import Array, check_option, labelled_table
from mlref._kernel_machine import KernelMachine
from mlref._smo import solve


class SVC(ClassifierMixin, KernelMachine):
    r"""Find the widest margin: minimise $\frac12 \|w\|^2 + C \sum_i \max(0, 1 - y_i f(x_i))$.

    The solution is $f(x) = \sum_i u_i K(x_i, x) + b$, where $0 \le y_i u_i \le C$ and
    $\sum_i u_i = 0$. Each pair of classes gets such a machine, and a vote. A value of zero, and a
    tied vote, go to the first class. If a range of $b$ is optimal, it takes the middle.

    Args:
        C: The price of a unit of margin violation.
        kernel: `"linear"` is $x \cdot z$, `"rbf"` is $\exp(-\gamma \|x - z\|^2)$ and `"poly"` is
            $(\gamma\, x \cdot z + c_0)^p$.
        gamma: $\gamma$. `"auto"` is one over the number of columns, and `"scale"` is that over the
            variance of all the entries of `X`.
        degree: $p$.
        coef0: $c_0$.
        tol: How far a margin may be from what optimality demands.
        decision_function_shape: With three or more classes, `"ovo"` gives a column for each pair
            and `"ovr"` one for each class.

    Attributes:
        support_: The rows with a non-zero $u$, class by class.
        support_vectors_: Those rows of `X`.
        n_support_: How many each class has.
        dual_coef_: For each support vector, a column with its $u$ against each other class.
        intercept_: $b$, for each pair.
        coef_: $w$, for each pair, if the kernel is linear.
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 0.0,
        tol: float = 1e-3,
        decision_function_shape: str = "ovr",
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.tol = tol
        self.decision_function_shape = decision_function_shape

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_option("decision_function_shape", self.decision_function_shape, "ovr", "ovo")
        X, classes, labels = labelled_table(self, X, y)
        if len(classes) < 2:
            raise ValueError("An SVC needs two or more classes; got one class.")
        rows, pairs = self._prepare(X), _pairs(len(classes))
        U, b = np.zeros((len(X), len(pairs))), np.zeros(len(pairs))
        duals = np.zeros((len(classes) - 1, len(X)))
        for k, (plus, minus) in enumerate(pairs):
            own = np.flatnonzero((labels == plus) | (labels == minus))
            signs = np.where(labels[own] == plus, 1.0, -1.0)
            box = self.C * np.array([np.minimum(signs, 0), np.maximum(signs, 0)])
            U[own, k], b[k] = solve(self._kernel, rows[own], signs, box, 0.0, self.tol)
            rivals = plus + minus - labels[own]
            duals[rivals - (rivals > labels[own]), own] = U[own, k]

        support = np.flatnonzero(duals.any(axis=0))
        support = support[labels[support].argsort(kind="stable")]
        self._keep(X, support, U[support], b)
        self.classes_, self.dual_coef_ = classes, duals[:, support]
        self.n_support_ = np.bincount(labels[support], minlength=len(classes))
        return self

    def decision_function(self, X: ArrayLike) -> Array:
        """With `"ovr"`, a class's votes, plus its summed values squashed to under a third."""
        values = self._values(X)
        if len(self.classes_) == 2:
            return values[:, 0]
        if self.decision_function_shape == "ovo":
            return values
        plus, minus = self._sides()
        confidence = values @ (plus - minus)
        return np.asarray(self._votes(values) + confidence / (3 * (abs(confidence) + 1)))

    def predict(self, X: ArrayLike) -> Array:
        winners = self._votes(self._values(X)).argmax(axis=1)
        return np.asarray(self.classes_[winners])

    def _votes(self, values: Array) -> Array:
        plus, minus = self._sides()
        wins = values > 0 if len(self.classes_) == 2 else values >= 0
        return np.asarray(wins @ plus + ~wins @ minus)

    def _sides(self) -> Array:
        """Two matrices of pairs by classes, which mark the positive class and the negative."""
        count = len(self.classes_)
        return np.asarray(np.eye(count)[np.transpose(_pairs(count))])


def _pairs(count: int) -> list[tuple[int, int]]:
    """The positive and the negative class of each machine, with scikit-learn's signs."""
    return [(1, 0)] if count == 2 else list(combinations(range(count), 2))
