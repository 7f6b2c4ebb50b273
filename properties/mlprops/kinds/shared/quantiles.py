"""The rules by which textbooks and libraries take a quantile of a sample."""

from __future__ import annotations

import math

import numpy as np

from mlprops.engine.case import Array


def rule_positions(n: int, p: float) -> dict[str, float]:
    """Where each rule finds the quantile `p` among `n` sorted values, counting from zero.

    The names are NumPy's, where it has the rule.
    """
    h = (n - 1) * p
    # Two rules take a quartile to be the median of a half, with the middle value or without it.
    with_middle, without_middle = ((n + 1) // 2 - 1) / 2, (n // 2 - 1) / 2
    return {
        "linear": h,
        "lower": math.floor(h),
        "higher": math.ceil(h),
        "nearest": round(h),
        "nearest-up": math.floor(h + 1 / 2),
        "midpoint": (math.floor(h) + math.ceil(h)) / 2,
        "inverted-cdf": math.ceil(n * p) - 1,
        "inverted-cdf-up": math.floor(n * p),
        "averaged-inverted-cdf": (math.ceil(n * p) - 1 + math.floor(n * p)) / 2,
        "interpolated-inverted-cdf": n * p - 1,
        "closest-observation": round(n * p) - 1,
        "hazen": n * p - 1 / 2,
        "weibull": (n + 1) * p - 1,
        "median-unbiased": (n + 1 / 3) * p - 2 / 3,
        "normal-unbiased": (n + 1 / 4) * p - 5 / 8,
        "cunnane": (n + 1 / 5) * p - 3 / 5,
        "hinges": {0.25: with_middle, 0.75: n - 1 - with_middle}.get(p, h),
        "halves": {0.25: without_middle, 0.75: n - 1 - without_middle}.get(p, h),
    }


RULES = tuple(rule_positions(1, 0))


def quantile(ordered: Array, p: float, rule: str) -> Array:
    """A quantile of each sorted column."""
    last = len(ordered) - 1
    position = min(max(rule_positions(len(ordered), p)[rule], 0), last)
    low, high = ordered[math.floor(position)], ordered[math.ceil(position)]
    return np.asarray(low + (high - low) * (position % 1))


def quantile_doubt(ordered: Array, p: float, rule: str, rounding: float) -> Array:
    """How far the quantile moves if `p` is rounded. In floats, 0.07 * 100 is more than 7."""
    step = 0 if (8 * p).is_integer() else rounding
    return np.asarray(quantile(ordered, p + step, rule) - quantile(ordered, p - step, rule))
