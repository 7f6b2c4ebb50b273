"""Correct median absolute errors that take the lower or the upper of two middle values."""

from fractions import Fraction
from itertools import accumulate
from statistics import fmean, median_high

import numpy as np

__all__ = ["lower_median_absolute_error", "upper_median_absolute_error"]


def absolute_errors(y_true, y_pred):
    """A row of errors for each output, computed with Python's numbers, which do not wrap."""
    true, pred = (np.asarray(y).reshape(len(y), -1).T.astype(object) for y in (y_true, y_pred))
    if true.shape != pred.shape:
        raise ValueError("y_true and y_pred differ in shape")
    return np.abs(true - pred).astype(float)


def lower_median(errors, weights):
    """The smallest error at which the running weight reaches half of the total."""
    order = np.argsort(errors)
    running = list(accumulate(map(Fraction, weights[order].tolist())))
    return next(errors[row] for row, weight in zip(order, running) if 2 * weight >= running[-1])


def score(errors, sample_weight, multioutput, median=lower_median):
    """Take each output's median and combine them as `multioutput` asks."""
    weights = np.ones(errors.shape[1]) if sample_weight is None else np.asarray(sample_weight)
    if len(weights) != errors.shape[1] or (weights < 0).any() or not weights.any():
        raise ValueError("one non-negative weight a row is needed, and not all zero")
    medians = np.array([median(output, weights) for output in errors])
    if not isinstance(multioutput, str):
        return float(np.average(medians, weights=multioutput))
    if multioutput not in ("raw_values", "uniform_average"):
        raise NotImplementedError(f"multioutput={multioutput!r}")
    return medians if multioutput == "raw_values" else float(medians.mean())


def lower_median_absolute_error(
    y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"
):
    """Takes the lower of two middle errors."""
    return score(absolute_errors(y_true, y_pred), sample_weight, multioutput)


def upper_median_absolute_error(y_true, y_pred):
    """Takes the upper of two middle errors; no weights, and outputs count equally."""
    true, pred = (np.reshape(y, (len(y), -1)).T.tolist() for y in (y_true, y_pred))
    medians = [
        median_high(abs(a - b) for a, b in zip(*output, strict=True))
        for output in zip(true, pred, strict=True)
    ]
    return {"score": fmean(medians)}
