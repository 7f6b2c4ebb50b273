"""What the starts of k-means promise. Only on tables made for the purpose can that be told."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.run import Scenario
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.clusters import first_of_its_label, to_centres, training_labels
from mlprops.kinds.shared.lloyd import AMPLE_STEPS


def tries_until_certain(chance_to_miss: float) -> int:
    return int(np.ceil(np.log(FALSE_ALARM) / np.log(chance_to_miss)))


def partitions(fit: Fit, X: Array, tries: int, **params: Any) -> Iterator[list[int]]:
    """How runs with one seed after another part `X`, as each row's first companion."""
    require("init" not in fit.case.inputs)
    if fit.takes("max_iter"):
        params["max_iter"] = AMPLE_STEPS
    for seed in range(fit.case.seed // 2, fit.case.seed // 2 + tries):
        seeds = {"random_state": seed} if fit.takes("random_state") else {}
        scenario = Scenario(only=["labels_", "predict(X)", "predict", "cluster_centers_"])
        run = fit.again(scenario, X=X, queries=X[:1], seed=seed, **seeds, **params)
        if run.has("cluster_centers_"):
            labels = to_centres(run, X, run["cluster_centers_"])[0].argmin(axis=1)
        else:
            labels = training_labels(run)
        yield first_of_its_label(labels).tolist()


def every_cluster_can_be_used(fit: Fit) -> None:
    """Asked for two clusters of two rows, some seed gives each row its own.

    A start may leave a cluster empty, but any way of starting parts the rows one time in four.
    """
    tries = tries_until_certain(3 / 4)
    runs = partitions(fit, np.array([[0.0, 1.0], [1.0, 0.0]]), tries, n_clusters=2)
    expect.that([0, 1] in runs, f"both rows got the same cluster, with each of {tries} seeds")


def restarts_keep_the_best(fit: Fit) -> None:
    """With many starts, the corners of a rectangle are parted across its long side.

    Parting them across the short side is a fixed point too, with more inertia. At least one start
    in three avoids it, so the best of many does.
    """
    corners = np.array([[0.0, 0.0], [0.0, 4.0], [6.0, 0.0], [6.0, 4.0]])
    tries = tries_until_certain(2 / 3)
    for found in partitions(fit, corners, 3, n_clusters=2, n_init=tries):
        expect.equal(found, [0, 0, 2, 2], what="first row of each row's cluster")


def plus_plus_favours_far_rows(fit: Fit) -> None:
    """k-means++ mostly gives a far row a centre of its own.

    Take 256 rows at -1, 256 at 1 and one at 256. Drawn by squared distance, the far row is chosen
    63 times in 64; by plain distance, one time in three. Lloyd's steps cannot make up for a miss.
    """
    require(fit.param("init") == "k-means++")
    X = np.repeat([[-1.0, 0.0], [1.0, 0.0], [256.0, 0.0]], [256, 256, 1], axis=0)
    hits = 0
    # Correct code misses ten times in twelve with a chance below 66 / 64**10.
    for found in partitions(fit, X, 12, n_clusters=2):
        hits += found[-1] == len(X) - 1
        if hits == 3:
            break
    expect.that(hits == 3, f"the far row got its own cluster with only {hits} of 12 seeds")


def random_starts_vary(fit: Fit) -> None:
    """With `init="random"`, different seeds do not all part a ring in the same way.

    Every turn of the best partition of a ring is as good, so the start decides.
    """
    require(fit.param("init") == "random" and fit.param("random_state") is not None)
    angles = np.arange(24) * np.pi / 12
    ring = np.round(8 * np.column_stack([np.cos(angles), np.sin(angles)]), 3)
    runs = partitions(fit, ring, 1 + tries_until_certain(1 / 2), n_clusters=3, n_init=1)
    first = next(runs)
    expect.that(any(found != first for found in runs), "every seed gave the same clusters")
