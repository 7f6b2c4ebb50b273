"""How a forest draws rows and counts votes, read off its answers on tables made for it."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import NotApplicable
from mlprops.kinds.shared import splits
from mlprops.kinds.shared.classifiers import class_numbers, probabilities
from mlprops.kinds.shared.draws import DEAR_TREES, MANY_TREES, STREAMS, ones, trials, tries

MANY_ROWS = 1031
"""A prime, so that a share of fewer draws is not a whole number of these."""
ONE_IN_THREE = np.array([0, 1, 0])


def parts_two_rows(fit: Fit) -> bool:
    """Whether a trial's trees do. A limit that is not one of their parameters may forbid it."""
    limits = (("min_samples_split", 2), ("min_samples_leaf", 1))
    return all(fit.takes(name) or fit.param(name) == least for name, least in limits)


def shares_of_ones(trial: Fit) -> Array:
    """For each query, the probability of class number 1, or the predicted target."""
    is_label = splits.is_classifier(trial)
    return probabilities(trial, "predict_proba")[:, 1] if is_label else np.asarray(trial["predict"])


def shows_shares(fit: Fit) -> bool:
    return not splits.is_classifier(fit) or fit.has("predict_proba")


def margin(draws: int) -> float:
    """By Hoeffding's inequality, how far a share of independent draws may be from its mean."""
    return math.sqrt(math.log(2 / FALSE_ALARM) / (2 * draws))


def unsplit(fit: Fit, count: int, y: Array, trees: int) -> Iterator[Fit]:
    """Forests on equal rows. Each tree is one leaf, and answers with what it drew."""
    X = np.zeros((len(y), 1))
    return trials(fit, count, X, y, X[:1], n_estimators=trees, bootstrap=True)


def count_of_ones(forest: Fit, draws: int) -> int:
    """How many of an unsplit forest's draws were ones. A hard vote counts a tree's all alike."""
    count = shares_of_ones(forest)[0] * draws
    within = forest.rounding(draws, terms=draws)
    expect.close(count, np.round(count), within=within, what=f"ones among the {draws} rows drawn")
    return int(np.round(count))


def any_row_can_be_drawn(fit: Fit) -> None:
    """With `bootstrap`, each tree draws its rows at random, with replacement.

    Of two rows it draws the first twice, the second twice, or both, and its answers show which.
    To miss one of the three on every seed has a chance below 1e-13.
    """
    X, count = np.array([[0], [1]]), tries(1 / 4, events=3)
    missed = {(0, 0): "the first row twice", (1, 1): "the second row twice"}
    if parts_two_rows(fit):
        missed[0, 1] = "both rows"
    for tree in trials(fit, count, X, X[:, 0], X, bootstrap=True):
        missed.pop(tuple(ones(tree).tolist()), "")
        if not missed:
            break
    problem = f"none of {count} trees drew {' or '.join(missed.values())}"
    expect.that(not missed, f"rows not drawn at random: {problem}")


