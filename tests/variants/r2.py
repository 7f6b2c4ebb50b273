"""Correct R² scores: one lets a constant target give NaN or -inf, the other never rounds."""

from fractions import Fraction
from statistics import fmean

import numpy as np

from tests.variants.mean_squared_error import combine, errors, means, output_rows, row_weights
from tests.variants.variance_threshold import whole_numbers

__all__ = ["exact_r2_score", "unforced_r2_score"]


def mean_squares(y_true, y_pred, sample_weight):
    return means(errors(y_true, y_pred) ** 2, sample_weight)


def variances(y, sample_weight):
    """Measured from a row that counts, so that a constant output gives exactly zero."""
    outputs, _ = output_rows(y, y)
    shifted = (outputs - outputs[:, [row_weights(sample_weight, len(y)).argmax()]]).astype(float)
    return means((shifted - means(shifted, sample_weight)[:, None]) ** 2, sample_weight)


def score(unexplained, total, multioutput):
    with np.errstate(divide="ignore", invalid="ignore"):
        scores = 1 - unexplained / total
    if isinstance(multioutput, str) and multioutput == "variance_weighted":
        multioutput = total if total.any() else "uniform_average"
    return combine(scores, multioutput)


def unforced_r2_score(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """For a constant target, gives NaN if the fit is perfect and -inf if it is not."""
    unexplained = mean_squares(y_true, y_pred, sample_weight)
    return score(unexplained, variances(y_true, sample_weight), multioutput)


def exact_r2_score(y_true, y_pred):
    """Sums whole numbers, and scores a constant target 1 or 0; outputs count equally."""
    n, scores = len(y_true), []
    if n < 2:
        raise ValueError("two rows are needed")
    for output in zip(*(np.reshape(y, (n, -1)).T.tolist() for y in (y_true, y_pred)), strict=True):
        values, _ = whole_numbers(output[0] + output[1])
        true, pred = values[:n], values[n:]
        unexplained = n * sum((a - b) ** 2 for a, b in zip(true, pred))
        total = n * sum(a * a for a in true) - sum(true) ** 2
        scores.append(1 - Fraction(unexplained, total) if total else int(unexplained == 0))
    return {"score": fmean(scores)}
