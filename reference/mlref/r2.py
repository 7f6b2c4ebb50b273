"""The coefficient of determination."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import UndefinedMetricWarning

from mlref._checks import check_option, paired_targets, row_weights
from mlref._outputs import combine


def r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Any = "uniform_average",
) -> Any:
    r"""$R^2 = 1 - \sum_i w_i (y_i - \hat y_i)^2 \, / \sum_i w_i (y_i - \bar y)^2$.

    $\bar y$ is the weighted mean of $y$. A constant $y$ scores 1 if it is predicted exactly and 0
    if not. A single row gives NaN, with a warning.

    Args:
        y_true: $y$, with a column for each output if there are several.
        y_pred: $\hat y$.
        sample_weight: $w$, by default all ones.
        multioutput: `"uniform_average"`, `"raw_values"`, `"variance_weighted"`, or a weight for
            each output.
    """
    y_true, y_pred = paired_targets(y_true, y_pred)
    w = row_weights(sample_weight, len(y_true))
    # Take off a row that counts before averaging. That cancels a large offset, and leaves a
    # constant exactly zero, whereas the computed mean of 0.1, 0.1 and 0.1 is not 0.1.
    deviations = y_true - y_true[w.argmax()]
    deviations -= w @ deviations / w.sum()
    residual, total = w @ (y_true - y_pred) ** 2, w @ deviations**2

    varies = total > 0
    scores = np.where(varies, 1 - residual / np.where(varies, total, 1), residual == 0)
    if len(y_true) < 2:
        warnings.warn("R² needs two rows or more.", UndefinedMetricWarning, stacklevel=2)
        scores[:] = np.nan
    if isinstance(multioutput, str):
        options = ("uniform_average", "raw_values", "variance_weighted")
        check_option("multioutput", multioutput, *options)
        if multioutput == "variance_weighted":
            multioutput = total if varies.any() else "uniform_average"
    return combine(scores, multioutput)
