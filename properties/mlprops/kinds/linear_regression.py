"""Linear regression: the plane with the least sum of squared residuals."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine import expect, tolerance
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Kind
from mlprops.engine.outputs import attribute
from mlprops.engine.run import Scenario
from mlprops.engine.stress import NEARLY_COLLINEAR
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, planes
from mlprops.kinds.shared.design import FIT_INTERCEPT, Design, design_of, is_null
from mlprops.kinds.shared.planes import predicted
from mlprops.strategies.varied import WITH_LONG

regression = Kind(
    "linear-regression",
    sklearn="sklearn.linear_model:LinearRegression",
    aliases=("linear regressor", "lin reg", "least squares", "ols"),
    inputs=planes.INPUTS,
    outputs=[*planes.PLANE, attribute("rank_")],
    parameters=[FIT_INTERCEPT],
    stresses=(*planes.STRESSES, NEARLY_COLLINEAR),
    flaws=planes.FLAWS_WITH_TARGETS,
    sizes=WITH_LONG,
)
regression.cases(planes.cases)


class Projection(NamedTuple):
    x: Design
    y: Design
    length: Array
    """Of each centred column; 1 for a constant one."""
    s: Array
    V: Array
    """The non-zero singular values of the table with columns of length one, and their vectors."""
    w: Array
    blur: float
    """How far rounding may move the weighted vector of fitted values."""


@once
def projection(fit: Fit) -> Projection:
    x = design_of(fit, fit.as_seen(fit.X), fit.param("fit_intercept"))
    y = design_of(fit, fit.y[:, None], fit.param("fit_intercept"))
    varies = x.A.any(axis=0)
    length = np.where(varies, np.linalg.norm(x.A, axis=0), 1.0)
    U, s, Vt = np.linalg.svd(x.A / length, full_matrices=False)
    real = ~is_null(s, x.A)
    U, s, V = U[:, real], s[real], Vt[real].T
    z = y.A[:, 0] @ U
    w, residual = V @ (z / s) / length, np.linalg.norm(y.A[:, 0] - U @ z)

    # Rounding the table tilts each direction by its noise over its singular value.
    tilt = fit.rounding(varies * x.size / length) @ abs(V) / s
    size = x.size @ abs(w) + y.size[0]
    blur = fit.rounding(size) + tilt.sum() * residual
    if not fit.case.stress:  # On ordinary data the normal equations will do, and so will iteration.
        blur += tilt.sum() * size + fit.iteration(size)
    is_decided = tolerance.is_clear(1.0, tilt).all()
    return Projection(x, y, length, s, V, w, float(blur if is_decided else np.inf))


def prediction_blur(fit: Fit, rows: Array) -> Array:
    """The tolerance of each row's prediction: infinite where the solutions disagree."""
    x, _, length, s, V, w, blur = projection(fit)
    scaled = x.less_mean(rows) / length
    leverage = np.linalg.norm(scaled @ V / s, axis=1) + fit.weights.sum() ** -0.5
    within = blur * leverage + fit.rounding(abs(rows) @ abs(w) + abs(fit.y).max())
    if len(s) == len(length):
        return np.asarray(within)
    outside = np.linalg.norm(scaled - scaled @ V @ V.T, axis=1)
    is_spanned = outside <= np.finfo(float).eps * max(x.A.shape) * np.linalg.norm(scaled, axis=1)
    keeps_constants = ~x.less_mean(rows)[:, ~x.A.any(axis=0)].any(axis=1)
    return np.where(is_spanned & keeps_constants, within, np.inf)


@regression.unique("predict")
def prediction_tolerance(fit: Fit) -> Array:
    return prediction_blur(fit, fit.queries)


@regression.invariant
def residuals_are_orthogonal(fit: Fit) -> None:
    """The weighted residuals are orthogonal to every column.

    Their product with a column is the slope of the squared error along that column's coefficient,
    and at a minimum every slope is zero. These are the normal equations.
    """
    solved = projection(fit)
    residuals = np.sqrt(fit.weights) * (fit.y - predicted(fit, "predict(X)"))
    within = solved.blur * solved.length
    expect.close(residuals @ solved.x.A, 0.0, within=within, what="residuals times each column")


@regression.invariant
def residuals_sum_to_zero(fit: Fit) -> None:
    """With an intercept, the weighted residuals sum to zero.

    The intercept is the coefficient of a column of ones, to which they are orthogonal too.
    """
    require(fit.param("fit_intercept"))
    total = fit.weights @ (fit.y - predicted(fit, "predict(X)"))
    within = projection(fit).blur * np.sqrt(fit.weights.sum())
    expect.close(total, 0.0, within=within, what="sum of the residuals")


@regression.invariant
def predicts_the_projection(fit: Fit) -> None:
    """The fitted values are the projection of y on the columns, even if those are collinear.

    Many coefficients may then be best, but all agree on every row that the training rows span.
    """
    x, y, _, _, _, w, _ = projection(fit)
    for key, rows in (("predict(X)", fit.X), ("predict", fit.queries)):
        expected = x.less_mean(rows) @ w + y.drift + y.anchor
        expect.close(predicted(fit, key), expected, within=prediction_blur(fit, rows), what=key)


@regression.invariant(costly=True)
def recovers_an_exact_plane(fit: Fit) -> None:
    """If y is exactly linear in the columns, that very function is found.

    It leaves no residual, and no sum of squares is less than zero.
    """
    x, _, length, _, _, _, _ = projection(fit)
    rng = np.random.default_rng(fit.case.seed)
    w = rng.choice([-3, -1, 1, 2, 5], len(length)) * 2.0 ** -np.round(np.log2(length))
    b = 7 * fit.param("fit_intercept")
    y, terms = x.less_mean(fit.X) @ w + b, abs(x.less_mean(fit.X)) @ abs(w)
    # On collinear columns the terms may cancel, and leave a y that is only their rounding.
    require(tolerance.CLEAR_MARGIN * abs(y).max() >= terms.max())
    exact = fit.again(Scenario(only=["predict", "coef_", "intercept_"]), y=y)
    expected, within = x.less_mean(fit.queries) @ w + b, prediction_tolerance(exact)
    expect.close(predicted(exact, "predict"), expected, within=within, what="predict")


@regression.invariant(groups=("definition",))
def rank_counts_the_columns(fit: Fit) -> None:
    """With independent columns, `rank_` is their number; the intercept's may be counted too.

    The rank is the dimension of the space on which y is projected.
    """
    require(np.isfinite(projection(fit).blur))
    columns = fit.X.shape[1]
    expect.at_least(fit["rank_"], columns, what="rank_")
    expect.at_most(fit["rank_"], columns + fit.param("fit_intercept"), what="rank_")


planes.add_to(regression)
contract.add_to(regression)
