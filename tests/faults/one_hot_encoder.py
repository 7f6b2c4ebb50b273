"""One-hot encoders with one mistake each."""

import numpy as np

from tests.variants.one_hot_encoder import FirstSeenOneHotEncoder

__all__ = [
    "IfBinaryDropsEverywhere",
    "IgnoresDeclaredCategories",
    "InverseForgetsDroppedCategory",
    "KeepsCategoriesOfEarlierFit",
    "MatchesNearbyNumbers",
    "RefusesWhatItShouldIgnore",
    "RelearnsCategoriesOnNewRows",
    "StoresCodesInOneByte",
    "TruncatesUnseenValues",
    "UnseenComesBackAsFirst",
    "UnseenGetsLastColumn",
]


class RelearnsCategoriesOnNewRows(FirstSeenOneHotEncoder):
    """Finds the categories anew in each batch, so the columns change meaning between calls."""

    def transform(self, X):
        fresh = FirstSeenOneHotEncoder(self.categories, self.drop, self.handle_unknown)
        return fresh.fit_transform(X)


class UnseenGetsLastColumn(FirstSeenOneHotEncoder):
    """Uses -1 for an unseen value and then indexes with it, which sets the last column."""

    def _block(self, codes, width):
        return np.eye(width)[codes]


class IgnoresDeclaredCategories(FirstSeenOneHotEncoder):
    """Accepts `categories` but makes columns only for the values in the training data."""

    def _categories(self, feature, column):
        return FirstSeenOneHotEncoder()._categories(feature, column)


class InverseForgetsDroppedCategory(FirstSeenOneHotEncoder):
    """Subtle: with `drop`, the inverse reads a block of zeros as the first category it kept."""

    def _decode(self, block, categories):
        if self._dropped(categories) and block.shape[1]:
            return categories[1:][block.argmax(axis=1)]
        return super()._decode(block, categories)


class IfBinaryDropsEverywhere(FirstSeenOneHotEncoder):
    """Subtle: `drop="if_binary"` also drops a column from features with three or more values."""

    def _dropped(self, categories):
        return int(self.drop == "first" or (self.drop == "if_binary" and len(categories) >= 2))


class StoresCodesInOneByte(FirstSeenOneHotEncoder):
    """Subtle: keeps category numbers in an int8, which overflows past 128 categories."""

    def _block(self, codes, width):
        return super()._block(codes.astype(np.int8), width)


class MatchesNearbyNumbers(FirstSeenOneHotEncoder):
    """Subtle: matches floats with `isclose`, so distinct tiny or offset values share a column."""

    def _lookup(self, column, categories):
        if column.dtype.kind != "f":
            return super()._lookup(column, categories)
        close = np.isclose(column[:, None], categories.astype(float))
        return np.where(close.any(axis=1), close.argmax(axis=1), -1)


class TruncatesUnseenValues(FirstSeenOneHotEncoder):
    """Subtle: casts new values to the training type, so an unseen "ab" becomes the seen "a"."""

    def _lookup(self, column, categories):
        return super()._lookup(column.astype(categories.dtype), categories)


class KeepsCategoriesOfEarlierFit(FirstSeenOneHotEncoder):
    """Subtle: a second fit adds to the first fit's categories instead of replacing them."""

    def _categories(self, feature, column):
        earlier = getattr(self, "categories_", [])
        if feature < len(earlier) and earlier[feature].dtype.kind == column.dtype.kind:
            column = np.concatenate([earlier[feature], column])
        return super()._categories(feature, column)


class UnseenComesBackAsFirst(FirstSeenOneHotEncoder):
    """Subtle: inverts with `argmax`, which takes a block of zeros for the first category."""

    def _decode(self, block, categories):
        if self._dropped(categories):
            return super()._decode(block, categories)
        return categories[block.argmax(axis=1)]


class RefusesWhatItShouldIgnore(FirstSeenOneHotEncoder):
    """Blatant: takes `handle_unknown`, and refuses an unseen value whatever it says."""

    def _lookup(self, column, categories):
        return np.array([categories.tolist().index(value) for value in column.tolist()])
