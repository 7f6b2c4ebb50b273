"""Feature selection: keep the columns whose variance exceeds a threshold."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect, tolerance
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output, attribute, method
from mlprops.engine.stress import USUAL, Stress
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, scalers, tables
from mlprops.kinds.shared.compare import exactly_where
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.varied import WITH_LONG


def has_a_variance(fit: Fit) -> bool:
    return len(fit.X) > 1


selector = Kind(
    "variance-threshold",
    sklearn="sklearn.feature_selection:VarianceThreshold",
    aliases=("variance selector", "variance filter", "low variance"),
    inputs=[tables.TABLE, tables.QUERIES],
    outputs=[
        *method("transform", "kept"),
        Output("get_support", "model.get_support()", ("columns",)),
        Output("indices", "model.get_support(indices=True)", ("kept",), for_adapters=False),
        attribute("variances_", "columns", finite=has_a_variance),
        *scalers.INVERSE,
    ],
    parameters=[Parameter("threshold", 0.0, absent=[0.0], scales_with=("features", 2))],
    conventions=[Convention("divisor", "inferred", ("n", "n-1"), "What the variance divides by.")],
    # If all columns are tiny, a target that takes them for constant may refuse. With one it cannot.
    stresses=(*USUAL, Stress("mixed", -60), Stress("mixed", -24)),
    sizes=WITH_LONG,
)
selector.degenerate(tables.is_degenerate)


@selector.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    """The threshold is zero, round, or close to some column's variance under either divisor."""
    if recipe.stressed and draw(strategies.sometimes(5)):
        recipe = replace(recipe, flaw="constant column")
    case = scalers.cases(draw, recipe)
    variances, n = np.sort(case["X"].var(axis=0)), len(case["X"])
    if not draw(strategies.sometimes(3)):
        last = max(len(variances) - 2, 0)
        # Half the time only a few columns are left, however many there were.
        first = draw(st.sampled_from([0, max(last - 3, 0)]))
        near = variances[draw(st.integers(first, last))]
        factors = [1, 1 + 1 / (2 * n), 1 + 2 / n, 1 - 1 / (2 * n), 0.999, 1.001, 0.5, 2]
        factors += [1 - 1e-7, 1 + 1e-7]
        # The computed variance of a constant column is noise, and no threshold to be near.
        case["threshold"] = float(round(near, 12) * draw(st.sampled_from(factors)))
        if draw(strategies.sometimes(4)):
            case["threshold"] = draw(st.sampled_from([0.01, 0.16, 0.5, 1.0, 1.0, 10.0]))
    return case


@selector.degenerate
def may_leave_nothing(case: Case) -> bool:
    """No column is clearly above the threshold, even in float32. The target may refuse."""
    deviation = np.sqrt((tables.centred(case.X) ** 2).mean(axis=0))
    eps = float(np.finfo(np.float32).eps)
    blur = tolerance.rounding(eps, abs(case.X).max(axis=0), len(case.X))
    return not (deviation - blur > np.sqrt(case.params.get("threshold", 0.0))).any()


class Selection(NamedTuple):
    variance: Array
    within: Array
    must: Array
    """The columns that have to be kept."""
    may: Array
    """Those, and the ones whose variance cannot be told from the threshold."""


@once
def selection(fit: Fit) -> Selection:
    count = max(len(fit.X) - (fit.convention("divisor") == "n-1"), 1)
    variance = (tables.centred(fit.X) ** 2).sum(axis=0) / count
    blur = fit.rounding(scalers.magnitudes(fit))
    within, excess = blur * (2 * np.sqrt(variance) + blur), variance - fit.param("threshold")
    return Selection(variance, within, excess > within, (excess >= -within) & (variance > 0))


@selector.unique("transform")
def transform_tolerance(fit: Fit) -> float:
    """Two runs may differ even in shape if a column is on the threshold."""
    require(np.array_equal(selection(fit).must, selection(fit).may))
    return 0.0


