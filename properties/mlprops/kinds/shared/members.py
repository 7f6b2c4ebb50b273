"""Invariants of a forest that shows its trees, or the rows that they drew."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.outputs import Output, as_array, attribute
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import Violation, require
from mlprops.kinds.shared import greedy, splits, tree_structure
from mlprops.kinds.shared.classifiers import probabilities
from mlprops.kinds.shared.tables import centred
from mlprops.kinds.shared.tree_structure import nodes, place


def parse_trees(value: Any, case: Case) -> list[dict[str, Array]]:
    """A list with each tree's `children_left`, `children_right`, `feature` and `threshold`."""
    return [tree_structure.parse(tree, case) for tree in value]


def parse_samples(value: Any, case: Case) -> list[Array]:
    """A list with each tree's row numbers, each as often as it was drawn."""
    drawn, count = [as_array(rows).ravel() for rows in value], len(case.inputs["X"])
    if not all(((rows >= 0) & (rows < count) & (rows % 1 == 0)).all() for rows in drawn):
        raise Violation("holds something that is not the number of a row")
    return [rows.astype(int) for rows in drawn]


def parse_answers(value: Any, case: Case) -> list[Array]:
    """A list with each tree's answers, on the training rows and then the queries."""
    return [as_array(each, labels=True) for each in value]


def answers_of_trees(name: str) -> Output:
    code = f"[tree.{name}(np.concatenate([X, queries])) for tree in model.estimators_]"
    return Output(f"estimators_.{name}", code, parse=parse_answers, for_adapters=False)


OUTPUTS = [
    Output(
        "estimators_",
        f"[{tree_structure.code_for('tree.tree_')} for tree in model.estimators_]",
        parse=parse_trees,
    ),
    attribute("estimators_samples_", parse=parse_samples),
    answers_of_trees("predict"),
    attribute("oob_score_", finite=False),
]


def is_hard_vote(fit: Fit) -> bool:
    if not splits.is_classifier(fit):
        return False
    # With no class shares to be seen or worked out, there are only predictions to count.
    has_shares = any(map(fit.has, ["predict_proba(X)", "estimators_.predict_proba", "estimators_"]))
    return fit.convention("vote") == "hard" or not has_shares


def _stacked(fit: Fit, key: str, *axes: int) -> Array | None:
    """An output of all the trees as one array, if each has that shape."""
    shape = (len(splits.points(fit)), *axes)
    if fit.has(key) and fit[key] and all(each.size == np.prod(shape) for each in fit[key]):
        return np.array([each.reshape(shape) for each in fit[key]])
    return None


def _class_numbers(fit: Fit, answered: Array) -> Array | None:
    """A forest's trees may know its labels, or only their numbers. None if that is not clear."""
    classes = np.unique(fit.y)
    values, where = np.unique(answered, return_inverse=True)
    readings = {
        tuple(names.index(value) for value in values.tolist())
        for names in (classes.tolist(), list(range(len(classes))))
        if set(values.tolist()) <= set(names)
    }
    return np.array(readings.pop())[where].reshape(answered.shape) if len(readings) == 1 else None


@once
def trees_answers(fit: Fit) -> dict[str, Array]:
    """By method, trees by points: whichever of the trees' own answers can be read."""
    fit.exposed("estimators_.predict")
    found = {"predict": _stacked(fit, "estimators_.predict")}
    if splits.is_classifier(fit):
        classes = np.unique(fit.y)
        if found["predict"] is not None:
            found["predict"] = _class_numbers(fit, found["predict"])
        # A tree that did not draw every class may have fewer columns, or its own order of them.
        if not fit.has("classes_") or fit["classes_"].tolist() == classes.tolist():
            found["predict_proba"] = _stacked(fit, "estimators_.predict_proba", len(classes))
    return {n: a for n, a in found.items() if a is not None and a.dtype.kind in "iuf"}


@once
def votes(fit: Fit) -> Array:
    """Trees by points by classes, or by one target: what the forest averages. NaN if unknown."""
    width, is_label = splits.responses(fit).shape[1], splits.is_classifier(fit)
    if fit.has("estimators_.predict") or not fit.has("estimators_"):
        given = trees_answers(fit)
        if is_hard_vote(fit) and "predict" in given:
            return np.asarray(np.eye(width)[given["predict"]])
        if not is_hard_vote(fit) and (name := "predict_proba" if is_label else "predict") in given:
            return given[name].reshape(len(given[name]), -1, width).astype(float)
        require(fit.has("estimators_"))
    found = np.full((len(fit["estimators_"]), len(splits.points(fit)), width), np.nan)
    for node in nodes(fit):
        if node.feature < 0 and len(node.rows):
            mean = splits.responses(fit)[node.rows].mean(axis=0)
            if is_hard_vote(fit):
                leads = mean == mean.max()
                mean = leads if leads.sum() == 1 else np.nan
            found[node.tree, node.asked] = mean
    require(len(found))
    return found


