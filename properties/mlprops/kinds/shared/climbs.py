"""Where mean shift takes each row, as far as rounding and early stops leave that certain."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.tolerance import SOLVER_SLACK
from mlprops.engine.verdicts import Violation, require
from mlprops.kinds.shared import clusters
from mlprops.kinds.shared.clusters import NOISE, blur, components, means_of, to_centres

USUAL_STOP = 1e-3
"""Mean shift has no `tol`. Climbs commonly stop on a step of this many bandwidths, or units."""
AMPLE_STEPS = 100
NEIGHBOUR_SHARE = 0.3


@once
def bandwidth(fit: Fit) -> float:
    """As given, or as scikit-learn's rule estimates it if the target follows that."""
    given = fit.param("bandwidth")
    if given is not None:
        return float(given)
    require(fit.convention("estimate") == "neighbours")
    rank = max(int(NEIGHBOUR_SHARE * len(fit.X)), 1) - 1
    distance, within = to_centres(fit, fit.X, fit.X)
    at = np.argsort(distance)[:, [rank]]
    radii, within = np.take_along_axis(distance, at, 1), np.take_along_axis(within, at, 1)
    require(radii.mean() * USUAL_STOP > within.mean())
    return float(radii.mean())


def from_points(fit: Fit, points: Array) -> tuple[Array, Array]:
    """The distance from each row to each point, and how near the bandwidth is too near to call."""
    distance, within = to_centres(fit, fit.X, points)
    if fit.param("bandwidth") is None:
        within = within + bandwidth(fit) * USUAL_STOP
    return distance, within + blur(fit)


def last_move(fit: Fit) -> float:
    """The longest step after which a climb may stop."""
    unit = fit.case.stress.scale if fit.case.stress else 1.0
    return USUAL_STOP * max(SOLVER_SLACK * bandwidth(fit), unit) + blur(fit)


def ample_steps(rows: int) -> int:
    """Each step of a flat window takes in or leaves a row, so few rows mean few steps."""
    return min(AMPLE_STEPS, 10 + 2 * rows)


def has_settled(fit: Fit) -> bool:
    is_flat = fit.convention("kernel") == "flat"
    return bool(fit.param("max_iter") >= (ample_steps(len(fit.X)) if is_flat else AMPLE_STEPS))


class Climbs(NamedTuple):
    path: list[Array]
    """Where each row is after no step, one step, and so on until all are at rest."""
    certain: list[Array]
    """Whether it has to be there: no row tied the bandwidth, and no step was too short."""


@once
def climbs(fit: Fit) -> Climbs:
    require(fit.convention("kernel") == "flat")
    h, points = bandwidth(fit), fit.X.astype(float)
    path, certain = [points], [np.ones(len(points), bool)]
    moving, may_have_stopped = np.arange(len(points)), np.zeros(len(points), bool)
    while len(moving) and len(path) <= fit.param("max_iter") + 1:
        starts, index = np.unique(points[moving], axis=0, return_inverse=True)
        index = index.ravel()
        distance, within = from_points(fit, starts)
        windows = (distance <= h).T
        require(windows.any(axis=1).all())
        means = means_of(fit.X, windows)
        step = np.linalg.norm(means - starts, axis=1)[index]
        is_tied = (abs(distance - h) <= within).sum(axis=0)[index] > 0
        moves = step > fit.eps * abs(fit.X).max() * len(fit.X) ** 0.5
        points, sure = points.copy(), certain[-1].copy()
        points[moving] = means[index]
        sure[moving] &= ~is_tied & ~(may_have_stopped[moving] & moves)
        may_have_stopped[moving] |= step <= last_move(fit)
        moving = moving[moves]
        path.append(points)
        certain.append(sure)
    return Climbs(path, certain)


class Modes(NamedTuple):
    points: Array
    of_row: Array
    """The mode to which each row climbs."""
    family: Array
    """The same for modes that steps of a bandwidth may join: one can stand for the others."""
    is_lone: Array
    """It is alone in its family, and so is a centre."""
    is_close_knit: Array
    """All in its family are within a bandwidth of each other, and so has just one centre."""
    is_disputed: Array
    """Two others are within a bandwidth of it, and its rows may go to either."""


@once
def modes(fit: Fit) -> Modes:
    """Judges the case only if every climb is certain."""
    require(has_settled(fit))
    path, certain = climbs(fit)
    require(certain[-1].all() and len(path) <= ample_steps(len(fit.X)))
    # Ends with the same window are the same mode, whatever their last digits.
    ends, of_row = np.unique(path[-1], axis=0, return_inverse=True)
    windows = np.packbits(bandwidth(fit) >= from_points(fit, ends)[0].T, axis=1)
    _, first, of_end = np.unique(windows, axis=0, return_index=True, return_inverse=True)
    return in_families(fit, ends[first], of_end.ravel()[of_row.ravel()])


