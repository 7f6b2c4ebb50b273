"""How many epochs a correct perceptron can need, and tables on which it needs many of them."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.verdicts import require

# What the bound allows for in a target that does not say: the least usual rate, and a start of
# standard normal weights, whose length exceeds its root mean square by 8 with a chance under 1e-13.
LEAST_RATE = 0.01
START_EXCESS = 8
MOST_STEPS = 100_000
"""Rows times epochs: what a plain Python loop that never stops early does in a moment."""


def with_intercept(X: Array, fit_intercept: bool) -> Array:
    return np.column_stack([X, np.full(len(X), float(fit_intercept))])


def rate(fit: Fit) -> float:
    return float(fit.case.params.get("eta0", LEAST_RATE))


def margin(points: Array) -> float:
    """A margin by which some plane through the origin has all the points on one side.

    Gilbert's algorithm walks towards the nearest point of their hull. Any direction that it passes
    gives a true margin, so stopping early only loosens the bound.
    """
    w, best = points.mean(axis=0), 0.0
    for _ in range(30):
        heights = points @ w
        length = np.sqrt(w @ w)
        best = max(best, heights.min() / length) if length else best
        if best >= 0.8 * length:
            break
        away = w - points[heights.argmin()]
        w = w - min(1, (w @ away) / (away @ away)) * away
    return float(best)


def bound(fit: Fit, X: Array, classes: int, gamma: float, given: Any = 0.0) -> int:
    """Novikoff's bound on the mistakes; every epoch but the last makes at least one."""
    points = with_intercept(X, fit.param("fit_intercept"))
    radius = np.linalg.norm(points, axis=1).max()
    start = np.sqrt(points.shape[1]) + START_EXCESS + np.linalg.norm(given)
    # One joint update for all the classes, in place of one against the rest, costs this factor.
    return int(classes / 2 * ((radius / gamma) ** 2 + 2 * start / (rate(fit) * gamma))) + 2


@once
def enough_epochs(fit: Fit) -> int:
    """A `max_iter` with which the case has to be learnt: its own, or one that is quick to run."""
    points, classes = with_intercept(fit.X, fit.param("fit_intercept")), np.unique(fit.y)
    require(len(classes) > 1 and fit.param("tol") is None)
    gamma = np.inf
    for label in classes[len(classes) == 2 :]:
        gamma = min(gamma, margin(np.where(fit.y[:, None] == label, points, -points)))
        require(gamma > 0)
    needed = bound(fit, fit.X, len(classes), gamma, fit.case.inputs.get("coef_init", 0.0))
    require(fit.param("max_iter") >= needed or needed * len(points) < MOST_STEPS)
    return int(max(fit.param("max_iter"), needed))


def expect_lone_row_learnt(fit: Fit, rows: int, lone: int, step: float, most_classes: int) -> None:
    """Each class sits on an axis of its own, and one row sits `step` away from another class.

    That row takes about 1/step² updates, and as many epochs. Weights of ±1 for the classes' axes
    and ±2/step for the last one separate the table, which gives its margin.
    """
    classes = np.random.default_rng(fit.case.seed).permutation(np.unique(fit.y)[:most_classes])
    count = len(classes)
    require(count > 1 and rows > count and fit.param("tol") is None)
    own = np.insert(np.arange(rows - 1) % count, lone, 0)
    X = np.eye(count + 1)[own]
    X[lone, -1], own[lone] = step, 1
    scale = 2.0 ** np.ceil(np.log2(16 / rate(fit)))  # Beside such updates, any start is small.
    epochs = bound(fit, scale * X, count, scale / np.sqrt(count + 4 / step**2))
    inputs = {"X": scale * X, "y": classes[own], "queries": scale * X[:1]}
    derived = fit.again(**inputs, coef_init=None, intercept_init=None, max_iter=epochs)
    expect.equal(derived["predict(X)"], inputs["y"], what="predict(X)")
