"""k-means: each row goes to its nearest centre, and each centre is the mean of its rows."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Case, Input
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output, attribute, method
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import clusters, contract, lloyd, starts, tables
from mlprops.kinds.shared.clusters import to_centres, training_labels
from mlprops.kinds.shared.lloyd import (
    given_centres_take_lloyds_steps,
    inertia_never_rises,
    loose_tolerance_stops_at_once,
)
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.clustered import clumps
from mlprops.strategies.recipes import LARGE, MEDIUM, SMALL

kmeans = Kind(
    "kmeans",
    sklearn="sklearn.cluster:KMeans",
    aliases=("lloyd", "lloyds"),
    inputs=[
        tables.TABLE,
        tables.QUERIES,
        Input("init", ("starts", "columns"), "features", optional=True),
    ],
    outputs=[
        clusters.LABELS,
        clusters.CENTRES,
        *method("predict"),
        *method("transform", "centres"),
        attribute("inertia_"),
        attribute("n_iter_"),
        Output("score", "model.score(queries)", for_adapters=False),
    ],
    parameters=[
        Parameter("n_clusters", 8, absent=[2, 3, 4, 5, 8]),
        Parameter("init", "k-means++", ("k-means++", "random")),
        Parameter("n_init", "auto", default_is_optional=True),
        Parameter("max_iter", 300, (300, 300, 300, 300, 1, 2, 5), absent=[300, 100]),
        Parameter("tol", 1e-4, (1e-4, 1e-12, 1e-12), absent=[1e-4]),
        tables.RANDOM_STATE,
    ],
    conventions=[
        Convention(
            "labels",
            "declared",
            ("final", "lagging"),
            "Whether `labels_` and `inertia_` are for the final centres, or from a step earlier.",
        ),
        Convention(
            "tolerance",
            "declared",
            ("relative", "absolute"),
            "Whether the rule for stopping scales with the data.",
        ),
        Convention(
            "empty",
            "declared",
            ("kept", "dropped"),
            "Whether a cluster that has lost its rows still has a centre.",
        ),
        Convention(
            "steps",
            "declared",
            ("lloyd", "other"),
            "Whether a step moves all the rows at once, or one at a time as Hartigan's does.",
        ),
    ],
    rerun_rows=MEDIUM.rows[1],
)
kmeans.degenerate(tables.is_degenerate)
kmeans.unique("predict", given_the_model=True)(clusters.prediction_tolerance)


@kmeans.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    # With more columns, code tends to take distances from dot products, which extreme data defeats.
    if recipe.stressed and recipe.size == SMALL:
        recipe = replace(recipe, size=SMALL._replace(columns=(2, 20)))
    # Labels alone show a wrong mean only if it is far out, as when a heap of copies is miscounted.
    is_heaped = not recipe.flaw and draw(strategies.sometimes(7))
    X = draw(clumps(replace(recipe, size=LARGE), "heaps") if is_heaped else clumps(recipe))
    # Plain loops take time in k² to pick the starts, so a long table gets fewer clusters.
    many = draw(st.integers(6, 24 if len(X) < 100 else 12))
    counts = [2, 2, 3] if is_heaped else [1, 2, 2, 2, 2, 3, 3, 3, 4, 5, 8, many]
    k = min(len(X), draw(st.sampled_from(counts)))
    case = {"X": X, "queries": draw(strategies.queries(X, recipe)), "n_clusters": k}
    if not draw(strategies.sometimes(3)):
        is_auto = len(X) <= SMALL.rows[1] and draw(strategies.sometimes(5))
        return case | {"n_init": "auto" if is_auto else draw(st.sampled_from([1, 1, 1, 3]))}
    # Any rows, or those at one end, from where it is many steps. They may be nudged, and one may
    # be so far off that it starts with no rows at all.
    rng = draw(strategies.generators())
    is_lopsided = len(X) <= MEDIUM.rows[1] and draw(strategies.sometimes(3))
    rows = X[np.argsort(X[:, 0])] if is_lopsided else rng.permutation(X)
    init = rows[:k] + draw(st.integers(0, 1)) * rng.integers(-2, 3, (k, X.shape[1])) / 8
    init[0] += draw(strategies.sometimes(5)) * 2 * np.ptp(X, axis=0)
    return case | {"init": init, "n_init": 1}


@kmeans.valid
def has_a_row_for_each_cluster(case: Case) -> bool:
    given = len(case.inputs["init"]) if "init" in case.inputs else None
    k = case.params.get("n_clusters", given or 1)
    return bool(k <= len(case.X) and given in (None, k))


@kmeans.degenerate
def has_too_few_distinct_rows(case: Case) -> bool:
    return bool(len(np.unique(case.X, axis=0)) < case.params.get("n_clusters", 1))


@kmeans.unique("transform", given_the_model=True)
def distance_tolerance(fit: Fit) -> Any:
    centres = fit["cluster_centers_"] if fit.has("cluster_centers_") else lloyd.label_means(fit)[1]
    return to_centres(fit, fit.queries, centres)[1].max(axis=1, keepdims=True)


@kmeans.invariant
def rows_go_to_a_nearest_centre(fit: Fit) -> None:
    """`labels_` and `predict` give each row a nearest centre, so they agree but for ties.

    For given centres no other choice has less inertia. This holds even if `max_iter` cut the run
    short: the rows are labelled once more after the last move.
    """
    for key in fit.exposed("predict", "predict(X)", "labels_"):
        rows = fit.queries if key == "predict" else fit.X
        distance, within = to_centres(fit, rows, fit["cluster_centers_"])
        within = within + (lloyd.lag(fit) if key == "labels_" else 0)
        clusters.expect_nearest(fit[key], distance, within, key, np.ones(len(rows), bool))


@kmeans.invariant
def centres_are_means(fit: Fit) -> None:
    """Unless `max_iter` cut the run short, each centre is the mean of its rows, to within `tol`.

    The mean has the least sum of squares to them. Rows so near a boundary that the last small move
    may have carried it past them can count for either side.
    """
    centres = fit["cluster_centers_"]
    fit.require_converged()
    require(lloyd.has_settled(fit))
    distance, within = to_centres(fit, fit.X, centres)
    move = lloyd.last_move(fit, distance)
    possible = clusters.may_be_nearest(distance, within + move)
    sure = possible & (possible.sum(axis=1, keepdims=True) == 1)
    clusters.expect_means(fit.X, centres, sure, possible, move, "mean of the nearest rows")


@kmeans.invariant
def labels_are_a_fixed_point(fit: Fit) -> None:
    """Unless `max_iter` cut the run short, each row is nearest to the mean of its own cluster.

    Otherwise another step would move it. This needs no centres: the labels imply them.
    """
    labels, means = lloyd.label_means(fit)
    fit.require_converged()
    require(lloyd.has_settled(fit))
    distance, within = to_centres(fit, fit.X, means)
    move, everywhere = lloyd.drift(fit, distance), np.ones(len(labels), bool)
    clusters.expect_nearest(labels, distance, within + move, "labels_", everywhere)
    if fit.has("predict") and not fit.has("cluster_centers_"):
        names, got = np.unique(training_labels(fit)), fit["predict"]
        distance, within = to_centres(fit, fit.queries, means)
        own, has_rows = np.searchsorted(names, got), np.isin(got, names)
        clusters.expect_nearest(own, distance, within + move, "predict", has_rows)


@kmeans.invariant
def has_as_many_clusters_as_asked(fit: Fit) -> None:
    """There are `n_clusters` centres, and no more clusters than that.

    A cluster may be empty. With fewer distinct rows than clusters, there may be fewer centres too.
    """
    k = fit.param("n_clusters")
    if fit.has("cluster_centers_"):
        is_full = fit.convention("empty") == "kept" and len(np.unique(fit.X, axis=0)) >= k
        compare = expect.equal if is_full else expect.at_most
        compare(len(fit["cluster_centers_"]), k, what="number of cluster_centers_")
    else:
        expect.at_most(len(np.unique(training_labels(fit))), k, what="number of clusters")


@kmeans.invariant
def inertia_is_the_sum_of_squares(fit: Fit) -> None:
    """`inertia_` is the sum of the squared distances from the rows to their nearest centres.

    That is what k-means makes small. `score` is minus the same sum, for the queries.
    """
    for key in fit.exposed("score", "inertia_"):
        rows, sign = (fit.X, 1) if key == "inertia_" else (fit.queries, -1)
        distance, within = to_centres(fit, rows, fit["cluster_centers_"])
        total, doubt = lloyd.least_squares(distance, within + (lloyd.lag(fit) if sign > 0 else 0))
        expect.close(fit[key], sign * total, within=doubt + fit.rounding(total), what=key)


@kmeans.invariant
def transform_gives_the_distances(fit: Fit) -> None:
    """`transform` gives the distance from each row to each centre.

    They are plain Euclidean distances, not their squares.
    """
    for key, rows in fit.answered("transform"):
        distance, within = to_centres(fit, rows, fit["cluster_centers_"])
        expect.close(fit[key], distance, within=within, what=key)


kmeans.invariant(given_centres_take_lloyds_steps)
kmeans.invariant(costly=True)(inertia_never_rises)
kmeans.invariant(groups=("definition",), costly=True)(loose_tolerance_stops_at_once)


@kmeans.invariant(groups=("contract",), costly=True)
def any_type_and_layout_is_clustered(fit: Fit) -> None:
    """Integers and column-major arrays end at a fixed point too.

    Centres that are copied from integer rows stay integers, and truncate every mean.
    """

    def check(other: Fit) -> None:
        if other.has("cluster_centers_"):
            rows_go_to_a_nearest_centre(other)
            centres_are_means(other)
        else:
            labels_are_a_fixed_point(other)

    clusters.check_in_another_form(fit, check)


for promise in starts.PROMISES:
    kmeans.invariant(groups=("definition",), costly=True)(promise)
kmeans.invariant(groups=("contract",), costly=True)(clusters.fit_predict_agrees)
contract.add_to(kmeans)
