"""Ordinal encoders with one mistake each."""

import numpy as np

from tests.variants.ordinal_encoder import FirstSeenOrdinalEncoder

__all__ = [
    "ComparesInSinglePrecision",
    "IgnoresUnknownValue",
    "InverseAssumesSortedCategories",
    "KeepsCategoriesOfEarlierFit",
    "RelearnsCategoriesOnNewRows",
    "SortsDeclaredCategories",
    "StoresCodesInOneByte",
    "StripsWords",
    "UnseenTakesNeighboursCode",
]


class RelearnsCategoriesOnNewRows(FirstSeenOrdinalEncoder):
    """Numbers the categories anew in each batch, so a code changes meaning between calls."""

    def transform(self, X):
        fresh = FirstSeenOrdinalEncoder(self.categories, self.handle_unknown, self.unknown_value)
        return fresh.fit_transform(X)


class SortsDeclaredCategories(FirstSeenOrdinalEncoder):
    """Sorts the categories that it is given, so low, medium, high becomes high, low, medium."""

    def _categories(self, feature, column):
        categories = super()._categories(feature, column)
        return categories if isinstance(self.categories, str) else np.sort(categories)


class InverseAssumesSortedCategories(FirstSeenOrdinalEncoder):
    """Decodes with the categories in sorted order, which is not the order that it encoded with."""

    def _decode(self, codes, categories):
        return super()._decode(codes, np.sort(categories))


class IgnoresUnknownValue(FirstSeenOrdinalEncoder):
    """Subtle: gives unseen values -1, whatever `unknown_value` asks for."""

    def _unknown(self):
        return -1


class UnseenTakesNeighboursCode(FirstSeenOrdinalEncoder):
    """Subtle: trusts a binary search without checking it, so an unseen value gets a real code."""

    def _lookup(self, column, categories):
        order = np.argsort(categories)
        return order[np.searchsorted(categories[order], column).clip(max=len(order) - 1)]


class StoresCodesInOneByte(FirstSeenOrdinalEncoder):
    """Subtle: keeps codes in a uint8, so past 256 categories they wrap round and repeat."""

    def _lookup(self, column, categories):
        codes = super()._lookup(column, categories)
        return np.where(codes < 0, codes, codes.astype(np.uint8))


class ComparesInSinglePrecision(FirstSeenOrdinalEncoder):
    """Subtle: looks numbers up as float32, where large neighbouring values become one."""

    def _lookup(self, column, categories):
        if column.dtype.kind in "iuf" and categories.dtype.kind in "iuf":
            column, categories = column.astype(np.float32), categories.astype(np.float32)
        return super()._lookup(column, categories)


class KeepsCategoriesOfEarlierFit(FirstSeenOrdinalEncoder):
    """Subtle: adds to the categories that it already has, so a second fit keeps the first's."""

    def _categories(self, feature, column):
        earlier = getattr(self, "categories_", [])
        if feature < len(earlier):
            column = np.concatenate([earlier[feature], column])
        return super()._categories(feature, column)


class StripsWords(FirstSeenOrdinalEncoder):
    """Subtle: strips the spaces from a word before looking it up, which merges categories."""

    def _lookup(self, column, categories):
        if column.dtype.kind == "U":
            column, categories = np.char.strip(column), np.char.strip(categories)
        return super()._lookup(column, categories)
