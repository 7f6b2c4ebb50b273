"""Find the categories of a table's columns, and look values up among them."""

from typing import Any

import numpy as np
from sklearn.utils.validation import validate_data

from mlref._checks import Array, check_fitted


def category_columns(model: Any, X: Any, *, fitting: bool) -> list[Array]:
    """The columns of `X`, each in its own type, since a table may mix numbers and text."""
    if not fitting:
        check_fitted(model)
    # NumPy would turn a mixed list's numbers into text, and a DataFrame's integers into floats.
    dtype = object if isinstance(X, list | tuple) or hasattr(X, "dtypes") else None
    table = validate_data(model, X, dtype=dtype, reset=fitting)
    return [_typed(column) if table.dtype == object else column for column in table.T]


def _typed(column: Array) -> Array:
    is_text = [isinstance(value, str) for value in column]
    values = column if all(is_text) else np.array(column.tolist())
    if any(is_text) != all(is_text) or (not all(is_text) and values.dtype.kind not in "biuf"):
        types = sorted({type(value).__name__ for value in column})
        raise TypeError(
            f"Each column of the argument must be all strings or all numbers; got {types}."
        )
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise ValueError("Input X contains NaN or infinity.")
    return values


def find_categories(columns: list[Array], declared: Any) -> list[Array]:
    """Each column's distinct values in sorted order, or the `declared` ones in theirs."""
    if isinstance(declared, str) and declared == "auto":
        return [np.unique(column) for column in columns]
    if (
        isinstance(declared, str)
        or not hasattr(declared, "__len__")
        or len(declared) != len(columns)
    ):
        raise ValueError(f"categories must be 'auto' or one list a column; got {declared!r}.")
    categories = [np.asarray(listed) for listed in declared]
    if any(each.ndim != 1 or not 0 < len(each) == len(np.unique(each)) for each in categories):
        raise ValueError(f"categories must be lists of distinct values; got {declared!r}.")
    return categories


def positions(columns: list[Array], categories: list[Array], *, strict: bool) -> Array:
    """Rows by features: each value's position among its categories, or -1 if it is not one."""
    found = np.full((len(columns[0]), len(columns)), -1)
    for feature, (column, known) in enumerate(zip(columns, categories)):
        if (column.dtype.kind in "biuf") == (known.dtype.kind in "biuf"):
            order = known.argsort()
            nearest = order[np.searchsorted(known, column, sorter=order).clip(max=len(known) - 1)]
            found[:, feature] = np.where(known[nearest] == column, nearest, -1)
        if strict and (found[:, feature] < 0).any():
            unknown = np.unique(column[found[:, feature] < 0])[:5].tolist()
            raise ValueError(f"Found unknown categories {unknown} in column {feature}.")
    return found


def values_at(found: Array, categories: list[Array]) -> Array:
    """The inverse of `positions`, with None for -1."""
    columns = [known[at] for known, at in zip(categories, found.T)]
    is_uniform = len({column.dtype.kind for column in columns}) == 1 and (found >= 0).all()
    table = np.array(columns, dtype=None if is_uniform else object).T
    return table if is_uniform else np.where(found >= 0, table, np.array(None))
