"""Median absolute errors with one mistake each."""

import numpy as np

from tests.variants.median_absolute_error import absolute_errors, lower_median, score

__all__ = [
    "absolute_value_after_median",
    "averages_with_a_weightless_row",
    "pools_all_outputs",
    "sorts_errors_without_weights",
    "subtracts_unsigned_integers",
    "takes_mean_instead",
]


def _differences(y_true, y_pred, dtype=None):
    true, pred = (np.asarray(y, dtype=dtype).reshape(len(y), -1).T for y in (y_true, y_pred))
    return (true - pred).astype(float)


def takes_mean_instead(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Averages the errors instead of taking the middle one, so one outlier moves the score."""

    def mean(errors, weights):
        return np.average(errors, weights=weights)

    return score(absolute_errors(y_true, y_pred), sample_weight, multioutput, mean)


def absolute_value_after_median(
    y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"
):
    """Takes the median of the signed errors first, so that errors on either side cancel."""

    def median(errors, weights):
        return abs(lower_median(errors, weights))

    return score(_differences(y_true, y_pred, float), sample_weight, multioutput, median)


def sorts_errors_without_weights(
    y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"
):
    """Subtle: sorts the errors but not their weights, so each weight lands on another row."""
    return score(np.sort(absolute_errors(y_true, y_pred)), sample_weight, multioutput)


def pools_all_outputs(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Subtle: takes one median over all outputs instead of averaging each output's own."""
    errors = absolute_errors(y_true, y_pred)
    if isinstance(multioutput, str) and multioutput == "uniform_average":
        weights = None if sample_weight is None else np.tile(sample_weight, len(errors))
        return score(errors.reshape(1, -1), weights, multioutput)
    return score(errors, sample_weight, multioutput)


def subtracts_unsigned_integers(
    y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"
):
    """Subtle: subtracts in the input's own type, where uint8 makes 0 - 1 into 255."""
    return score(np.abs(_differences(y_true, y_pred)), sample_weight, multioutput)


def averages_with_a_weightless_row(
    y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"
):
    """Subtle: at exactly half the weight it averages with the next error, even of weight zero."""

    def median(errors, weights):
        order = np.argsort(errors)
        running = np.cumsum(weights[order])
        middle = np.searchsorted(running, running[-1] / 2)
        is_tie = running[middle] == running[-1] / 2
        return errors[order[middle : middle + 1 + is_tie]].mean()

    return score(absolute_errors(y_true, y_pred), sample_weight, multioutput, median)
