"""Principal component analysis: the directions of greatest variance."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute, method
from mlprops.engine.stress import NEARLY_COLLINEAR, USUAL
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, scores, tables
from mlprops.kinds.shared.scores import COUNTED, can_be_scored, has_variance, kept
from mlprops.kinds.shared.spectrum import accuracy, counts_that_reach, spectrum
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.recipes import Size
from mlprops.strategies.varied import WITH_LONG, symmetric_tables, varied_tables

TALL_AND_NARROW = Size(rows=(40, 80), columns=(2, 4), queries=(2, 8))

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
    stresses=(*USUAL, *[NEARLY_COLLINEAR] * 3),
    sizes=WITH_LONG,
)
pca.degenerate(tables.is_degenerate)


@pca.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    if recipe.stressed and not recipe.table and draw(strategies.sometimes(3)):
        # Solvers form the covariance of tall tables. Its rounding hits the faintest components
        # first, and whitening brings them into view.
        X = draw(strategies.tables(replace(recipe, size=TALL_AND_NARROW)))
        queries = draw(strategies.queries(X, recipe))
        return {"X": X, "queries": queries, "n_components": min(X.shape), "whiten": True}
    X = draw(varied_tables(recipe))
    if not (recipe.table or recipe.flaw or recipe.stressed) and draw(strategies.sometimes(4)):
        X = draw(symmetric_tables(X))
    count = draw(st.integers(1, min(X.shape)))
    n_components = draw(st.sampled_from([None, min(X.shape), count, count, "a fraction"]))
    if n_components == "a fraction":
        n_components = fraction_for(draw, X)
    return {"X": X, "queries": draw(strategies.queries(X, recipe)), "n_components": n_components}


def fraction_for(draw: Draw, X: Array) -> float:
    """A round fraction, or one that some number of components only just reaches or misses."""
    totals = np.cumsum(np.linalg.svd(tables.centred(X), compute_uv=False) ** 2)
    if len(totals) > 1 and totals[-1] > 0 and not draw(strategies.sometimes(3)):
        share = totals[draw(st.integers(0, len(totals) - 2))] / totals[-1]
        near = round(float(share) + draw(st.sampled_from([-1e-5, 1e-5, 1e-5, 1e-3])), 6)
        if 0 < near < 1:
            return near
    return draw(st.sampled_from([0.01, 0.25, 0.5, 0.8, 0.9, 0.95, 0.99, 0.999]))


@pca.valid
def has_that_many_components(case: Case) -> bool:
    return bool((case.params.get("n_components") or 0) <= min(case.X.shape))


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
        least, most = counts_that_reach(fit, asked)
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


pca.unique("transform", up_to_sign=True)(scores.transform_tolerance)
pca.invariant(scores.scores_are_centred)
pca.invariant(scores.scores_are_uncorrelated)
pca.invariant(scores.scores_are_projections)
pca.invariant(scores.reconstruction_loses_the_discarded_variance)
pca.invariant(groups=("definition",), costly=True)(scores.shift_and_rotation_keep_the_scores)
contract.add_to(pca)