def modes_after(fit: Fit, steps: int) -> Modes:
    """The same for climbs that were cut short: wherever they are counts as a mode."""
    path, certain = climbs(fit)
    require(certain[-1].all())
    ends, of_row = np.unique(path[min(steps, len(path) - 1)], axis=0, return_inverse=True)
    return in_families(fit, ends, of_row.ravel())


def in_families(fit: Fit, points: Array, of_row: Array) -> Modes:
    distance, within = to_centres(fit, points, points)
    h, within = bandwidth(fit), within + within.T + 2 * last_move(fit)
    near = distance - within <= h
    family = components(near)
    related = family == family[:, None]
    strays = (related & (distance + within >= h) & ~np.eye(len(points), dtype=bool)).any(axis=1)
    is_lone, is_close_knit = related.sum(axis=1) == 1, ~np.isin(family, family[strays])
    return Modes(points, of_row, family, is_lone, is_close_knit, near.sum(axis=1) > 2)


def centres_are_where_climbs_end(fit: Fit) -> None:
    """Each centre is where the climb from some row ends, after at most `max_iter` steps.

    Unless a row ties the bandwidth, each step is determined by the one before. Some take one step
    more than `max_iter`, as scikit-learn does.
    """
    centres, (path, certain) = fit["cluster_centers_"], climbs(fit)
    require(certain[-1].all())
    ends = np.unique(np.concatenate(path[min(fit.param("max_iter"), len(path) - 1) :]), axis=0)
    distance, within = to_centres(fit, ends, centres)
    what = "distance from each of cluster_centers_ to the end of a climb"
    expect.at_most(distance.min(axis=0), 0.0, within=within.max(axis=0) + last_move(fit), what=what)
    if fit.has("n_iter_"):
        expect.at_most(fit["n_iter_"], fit.param("max_iter") + 1, what="n_iter_")


def every_mode_has_a_centre(fit: Fit) -> None:
    """The mode that a row climbs to is a centre, or is merged with one by steps of a bandwidth.

    Only a nearby mode can stand for another, however few rows that one has.
    """
    centres, found = fit["cluster_centers_"], modes(fit)
    distance, within = to_centres(fit, found.points, centres)
    is_kept = (distance - within <= bandwidth(fit) + last_move(fit)).any(axis=1)
    is_lost = ~np.isin(found.family, found.family[is_kept])[found.of_row]
    row = is_lost.argmax()
    mode = found.points[found.of_row[row]].tolist()
    expect.that(not is_lost[row], f"cluster_centers_ misses a mode: row {row} climbs to {mode}")


def labels_follow_the_modes(fit: Fit) -> None:
    """Rows share a label when they share a mode, and not when their modes cannot be merged.

    A row's mode is its nearest, or by basin the one that it climbs to. This needs no centres: the
    climbs imply them. If `max_iter` cuts them short, their ends after that many steps, or after one
    more, stand for the modes.
    """
    if has_settled(fit):
        expect_labels_follow(fit, modes(fit))
        return
    fit.require_converged()
    try:
        expect_labels_follow(fit, modes_after(fit, fit.param("max_iter") + 1))
    except Violation:
        expect_labels_follow(fit, modes_after(fit, fit.param("max_iter")))


def expect_labels_follow(fit: Fit, modes: Modes) -> None:
    labels = clusters.training_labels(fit)
    own, family, judged = modes.of_row, modes.family, labels != NOISE
    if fit.convention("labels") == "basin" and fit.has("labels_"):
        is_bound = judged & ~modes.is_disputed[own]
        clusters.expect_together(labels, own, is_bound, "they climb to one mode")
        if fit.has("cluster_centers_"):
            distance, within = to_centres(fit, modes.points[own], fit["cluster_centers_"])
            where = judged & modes.is_close_knit[own]
            clusters.expect_nearest(labels, distance, within, "labels_", where)
    else:
        distance, within = from_points(fit, modes.points)
        own, reach = distance.argmin(axis=1), within + last_move(fit)
        # Any of a family may be kept, so a row's choice is clear only if even the worst wins.
        is_own = family == family[own][:, None]
        worst = np.where(is_own, distance + reach, 0).max(axis=1)
        judged &= worst < np.where(is_own, np.inf, distance - reach).min(axis=1)
    why = "their modes are within a bandwidth"
    clusters.expect_together(labels, family[own], judged & modes.is_close_knit[own], why)
    clusters.expect_apart(labels, family[own], judged, "their modes are over a bandwidth apart")
