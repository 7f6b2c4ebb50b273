"""Invariants of trees that show their nodes as scikit-learn's `tree_` does, or forests of them."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.outputs import as_array
from mlprops.engine.verdicts import Violation, require
from mlprops.kinds.shared import greedy, splits

FIELDS = ("children_left", "children_right", "feature", "threshold")


def code_for(tree: str) -> str:
    return f"{{name: getattr({tree}, name) for name in {FIELDS}}}"


def parse(value: Any, case: Case) -> dict[str, Array]:
    """Four arrays with an entry a node. The root is node 0, and a leaf's children are negative."""
    left, right, feature, threshold = (as_array(value[name]).ravel() for name in FIELDS)
    inner = left >= 0
    children = np.concatenate([left[inner], right[inner]]).tolist()
    if not len(left) or len(set(children).intersection(range(1, len(left)))) < len(children):
        raise Violation("is not a tree: a child is missing, is shared or is the root")
    columns = set(range(case.inputs["X"].shape[1]))
    if not columns.issuperset(feature[inner].tolist()) or np.isnan(threshold[inner]).any():
        raise Violation("has a split without a column or a threshold")
    whole = [np.where(inner, array, -1).astype(int) for array in (left, right, feature)]
    return dict(zip(FIELDS, [*whole, np.where(inner, threshold, 0)]))


class Node(NamedTuple):
    tree: int
    number: int
    depth: int
    rows: Array
    """The rows of its tree's sample that reach it."""
    asked: Array
    """The points that surely reach it: training rows, drawn or not, and queries."""
    feature: int
    """-1 for a leaf."""
    goes_left: Array
    """For each of its rows."""


def walk(fit: Fit, which: int, tree: dict[str, Array], sample: Array) -> list[Node]:
    """Send a sample of the training rows, and all the points, down a tree."""
    P = splits.points(fit)
    is_left = np.less_equal if fit.convention("left") == "at-most" else np.less
    lefts, rights, features, thresholds = (tree[name].tolist() for name in FIELDS)
    is_drawn = np.bincount(sample, minlength=len(P)) > 0
    visited, pending = [], [(0, 0, sample, np.arange(len(P)))]
    while pending:
        number, depth, rows, asked = pending.pop()
        feature, threshold = features[number], thresholds[number]
        left = is_left(P[rows, feature], threshold)
        visited.append(Node(which, number, depth, rows, asked, feature, left))
        if feature >= 0:
            # Any other point within rounding of the threshold may go either way, so it is dropped.
            clear = abs(P[asked, feature] - threshold) > fit.eps * abs(threshold)
            asked = asked[clear | is_drawn[asked]]
            low = is_left(P[asked, feature], threshold)
            pending.append((lefts[number], depth + 1, rows[left], asked[low]))
            pending.append((rights[number], depth + 1, rows[~left], asked[~low]))
    return visited


def samples(fit: Fit, count: int) -> list[Array]:
    """The rows of each of a forest's trees."""
    if not fit.param("bootstrap"):
        return [np.arange(len(fit.X))] * count
    require(len(fit["estimators_samples_"]) == count)
    return [np.sort(rows) for rows in fit["estimators_samples_"]]


@once
def nodes(fit: Fit) -> list[Node]:
    if not splits.is_forest(fit):
        return walk(fit, -1, fit["tree_"], np.arange(len(fit.X)))
    grown = zip(fit["estimators_"], samples(fit, len(fit["estimators_"])))
    return [node for which, each in enumerate(grown) for node in walk(fit, which, *each)]


def place(node: Node) -> str:
    tree = f" of tree {node.tree}" if node.tree >= 0 else ""
    return f"node {node.number}{tree}, with {len(node.rows)} rows at depth {node.depth}"


def gain_of(fit: Fit, node: Node) -> float:
    """-inf for a split that is not allowed."""
    on_left = np.count_nonzero(node.goes_left)
    if not 0 < on_left < len(node.rows):
        return -np.inf
    return float(splits.node_splits(fit, node.rows).gains[on_left - 1, node.feature])


