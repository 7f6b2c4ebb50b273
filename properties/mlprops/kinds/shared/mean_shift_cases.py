"""The cases of mean shift: short tables with a bandwidth that suits them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine.case import Case
from mlprops.kinds.shared import climbs
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.clustered import clumps, radii
from mlprops.strategies.recipes import MANY_QUERIES, SMALL, TINY, Size

ENOUGH_TO_ESTIMATE = 10

# Most implementations make a neighbour search of its own for every step from every row, so the
# tables are kept short. The long ones are mostly tight groups, where a climb takes a single step.
MODEST = Size((21, 40), (1, 5), (8, 32))
LONG = Size((200, 300), (1, 4), (8, 32))
BROAD = Size((12, 24), (9, 20), (4, 16))
SIZES = (*[TINY] * 6, *[SMALL] * 13, *[MODEST] * 3, LONG, LONG, BROAD, MANY_QUERIES)


def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    if recipe.size == LONG and not recipe.table and not draw(strategies.sometimes(8)):
        X = draw(clumps(replace(recipe, flaw=""), "groups"))
        h = round(X.shape[1] ** 0.5 * draw(st.integers(101, 150)) / 100, 3)
        return {"X": X, "queries": draw(strategies.queries(X, recipe)), "bandwidth": h}
    X = draw(clumps(recipe))
    count = draw(st.sampled_from([2, 3, 5, 2 + len(X) // 4, 2 + len(X) // 2]))
    h = draw(radii(X, max(count, len(X) // 16), ties=draw(strategies.sometimes(8))))
    one_in = 1 if recipe.flaw == "few distinct rows" else 3  # There the estimate is often zero.
    estimated = len(X) >= ENOUGH_TO_ESTIMATE and draw(strategies.sometimes(one_in))
    queries = draw(strategies.queries(X, recipe))
    case = {"X": X, "queries": queries, "bandwidth": None if estimated else h}
    if recipe.stressed:  # Where distances cancel, a climb can go round in circles until `max_iter`.
        case["max_iter"] = min(recipe.params["max_iter"], climbs.ample_steps(len(X)))
    return case


def leaves_too_little_to_estimate_from(case: Case) -> bool:
    """With few rows or many duplicates, an estimated bandwidth can be zero."""
    if case.params.get("bandwidth") is not None:
        return False
    copies = np.unique(case.X, axis=0, return_counts=True)[1].max()
    return bool(len(case.X) < ENOUGH_TO_ESTIMATE or copies >= len(case.X) // 4)
