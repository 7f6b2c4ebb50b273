"""Lloyd's step, and how far a run that stops on `tol` may be from its fixed point."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.tolerance import SOLVER_SLACK
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.clusters import (
    blur,
    first_of_its_label,
    may_be_nearest,
    means_of,
    to_centres,
    training_labels,
)
from mlprops.kinds.shared.compare import expect_identical
from mlprops.kinds.shared.tables import centred

AMPLE_STEPS = 300


@once
def has_settled(fit: Fit) -> bool:
    """Whether the run stopped of its own accord, rather than at `max_iter`."""
    limit = fit.param("max_iter")
    if limit >= AMPLE_STEPS:
        return True
    rows = len(np.unique(fit.X, axis=0))  # Equal rows change sides together, and add no steps.
    if limit >= min(10 + 2 * rows, 50 + rows // 2):
        return True
    return fit.has("n_iter_") and bool(fit["n_iter_"] + 1 < limit)  # Some count from zero.


def last_move(fit: Fit, distance: Array, slack: float = SOLVER_SLACK) -> Array:
    """The farthest that each centre can have moved in a step on which `tol` stopped the run.

    `tol` may bound the move or its square, in the data's units or against its variance, or the
    relative fall in inertia, which is at least the squared move times the size of the cluster.
    """
    stress, tol = fit.case.stress, fit.param("tol")
    unit = stress.scale if stress and fit.convention("tolerance") == "relative" else 1.0
    sizes = np.bincount(distance.argmin(axis=1), minlength=distance.shape[1])
    variance = (centred(fit.X) ** 2).sum() / len(fit.X)
    inertia = (distance.min(axis=1) ** 2).sum()
    square = np.maximum(max(variance, unit**2), inertia / np.maximum(sizes, 1))
    return np.asarray(np.sqrt(slack * max(tol, tol**2) * square) + blur(fit))


def lag(fit: Fit) -> Any:
    """How far the centres may have moved since the training rows were labelled."""
    if fit.convention("labels") == "final":
        return 0.0
    require(has_settled(fit))
    return last_move(fit, to_centres(fit, fit.X, fit["cluster_centers_"])[0])


@once
def label_means(fit: Fit) -> tuple[Array, Array]:
    """Each training row's cluster, renumbered from zero, and the mean of each cluster."""
    names, labels = np.unique(training_labels(fit), return_inverse=True)
    return labels, means_of(fit.X, labels == np.arange(len(names))[:, None])


def drift(fit: Fit, distance: Array) -> Array:
    """How far the mean of each cluster may be from the centre that its rows were given to."""
    labels, means = label_means(fit)
    move, sizes = last_move(fit, distance), np.bincount(labels)
    # A row that changes sides is half a gap from both centres, and drags each by its share of that.
    # If that alone is more than `tol` allows, the run did not stop while rows changed sides.
    allowed = last_move(fit, distance, slack=1)
    gaps = to_centres(fit, means, means)[0] + np.diag(np.full(len(means), np.inf))
    if (2 * allowed * sizes < gaps.min(axis=1)).all():
        return move
    radii = np.where(labels[:, None] == np.arange(len(means)), distance, 0).max(axis=0)
    return np.asarray(2 * (move + radii / sizes))


def inertia_of(fit: Fit) -> tuple[float, float]:
    """The inertia of the centres, or else of the clusters about their means, and its tolerance."""
    if fit.has("cluster_centers_"):
        return least_squares(*to_centres(fit, fit.X, fit["cluster_centers_"]))
    labels, means = label_means(fit)
    own = (np.take_along_axis(a, labels[:, None], 1) for a in to_centres(fit, fit.X, means))
    return least_squares(*own)


def least_squares(distance: Array, within: Array) -> tuple[float, float]:
    """The sum of each row's least squared distance, and its tolerance."""
    total = (distance.min(axis=1) ** 2).sum()
    return total, ((distance + within).min(axis=1) ** 2).sum() - total


