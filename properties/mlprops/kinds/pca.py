"""Principal component analysis: the directions of greatest variance."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute, method
from mlprops.engine.run import Scenario
from mlprops.engine.stress import NEARLY_COLLINEAR, USUAL
from mlprops.engine.tolerance import is_clear
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, tables
from mlprops.kinds.shared.spectrum import accuracy, spectrum
from mlprops.strategies import Draw, Recipe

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


pca = Kind(
    "pca",
    sklearn="sklearn.decomposition:PCA",
    aliases=("principal component", "principal components", "prcomp"),
    inputs=[tables.TABLE, tables.QUERIES],
    outputs=[
        *method("transform", "components", finite=can_be_scored),
        *method(
            "inverse_transform",
            "columns",
            finite=can_be_scored,
            code="model.inverse_transform(model.transform(queries))",
        ),
        attribute("components_", "components", "columns", finite=has_variance),
        attribute("explained_variance_", "components", finite=has_variance),
        attribute("explained_variance_ratio_", "components", finite=has_variance),
        attribute("singular_values_", "components", finite=has_variance),
        attribute("mean_", "columns"),
        attribute("n_components_"),
    ],
    parameters=[
        Parameter("n_components", None, absent=[None, 1, 2, 3]),
        Parameter("whiten", False, (False, True), absent=[False]),
    ],
    conventions=[
        Convention("divisor", "inferred", ("n-1", "n"), "What the covariance divides by."),
        Convention(
            "scores",
            "declared",
            ("centred", "uncentred"),
            "Whether `transform` subtracts the mean.",
        ),
        Convention(
            "variances",
            "declared",
            ("normalised", "unnormalised"),
            "Whether `explained_variance_` is divided at all.",
        ),
        Convention(
            "solver",
            "declared",
            ("exact", "approximate"),
            "An approximate solver is held to a quarter of the digits.",
        ),
    ],
    stresses=(*USUAL, NEARLY_COLLINEAR),
)
pca.degenerate(tables.is_degenerate)


@pca.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = draw(strategies.tables(recipe))
    count, fraction = draw(st.integers(1, min(X.shape))), draw(st.integers(1, 19)) / 20
    n_components = draw(st.sampled_from([None, min(X.shape), count, count, fraction]))
    return {"X": X, "queries": draw(strategies.queries(X, recipe)), "n_components": n_components}


@pca.valid
def has_that_many_components(case: Case) -> bool:
    return bool((case.params.get("n_components") or 0) <= min(case.X.shape))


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


@pca.unique("transform", up_to_sign=True)
def transform_tolerance(fit: Fit) -> Array:
    """An axis turns by the error over the gap to the nearest other variance (Davis and Kahan)."""
    truth, count = spectrum(fit), kept(fit)
    steps = -np.diff(truth.variances, prepend=np.inf, append=-truth.variances[0])
    gaps = np.minimum(steps[:-1], steps[1:])[:count]
    within = score_tolerance(fit, fit.queries) * (1 + truth.variances[:count] / gaps)
    is_unique = is_clear(gaps, truth.within[0]) & (not isinstance(fit.param("n_components"), float))
    return np.where(is_unique, within, np.inf)


@pca.invariant
def variances_are_eigenvalues(fit: Fit) -> None:
    """The explained variances are the greatest eigenvalues of the covariance.

    The variance along a unit vector v is vᵀCv, and the eigenvectors in turn make that greatest.
    """
    truth = spectrum(fit)
    require(has_variance(fit))
    for key in fit.exposed("explained_variance_", "singular_values_"):
        is_sum = key == "singular_values_" or fit.convention("variances") == "unnormalised"
        got = fit[key] ** 2 if key == "singular_values_" else fit[key]
        require(len(got) <= len(truth.variances))
        expected, within = (
            v[: len(got)] * (truth.divisor if is_sum else 1)
            for v in (truth.variances, truth.within)
        )
        expect.close(
            got, expected, within=within, what=key if got is fit[key] else f"{key} squared"
        )


@pca.invariant
def variance_ordering(fit: Fit) -> None:
    """No component explains more variance than the one before it.

    Each is the best direction under one more constraint than the last.
    """
    require(has_variance(fit))
    for key in fit.exposed("explained_variance_", "explained_variance_ratio_"):
        variances = fit[key]
        expect.non_increasing(variances, within=accuracy(fit) * variances.max(initial=0), what=key)


@pca.invariant
def ratios_are_shares_of_the_total(fit: Fit) -> None:
    """Each ratio is its variance over the variance of all the columns, kept or not.

    The trace of the covariance is the sum of all its eigenvalues.
    """
    ratios, truth = fit["explained_variance_ratio_"], spectrum(fit)
    total = truth.variances.sum()
    require(total > 0 and len(ratios) <= len(truth.variances))
    expected, within = truth.variances[: len(ratios)] / total, 2 * truth.within.sum() / total
    expect.close(ratios, expected, within=within, what="explained_variance_ratio_")


@pca.invariant
def keeps_as_many_as_asked(fit: Fit) -> None:
    """A count keeps that many components, `None` all, and a fraction the fewest that reach it.

    A fraction that is met exactly may go either way, and so may components without variance.
    """
    asked, truth = fit.param("n_components"), spectrum(fit)
    key = fit.exposed(*COUNTED)[0]
    count = fit[key].shape[-1 if key.startswith("transform") else 0]
    least, most = (asked, asked) if asked else (truth.resolved.sum(), fit.X.shape[1])
    if isinstance(asked, float):
        total = truth.variances.sum()
        require(is_clear(total, truth.within.sum()))
        shares, doubt = np.cumsum(truth.variances) / total, 2 * truth.within.sum() / total
        least, most = 1 + (shares < asked - doubt).sum(), 1 + (shares <= asked + doubt).sum()
    expected = least if least == most else f"{least} to {most}"
    expect.that(least <= count <= most, f"{key}: got {count} components, expected {expected}")
    if fit.has("n_components_"):
        expect.equal(fit["n_components_"], count, what="n_components_")


@pca.invariant
def components_are_orthonormal(fit: Fit) -> None:
    """The components have length one, and are perpendicular to each other.

    The covariance is symmetric, so such eigenvectors exist even where eigenvalues are tied.
    """
    V, truth = fit["components_"], spectrum(fit)
    require(has_variance(fit))
    resolved = truth.resolved[: kept(fit)]
    # Deflation leaves each axis leaning on the earlier ones, the more so the smaller its variance.
    lean = np.where(resolved, accuracy(fit) * truth.variances[0] / truth.variances[: len(V)], 1)
    within = np.minimum(lean[:, None] + lean, accuracy(fit) ** 0.5)
    expect.close(V @ V.T, np.eye(len(V)), within=within, what="components_ @ components_.T")


@pca.invariant
def components_are_eigenvectors(fit: Fit) -> None:
    """Each component is an eigenvector of the covariance, for the eigenvalue of its rank.

    Cv = λv holds for either sign, and for any basis of the subspace of a tied eigenvalue.
    """
    V, truth = fit["components_"], spectrum(fit)
    require(has_variance(fit))
    stretched = truth.variances[: kept(fit), None] * V
    what = "covariance times each component"
    expect.close(truth.covariance_times(V), stretched, within=2 * truth.within[0], what=what)


@pca.invariant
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


@pca.invariant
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


@pca.invariant
def scores_are_projections(fit: Fit) -> None:
    """A row's scores are its coordinates along the components, measured from the training mean.

    For training rows this makes each column of scores an eigenvector of the rows' Gram matrix, so
    it pins the answer down even if only `transform` is exposed.
    """
    for key, rows in fit.answered("transform"):
        expected = origin_at_mean(fit, rows) @ axes(fit).T / score_unit(fit)
        expect.close(fit[key], expected, within=score_tolerance(fit, rows), what=key)


@pca.invariant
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


@pca.invariant(groups=("definition",), costly=True)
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
    require(not isinstance(fit.param("n_components"), float))
    within, what = 2 * transform_tolerance(fit), "|transform| after the move"
    expect.close(abs(moved["transform"]), abs(fit["transform"]), within=within, what=what)


contract.add_to(pca)
