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
from mlprops.strategies.recipes import MEDIUM

INPUTS = [
    Input("y_true", ("rows", "outputs"), "targets"),
    Input("y_pred", ("rows", "outputs"), "targets"),
    tables.WEIGHTS,
]
MULTIOUTPUT = Parameter("multioutput", "uniform_average", axis="outputs")
STRESSES = [stress.on("targets") for stress in USUAL if stress != MIXED]
FLAWS = (
    "one row",
    "constant table",
    "constant column",
    "more columns than rows",
    "perfect fit",
    "column against vector",
)


def score_axes(case: Case) -> tuple[int, ...]:
    """A number; or one for each output, with `multioutput="raw_values"`."""
    is_raw = case.params.get("multioutput") == "raw_values"
    return (as_columns(case.y_true).shape[1],) if is_raw else ()


SCORE = Output("score", "result", score_axes)


def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    """Truths and predictions, of one output or several, perhaps with weights."""
    y_true = draw(strategies.tables(recipe))
    if recipe.table and recipe.table.y is not None:
        y_true = own_labels(recipe, numeric=True)[:, None]
    rng, case = draw(strategies.generators()), {}
    if recipe.flaw != "column against vector" and draw(st.integers(1, 5)) <= 2:
        case["multioutput"] = _multioutput(draw, y_true.shape[1], rng)
        if y_true.shape[1] > 1 and draw(strategies.sometimes(4)):
            y_true = y_true[: y_true.shape[1]]  # Square, so that the shape does not tell the axes.
    else:
        y_true = y_true[:, 0]
    y_pred = _predictions(draw, recipe, y_true, rng)

    if draw(st.integers(1, 5)) <= 2:
        case["sample_weight"] = weights(draw, len(y_true))
        if not recipe.table and draw(st.booleans()):  # A row that does not count may hold anything.
            y_true, y_pred = (_spoilt(y, case["sample_weight"] == 0, rng) for y in (y_true, y_pred))
    case |= {"y_true": y_true, "y_pred": y_pred}
    name = draw(st.sampled_from(["y_true", "y_true", "y_pred"]))
    if not (recipe.stressed or recipe.table or (case[name] % 1).any()) and draw(st.booleans()):
        case[name] = case[name].astype(np.int64)  # Counts on one side, and perhaps fractions.
    if recipe.flaw == "column against vector":
        name = draw(st.sampled_from(["y_true", "y_pred"]))
        case[name] = case[name][:, None]
    return case


def _multioutput(draw: Draw, outputs: int, rng: np.random.Generator) -> Any:
    if outputs == 1 or draw(st.integers(1, 3)) <= 2:
        return draw(st.sampled_from(["uniform_average", "raw_values"]))
    shares = rng.integers(0, 5, outputs)
    shares[rng.integers(outputs)] += 1
    return draw(st.sampled_from([shares, shares / shares.sum(), shares / 64])).tolist()


def _predictions(draw: Draw, recipe: Recipe, y_true: Array, rng: np.random.Generator) -> Array:
    """Near the truth, or biased, or unrelated to it, or constant; and perhaps partly exact."""
    if recipe.flaw == "perfect fit":
        return y_true.copy()
    # A stress would round the finest errors away.
    fineness = draw(st.sampled_from([1, 1, 8, 10] if recipe.stressed else [1, 1, 8, 10, 4096]))
    # A narrow range makes errors tie; a wide one sets even the middle ones of a long table apart.
    reach = draw(st.sampled_from([8, 8 if recipe.stressed else 8 * len(y_true)]))
    slips = rng.integers(-reach, reach + 1, y_true.shape) / fineness / 2 ** (reach.bit_length() - 4)
    near, outliers = y_true + slips, 64 * slips * (rng.random(y_true.shape) < 0.1)
    sorts = [near, near, near, near + outliers, y_true + abs(slips), y_true - abs(slips)]
    sorts += [near[::-1], near[::-1], np.zeros_like(near) + near[0]]
    exact_share = draw(st.sampled_from([0, 0, 0, 0.4, 0.4, 0.9]))
    is_exact = rng.random(y_true.shape) < exact_share
    if y_true.ndim > 1 and draw(strategies.sometimes(5)):
        is_exact[:, rng.integers(y_true.shape[1])] = True
    return np.where(is_exact, y_true, sorts[rng.integers(len(sorts))])


def weights(draw: Draw, rows: int) -> Array:
    """Counts, as floats or integers; a mask; shares that sum to one; or tiny or uneven weights."""
    counts, rng = draw(strategies.weights(rows)), draw(strategies.generators())
    large = np.ceil(counts) * rng.integers(1, 100 if rows <= MEDIUM.rows[1] else 2, rows)
    mask = (counts == counts.max()).astype(float)
    uneven = counts * np.round(rng.lognormal(0, 1, rows) + 0.01, 2)
    sorts = [counts, counts, large.astype(np.int64), mask, uneven, uneven / uneven.sum()]
    sorts += [counts * 2.0**-30, np.full(rows, counts.max())]
    return np.asarray(sorts[rng.integers(len(sorts))])


def _spoilt(y: Array, rows: Array, rng: np.random.Generator) -> Array:
    """`y` with other values in these rows."""
    return np.asarray(y + (rng.integers(-8, 9, y.shape).T * rows).T)


def is_valid(case: Case) -> bool:
    """Several outputs are only for a target that takes `multioutput`."""
    outputs, multioutput = as_columns(case.y_true).shape[1], case.params.get("multioutput")
    fits = not isinstance(multioutput, list) or (
        len(multioutput) == outputs > 1 and any(multioutput)
    )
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
