"""DBSCAN: clusters are the connected dense regions, and the rest is noise."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output, as_array, attribute
from mlprops.engine.verdicts import NotApplicable, require
from mlprops.kinds.shared import clusters, contract, tables
from mlprops.kinds.shared.clusters import NOISE, components, training_labels
from mlprops.kinds.shared.neighbours import distances
from mlprops.strategies import Draw, Recipe, sometimes
from mlprops.strategies.clustered import clumps, radii, rivals
from mlprops.strategies.recipes import BROAD, LARGE, MEDIUM, SMALL, TALL, TINY

POWERS = {"euclidean": 2, "l2": 2, "manhattan": 1, "cityblock": 1, "l1": 1, "chebyshev": np.inf}
METRICS = ("euclidean", "euclidean", "manhattan", "chebyshev", "minkowski", "minkowski")
AIMS = {
    MEDIUM: ["rivals", "", ""],
    LARGE: ["rivals", "rivals", "chain", "patches", ""],
    TALL: ["crowd", "crowd", "tied crowd", "chain", "chain", "patches", ""],
}
"""What random rows seldom have: disputed borders, long chains, many clusters, many neighbours."""
HAIR = 2.0**-18
"""Missing a tie by this share shows a padded or rounded radius, yet float32 can still tell."""


def core_rows(value: Any, case: Case) -> Array:
    """The core rows of X, one in each row."""
    return as_array(value).reshape(-1, case.X.shape[1])


dbscan = Kind(
    "dbscan",
    sklearn="sklearn.cluster:DBSCAN",
    aliases=("density based",),
    inputs=[tables.TABLE],
    outputs=[
        clusters.LABELS,
        attribute("core_sample_indices_", "cores"),
        Output("components_", "model.components_", parse=core_rows),
    ],
    parameters=[
        Parameter("eps", 0.5, absent=[0.5, 1.0], scales_with=("features", 1)),
        Parameter("min_samples", 5, absent=[5, 4, 3, 2, 1, 10]),
        Parameter("metric", "euclidean", METRICS, absent=["minkowski"]),
        Parameter("p", None, absent=[2, 1], default_is_optional=True),
    ],
    conventions=[
        Convention(
            "radius",
            "declared",
            ("closed", "open"),
            "Whether a row exactly `eps` away is a neighbour (`<=`) or not (`<`).",
        ),
        Convention(
            "itself",
            "declared",
            ("counted", "uncounted"),
            "Whether a row counts towards its own `min_samples`.",
        ),
    ],
    sizes=(*[TINY] * 4, *[SMALL] * 6, *[MEDIUM] * 8, *[LARGE] * 4, TALL, TALL, BROAD),
)
dbscan.degenerate(tables.is_degenerate)


@dbscan.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    metric = recipe.params["metric"]
    p = draw(st.sampled_from([None, 1, 1.25, 1.5, 2, 2.5, 3])) if metric == "minkowski" else 2
    power = POWERS.get(metric) or p or 2
    aim = draw(st.sampled_from(AIMS.get(recipe.size, [""])))
    if aim == "tied crowd":
        recipe = replace(recipe, texture="ties")
    sort = {"chain": "chain", "patches": "lattice", "tied crowd": "any"}.get(aim, "")
    X = draw(clumps(recipe, sort))
    if aim == "rivals" and not (recipe.table or recipe.flaw):
        size, eps = draw(st.integers(4, 6)), draw(st.sampled_from([1.5, 2.0, 3.0]))
        X = draw(rivals(X.shape, size, eps, power))
        return {"X": X, "eps": eps, "min_samples": size, "p": p}
    more = 2 + draw(st.integers(0, min(len(X) // 2, 30)))
    min_samples = draw(st.sampled_from([1, 2, 3, 3, 4, 4, 4, 5, 5, 6, more, more]))
    if "crowd" in aim:
        min_samples = 1 + draw(st.integers(min(len(X) // 2, 200), min(3 * len(X) // 4, 400)))
    # Near the distance to that many neighbours there are core, border and noise rows all at once.
    # A little more holds a chain together, and a little less breaks the rest into many clusters.
    count = min_samples + (3 if aim == "chain" else -draw(st.integers(0, min_samples // 3)))
    ties = aim == "tied crowd" or draw(st.booleans())
    eps = draw(radii(X, count, power, ties=ties))
    if ties and draw(sometimes(4)):
        eps *= 1 + draw(st.sampled_from([-HAIR, -HAIR, HAIR]))
    return {"X": X, "eps": eps, "min_samples": min_samples, "p": p}


class Density(NamedTuple):
    """What is so for certain, and what rounding might make so."""

    near: Array
    maybe_near: Array
    core: Array
    maybe_core: Array


@once
def density(fit: Fit) -> Density:
    eps, metric = fit.param("eps"), fit.param("metric")
    if metric != "minkowski" and metric not in POWERS:
        raise NotApplicable(f"one of the metrics {', '.join(POWERS)} and minkowski")
    p = POWERS.get(metric) or fit.param("p") or 2
    distance, within = distances(fit, fit.X, fit.X, p)
    near, maybe_near = distance + within < eps, distance - within <= eps
    if p in (1, 2, np.inf) and is_exact(fit, eps):
        tied = distance == eps
        near[tied] = maybe_near[tied] = fit.convention("radius") == "closed"
    near, maybe_near = near | near.T | np.eye(len(near), dtype=bool), maybe_near & maybe_near.T
    least = fit.param("min_samples") + (fit.convention("itself") == "uncounted")
    return Density(near, maybe_near, near.sum(axis=1) >= least, maybe_near.sum(axis=1) >= least)


def is_exact(fit: Fit, eps: float) -> bool:
    """Whether the rows and `eps` are so few eighths that squares and their sums do not round."""
    unit = (fit.case.stress.scale if fit.case.stress else 1) / 8
    X, radius = fit.without_offset(fit.X) / unit, eps / unit
    return bool(radius % 1 == 0 and not (X % 1).any() and 4 * (X**2).sum(1).max() * fit.eps < 1)


@dbscan.invariant
def noise_is_the_rest(fit: Fit) -> None:
    """A row is labelled -1 exactly when no core row is within `eps` of it.

    A core row has `min_samples` rows within `eps`, itself included. A row that was passed over as
    noise still joins a cluster when a core row reaches it later.
    """
    labels, rows = training_labels(fit), density(fit)
    reached, is_noise = rows.near[:, rows.core].any(axis=1), labels == NOISE
    for wrong, problem in [
        (reached & is_noise, "labels_ has too much noise: a core row"),
        (
            ~rows.maybe_near[:, rows.maybe_core].any(axis=1) & ~is_noise,
            "labels_ has too little noise: no core row",
        ),
    ]:
        row = wrong.argmax()
        expect.that(
            not wrong[row], f"{problem} is within eps of row {row}, which got {labels[row]:g}"
        )


@dbscan.invariant
def clusters_are_density_connected(fit: Fit) -> None:
    """Two core rows share a cluster exactly when a chain of core rows, `eps` apart, joins them.

    A border row is no link in such a chain, so it never merges the clusters that it touches.
    """
    labels, rows = training_labels(fit), density(fit)
    surely = components(rows.near & rows.core & rows.core[:, None])
    clusters.expect_together(labels, surely, rows.core, "a chain of core rows joins them")
    is_certain = np.array_equal(rows.near, rows.maybe_near)
    maybe_linked = rows.maybe_near & rows.maybe_core & rows.maybe_core[:, None]
    possibly = surely if is_certain else components(maybe_linked)
    among, why = rows.core & (labels != NOISE), "they are core rows that no chain joins"
    clusters.expect_apart(labels, possibly, among, why)


@dbscan.invariant
def borders_join_a_core_neighbour(fit: Fit) -> None:
    """A row in a cluster is within `eps` of a core row of that cluster.

    Where several clusters reach a border row, any of them may have it.
    """
    labels, rows = training_labels(fit), density(fit)
    require((labels != NOISE).any())
    is_held = (rows.maybe_near & rows.maybe_core & (labels == labels[:, None])).any(axis=1)
    row = (~is_held & (labels != NOISE)).argmax()
    expect.that(
        is_held[row] or labels[row] == NOISE,
        f"labels_: row {row} got {labels[row]:g}, but no core row within eps of it did",
    )


@dbscan.invariant
def core_rows_are_the_dense_ones(fit: Fit) -> None:
    """The core rows are exactly those with `min_samples` rows within `eps`, themselves included.

    Duplicates count one by one. The rows may be listed in any order.
    """
    keys, rows = fit.exposed("core_sample_indices_", "components_"), density(fit)
    for key in keys:
        # Equal rows are core together, so `components_` is judged by how often it lists each.
        items = np.arange(len(fit.X))[:, None] if key != "components_" else fit.X
        listed = fit[key].reshape(-1, items.shape[1])
        both = np.concatenate([items, listed])
        kinds = np.unique(fit.as_seen(both), axis=0, return_inverse=True)[1].ravel()
        own, times = kinds[: len(items)], np.bincount(kinds[len(items) :], minlength=len(both))
        expect.that(times[np.unique(own)].sum() == len(listed), f"{key} lists what is no row of X")
        least, most = (np.bincount(own, core)[own] for core in (rows.core, rows.maybe_core))
        expect.at_least(times[own], least, what=f"times that {key} lists each row")
        expect.at_most(times[own], most, what=f"times that {key} lists each row")


@dbscan.invariant(groups=("contract",), costly=True)
def any_type_and_layout_is_clustered(fit: Fit) -> None:
    """Integers and column-major arrays are clustered by the same definition.

    Numbering and shared borders are free, so each answer is judged on its own.
    """

    def check(other: Fit) -> None:
        noise_is_the_rest(other)
        clusters_are_density_connected(other)

    clusters.check_in_another_form(fit, check)


dbscan.invariant(groups=("contract",), costly=True)(clusters.fit_predict_agrees)
contract.add_to(dbscan)
