"""What classification and regression trees have in common, and what their answers alone reveal."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output, attribute
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import draws, greedy, splits, tables, tree_structure
from mlprops.kinds.shared.tree_structure import nodes, place

FEW_ENTRIES = 30
"""If columns are drawn, a larger table has too many possible trees to search."""
FEW_ROWS = 12
"""Nodes that show are judged one by one, so on a longer table a search would add only time."""

USUAL_DEPTHS = (*range(1, 11), 20, 30, 50, 100)
CRITERION = Parameter("criterion", "gini", ("gini", "entropy"), absent=["gini", "entropy"])
LIMITS = [
    Parameter("max_depth", None, (None, None, 1, 2, 3, 5), absent=[None, *USUAL_DEPTHS]),
    Parameter("min_samples_split", 2, (2, 2, 2, 3, 4, 7), absent=[2, 3, 4, 5, 10]),
    Parameter("min_samples_leaf", 1, (1, 1, 1, 2, 3), absent=[1, 2, 3, 5]),
]
PARAMETERS = [*LIMITS, Parameter("max_features", None, absent=[None]), tables.RANDOM_STATE]
LEFT = Convention(
    "left", "inferred", ("at-most", "below"), "Which values `tree_` sends left of a threshold."
)
IMPORTANCES = attribute("feature_importances_", "columns", finite=False)
OUTPUTS = [
    Output("tree_", tree_structure.code_for("model.tree_"), parse=tree_structure.parse),
    IMPORTANCES,
]


def has_that_many_columns(case: Case) -> bool:
    asked = case.params.get("max_features")
    return not isinstance(asked, int) or asked <= case.X.shape[1]


def add_to(kind: Kind) -> None:
    """The invariants of a single tree."""
    kind.invariant(unlimited_tree_fits_consistent_data)
    kind.invariant(answers_come_from_a_greedy_tree)
    kind.invariant(leaves_predict_their_rows)
    add_growth_to(kind)


def add_growth_to(kind: Kind) -> None:
    """The invariants of how trees grow, alone or in a forest."""
    kind.valid(has_that_many_columns)
    kind.degenerate(tables.is_degenerate)
    means = [key for key in ("predict", "predict_proba") if key in kind.outputs]
    kind.unique(*means, given_the_model=True)(splits.leaf_tolerance)
    kind.invariant(tree_structure.each_split_is_a_best_split)
    kind.invariant(tree_structure.limits_hold)
    kind.invariant(tree_structure.grows_until_it_must_stop)
    kind.invariant(tree_structure.importances_are_shares_of_the_gain)
    for check in (
        draws.features_are_sampled,
        draws.features_are_drawn_at_each_split,
        draws.constant_column_hides_no_other,
    ):
        kind.invariant(groups=("definition",), costly=True)(check)


def can_be_searched(fit: Fit) -> bool:
    return splits.features_a_split(fit) == fit.X.shape[1] or fit.X.size <= FEW_ENTRIES


def unlimited_tree_fits_consistent_data(fit: Fit) -> None:
    """Without limits, a tree gets every training row right, unless an equal row disagrees.

    Two different rows differ in some column, so some split parts them.
    """
    limits = [fit.param(name) for name in ("max_depth", "min_samples_split", "min_samples_leaf")]
    require(limits == [None, 2, 1] and splits.features_a_split(fit) == fit.X.shape[1])
    twins = np.unique(splits.points(fit)[: len(fit.X)], axis=0, return_inverse=True)[1].ravel()
    last_of_its_twins = np.zeros(len(twins), int)
    last_of_its_twins[twins] = np.arange(len(twins))
    consistent = ~np.isin(twins, twins[fit.y != fit.y[last_of_its_twins[twins]]])
    within = 0 if splits.is_classifier(fit) else splits.leaf_tolerance(fit)
    expect.close(fit["predict(X)"], fit.y, within=within, what="predict(X)", where=consistent)


def leaves_predict_their_rows(fit: Fit) -> None:
    """A leaf answers with its training rows' majority and class shares, or their mean.

    No other constant has a smaller error on those rows.
    """
    for node in nodes(fit):
        if node.feature < 0 and len(node.rows):
            mistake = greedy.leaf_mistake(fit, greedy.answers(fit), node.rows, node.asked)
            expect.that(not mistake, f"{mistake}, at {place(node)}")


def answers_come_from_a_greedy_tree(fit: Fit) -> None:
    """Some tree that takes a best split at every node, within the limits, gives these answers.

    This needs only `predict`. It tries every tied split, and lets a query in a gap go either way.
    """
    require(can_be_searched(fit))
    require(len(fit.X) <= FEW_ROWS or not fit.has("tree_"))
    found = greedy.greedy_mistake(fit, greedy.answers(fit), np.arange(len(fit.X)))
    expect.that(not found, f"{found}; no other choice among tied splits fits either")
