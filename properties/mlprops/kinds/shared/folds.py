"""What the splitters for cross-validation have in common."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Kind, Parameter
from mlprops.engine.outputs import Output, as_array
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import Violation, require
from mlprops.kinds.shared import mixing, tables
from mlprops.kinds.shared.compare import expect_identical
from mlprops.strategies import Draw, Recipe

MANY_FOLDS = (257, 300)
"""More than a byte can number."""

PARAMETERS = [
    Parameter("n_splits", 5, absent=[5, 10, 2, 3, 4]),
    Parameter("shuffle", False, (False, True)),
    tables.RANDOM_STATE,
]


def row_numbers(value: Any, case: Case) -> Array:
    """Row numbers, given as such or as a mask."""
    if np.asarray(value).dtype == bool:
        return np.flatnonzero(value)
    rows = as_array(value)
    strangers = rows[(rows < 0) | (rows >= len(case.X)) | (rows != np.floor(rows))]
    if rows.ndim != 1 or strangers.size:
        raise Violation(f"has {strangers[0] if strangers.size else rows.tolist()} for a row number")
    return rows.astype(int)


def pairs(value: Any, case: Case) -> list[tuple[Array, Array]]:
    """For each fold, the row numbers to train on and those to test on."""
    return [(row_numbers(train, case), row_numbers(test, case)) for train, test in value]


OUTPUTS = [
    Output("split", "list(model.split($data))", parse=pairs),
    Output("get_n_splits", "model.get_n_splits($data)"),
]


def count(rng: np.random.Generator, recipe: Recipe, rows: int, most: int) -> int:
    """A number of folds: a usual one, any, or one for which a fold's length in floats is out."""
    if recipe.flaw == "as many folds as possible" and most <= 100:
        return most
    every = range(2, min(most, 40) + 1)
    usual, inexact = (
        [min(k, most) for k in (2, 3, 5, 10)],
        [k for k in every if rows / k * k != rows],
    )
    return int(rng.choice([usual, usual, every, inexact or every][rng.integers(4)]))


def parameters(draw: Draw, recipe: Recipe, rows: int, most_splits: int) -> dict[str, Any]:
    rng = draw(strategies.generators())
    n_splits = count(rng, recipe, rows, most_splits)
    if most_splits >= MANY_FOLDS[0] and rng.random() < 1 / 5:
        n_splits = min(int(rng.integers(*MANY_FOLDS)), most_splits)
    # scikit-learn refuses a seed that would have no effect.
    seed = recipe.params["random_state"] if recipe.params["shuffle"] else None
    return {"n_splits": n_splits, "random_state": seed}


def is_valid(case: Case) -> bool:
    idle_seed = case.params.get("shuffle") is False and case.params.get("random_state") is not None
    return bool(2 <= case.params.get("n_splits", 2) <= len(case.X) and not idle_seed)


def makes_as_many_folds_as_asked(fit: Fit) -> None:
    """There are `n_splits` folds.

    A remainder of rows does not get a fold of its own.
    """
    expect.equal(len(fit["split"]), fit.param("n_splits"), what="number of folds")
    if fit.has("get_n_splits"):
        expect.equal(fit["get_n_splits"], fit.param("n_splits"), what="get_n_splits")


def each_row_is_tested_once(fit: Fit) -> None:
    """Each row is in exactly one test fold.

    So the mean of the scores uses all the data, and none of it twice.
    """
    expect_tested_once(len(fit.X), [test for _, test in fit["split"]])


def expect_tested_once(rows: int, tests: Sequence[Array]) -> None:
    tested = np.concatenate([np.empty(0, int), *tests])
    expect.equal(np.bincount(tested, minlength=rows), 1, what="times each row is tested")


def train_is_the_complement(fit: Fit) -> None:
    """Each training part is all the rows outside its test fold, once each.

    A row in both parts leaks the answer; a row in neither is wasted.
    """
    for fold, (train, test) in enumerate(fit["split"]):
        uses = np.bincount(np.concatenate([train, test]), minlength=len(fit.X))
        if not fold or (uses != 1).any():  # Hundreds of full comparisons would be slow.
            expect.equal(uses, 1, what=f"times each row is used, in fold {fold}")


def fold_sizes_are_even(fit: Fit) -> None:
    """The test folds differ in size by at most one row.

    The remainder is spread over the folds, so that each score carries about the same weight.
    """
    expect_even_sizes([test for _, test in fit["split"]])


def expect_even_sizes(tests: Sequence[Array]) -> None:
    sizes = [len(test) for test in tests] or [0]
    expect.that(max(sizes) - min(sizes) <= 1, f"sizes of the test folds: got {sizes}")


def shuffles_only_if_asked(fit: Fit) -> None:
    """Without `shuffle` the folds are always the same. With it, any row can join any other.

    Of two equal folds, a shuffled row is apart from a given other at least half the time, and with
    it at least a third. Missing either on every seed tried has a chance below 1e-13.
    """
    if not fit.param("shuffle"):
        expect_identical(
            fit.again(seed=fit.case.seed + 1), fit, "on a second run", may_be_random=False
        )
        return
    require(len(fit.X) >= mixing.FEW_ROWS)
    for rows in mixing.table_lengths(fit):
        runs = mixing.reseeded(fit, rows, n_splits=2)
        mixing.expect_mixing((test for run in runs for _, test in run["split"][:1]), rows)
    for _, test in mixing.unseeded(fit, n_splits=2)["split"][:1]:
        mixing.expect_irregular(test)


def expect_even_classes(y: Array, tests: Sequence[Array]) -> None:
    labels, classes = np.unique(y, return_inverse=True)
    require(tests)
    in_folds = np.array([np.bincount(classes[test], minlength=len(labels)) for test in tests])
    worst = np.ptp(in_folds, axis=0).argmax()
    counts, label = in_folds[:, worst].tolist(), labels[worst].item()
    message = f"rows of a class in each test fold: got {counts} for class {label!r}"
    expect.that(max(counts) - min(counts) <= 1, message)


def splitting_twice_gives_the_same(fit: Fit) -> None:
    """A splitter with a seed, or without `shuffle`, gives the same folds whatever it split before.

    Models can only be compared on the same folds. A splitter that keeps its generator, or the folds
    of another table, gives others.
    """
    # One that shuffles unasked differs from run to run, and such a failure is not believed.
    require(not fit.case.params.get("shuffle") or fit.param("random_state") is not None)
    require(len(fit["split"]) <= 16)  # More folds only take longer.
    rows = np.arange(len(fit.X))
    earlier = {
        "the second time": rows,
        "after a longer table": np.append(rows, rows[::2]),
        "after another table of the same length": np.roll(rows[::-1], 1),
        "after a shorter table": rows[1:],
    }
    for when, kept in earlier.items():
        other = {name: array[kept] for name, array in fit.case.inputs.items()}
        steps, keys = ["$setup", "$use_other"], list(fit.found)
        scenario = Scenario(steps, keys, other={} if kept is rows else other, needs_model=True)
        expect_identical(fit.again(scenario), fit, when)


def add_to(kind: Kind) -> None:
    """Give a splitter the invariants that all of them have."""
    kind.invariant(each_row_is_tested_once)
    kind.invariant(train_is_the_complement)
    kind.invariant(makes_as_many_folds_as_asked)
    kind.invariant(fold_sizes_are_even)
    kind.invariant(groups=("definition",), costly=True)(shuffles_only_if_asked)
    kind.invariant(groups=("contract",), costly=True)(splitting_twice_gives_the_same)
