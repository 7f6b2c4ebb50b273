"""The table as a linear model sees it: centred, weighted, and blurred by rounding."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Parameter

FIT_INTERCEPT = Parameter("fit_intercept", True, (True, True, False), absent=[True, False])


class Design(NamedTuple):
    anchor: Array
    drift: Array
    """The mean is `anchor + drift`, kept apart so that an offset cancels exactly."""
    A: Array
    """The centred rows, each times the root of its weight."""
    size: Array
    """The length of each weighted column before centring, which decides its rounding error."""

    def less_mean(self, rows: Array) -> Array:
        return np.asarray(rows - self.anchor - self.drift)


def design_of(fit: Fit, values: Array, is_centred: bool) -> Design:
    """`values` has a row for each training row: `X`, or `y` as a column."""
    anchor = values[fit.weights.argmax()] * float(is_centred)
    drift = fit.weights @ (values - anchor) / fit.weights.sum() * is_centred
    root = np.sqrt(fit.weights)[:, None]
    size = np.linalg.norm(root * values, axis=0)
    return Design(anchor, drift, root * (values - anchor - drift), size)


def is_null(s: Array, table: Array) -> Array:
    """Which singular values are zero by any usual rule, so that no solver may divide by them."""
    return np.asarray(s <= s.max() * np.finfo(float).eps * max(table.shape) / 4)


def stops_within_max_iter(fit: Fit) -> None:
    """It takes at most `max_iter` steps.

    The limit is the caller's only guarantee of how long a fit can last.
    """
    expect.at_most(fit["n_iter_"], fit.param("max_iter"), what="n_iter_")
