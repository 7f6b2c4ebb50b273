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
    """Fit on one seed after another. The zeros and ones of `y` stand for two labels or targets."""
    two = np.unique(fit.y)[:2] if splits.is_classifier(fit) else np.array([0.0, 1.0])
    require(len(two) == 2)
    usual: dict[str, Any] = {"max_depth": None, "min_samples_split": 2, "min_samples_leaf": 1}
    usual["max_features"] = None
    if splits.is_forest(fit):
        usual.update(oob_score=False, n_estimators=1)
    changes = {name: v for name, v in usual.items() if name == "n_estimators" or fit.takes(name)}
    changes.update(params, X=X.astype(float), y=two[y], queries=queries.astype(float))
    wanted = Scenario(only=["predict", "predict_proba", "classes_", "oob_score_"])
    first = 1000 * (fit.case.seed % STREAMS)
    for seed in range(first, first + count):
        seeds = {"random_state": seed} if fit.takes("random_state") else {}
        trial = fit.again(wanted, seed=seed, **seeds, **changes)
        # A limit that the target has, and does not take as a parameter, may forbid what is needed.
        require(trial.param("min_samples_leaf") == 1 or params.get("max_depth") == 1)
        require(not splits.is_at_a_limit(trial, np.arange(len(X)), 0))
        yield trial


def ones(trial: Fit) -> Array:
    """For each query, whether the prediction is nearer to what one stands for than to zero."""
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
        require(stump.param("min_samples_leaf") <= 5)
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
    missed = {(0, 0): "the first row twice", (1, 1): "the second row twice", (0, 1): "both rows"}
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
    if fit.param("bootstrap") or not fit.takes("max_features"):
        X, queries, drawn = np.array([[0], [1]]), np.array([[0], [1]]), "rows"
        params: dict[str, Any] = {"bootstrap": True}
    else:
        X, queries, drawn = np.array([[0, 0], [1, 1]]), np.array([[0, 1]]), "columns"
        params = {"max_features": 1}
    count, is_split = tries(1 / 2), False
    for forest in trials(fit, count, X, X[:, 0], queries, n_estimators=size, **params):
        is_label = splits.is_classifier(fit)
        shares = probabilities(forest, "predict_proba")[:, 1] if is_label else forest["predict"]
        votes, within = np.round(shares * size), fit.rounding(size)
        expect.close(shares * size, votes, within=within, what=f"votes of the {size} trees")
        if is_split := bool(((votes > 0) & (votes < size)).any()):
            break
    problem = f"on {count} seeds, {size} trees that draw their {drawn} were always unanimous"
    return expect.that(is_split, f"trees not independent: {problem}")


def _majority_is_right(fit: Fit) -> None:
    """A tree is right on either of two rows with a chance of 3/4, a large forest surely is."""
    X = np.array([[0], [1]])
    size = 2 * tries(1 / 4, events=4) + 1  # Chernoff's bound is (3/4)**(size/2).
    for forest in trials(fit, 2, X, X[:, 0], X, n_estimators=size, bootstrap=True):
        problem = f"the majority of {size} trees is wrong on one of two rows"
        expect.that(ones(forest).tolist() == [0, 1], f"trees not independent: {problem}")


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
