"""Quadratic problems over a box, in which the entries of u sum to zero.

The invariants use the solver only to find a certificate, which they then verify. So a poor solution
can miss a bug, but cannot accuse correct code.
"""

from __future__ import annotations

import numpy as np

from mlprops.engine.case import Array

MOST_STEPS = 40
EPS = np.finfo(float).eps


def minimise(H: Array, c: Array, low: Array, high: Array, total: float = 0.0) -> Array:
    """The u within the box, and with this total, at which ½uᵀHu - c·u is about least.

    An interior-point method: Newton steps on the optimality conditions, with each product of a
    distance from a wall and that wall's force held at a value that shrinks towards zero.
    """
    n, width = len(c), high - low
    share = np.clip((total - low.sum()) / width.sum(), 0, 1)
    u, room = low + share * width, np.array([share * width, (1 - share) * width])
    size = abs(H @ u - c).max()
    if not room.all() or not size:
        return np.asarray(u)
    force, sides = np.full((2, n), size), np.array([[1.0], [-1.0]])
    system = np.ones((n + 1, n + 1))
    system[:n, :n], system[n, n] = H, 0
    diagonal, shrink = H.diagonal() + n * EPS * abs(H).max(), 0.1
    for _ in range(MOST_STEPS):
        product = (room * force).mean()
        if product < EPS**0.75 * size * width.max():
            break
        system[range(n), range(n)] = diagonal + (force / room).sum(axis=0)
        push = shrink * product / room
        try:
            d = np.linalg.solve(system, np.append(c - H @ u + push[0] - push[1], 0))[:n]
        except np.linalg.LinAlgError:
            break
        change = push - force - force / room * sides * d
        step = 0.99 / max(0.99, (-sides * d / room).max(), (-change / force).max())
        u, room, force = u + step * d, room + step * sides * d, force + step * change
        shrink = min(0.5, max(0.02, 1 - step))
    return np.asarray(np.clip(u, low, high))


def greatest(g: Array, low: Array, high: Array) -> float:
    """The most that g·u can be within the box, when u sums to zero.

    Taking a constant from g does not change g·u, and gives a bound that ignores the sum.
    """
    shifted = g - g[:, None]
    return float(np.maximum(shifted * low, shifted * high).sum(axis=1).min())
