"""The median absolute error."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mlref._checks import Array, paired_targets, row_weights
from mlref._outputs import combine


def median_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Any = "uniform_average",
) -> Any:
    r"""The median of $|y_i - \hat y_i|$. Of an even count, it is the mean of the middle two.

    Args:
        y_true: $y$, with a column for each output if there are several.
        y_pred: $\hat y$.
        sample_weight: How many times each row counts.
        multioutput: `"uniform_average"`, `"raw_values"`, or a weight for each output.
    """
    y_true, y_pred = paired_targets(y_true, y_pred)
    errors = abs(y_true - y_pred)
    if sample_weight is None:
        return combine(np.median(errors, axis=0), multioutput)
    weights = row_weights(sample_weight, len(errors))
    return combine(
        np.array([_weighted_median(column, weights) for column in errors.T]), multioutput
    )


def _weighted_median(values: Array, weights: Array) -> float:
    """Midway between the first values, from each end, at which half the weight is reached."""
    order = values.argsort()
    middles = []
    for from_one_end in (order, order[::-1]):
        passed = np.cumsum(weights[from_one_end])
        middles.append(values[from_one_end[np.searchsorted(passed, passed[-1] / 2)]])
    return float(np.mean(middles))
