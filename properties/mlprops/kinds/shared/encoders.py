"""What the encoders of categories have in common."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Parameter
from mlprops.engine.outputs import Output, method
from mlprops.engine.run import Scenario
from mlprops.engine.stress import OFFSETS, SCALES, TIMESTAMPS, TYPES
from mlprops.engine.verdicts import Violation, require
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.categories import resembling
from mlprops.strategies.recipes import BROAD
from mlprops.strategies.recipes import SIZES as USUAL_SIZES
from mlprops.strategies.varied import LONG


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
# Encoders work a column at a time, so wide tables take most of a run unless they are few.
FLAWS = (
    *["unseen values"] * 12,
    *["constant column"] * 4,
    *["one row", "more columns than rows"] * 2,
    "hundreds of columns",
)
MOST_COLUMNS = 140
SIZES = (
    *(size for size in USUAL_SIZES if size != BROAD),
    BROAD._replace(rows=(21, 70), columns=(11, 16)),
    LONG,
)


def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    """A table, queries that mix its values, and sometimes the categories spelt out."""
    X = draw(strategies.categorical(recipe))
    if recipe.table:
        return {"X": X, "queries": recipe.table.queries}
    X, rng = X[:, :MOST_COLUMNS], draw(strategies.generators())
    case: dict[str, Any] = {"X": X}
    is_lenient = recipe.params["handle_unknown"] != "error"
    values = list(X.T)
    if not recipe.stressed and draw(strategies.sometimes(3)):
        is_partial = is_lenient and draw(strategies.sometimes(4))
        case["categories"] = [_declared(column, is_partial, rng) for column in X.T]
        values = case["categories"] if draw(st.booleans()) else values

    count = draw(st.integers(*recipe.size.queries)) if X.shape[1] < 100 else 2
    queries = np.column_stack([rng.choice(each, count) for each in values])
    if recipe.flaw == "unseen values" or (is_lenient and draw(strategies.sometimes(4))):
        queries = _with_unseen_values(queries, rng)
    return case | {"queries": queries}


def _with_unseen_values(queries: Array, rng: np.random.Generator) -> Array:
    """Many, or just one: values that resemble a category, or that belong to another column."""
    lots = rng.random(queries.shape)
    is_replaced = lots <= (0.4 if rng.random() < 0.6 else lots.min())
    is_borrowed = queries.shape[1] > 1 and rng.random() < 0.2
    strangers = np.roll(queries, 1, axis=1) if is_borrowed else resembling(queries, rng)
    return np.where(is_replaced, strangers, queries)


def _declared(column: Array, is_partial: bool, rng: np.random.Generator) -> list[Any]:
    """A column's values and a few that it lacks. Numbers are sorted, as scikit-learn demands."""
    categories = np.union1d(column, resembling(column[: rng.integers(3)], rng))
    if is_partial and len(categories) > 1:
        categories = np.delete(categories, rng.integers(len(categories)))
    return list((rng.permutation(categories) if column.dtype.kind == "U" else categories).tolist())


def categories(case: Case) -> list[list[Any]]:
    """Each column's categories: as declared, or else as seen."""
    declared = case.params.get("categories")
    return declared if isinstance(declared, list) else [np.unique(c).tolist() for c in case.X.T]


def among(lists: list[list[Any]], rows: Array) -> Array:
    """Which entries of `rows` are in their column's list."""
    pairs = zip(map(set, lists), rows.T.tolist())
    return np.array([list(map(known.__contains__, column)) for known, column in pairs]).T


def seen(case: Case, rows: Array) -> Array:
    """Which entries of `rows` are among their column's categories."""
    return among(categories(case), rows)


@once
def known_categories(fit: Fit) -> list[list[Any]]:
    return categories(fit.case)


@once
def known_queries(fit: Fit) -> Array:
    return among(known_categories(fit), fit.queries)