class Stop(NamedTuple):
    """A place where a run from the given centres may end."""

    centres: Array
    labels: Array
    steps: int


def stops(fit: Fit) -> list[Stop]:
    """Follow Lloyd's steps from `init`. A tie or an empty cluster leaves the path open."""
    found: list[Stop] = []
    centres, before, moved_little = fit.init.astype(float), None, False
    for step in range(fit.param("max_iter") + 1):
        distance, within = to_centres(fit, fit.X, centres)
        members = may_be_nearest(distance, within + blur(fit))
        require(members.sum() == len(fit.X) and members.any(axis=0).all())
        labels, means = members.argmax(axis=1), means_of(fit.X, members.T)
        moves_little = (np.linalg.norm(means - centres, axis=1) <= last_move(fit, distance)).all()
        if moved_little or moves_little or step == fit.param("max_iter"):
            found.append(Stop(centres, labels, step))
            if before is not None and fit.convention("labels") == "lagging":
                found.append(Stop(centres, before, step))
        if np.array_equal(means, centres):
            break
        centres, before, moved_little = means, labels, moves_little
    return found


def given_centres_take_lloyds_steps(fit: Fit) -> None:
    """From given centres, the result is that of `max_iter` steps, or of fewer that met `tol`.

    Until a row is tied or a cluster empty, each step is determined by the one before.
    """
    fit.require_inputs("init")
    require(fit.convention("steps") == "lloyd")
    ends = stops(fit)
    if fit.has("cluster_centers_"):
        got = fit["cluster_centers_"]
        require(len(got) == len(fit.init))
        # Numbering is free: pair each expected centre with the nearest that was returned.
        pairs = [(got[to_centres(fit, s.centres, got)[0].argmin(axis=1)], s.centres) for s in ends]
        what, within = "cluster_centers_", 2 * blur(fit)
    else:
        got = first_of_its_label(training_labels(fit))
        pairs = [(got, first_of_its_label(stop.labels)) for stop in ends]
        what, within = "first row of each row's cluster", 0
    best = int(np.argmin([abs(ours - theirs).max() for ours, theirs in pairs]))
    expect.close(*pairs[best], within=within, what=f"{what}, after step {ends[best].steps}")
    if fit.has("n_iter_"):
        # It may count from zero, and may count the step that found nothing left to do.
        expect.at_least(fit["n_iter_"], ends[0].steps - 1, what="n_iter_")
        expect.at_most(fit["n_iter_"], fit.param("max_iter"), what="n_iter_")
        # At a fixed point any `tol` is met, though some rules take a few steps to see it.
        last = ends[-1]
        can_stop = fit.takes("tol") and fit.param("tol") > 0
        has_inertia = abs(fit.X - last.centres[last.labels]).max() > blur(fit)
        expect.at_most(
            fit["n_iter_"], last.steps + 3, what="n_iter_", where=can_stop and has_inertia
        )


def inertia_never_rises(fit: Fit) -> None:
    """From the same start, more iterations never give more inertia.

    Neither half of a step can raise it: a row moves to a nearer centre, and a centre to the mean.
    """
    fit.must_recur = True
    totals, doubts = np.transpose([inertia_of(fit.again(max_iter=n)) for n in (1, 2, 300)])
    within = 2 * doubts.max() + fit.rounding(totals.max())
    expect.non_increasing(totals, within=within, what="inertia after 1, 2 and 300 steps")


def loose_tolerance_stops_at_once(fit: Fit) -> None:
    """With a vast `tol`, raising `max_iter` from 3 changes nothing.

    However `tol` is measured, the first step that can be compared with it meets it.
    """
    short, long = (fit.again(tol=fit.eps**-4, max_iter=steps) for steps in (3, 300))
    fit.must_recur = True
    expect_identical(long, short, "with max_iter=300 in place of 3")
