"""Bayesian linear regression: a normal posterior, with precisions chosen by the evidence."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect, tolerance
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output, attribute
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, design, planes
from mlprops.kinds.shared.planes import predicted
from mlprops.kinds.shared.ridge import (
    HYPERPRIOR,
    fitted_blur,
    gram_blur,
    mean_blur,
    ratios,
    reported_ratio,
    ridge_path,
)

ENOUGH_UPDATES = 100

bayesian = Kind(
    "bayesian-regression",
    sklearn="sklearn.linear_model:BayesianRidge",
    aliases=("bayesian ridge", "bayesian linear regression", "bayesian regressor", "bayes ridge"),
    inputs=planes.INPUTS,
    outputs=[
        *planes.PLANE,
        Output("predict_std", "model.predict(queries, return_std=True)[1]", ("queries",)),
        Output(
            "mean_with_std",
            "model.predict(queries, return_std=True)[0]",
            ("queries",),
            for_adapters=False,
        ),
        attribute("alpha_"),
        attribute("lambda_"),
        attribute("sigma_", "columns", "columns"),
        attribute("n_iter_"),
    ],
    parameters=[
        Parameter("max_iter", 300, (300, 300, 3000, 3000, 3000, 2), absent=[300]),
        Parameter("tol", 1e-3, (1e-3, 1e-8, 1e-8), absent=[1e-3]),
        design.FIT_INTERCEPT,
    ],
    conventions=[
        Convention(
            "intercept",
            "inferred",
            ("certain", "uncertain"),
            "Whether the predictive variance includes the intercept's own, 1/(nα).",
        )
    ],
    stresses=planes.STRESSES,
    flaws=planes.FLAWS_WITH_TARGETS,
)


@bayesian.valid
def weights_are_counts(case: Case) -> bool:
    """The updates read the weights' sum as the number of rows, which fractions can put below γ."""
    return not (case.weights % 1).any()


def posterior_mean(fit: Fit, rows: Array) -> tuple[Array, Array]:
    """The right prediction for these rows, and its tolerance."""
    path, (least, ratio, most) = ridge_path(fit), ratios(fit)
    along, m = path.x.less_mean(rows) @ path.V, path.mean_at(ratio)
    blur = mean_blur(fit, ratio) + abs(path.mean_at(least) - path.mean_at(most))
    size = (abs(rows) + abs(fit.X).max(axis=0)) @ abs(path.V @ m) + abs(fit.y).max()
    return along @ m + path.y.drift + path.y.anchor, abs(along) @ blur + fit.rounding(size)


@bayesian.invariant
def precisions_are_positive(fit: Fit) -> None:
    """`alpha_` and `lambda_` are positive.

    Each is one over a variance.
    """
    for key in fit.exposed("alpha_", "lambda_"):
        expect.that(fit[key] > 0, f"{key}: got {fit[key]}")


@bayesian.invariant
def mean_is_the_posteriors(fit: Fit) -> None:
    """The coefficients are (XᵀX + ρI)⁻¹Xᵀy, with ρ = λ/α, and the intercept is not shrunk.

    A normal prior times a normal likelihood is normal, with that mean. If the precisions are not
    reported, one ρ still has to explain every prediction.
    """
    for key, rows in (("predict(X)", fit.X), ("predict", fit.queries)):
        expected, within = posterior_mean(fit, rows)
        expect.close(predicted(fit, key), expected, within=within, what=key)


@bayesian.invariant
def covariance_is_the_posteriors(fit: Fit) -> None:
    """`sigma_` is (λI + αXᵀX)⁻¹, for the reported precisions.

    Precisions add: the prior's and the data's. A direction that the data misses keeps the prior's.
    """
    _, _, _, s, V, _, _, _ = ridge_path(fit)
    spread = 1 / (s**2 + reported_ratio(fit))
    require(tolerance.is_clear(1.0, gram_blur(fit) * spread.max()))
    reach = abs(V) @ spread
    within = 2 * gram_blur(fit) * np.outer(reach, reach) + fit.rounding(spread.max())
    expected = (V * spread) @ V.T / fit["alpha_"]
    expect.close(fit["sigma_"], expected, within=within / fit["alpha_"], what="sigma_")


def allowed_move(fit: Fit) -> float:
    """How far one more update may move the coefficients, summed, once the target has stopped."""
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


