"""Each class's normal densities and the posterior that they give, with their rounding errors."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from mlprops.engine import tolerance
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.classifiers import membership
from mlprops.kinds.shared.softmax import log_softmax


class Normals(NamedTuple):
    """Classes by columns. Means are measured from the first row, so that an offset cancels."""

    mean: Array
    variance: Array
    prior: Array
    mean_blur: Array
    variance_blur: Array


def divisor(fit: Fit, counts: Array) -> Array:
    """What a sum of squares over rows of this total weight is divided by."""
    if fit.convention("divisor") == "n":
        return counts
    require(not (fit.weights % 1).any())  # With fractions of a row, n - 1 has several readings.
    return np.asarray(np.maximum(counts - 1, 1))


@once
def smoothing(fit: Fit) -> tuple[Any, Any]:
    """The variance that smoothing adds, to all columns or to each, and its tolerance."""
    if fit.convention("smoothing").startswith("absolute"):
        return fit.param("var_smoothing"), 0.0
    # Nothing says whether the table's own variance heeds the weights, or which divisor it has.
    X, options = fit.X - fit.X[0], []
    for weights in (np.ones(len(X)), fit.weights):
        squares = weights @ (X - weights @ X / weights.sum()) ** 2
        squares = squares if fit.convention("smoothing") == "per-column" else squares.max()
        options += [squares / weights.sum(), squares / divisor(fit, weights.sum())]
    noise = fit.rounding(abs(fit.X).max())
    blur = np.ptp(options, axis=0) + noise * (2 * np.sqrt(np.max(options, axis=0)) + noise)
    return fit.param("var_smoothing") * options[0], fit.param("var_smoothing") * blur


@once
def normals(fit: Fit) -> Normals:
    X, shares = fit.X - fit.X[0], membership(fit) * fit.weights[:, None]
    counts, anchors = shares.sum(axis=0), X[shares.argmax(axis=0)]
    deviations = X - membership(fit) @ anchors
    drift = shares.T @ deviations / counts[:, None]
    squares = shares.T @ (deviations - membership(fit) @ drift) ** 2
    own = squares / divisor(fit, counts)[:, None]

    added, added_blur = smoothing(fit)
    is_floor = fit.convention("smoothing").endswith("floor")
    variance = np.maximum(own, added) if is_floor else own + added
    blur = fit.rounding(abs(fit.X).max(axis=0))
    # Near the origin, the mean square less the squared mean is a fair way to find a variance.
    cancelled = len(X) * fit.eps * (fit.without_offset(fit.X) ** 2).max(axis=0)
    variance_blur = blur * (4 * np.sqrt(own) + 2 * blur) + cancelled + added_blur
    prior = counts / counts.sum() if fit.param("priors") is None else np.array(fit.param("priors"))
    return Normals(anchors + drift, variance, prior, blur, variance_blur + fit.rounding(variance))


def is_smoothing_known(fit: Fit) -> bool:
    """Whether the smoothing that was probed on ordinary data can be relied on for this case.

    Labels alone, or float32, do not tell 1e-9 from none, nor relative from absolute. In other units
    that decides the answer.
    """
    is_rescaled = fit.case.stress and fit.case.stress.effect in ("scale", "mixed")
    shows_it = fit.has("predict_proba") and fit.eps == np.finfo(float).eps
    return bool(not is_rescaled or fit.takes("var_smoothing") or shows_it)


def log_posterior(fit: Fit, rows: Array) -> tuple[Array, Array, Array]:
    """Rows by classes: the log-posterior, and the least and the most that rounding can make it."""
    key = (log_posterior, rows.tobytes())
    if key not in fit.memo:
        joint, blur = log_joint(fit, rows)
        # A class is least likely when it alone is rounded down, and all the others up.
        least, most = (log_share(joint + tilt, joint - tilt) for tilt in (-blur, blur))
        fit.memo[key] = log_softmax(joint), least, most
    posterior: tuple[Array, Array, Array] = fit.memo[key]
    return posterior


def log_share(own: Array, others: Array) -> Array:
    """Each class's log-probability if it has its `own` score, and the rest have `others`."""
    nothing = np.full((len(own), 1), -np.inf)
    before = np.logaddexp.accumulate(np.hstack([nothing, others[:, :-1]]), axis=1)
    after = np.logaddexp.accumulate(np.hstack([nothing, others[:, :0:-1]]), axis=1)[:, ::-1]
    return np.asarray(-np.logaddexp(0, np.logaddexp(before, after) - own))


def log_joint(fit: Fit, rows: Array) -> tuple[Array, Array]:
    """Rows by classes: the logarithm of the prior times the densities, and its tolerance."""
    mean, variance, prior, mean_blur, variance_blur = normals(fit)
    require(tolerance.is_clear(variance, variance_blur).all() and is_smoothing_known(fit))
    distance = abs((rows - fit.X[0])[:, None] - mean)
    squares, logs = distance**2 / variance, np.log(2 * np.pi * variance)
    moved = (mean_blur + fit.rounding(rows))[:, None]
    largest = (fit.without_offset(fit.X) ** 2).max(axis=0)
    expanded = (fit.without_offset(rows) ** 2 + largest)[:, None]
    blur = (
        (moved * (distance + moved) + 4 * fit.eps * expanded) / variance
        + variance_blur / variance * (1 + squares)
        + fit.rounding(1 + squares + abs(logs))
    ).sum(axis=2)
    return np.log(prior) - (squares + logs).sum(axis=2) / 2, blur


def probability_blur(fit: Fit, least: Array, most: Array) -> Array:
    return np.asarray(np.exp(most) - np.exp(least) + fit.rounding(1.0))


def likeliest_classes(fit: Fit, rows: Array) -> Array:
    _, least, most = log_posterior(fit, rows)
    return np.asarray(most >= least.max(axis=1, keepdims=True))


def a_column_tells_the_class(fit: Fit) -> bool:
    """Whether some column is constant within each class, and differs between any two."""
    values = fit.X[membership(fit).argmax(axis=0)]
    is_constant = (membership(fit) @ values == fit.X).all(axis=0)
    return bool((is_constant & np.diff(np.sort(values, axis=0), axis=0).all(axis=0)).any())