@selector.unique("get_support")
def support_tolerance(fit: Fit) -> Array:
    return exactly_where(selection(fit).must == selection(fit).may)


def is_a_selection(kept: Array, rows: Array, must: Array, may: Array) -> bool:
    """Whether `kept` is columns of `rows` in order: all that must be kept, and only what may."""
    matched = {0}  # How many columns of `kept` those read so far can account for.
    for column, is_needed, is_allowed in zip(rows.T, must, may):
        waiting = (i for i in matched if is_allowed and i < kept.shape[1])
        taken = {i + 1 for i in waiting if np.array_equal(kept[:, i], column)}
        matched = taken if is_needed else taken | matched
    return kept.shape[1] in matched


@selector.invariant
def keeps_the_columns_that_vary(fit: Fit) -> None:
    """Exactly the training columns that vary more than the threshold are kept, as they are.

    They stay in order, and new rows lose the same columns. One on the threshold may go or stay.
    """
    variance, _, must, may = selection(fit)
    for key, rows in fit.answered("transform"):
        kept, given = fit.as_seen(fit[key]), fit.as_seen(rows)
        expect.that(
            must.sum() <= kept.shape[1] <= may.sum(),
            f"{key}: got {kept.shape[1]} columns, expected {must.sum()}; "
            f"the variances are {np.array2string(variance, threshold=12, separator=', ')}",
        )
        if np.array_equal(must, may):
            expect.equal(kept, given[:, must], what=key)
        else:
            expect.that(
                is_a_selection(kept, given, must, may),
                f"{key}: expected the columns {np.flatnonzero(must).tolist()} in order, "
                f"with none besides but {np.flatnonzero(may & ~must).tolist()}",
            )


@selector.invariant(groups=("edge-cases", "numerics"))
def constant_columns_are_dropped(fit: Fit) -> None:
    """A constant column, even of a number like 0.1, is dropped at every threshold.

    Its variance is zero, although the computed one may be rounding noise.
    """
    varies = np.ptp(fit.X, axis=0) > 0
    require(not varies.all())
    for key, _ in fit.answered("transform"):
        expect.at_most(fit[key].shape[1], varies.sum(), what=f"number of columns of {key}")


@selector.invariant
def support_marks_the_kept_columns(fit: Fit) -> None:
    """`get_support` marks the columns that vary more than the threshold, and that are kept.

    It is how a user learns which features are left.
    """
    _, _, must, may = selection(fit)
    support = fit["get_support"] != 0
    expect.equal(support, must, what="get_support", where=must == may)
    if fit.has("transform"):
        kept = fit.as_seen(fit.queries)[:, support]
        expect.equal(fit.as_seen(fit["transform"]), kept, what="transform, by get_support")
    if fit.has("indices"):
        expect.equal(fit["indices"], np.flatnonzero(support), what="get_support(indices=True)")


@selector.invariant
def variances_are_the_columns_own(fit: Fit) -> None:
    """`variances_` holds the variance of every training column, kept or not.

    At threshold zero the range may stand in for a larger variance, as it does in scikit-learn:
    only whether it is zero matters there.
    """
    require(has_a_variance(fit))
    variance, within, _, _ = selection(fit)
    got, width = fit["variances_"], np.ptp(fit.X, axis=0)
    is_range = (width < variance) & (abs(got - width) <= fit.rounding(scalers.magnitudes(fit)))
    excused = is_range & (fit.param("threshold") == 0)
    expect.close(got, variance, within=within, what="variances_", where=~excused)


@selector.invariant
def inverse_puts_the_columns_back(fit: Fit) -> None:
    """`inverse_transform` returns each kept column to its place.

    Selecting changes no value. What fills the dropped columns is free.
    """
    scalers.expect_restored(fit, where=selection(fit).must)


contract.add_to(selector, running_sums=True)
