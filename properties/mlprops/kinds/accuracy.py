"""Accuracy: the share of rows that are labelled right."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case, Input
from mlprops.engine.fit import Fit
from mlprops.engine.kind import FUNCTION, Kind, Parameter
from mlprops.engine.outputs import Output
from mlprops.engine.stress import OFFSETS, TIMESTAMPS, TYPES
from mlprops.kinds.shared import contract, metrics, tables
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.categories import LONG_PREFIX, LOOKALIKES
from mlprops.strategies.data import MOST_CLASSES, own_labels
from mlprops.strategies.recipes import WITH_HUGE

metric = Kind(
    "accuracy",
    sklearn="sklearn.metrics:accuracy_score",
    inputs=[
        Input("y_true", ("rows",), "labels"),
        Input("y_pred", ("rows",), "labels"),
        tables.WEIGHTS,
    ],
    outputs=[Output("score", "result")],
    parameters=[Parameter("normalize", True, (True, False), absent=[True])],
    steps=FUNCTION,
    # Labels may be identifiers: large numbers that differ by one.
    stresses=[stress.on("labels") for stress in (TIMESTAMPS, *OFFSETS, *TYPES)],
    flaws=("one row", "one class", "all right", "all wrong", *["column against vector"] * 2),
    sizes=WITH_HUGE,
    repeats=2,
)


@metric.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    """Labels of any sort, and predictions that may miss a class or bring one of their own."""
    rng = draw(strategies.generators())
    if recipe.table:
        names, truth = np.unique(own_labels(recipe), return_inverse=True)
    else:
        rows = 1 if recipe.flaw == "one row" else draw(st.integers(*recipe.size.rows))
        names = rng.permutation(_names(draw, recipe))
        present = draw(st.sampled_from([len(names), len(names), 2]))
        truth = rng.integers(1 if recipe.flaw == "one class" else present, size=rows)
        truth = truth if recipe.order == "drawn" else np.sort(truth)
    share_wrong = draw(st.sampled_from([0.01, 0.1, 0.3, 0.5, 0.9]))
    share_wrong = {"all right": 0, "all wrong": 1}.get(recipe.flaw, share_wrong)
    slips = rng.integers(1, max(len(names), 2), len(truth)) * (rng.random(len(truth)) < share_wrong)
    # Through lists, so that each array of strings is only as wide as its own longest.
    case = {
        "y_true": np.array(names[truth].tolist()),
        "y_pred": np.array(names[(truth + slips) % len(names)].tolist()),
    }
    name = draw(st.sampled_from(list(case)))
    if recipe.flaw == "column against vector":
        case[name] = case[name][:, None]
    elif names.dtype.kind in "bi" and not recipe.table and draw(strategies.sometimes(5)):
        case[name] = case[name].astype(float)
    if draw(strategies.sometimes(3)):
        case["sample_weight"] = metrics.weights(draw, len(truth))
    return case


def _names(draw: Draw, recipe: Recipe) -> Array:
    classes = np.arange(draw(st.sampled_from([2, 2, 3, 4, 6, 12, MOST_CLASSES])))
    if recipe.stressed:
        return classes + 0.0
    if draw(strategies.sometimes(5)):
        return np.char.add(draw(st.sampled_from(["", "", LONG_PREFIX])), LOOKALIKES)
    if len(classes) == 2 and draw(strategies.sometimes(5)):
        return classes.astype(bool)
    return draw(strategies.named(classes))


@metric.valid
def has_weight(case: Case) -> bool:
    return bool(case.weights.any())


@metric.degenerate
def is_degenerate(case: Case) -> bool:
    """One true class, or a column where a vector would do."""
    return len(np.unique(case.y_true)) == 1 or case.y_true.ndim + case.y_pred.ndim > 2


def full_marks(fit: Fit) -> float:
    return 1.0 if fit.param("normalize") else float(fit.weights.sum())


@metric.unique("score")
def score_tolerance(fit: Fit) -> Any:
    return fit.rounding(full_marks(fit))


@metric.invariant
def matches_definition(fit: Fit) -> None:
    """The score is the share of rows whose two labels are equal, or their count if not normalised.

    With weights, each row counts as much as its weight.
    """
    right = fit.weights[fit.y_true.ravel() == fit.y_pred.ravel()].sum()
    expected = right / fit.weights.sum() if fit.param("normalize") else right
    expect.close(fit["score"], expected, within=score_tolerance(fit))


@metric.invariant
def lies_between_none_and_all(fit: Fit) -> None:
    """The score lies in [0, 1], or between 0 and the total weight if not normalised.

    The right rows are some of the rows.
    """
    expect.at_least(fit["score"], 0.0, within=score_tolerance(fit))
    expect.at_most(fit["score"], full_marks(fit), within=score_tolerance(fit))


metric.invariant(groups=("definition", "edge-cases"), costly=True)(metrics.is_symmetric)


@metric.invariant(groups=("definition",), costly=True)
def names_do_not_matter(fit: Fit) -> None:
    """Renaming the labels, in both arrays alike, does not change the score.

    Only equality matters: no label is special, and none is nearer to one than to another.
    """
    names = np.union1d(fit.y_true, fit.y_pred)
    y_true, y_pred = (len(names) - 1 - np.searchsorted(names, y) for y in (fit.y_true, fit.y_pred))
    renamed = fit.again(y_true=y_true, y_pred=y_pred)["score"]
    expect.close(renamed, fit["score"], within=2 * score_tolerance(fit), what="score when renamed")


contract.add_to(metric)