def each_split_is_a_best_split(fit: Fit) -> None:
    """Each split gains as much as any other that was open to it, by brute force.

    Tied splits, and the threshold's place in the gap, are free. If only some columns were
    considered, the split is still the best on its own column, and beats that many columns' best.
    """
    for node in nodes(fit):
        if node.feature >= 0 and (gain := gain_of(fit, node)) > -np.inf:
            options = splits.node_splits(fit, node.rows)
            expect.reached()
            if gain < options.needed[node.feature] - options.within:
                what = f"gain of the split, at {place(node)}"
                expect.at_least(gain, options.needed[node.feature], what=what)


def limits_hold(fit: Fit) -> None:
    """No split breaks `max_depth`, `min_samples_split` or `min_samples_leaf`.

    The root has depth 0. Both sides of a split get at least one row.
    """
    for node in nodes(fit):
        if node.feature >= 0:
            too_far = splits.is_at_a_limit(fit, node.rows, node.depth)
            expect.that(not too_far, f"split past a limit: {place(node)}")
            sides = node.goes_left[splits.counted(fit, node.rows)]
            smaller = min(np.count_nonzero(sides), np.count_nonzero(~sides))
            if smaller < fit.param("min_samples_leaf"):
                what = f"rows on the smaller side, at {place(node)}"
                expect.at_least(smaller, fit.param("min_samples_leaf"), what=what)


def grows_until_it_must_stop(fit: Fit) -> None:
    """Every leaf is pure, cannot be split, or is at a limit.

    A split that gains nothing may still open the way for one that does, as with exclusive or.
    """
    for node in nodes(fit):
        if node.feature < 0 and len(node.rows):
            may_stop = greedy.may_be_a_leaf(fit, node.rows, node.depth)
            expect.that(may_stop, f"mixed leaf that could be split: {place(node)}")


def importances_are_shares_of_the_gain(fit: Fit) -> None:
    """If any split gains, the importances sum to one, each in proportion to its column's gains.

    The gains add up to the whole fall in impurity, so every part of it is counted once. A forest
    may pool its trees' gains, or average the shares of the trees that have any.
    """
    got, what = fit["feature_importances_"], "feature_importances_"
    is_label = splits.is_classifier(fit)
    means = greedy.answers(fit).get("predict_proba" if is_label else "predict", np.zeros(1))
    has_gained = np.ptp(means, axis=0).max() > 2 * splits.leaf_tolerance(fit)
    if has_gained or (np.isfinite(got).all() and got.any()):
        expect.close(got.sum(), 1.0, within=fit.rounding(1.0), what="sum of importances")
        is_constant = np.ptp(fit.X, axis=0) == 0
        expect.close(got, 0.0, within=fit.rounding(1.0), what=what, where=is_constant)
    if not splits.is_forest(fit):
        require(fit.has("tree_"))
    else:
        require(fit.has("estimators_"))
        require(fit.has("estimators_samples_") or not fit.param("bootstrap"))
    gains, doubt = _gains_by_tree(fit)
    totals = gains.sum(axis=1)
    require(len(gains) and (totals > doubt).all())
    averaged, pooled = (gains / totals[:, None]).mean(axis=0), gains.sum(axis=0) / totals.sum()
    within = 2 * (doubt / totals).max()
    if not (abs(got - pooled) <= within).all():
        expect.close(got, averaged, within=within, what=what)


def _gains_by_tree(fit: Fit) -> tuple[Array, Array]:
    """For each tree that has a split: each column's gains, and the rounding in their sum."""
    inner = [node for node in nodes(fit) if node.feature >= 0]
    owners = sorted({node.tree for node in inner})
    gains, doubt = np.zeros((len(owners), fit.X.shape[1])), np.zeros(len(owners))
    for node in inner:
        require((gain := gain_of(fit, node)) > -np.inf)
        gains[owners.index(node.tree), node.feature] += gain
        doubt[owners.index(node.tree)] += splits.node_splits(fit, node.rows).within
    return gains, doubt
