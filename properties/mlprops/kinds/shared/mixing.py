"""Whether a splitter really shuffles, read off its parts of tables of row numbers."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import Skip, Violation, require

FEW_ROWS, SOME_ROWS, MANY_ROWS = 8, 128, 1100


def table_lengths(fit: Fit) -> list[int]:
    """Now and then a long table too: a shuffle of blocks, or within them, mixes a short one."""
    return [FEW_ROWS] if fit.case.seed % 4 else [FEW_ROWS, MANY_ROWS]


def on_row_numbers(fit: Fit, rows: int, **changes: Any) -> Fit:
    """A run on rows that hold their own numbers, and belong to two classes in turn."""
    numbers = np.arange(rows)
    labels = {name: numbers % 2 for name in ("y", "stratify") if name in fit.case.inputs}
    X = numbers[:, None] + np.zeros(fit.X.shape[1])
    return fit.again(X=X, **labels, **changes)


def reseeded(fit: Fit, rows: int, **changes: Any) -> Iterator[Fit]:
    """Runs on so many seeds that no pair of rows misses an event with a chance of a quarter."""
    for seed in range(math.ceil(math.log(FALSE_ALARM / (rows + 1) ** 2, 3 / 4))):
        seeds = {"random_state": seed} if fit.takes("random_state") else {}
        yield on_row_numbers(fit, rows, seed=seed, **seeds, **changes)


def expect_mixing(parts: Iterable[Array], rows: int, side: str = "") -> None:
    """Over these random parts of the rows, each pair is both together and apart.

    If the parts are all one named `side`, each row is also both in it and out of it.
    """
    # One more row, which is in every part, stands for the side itself.
    numbers = np.arange(rows + bool(side))
    # Two rows are always together, or always apart, just if they change sides in step.
    at_first, history = np.empty(0, bool), np.zeros_like(numbers)
    for part in parts:
        chosen = np.isin(numbers, np.append(part, rows))
        at_first = at_first if len(at_first) else chosen
        history = np.unique(2 * history + (chosen != at_first), return_inverse=True)[1]
        if history.max() == numbers[-1]:
            return expect.reached()
    require(len(at_first))
    second = np.flatnonzero(np.bincount(history)[history] > 1)[-1]
    first = np.argmax(history == history[second])
    how = "always" if at_first[first] == at_first[second] else "never"
    if second == rows:
        raise Violation(f"shuffled rows: {first} of {rows} is {how} in {side}")
    raise Violation(f"shuffled rows: {first} and {second} of {rows} are {how} together")


def unseeded(fit: Fit, **changes: Any) -> Fit:
    """A run with `random_state=None`, unless the target insists on a seed."""
    require(fit.takes("random_state"))
    try:
        return on_row_numbers(fit, SOME_ROWS, random_state=None, **changes)
    except Violation:
        raise Skip from None


def expect_irregular(half: Array) -> None:
    """A random half of `SOME_ROWS` is no run or stride: under 1e7 of over 1e36 halves are."""
    require(len(half) == SOME_ROWS // 2)
    rows = np.sort(half)
    expect.that(np.ptp(rows[2:] - rows[:-2]), "random_state=None: the rows are not shuffled")