def rows_are_drawn_evenly(fit: Fit) -> None:
    """With `bootstrap`, a tree makes n draws, and every row is as likely as any other.

    Equal rows cannot be split, so the answer is the share of the draws that had a target of one.
    That is a whole number of them, and near the share of such rows, with a false alarm below 1e-13.
    """
    # The ones come last, so that draws which favour the first rows lose the majority.
    y = (np.arange(MANY_ROWS) >= MANY_ROWS // 3).astype(int)
    (tree,) = unsplit(fit, 1, y, trees=1)
    expect.that(ones(tree)[0], "rows not drawn evenly: the last two thirds lost the vote")
    if not shows_shares(fit):
        return
    share = count_of_ones(tree, MANY_ROWS) / MANY_ROWS
    if not (splits.is_classifier(fit) and share == 1):  # As a hard vote has it.
        expect.close(share, y.mean(), within=margin(MANY_ROWS), what="share of the later rows")

    # On a long table, trees are often grown or counted in batches, and one may be lost.
    count_of_ones(next(unsplit(fit, 1, y, trees=DEAR_TREES)), DEAR_TREES * MANY_ROWS)

    (forest,) = unsplit(fit, 1, ONE_IN_THREE, MANY_TREES)
    expect.that(not ones(forest)[0], f"one row of three won the vote of {MANY_TREES} trees")
    # The middle row wins a tree's hard vote 7 times in 27. That range takes in a soft vote's too.
    mean, draws = (7 / 27, MANY_TREES) if splits.is_classifier(fit) else (1 / 3, 3 * MANY_TREES)
    what = "share of the middle row of three"
    expect.close(shares_of_ones(forest)[0], mean, within=margin(draws), what=what)


def trees_do_not_repeat(fit: Fit) -> None:
    """A large forest is not a few trees over and over, as it is when seeds are used again.

    If each tree came k times, k would divide the number of times that a row was drawn. That 2 or 5
    divides it on every seed has a chance below 1e-13.
    """
    count, copies = tries(0.49, events=2), MANY_TREES
    fit.exposed("predict_proba" if splits.is_classifier(fit) else "predict")
    for forest in unsplit(fit, count, ONE_IN_THREE, MANY_TREES):
        copies = math.gcd(copies, count_of_ones(forest, 3 * MANY_TREES))
        if copies == 1:
            break
    problem = f"on {count} seeds, {MANY_TREES} trees drew a row a multiple of {copies} times"
    expect.that(copies == 1, f"trees repeat: {problem}")


def trees_are_drawn_independently(fit: Fit) -> None:
    """A forest is `n_estimators` trees with equal votes, each with rows and columns of its own.

    On two rows each tree answers all or nothing, so the forest's answer is a whole number of votes.
    That the trees are unanimous on every seed has a chance below 1e-13.
    """
    if not shows_shares(fit):
        return _majority_is_right(fit)
    size = (3, 13, 37)[fit.case.seed // STREAMS % 3]
    step = 1 if parts_two_rows(fit) else 1 / 2  # A tree that may not split them answers one half.
    if fit.param("bootstrap") or not fit.takes("max_features") or step < 1:
        X, queries, drawn = np.array([[0], [1]]), np.array([[0], [1]]), "rows"
        params: dict[str, Any] = {"bootstrap": True}
    else:
        X, queries, drawn = np.array([[0, 0], [1, 1]]), np.array([[0, 1]]), "columns"
        params = {"max_features": 1}
    count, is_split = tries(1 / 3), False
    for forest in trials(fit, count, X, X[:, 0], queries, n_estimators=size, **params):
        shares = shares_of_ones(forest)
        votes, within = np.round(shares * size / step) * step, fit.rounding(size, terms=size)
        expect.close(shares * size, votes, within=within, what=f"votes of the {size} trees")
        if is_split := bool((votes % (size * step)).any()):
            break
    problem = f"on {count} seeds, {size} trees that draw their {drawn} were always unanimous"
    return expect.that(is_split, f"trees not independent: {problem}")


def _majority_is_right(fit: Fit) -> None:
    """If a tree is right with a chance of 20/27 or more, a large forest surely is."""
    if parts_two_rows(fit):
        X, y, asked = np.array([[0], [1]]), np.array([0, 1]), 2
    else:
        X, y, asked = np.zeros((3, 1)), np.array([0, 0, 1]), 1
    size = MANY_TREES  # Chernoff's bound on a wrong majority is below 0.88**size.
    for forest in trials(fit, 2, X, y, X[:asked], n_estimators=size, bootstrap=True):
        problem = f"three trees in four are right, but the majority of {size} is wrong"
        expect.that((ones(forest) == y[:asked]).all(), f"trees not independent: {problem}")


def _require_many_classes(fit: Fit) -> None:
    if fit.convention("classes") == "two" or fit.convention("labels") == "signs":
        raise NotApplicable("more than two classes")


def most_votes_win_without_a_majority(fit: Fit) -> None:
    """The class with the most votes wins, even if it has fewer than half of them.

    Of 23 equal rows the last class has 3, and 20 others one each. It leads in a third of the
    trees and no other even ties in 6%, so it loses in a large forest with a chance below 1e-13.
    """
    _require_many_classes(fit)
    y = np.minimum(np.arange(23), 20)
    (forest,) = unsplit(fit, 1, y, MANY_TREES)
    expect.equal(class_numbers(forest, "predict")[0], y[-1], what="class that wins the vote")


def class_without_votes_never_wins(fit: Fit) -> None:
    """A class that no tree predicts is not the forest's prediction.

    The trees are split between classes 0 and 2, where a mean of class numbers would give class 1.
    That has one row in 64, so its chance of leading in any tree is below 1e-13.
    """
    _require_many_classes(fit)
    y = np.append(np.arange(63) % 2 * 2, 1)
    X = (y == 1)[:, None]
    for forest in trials(fit, 3, X, y, X[:1], n_estimators=6):
        expect.that(not ones(forest).any(), "predict: got class 1, for which no tree can vote")


def oob_score_is_of_unseen_rows(fit: Fit) -> None:
    """`oob_score_` tests a row only on trees that did not draw it.

    A tree that did not draw one of two rows knows only the other, and gets it wrong.
    """
    if not fit.takes("oob_score") and not fit.has("oob_score_"):
        raise NotApplicable("oob_score_")
    X, params = np.array([[0], [1]]), {"oob_score": True} if fit.takes("oob_score") else {}
    (forest,) = trials(fit, 1, X, X[:, 0], X, n_estimators=128, bootstrap=True, **params)
    # With this many trees no row is in every bag, so there is no reason to refuse.
    score, of_a_guess = forest["oob_score_"], 0.5 if splits.is_classifier(fit) else 0.0
    expect.at_most(score, of_a_guess, what="oob_score_", where=~np.isnan(score))
