"""The mean squared error."""

from typing import Any

from numpy.typing import ArrayLike

from mlref._checks import paired_targets, row_weights
from mlref._outputs import combine


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Any = "uniform_average",
) -> Any:
    r"""$\sum_i w_i (y_i - \hat y_i)^2 \, / \sum_i w_i$.

    Args:
        y_true: $y$, with a column for each output if there are several.
        y_pred: $\hat y$.
        sample_weight: $w$, by default all ones.
        multioutput: `"uniform_average"`, `"raw_values"`, or a weight for each output.
    """
    y_true, y_pred = paired_targets(y_true, y_pred)
    w = row_weights(sample_weight, len(y_true))
    # Subtract, then square: y² - 2yŷ + ŷ² cancels to nothing far from the origin.
    return combine(w @ (y_true - y_pred) ** 2 / w.sum(), multioutput)
