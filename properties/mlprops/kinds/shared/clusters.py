"""What clusterings have in common: a label for each row, and often centres."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.outputs import attribute
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import NotApplicable, Skip, Violation, require
from mlprops.kinds.shared.compare import exactly_where
from mlprops.kinds.shared.neighbours import distances

LABELS = attribute("labels_", "rows")
CENTRES = attribute("cluster_centers_", "centres", "columns")
NOISE = -1


def returned_by_fit_predict(fit: Fit) -> Array:
    steps = ["model = $target", "returned = model.fit_predict($data)"]
    scenario = Scenario(steps, ["labels_"], {"labels_": "returned"}, needs_model=True)
    return np.asarray(fit.again(scenario)["labels_"])


@once
def training_labels(fit: Fit) -> Array:
    """`labels_`, or else whatever the target has in its place."""
    if not fit.has("labels_") and fit.has("predict(X)"):
        return np.asarray(fit["predict(X)"])
    if not fit.has("labels_") and not fit.run.failures and fit.takes("fit_predict"):
        return returned_by_fit_predict(fit)
    return np.asarray(fit["labels_"])


def first_of_its_label(labels: Array) -> Array:
    """For each row, the first row with the same label: the partition, without its numbering."""
    _, first, inverse = np.unique(labels, return_index=True, return_inverse=True)
    return np.asarray(first[inverse])


def _parted_pair(first: Array, second: Array, among: Array) -> tuple[int, int] | None:
    """Two of the rows that `among` picks, equal in `first` and not in `second`, if any are."""
    rows = np.flatnonzero(among)
    if not len(rows):
        return None
    expect.reached()
    partners = rows[first_of_its_label(first[rows])]
    is_parted = second[partners] != second[rows]
    return next(zip(partners[is_parted], rows[is_parted]), None)


def expect_together(labels: Array, groups: Array, among: Array, why: str) -> None:
    """Of the rows that `among` picks, those of one group have one label."""
    if pair := _parted_pair(groups, labels, among):
        i, j = pair
        problem = f"labels_ parts rows: {i} and {j} got {labels[i]:g} and {labels[j]:g}"
        raise Violation(f"{problem}, though {why}")


def expect_apart(labels: Array, groups: Array, among: Array, why: str) -> None:
    """Of the rows that `among` picks, those of different groups have different labels."""
    if pair := _parted_pair(labels, groups, among):
        i, j = pair
        raise Violation(f"labels_ joins rows: {i} and {j} both got {labels[i]:g}, though {why}")


def components(linked: Array) -> Array:
    """For each row of a symmetric matrix of links, the first row that a chain connects it to."""
    is_alone = linked.sum(axis=1) == linked.diagonal()
    first = np.where(is_alone, np.arange(len(linked)), -1)
    for row in np.flatnonzero(~is_alone).tolist():
        frontier = [row] if first[row] < 0 else []
        while len(frontier):
            first[frontier] = row
            frontier = np.flatnonzero(linked[frontier].any(axis=0) & (first < 0)).tolist()
    return first


@once
def blur(fit: Fit) -> float:
    """How far rounding can move a mean of training rows."""
    return float(fit.rounding(np.linalg.norm(fit.X, axis=1).max()))


def means_of(X: Array, members: Array) -> Array:
    """The mean of the rows that each row of `members` picks."""
    return np.asarray(X[0] + members @ (X - X[0]) / members.sum(axis=1, keepdims=True))


def to_centres(fit: Fit, rows: Array, centres: Array) -> tuple[Array, Array]:
    """The distance from each row to each centre, and its tolerance."""
    require(len(centres))
    # The centres go in on both sides, since the tolerance grows with the largest row given.
    distance, within = distances(fit, centres, np.concatenate([rows, centres]), 2)
    stored = fit.rounding(np.linalg.norm(centres, axis=1).max(), terms=1)
    return distance.T[: len(rows)], within.T[: len(rows)] + stored


def may_be_nearest(distance: Array, within: Array) -> Array:
    return np.asarray(distance - within <= (distance + within).min(axis=1, keepdims=True))


def has_one_nearest(fit: Fit, rows: Array) -> Array:
    candidates = may_be_nearest(*to_centres(fit, rows, fit["cluster_centers_"]))
    return np.asarray(candidates.sum(axis=1) == 1)


def prediction_tolerance(fit: Fit) -> Array:
    if not fit.has("cluster_centers_"):  # Then a tie cannot be told.
        return np.full(len(fit.queries), np.inf)
    return exactly_where(has_one_nearest(fit, fit.queries))


def centre_numbers(labels: Array, count: int, key: str) -> Array:
    """The labels as positions in `cluster_centers_`."""
    strays = labels[~np.isin(labels, np.arange(count))].tolist()
    expect.that(not strays, f"{key} names no centre: got {strays[:1]}, with {count} centres")
    return labels.astype(int)


def expect_nearest(labels: Array, distance: Array, within: Array, key: str, where: Array) -> None:
    """Each row that `where` picks is labelled with a nearest centre."""
    own = centre_numbers(np.where(where, labels, 0), distance.shape[1], key)
    rows, best = np.arange(len(own)), distance.argmin(axis=1)
    expect.at_most(
        distance[rows, own],
        distance[rows, best],
        within=within[rows, own] + within[rows, best],
        what=f"distance to the centre that {key} names",
        where=where,
    )


def expect_means(
    X: Array, centres: Array, sure: Array, possible: Array, drift: Array, what: str
) -> None:
    """Each centre is within `drift` of the mean of its `sure` rows and some of its `possible` ones.

    About their mean, rows sum to zero. So the sure rows can only pull a centre as hard as the
    doubtful ones could pull it back.
    """
    judged = np.flatnonzero(sure.any(axis=0))
    centres, sure, possible = centres[judged], sure.T[judged], possible.T[judged]
    centre, row = np.nonzero(possible & ~sure)
    pull = np.bincount(centre, np.linalg.norm(X[row] - centres[centre], axis=1), len(judged))
    within = (pull + possible.sum(axis=1) * drift[judged]) / sure.sum(axis=1)
    if len(judged):
        means = means_of(X, sure)
        j = (abs(centres - means).max(axis=1) - within).argmax()
        what = f"{what}, for cluster_centers_[{judged[j]}]"
        expect.close(centres[j], means[j], within=within[j], what=what)


def check_in_another_form(fit: Fit, check: Callable[[Fit], None]) -> None:
    """Check the table in column-major order, or the case rounded to integers.

    The form is to blame only if the same numbers pass as C-ordered floats.
    """
    is_layout = fit.case.seed % 2
    whole = {name: np.round(array).astype(np.int64) for name, array in fit.case.inputs.items()}
    try:
        if is_layout:
            check(fit.again(Scenario(["X = np.asfortranarray(X)", "$setup"])))
        else:
            check(fit.again(**whole))
    except Violation:
        try:
            check(fit if is_layout else fit.again(**{n: a.astype(float) for n, a in whole.items()}))
        except Violation:
            raise Skip from None
        raise


def fit_predict_agrees(fit: Fit) -> None:
    """`fit_predict` returns the labels that `fit` gives the training rows.

    It is often a shortcut with arithmetic of its own.
    """
    if not fit.takes("fit_predict"):
        raise NotApplicable("fit_predict")
    labels, fit.must_recur = training_labels(fit), True
    untied = has_one_nearest(fit, fit.X) if fit.has("cluster_centers_") else True
    expect.equal(returned_by_fit_predict(fit), labels, what="fit_predict", where=untied)