@bayesian.invariant
def evidence_is_stationary(fit: Fit) -> None:
    """One more evidence update barely moves the coefficients.

    The evidence is level where λ = γ/‖m‖² and α = (n - γ)/‖y - Xm‖², with γ = Σ s²/(s² + ρ) and
    2e-6 added above and below for the hyperpriors. MacKay's update and EM's both stop there.
    """
    path, ratio = ridge_path(fit), ratios(fit)[1]
    allowed = allowed_move(fit)
    gamma, length, error = path.updates(ratio)
    m, columns, n = path.mean_at(ratio), len(path.s), path.n
    noise = (error + ratio * length) / (n + 2 * HYPERPRIOR)
    steps = [
        (gamma + HYPERPRIOR) / length * error / (n - gamma + HYPERPRIOR),
        (columns + HYPERPRIOR)
        / (length + (columns - gamma) * noise / ratio)
        * (error + gamma * noise)
        / (n + HYPERPRIOR),
    ]
    moved = min(abs(path.V @ (path.mean_at(step) - m)).sum() for step in steps)
    within = allowed + sums_doubt(fit) * (abs(path.V) @ abs(m)).sum()
    expect.at_most(moved, 0.0, within=within, what="the coefficients move by")


def noise_variance(fit: Fit) -> tuple[float, float]:
    """The 1/α at which the evidence peaks for the target's ρ, and its relative tolerance."""
    path, ratio = ridge_path(fit), ratios(fit)[1]
    _, length, error = path.updates(ratio)
    total = error + ratio * length
    # The last update used the mean before it. The total is least at this one, so that costs only
    # the square of the step.
    step = min(allowed_move(fit) / tolerance.SOLVER_SLACK, np.linalg.norm(path.mean_at(ratio)) + 1)
    lag = step**2 * (path.s[0] ** 2 + ratio) / total + np.sqrt(fit.param("tol"))
    least, _, most = ratios(fit)
    doubt = sums_doubt(fit) + (most - least) * length / total
    return total / (path.n + 2 * HYPERPRIOR), lag + doubt + fit.iteration(1.0)


@bayesian.invariant
def noise_matches_the_residuals(fit: Fit) -> None:
    """The precisions have the right size, and not just the right ratio: α‖y - Xm‖² + λ‖m‖² = n.

    The two equations of a stationary evidence, one worth γ and the other n - γ, add up to this.
    """
    variance, doubt = noise_variance(fit)
    require(fit["alpha_"] > 0)
    expect.close(fit["alpha_"], 1 / variance, within=doubt / variance, what="alpha_")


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


@bayesian.invariant
def std_is_the_posteriors(fit: Fit) -> None:
    """The predictive variance is 1/α + xᵀΣx, with x measured from the training mean.

    The noise and the doubt about the coefficients are independent, so their variances add.
    """
    got = fit["predict_std"]
    expected, within = predictive_std(fit)
    expect.close(got, expected, within=within, what="predict_std")


@bayesian.invariant(groups=("definition", "edge-cases"))
def variance_is_at_least_the_noise(fit: Fit) -> None:
    """The predictive variance is at least the noise, 1/α.

    Σ is positive definite, so xᵀΣx can only add to it.
    """
    require(fit["alpha_"] > 0)
    noise, within = fit["alpha_"] ** -0.5, predictive_std(fit)[1]
    expect.at_least(fit["predict_std"], noise, within=within, what="predict_std")


@bayesian.invariant(groups=("definition",))
def asking_for_std_keeps_the_mean(fit: Fit) -> None:
    """`return_std` does not change the prediction that comes with it.

    Both are the mean of the same distribution.
    """
    got, within = fit["mean_with_std"], posterior_mean(fit, fit.queries)[1]
    expect.close(got, fit["predict"], within=within, what="predict(return_std=True)[0]")


@bayesian.invariant(groups=("definition",), costly=True)
def shift_changes_nothing(fit: Fit) -> None:
    """With an intercept, shifting the columns changes neither the mean nor the variance.

    The intercept takes up the shift, and everything else depends only on the centred table.
    """
    require(fit.param("fit_intercept"))
    keys = fit.exposed("predict", "predict_std")
    moved = fit.again(Scenario(only=keys), X=fit.X + 16, queries=fit.queries + 16)
    for key in keys:
        within = settled_mean(fit) if key == "predict" else settled_std(fit)
        expect.close(moved[key], fit[key], within=2 * within, what=f"{key} after a shift")


@bayesian.unique("predict")
def settled_mean(fit: Fit) -> Array:
    """Two runs make the same updates, but rounding may stop one of them a step sooner."""
    path = ridge_path(fit)
    size = abs(path.V @ path.mean_at(ratios(fit)[1])).sum()
    reach = abs(path.x.less_mean(fit.queries)).max(axis=1)
    step = fit.solver(fit.param("tol"), max(1.0, size)) + fit.iteration(size)
    return np.asarray(posterior_mean(fit, fit.queries)[1] + reach * step)


def settled_std(fit: Fit) -> Array:
    return np.asarray(predictive_std(fit)[1] + noise_variance(fit)[1] * abs(fit["predict_std"]))


bayesian.invariant(groups=("definition", "edge-cases"))(design.stops_within_max_iter)
planes.add_to(bayesian)
contract.add_to(bayesian)
