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
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import splits
from mlprops.kinds.shared.classifiers import class_numbers

STREAMS = 4
"""The cases share this many sequences of seeds, so that most runs are answered from memory."""
DEAR_TREES = 100
"""A forest of this many, or more, gets just one sequence."""
MANY_TREES = 400
"""More votes than a byte can count, and a multiple of most numbers of workers."""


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
    first = 0 if changes.get("n_estimators", 1) >= DEAR_TREES else 1000 * (fit.case.seed % STREAMS)
    for seed in range(first, first + count):
        seeds = {"random_state": seed} if fit.takes("random_state") else {}
        yield fit.again(wanted, seed=seed, **seeds, **changes)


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


def constant_column_hides_no_other(fit: Fit) -> None:
    """A column that varies can be drawn for a split, though another is constant.

    A node that draws the constant one may stop, or draw again. With `max_features=1` and two
    columns, to stop on every seed has a chance below 1e-13.
    """
    y = np.arange(64) % 2
    X = np.roll(np.column_stack([y, np.zeros(64)]), fit.case.seed % 2, axis=1)
    count = tries(0.49)
    stumps = trials(fit, count, X, y, X[:2], max_features=1)
    problem = f"with max_features=1, none of {count} trees split on the column that varies"
    is_split = any(ones(stump).tolist() == [False, True] for stump in stumps)
    expect.that(is_split, f"columns not drawn at random: {problem}")
