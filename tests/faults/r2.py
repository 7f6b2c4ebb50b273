"""R² scores with one mistake each."""

import numpy as np

from tests.variants.mean_squared_error import errors, means
from tests.variants.r2 import mean_squares, score, variances

__all__ = [
    "adds_epsilon_to_variance",
    "centres_on_unweighted_mean",
    "clips_at_zero",
    "forgives_constant_bias",
    "pools_all_outputs",
    "weightless_row_spoils_a_perfect_fit",
]


def forgives_constant_bias(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Takes the errors' variance instead of their mean square, so a constant error is free."""
    unexplained = variances(errors(y_true, y_pred).T, sample_weight)
    return score(unexplained, variances(y_true, sample_weight), multioutput)


def clips_at_zero(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Takes R² for a square, and reports zero for predictions that are worse than the mean."""
    unexplained, total = (
        mean_squares(y_true, y_pred, sample_weight),
        variances(y_true, sample_weight),
    )
    return score(
        np.where(total > 0, np.minimum(unexplained, total), unexplained), total, multioutput
    )


def centres_on_unweighted_mean(
    y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"
):
    """Subtle: weights both sums of squares, but not the mean that the second is taken around."""
    shifted = errors(y_true, np.broadcast_to(np.asarray(y_true)[0], np.shape(y_true)))
    total = means((shifted - means(shifted, None)[:, None]) ** 2, sample_weight)
    return score(mean_squares(y_true, y_pred, sample_weight), total, multioutput)


def adds_epsilon_to_variance(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Subtle: pads the variance with 1e-15, which swamps it when the numbers are tiny."""
    total = variances(y_true, sample_weight)
    padded = np.where(total > 0, total + 1e-15, 0.0)
    return score(mean_squares(y_true, y_pred, sample_weight), padded, multioutput)


def pools_all_outputs(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Subtle: adds up the outputs' sums of squares instead of averaging their scores."""
    unexplained, total = (
        mean_squares(y_true, y_pred, sample_weight),
        variances(y_true, sample_weight),
    )
    if isinstance(multioutput, str) and multioutput == "uniform_average":
        unexplained, total = unexplained.sum(keepdims=True), total.sum(keepdims=True)
    return score(unexplained, total, multioutput)


def weightless_row_spoils_a_perfect_fit(
    y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"
):
    """Subtle: for a constant target, it looks for errors in the rows of weight zero too."""
    total = variances(y_true, sample_weight)
    unexplained = mean_squares(y_true, y_pred, sample_weight)
    unweighted = mean_squares(y_true, y_pred, None)
    return score(np.where(total > 0, unexplained, unweighted), total, multioutput)
