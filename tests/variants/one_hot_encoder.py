"""Correct one-hot encoders that order their columns by first appearance, or downwards."""

import numpy as np

__all__ = ["FirstSeenOneHotEncoder", "descending_one_hot_encoder"]


class FirstSeenOneHotEncoder:
    """Orders each feature's categories by first appearance; the output is always dense."""

    def __init__(self, categories="auto", drop=None, handle_unknown="error", sparse_output=False):
        self.categories = categories
        self.drop = drop
        self.handle_unknown = handle_unknown
        self.sparse_output = sparse_output

    def fit(self, X, y=None):
        if self.sparse_output:
            raise NotImplementedError("sparse output")
        if self.handle_unknown not in ("error", "ignore"):
            raise NotImplementedError(f"handle_unknown={self.handle_unknown!r}")
        if not isinstance(self.drop, str | None) or self.drop not in (None, "first", "if_binary"):
            raise NotImplementedError(f"drop={self.drop!r}")
        X = self._read(X)
        self.categories_ = [self._categories(j, column) for j, column in enumerate(X.T)]
        for column, categories in zip(X.T, self.categories_):
            self._codes(column, categories)  # Refuses values that the declared categories lack.
        return self

    def transform(self, X):
        blocks = []
        for column, categories in zip(self._read(X).T, self.categories_, strict=True):
            block = self._block(self._codes(column, categories), len(categories))
            blocks.append(block[:, self._dropped(categories) :])
        return np.hstack(blocks)

    def fit_transform(self, X, y=None):
        return self.fit(X).transform(X)

    def inverse_transform(self, X):
        widths = [len(categories) - self._dropped(categories) for categories in self.categories_]
        blocks = np.split(np.asarray(X), np.cumsum(widths)[:-1], axis=1)
        columns = [self._decode(*pair) for pair in zip(blocks, self.categories_)]
        alike = len({column.dtype.kind for column in columns}) == 1
        return np.column_stack(columns if alike else [c.astype(object) for c in columns])

    def _read(self, X):
        return np.asarray(X)

    def _categories(self, feature, column):
        if isinstance(self.categories, str):
            return np.array(list(dict.fromkeys(column.tolist())), dtype=column.dtype)
        return np.array(self.categories[feature])

    def _lookup(self, column, categories):
        """Each value's position among the categories, or -1."""
        position = {value: code for code, value in enumerate(categories.tolist())}
        return np.array([position.get(value, -1) for value in column.tolist()], dtype=int)

    def _codes(self, column, categories):
        codes = self._lookup(column, categories)
        if self.handle_unknown == "error" and (codes < 0).any():
            raise ValueError(f"unknown category {column[codes < 0][0]!r}")
        return codes

    def _block(self, codes, width):
        return (codes[:, None] == np.arange(width)).astype(float)

    def _dropped(self, categories):
        """How many leading columns the feature loses."""
        return int(self.drop == "first" or (self.drop == "if_binary" and len(categories) == 2))

    def _decode(self, block, categories):
        if self._dropped(categories):
            block = np.column_stack([~block.any(axis=1), block])
        values, known = categories[block.argmax(axis=1)], block.any(axis=1)
        return values if known.all() else np.where(known, values.astype(object), None)


def descending_one_hot_encoder(X, queries, *, handle_unknown="error"):
    """Compares each value with every category, largest first, and returns bytes."""
    if handle_unknown not in ("error", "ignore"):
        raise NotImplementedError(f"handle_unknown={handle_unknown!r}")
    blocks = []
    for seen, asked in zip(np.asarray(X).T.tolist(), np.asarray(queries).T.tolist(), strict=True):
        categories = sorted(set(seen), reverse=True)
        if handle_unknown == "error" and not set(asked) <= set(seen):
            raise ValueError("unknown category")
        blocks.append([[value == category for category in categories] for value in asked])
    return {"transform": np.hstack(blocks).astype(np.uint8)}
