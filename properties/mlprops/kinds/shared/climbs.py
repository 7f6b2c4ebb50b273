"""Where mean shift takes each row, as far as rounding and early stops leave that certain."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.tolerance import SOLVER_SLACK
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.clusters import blur, components, means_of, to_centres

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


def has_settled(fit: Fit) -> bool:
    return bool(fit.param("max_iter") >= AMPLE_STEPS)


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


@once
def modes(fit: Fit) -> Modes:
    """Judges the case only if every climb is certain."""
    require(has_settled(fit))
    path, certain = climbs(fit)
    require(certain[-1].all() and len(path) <= AMPLE_STEPS)
    # Ends with the same window are the same mode, whatever their last digits.
    ends, of_row = np.unique(path[-1], axis=0, return_inverse=True)
    windows = bandwidth(fit) >= from_points(fit, ends)[0].T
    _, first, of_end = np.unique(windows, axis=0, return_index=True, return_inverse=True)
    distance, within = to_centres(fit, ends[first], ends[first])
    h, within = bandwidth(fit), within + within.T + 2 * last_move(fit)
    family = components(distance - within <= h)
    related = family == family[:, None]
    strays = (related & (distance + within >= h) & ~np.eye(len(first), dtype=bool)).any(axis=1)
    of_row, is_close_knit = of_end.ravel()[of_row.ravel()], ~np.isin(family, family[strays])
    return Modes(ends[first], of_row, family, related.sum(axis=1) == 1, is_close_knit)
