"""Count, pick and group the rows of whatever holds them: arrays, lists, sparse matrices, frames."""

from typing import Any

import numpy as np

from mlref._checks import Array


def count_rows(data: Any) -> int:
    try:
        return int(data.shape[0] if hasattr(data, "shape") else len(data))
    except (TypeError, IndexError):
        raise ValueError(f"Expected an array or a list of rows; got {data!r}.") from None


def take_rows(data: Any, rows: Array) -> Any:
    """A copy of those rows, by position, in the same sort of container."""
    if isinstance(data, np.ndarray):
        return data.take(rows, axis=0)
    if hasattr(data, "iloc"):
        return data.take(rows)
    if hasattr(data, "tocsr"):
        return data.tocsr()[rows]
    return data[rows] if hasattr(data, "shape") else [data[row] for row in rows.tolist()]


def class_numbers(name: str, labels: Any) -> Array:
    """Each row's class, numbered in order of first appearance so that names do not matter."""
    y = np.asarray(labels)
    if y.ndim == 0 or y.size != len(y):
        raise ValueError(f"{name} must hold one label a row; got shape {y.shape}.")
    if y.dtype.kind == "f" and not (np.isfinite(y) & (y == np.round(y))).all():
        raise ValueError(f"{name} must hold classes; got continuous or missing values.")
    try:
        classes, numbers = np.unique(y.ravel(), return_inverse=True)
    except TypeError:
        raise ValueError(f"{name} mixes labels of different types, or lacks some.") from None
    first = np.full(len(classes), len(y))
    np.minimum.at(first, numbers, np.arange(len(y)))
    # NumPy sorts narrow integers in linear time.
    return np.asarray(first.argsort().argsort().astype(np.min_scalar_type(len(classes)))[numbers])
