"""Compare the outputs of two runs."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.outputs import arrays_in


def expect_identical(other: Fit, fit: Fit, when: str, *, may_be_random: bool = True) -> None:
    """Two runs that did the same arithmetic agree on everything, unique or not."""
    fit.must_recur |= may_be_random
    for key in fit.found:
        if fit.has(key) and other.has(key):
            ours, theirs = list(arrays_in(fit[key])), list(arrays_in(other[key]))
            expect.that(len(ours) == len(theirs), f"{key} {when}: it has another length")
            for got, expected in zip(theirs, ours):
                is_float = expected.dtype.kind == "f" and expected.size
                within = fit.rounding(abs(expected).max()) if is_float else 0
                expect.close(got, expected, within=within, what=f"{key} {when}")


def expect_same_answers(
    other: Fit, fit: Fit, when: str, *, same_model: bool = False, rows: slice | None = None
) -> None:
    """Two runs agree wherever the answer is unique. With `rows`, `other` had those queries."""
    for key, output in fit.outputs.items():
        if not output.latitude or (output.given_the_model and not same_model):
            continue
        if rows and "queries" not in output.code:
            continue
        if fit.has(key) and other.has(key) and not fit.problem(key):
            fit.must_recur |= output.given_the_model
            got, expected = other[key], fit[key]
            # Each may be out by the latitude, in opposite directions.
            within = 2 * np.broadcast_to(output.latitude(fit), expected.shape)
            if output.signless:
                got, expected = abs(got), abs(expected)
            if rows:
                expected, within = expected[rows], within[rows]
            defined = expected == expected  # NaN, where it is allowed, equals nothing.
            expect.close(got, expected, within=within, what=f"{key} {when}", where=defined)


def exactly_where(is_unique: Array) -> Array:
    """The latitude of labels: none where they are unique, and any elsewhere."""
    return np.where(is_unique, 0.0, np.inf)
