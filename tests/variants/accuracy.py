"""Correct accuracies that add up the matching rows, or count pairs of labels."""

from collections import Counter
from math import fsum

import numpy as np

__all__ = ["confusion_accuracy_score", "summed_accuracy_score"]


def label_rows(y):
    """A tuple of Python values for each row, so that a column reads the same as a vector."""
    return [tuple(row) for row in np.reshape(y, (len(y), -1)).tolist()]


def matches(y_true, y_pred):
    return [a == b for a, b in zip(label_rows(y_true), label_rows(y_pred), strict=True)]


def score(hits, normalize, sample_weight):
    """The weight of the rows that match, or its share of the total."""
    weights = [1.0] * len(hits) if sample_weight is None else np.asarray(sample_weight).tolist()
    right = fsum(weight for weight, hit in zip(weights, hits, strict=True) if hit)
    if not normalize:
        return right
    if not fsum(weights):
        raise ValueError("the weights sum to zero")
    return right / fsum(weights)


def summed_accuracy_score(y_true, y_pred, *, normalize=True, sample_weight=None):
    """Compares the rows one by one, and adds their weights without rounding on the way."""
    return score(matches(y_true, y_pred), normalize, sample_weight)


def confusion_accuracy_score(y_true, y_pred):
    """Divides the diagonal of the confusion table by its total; no weights."""
    true, pred = (map(tuple, np.reshape(y, (len(y), -1)).tolist()) for y in (y_true, y_pred))
    table = Counter(zip(true, pred, strict=True))
    return {"score": sum(count for (a, b), count in table.items() if a == b) / table.total()}
