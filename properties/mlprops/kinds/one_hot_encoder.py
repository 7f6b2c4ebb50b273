"""One-hot encoding: a column of zeros and ones for each category."""

from __future__ import annotations

from collections import Counter

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output, method
from mlprops.engine.verdicts import Violation, require
from mlprops.kinds.shared import contract, encoders, tables

encoder = Kind(
    "one-hot-encoder",
    sklearn="sklearn.preprocessing:OneHotEncoder",
    aliases=("one hot",),
    inputs=[tables.TABLE, tables.QUERIES],
    outputs=[
        *method("transform", "codes"),
        *encoders.OUTPUTS,
        Output("is sparse", "hasattr(model.transform(X[:1]), 'toarray')", for_adapters=False),
    ],
    parameters=[
        encoders.CATEGORIES,
        Parameter("drop", None, (None, "first", "if_binary"), absent=[None]),
        Parameter(
            "handle_unknown", "error", ("error", "ignore", "ignore"), absent=["error", "ignore"]
        ),
        Parameter("sparse_output", True, (True, False, False)),
    ],
    conventions=[
        Convention(
            "unseen",
            "declared",
            ("as-asked", "own-column", "unsupported"),
            "What becomes of an unseen value: what `handle_unknown` says, a spare column for each "
            "feature, or nothing that can be relied on.",
            encoders.without_unseen_values,
        )
    ],
    stresses=encoders.STRESSES,
    flaws=encoders.FLAWS,
    sizes=encoders.SIZES,
)
encoder.cases(encoders.cases)
encoder.valid(encoders.declares_its_values)
encoder.degenerate(encoders.is_degenerate)


def indicators(fit: Fit, column: Array, categories: list[object]) -> Array:
    """One feature's block before anything is dropped, a row for each of its columns."""
    block = np.array([column == category for category in categories])
    if fit.convention("unseen") == "own-column":
        return np.vstack([block, ~block.any(axis=0)])
    return block


def drops_one(fit: Fit, categories: list[object]) -> bool:
    drop = fit.param("drop")
    return bool(drop == "first" or (drop == "if_binary" and len(categories) == 2))


@encoder.unique("transform", given_the_model=True)
def transform_tolerance(fit: Fit) -> float:
    return 0.0


@encoder.invariant
def entries_are_zero_or_one(fit: Fit) -> None:
    """Every entry is 0 or 1.

    A row either has a category or has not.
    """
    for key, _ in fit.answered("transform"):
        expect.equal(fit[key], (fit[key] > 0.5).astype(float), what=key)


@encoder.invariant
def rows_sum_to_one_a_feature(fit: Fit) -> None:
    """With nothing dropped, a row has a one for each feature whose value is known, and no other.

    Each value is exactly one of its feature's categories, so each block sums to one.
    """
    require(fit.param("drop") is None)
    for key, rows in fit.answered("transform"):
        known = encoders.among(encoders.known_categories(fit), rows)
        known |= fit.convention("unseen") == "own-column"
        expect.equal(fit[key].sum(axis=1), known.sum(axis=1), what=f"row sums of {key}")


@encoder.invariant
def one_column_a_category(fit: Fit) -> None:
    """Each column marks exactly the rows of one category, and each category has one column.

    `drop` takes away one column of a feature. So equal values get equal codes, different values
    different ones, and an unseen value never gets a seen one's column. Their order is free.
    """
    rows, encoded, _ = encoders.encoded(fit)
    features = encoders.known_categories(fit)
    blocks = [indicators(fit, *feature) for feature in zip(rows.T, features)]
    dropping = [block for block, known in zip(blocks, features) if drops_one(fit, known)]
    width = sum(map(len, blocks)) - len(dropping)
    expect.that(
        encoded.shape[1] == width, f"transform: got {encoded.shape[1]} columns, expected {width}"
    )

    unused = Counter(marks.tobytes() for block in blocks for marks in block)
    for number, column in enumerate(encoded.T != 0):
        unused[column.tobytes()] -= 1
        if unused[column.tobytes()] < 0:
            raise Violation(
                f"transform: column {number} is {column[:20].astype(int).tolist()} down the "
                "queries and then X, which marks no category that lacks a column"
            )
    candidates = [{marks.tobytes() for marks in block} for block in dropping]
    expect.that(
        _can_be_shared_out(list(unused.elements()), candidates),
        "transform: the dropped columns are not one of each feature's",
    )


def _can_be_shared_out(items: list[bytes], takers: list[set[bytes]]) -> bool:
    """Whether every taker can get an item that it accepts: a matching, by augmenting paths."""
    holder: dict[int, int] = {}

    def serve(taker: int, tried: set[int]) -> bool:
        wanted = [i for i, item in enumerate(items) if item in takers[taker]]
        for item in sorted(wanted, key=holder.__contains__):
            if item not in tried:
                tried.add(item)
                if item not in holder or serve(holder[item], tried):
                    holder[item] = taker
                    return True
        return False

    return all(serve(taker, set()) for taker in range(len(takers)))


@encoder.invariant
def columns_follow_the_listed_order(fit: Fit) -> None:
    """The columns come in the order of `categories_`, and `drop` takes the first of each list.

    That list is the only key to the columns' meaning.
    """
    listed = fit["categories_"]
    require(fit.convention("unseen") != "own-column" and all(listed))
    for key, rows in fit.answered("transform"):
        blocks = [
            indicators(fit, column, known)[int(drops_one(fit, known)) :]
            for column, known in zip(rows.T, listed)
        ]
        expect.equal(fit[key], np.vstack(blocks).T.astype(float), what=key)


@encoder.invariant(groups=("definition",))
def output_is_sparse_as_asked(fit: Fit) -> None:
    """The result is a sparse matrix exactly when `sparse_output` is set.

    With thousands of categories a dense one may not fit in memory.
    """
    expect.equal(bool(fit["is sparse"]), fit.param("sparse_output"), what="result is sparse")


@encoder.invariant(groups=("edge-cases", "numerics"))
def ignored_value_does_not_come_back(fit: Fit) -> None:
    """With `handle_unknown="ignore"`, an unseen value does not come back as a category.

    Its block is all zeros, which is no category's code unless one was dropped. An `argmax` takes
    it for the first.
    """
    require(fit.takes("handle_unknown") and fit.param("handle_unknown") == "ignore")
    is_whole = np.array([not drops_one(fit, known) for known in encoders.known_categories(fit)])
    encoders.expect_no_category_back(fit, ~encoders.known_queries(fit) & is_whole)


encoder.invariant(encoders.categories_are_listed)
encoder.invariant(encoders.inverse_restores_the_input)
encoder.invariant(groups=("edge-cases", "numerics"))(encoders.unseen_value_is_refused)
encoder.invariant(groups=("edge-cases",))(encoders.unseen_value_is_tolerated)
contract.add_to(encoder)
