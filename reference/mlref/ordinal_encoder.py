"""Ordinal encoding."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_array

from mlref._categories import category_columns, find_categories, positions, values_at
from mlref._checks import Array, check_fitted, check_option


class OrdinalEncoder(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    r"""Replace each value by its position among its column's $k$ categories: $0, \dots, k - 1$.

    Args:
        categories: `"auto"` for each column's values in sorted order, or a list for each column.
        handle_unknown: An unseen value is an `"error"`, or with `"use_encoded_value"` gets
            `unknown_value`.
        unknown_value: NaN, or an integer that is no category's code.

    Attributes:
        categories_: Each feature's categories, in the order of their codes.
    """

    def __init__(
        self,
        *,
        categories: Any = "auto",
        handle_unknown: str = "error",
        unknown_value: float | None = None,
    ) -> None:
        self.categories = categories
        self.handle_unknown = handle_unknown
        self.unknown_value = unknown_value

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        check_option("handle_unknown", self.handle_unknown, "error", "use_encoded_value")
        columns = category_columns(self, X, fitting=True)
        categories = find_categories(columns, self.categories)
        self._check_unknown_value(max(map(len, categories)))
        if not isinstance(self.categories, str):
            positions(columns, categories, strict=self.handle_unknown == "error")
        self.categories_ = categories
        return self

    def _check_unknown_value(self, k: int) -> None:
        value: Any = self.unknown_value
        is_nan = isinstance(value, float | np.floating) and np.isnan(value)
        if self.handle_unknown == "error":
            if value is not None:
                raise ValueError("unknown_value needs handle_unknown='use_encoded_value'.")
        elif not is_nan and (not isinstance(value, Integral) or 0 <= int(value) < k):
            raise ValueError(
                f"unknown_value must be NaN or an integer outside 0 to {k - 1}; got {value!r}."
            )

    def transform(self, X: ArrayLike) -> Array:
        columns = category_columns(self, X, fitting=False)
        found = positions(columns, self.categories_, strict=self.handle_unknown == "error")
        codes = found.astype(np.float64)
        codes[found < 0] = self.unknown_value
        return codes

    def inverse_transform(self, X: ArrayLike) -> Array:
        """`unknown_value` comes back as None."""
        check_fitted(self)
        codes = check_array(X, dtype=np.float64, ensure_all_finite="allow-nan")
        counts = [len(known) for known in self.categories_]
        if codes.shape[1] != len(counts):
            raise ValueError(f"X has {codes.shape[1]} columns, but transform gives {len(counts)}.")
        is_known = (codes >= 0) & (codes < counts) & (codes % 1 == 0)
        # As an index, a stray -1 or 0.5 would pass for some category.
        for stray in np.unique(codes[~is_known]):
            if self.unknown_value is None or not np.array_equal(stray, self.unknown_value, True):
                raise ValueError(f"X contains {stray}, which is not the code of a category.")
        return values_at(np.where(is_known, codes, -1).astype(int), self.categories_)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        return tags
