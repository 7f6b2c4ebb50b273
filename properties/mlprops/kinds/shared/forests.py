"""What both sorts of random forest have in common, and what their answers alone reveal."""

from __future__ import annotations

import itertools
from typing import Any

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.run import Scenario
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import NotApplicable, Skip, require
from mlprops.kinds.shared import bagging, greedy, members, splits, tables, trees

LABELS_TO_RESAMPLE, TARGETS_TO_RESAMPLE = 4, 6
"""These have 35 and 462 bootstrap samples. Means tell more of their sample than labels do."""
ANSWERS = Scenario(only=["predict", "predict(X)", "predict_proba", "predict_proba(X)", "classes_"])

OUTPUTS = [trees.IMPORTANCES, *members.OUTPUTS]
CONVENTIONS = [
    trees.LEFT,
    Convention(
        "limits",
        "inferred",
        ("distinct-rows", "draws"),
        "What `min_samples_leaf` and `min_samples_split` count in a bootstrap sample.",
    ),
]


def parameters(max_features: str | float) -> list[Parameter]:
    return [
        Parameter("n_estimators", 100),
        Parameter("bootstrap", True, (True, False), absent=[True, False]),
        Parameter("max_features", max_features, absent=[None, "sqrt", "log2", 1 / 3, 1]),
        *trees.LIMITS,
        Parameter("oob_score", False, absent=[False]),
        tables.RANDOM_STATE,
    ]


def has_rows_out_of_the_bag(case: Case) -> bool:
    """If `oob_score` is asked for. A target may refuse it when there are unlikely to be any."""
    if not case.params.get("oob_score"):
        return True
    is_large = len(case.X) > 1 and case.params.get("n_estimators", 100) * len(case.X) >= 32
    return bool(case.params.get("bootstrap", True) and is_large)


def may_leave_a_row_untested(case: Case) -> bool:
    """Whether `oob_score` may meet a row that every tree drew. One does with a chance up to 3/4."""
    chance = len(case.X) * 0.75 ** case.params.get("n_estimators", 1)
    return bool(case.params.get("oob_score") and chance > FALSE_ALARM)


def add_to(kind: Kind) -> None:
    kind.valid(has_rows_out_of_the_bag)
    kind.refusable(may_leave_a_row_untested)
    kind.invariant(members.prediction_is_the_trees_vote)
    kind.invariant(members.has_as_many_trees_as_asked)
    kind.invariant(members.samples_are_bootstrap_samples)
    kind.invariant(members.trees_predict_their_leaves)
    kind.invariant(without_bootstrap_the_trees_are_greedy)
    kind.invariant(costly=True)(one_tree_is_greedy_on_some_sample)
    kind.invariant(costly=True)(one_tree_has_few_leaves)
    trees.add_growth_to(kind)
    kind.invariant(groups=("definition",))(members.oob_answers_are_the_other_trees)
    for check in (
        bagging.any_row_can_be_drawn,
        bagging.rows_are_drawn_evenly,
        bagging.trees_are_drawn_independently,
        bagging.trees_do_not_repeat,
        bagging.oob_score_is_of_unseen_rows,
    ):
        kind.invariant(groups=("definition",), costly=True)(check)


def _as_one_tree(fit: Fit) -> dict[str, Array]:
    """The answers of a forest of one tree. A hard vote hides the leaves' class shares."""
    given = greedy.answers(fit)
    return {"predict": given["predict"]} if members.is_hard_vote(fit) else given


