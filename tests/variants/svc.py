"""Correct support vector classifiers, by an active-set method and by an interior-point method.

With coefficients a, both solvers minimise a K a / 2 - targets . a within bounds, given sum(a) = 0.
"""

import warnings
from itertools import combinations

import numpy as np

__all__ = ["ActiveSetSVC", "interior_point_svc"]

EPS = np.finfo(float).eps


class ConvergenceWarning(UserWarning):
    """The solver stopped short of the optimum."""


def squared_distances(A, B):
    return sum((a[:, None] - b) ** 2 for a, b in zip(A.T, B.T))


class KernelMachine:
    """The kernels and the solver that classification and regression share."""

    def _prepare(self, X):
        if self.kernel not in ("linear", "rbf", "poly"):
            raise NotImplementedError(f"kernel={self.kernel!r}")
        X = np.array(X, dtype=float, order="C")
        self._gamma = self._choose_gamma(X)
        # The coefficients sum to zero, so a linear kernel's origin moves only the intercept.
        self._origin = np.median(X, axis=0) * (self.kernel == "linear")
        return X

    def _choose_gamma(self, X):
        if self.gamma == "auto":
            return 1 / X.shape[1]
        if self.gamma == "scale":
            variance = self._variance(X)
            return 1 / (X.shape[1] * variance) if variance else 1.0
        return float(self.gamma)

    def _variance(self, X):
        return (X - X[0, 0]).var()

    def _gram(self, A, B):
        A, B = (np.array(rows, dtype=float, order="C") - self._origin for rows in (A, B))
        if self.kernel == "rbf":
            return np.exp(-self._gamma * self._squared_distances(A, B))
        return A @ B.T if self.kernel == "linear" else self._polynomial(A @ B.T)

    def _squared_distances(self, A, B):
        return squared_distances(A, B)

    def _polynomial(self, products):
        return (self._gamma * products + self.coef0) ** self.degree

    def _box(self, n):
        return float(self.C)

    def _solve(self, K, targets, low, high):
        """Move the worst pair of coefficients, and now and then all the free ones together."""
        a, wanted = np.zeros(len(K)), targets.copy()
        for step in range(30 * len(K) + 300):
            i = np.where(a < high, wanted, -np.inf).argmax()
            j = np.where(a > low, wanted, np.inf).argmin()
            if (gap := wanted[i] - wanted[j]) <= self.tol / 4:
                break
            curvature = K[i, i] + K[j, j] - 2 * K[i, j]
            rise, fall = high[i] - a[i], a[j] - low[j]
            move = min(rise, fall, gap / curvature if curvature > 0 else np.inf)
            a[i] = high[i] if move >= rise * (1 - 8 * EPS) else a[i] + move
            a[j] = low[j] if move >= fall * (1 - 8 * EPS) else a[j] - move
            wanted -= move * (K[i] - K[j])
            if step > len(K) and step % 8 == 0:
                self._settle(K, wanted, a, low, high)
        wanted = targets - K @ a
        floor, ceiling = wanted[a < high].max(), wanted[a > low].min()
        rounding = 4 * EPS * (np.abs(K) @ np.abs(a)).max()
        if not max(floor - ceiling, 0) + rounding <= self.tol:
            warnings.warn("the solver did not converge", ConvergenceWarning, stacklevel=2)
        return a, self._intercept(wanted, a, floor)

    def _settle(self, K, wanted, a, low, high):
        """Minimise over the free coefficients in place, fixing each one that meets a bound."""
        while len(free := np.flatnonzero((low < a) & (a < high))) > 1:
            block = K[np.ix_(free, free)]
            # The first moves against all the others, which keeps the sum.
            hessian = block[1:, 1:] - block[:1, 1:] - block[1:, :1] + block[0, 0]
            slope = wanted[free[1:]] - wanted[free[0]]
            ridge = 1e-13 * np.abs(block).max() or 1.0
            others = np.linalg.solve(hessian + ridge * np.eye(len(slope)), slope)
            descent, curvature = slope @ others, others @ hessian @ others
            if not descent > 0:
                return
            direction = np.append(-others.sum(), others)
            free, direction = free[direction != 0], direction[direction != 0]
            bound = np.where(direction > 0, high[free], low[free])
            room = (bound - a[free]) / direction
            size = min(room.min(), descent / curvature if curvature > 0 else np.inf)
            blocked = room <= size * (1 + 8 * EPS)
            moved = np.where(blocked, bound, a[free] + size * direction)
            wanted -= (moved - a[free]) @ K[free]
            a[free] = moved
            if not blocked.any():
                return

    def _intercept(self, wanted, a, floor):
        """The lowest intercept that the KKT conditions allow."""
        return floor


