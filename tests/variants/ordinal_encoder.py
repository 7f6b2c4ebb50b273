"""Correct ordinal encoders that number categories by first appearance, or by frequency."""

from collections import Counter

import numpy as np

__all__ = ["FirstSeenOrdinalEncoder", "frequency_ordinal_encoder"]


class FirstSeenOrdinalEncoder:
    """Numbers each feature's categories by first appearance, unless an order is declared."""

    def __init__(self, categories="auto", handle_unknown="error", unknown_value=None):
        self.categories = categories
        self.handle_unknown = handle_unknown
        self.unknown_value = unknown_value

    def fit(self, X, y=None):
        if self.handle_unknown not in ("error", "use_encoded_value"):
            raise NotImplementedError(f"handle_unknown={self.handle_unknown!r}")
        X = np.asarray(X)
        self.categories_ = [self._categories(j, column) for j, column in enumerate(X.T)]
        if self.handle_unknown == "error":
            self._encode(X)  # Refuses values that the declared categories lack.
        elif self.unknown_value in (None, *range(max(map(len, self.categories_)))):
            raise ValueError("unknown_value must be given, and differ from every code")
        return self

    def transform(self, X):
        return self._encode(np.asarray(X))

    def fit_transform(self, X, y=None):
        return self.fit(X).transform(X)

    def inverse_transform(self, X):
        pairs = zip(np.asarray(X).T, self.categories_, strict=True)
        columns = [self._decode(*pair) for pair in pairs]
        alike = len({column.dtype.kind for column in columns}) == 1
        return np.column_stack(columns if alike else [c.astype(object) for c in columns])

    def _categories(self, feature, column):
        if isinstance(self.categories, str):
            return np.array(list(dict.fromkeys(column.tolist())), dtype=column.dtype)
        return np.array(self.categories[feature])

    def _encode(self, X):
        pairs = zip(X.T, self.categories_, strict=True)
        return np.column_stack([self._codes(*pair) for pair in pairs])

    def _lookup(self, column, categories):
        """Each value's position among the categories, or -1."""
        position = {value: code for code, value in enumerate(categories.tolist())}
        return np.array([position.get(value, -1) for value in column.tolist()], dtype=int)

    def _codes(self, column, categories):
        codes = self._lookup(column, categories)
        if (codes >= 0).all():
            return codes
        if self.handle_unknown == "error":
            raise ValueError(f"unknown category {column[codes < 0][0]!r}")
        return np.where(codes < 0, self._unknown(), codes)

    def _unknown(self):
        return self.unknown_value

    def _decode(self, codes, categories):
        known = (codes >= 0) & (codes < len(categories))
        values = categories[np.where(known, codes, 0).astype(int)]
        return values if known.all() else np.where(known, values.astype(object), None)


def frequency_ordinal_encoder(X, queries):
    """Gives 0 to the commonest category, and to the larger of two that are equally common."""
    columns = []
    for seen, asked in zip(np.asarray(X).T.tolist(), np.asarray(queries).T.tolist(), strict=True):
        counts = Counter(seen)
        if not counts.keys() >= set(asked):
            raise ValueError("unknown category")
        ranked = sorted(counts, key=lambda value: (counts[value], value), reverse=True)
        columns.append([ranked.index(value) for value in asked])
    return {"transform": np.column_stack(columns)}
