"""What the metrics have in common."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case, Input
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Parameter
from mlprops.engine.outputs import Output
from mlprops.engine.stress import MIXED, USUAL
from mlprops.kinds.shared import tables
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.data import own_labels

INPUTS = [
    Input("y_true", ("rows", "outputs"), "targets"),
    Input("y_pred", ("rows", "outputs"), "targets"),
    tables.WEIGHTS,
]
MULTIOUTPUT = Parameter("multioutput", "uniform_average", axis="outputs")
STRESSES = [stress.on("targets") for stress in USUAL if stress != MIXED]
FLAWS = ("one row", "constant table", "constant column", "perfect fit", "column against vector")


def score_axes(case: Case) -> tuple[int, ...]:
    """A number; or one for each output, with `multioutput="raw_values"`."""
    is_raw = case.params.get("multioutput") == "raw_values"
    return (as_columns(case.y_true).shape[1],) if is_raw else ()


SCORE = Output("score", "result", score_axes)


def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    """Truths, and predictions that are near them, or unrelated, or partly exact."""
    y_true = draw(strategies.tables(recipe))[:, :4]
    if recipe.table and recipe.table.y is not None:
        y_true = own_labels(recipe, numeric=True)[:, None]
    rng = draw(strategies.generators())
    # A stress would round the finest errors away.
    fineness = draw(st.sampled_from([1, 1, 8, 10] if recipe.stressed else [1, 1, 8, 10, 4096]))
    near = y_true + rng.integers(-8, 9, y_true.shape) / fineness
    y_pred = draw(st.sampled_from([near, near, near[::-1]]))
    exact_share = 1 if recipe.flaw == "perfect fit" else draw(st.sampled_from([0, 0, 0.4]))
    y_pred = np.where(rng.random(y_true.shape) < exact_share, y_true, y_pred)

    case: dict[str, Any] = {"y_true": y_true[:, 0], "y_pred": y_pred[:, 0]}
    if recipe.flaw == "column against vector":
        name = draw(st.sampled_from(list(case)))
        case[name] = case[name][:, None]
    elif draw(strategies.sometimes(3)):
        shares = rng.integers(1, 5, y_true.shape[1]).tolist()
        multioutput = draw(st.sampled_from(["uniform_average", "raw_values", shares]))
        if y_true.shape[1] > 1 or multioutput != shares:
            case = {"y_true": y_true, "y_pred": y_pred, "multioutput": multioutput}
    if not (recipe.stressed or recipe.table or (y_true % 1).any()) and draw(st.booleans()):
        case["y_true"] = case["y_true"].astype(np.int64)  # Counts, predicted by fractions.
    if draw(strategies.sometimes(3)):
        case["sample_weight"] = draw(strategies.weights(len(y_true)))
    return case


def is_valid(case: Case) -> bool:
    """Several outputs are only for a target that takes `multioutput`."""
    outputs, multioutput = as_columns(case.y_true).shape[1], case.params.get("multioutput")
    fits = not isinstance(multioutput, list) or len(multioutput) == outputs > 1
    return bool(case.weights.any() and fits and (multioutput is not None or outputs == 1))


def is_degenerate(case: Case) -> bool:
    """One row, a constant truth, a perfect fit, or a column where a vector would do."""
    truth = as_columns(case.y_true)[case.weights > 0]
    has_column = any(y.shape[1:] == (1,) for y in (case.y_true, case.y_pred))
    return bool(has_column or not np.ptp(truth, axis=0).all() or not errors(case).any())


def as_columns(y: Array) -> Array:
    return y.reshape(len(y), -1)


def errors(case: Case) -> Array:
    """Rows by outputs. A float subtraction is correctly rounded, whatever the offset."""
    return np.asarray(as_columns(case.y_true) - as_columns(case.y_pred).astype(float))


def error_tolerance(fit: Fit) -> Array:
    """For each output, how far the target's own subtraction may be out."""
    sizes = [abs(as_columns(fit.without_offset(y, "targets"))) for y in (fit.y_true, fit.y_pred)]
    # A target in float32 rounds its inputs first, offset and all.
    lost = sum(abs(as_columns(fit.as_seen(y) - y)) for y in (fit.y_true, fit.y_pred))
    return np.asarray((fit.rounding(np.maximum(*sizes)) + lost).max(axis=0))


def mean_square(fit: Fit, values: Array) -> Array:
    """The weighted mean of the squares in each column."""
    return np.asarray(np.average(values**2, axis=0, weights=fit.weights))


def combined(fit: Fit, scores: Array) -> Any:
    """One score for each output, put together as `multioutput` says."""
    multioutput = fit.case.params.get("multioutput")
    if multioutput == "raw_values":
        return scores
    return np.average(scores, weights=multioutput if isinstance(multioutput, list) else None)


def latitude_of_score(fit: Fit) -> Any:
    latitude = fit.outputs["score"].latitude
    assert latitude
    return latitude(fit)


def is_symmetric(fit: Fit) -> None:
    """Swapping the truth and the prediction does not change the score.

    The score depends only on how far each is from the other.
    """
    swapped = fit.again(y_true=fit.y_pred, y_pred=fit.y_true)["score"]
    within = 2 * latitude_of_score(fit)
    expect.close(swapped, fit["score"], within=within, what="score when swapped")