def prediction_is_the_trees_vote(fit: Fit) -> None:
    """The forest answers with the mean of its trees' answers, or the class that wins their vote.

    A soft vote averages the trees' class shares, and a hard one counts their predictions.
    """
    mean = votes(fit).mean(axis=0)
    greedy.expect_between(fit, mean, mean, "the trees' vote")


def trees_predict_their_leaves(fit: Fit) -> None:
    """Each leaf answers with the majority and class shares, or the mean, of its tree's sample.

    A row counts as often as it was drawn, and a row that was not drawn does not count.
    """
    leaves = [node for node in nodes(fit) if node.feature < 0 and len(node.rows)]
    given = trees_answers(fit)
    require(given and all(len(each) == len(fit["estimators_"]) for each in given.values()))
    for node in leaves:
        own = {name: each[node.tree] for name, each in given.items()}
        mistake = greedy.leaf_mistake(fit, own, node.rows, node.asked)
        expect.that(not mistake, f"a tree's {mistake}, at {place(node)}")


def has_as_many_trees_as_asked(fit: Fit) -> None:
    """There are `n_estimators` trees.

    None is dropped, even if it is a single leaf.
    """
    for key in fit.exposed("estimators_", "estimators_.predict", "estimators_samples_"):
        what = f"length of {key.partition('.')[0]}"
        expect.equal(len(fit[key]), fit.param("n_estimators"), what=what)


def samples_are_bootstrap_samples(fit: Fit) -> None:
    """With `bootstrap` each tree draws n of the n rows, with replacement; without, each once.

    About 63% of the draws are then of a new row, and their mean is the middle row. One draw moves
    either little, so McDiarmid's inequality bounds both, with a false alarm below 1e-13.
    """
    drawn, n = fit["estimators_samples_"], len(fit.X)
    require(drawn)
    expect.equal([len(rows) for rows in drawn], n, what="rows in each tree's sample")
    distinct = np.mean([len(np.unique(rows)) for rows in drawn]) / n
    if not fit.param("bootstrap"):
        return expect.equal(distinct, 1.0, what="share of the rows in each tree's sample")
    within = math.sqrt(math.log(4 / FALSE_ALARM) / (2 * n * len(drawn)))
    what = "share of the rows in the trees' samples"
    expect.close(distinct, 1 - (1 - 1 / n) ** n, within=within, what=what)
    return expect.close(np.mean(drawn), (n - 1) / 2, within=within * n, what="mean row drawn")


def oob_answers_are_the_other_trees(fit: Fit) -> None:
    """A row's out-of-bag answer is the vote of the trees that did not draw it.

    `oob_score_` is the accuracy, or R², of those answers. A row that every tree drew has none, so
    it is not judged, and nor is the score.
    """
    is_label, n = splits.is_classifier(fit), len(fit.X)
    key = "oob_decision_function_" if is_label else "oob_prediction_"
    require(fit.param("bootstrap") and (fit.param("oob_score") or not fit.takes("oob_score")))
    fit.exposed("oob_score_", key)
    within = 2 * splits.leaf_tolerance(fit)
    got = np.full(splits.responses(fit).shape, np.nan)
    if fit.has(key):
        got = probabilities(fit, key) if is_label else fit[key][:, None]
    if fit.has("estimators_samples_"):
        given = votes(fit)[:, :n]
        drawn = tree_structure.samples(fit, len(given))
        unseen = np.array([np.bincount(rows, minlength=n) == 0 for rows in drawn])[..., None]
        mean = np.where(unseen, given, 0).sum(axis=0) / unseen.sum(axis=0)
        expect.close(got, mean, within=within, what=key, where=fit.has(key) & np.isfinite(mean))
    else:  # Only the score can be judged. Zeros may stand for a row that has no answer.
        mean = np.where(got.any(axis=1, keepdims=True), got, np.nan)
    require(fit.has("oob_score_") and np.isfinite(mean).all())
    low, high = _score_range(fit, mean, within)
    within = (high - low) / 2 + fit.rounding(1 + abs(low))
    expect.close(fit["oob_score_"], (low + high) / 2, within=within, what="oob_score_")


def _score_range(fit: Fit, mean: Array, within: float) -> tuple[float, float]:
    """The least and greatest score of these answers, however ties and rounding fall."""
    Y = splits.responses(fit)
    if splits.is_classifier(fit):
        leads = mean >= mean.max(axis=1, keepdims=True) - within
        may_be_right = (leads * Y).any(axis=1)
        return (may_be_right & (leads.sum(axis=1) == 1)).mean(), may_be_right.mean()
    error, spread = np.sqrt(((Y - mean) ** 2).mean()), np.sqrt((centred(Y) ** 2).mean())
    require(spread > 2 * within)
    worst, best = (error + within) / (spread - within), max(error - within, 0) / (spread + within)
    return 1 - worst**2, 1 - best**2
