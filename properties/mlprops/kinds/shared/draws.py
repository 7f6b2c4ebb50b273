"""What trees and forests draw at random, read off their answers on small tables made for it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.run import Scenario
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import NotApplicable, require
from mlprops.kinds.shared import splits
from mlprops.kinds.shared.classifiers import class_numbers, probabilities

STREAMS = 4
"""The cases share this many sequences of seeds, so that most runs are answered from memory."""


def tries(chance: float, events: int = 1) -> int:
    """After this many, events that each have this chance have all occurred, bar a false alarm."""
    return math.ceil(math.log(FALSE_ALARM / events) / math.log(1 - chance))


def trials(
    fit: Fit, count: int, X: Array, y: Array, queries: Array, **params: Any
) -> Iterator[Fit]:
    """Fit on one seed after another. `y` holds class numbers, or targets."""
    if not splits.is_classifier(fit):
        y = y.astype(float)
    elif fit.convention("labels") == "signs":
        y = 2 * y - 1
    usual: dict[str, Any] = {"max_depth": None, "min_samples_split": 2, "min_samples_leaf": 1}
    usual["max_features"] = None
    if splits.is_forest(fit):
        usual.update(oob_score=False, n_estimators=1)
    changes = {name: v for name, v in usual.items() if name == "n_estimators" or fit.takes(name)}
    changes.update(params, X=X.astype(float), y=y, queries=queries.astype(float))
    wanted = Scenario(only=["predict", "predict_proba", "classes_", "oob_score_"])
    first = 1000 * (fit.case.seed % STREAMS)
    for seed in range(first, first + count):
        seeds = {"random_state": seed} if fit.takes("random_state") else {}
        yield fit.again(wanted, seed=seed, **seeds, **changes)


def parts_two_rows(fit: Fit) -> bool:
    """Whether a trial's trees do. A limit that is not one of their parameters may forbid it."""
    limits = (("min_samples_split", 2), ("min_samples_leaf", 1))
    return all(fit.takes(name) or fit.param(name) == least for name, least in limits)


def ones(trial: Fit) -> Array:
    """For each query, whether the prediction is class number 1, or a target nearer to 1 than 0."""
    if splits.is_classifier(trial):
        return np.asarray(class_numbers(trial, "predict") == 1)
    return np.asarray(trial["predict"] > 0.5)


def features_are_sampled(fit: Fit) -> None:
    """A split considers `max_features` columns, no more and no fewer, and any may be among them.

    Of four columns that tell the answer better and worse, a stump that sees m takes each of the
    best 5 - m on some seeds, and never another. To miss one on every seed has a chance below 1e-13.
    """
    asked = fit.param("max_features")
    if asked not in (1, 2, 3, "sqrt", "log2", 0.5) or repr(asked) == "1.0":
        asked = 1 + fit.case.seed // STREAMS % 2
    considered = splits.feature_count(asked, 4)
    rank = np.roll(np.arange(4), fit.case.seed % STREAMS)
    y = np.arange(64) % 2
    X = y[:, None] ^ (np.arange(64)[:, None] < 8 * rank)
    changes = {"bootstrap": False} if splits.is_forest(fit) and fit.takes("bootstrap") else {}
    possible, taken = set(np.flatnonzero(rank <= 4 - considered).tolist()), set()
    # The least likely draw has a chance of 1/6, and a bootstrap sample rarely upsets the order.
    count = tries(1 / 8, events=4)
    for stump in trials(fit, count, X, y, np.eye(4), max_depth=1, max_features=asked, **changes):
        require(not splits.is_at_a_limit(stump, np.arange(16), 0))
        if ones(stump).sum() == 1:
            column = int(ones(stump).argmax())
            taken.add(column)
            if not splits.is_forest(fit) or not stump.param("bootstrap"):
                problem = f"a stump split on column {column}, and any {considered} hold a better"
                expect.that(column in possible, f"too few columns considered: {problem}")
        if taken >= possible:
            break
    missed = sorted(possible - taken)
    problem = f"with max_features={asked!r}, none of {count} stumps split on columns {missed}"
    expect.that(not missed, f"columns not drawn at random: {problem}")


def features_are_drawn_at_each_split(fit: Fit) -> None:
    """Columns are drawn afresh for each split, and not once for the whole tree.

    With two equal columns and `max_features=1`, a query between two rows shows which column parts
    them. That 45 splits all draw the same one has a chance below 1e-13.
    """
    steps = np.arange(128 if splits.is_forest(fit) and fit.param("bootstrap") else 48)
    X = np.column_stack([steps, steps])
    queries = np.concatenate([X, X[:-1] + np.array([0, 1])])
    (tree,) = trials(fit, 1, X, steps % 2, queries, max_depth=None, max_features=1)
    on_rows, between = np.split(ones(tree), [len(X)])
    took_the_first = (between == on_rows[:-1])[on_rows[:-1] != on_rows[1:]]
    require(len(took_the_first) >= tries(1 / 2, events=2))
    problem = f"with max_features=1, all {len(took_the_first)} splits are on the same column"
    expect.that(len(set(took_the_first)) == 2, f"columns not drawn at each split: {problem}")


