r"""Sequential minimal optimisation, for the dual problem of both support vector machines:

    maximise  t·u - ε Σ|u| - ½ uᵀKu   subject to  low ≤ u ≤ high  and  Σu = 0.

With the residuals r = t - Ku, a row's slope is r - ε where u is positive and r + ε where it is
negative. Moving weight from row j to row i pays while i's slope upwards exceeds j's downwards. At
the optimum no pair pays, and the intercept lies between the two sets of slopes.
"""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from mlref._checks import Array

Kernel = Callable[[Array, Array], Array]

WORKING_ROWS = 256
BLOCK_ENTRIES = 2**17
MOST_SWEEPS = 50
EPS = np.finfo(float).eps


def expand(kernel: Kernel, rows: Array, vectors: Array, u: Array) -> Array:
    """K(rows, vectors) @ u, in blocks that fit the processor's cache."""
    size = max(16, BLOCK_ENTRIES // max(len(vectors), 1))
    blocks = [kernel(rows[i : i + size], vectors) @ u for i in range(0, len(rows), size)]
    return np.concatenate(blocks)


def solve(
    kernel: Kernel, X: Array, t: Array, box: Array, epsilon: float, tol: float
) -> tuple[Array, float]:
    """The optimal u, and the intercept. `box` has `low` and `high` for its two rows."""
    n = len(X)
    u, r = np.zeros(n), t.copy()
    worst, gap, gained = np.empty(0, int), np.inf, True
    for _ in range(100 + n):
        up, down = r + _tolls(u, box, epsilon)
        gap, last_gap = up.max() - down.min(), gap
        if gap <= tol or not (gained or gap < last_gap):
            break
        if n <= WORKING_ROWS:
            gained = _improve(kernel(X, X), u, r, box, epsilon, tol)
            continue
        # Only the worst rows are worked on, so the n x n kernel matrix is never built. Those of
        # the round before stay, or two sets of rows would keep undoing each other's work.
        k, before = WORKING_ROWS // 4, worst
        worst = np.union1d(np.argpartition(-up, k)[:k], np.argpartition(down, k)[:k])
        S = np.union1d(worst, before)
        new = u[S]
        gained = _improve(kernel(X[S], X[S]), new, r[S], box[:, S], epsilon, max(tol, gap / 10))
        moved = new != u[S]
        r -= expand(kernel, X, X[S[moved]], (new - u[S])[moved])
        u[S] = new
        worst = np.union1d(worst, S[_is_free(new, box[:, S])][-WORKING_ROWS:])
    if not gap <= tol:
        message = f"SMO stopped {gap:.3g} short of optimal. Scale the features, or lower C."
        warnings.warn(message, ConvergenceWarning, stacklevel=3)
    return u, float(up.max() + down.min()) / 2


def _tolls(u: Array, box: Array, epsilon: float) -> Array:
    """What to add to r for the slopes upwards and downwards: infinite where the box forbids it."""
    tolls = np.where([u >= 0, u > 0], -epsilon, epsilon)
    tolls[0, u >= box[1]], tolls[1, u <= box[0]] = -np.inf, np.inf
    return tolls


def _is_free(u: Array, box: Array) -> Array:
    return np.asarray((box[0] < u) & (u < box[1]) & (u != 0))


def _improve(K: Array, u: Array, r: Array, box: Array, epsilon: float, tol: float) -> bool:
    """Move weight within pairs of rows until none pays more than `tol`. Updates u and r.

    Returns False if it gave up, because a whole sweep did not raise the objective.
    """
    diagonal = K.diagonal()
    # Equal rows have no curvature between them, and their step runs on to the edge of the box.
    curvature = np.maximum(diagonal[:, None] + diagonal - 2 * K, EPS * (abs(diagonal).max() or 1))
    reach = 1 / np.sqrt(curvature)
    low, high = box.tolist()
    for _ in range(MOST_SWEEPS):
        rise, fall = _tolls(u, box, epsilon)
        u0, r0 = u.copy(), r.copy()
        for _ in range(len(u) + 20):
            up = r + rise
            i = up.argmax()
            slopes = up[i] - (r + fall)
            j = (slopes * reach[i]).argmax()  # The partner with which the objective gains most.
            if slopes[j] <= tol and slopes[j := slopes.argmax()] <= tol:
                return True
            a, b = u.item(i), u.item(j)
            # The slope changes at zero, so a step ends there at the latest.
            ceiling, floor = high[i] if a >= 0 else 0.0, low[j] if b <= 0 else 0.0
            step = min(slopes.item(j) / curvature.item(i, j), ceiling - a, b - floor)
            u[i] = a = ceiling if step == ceiling - a else a + step
            u[j] = b = floor if step == b - floor else b - step
            r -= step * (K[i] - K[j])
            for row, value in ((i, a), (j, b)):
                rise[row] = -np.inf if value >= high[row] else -epsilon if value >= 0 else epsilon
                fall[row] = np.inf if value <= low[row] else -epsilon if value > 0 else epsilon
        for _ in u:  # Each step but the last takes a weight out of play.
            if not _newton_step(K, u, r, box, epsilon):
                break
        if not (u - u0) @ (r + r0) / 2 > epsilon * (abs(u) - abs(u0)).sum():
            return False
    return True


def _newton_step(K: Array, u: Array, r: Array, box: Array, epsilon: float) -> bool:
    """Move all the free weights at once. Returns whether one was stopped at the end of its range.

    Along a narrow valley, which a large C or unscaled features make, pairs alone zigzag for
    millions of steps.
    """
    F = np.flatnonzero(_is_free(u, box))
    if len(F) < 3:
        return False
    H, slopes = K[np.ix_(F, F)], r[F] - epsilon * np.sign(u[F])
    slopes -= slopes.mean()
    # H is often singular. With a slight ridge, the step follows its flat directions to the box.
    system = np.ones((len(F) + 1, len(F) + 1))
    system[:-1, :-1], system[-1, -1] = H + len(F) * EPS * (abs(H).max() or 1) * np.eye(len(F)), 0
    d = np.linalg.solve(system, np.append(slopes, 0))[:-1]
    d -= d.mean()
    if not slopes @ d > 0:
        return False
    ends = np.where(d * u[F] < 0, 0, np.where(u[F] > 0, box[1, F], box[0, F]))
    room = np.divide(ends - u[F], d, out=np.full(len(F), np.inf), where=d != 0)
    step = 1 / max(d @ H @ d / (slopes @ d), 1 / room.min())
    stopped = room <= step * (1 + 4 * EPS)
    u[F] = np.where(stopped, ends, u[F] + step * d)
    r -= step * d @ K[F]
    return bool(stopped.any())
