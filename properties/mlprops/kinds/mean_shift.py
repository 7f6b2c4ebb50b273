"""Mean shift: rows climb to the modes of their density, and each mode is a cluster."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute, method
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import climbs, clusters, contract, tables
from mlprops.kinds.shared.climbs import (
    bandwidth,
    centres_are_where_climbs_end,
    every_mode_has_a_centre,
    from_points,
    labels_follow_the_modes,
    last_move,
)
from mlprops.kinds.shared.clusters import NOISE, to_centres, training_labels
from mlprops.kinds.shared.mean_shift_cases import (
    LONG,
    SIZES,
    cases,
    leaves_too_little_to_estimate_from,
)
from mlprops.strategies.recipes import SMALL

mean_shift = Kind(
    "mean-shift",
    sklearn="sklearn.cluster:MeanShift",
    inputs=[tables.TABLE, tables.QUERIES],
    outputs=[clusters.LABELS, clusters.CENTRES, *method("predict"), attribute("n_iter_")],
    parameters=[
        Parameter("bandwidth", None, scales_with=("features", 1), default_is_optional=True),
        Parameter("cluster_all", True, (True, True, False), absent=[True, False]),
        Parameter("max_iter", 300, (300, 300, 300, 300, 1, 2), absent=[300]),
    ],
    conventions=[
        Convention(
            "labels",
            "inferred",
            ("nearest", "basin"),
            "Whether a row goes to its nearest centre, or to the one that it climbs to.",
        ),
        Convention(
            "estimate",
            "inferred",
            ("neighbours", "other"),
            "Whether a missing bandwidth is the mean radius that holds 30% of the rows.",
        ),
        Convention(
            "kernel",
            "declared",
            ("flat", "gaussian"),
            "Whether the bandwidth is the radius of a window, or a standard deviation.",
        ),
    ],
    sizes=SIZES,
    max_rows=LONG.rows[1],
    rerun_rows=SMALL.rows[1],
)
mean_shift.cases(cases)
mean_shift.degenerate(tables.is_degenerate)
mean_shift.degenerate(leaves_too_little_to_estimate_from)
mean_shift.unique("predict", given_the_model=True)(clusters.prediction_tolerance)


@mean_shift.invariant
def centres_are_means_of_their_windows(fit: Fit) -> None:
    """Unless `max_iter` cut the climb short, each centre is the mean of the rows in its window.

    That is where a step goes nowhere. Rows so near the window's edge that the last small step may
    have carried it past them can count or not.
    """
    centres, h = fit["cluster_centers_"], bandwidth(fit)
    fit.require_converged()
    require(climbs.has_settled(fit))
    (distance, within), move = from_points(fit, centres), last_move(fit)
    if fit.convention("kernel") == "gaussian":
        means = clusters.means_of(fit.X, np.exp(-((distance.T / h) ** 2) / 2))
        expect.close(centres, means, within=move + within.max(), what="weighted mean of the rows")
        return
    sure, possible = distance + within + move < h, distance - within - move <= h
    expect.that(possible.any(axis=0).all(), "cluster_centers_ has one with no row in its window")
    drift = np.full(len(centres), move)
    clusters.expect_means(fit.X, centres, sure, possible, drift, "mean of the window")


@mean_shift.invariant
def centres_are_a_bandwidth_apart(fit: Fit) -> None:
    """No two centres are within a bandwidth of each other.

    Modes that close are taken for one, and only one of them is kept.
    """
    centres, h = fit["cluster_centers_"], bandwidth(fit)
    distance, within = to_centres(fit, centres, centres)
    pairs = ~np.eye(len(centres), dtype=bool)
    what = "distance between cluster_centers_"
    expect.at_least(distance, h, within=within + h * climbs.USUAL_STOP, what=what, where=pairs)


@mean_shift.invariant
def rows_go_to_a_nearest_centre(fit: Fit) -> None:
    """`predict` gives each row a nearest centre, and so does `labels_` unless it goes by basin.

    With `cluster_all=False` a row may be left out instead.
    """
    centres = fit["cluster_centers_"]
    for key in fit.exposed("labels_", "predict", "predict(X)"):
        rows, got = fit.queries if key == "predict" else fit.X, fit[key]
        labelled = (got != NOISE) | bool(fit.param("cluster_all"))
        clusters.centre_numbers(got[labelled], len(centres), key)
        if key != "labels_" or fit.convention("labels") == "nearest":
            clusters.expect_nearest(got, *to_centres(fit, rows, centres), key, labelled)


@mean_shift.invariant
def orphans_are_the_far_rows(fit: Fit) -> None:
    """A row is labelled -1 exactly when `cluster_all` is False and no centre is within a bandwidth.

    Labelled by basin, a row may also be left out because its own centre is too far.
    """
    is_orphan = (fit["labels_"] if fit.has("predict(X)") else training_labels(fit)) == NOISE
    if fit.param("cluster_all"):
        expect.equal(is_orphan, False, what="whether labels_ is -1")
        return
    (distance, within), h = from_points(fit, possible_centres(fit)), bandwidth(fit)
    is_near = distance + within < h
    if not fit.has("cluster_centers_"):
        is_near &= climbs.modes(fit).is_lone
    is_far = (distance - within > h).all(axis=1)
    is_held = is_near.any(axis=1) & (fit.convention("labels") == "nearest")
    expect.equal(is_orphan, is_far, what="whether labels_ is -1", where=is_far | is_held)


def possible_centres(fit: Fit) -> Array:
    has_centres = fit.has("cluster_centers_")
    return np.asarray(fit["cluster_centers_"] if has_centres else climbs.modes(fit).points)


@mean_shift.invariant
def separate_groups_are_found(fit: Fit) -> None:
    """A group narrower than the bandwidth, and far from all other rows, is a cluster.

    The window of any of its rows is the whole group, so one step takes them all to its mean.
    """
    labels, h = training_labels(fit), bandwidth(fit)
    distance, within = from_points(fit, fit.X)
    # Other climbs stay within a bandwidth of other rows. A Gaussian reaches farther.
    gap = h * (3 if fit.convention("kernel") == "flat" else 8)
    near, reach = distance + within < h, distance - within <= gap
    is_clean = (near == reach).all(axis=1)
    in_group, groups = ~(reach & ~is_clean).any(axis=1), near.argmax(axis=1)
    require(fit.convention("kernel") == "flat" or climbs.has_settled(fit))
    clusters.expect_together(labels, groups, in_group, "they are in one tight group")
    clusters.expect_apart(labels, groups, in_group, "they are in groups far apart")


mean_shift.invariant(centres_are_where_climbs_end)
mean_shift.invariant(every_mode_has_a_centre)
mean_shift.invariant(labels_follow_the_modes)


@mean_shift.invariant(groups=("definition",))
def an_estimated_bandwidth_is_of_use(fit: Fit) -> None:
    """Without a bandwidth, two groups far apart are not joined, and not every row is alone.

    Any rule for the estimate gives more than the least distance between rows, and less than the
    greatest.
    """
    require(fit.param("bandwidth") is None and fit.convention("kernel") == "flat")
    line = np.r_[0, 1, 9, 15, 22, 34, 41, 50, 61, 66, 77, 90, 1280 + np.array([0, 8, 19, 25])]
    X = np.column_stack([line, line % 2]) / 64
    labels = training_labels(fit.again(X=X, queries=X[:1], seed=0))
    count = len(np.unique(labels))
    expect.that(1 < count < len(X), f"the number of clusters is {count}, for {len(X)} rows")


@mean_shift.invariant(groups=("definition",), costly=True)
def shift_and_scale_keep_the_clusters(fit: Fit) -> None:
    """Shifting the rows, and scaling them with the bandwidth, changes no cluster.

    Every window holds the same rows as before. An estimated bandwidth has to scale by itself.
    """
    h, labels, fit.must_recur = fit.param("bandwidth"), training_labels(fit), True
    # Scaling by a power of two rounds nothing. A shift may, so it needs a case without ties.
    shift = 0.0
    if h is not None:
        modes = climbs.modes(fit)
        is_untied = clusters.may_be_nearest(*from_points(fit, modes.points)).sum(axis=1) == 1
        shift = 24.0 * (modes.is_lone.all() and is_untied.all())
    moved = fit.again(X=4 * fit.X + shift, queries=fit.X[:1], bandwidth=h and 4 * h)
    got, expected = (clusters.first_of_its_label(a) for a in (training_labels(moved), labels))
    expect.equal(got, expected, what="first row of each row's cluster, after the move")


@mean_shift.invariant(groups=("contract",), costly=True)
def any_type_and_layout_is_clustered(fit: Fit) -> None:
    """Integers and column-major arrays climb to the modes too.

    Points that are copied from integer rows stay integers, and truncate every step.
    """

    def check(other: Fit) -> None:
        if other.has("cluster_centers_"):
            centres_are_means_of_their_windows(other)
        labels_follow_the_modes(other)

    clusters.check_in_another_form(fit, check)


mean_shift.invariant(groups=("contract",), costly=True)(clusters.fit_predict_agrees)
contract.add_to(mean_shift)
