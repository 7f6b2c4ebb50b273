"""Lloyd's step, and how far a run that stops on `tol` may be from its fixed point."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.tolerance import SOLVER_SLACK
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.clusters import (
    blur,
    may_be_nearest,
    means_of,
    to_centres,
    training_labels,
)
from mlprops.kinds.shared.tables import centred

AMPLE_STEPS = 300


def has_settled(fit: Fit) -> bool:
    """Whether the run stopped of its own accord, rather than at `max_iter`."""
    limit = fit.param("max_iter")
    if limit >= min(AMPLE_STEPS, 10 + 2 * len(fit.X)):
        return True
    return fit.has("n_iter_") and bool(fit["n_iter_"] + 1 < limit)  # Some count from zero.


def last_move(fit: Fit, distance: Array) -> Array:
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
    return np.asarray(np.sqrt(SOLVER_SLACK * max(tol, tol**2) * square) + blur(fit))


@once
def label_means(fit: Fit) -> tuple[Array, Array]:
    """Each training row's cluster, renumbered from zero, and the mean of each cluster."""
    names, labels = np.unique(training_labels(fit), return_inverse=True)
    return labels, means_of(fit.X, labels == np.arange(len(names))[:, None])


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
