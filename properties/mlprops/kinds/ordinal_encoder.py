"""Ordinal encoding: consecutive integers for each column's categories."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import method
from mlprops.engine.verdicts import NotApplicable, require
from mlprops.kinds.shared import contract, encoders, tables
from mlprops.kinds.shared.compare import exactly_where
from mlprops.strategies import Draw, Recipe

TREATMENTS = ("error", "use_encoded_value")


def has_only_known_values(fit: Fit) -> bool:
    """An unseen value may be encoded as NaN."""
    return not encoders.has_unseen_values(fit.case)


encoder = Kind(
    "ordinal-encoder",
    sklearn="sklearn.preprocessing:OrdinalEncoder",
    aliases=("ordinal encode", "ordinal encoding", "integer encoder"),
    inputs=[tables.TABLE, tables.QUERIES],
    outputs=[*method("transform", "columns", finite=has_only_known_values), *encoders.OUTPUTS],
    parameters=[
        encoders.CATEGORIES,
        Parameter("handle_unknown", "error", (*TREATMENTS, TREATMENTS[1]), absent=TREATMENTS),
        Parameter("unknown_value", None),
    ],
    conventions=[
        Convention("start", "declared", ("0", "1"), "The first code."),
        Convention(
            "unseen",
            "declared",
            ("as-asked", "unsupported"),
            "What becomes of an unseen value: what `handle_unknown` says, or nothing that can be "
            "relied on.",
            encoders.without_unseen_values,
        ),
    ],
    stresses=encoders.STRESSES,
    flaws=encoders.FLAWS,
    sizes=encoders.SIZES,
)
encoder.valid(encoders.declares_its_values)
encoder.degenerate(encoders.is_degenerate)


@encoder.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    case = encoders.cases(draw, recipe)
    if recipe.params["handle_unknown"] == "use_encoded_value":
        most = max(map(len, encoders.categories(Case({"X": case["X"]}, case))))
        values = [-1, -1, -2, -999, np.nan, np.nan, most, most + 1, most + 1000, 100_000]
        case["unknown_value"] = draw(st.sampled_from(values))
    return case


@encoder.valid
def unknown_value_is_no_code(case: Case) -> bool:
    """It is given exactly when it is used, and could not be taken for a category."""
    if "unknown_value" not in case.params:
        return True
    value, first = case.params["unknown_value"], int(case.conventions.get("start", 0))
    if case.params.get("handle_unknown") == "error":
        return value is None
    return value is not None and not 0 <= value - first < max(map(len, encoders.categories(case)))


@encoder.unique("transform", given_the_model=True)
def transform_tolerance(fit: Fit) -> Array:
    """None, but for the NaN of an unseen value, which equals nothing."""
    return exactly_where(~np.isnan(fit["transform"]))


@once
def code_books(fit: Fit) -> list[list[tuple[Any, float]]]:
    """For each column, the distinct pairs of a known value and a code that it was given."""
    rows, codes, known = encoders.encoded(fit)
    return [
        list(dict.fromkeys(zip(values[kept].tolist(), numbers[kept].tolist())))
        for values, numbers, kept in zip(rows.T, codes.T, known.T)
    ]


def expect_codes_in_order(fit: Fit, lists: list[list[Any]]) -> None:
    first = int(fit.convention("start"))
    places = [{value: place for place, value in enumerate(each, first)} for each in lists]
    for key, rows in fit.answered("transform"):
        pairs = zip(places, rows.T.tolist())
        expected = np.array([[place.get(value, -1) for value in column] for place, column in pairs])
        expect.equal(fit[key], expected.T, what=key, where=expected.T >= 0)


@encoder.invariant
def one_code_a_category(fit: Fit) -> None:
    """Equal values get equal codes, in new rows too, and different values different ones.

    A code stands for its category, so the map between them is a bijection.
    """
    for column, book in enumerate(code_books(fit)):
        code_of: dict[Any, float] = {}
        value_of: dict[float, Any] = {}
        for value, code in book:
            other_code, other = code_of.setdefault(value, code), value_of.setdefault(code, value)
            where = f"transform, in column {column}"
            expect.that(other_code is code, f"{where}: {value!r} gets {other_code} and {code}")
            expect.that(other == value, f"{where}: {other!r} and {value!r} both get {code}")


@encoder.invariant
def codes_are_consecutive(fit: Fit) -> None:
    """A column with k categories, seen or declared, has the codes 0 to k - 1.

    They serve as indices, into an embedding or a table of counts. Their order is free.
    """
    first = int(fit.convention("start"))
    for column, (book, known) in enumerate(zip(code_books(fit), encoders.known_categories(fit))):
        last = first + len(known) - 1
        for value, code in book:
            expect.that(
                first <= code <= last and code % 1 == 0,
                f"transform, in column {column}: {value!r} gets {code}, "
                f"expected a whole number from {first} to {last}",
            )


@encoder.invariant(groups=("definition", "edge-cases"))
def declared_order_is_kept(fit: Fit) -> None:
    """A declared category's code is its position in the declared list.

    That is how "small", "medium" and "large" get codes in their own order, and not the alphabet's.
    """
    if fit.param("categories") == "auto" and not fit.takes("categories"):
        raise NotApplicable("the parameter categories")
    require(isinstance(fit.param("categories"), list))
    expect_codes_in_order(fit, fit.param("categories"))


@encoder.invariant
def codes_follow_the_listed_order(fit: Fit) -> None:
    """A category's code is its position in `categories_`.

    That list is the only key to the codes' meaning.
    """
    expect_codes_in_order(fit, fit["categories_"])


@encoder.invariant(groups=("edge-cases", "numerics"))
def unseen_value_gets_no_known_code(fit: Fit) -> None:
    """An unseen value never gets a category's code, and never comes back as a category.

    It would pass for that category. As an index, -1 means the last one.
    """
    rows, codes, known = encoders.encoded(fit)
    first, categories = int(fit.convention("start")), encoders.known_categories(fit)
    for row, column in np.argwhere(~known):
        value, code = rows[row, column].item(), codes[row, column]
        is_taken = code % 1 == 0 and 0 <= code - first < len(categories[column])
        expect.that(not is_taken, f"transform: the unseen {value!r} gets the known code {code}")
    if fit.has("inverse_transform"):
        encoders.expect_no_category_back(fit, ~encoders.known_queries(fit))


@encoder.invariant(groups=("edge-cases", "numerics"))
def unseen_value_is_encoded_as_asked(fit: Fit) -> None:
    """With `handle_unknown="use_encoded_value"`, an unseen value gets `unknown_value`.

    Later steps tell unseen values by that code.
    """
    asked = fit.param("unknown_value")
    require(asked is not None)
    for key, rows in fit.answered("transform"):
        unseen = ~encoders.among(encoders.known_categories(fit), rows)
        if np.isnan(asked):
            expect.equal(np.isnan(fit[key]), True, what=f"{key} is NaN", where=unseen)
        else:
            expect.equal(fit[key], asked, what=key, where=unseen)


encoder.invariant(encoders.categories_are_listed)
encoder.invariant(encoders.inverse_restores_the_input)
encoder.invariant(groups=("edge-cases", "numerics"))(encoders.unseen_value_is_refused)
encoder.invariant(groups=("edge-cases",))(encoders.unseen_value_is_tolerated)
contract.add_to(encoder)
