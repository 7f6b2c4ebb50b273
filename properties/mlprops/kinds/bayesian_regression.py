"""Bayesian linear regression: a normal posterior, with precisions chosen by the evidence."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops import strategies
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
    allowed_move,
    gram_blur,
    noise_variance,
    posterior_mean,
    predictive_std,
    ratios,
    reported_ratio,
    ridge_path,
    sums_doubt,
)
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.varied import WITH_LONG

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
        Parameter("max_iter", 300, (*[300] * 4, *[3000] * 5, 1, 2), absent=[300]),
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
    sizes=WITH_LONG,
)


@bayesian.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    case = planes.cases(draw, recipe, whole_weights=True)
    if recipe.table or recipe.stressed or not draw(strategies.sometimes(4)):
        return case
    # Small units take the noise precision far from one. X's is the smaller, so that the usual
    # start, α = λ = 1, has both moving ρ the same way, and an iteration does not seem to rest.
    units = {"X": 2.0**-14, "queries": 2.0**-14, "y": 2.0**-9}
    return {**case, **{name: case[name] * unit for name, unit in units.items()}}


@bayesian.valid
def weights_are_counts(case: Case) -> bool:
    """The updates read the weights' sum as the number of rows, which fractions can put below γ."""
    return not (case.weights % 1).any()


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


@bayesian.invariant
def noise_matches_the_residuals(fit: Fit) -> None:
    """The precisions have the right size, and not just the right ratio: α‖y - Xm‖² + λ‖m‖² = n.

    The two equations of a stationary evidence, one worth γ and the other n - γ, add up to this.
    """
    variance, doubt = noise_variance(fit)
    require(fit["alpha_"] > 0)
    expect.close(fit["alpha_"], 1 / variance, within=doubt / variance, what="alpha_")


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
    shift = 2.0 ** np.floor(np.log2(abs(fit.X).max()))  # No larger, or it would cost digits.
    moved = fit.again(Scenario(only=keys), X=fit.X + shift, queries=fit.queries + shift)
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
