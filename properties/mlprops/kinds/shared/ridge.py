"""The ridge path: a Bayesian regression's posterior as a function of the ratio ρ = λ/α."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from mlprops.engine import tolerance
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.design import Design, design_of, is_null
from mlprops.kinds.shared.planes import predicted

HYPERPRIOR = 2e-6
"""Twice the shape, and twice the rate, of the Gamma prior on each precision."""
ENOUGH_UPDATES = 100


class RidgePath(NamedTuple):
    """The centred table is U S Vᵀ, with V square. Vectors are given along V's columns."""

    x: Design
    y: Design
    U: Array
    s: Array
    V: Array
    z: Array
    """Uᵀy."""
    unexplained: float
    """The squared length of the rest of y."""
    n: float

    def mean_at(self, ratio: Any) -> Array:
        return np.asarray(self.s * self.z / (self.s**2 + ratio))

    def squared_error(self, ratio: float) -> float:
        return float(((self.z * ratio / (self.s**2 + ratio)) ** 2).sum() + self.unexplained)

    def updates(self, ratio: float) -> tuple[float, float, float]:
        """γ, and the two sums of squares, with their hyperpriors, that an update divides by."""
        gamma, m = (self.s**2 / (self.s**2 + ratio)).sum(), self.mean_at(ratio)
        return float(gamma), float(m @ m + HYPERPRIOR), self.squared_error(ratio) + HYPERPRIOR


@once
def ridge_path(fit: Fit) -> RidgePath:
    x = design_of(fit, fit.X, fit.param("fit_intercept"))
    y = design_of(fit, fit.y[:, None], fit.param("fit_intercept"))
    rows, columns = x.A.shape
    U, s, Vt = np.linalg.svd(x.A, full_matrices=rows < columns)
    U = np.pad(U * ~is_null(s, x.A), ((0, 0), (0, columns - len(s))))
    s = np.pad(s * ~is_null(s, x.A), (0, columns - len(s)))
    z = y.A[:, 0] @ U
    rest = y.A[:, 0] - U @ z
    return RidgePath(x, y, U, s, Vt.T, z, float(rest @ rest), float(fit.weights.sum()))


@once
def gram_blur(fit: Fit) -> float:
    """The rounding error of XᵀX, for the centred table."""
    path = ridge_path(fit)
    noise = fit.rounding(np.linalg.norm(path.x.size))
    return float(noise * (2 * path.s[0] + noise))


def is_easy(fit: Fit) -> bool:
    """With many rows and a clear signal, each update gains a digit, so no warning excuses it."""
    path = ridge_path(fit)
    is_determined = path.n >= 10 * len(path.s) and 10 * path.s.min() > path.s.max()
    return bool(not fit.case.stress and is_determined and path.z @ path.z > 10 * path.unexplained)


def fitted_blur(fit: Fit, ratio: float) -> float:
    """The rounding error of the vector of residuals."""
    path = ridge_path(fit)
    return float(fit.rounding(path.x.size @ abs(path.V @ path.mean_at(ratio)) + path.y.size[0]))


def mean_blur(fit: Fit, ratio: float) -> Array:
    """The rounding error of the posterior mean, along each direction."""
    x, y, _, s, _, _, _, _ = path = ridge_path(fit)
    m, length = np.linalg.norm(path.mean_at(ratio)), np.linalg.norm(y.A)
    # What rounding does to the equations (XᵀX + ρI) m = Xᵀy, and what it did to the data.
    equations = fit.rounding(s[0] * (length + s[0] * m))
    data = fit.rounding(np.linalg.norm(x.size)) * np.sqrt(path.squared_error(ratio))
    blur = (equations + data + (s + fit.rounding(s[0])) * fitted_blur(fit, ratio)) / (s**2 + ratio)
    return np.where(s**2 + ratio > gram_blur(fit) * (s == 0), blur, np.inf)


def reported_ratio(fit: Fit) -> float:
    require(fit["alpha_"] > 0 and fit["lambda_"] > 0)
    return float(fit["lambda_"] / fit["alpha_"])


@once
def ratios(fit: Fit) -> tuple[float, float, float]:
    """The least, the likeliest and the greatest ρ that the target can be using.

    Unless the precisions are reported it is read off the fitted values ŷ, since y·ŷ falls as ρ
    rises.
    """
    if fit.has("alpha_") and fit.has("lambda_"):
        return reported_ratio(fit), reported_ratio(fit), reported_ratio(fit)
    _, y, _, s, _, z, _, _ = path = ridge_path(fit)
    fitted = np.sqrt(fit.weights) * y.less_mean(predicted(fit, "predict(X)"))
    product = z @ (fitted @ path.U)
    likeliest = ratio_with(path, product)
    blur = abs(z) @ (s * mean_blur(fit, likeliest) + fitted_blur(fit, likeliest))
    require(np.isfinite(blur))
    blur += np.finfo(float).tiny  # Where y·ŷ is zero for every ρ, this leaves ρ wide open.
    return ratio_with(path, product + blur), likeliest, ratio_with(path, product - blur)


def ratio_with(path: RidgePath, product: float) -> float:
    """The ρ at which y·ŷ has this value, by bisection of its logarithm."""
    ratio, step = float(path.s[0] ** 2 or 1), 100.0
    while step > np.finfo(float).eps:
        ratio *= 2.0 ** (step if (path.s * path.z) @ path.mean_at(ratio) > product else -step)
        step /= 2
    return ratio


