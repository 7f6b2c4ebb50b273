"""What the starts of k-means promise. Only on tables made for the purpose can that be told."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice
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

FEW_SEEDS = 12
LABELLING = ["labels_", "predict(X)", "predict", "cluster_centers_"]


def tries_until_certain(chance_to_miss: float) -> int:
    return int(np.ceil(np.log(FALSE_ALARM) / np.log(chance_to_miss)))


def partitions(fit: Fit, X: Array, tries: int, **params: Any) -> Iterator[list[int]]:
    """How runs with one seed after another part `X`, as each row's first companion."""
    require("init" not in fit.case.inputs)
    if fit.takes("max_iter"):
        params["max_iter"] = AMPLE_STEPS
    for seed in range(fit.case.seed // 2, fit.case.seed // 2 + tries):
        seeds = {"random_state": seed} if fit.takes("random_state") else {}
        run = fit.again(Scenario(only=LABELLING), X=X, queries=X[:1], seed=seed, **seeds, **params)
        if run.has("cluster_centers_"):
            labels = to_centres(run, X, run["cluster_centers_"])[0].argmin(axis=1)
        else:
            labels = training_labels(run)
        yield first_of_its_label(labels).tolist()


def expect_mostly(successes: Iterable[bool], what: str) -> None:
    """Something that fails one time in 64 at most succeeds three times in `FEW_SEEDS`.

    It fails ten times in twelve with a chance below 66 / 64**10.
    """
    hits = len(list(islice(filter(None, successes), 3)))
    expect.that(hits == 3, f"{what} with only {hits} of {FEW_SEEDS} seeds")


def heaps_and_a_far_row(far: float) -> Array:
    return np.repeat([[-1.0, 0.0], [1.0, 0.0], [far, 0.0]], [256, 256, 1], axis=0)


def finds_sixteen_groups(fit: Fit, tries: int, **params: Any) -> Iterator[bool]:
    """Whether one seed after another gives each of 16 tiny groups, in a line, its own cluster."""
    groups = np.repeat(np.arange(16), 4)
    corners = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (16, 1)) / 8
    X = np.outer(groups, [64, 0]) + corners
    for found in partitions(fit, X, tries, n_clusters=16, **params):
        yield found == (4 * groups).tolist()


def every_cluster_can_be_used(fit: Fit) -> None:
    """Asked for two clusters of two rows, some seed gives each row its own.

    A start may leave a cluster empty, but any way of starting parts the rows one time in four.
    """
    tries = tries_until_certain(3 / 4)
    runs = partitions(fit, np.array([[0.0, 1.0], [1.0, 0.0]]), tries, n_clusters=2)
    expect.that([0, 1] in runs, f"both rows got the same cluster, with each of {tries} seeds")


def restarts_keep_the_best(fit: Fit) -> None:
    """With many starts, a table with few fixed points ends at the one with the least inertia.

    The corners of a rectangle may be parted across either side. k-means++ seldom takes the wrong
    one, so it gets four clusters for five rows in a line, of which any two neighbours may share
    one. On both tables at least one start in three ends at the best, so the best of many does.
    """
    X, best, seeds = np.array([[0.0, 0.0], [0.0, 4.0], [6.0, 0.0], [6.0, 4.0]]), [0, 0, 2, 2], 2
    if fit.case.params.get("init") == "k-means++":
        X, best, seeds = np.outer([0.0, 9, 19, 27, 38], [1, 0]), [0, 1, 2, 2, 4], 1
    starts = tries_until_certain(2 / 3)
    for found in partitions(fit, X, seeds, n_clusters=len(set(best)), n_init=starts):
        expect.equal(found, best, what="first row of each row's cluster")


def more_starts_change_the_result(fit: Fit) -> None:
    """On a table with many fixed points, four starts do not always end where one does.

    Random starts seldom end at the same one, and the first is then the best one time in four.
    """
    require(fit.param("init") in ("random", "k-means++"))
    scattered = np.arange(48.0)[:, None] ** 3 * [7, 11] % [53, 59]
    tries = tries_until_certain(3 / 4)
    one, four = (partitions(fit, scattered, tries, n_clusters=9, n_init=n) for n in (1, 4))
    differ = any(first != best for first, best in zip(one, four))
    expect.that(differ, f"n_init=4 gave the clusters of n_init=1, with each of {tries} seeds")