def without_bootstrap_the_trees_are_greedy(fit: Fit) -> None:
    """Without `bootstrap`, the answers are a vote of trees that take a best split at every node.

    This needs only `predict`. The trees can differ only by tied splits and the columns that they
    draw, so a mean of them lies between the least and the greatest that any such tree can answer.
    """
    if fit.param("bootstrap") and not fit.takes("bootstrap"):
        raise NotApplicable("the parameter bootstrap")
    require(not fit.param("bootstrap") and trees.can_be_searched(fit))
    if fit.case.params.get("n_estimators") == 1:
        found = greedy.greedy_mistake(fit, _as_one_tree(fit), np.arange(len(fit.X)))
        return expect.that(not found, f"{found}; no other choice among tied splits fits either")
    shape = (len(splits.points(fit)), splits.responses(fit).shape[1])
    low, high = np.full(shape, np.inf), np.full(shape, -np.inf)
    for least, reaching in greedy.possible_leaves(fit):
        most = least
        if splits.is_classifier(fit) and fit.convention("vote") == "hard":
            most = least == least.max()
            least = most & (most.sum() == 1)
        low[reaching] = np.minimum(low[reaching], least)
        high[reaching] = np.maximum(high[reaching], most)
    return greedy.expect_between(fit, low, high, "the vote of greedy trees")


def _alone(fit: Fit, **changes: Any) -> Fit:
    return fit.again(ANSWERS, n_estimators=1, oob_score=False, bootstrap=True, **changes)


def _samples(tree: Fit) -> Array:
    """Every bootstrap sample. To save time, those whose means best fit the answers come first."""
    n = len(tree.X)
    drawn = np.array(list(itertools.combinations_with_replacement(range(n), n)))
    answers = greedy.answers(tree)["predict"][:n]
    errors = tree.y - answers if not splits.is_classifier(tree) else np.zeros(n)
    shares_a_leaf = (answers[:, None] == answers)[drawn]
    misfit = abs((shares_a_leaf * errors[drawn][..., None]).sum(axis=1)).sum(axis=1)
    leaves_one_empty = ~shares_a_leaf.any(axis=1).all(axis=1)
    return np.asarray(drawn[np.lexsort([misfit, leaves_one_empty])])


def one_tree_is_greedy_on_some_sample(fit: Fit) -> None:
    """A forest of one tree answers as a greedy tree does on some n draws from the n rows.

    This needs only `predict`. On a few of the rows, every sample can be tried.
    """
    n = LABELS_TO_RESAMPLE if splits.is_classifier(fit) else TARGETS_TO_RESAMPLE
    X, y = fit.X[:n], fit.y[:n]
    require(splits.features_a_split(fit) == X.shape[1] or X.shape[1] <= 6)
    if splits.is_classifier(fit):  # The least labels, since a target may take only 0, 1, 2…
        y = np.unique(fit.y)[np.unique(y, return_inverse=True)[1]]
    # A stump's answers show its split, and how often each row counted.
    stump = {"max_depth": 1, "min_samples_split": 2, "min_samples_leaf": 1}
    limits = {name: v for name, v in stump.items() if fit.case.seed % 2 and fit.takes(name)}
    tree = _alone(fit, X=X, y=y, queries=fit.queries[:n], **limits)
    given = _as_one_tree(tree)
    is_explained = any(not greedy.greedy_mistake(tree, given, rows) for rows in _samples(tree))
    expect.that(is_explained, "one tree: no bootstrap sample of its rows gives these answers")


def one_tree_has_few_leaves(fit: Fit) -> None:
    """A forest of one tree has no more different answers than its limits allow leaves.

    That is 2 to the power of `max_depth`, and one for every `min_samples_leaf` rows.
    """
    depth, most = fit.param("max_depth"), max(1, len(fit.X) // fit.param("min_samples_leaf"))
    if depth is None and fit.param("min_samples_leaf") == 1:
        can_be_limited = fit.takes("max_depth") or fit.takes("min_samples_leaf")
        raise Skip if can_be_limited else NotApplicable("the parameter max_depth")
    given = greedy.answers(_alone(fit))
    values = given.get("predict_proba", given["predict"])
    # Each leaf's answer is one stored number, but arithmetic on it may vary with the batch.
    steps = np.diff(np.sort(values, axis=0), axis=0) > 2 * splits.leaf_tolerance(fit)
    most = most if depth is None else min(most, 2**depth)
    expect.at_most(1 + steps.sum(axis=0).max(), most, what="different answers of one tree")
