"""A train-test split: two disjoint parts, of the sizes asked for."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case, Input
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import FUNCTION, Convention, Kind, Parameter
from mlprops.engine.outputs import Output
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, holdout, mixing, strata, tables
from mlprops.kinds.shared.holdout import PARTS, as_shares, asked, shares_add_up_to_one
from mlprops.strategies import Draw, Recipe

split = Kind(
    "train-test-split",
    sklearn="sklearn.model_selection:train_test_split",
    aliases=("split train test", "holdout split"),
    inputs=[tables.TABLE, tables.LABELS, Input("stratify", ("rows",), optional=True)],
    outputs=[
        *(Output(f"X_{part}", "", (part, "columns")) for part in PARTS),
        *(Output(f"y_{part}", "", (part,), labels=True) for part in PARTS),
    ],
    parameters=[
        Parameter("test_size", None),
        Parameter("train_size", None),
        Parameter("shuffle", True, (True, True, True, False), absent=[True, False]),
        tables.RANDOM_STATE,
    ],
    conventions=[
        Convention("first", "inferred", PARTS, "The part that gets the first rows, unshuffled."),
        Convention(
            "sizes", "declared", ("any", "shares"), "Whether a size may be a count.", as_shares
        ),
    ],
    steps=FUNCTION,
    stresses=(),
    flaws=("few distinct rows", "constant table", "more columns than rows", "rare class"),
)


@split.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = draw(strategies.tables(recipe))
    n, y = len(X), strata.classes(draw, X, recipe)
    case: dict[str, Any] = {"X": X, "y": y}
    is_stratified = recipe.params["shuffle"] and (recipe.flaw or draw(st.booleans()))
    if is_stratified and (y.dtype.kind != "f" or not (y % 1).any()):
        case["stratify"] = y.copy()
    if not recipe.table and recipe.flaw in ("", "rare class"):
        # One column tells the rows apart, so that a row that is used twice cannot hide.
        X[:, draw(st.integers(0, X.shape[1] - 1))] = draw(strategies.generators()).permutation(n)
        if draw(strategies.sometimes(3)):
            case["y"] = draw(strategies.targets(X, recipe))
    return case | holdout.sizes(draw(strategies.generators()), n)


def keys(*arrays: Array) -> list[tuple[Any, ...]]:
    """Each row of the arrays, side by side, as something to look up."""
    columns = [column.tolist() for array in arrays for column in np.atleast_2d(array.T)]
    return list(zip(*columns))


def has_twins_in_two_strata(case: Case) -> bool:
    """Equal rows cannot be told apart afterwards, so they have to be of one stratum."""
    if np.array_equal(case.y, case.stratify):
        return False
    return len(set(keys(case.X, case.y, case.stratify))) > len(set(keys(case.X, case.y)))


@split.valid
def is_valid(case: Case) -> bool:
    n, limits = len(case.X), asked(case).values()
    is_stratified = "stratify" in case.inputs
    if is_stratified and (case.params.get("shuffle") is False or has_twins_in_two_strata(case)):
        return False
    fits = sum(most for _, most in limits) <= n or shares_add_up_to_one(case)
    # Libraries differ in their default size, so one that takes a size is always given one.
    is_sized = bool(limits) or not case.params.keys() & {"test_size", "train_size"}
    return is_sized and fits and all(least > 0 and most < n for least, most in limits)


@split.degenerate
def is_degenerate(case: Case) -> bool:
    """Equal rows, more columns than rows, or too few rows to give both parts every class."""
    n, limits = len(case.X), asked(case).values()
    if "stratify" in case.inputs:
        smallest = min((min(least, n - most) for least, most in limits), default=n)
        if strata.rarest(case.stratify) < 2 or smallest < len(np.unique(case.stratify)):
            return True
    return (not limits and n < 10) or case.X.shape[1] > n or len(set(keys(case.X))) < n


def part_keys(fit: Fit, part: str, names: str) -> list[tuple[Any, ...]]:
    return keys(*(fit.as_seen(fit[f"{name}_{part}"]) for name in names))


def input_keys(fit: Fit, names: str) -> list[tuple[Any, ...]]:
    return keys(*(fit.as_seen(getattr(fit, name)) for name in names))


@once
def origins(fit: Fit) -> dict[str, Array]:
    """For each part, the input row that each of its rows is: the first of them if several are."""
    numbers = dict(reversed(list(zip(input_keys(fit, "Xy"), range(len(fit.X))))))
    rows = {part: [numbers.get(key, -1) for key in part_keys(fit, part, "Xy")] for part in PARTS}
    return {part: np.array(found, int) for part, found in rows.items()}


@split.invariant
def parts_are_disjoint(fit: Fit) -> None:
    """Both parts consist of rows of the input, and no row is used twice.

    A test row that was also trained on measures memory, and not prediction.
    """
    unused = Counter(input_keys(fit, "X"))
    for part in PARTS:
        for row, key in enumerate(part_keys(fit, part, "X")):
            problem = "is used twice" if key in unused else "is not in X"
            unused[key] -= 1
            expect.that(unused[key] >= 0, f"a row {problem}: X_{part}[{row}]")


@split.invariant
def arrays_stay_aligned(fit: Fit) -> None:
    """Each row of `X` keeps its own entry of `y`.

    All the arrays are cut by the same row numbers. Shuffling each on its own mislabels the data.
    """
    for part, rows in origins(fit).items():
        strays = np.flatnonzero(rows < 0)[:1].tolist()
        expect.that(not strays, f"X_{part} and y_{part}, at {strays}: no row of X and y is this")
    used = Counter(part_keys(fit, "train", "Xy") + part_keys(fit, "test", "Xy"))
    expect.that(not used - Counter(input_keys(fit, "Xy")), "a row has a label too often")


@split.invariant
def sizes_are_as_asked(fit: Fit) -> None:
    """A part has the count or the share of rows asked for. A part with no size gets the rest.

    A share may be rounded either way, but two shares that add up to one leave no row out.
    """
    limits = asked(fit.case)
    for part, (least, most) in limits.items():
        size, wanted = len(fit[f"X_{part}"]), fit.param(f"{part}_size")
        options = " or ".join(map(str, range(least, most + 1)))
        message = f"rows in X_{part}: got {size}, expected {options} for {part}_size={wanted}"
        expect.that(least <= size <= most, message)
    if len(limits) < 2 or shares_add_up_to_one(fit.case):
        expect.equal(len(fit["X_train"]) + len(fit["X_test"]), len(fit.X), what="rows in all")


@split.invariant
def class_shares_are_kept(fit: Fit) -> None:
    """With `stratify`, each part has its share of every class, to within one row.

    If some rows are in neither part there are two roundings, and so two rows are allowed.
    """
    fit.require_inputs("stratify")
    parts, n = origins(fit), len(fit.X)
    require(all((rows >= 0).all() for rows in parts.values()))
    _, classes, counts = np.unique(fit.stratify, return_inverse=True, return_counts=True)
    within = 1 if sum(map(len, parts.values())) == n else 2
    for part, rows in parts.items():
        got, share = np.bincount(classes[rows], minlength=len(counts)), counts * len(rows) / n
        expect.close(got, share, within=within, what=f"rows of each class in X_{part}")


@split.invariant
def unshuffled_rows_keep_their_order(fit: Fit) -> None:
    """Without `shuffle`, one part is the first rows and the other a later run of rows, in order.

    A time series depends on that: the model must not be trained on the future.
    """
    require(not fit.param("shuffle"))
    order = PARTS if fit.convention("first") == "train" else PARTS[::-1]
    rows, (first, second) = input_keys(fit, "X"), (part_keys(fit, part, "X") for part in order)
    expect.that(first == rows[: len(first)], f"X_{order[0]} is not the first rows of X, in order")
    runs = (rows[len(first) :][: len(second)], rows[len(rows) - len(second) :])
    expect.that(second in runs, f"X_{order[1]} is neither the next rows of X nor the last")


@split.invariant(groups=("definition",), costly=True)
def any_row_can_land_in_either_part(fit: Fit) -> None:
    """With `shuffle`, any row can land in either part, and with or without any other row.

    When a part gets a quarter or a half of the rows, each of these has a chance of at least a
    quarter, stratified or not. Missing one on every seed tried has a chance below 1e-13.
    """
    require(fit.param("shuffle") and (asked(fit.case) or fit.param("test_size")))

    def sizes(**shares: float) -> dict[str, float]:
        return {f"{part}_size": shares[part] for part in asked(fit.case)}

    halves = sizes(train=0.5, test=0.5)
    trials = [(rows, halves, "X_test") for rows in mixing.table_lengths(fit)]
    if "stratify" not in fit.case.inputs:  # A part of one row shows a place that a row never gets.
        trials.append((4, sizes(train=0.75, test=0.25), "X_test"))
    if len(halves) == 2:  # The rows that are left out have to be drawn too.
        trials += [(mixing.FEW_ROWS, sizes(train=0.25, test=0.25), f"X_{part}") for part in PARTS]
    for rows, shares, side in trials:
        runs = mixing.reseeded(fit, rows, **shares)
        mixing.expect_mixing((run[side][:, 0] for run in runs), rows, side)
    mixing.expect_irregular(mixing.unseeded(fit, **halves)["X_test"][:, 0])


contract.add_to(split)
