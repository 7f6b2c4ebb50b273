"""What the splitters for cross-validation have in common."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Parameter
from mlprops.engine.outputs import Output, as_array
from mlprops.engine.run import Scenario
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import Violation, require
from mlprops.kinds.shared import tables
from mlprops.kinds.shared.compare import expect_identical
from mlprops.strategies import Draw, Recipe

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
    return [(row_numbers(train, case), row_numbers(test, case)) for train, test in value]


OUTPUTS = [
    Output("split", "list(model.split($data))", parse=pairs),
    Output("get_n_splits", "model.get_n_splits($data)"),
]


def parameters(draw: Draw, recipe: Recipe, most_splits: int) -> dict[str, Any]:
    n_splits = draw(st.sampled_from([2, 3, 5, 10, draw(st.integers(2, 40))]))
    is_extreme = recipe.flaw == "as many folds as possible" and most_splits <= 100
    # scikit-learn refuses a seed that would have no effect.
    seed = recipe.params["random_state"] if recipe.params["shuffle"] else None
    return {
        "n_splits": most_splits if is_extreme else min(n_splits, most_splits),
        "random_state": seed,
    }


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
    tested = np.concatenate([np.empty(0, int), *(test for _, test in fit["split"])])
    expect.equal(np.bincount(tested, minlength=len(fit.X)), 1, what="times each row is tested")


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
    sizes = [len(test) for _, test in fit["split"]] or [0]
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
    rows = 8
    require(len(fit.X) >= rows)
    small = {"X": fit.X[:rows], **({"y": np.arange(rows) % 2} if "y" in fit.case.inputs else {})}
    together, apart = np.eye(rows, dtype=bool), np.eye(rows, dtype=bool)
    for seed in range(math.ceil(math.log(FALSE_ALARM / rows**2, 2 / 3))):
        seeds = {"random_state": seed} if fit.takes("random_state") else {"seed": seed}
        folds = fit.again(Scenario(only=["split"]), n_splits=2, **small, **seeds)["split"]
        require(folds)
        tested = np.isin(np.arange(rows), folds[0][1])
        together |= tested[:, None] == tested
        apart |= tested[:, None] != tested
        if (together & apart).all():
            break
    first, second = np.unravel_index((together & apart).argmin(), apart.shape)
    how = "never" if apart[first, second] else "always"
    message = f"shuffled rows: {first} and {second} of {rows} are {how} in the same fold"
    expect.that((together & apart).all(), message)


def splitting_twice_gives_the_same(fit: Fit) -> None:
    """A splitter with a seed, or without `shuffle`, gives the same folds each time it is used.

    Models can only be compared on the same folds.
    """
    require(not fit.param("shuffle") or fit.param("random_state") is not None)
    second = fit.again(Scenario(["$setup", "$use_other"], needs_model=True))
    expect_identical(second, fit, "the second time")
