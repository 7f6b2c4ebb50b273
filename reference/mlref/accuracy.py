"""Accuracy."""

import numpy as np
from numpy.typing import ArrayLike

from mlref._checks import Array, check_option, row_weights


def accuracy_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    normalize: bool = True,
    sample_weight: ArrayLike | None = None,
) -> float:
    r"""The share of rows that are labelled right: $\sum_i w_i [y_i = \hat y_i] \, / \sum_i w_i$.

    Args:
        y_true: $y$: whole numbers or strings. With several labels a row, all have to match.
        y_pred: $\hat y$.
        normalize: Divide by the total weight. Otherwise the result is a weighted count.
        sample_weight: $w$, by default all ones.
    """
    check_option("normalize", normalize, True, False)
    truth, predicted = _labels("y_true", y_true), _labels("y_pred", y_pred)
    if truth.shape != predicted.shape:
        raise ValueError(f"y_true has shape {np.shape(y_true)} and y_pred {np.shape(y_pred)}.")
    # "1" never equals 1, so such a pair would score zero without a word.
    if (truth.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        raise ValueError("y_true and y_pred must both hold strings, or both numbers.")
    weights = row_weights(sample_weight, len(truth))
    is_right = (truth == predicted).all(axis=1)
    # Both sums are taken in the same order, so that the share never rounds to more than one.
    return float((weights * is_right).sum() / (weights.sum() if normalize else 1))


def _labels(name: str, y: ArrayLike) -> Array:
    """Rows by labels. A vector becomes a column, so that the two never broadcast."""
    labels = np.asarray(y)
    if labels.ndim not in (1, 2) or not labels.size:
        raise ValueError(f"{name} must hold a label for each row; got shape {labels.shape}.")
    if labels.dtype == object or (labels.dtype.kind == "U" and labels is not y):
        # NumPy would turn a number or a NaN among strings into one more string.
        values = np.asarray(y, object).ravel().tolist()
        if len({isinstance(value, str) for value in values}) > 1:
            raise ValueError(f"{name} mixes strings with numbers or missing values.")
        labels = np.array(values).reshape(labels.shape)
    if labels.dtype.kind not in "biufU":
        raise ValueError(f"{name} must hold whole numbers or strings; got {labels.dtype}.")
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise ValueError(f"{name} contains NaN or infinity.")
    if labels.dtype.kind == "f" and (labels != np.round(labels)).any():
        raise ValueError(f"{name} is continuous: accuracy compares labels, not scores.")
    return labels.reshape(len(labels), -1)
