"""Invariants of PCA's scores, which pin the answer down even if only `transform` is exposed."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.run import Scenario
from mlprops.engine.tolerance import is_clear
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import tables
from mlprops.kinds.shared.spectrum import accuracy, counts_that_reach, spectrum

COUNTED = (
    "components_",
    "explained_variance_",
    "transform",
    "transform(X)",
    "explained_variance_ratio_",
    "singular_values_",
)


def has_variance(fit: Fit) -> bool:
    return bool(np.ptp(fit.X, axis=0).any())


def can_be_scored(fit: Fit) -> bool:
    """Whitening divides by each variance, so it is undefined if one is zero."""
    return has_variance(fit) and (
        not fit.param("whiten") or all(spectrum(fit).resolved[: kept(fit)])
    )


def kept(fit: Fit) -> int:
    """How many components the target returned."""
    key = fit.exposed(*COUNTED)[0]
    require(isinstance(fit.found[key], np.ndarray))
    count = fit.found[key].shape[-1 if key.startswith("transform") else 0]
    require(count <= fit.X.shape[1])
    return int(count)


def origin_at_mean(fit: Fit, rows: Array) -> Array:
    return tables.centred(fit.X, rows) if fit.convention("scores") == "centred" else rows


def score_unit(fit: Fit) -> Array:
    """What each score is divided by."""
    count = kept(fit)
    return np.sqrt(spectrum(fit).variances[:count]) if fit.param("whiten") else np.ones(count)


def score_tolerance(fit: Fit, rows: Array) -> Array:
    """An axis is found from the scores as well as its variance stands out from the errors."""
    truth, count = spectrum(fit), kept(fit)
    length = np.linalg.norm(origin_at_mean(fit, rows), axis=1, keepdims=True)
    reach = (length + np.sqrt(truth.variances[0])) * truth.within[0] / truth.variances[:count]
    return np.where(truth.resolved[:count], (reach + truth.blur) / score_unit(fit), np.inf)


@once
def axes(fit: Fit) -> Array:
    """The components: as exposed, or else as the training scores imply them."""
    if fit.has("components_") or not fit.has("transform(X)"):
        return np.asarray(fit["components_"])
    truth = spectrum(fit)
    scores = tables.centred(fit["transform(X)"]) * score_unit(fit)
    return np.asarray(scores.T @ truth.centred / truth.divisor / truth.variances[: kept(fit), None])


def transform_tolerance(fit: Fit) -> Array:
    """An axis turns by the error over the gap to the nearest other variance (Davis and Kahan)."""
    truth, count, asked = spectrum(fit), kept(fit), fit.param("n_components")
    if isinstance(asked, float):  # If it is met exactly, two runs may differ even in shape.
        least, most = counts_that_reach(fit, asked)
        require(least == most)
    steps = -np.diff(truth.variances, prepend=np.inf, append=-truth.variances[0])
    gaps = np.minimum(steps[:-1], steps[1:])[:count]
    within = score_tolerance(fit, fit.queries) * (1 + truth.variances[:count] / gaps)
    return np.where(is_clear(gaps, truth.within[0]), within, np.inf)


def scores_are_centred(fit: Fit) -> None:
    """The training scores have mean zero, and `mean_` is the mean of the rows.

    They are a linear function of the centred rows.
    """
    for key in fit.exposed("transform(X)", "mean_"):
        if key == "mean_":
            expect.close(fit[key], fit.X.mean(axis=0), within=spectrum(fit).blur, what=key)
        elif fit.convention("scores") == "centred":
            within = score_tolerance(fit, fit.X).max(axis=0)
            expect.close(fit[key].mean(axis=0), 0.0, within=within, what=f"means of {key}")


def scores_are_uncorrelated(fit: Fit) -> None:
    """The training scores are uncorrelated and have the explained variances, or one if whitened.

    In the basis of its eigenvectors the covariance is diagonal.
    """
    scores, truth = tables.centred(fit["transform(X)"]), spectrum(fit)
    require(has_variance(fit))
    variances, unit = truth.variances[: kept(fit)], score_unit(fit)
    judged = truth.resolved[: len(unit)] | (not fit.param("whiten"))
    covariance, units = scores.T @ scores / truth.divisor, np.outer(unit, unit)
    what, where = "covariance of transform(X)", np.outer(judged, judged)
    expect.close(
        covariance,
        np.diag(variances) / units,
        within=4 * truth.within[0] / units,
        what=what,
        where=where,
    )
    if fit.param("whiten"):
        # A variance too faint for some solvers may be left unwhitened, but not blown up.
        faint = is_clear(np.sqrt(variances), truth.blur)
        what = "whitened variances"
        expect.at_most(np.diag(covariance), 1.0, within=1 / accuracy(fit), what=what, where=faint)


def scores_are_projections(fit: Fit) -> None:
    """A row's scores are its coordinates along the components, measured from the training mean.

    For training rows this makes each column of scores an eigenvector of the rows' Gram matrix, so
    it pins the answer down even if only `transform` is exposed.
    """
    for key, rows in fit.answered("transform"):
        expected = origin_at_mean(fit, rows) @ axes(fit).T / score_unit(fit)
        expect.close(fit[key], expected, within=score_tolerance(fit, rows), what=key)


def reconstruction_loses_the_discarded_variance(fit: Fit) -> None:
    """The inverse gives the nearest point of the kept subspace, and loses just the rest.

    By Pythagoras, the squared error of the training rows is the sum of the discarded eigenvalues.
    """
    answered, truth, count = fit.answered("inverse_transform"), spectrum(fit), kept(fit)
    require(can_be_scored(fit) and fit.convention("scores") == "centred")
    for key, rows in answered:
        if key.endswith("(X)"):
            lost = ((fit[key] - rows) ** 2).sum() / truth.divisor
            what = "variance lost by inverse_transform"
            expect.close(
                lost, truth.variances[count:].sum(), within=4 * truth.within.sum(), what=what
            )
        if truth.resolved[:count].all():
            offsets = tables.centred(fit.X, rows)
            nearest = rows - offsets + offsets @ axes(fit).T @ axes(fit)
            within = 2 * (score_tolerance(fit, rows) * score_unit(fit)).sum(axis=1, keepdims=True)
            expect.close(fit[key], nearest, within=within + truth.blur, what=key)


def shift_and_rotation_keep_the_scores(fit: Fit) -> None:
    """Shifting and rotating the data changes no score, but for its sign.

    The mean and the components move with the data.
    """
    require(fit.convention("scores") == "centred")
    turn = np.eye(fit.X.shape[1])[::-1].copy()
    if len(turn) > 1:
        turn[:2] = np.array([[0.6, 0.8], [-0.8, 0.6]]) @ turn[:2]
    moved = fit.again(
        Scenario(only=["transform"]), X=fit.X @ turn + 3, queries=fit.queries @ turn + 3
    )
    within, what = (
        transform_tolerance(fit) + transform_tolerance(moved),
        "|transform| after the move",
    )
    expect.close(abs(moved["transform"]), abs(fit["transform"]), within=within, what=what)
