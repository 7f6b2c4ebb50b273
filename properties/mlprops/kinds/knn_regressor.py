"""k-nearest-neighbours regression: the mean target of the k nearest training rows."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Kind
from mlprops.engine.outputs import method
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import averages, contract, neighbours, tables
from mlprops.strategies import Draw, Recipe

MOST_SUMS = 4000
"""With more ways than this to seat the tied rows, only the least and greatest sums are used."""

knn = Kind(
    "knn-regressor",
    sklearn="sklearn.neighbors:KNeighborsRegressor",
    aliases=[
        f"{name} {task}"
        for name in (*neighbours.NAMES, "nearest neighbors", "nearest neighbours")
        for task in ("regressor", "regression")
    ],
    inputs=[tables.TABLE, tables.TARGETS, tables.QUERIES],
    outputs=[*method("predict", training=False), neighbours.KNEIGHBORS],
    parameters=neighbours.PARAMETERS,
    stresses=averages.STRESSES,
    flaws=averages.FLAWS_WITH_TARGETS,
    sizes=neighbours.SIZES,
)
knn.valid(neighbours.has_that_many_rows)
knn.degenerate(tables.is_degenerate)


@knn.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    case = neighbours.cases(draw, recipe)
    return case | {"y": draw(strategies.targets(case["X"], recipe))}


@once
def rounding_of_the_mean(fit: Fit) -> Array:
    near = neighbours.neighbours(fit)
    moved = 2 * near.doubt / near.total
    from_weights = np.where(moved < 1, moved * np.ptp(fit.y), np.inf)
    return np.asarray(from_weights + averages.mean_tolerance(fit))


@knn.unique("predict")
def prediction_tolerance(fit: Fit) -> Array:
    return np.where(neighbours.has_one_valid_set(fit), rounding_of_the_mean(fit), np.inf)


def subset_sums(values: Array, count: int) -> Array | None:
    """Every sum of `count` of the values, or None if there are too many."""
    if count > len(values) / 2:
        rest = subset_sums(values, len(values) - count)
        return None if rest is None else values.sum() - rest
    sums: list[set[float]] = [{0.0}, *(set() for _ in range(count))]
    for value in values.tolist():
        for taken in range(count, 0, -1):
            sums[taken] |= {value + earlier for earlier in sums[taken - 1]}
        if sum(map(len, sums)) > MOST_SUMS:
            return None
    return np.array(list(sums[count]))


@knn.invariant
def prediction_is_a_valid_mean(fit: Fit) -> None:
    """The prediction is the mean target, weighted if asked, of some valid set of k nearest rows.

    Rows tied for the last places may be seated in any way, but each is either in or out.
    """
    near, got, origin = neighbours.neighbours(fit), fit["predict"], fit.y[0]
    y, seated = fit.y - origin, near.tied @ (fit.y - origin)
    # What the targets in the open seats would have to sum to, for this prediction.
    wanted = ((got - origin) * near.total - near.weight @ y) / near.tied_weight
    known: dict[tuple[bytes, int], Array | None] = {}
    for query in np.flatnonzero(~neighbours.has_one_valid_set(fit) & (near.tied_weight > 0)):
        tied, seats = np.sort(y[near.tied[query]]), int(near.open_seats[query])
        if (key := (tied.tobytes(), seats)) not in known:
            known[key] = subset_sums(tied, seats)
        if (sums := known[key]) is None:
            seated[query] = np.clip(wanted[query], tied[:seats].sum(), tied[-seats:].sum())
        else:
            seated[query] = sums[abs(sums - wanted[query]).argmin()]
    expected = origin + (near.weight @ y + near.tied_weight * seated) / near.total
    expect.close(got, expected, within=rounding_of_the_mean(fit), what="predict")


@knn.invariant(groups=("definition",), costly=True)
def agrees_with_sklearn(fit: Fit) -> None:
    """Wherever the answer is unique, it is scikit-learn's.

    Ties are left out: scikit-learn itself breaks them differently at different sizes.
    """
    within = 2 * prediction_tolerance(fit)
    if fit.param("weights") == "distance":
        # scikit-learn can put an exact match at a distance of 1e-7, and let the others vote too.
        within[(neighbours.neighbours(fit).distance == 0).any(axis=1)] = np.inf
    require(np.isfinite(within).any())
    expect.close(fit["predict"], fit.sklearn()["predict"], within=within, what="predict")


knn.invariant(neighbours.kneighbors_are_the_nearest)
knn.invariant(costly=True)(neighbours.one_neighbour_recalls_the_training_rows)
averages.add_to(knn)
contract.add_to(knn)
