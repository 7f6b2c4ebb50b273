"""The assertions that invariants are made of.

`within` is an absolute tolerance, one for all entries or one for each. An entry whose tolerance is
not finite, or that `where` leaves out, is not compared. NaN fails every comparison that is made.
"""

from __future__ import annotations

import threading
from typing import Any

import numpy as np

from mlprops.engine.verdicts import Violation

tally = threading.local()
"""`tally.compared` is set once anything was really compared, so that an empty pass is no pass."""


def reached() -> None:
    """Count the case as judged: for an invariant that raises its own violations."""
    tally.compared = True


def that(condition: Any, otherwise: str) -> None:
    """`condition` is true; `otherwise` says what is wrong if it is not."""
    reached()
    if not condition:
        raise Violation(otherwise)


def close(got: Any, expected: Any, *, within: Any, what: str = "", where: Any = True) -> None:
    """`got` equals `expected`, to the tolerance."""
    _compare(got, expected, within, what, where, "")


def at_most(got: Any, limit: Any, *, within: Any = 0, what: str = "", where: Any = True) -> None:
    """`got` is no more than `limit`, to the tolerance."""
    _compare(got, limit, within, what, where, "at most ")


def at_least(got: Any, limit: Any, *, within: Any = 0, what: str = "", where: Any = True) -> None:
    """`got` is no less than `limit`, to the tolerance."""
    _compare(got, limit, within, what, where, "at least ")


def equal(got: Any, expected: Any, *, what: str = "", where: Any = True) -> None:
    """`got` equals `expected` exactly. They may be labels of any type."""
    _compare(got, expected, 0, what, where, "")


def non_increasing(values: Any, *, within: Any, what: str = "") -> None:
    """No entry along the last axis is greater than the one before it."""
    before = np.concatenate([values[..., :1], values[..., :-1]], axis=-1)
    at_most(values, before, within=within, what=what, where=values.shape[-1] > 1)


def _compare(got: Any, expected: Any, within: Any, what: str, where: Any, bound: str) -> None:
    actual, expected = np.asarray(got), np.asarray(expected)
    label = f"{what}: " if what else ""
    if expected.ndim > actual.ndim or any(
        wanted not in (1, size) if expected.ndim < actual.ndim or bound else wanted != size
        for size, wanted in zip(actual.shape[::-1], expected.shape[::-1])
    ):
        raise Violation(f"{label}got shape {actual.shape}, expected {expected.shape}")

    if actual.dtype.kind not in "biuf" or expected.dtype.kind not in "biuf":
        right = actual.astype(object) == expected.astype(object)
    elif bound == "at most ":
        right = actual <= expected + within
    elif bound == "at least ":
        right = actual >= expected - within
    else:
        right = (actual == expected) | (abs(actual - expected.astype(float)) <= within)
    judged = np.isfinite(within) & where & np.ones(actual.shape, bool)
    if judged.any():
        reached()
    wrong = judged & np.logical_not(right)
    if wrong.any():
        index = tuple(int(i) for i in np.argwhere(wrong)[0])
        if index and actual.size > 1:
            label = f"{what}, at {list(index)}: " if what else f"at {list(index)}: "
        found, wanted = _told_apart(actual[index], np.broadcast_to(expected, wrong.shape)[index])
        compared = None if bound else (got, expected, np.where(judged, within, np.inf))
        raise Violation(f"{label}got {found}, expected {bound}{wanted}", compared)


def _told_apart(*pair: Any) -> list[str]:
    """Two values as text, with no more digits than it takes to see that they differ."""
    values = [np.asarray(value).item() for value in pair]
    for digits in (6, 9, 12, 17):
        texts = [repr(float(f"{v:.{digits}g}") if isinstance(v, float) else v) for v in values]
        if texts[0] != texts[1]:
            break
    return texts
