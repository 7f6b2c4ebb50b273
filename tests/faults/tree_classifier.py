"""Classification trees with one mistake each."""

from tests.variants.tree_classifier import BreadthFirstTreeClassifier

__all__ = [
    "CallsNearlyPurePure",
    "CapsDepthAtThirtyTwo",
    "ChecksOnlyLeftLeafSize",
    "GrowsOneLevelTooDeep",
    "IgnoresChildSizes",
    "NeedsOneRowMoreToSplit",
    "PredictsWithStrictComparison",
    "SplitsByGiniForEntropy",
    "StopsWithoutImmediateGain",
    "ThinsOutThresholds",
]


class IgnoresChildSizes(BreadthFirstTreeClassifier):
    """Adds the children's impurities without weighting by size, which favours tiny pure leaves."""

    def _cost(self, left, right):
        return self._impurity(left) + self._impurity(right)


class GrowsOneLevelTooDeep(BreadthFirstTreeClassifier):
    """Still splits the nodes at `max_depth`, so the tree ends up one level deeper than allowed."""

    def _may_split(self, counts, depth):
        return super()._may_split(counts, depth - 1)


class PredictsWithStrictComparison(BreadthFirstTreeClassifier):
    """Trains with `<=` but predicts with `<`, so a value on a threshold goes the wrong way."""

    def _goes_left(self, values, thresholds):
        return values < thresholds


class ChecksOnlyLeftLeafSize(BreadthFirstTreeClassifier):
    """Applies `min_samples_leaf` to the left child and forgets the right one."""

    def _large_enough(self, n_left, n_right):
        return n_left >= self._least_leaf


class NeedsOneRowMoreToSplit(BreadthFirstTreeClassifier):
    """Subtle: refuses to split a node that has exactly `min_samples_split` rows."""

    def _may_split(self, counts, depth):
        return counts.sum() > self._least_split and super()._may_split(counts, depth)


class SplitsByGiniForEntropy(BreadthFirstTreeClassifier):
    """Subtle: chooses splits by Gini impurity even with `criterion="entropy"`."""

    def _cost(self, left, right):
        return BreadthFirstTreeClassifier(criterion="gini")._cost(left, right)


class StopsWithoutImmediateGain(BreadthFirstTreeClassifier):
    """Subtle: gives up when no single split lowers the impurity, so it cannot learn XOR."""

    def _split(self, X, members, rng):
        split = super()._split(X, members, rng)
        if split is None:
            return None
        left, total = members[X[:, split[0]] <= split[1]].sum(axis=0), members.sum(axis=0)
        return None if (left * total.sum() == total * left.sum()).all() else split


class ThinsOutThresholds(BreadthFirstTreeClassifier):
    """Subtle: tries only every other threshold of a column with over 64, and can miss the best."""

    def _cuts(self, ordered):
        allowed = super()._cuts(ordered)
        return allowed & ((allowed.sum(axis=0) <= 64) | (allowed.cumsum(axis=0) % 2 == 1))


class CapsDepthAtThirtyTwo(BreadthFirstTreeClassifier):
    """Subtle: takes `max_depth=None` to mean 32, which only a lopsided tree ever reaches."""

    def _may_split(self, counts, depth):
        return depth < 32 and super()._may_split(counts, depth)


class CallsNearlyPurePure(BreadthFirstTreeClassifier):
    """Subtle: stops once 99% of a node's rows agree, so a rare class is never predicted."""

    def _may_split(self, counts, depth):
        return counts.max() < 0.99 * counts.sum() and super()._may_split(counts, depth)