def plus_plus_favours_far_rows(fit: Fit) -> None:
    """k-means++ mostly gives a far row a centre of its own.

    Take 256 rows at -1, 256 at 1 and one at 256. Drawn by squared distance, the far row is chosen
    63 times in 64; by plain distance, one time in three. Lloyd's steps cannot make up for a miss.
    """
    require(fit.param("init") == "k-means++")
    runs = partitions(fit, heaps_and_a_far_row(256), FEW_SEEDS, n_clusters=2)
    expect_mostly((found[-1] == 512 for found in runs), "the far row got its own cluster")


def plus_plus_draws_its_rows(fit: Fit) -> None:
    """k-means++ does not always take the farthest row.

    Take 256 rows at -1, 256 at 1 and one at 8. Together the rows of the other heap weigh over
    twelve times as much in the draw as the far one, which would keep a centre that it was given.
    """
    require(fit.param("init") == "k-means++")
    tries = tries_until_certain(1 / 4)
    runs = partitions(fit, heaps_and_a_far_row(8), tries, n_clusters=2)
    is_drawn = any(found[-1] != 512 for found in runs)
    expect.that(is_drawn, f"the farthest row got its own cluster with each of {tries} seeds")


def plus_plus_spreads_every_centre(fit: Fit) -> None:
    """k-means++ mostly gives each of many tiny groups, far apart, a centre of its own.

    A row weighs by its distance from the nearest of all the centres so far, so a group that has
    one is next to never drawn again.
    """
    require(fit.param("init") == "k-means++")
    expect_mostly(finds_sixteen_groups(fit, FEW_SEEDS), "16 groups got a cluster each")


def random_starts_are_not_spread(fit: Fit) -> None:
    """With `init="random"`, a single start does not always find each of many groups.

    Random centres mostly leave a group out and give another two, and Lloyd's steps seldom mend all
    of that. Code that never fails here is choosing its starts in another way.
    """
    require(fit.param("init") in ("random", "k-means++"))
    tries = tries_until_certain(1 / 2)
    is_spread = all(finds_sixteen_groups(fit, tries, init="random", n_init=1))
    expect.that(not is_spread, f"16 groups got a cluster each, with each of {tries} seeds")


def random_starts_vary(fit: Fit) -> None:
    """Unless the centres are given, different seeds do not all part a ring in the same way.

    Every turn of the best partition of a ring is as good, so the start decides.
    """
    require(fit.param("init") in ("random", "k-means++") and fit.param("random_state") is not None)
    angles = np.arange(24) * np.pi / 12
    ring = np.round(8 * np.column_stack([np.cos(angles), np.sin(angles)]), 3)
    runs = partitions(fit, ring, 1 + tries_until_certain(1 / 2), n_clusters=3, n_init=1)
    first = next(runs)
    expect.that(any(found != first for found in runs), "every seed gave the same clusters")


def hundreds_of_centres_stay_apart(fit: Fit) -> None:
    """Given a centre on each of 260 distinct rows, each keeps a cluster of its own.

    There is no inertia, so no step moves anything. Labels that are kept in a byte wrap around.
    """
    fit.require_inputs("init")
    centres = np.column_stack(np.divmod(np.arange(260.0), 16))
    X = np.concatenate([centres, centres[:1]])  # Some need more rows than clusters.
    steps = {"max_iter": 2} if fit.takes("max_iter") else {}
    run = fit.again(
        Scenario(only=LABELLING), X=X, queries=X[:1], init=centres, n_clusters=260, **steps
    )
    require(run.has("labels_") or run.has("predict(X)"))
    found = first_of_its_label(training_labels(run))
    expect.equal(found, np.arange(261) % 260, what="first row of each row's cluster")


PROMISES = (
    every_cluster_can_be_used,
    restarts_keep_the_best,
    more_starts_change_the_result,
    plus_plus_favours_far_rows,
    plus_plus_draws_its_rows,
    plus_plus_spreads_every_centre,
    random_starts_vary,
    random_starts_are_not_spread,
    hundreds_of_centres_stay_apart,
)