class ActiveSetSVC(KernelMachine):
    """Takes the lowest valid intercept; tied votes go to the larger label."""

    def __init__(
        self,
        C=1.0,
        kernel="rbf",
        gamma="scale",
        degree=3,
        coef0=0.0,
        tol=1e-3,
        decision_function_shape="ovr",
    ):
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.degree = degree
        self.coef0 = coef0
        self.tol = tol
        self.decision_function_shape = decision_function_shape

    def fit(self, X, y):
        if self.decision_function_shape not in ("ovr", "ovo"):
            raise NotImplementedError(f"decision_function_shape={self.decision_function_shape!r}")
        X = self._prepare(X)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if (k := len(self.classes_)) < 2:
            raise ValueError("there is only one class")
        # A positive value means the later of two classes, but the earlier of a pair among more.
        self._pairs = [(1, 0)] if k == 2 else list(combinations(range(k), 2))
        K = self._gram(X, X)
        duals, self._levels = np.zeros((len(self._pairs), len(X))), np.zeros(len(self._pairs))
        packed = np.zeros((k - 1, len(X)))
        for pair, (plus, minus) in enumerate(self._pairs):
            rows = np.flatnonzero((codes == plus) | (codes == minus))
            signs = np.where(codes[rows] == plus, 1.0, -1.0)
            box = signs * self._box(len(rows))
            a, self._levels[pair] = self._solve(
                K[np.ix_(rows, rows)], signs, np.minimum(box, 0), np.maximum(box, 0)
            )
            rival = plus + minus - codes[rows]
            duals[pair, rows] = packed[rival - (rival > codes[rows]), rows] = a
        support = np.flatnonzero(self._supports(duals))
        self.support_ = support[np.argsort(codes[support], kind="stable")]
        self.support_vectors_ = X[self.support_]
        self.n_support_ = np.bincount(codes[support], minlength=k)
        self.dual_coef_, self._duals = packed[:, self.support_], duals[:, self.support_]
        normals = self._duals @ (self.support_vectors_ - self._origin)
        self.intercept_ = self._levels - normals @ self._origin
        if self.kernel == "linear":
            self.coef_ = normals
        return self

    def decision_function(self, X):
        values = self._values(X)
        if len(self.classes_) == 2:
            return values[:, 0]
        if self.decision_function_shape == "ovo":
            return values
        margins = self._margins(values)
        return self._votes(values) + margins / (3 * (np.abs(margins) + 1))

    def predict(self, X):
        return self.classes_[::-1][self._votes(self._values(X))[:, ::-1].argmax(axis=1)]

    def _supports(self, duals):
        return duals.any(axis=0)

    def _values(self, X):
        return self._gram(X, self.support_vectors_) @ self._duals.T + self._levels

    def _votes(self, values):
        winners = np.where(values >= 0, *np.transpose(self._pairs))
        return np.eye(len(self.classes_))[winners].sum(axis=1)

    def _margins(self, values):
        plus, minus = np.eye(len(self.classes_))[np.transpose(self._pairs)]
        return values @ (plus - minus)


