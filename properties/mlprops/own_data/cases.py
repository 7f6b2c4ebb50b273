"""Make a run's cases of the user's rows: the whole table, and samples of every size."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mlprops.engine import generate
from mlprops.engine.case import Array, Case
from mlprops.engine.kind import Kind
from mlprops.engine.stress import Stress
from mlprops.errors import CouldNotCheck
from mlprops.options import Options
from mlprops.own_data.table import Columns, load
from mlprops.strategies.recipes import Table

MOST_VALUES_A_CASE = 1_000_000
WHOLE_TABLE_CASES = 3
# Data is extreme past this ratio of a column's values to its width, or of its width to another's
# or to one.
EXTREME_OFFSET, EXTREME_SCALE = 1e3, 1e6


def draw(
    kind: Kind, options: Options, fixed: Mapping[str, Sequence[Any]], rng: random.Random
) -> list[tuple[Case, Stress | None]]:
    if not kind.inputs:
        raise CouldNotCheck(f"{kind.name} takes no data.")
    columns, label = load(options.data, options.label)
    text = [name for name, column in columns.items() if column.dtype.kind == "U"]
    try:
        return _draw(kind, options, fixed, rng, columns, label)
    except CouldNotCheck as problem:
        if label is None and len(text) == 1:  # A lone column of text among numbers is the labels.
            return _draw(kind, options, fixed, rng, columns, text[0])
        holding_text = f" These columns hold text: {', '.join(map(repr, text))}." if text else ""
        raise CouldNotCheck(f"{problem}{holding_text}") from None


def _draw(
    kind: Kind,
    options: Options,
    fixed: Mapping[str, Sequence[Any]],
    rng: random.Random,
    columns: Columns,
    label: str | None,
) -> list[tuple[Case, Stress | None]]:
    features = [column for name, column in columns.items() if name != label]
    if not features:
        raise CouldNotCheck("The table has no column but the labels.")
    X, y = np.column_stack(features), columns[label] if label else None
    sampler = np.random.default_rng(rng.getrandbits(32))
    most = max(2, min(kind.max_rows or len(X), MOST_VALUES_A_CASE // X.shape[1]))
    blocks = _covering_blocks(len(X), most, options.budget.cases // 4)

    plan = []
    for recipe, _ in generate.recipes(kind, fixed, rng):
        count = min(rng.randint(*recipe.size.rows), most, len(X))
        rows = next(blocks, None)
        rows = np.sort(sampler.choice(len(X), count, replace=False)) if rows is None else rows
        queries = X[sampler.integers(len(X), size=recipe.size.queries[0] + 2)]
        table = Table(X[rows], None if y is None else y[rows], queries)
        plan.append((replace(recipe, flaw="", stressed=False, table=table), None))
        if len(plan) == options.budget.cases:
            break
    return [
        (case, _own_stress(kind, case)) for case, _ in generate.draw_cases(kind, plan, fixed, rng)
    ]


def _covering_blocks(rows: int, most: int, at_most: int) -> Iterator[Array]:
    """The whole table a few times, or else interleaved parts that cover as much as they may."""
    parts = -(-rows // most)
    for part in range(min(max(parts, WHOLE_TABLE_CASES), at_most)):
        yield np.arange(part % parts, rows, parts)


def _own_stress(kind: Kind, case: Case) -> Stress | None:
    """Marks a case whose numbers are extreme as they stand, so that it counts under `numerics`."""
    for space in ("features", "targets") if kind.stresses else ():
        for name in kind.in_space(space, case.inputs)[:1]:
            values = case.inputs[name].reshape(len(case.inputs[name]), -1)
            if values.dtype.kind == "f" and (varies := np.ptp(values, axis=0) > 0).any():
                width, size = np.ptp(values[:, varies], axis=0), abs(values[:, varies]).max(axis=0)
                is_far = (size > EXTREME_OFFSET * width).any()
                if is_far or max(width.max(), 1) > EXTREME_SCALE * min(width.min(), 1):
                    return Stress("own", space=space)
    return None