def any_row_can_be_drawn(fit: Fit) -> None:
    """With `bootstrap`, each tree draws its rows at random, with replacement.

    Of two rows it draws the first twice, the second twice, or both, and its answers show which.
    To miss one of the three on every seed has a chance below 1e-13.
    """
    X, count = np.array([[0], [1]]), tries(1 / 4, events=3)
    missed = {(0, 0): "the first row twice", (1, 1): "the second row twice"}
    if parts_two_rows(fit):
        missed[0, 1] = "both rows"
    for tree in trials(fit, count, X, X[:, 0], X, bootstrap=True):
        missed.pop(tuple(ones(tree).tolist()), "")
        if not missed:
            break
    problem = f"none of {count} trees drew {' or '.join(missed.values())}"
    expect.that(not missed, f"rows not drawn at random: {problem}")


def trees_are_drawn_independently(fit: Fit) -> None:
    """A forest is `n_estimators` trees with equal votes, each with rows and columns of its own.

    On two rows each tree answers all or nothing, so the forest's answer is a whole number of votes.
    That the trees are unanimous on every seed has a chance below 1e-13.
    """
    if splits.is_classifier(fit) and not fit.has("predict_proba"):
        return _majority_is_right(fit)
    size = (3, 5, 7)[fit.case.seed // STREAMS % 3]
    step = 1 if parts_two_rows(fit) else 1 / 2  # A tree that may not split them answers one half.
    if fit.param("bootstrap") or not fit.takes("max_features") or step < 1:
        X, queries, drawn = np.array([[0], [1]]), np.array([[0], [1]]), "rows"
        params: dict[str, Any] = {"bootstrap": True}
    else:
        X, queries, drawn = np.array([[0, 0], [1, 1]]), np.array([[0, 1]]), "columns"
        params = {"max_features": 1}
    count, is_split = tries(1 / 3), False
    for forest in trials(fit, count, X, X[:, 0], queries, n_estimators=size, **params):
        is_label = splits.is_classifier(fit)
        shares = probabilities(forest, "predict_proba")[:, 1] if is_label else forest["predict"]
        votes, within = np.round(shares * size / step) * step, fit.rounding(size)
        expect.close(shares * size, votes, within=within, what=f"votes of the {size} trees")
        if is_split := bool((votes % (size * step)).any()):
            break
    problem = f"on {count} seeds, {size} trees that draw their {drawn} were always unanimous"
    return expect.that(is_split, f"trees not independent: {problem}")


def _majority_is_right(fit: Fit) -> None:
    """If a tree is right with a chance of 20/27 or more, a large forest surely is."""
    if parts_two_rows(fit):
        X, y, asked = np.array([[0], [1]]), np.array([0, 1]), 2
    else:
        X, y, asked = np.zeros((3, 1)), np.array([0, 0, 1]), 1
    size = tries(0.12, events=6) | 1  # Chernoff's bound on a wrong majority is below 0.88**size.
    for forest in trials(fit, 3, X, y, X[:asked], n_estimators=size, bootstrap=True):
        problem = f"three trees in four are right, but the majority of {size} is wrong"
        expect.that((ones(forest) == y[:asked]).all(), f"trees not independent: {problem}")


def class_without_votes_never_wins(fit: Fit) -> None:
    """A class that no tree predicts is not the forest's prediction.

    The trees are split between classes 0 and 2, where a mean of class numbers would give class 1.
    That has one row in 64, so its chance of leading in any tree is below 1e-13.
    """
    if fit.convention("classes") == "two" or fit.convention("labels") == "signs":
        raise NotApplicable("more than two classes")
    y = np.append(np.arange(63) % 2 * 2, 1)
    X = (y == 1)[:, None]
    for forest in trials(fit, 3, X, y, X[:1], n_estimators=6):
        expect.that(not ones(forest).any(), "predict: got class 1, for which no tree can vote")


def oob_score_is_of_unseen_rows(fit: Fit) -> None:
    """`oob_score_` tests a row only on trees that did not draw it.

    A tree that did not draw one of two rows knows only the other, and gets it wrong.
    """
    if not fit.takes("oob_score") and not fit.has("oob_score_"):
        raise NotApplicable("oob_score_")
    X, params = np.array([[0], [1]]), {"oob_score": True} if fit.takes("oob_score") else {}
    (forest,) = trials(fit, 1, X, X[:, 0], X, n_estimators=16, bootstrap=True, **params)
    # A row that every tree happened to draw may be guessed, or make the score undefined.
    score, of_a_guess = forest["oob_score_"], 0.5 if splits.is_classifier(fit) else 0.0
    expect.at_most(score, of_a_guess, what="oob_score_", where=~np.isnan(score))