def gram_matrices(X, queries, kernel, gamma):
    """The kernel of the rows, and of the queries, with the rows."""
    if kernel not in ("linear", "rbf"):
        raise NotImplementedError(f"kernel={kernel!r}")
    X, queries = np.asarray(X, dtype=float), np.asarray(queries, dtype=float)
    if kernel == "linear":
        mean = X[-1] + (X - X[-1]).mean(axis=0)
        return [(rows - mean) @ (X - mean).T for rows in (X, queries)]
    if isinstance(gamma, str):
        spread = {"auto": 1, "scale": (X - X[-1, -1]).var()}[gamma]
        gamma = 1 / (X.shape[1] * spread) if spread else 1.0
    return [np.exp(-gamma * squared_distances(rows, X)) for rows in (X, queries)]


def interior_point(K, targets, signs, C):
    """Each row's coefficient, and the intercept, by Mehrotra's predictor-corrector method.

    `targets` and `signs` have one line, or two whose parts add up to the coefficients. Each part
    lies between 0 and C times its sign.
    """
    n, scale = len(K), np.abs(targets).max()
    slacks = np.full((2, *signs.shape), C / 2)  # The distances from zero and from the bound.
    prices = np.full(slacks.shape, scale + np.abs(K @ (signs * C / 2).sum(axis=0)).max())
    intercept, system = 0.0, np.ones((n + 1, n + 1))
    system[n, n] = 0

    def newton(products, residual, stiffness, total):
        """The step that changes each slack times its price by `products`."""
        pull = signs * (products[0] / slacks[0] - products[1] / slacks[1]) - residual
        share = 1 / stiffness / (1 / stiffness).sum(axis=0)
        solution = np.linalg.solve(system, np.append((share * pull).sum(axis=0), -total))
        move = signs * (share * solution[:n] + (pull - pull[::-1]) / stiffness.sum(axis=0))
        moves = np.array([move, -move])
        changes = (products - prices * moves) / slacks
        steepest = max((-moves / slacks).max(), (-changes / prices).max(), 0.99)
        return moves, changes, solution[n], 0.99 / steepest

    for _ in range(100):
        parts = signs * slacks[0]
        a = parts.sum(axis=0)
        residual = K @ a + intercept - targets - signs * (prices[0] - prices[1])
        products, gain = slacks * prices, (targets * parts).sum() - a @ K @ a / 2
        rounding = EPS * (np.abs(K) @ np.abs(a)).max()
        if products.sum() <= 1e-12 * gain and np.abs(residual).max() + rounding <= 1e-6 * scale:
            return a, intercept
        if products.sum() <= 1e-20 * gain:
            break
        stiffness = (prices / slacks).sum(axis=0)
        system[:n, :n] = K + np.diag(1 / (1 / stiffness).sum(axis=0) + 64 * EPS * K.max())
        moves, changes, _, size = newton(-products, residual, stiffness, a.sum())
        left = ((slacks + size * moves) * (prices + size * changes)).sum() / products.sum()
        aim = max(left**3, 1e-3) * products.mean() - products - size * moves * changes
        moves, changes, shift, size = newton(aim, residual, stiffness, a.sum())
        slacks += size * moves
        prices += size * changes
        intercept += size * shift
    warnings.warn("the interior-point method did not converge", ConvergenceWarning, stacklevel=2)
    return a, intercept


def interior_point_svc(X, y, queries, *, C=1.0, kernel="rbf", gamma="scale"):
    """Linear and RBF kernels only; tied votes go to the class with the larger total margin."""
    K, asked = gram_matrices(X, queries, kernel, gamma)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError("there is only one class")
    votes, margins = np.zeros((2, len(asked), len(classes)))
    for pair in combinations(range(len(classes)), 2):
        rows = np.flatnonzero(np.isin(codes, pair))
        signs = np.where(codes[None, rows] == pair[1], 1.0, -1.0)
        a, intercept = interior_point(K[np.ix_(rows, rows)], signs, signs, C)
        values = asked[:, rows] @ a + intercept
        votes[:, pair] += np.column_stack([values <= 0, values > 0])
        margins[:, pair] += np.column_stack([-values, values])
    return {"predict": classes[np.lexsort((margins, votes))[:, -1]]}
