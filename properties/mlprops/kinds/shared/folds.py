"""What the splitters for cross-validation have in common."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Kind, Parameter
from mlprops.engine.outputs import Output, as_array
from mlprops.engine.run import Scenario
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import Violation, require
from mlprops.kinds.shared import tables
from mlprops.kinds.shared.compare import expect_identical
from mlprops.strategies import Draw, Recipe

FEW_ROWS = 8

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
    strangers = np.setdiff1d(rows, np.arange(len(case.X)))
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


def count(draw: Draw, recipe: Recipe, most: int) -> int:
    """A number of folds."""
    usual = draw(st.sampled_from([2, 3, 5, 10, draw(st.integers(2, 40))]))
    return most if recipe.flaw == "as many folds as possible" and most <= 100 else min(usual, most)


def parameters(draw: Draw, recipe: Recipe, most_splits: int) -> dict[str, Any]:
    # scikit-learn refuses a seed that would have no effect.
    seed = recipe.params["random_state"] if recipe.params["shuffle"] else None
    return {"n_splits": count(draw, recipe, most_splits), "random_state": seed}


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
    require(len(fit.X) >= FEW_ROWS)
    labels = {"y": np.arange(FEW_ROWS) % 2} if "y" in fit.case.inputs else {}
    runs = reseeded(fit, Scenario(only=["split"]), n_splits=2, X=fit.X[:FEW_ROWS], **labels)
    expect_mixing((test for run in runs for _, test in run["split"][:1]), sides_matter=False)


def reseeded(fit: Fit, scenario: Scenario, **changes: Any) -> Iterator[Fit]:
    """Runs on enough seeds that no event with a chance of a third is missed by them all."""
    for seed in range(math.ceil(math.log(FALSE_ALARM / FEW_ROWS**2, 2 / 3))):
        seeds = {"random_state": seed} if fit.takes("random_state") else {"seed": seed}
        yield fit.again(scenario, **changes, **seeds)


def expect_mixing(halves: Iterable[Array], *, sides_matter: bool) -> None:
    """Over these random halves of a few rows, each pair is both together and apart."""
    # One more row, which is in every half, stands for the half itself.
    size = FEW_ROWS + sides_matter
    together, apart = np.eye(size, dtype=bool), np.eye(size, dtype=bool)
    for half in halves:
        chosen = np.isin(np.arange(size), [*half, FEW_ROWS])
        together |= chosen[:, None] == chosen
        apart |= chosen[:, None] != chosen
        if (together & apart).all():
            return expect.reached()
    require(together.sum() > size)
    first, second = np.unravel_index((together & apart).argmin(), apart.shape)
    how = "never" if apart[first, second] else "always"
    if second == FEW_ROWS:
        raise Violation(f"shuffled rows: {first} of {FEW_ROWS} is {how} tested")
    raise Violation(f"shuffled rows: {first} and {second} of {FEW_ROWS} are {how} together")


def expect_even_classes(y: Array, tests: Sequence[Array]) -> None:
    for label in np.unique(y).tolist():
        counts = [int((y[test] == label).sum()) for test in tests] or [0]
        message = f"rows of a class in each test fold: got {counts} for class {label!r}"
        expect.that(max(counts) - min(counts) <= 1, message)


def rarest(y: Array) -> int:
    """The number of rows in the smallest class."""
    return int(np.unique(y, return_counts=True)[1].min())


def classes(draw: Draw, X: Array, recipe: Recipe) -> Array:
    """Labels, often sorted, in which a class of one row is left to the edge cases."""
    y = draw(strategies.labels(X, recipe))
    if recipe.table:
        return y
    while recipe.flaw != "rare class" and rarest(y) < min(2, len(y)):
        names, counts = np.unique(y, return_counts=True)
        smallest, next_smallest = names[counts.argsort()[:2]]
        y[y == smallest] = next_smallest
    if recipe.flaw == "rare class":
        y[np.flatnonzero(y == y[0])[1:]] = y[(y != y[0]).argmax()]
    return np.sort(y) if draw(strategies.sometimes(3)) else y


def splitting_twice_gives_the_same(fit: Fit) -> None:
    """A splitter with a seed, or without `shuffle`, gives the same folds each time it is used.

    Models can only be compared on the same folds.
    """
    require(not fit.param("shuffle") or fit.param("random_state") is not None)
    second = fit.again(Scenario(["$setup", "$use_other"], needs_model=True))
    expect_identical(second, fit, "the second time")


def add_to(kind: Kind) -> None:
    """Give a splitter the invariants that all of them have."""
    kind.invariant(each_row_is_tested_once)
    kind.invariant(train_is_the_complement)
    kind.invariant(makes_as_many_folds_as_asked)
    kind.invariant(fold_sizes_are_even)
    kind.invariant(groups=("definition",), costly=True)(shuffles_only_if_asked)
    kind.invariant(groups=("contract",), costly=True)(splitting_twice_gives_the_same)
