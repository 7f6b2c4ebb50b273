"""Each class's normal densities and the posterior that they give, with their rounding errors."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine import tolerance
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import tables
from mlprops.kinds.shared.classifiers import membership
from mlprops.kinds.shared.softmax import log_softmax


class Normals(NamedTuple):
    """Classes by columns. Means are measured from the first row, so that an offset cancels."""

    mean: Array
    variance: Array
    prior: Array
    mean_blur: Array
    variance_blur: Array


def smoothing(fit: Fit) -> tuple[float, float]:
    """The variance that smoothing adds, and its tolerance."""
    if fit.convention("smoothing").startswith("absolute"):
        return fit.param("var_smoothing"), 0.0
    # Nothing says whether the table's own variance heeds the weights, or which divisor it has.
    options = [
        (tables.centred(X) ** 2).sum(axis=0).max() / max(len(X) - lost, 1)
        for X in (fit.X, tables.repeated(fit.X, fit.weights))
        for lost in (0, fit.convention("divisor") == "n-1")
    ]
    noise = fit.rounding(abs(fit.X).max())
    blur = np.ptp(options) + noise * (2 * np.sqrt(max(options)) + noise)
    return fit.param("var_smoothing") * options[0], fit.param("var_smoothing") * blur


@once
def normals(fit: Fit) -> Normals:
    X, shares = fit.X - fit.X[0], membership(fit) * fit.weights[:, None]
    counts, anchors = shares.sum(axis=0), X[shares.argmax(axis=0)]
    deviations = X - membership(fit) @ anchors
    drift = shares.T @ deviations / counts[:, None]
    squares = shares.T @ (deviations - membership(fit) @ drift) ** 2
    own = squares / np.maximum(counts - (fit.convention("divisor") == "n-1"), 1)[:, None]

    added, added_blur = smoothing(fit)
    is_floor = fit.convention("smoothing").endswith("floor")
    variance = np.maximum(own, added) if is_floor else own + added
    blur = fit.rounding(abs(fit.X).max(axis=0))
    # Near the origin, the mean square less the squared mean is a fair way to find a variance.
    cancelled = len(X) * fit.eps * (fit.without_offset(fit.X) ** 2).max(axis=0)
    variance_blur = blur * (4 * np.sqrt(own) + 2 * blur) + cancelled + added_blur
    prior = counts / counts.sum() if fit.param("priors") is None else np.array(fit.param("priors"))
    return Normals(anchors + drift, variance, prior, blur, variance_blur + fit.rounding(variance))


def log_posterior(fit: Fit, rows: Array) -> tuple[Array, Array, Array]:
    """Rows by classes: the log-posterior, and the least and the most that rounding can make it."""
    mean, variance, prior, mean_blur, variance_blur = normals(fit)
    require(tolerance.is_clear(variance, variance_blur).all())
    distance = abs((rows - fit.X[0])[:, None] - mean)
    squares, logs = distance**2 / variance, np.log(2 * np.pi * variance)
    moved = (mean_blur + fit.rounding(rows))[:, None]
    expanded = (fit.without_offset(rows) ** 2 + (fit.without_offset(fit.X) ** 2).max(axis=0))[
        :, None
    ]
    blur = (
        (moved * (distance + moved) + 4 * fit.eps * expanded) / variance
        + variance_blur / variance * (1 + squares)
        + fit.rounding(1 + squares + abs(logs))
    ).sum(axis=2)
    joint = np.log(prior) - (squares + logs).sum(axis=2) / 2
    # A class is least likely when it alone is rounded down, and all the others up.
    tilt = blur[:, None] * (2 * np.eye(len(prior)) - 1)
    least, most = (log_softmax(joint[:, None] + sign * tilt).diagonal(0, 1, 2) for sign in (-1, 1))
    return log_softmax(joint), least, most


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
