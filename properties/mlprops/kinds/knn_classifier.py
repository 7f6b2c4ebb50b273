"""k-nearest-neighbours classification: the k nearest training rows vote."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Kind
from mlprops.engine.outputs import method
from mlprops.kinds.shared import classifiers, contract, neighbours, tables
from mlprops.kinds.shared.classifiers import expect_among, membership, probabilities
from mlprops.kinds.shared.compare import exactly_where
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.data import MOST_CLASSES

knn = Kind(
    "knn-classifier",
    sklearn="sklearn.neighbors:KNeighborsClassifier",
    aliases=neighbours.NAMES,
    inputs=[tables.TABLE, tables.LABELS, tables.QUERIES],
    outputs=[
        *method("predict", labels=True, training=False),
        *method("predict_proba", "classes", training=False),
        neighbours.KNEIGHBORS,
        classifiers.CLASSES,
    ],
    parameters=neighbours.PARAMETERS,
    flaws=classifiers.FLAWS_WITH_LABELS,
    sizes=neighbours.SIZES,
)
knn.valid(neighbours.has_that_many_rows)
knn.degenerate(tables.is_degenerate)


@knn.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    case = neighbours.cases(draw, recipe)
    if recipe.table or recipe.flaw == "one class" or draw(strategies.sometimes(4)):
        return case | {"y": draw(strategies.labels(case["X"], recipe))}
    # With labels at random the votes are close, so one wrong neighbour or weight changes them.
    rows = len(case["X"])
    count = draw(st.sampled_from([2, 2, 3, 3, 4, 12]))
    if rows > MOST_CLASSES and draw(strategies.sometimes(3)):
        count, case["queries"] = MOST_CLASSES, case["queries"][-8:]
    classes = draw(strategies.generators()).permutation(rows) % count
    return case | {"y": draw(strategies.named(classes))}


@once
def possible_winners(fit: Fit) -> Array:
    """Queries by classes: whether the class wins, or ties for the win, in some valid set."""
    near = neighbours.neighbours(fit)
    votes, tied = near.weight @ membership(fit), near.tied @ membership(fit)
    seats, weight, doubt = (a[:, None] for a in (near.open_seats, near.tied_weight, near.doubt))
    winners = np.zeros(votes.shape, bool)
    for candidate in np.flatnonzero((near.sure | near.tied).any(axis=0) @ membership(fit)):
        # Seat as many of its own as possible. The other seats must go to rivals that stay behind.
        own = np.minimum(tied[:, [candidate]], seats)
        lead = votes[:, [candidate]] + own * weight + doubt - votes
        room = np.where(weight > 0, np.minimum(tied, np.floor(lead / weight)), tied)
        room[:, candidate] = own[:, 0]
        winners[:, candidate] = (lead >= 0).all(axis=1) & (room.sum(axis=1) >= seats[:, 0])
    return winners


@knn.unique("predict")
def prediction_tolerance(fit: Fit) -> Array:
    return exactly_where(possible_winners(fit).sum(axis=1) == 1)


@knn.unique("predict_proba")
def share_tolerance(fit: Fit) -> Array:
    near = neighbours.neighbours(fit)
    return np.where(neighbours.has_one_valid_set(fit), 2 * near.doubt / near.total, np.inf)[:, None]


@knn.invariant
def prediction_wins_a_valid_vote(fit: Fit) -> None:
    """The prediction wins the vote of some valid set of k nearest rows.

    Rows tied for the last places may be seated in any way, and a tied vote may go to any leader.
    """
    expect_among(fit, "predict", possible_winners(fit), "the vote of the nearest rows")


@knn.invariant
def probabilities_are_vote_shares(fit: Fit) -> None:
    """Each probability is its class's share of the vote in some valid set of k nearest rows.

    A class has the votes of its rows that are surely in, and of a whole number of its tied rows.
    """
    shares, near = probabilities(fit, "predict_proba"), neighbours.neighbours(fit)
    votes, tied = near.weight @ membership(fit), near.tied @ membership(fit)
    total, weight, seats = (a[:, None] for a in (near.total, near.tied_weight, near.open_seats))
    seated = np.round((shares * total - votes) / np.where(weight > 0, weight, 1))
    seated = np.clip(
        seated, seats - (tied.sum(axis=1, keepdims=True) - tied), np.minimum(tied, seats)
    )
    expected, within = (
        (votes + np.maximum(seated, 0) * weight) / total,
        2 * near.doubt[:, None] / total,
    )
    expect.close(shares, expected, within=within, what="predict_proba")


@knn.invariant(groups=("definition",), costly=True)
def agrees_with_sklearn(fit: Fit) -> None:
    """Wherever the answer is unique, it is scikit-learn's.

    Ties are left out: scikit-learn itself breaks them differently at different sizes.
    """
    unique = possible_winners(fit).sum(axis=1) == 1
    expect.equal(fit["predict"], fit.sklearn()["predict"], what="predict", where=unique)


knn.invariant(neighbours.kneighbors_are_the_nearest)
knn.invariant(costly=True)(neighbours.one_neighbour_recalls_the_training_rows)
classifiers.add_to(knn)
contract.add_to(knn)
