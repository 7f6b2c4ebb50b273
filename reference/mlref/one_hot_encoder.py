"""One-hot encoding."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags, check_array

from mlref._categories import category_columns, find_categories, positions, values_at
from mlref._checks import Array, check_fitted, check_option


class OneHotEncoder(TransformerMixin, BaseEstimator):
    """Give each category a column that is 1 for its rows and 0 for the others.

    Args:
        categories: `"auto"` for each column's values in sorted order, or a list for each column.
        drop: Leave out each feature's `"first"` column, which the others imply; or do that only
            `"if_binary"`.
        handle_unknown: An unseen value is an `"error"`, or with `"ignore"` gets all zeros.
        sparse_output: Return a sparse matrix.

    Attributes:
        categories_: Each feature's categories, in the order of their columns.
    """

    def __init__(
        self,
        *,
        categories: Any = "auto",
        drop: str | None = None,
        handle_unknown: str = "error",
        sparse_output: bool = True,
    ) -> None:
        self.categories = categories
        self.drop = drop
        self.handle_unknown = handle_unknown
        self.sparse_output = sparse_output

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        check_option("drop", self.drop, None, "first", "if_binary")
        check_option("handle_unknown", self.handle_unknown, "error", "ignore")
        check_option("sparse_output", self.sparse_output, True, False)
        columns = category_columns(self, X, fitting=True)
        categories = find_categories(columns, self.categories)
        if not isinstance(self.categories, str):
            positions(columns, categories, strict=self.handle_unknown == "error")

        counts = np.array([len(known) for known in categories])
        self._dropped = (self.drop == "first") | ((self.drop == "if_binary") & (counts == 2))
        # Feature j's block of columns runs from _edges[j] to _edges[j + 1].
        self._edges = np.concatenate([[0], np.cumsum(counts - self._dropped)])
        self.categories_ = categories
        return self

    def transform(self, X: ArrayLike) -> Any:
        columns = category_columns(self, X, fitting=False)
        found = positions(columns, self.categories_, strict=self.handle_unknown == "error")
        place_in_block = found - self._dropped
        is_hot = place_in_block >= 0  # Unknown and dropped values have no column.
        hot_columns = (self._edges[:-1] + place_in_block)[is_hot]
        row_starts = np.concatenate([[0], np.cumsum(is_hot.sum(axis=1))])
        shape = (len(found), self._edges[-1])
        codes = csr_matrix((np.ones(len(hot_columns)), hot_columns, row_starts), shape=shape)
        return codes if self.sparse_output else codes.toarray()

    def inverse_transform(self, X: Any) -> Array:
        """A block of zeros stands for the dropped category if there is one, or else for None."""
        check_fitted(self)
        codes = csr_matrix(check_array(X, accept_sparse=True, ensure_min_features=0))
        if codes.shape[1] != self._edges[-1]:
            raise ValueError(
                f"X has {codes.shape[1]} columns, but transform gives {self._edges[-1]}."
            )
        found = np.tile(self._dropped - 1, (codes.shape[0], 1))
        rows, hot_columns = codes.nonzero()
        features = np.searchsorted(self._edges, hot_columns, side="right") - 1
        found[rows, features] = hot_columns - self._edges[features] + self._dropped[features]
        return values_at(found, self.categories_)

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> Array:
        """Names such as `colour_red`."""
        features = OneToOneFeatureMixin.get_feature_names_out(self, input_features)
        blocks = zip(features, self.categories_, self._dropped.astype(int))
        names = [f"{feature}_{value}" for feature, known, skip in blocks for value in known[skip:]]
        return np.array(names, dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        return tags