@once
def encoded(fit: Fit) -> tuple[Array, Array, Array]:
    """Every row that was encoded, its codes, and which of its values are known categories."""
    answered = fit.answered("transform")
    require(len({fit[key].shape[1] for key, _ in answered}) == 1)
    rows = np.concatenate([rows for _, rows in answered])
    codes = np.concatenate([fit[key] for key, _ in answered])
    return rows, codes, among(known_categories(fit), rows)


def has_unseen_values(case: Case) -> bool:
    """In the queries, or in a training row that the declared categories leave out."""
    is_declared = isinstance(case.params.get("categories"), list)
    return not seen(case, np.vstack([case.queries, case.X]) if is_declared else case.queries).all()


def without_unseen_values(case: Case) -> Case:
    if case.convention("unseen") != "unsupported":
        return case
    queries = np.where(seen(case, case.queries), case.queries, case.X[0])
    return replace(case, inputs={**case.inputs, "queries": queries})


def declares_its_values(case: Case) -> bool:
    """A training value may be left out only if the target was asked to put up with unseen ones."""
    declared = case.params.get("categories")
    if not isinstance(declared, list):
        return True
    is_lenient = case.params.get("handle_unknown", "error") != "error"
    may_omit = is_lenient and case.conventions.get("unseen") == "as-asked"
    return len(declared) == case.X.shape[1] and (may_omit or bool(seen(case, case.X).all()))


def is_degenerate(case: Case) -> bool:
    """A column with one value, more columns than rows, or an unseen value."""
    X = case.X
    return bool((X[0] == X).all(axis=0).any() or X.shape[1] > len(X) or has_unseen_values(case))


def categories_are_listed(fit: Fit) -> None:
    """`categories_` lists each column's categories, seen or declared, once each.

    It is how a user reads the encoding, so its order is free but its contents are not.
    """
    for column, (got, expected) in enumerate(zip(fit["categories_"], known_categories(fit))):
        if got != expected:
            right = len(got) == len(expected) and all(category in got for category in expected)
            expect.that(right, f"categories_, at [{column}]: got {got}, expected {expected}")
    expect.reached()


def inverse_restores_the_input(fit: Fit) -> None:
    """`inverse_transform` gives back every value that is a known category.

    Different categories get different codes, so nothing is lost.
    """
    known = known_queries(fit)
    expect.equal(fit["inverse_transform"], fit.queries, what="inverse_transform", where=known)


def expect_no_category_back(fit: Fit, unseen: Array) -> None:
    """The inverse of these entries of the queries is anything but a category."""
    for row, column in np.argwhere(unseen):
        value, back = fit.queries.item(row, column), fit["inverse_transform"].item(row, column)
        message = f"inverse_transform: the unseen {value!r} comes back as {back!r}"
        expect.that(back not in known_categories(fit)[column], message)


def unseen_value_is_refused(fit: Fit) -> None:
    """With `handle_unknown="error"`, a value that is not a known category is refused.

    Any code that it got would pass for information.
    """
    unseen = fit.queries[~known_queries(fit)]
    require(fit.param("handle_unknown") == "error" and unseen.size)
    require(fit.has("transform") or fit.run.failures)
    expect.that(not fit.has("transform"), f"transform: accepted the unseen {unseen[0].item()!r}")


def unseen_value_is_tolerated(fit: Fit) -> None:
    """With any other `handle_unknown`, an unseen value is not refused.

    The parameter is there so that one new value does not stop a whole batch.
    """
    require(fit.takes("handle_unknown") and fit.param("handle_unknown") != "error")
    # Beside a dropped category its code would be ambiguous, which is a fair reason to refuse.
    require(fit.case.params.get("drop") is None and fit.has("transform(X)"))
    require(not known_queries(fit).all())
    if not fit.has("transform"):
        # On degenerate data a ValueError passes for declining, so it is made into a crash.
        strictly = (
            "try:\n    model.transform(queries)\n"
            "except ValueError as error:\n    raise AssertionError(f'refused: {error}')"
        )
        fit.again(Scenario(["$setup", strictly], only=[], needs_model=True))
    expect.reached()
