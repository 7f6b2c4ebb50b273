"""Invariants of a tree that shows its nodes, as scikit-learn's `tree_` does."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.outputs import as_array
from mlprops.engine.verdicts import Violation, require
from mlprops.kinds.shared import splits

FIELDS = ("children_left", "children_right", "feature", "threshold")


def code_for(tree: str) -> str:
    return f"{{name: getattr({tree}, name) for name in {FIELDS}}}"


def parse(value: Any, case: Case) -> dict[str, Array]:
    """Four arrays with an entry a node. The root is node 0, and a leaf's children are negative."""
    left, right, feature, threshold = (as_array(value[name]).ravel() for name in FIELDS)
    inner = left >= 0
    children = np.concatenate([left[inner], right[inner]])
    if (
        not np.isin(children, np.arange(1, len(left))).all()
        or len(set(children)) < len(children)
        or not len(left)
    ):
        raise Violation("is not a tree: a child is missing, is shared or is the root")
    if (
        not np.isin(feature[inner], np.arange(case.X.shape[1])).all()
        or np.isnan(threshold[inner]).any()
    ):
        raise Violation("has a split without a column or a threshold")
    whole = [np.where(inner, array, -1).astype(int) for array in (left, right, feature)]
    return dict(zip(FIELDS, [*whole, np.where(inner, threshold, 0)]))


class Node(NamedTuple):
    number: int
    depth: int
    rows: Array
    """The training rows that reach it."""
    queries: Array
    feature: int
    """-1 for a leaf."""
    on_left: int
    """How many of its rows go left."""


def walk(fit: Fit, tree: dict[str, Array]) -> list[Node]:
    """Send the training rows and the queries down a tree."""
    X, queries = splits.seen_table(fit), fit.as_seen(fit.queries)
    goes_left = np.less_equal if fit.convention("left") == "at-most" else np.less
    nodes, pending = [], [(0, 0, np.arange(len(X)), np.arange(len(queries)))]
    while pending:
        number, depth, rows, asked = pending.pop()
        feature, threshold = tree["feature"][number], tree["threshold"][number]
        left = goes_left(X[rows, feature], threshold)
        nodes.append(Node(number, depth, rows, asked, feature, left.sum()))
        if feature >= 0:
            # A query within rounding of the threshold may go either way, so it is dropped.
            value = queries[asked, feature]
            clear = abs(value - threshold) > fit.eps * abs(threshold)
            low = goes_left(value, threshold)
            pending.append(
                (tree["children_left"][number], depth + 1, rows[left], asked[low & clear])
            )
            pending.append(
                (tree["children_right"][number], depth + 1, rows[~left], asked[~low & clear])
            )
    return nodes


@once
def nodes(fit: Fit) -> list[Node]:
    return walk(fit, fit["tree_"])


def place(node: Node) -> str:
    return f"node {node.number}, with {len(node.rows)} rows at depth {node.depth}"


def each_split_is_a_best_split(fit: Fit) -> None:
    """Each split gains as much as any other that was open to it, by brute force.

    Tied splits, and the threshold's place in the gap, are free. If only some columns were
    considered, the split is still the best on its own column, and beats that many columns' best.
    """
    for node in nodes(fit):
        if node.feature >= 0 and 0 < node.on_left < len(node.rows):
            _, gains, within = splits.node_splits(fit, node.rows)
            gain, best = gains[node.on_left - 1, node.feature], gains.max(axis=0)
            # Of any m columns, one is at least as good as the m-th worst.
            least = max(best[node.feature], np.sort(best)[splits.features_a_split(fit) - 1])
            if np.isfinite(gain):
                expect.at_least(
                    gain, least, within=within, what=f"gain of the split, at {place(node)}"
                )


def limits_hold(fit: Fit) -> None:
    """No split breaks `max_depth`, `min_samples_split` or `min_samples_leaf`.

    The root has depth 0. Both sides of a split get at least one row.
    """
    for node in nodes(fit):
        if node.feature >= 0:
            too_far = splits.is_at_a_limit(fit, node.rows, node.depth)
            expect.that(not too_far, f"split past a limit: {place(node)}")
            smaller = min(node.on_left, len(node.rows) - node.on_left)
            what = f"rows on the smaller side, at {place(node)}"
            expect.at_least(smaller, fit.param("min_samples_leaf"), what=what)


def grows_until_it_must_stop(fit: Fit) -> None:
    """Every leaf is pure, cannot be split, or is at a limit.

    A split that gains nothing may still open the way for one that does, as with exclusive or.
    """
    for node in nodes(fit):
        if node.feature >= 0 or not len(node.rows):
            continue
        may_stop = splits.is_pure(fit, node.rows) or splits.is_at_a_limit(
            fit, node.rows, node.depth
        )
        if not may_stop:
            useless = np.isinf(splits.node_splits(fit, node.rows).gains.max(axis=0)).sum()
            may_stop = useless >= splits.features_a_split(fit)
        expect.that(may_stop, f"mixed leaf that could be split: {place(node)}")


def importances_are_shares_of_the_gain(fit: Fit) -> None:
    """If any split gains, the importances sum to one, each in proportion to its column's gains.

    The gains add up to the whole fall in impurity, so every part of it is counted once.
    """
    importances = fit["feature_importances_"]
    if not fit.has("tree_"):
        if importances.any():
            expect.close(
                importances.sum(), 1.0, within=fit.rounding(1.0), what="sum of importances"
            )
        return
    gains, doubt = np.zeros(len(importances)), 0.0
    for node in nodes(fit):
        if node.feature >= 0:
            require(0 < node.on_left < len(node.rows))
            options = splits.node_splits(fit, node.rows)
            gains[node.feature] += options.gains[node.on_left - 1, node.feature]
            doubt += options.within
    require(gains.sum() > doubt)
    within = 2 * doubt / gains.sum()
    expect.close(importances, gains / gains.sum(), within=within, what="feature_importances_")
