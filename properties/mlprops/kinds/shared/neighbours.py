"""Which rows are a query's k nearest, allowing for ties and for rounding."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Parameter
from mlprops.engine.outputs import Output
from mlprops.engine.tolerance import is_clear
from mlprops.engine.verdicts import require
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.recipes import BROAD, LARGE, MANY_QUERIES, MEDIUM, SMALL, TALL, TINY
from mlprops.strategies.varied import LONG, TALL_AND_BROAD

NAMES = ("knn", "k neighbors", "k neighbours", "nearest neighbor", "nearest neighbour", "k nearest")
WEIGHTS = ("uniform", "distance")
PARAMETERS = [
    Parameter("n_neighbors", 5, absent=[5, *range(1, 5), *range(6, 21)]),
    Parameter("weights", "uniform", (*WEIGHTS, WEIGHTS[1]), absent=WEIGHTS),
    Parameter("p", 2, (2, 2, 2, 1, 1, 3, 1.5, 4.0), absent=[2, 1]),
]
KNEIGHBORS = Output("kneighbors", "model.kneighbors(queries)", ("pair", "queries", "neighbours"))
SIZES = (
    *[TINY] * 4,
    # A label alone says little, so small tables get more queries than usual.
    *[SMALL._replace(queries=(16, 40))] * 9,
    *[MEDIUM._replace(queries=(16, 40))] * 7,
    *(LARGE, TALL, LONG._replace(queries=(3, 8)), BROAD, TALL_AND_BROAD, MANY_QUERIES),
)
RECALLED = 20


def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    """Everything but `y`."""
    X, rng = draw(strategies.tables(recipe)), draw(strategies.generators())
    if len(X) > MEDIUM.rows[1] and not (recipe.table or recipe.flaw) and rng.random() < 3 / 4:
        X = X + rng.integers(1024, size=X.shape) / 1024  # Among many ties any answer is valid.
    queries = draw(strategies.queries(X, recipe))
    if len(queries) > 2 and not recipe.table:
        queries[-1] = X[-1]  # A search in blocks goes wrong in the last one.
    several, many = (int(rng.integers(min(len(X), limit))) + 1 for limit in (30, 300))
    # With fewer than three neighbours, the nearest wins whatever the weights.
    fewest = [3, 4] if recipe.params["weights"] == "distance" else [1, 2]
    # Searches often change their method once k is a large share of the rows.
    most = len(X) - int(rng.integers(len(X) // 2 + 1)) if len(X) <= MEDIUM.rows[1] else many
    k = int(rng.choice([*fewest, 1, 2, 3, 4, 5, 5, 6, 7, several, several, most, most]))
    case = {"X": X, "queries": queries, "n_neighbors": min(k, len(X))}
    if recipe.stressed and isinstance(recipe.params["p"], float):
        case["p"] = 2  # It has the shortcuts that cancel, and a fourth power would leave float32.
    if recipe.stressed and k > 1 and draw(strategies.sometimes(2)):
        case["weights"] = "distance"  # Then a wrong distance shows, even if the order is right.
    return case


def has_that_many_rows(case: Case) -> bool:
    return bool(case.params.get("n_neighbors", 1) <= len(case.X))


def distances(fit: Fit, A: Array, B: Array, p: float) -> tuple[Array, Array]:
    """The Minkowski distance from each row of A to each row of B, and its tolerance."""
    # With the columns outermost, a norm adds whole planes, which is far quicker than short rows.
    blocks = np.array_split(A, min(len(A), 1 + len(A) * B.size // 2**16))
    gaps = (np.subtract(block.T[:, :, None], B.T.copy()[:, None], order="C") for block in blocks)
    exact = np.concatenate([np.linalg.norm(gap, ord=p, axis=0) for gap in gaps])
    A, B = (np.linalg.norm(fit.without_offset(rows), ord=p, axis=1) for rows in (A, B))
    size = A[:, None] + B.max()
    if p != 2:
        return exact, fit.rounding(size, terms=fit.X.shape[1]) + np.zeros_like(exact)
    # |a|² - 2a·b + |b|² is a fair way to do it near the origin, and rounds the square.
    square_error = fit.rounding(size**2, terms=fit.X.shape[1])
    return exact, square_error / np.maximum(exact, np.sqrt(square_error) + np.finfo(float).tiny)


class Neighbours(NamedTuple):
    """All but `open_seats`, `tied_weight` and `doubt` are queries by training rows."""

    distance: Array
    within: Array
    sure: Array
    """In every valid set of k nearest."""
    tied: Array
    """In some valid sets."""
    open_seats: Array
    """How many of the tied rows a valid set takes."""
    weight: Array
    """The vote of each sure row, and zero for the others."""
    tied_weight: Array
    doubt: Array
    """How far rounding can move the sum of the weights."""

    @property
    def total(self) -> Array:
        return np.asarray(self.weight.sum(axis=1) + self.open_seats * self.tied_weight)


@once
def neighbours(fit: Fit) -> Neighbours:
    k = fit.param("n_neighbors")
    distance, within = distances(fit, fit.queries, fit.X, fit.param("p"))
    low, high = distance - within, distance + within
    rivals = np.partition(np.column_stack([low, np.full(len(low), np.inf)]), k)[:, k, None]
    sure = high < rivals
    tied = ~sure & (low <= np.partition(high, k - 1)[:, k - 1, None])
    open_seats = k - sure.sum(axis=1)
    tied &= open_seats[:, None] > 0

    weight, error = np.ones_like(distance), np.zeros_like(distance)
    if fit.param("weights") == "distance":
        # As a distance goes to zero its weight swamps the others, so exact matches alone vote.
        matched = distance == 0
        weight = np.where(matched.any(axis=1, keepdims=True), matched, 1 / distance)
        nearest = within.max(axis=1, keepdims=True)
        error = np.where(matched, 0, np.where(weight > 0, 2 * weight * within, nearest) / distance)
        error[~matched & ~is_clear(distance, within)] = np.inf
    tied_weight = np.where(tied, weight, 0).max(axis=1)
    error = np.where(tied, error + tied_weight[:, None] - weight, np.where(sure, error, 0))
    doubt = error.sum(axis=1) + fit.rounding((weight * (sure | tied)).sum(axis=1))
    return Neighbours(distance, within, sure, tied, open_seats, weight * sure, tied_weight, doubt)


def has_one_valid_set(fit: Fit) -> Array:
    near = neighbours(fit)
    return np.asarray(near.tied.sum(axis=1) == near.open_seats)


def kneighbors_are_the_nearest(fit: Fit) -> None:
    """`kneighbors` gives the k least distances in order, and different rows that have them.

    Rows at the same distance may come in any order, but the distances are unique.
    """
    got, near = fit["kneighbors"], neighbours(fit)
    expect.that(len(got) == 2, "kneighbors: expected the distances and the row numbers")
    order = np.argsort(near.distance)[:, : fit.param("n_neighbors")]
    least, within = (np.take_along_axis(a, order, axis=1) for a in (near.distance, near.within))
    expect.close(got[0], least, within=3 * within, what="kneighbors distances")
    rows = np.clip(got[1], 0, len(fit.X) - 1).astype(int)
    expect.equal(got[1], rows, what="kneighbors rows")
    expect.that(np.diff(np.sort(rows)).all(), "kneighbors rows: one is listed twice")
    theirs = np.take_along_axis(near.distance, rows, axis=1)
    expect.close(theirs, least, within=3 * within, what="true distances of the kneighbors rows")


def one_neighbour_recalls_the_training_rows(fit: Fit) -> None:
    """With one neighbour, a training row that has no twin gets its own label or target.

    Nothing is nearer to it than itself.
    """
    rows = fit.X[-RECALLED:]
    distance, within = distances(fit, rows, fit.X, fit.param("p"))
    distinct = (distance <= 2 * within.max(axis=1, keepdims=True)).sum(axis=1) == 1
    require(distinct.any())
    recalled = fit.again(queries=rows, n_neighbors=1)["predict"]
    own = fit.y[-RECALLED:]
    within = fit.rounding(own) if fit.y.dtype.kind == "f" else np.zeros(len(rows))
    expect.close(recalled, own, within=within, what="predict", where=distinct)
