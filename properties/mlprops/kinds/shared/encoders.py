"""What the encoders of categories have in common."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Parameter
from mlprops.engine.outputs import Output, method
from mlprops.engine.stress import OFFSETS, SCALES, TIMESTAMPS, TYPES
from mlprops.engine.verdicts import Violation, require
from mlprops.strategies import Draw, Recipe


def lists_of_categories(value: Any, case: Case) -> list[list[Any]]:
    lists = [np.asarray(column, dtype=object).ravel().tolist() for column in value]
    if len(lists) != case.X.shape[1]:
        raise Violation(f"has {len(lists)} lists, expected one for each column")
    return lists


CATEGORIES = Parameter("categories", "auto", absent=["auto"], axis="columns")
OUTPUTS = [
    *method(
        "inverse_transform",
        "columns",
        training=False,
        labels=True,
        finite=False,
        code="model.inverse_transform(model.transform(queries))",
    ),
    Output("categories_", "model.categories_", parse=lists_of_categories),
]
STRESSES = (*OFFSETS, *SCALES, *TYPES, TIMESTAMPS)
FLAWS = ("constant column", "one row", "hundreds of columns", *["unseen values"] * 4)


def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    """A table, queries that mix its values, and sometimes the categories spelt out."""
    X = draw(strategies.categorical(recipe))
    if recipe.table:
        return {"X": X, "queries": recipe.table.queries}
    rng = draw(strategies.generators())
    count = draw(st.integers(*recipe.size.queries)) if X.shape[1] < 100 else 2
    queries = X[rng.integers(len(X), size=(count, X.shape[1])), np.arange(X.shape[1])]
    if recipe.flaw == "unseen values":
        queries = np.where(rng.random(queries.shape) < 0.4, _near(queries, rng), queries)
    case: dict[str, Any] = {"X": X, "queries": queries}
    if not recipe.stressed and draw(strategies.sometimes(3)):
        case["categories"] = [_declared(column, rng) for column in X.T]
    return case


def _near(values: Array, rng: np.random.Generator) -> Array:
    """Values that a careless lookup would take for these: neighbours, or longer strings."""
    if values.dtype.kind == "U":
        return np.asarray(np.char.add(values, rng.choice(["x", "0", " and more"], values.shape)))
    return np.asarray(
        values + rng.choice([-1, 1, 100, -100] if rng.random() < 0.5 else [-0.5, 0.5], values.shape)
    )


def _declared(column: Array, rng: np.random.Generator) -> list[Any]:
    """A column's values and a few that it lacks. Numbers are sorted, as scikit-learn demands."""
    categories = np.union1d(column, _near(column[: rng.integers(3)], rng))
    return list((rng.permutation(categories) if column.dtype.kind == "U" else categories).tolist())


def categories(case: Case) -> list[list[Any]]:
    """Each column's categories: as declared, or else as seen."""
    declared = case.params.get("categories")
    return declared if isinstance(declared, list) else [np.unique(c).tolist() for c in case.X.T]


def seen(case: Case, rows: Array) -> Array:
    """Which entries of `rows` are among their column's categories."""
    return np.column_stack([np.isin(c, known) for c, known in zip(rows.T, categories(case))])


def without_unseen_values(case: Case) -> Case:
    if case.convention("unseen") != "unsupported":
        return case
    queries = np.where(seen(case, case.queries), case.queries, case.X[0])
    return replace(case, inputs={**case.inputs, "queries": queries})


def declares_its_values(case: Case) -> bool:
    return len(categories(case)) == case.X.shape[1] and bool(seen(case, case.X).all())


def is_degenerate(case: Case) -> bool:
    """A column with one value, more columns than rows, or a query with an unseen value."""
    X = case.X
    return bool(
        (X[0] == X).all(axis=0).any() or X.shape[1] > len(X) or not seen(case, case.queries).all()
    )


def categories_are_listed(fit: Fit) -> None:
    """`categories_` lists each column's categories, seen or declared, once each.

    It is how a user reads the encoding, so its order is free but its contents are not.
    """
    for column, (got, expected) in enumerate(zip(fit["categories_"], categories(fit.case))):
        right = len(got) == len(expected) and all(category in got for category in expected)
        expect.that(right, f"categories_, at [{column}]: got {got}, expected {expected}")


def inverse_restores_the_input(fit: Fit) -> None:
    """`inverse_transform` gives back every value that is a known category.

    Different categories get different codes, so nothing is lost.
    """
    known = seen(fit.case, fit.queries)
    expect.equal(fit["inverse_transform"], fit.queries, what="inverse_transform", where=known)


def unseen_value_is_refused(fit: Fit) -> None:
    """With `handle_unknown="error"`, a value that is not a known category is refused.

    Any code that it got would pass for information.
    """
    unseen = fit.queries[~seen(fit.case, fit.queries)]
    require(fit.param("handle_unknown") == "error" and unseen.size)
    require(fit.has("transform") or fit.run.failures)
    expect.that(not fit.has("transform"), f"transform: accepted the unseen {unseen[0].item()!r}")