def posterior_mean(fit: Fit, rows: Array) -> tuple[Array, Array]:
    """The right prediction for these rows, and its tolerance."""
    path, (least, ratio, most) = ridge_path(fit), ratios(fit)
    along, m = path.x.less_mean(rows) @ path.V, path.mean_at(ratio)
    blur = mean_blur(fit, ratio) + abs(path.mean_at(least) - path.mean_at(most))
    size = (abs(rows) + abs(fit.X).max(axis=0)) @ abs(path.V @ m) + abs(fit.y).max()
    return along @ m + path.y.drift + path.y.anchor, abs(along) @ blur + fit.rounding(size)


@once
def allowed_move(fit: Fit) -> float:
    """How far one more update may move the coefficients, summed, once the target has stopped."""
    if not is_easy(fit):
        fit.require_converged()
    require(fit.param("max_iter") >= ENOUGH_UPDATES)
    path, (least, ratio, most) = ridge_path(fit), ratios(fit)
    size = abs(path.V @ path.mean_at(ratio)).sum()
    allowed = fit.solver(fit.param("tol"), max(1.0, size)) + fit.iteration(size)
    if not fit.has("n_iter_") or fit["n_iter_"] >= fit.param("max_iter") - 1:
        # At a rate r, the last of k steps is rᵏ(1 - r) of the way, which is under 1/k.
        allowed += fit.solver(1 / fit.param("max_iter"), size)
    doubt = mean_blur(fit, ratio) + abs(path.mean_at(least) - path.mean_at(most))
    return float(allowed + (abs(path.V) @ doubt).sum())


@once
def sums_doubt(fit: Fit) -> float:
    """The relative error that rounding leaves in the sums that an update is made of."""
    path, (least, ratio, most) = ridge_path(fit), ratios(fit)
    gamma, *sums = path.updates(ratio)
    blur = mean_blur(fit, ratio)
    blurs = np.array(
        [np.linalg.norm(blur), np.linalg.norm(path.s * blur) + fitted_blur(fit, ratio)]
    )
    spread = abs(np.subtract(path.updates(least), path.updates(most)))
    relative = blurs / np.sqrt(sums)
    gamma_blur = spread[0] + (gram_blur(fit) * ratio / (path.s**2 + ratio) ** 2).sum()
    counts = np.array([gamma, path.n - gamma]) + HYPERPRIOR
    doubt = (
        relative * (2 + relative) + spread[1:] / sums + (gamma_blur + fit.rounding(gamma)) / counts
    )
    require(tolerance.is_clear(1.0, doubt.sum()))
    return float(doubt.sum())


@once
def noise_variance(fit: Fit) -> tuple[float, float]:
    """The 1/α at which the evidence peaks for the target's ρ, and its relative tolerance."""
    path, ratio = ridge_path(fit), ratios(fit)[1]
    gamma, length, error = path.updates(ratio)
    total = error + ratio * length
    # The last update used the mean before it. The total is least at this one, so that costs only
    # the square of the step.
    step = min(allowed_move(fit) / tolerance.SOLVER_SLACK, np.linalg.norm(path.mean_at(ratio)) + 1)
    lag = step**2 * (path.s[0] ** 2 + ratio) / total + np.sqrt(fit.param("tol"))
    # EM can stop with the precisions still adrift, by as much as barely moves the mean.
    sway = np.linalg.norm(path.mean_at(ratio) * ratio / (path.s**2 + ratio))
    # Each precision keeps a share of its error. Where the shares are alike, ρ hides the drift.
    kept_by_alpha, kept_by_lambda = np.divide(gamma, path.n), 1 - gamma / len(path.s)
    hidden = kept_by_alpha / abs(kept_by_alpha - kept_by_lambda)
    lag += step / sway * max(1, len(path.s) / path.n, hidden)
    least, _, most = ratios(fit)
    doubt = sums_doubt(fit) + (most - least) * length / total
    return total / (path.n + 2 * HYPERPRIOR), lag + doubt + fit.iteration(1.0)


@once
def predictive_std(fit: Fit) -> tuple[Array, Array]:
    """The right standard deviation for each query, and its tolerance."""
    path, (least, ratio, most) = ridge_path(fit), ratios(fit)
    noise, doubt = (1 / fit["alpha_"], 0.0) if fit.has("alpha_") else noise_variance(fit)
    require(noise > 0)
    along, spread = path.x.less_mean(fit.queries) @ path.V, 1 / (path.s**2 + ratio)
    require(tolerance.is_clear(1.0, gram_blur(fit) * spread.max()))
    own = fit.convention("intercept") == "uncertain" and fit.param("fit_intercept")
    factor = 1 + own / path.n + along**2 @ spread
    moved = fit.rounding(np.linalg.norm(abs(fit.queries) + abs(fit.X).max(axis=0), axis=1))
    blur = (
        2 * gram_blur(fit) * (abs(along) @ spread) ** 2
        + moved * (2 * abs(along) @ spread + moved * spread.max())
        + along**2 @ (1 / (path.s**2 + least) - 1 / (path.s**2 + most))
        + fit.rounding(factor + (along**2).sum(axis=1) * spread.max())
    )
    std = np.sqrt(noise * factor)
    return std, std * (doubt + blur / factor)
