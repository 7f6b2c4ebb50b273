"""Accuracies with one mistake each."""

import numpy as np

from tests.variants.accuracy import matches, score

__all__ = [
    "count_ignores_weights",
    "divides_weights_by_row_count",
    "drops_last_partial_batch",
    "encodes_each_side_apart",
    "matches_nearby_labels",
    "truncates_long_labels",
]


def encodes_each_side_apart(y_true, y_pred, *, normalize=True, sample_weight=None):
    """Numbers the true and the predicted labels separately, so a number means two things."""
    true, pred = (np.unique(y, return_inverse=True)[1] for y in (y_true, y_pred))
    return score(matches(true, pred), normalize, sample_weight)


def divides_weights_by_row_count(y_true, y_pred, *, normalize=True, sample_weight=None):
    """Divides the weight of the matches by the number of rows instead of the total weight."""
    right = score(matches(y_true, y_pred), False, sample_weight)
    return right / len(y_true) if normalize else right


def count_ignores_weights(y_true, y_pred, *, normalize=True, sample_weight=None):
    """Subtle: with `normalize=False`, it counts the matches and forgets their weights."""
    return score(matches(y_true, y_pred), normalize, sample_weight if normalize else None)


def matches_nearby_labels(y_true, y_pred, *, normalize=True, sample_weight=None):
    """Subtle: compares numbers with `isclose`, so large neighbouring labels count as the same."""
    true, pred = (np.reshape(y, (len(y), -1)) for y in (y_true, y_pred))
    if true.dtype.kind in "iuf" and pred.dtype.kind in "iuf":
        return score(np.isclose(true, pred).all(axis=1), normalize, sample_weight)
    return score(matches(true, pred), normalize, sample_weight)


def drops_last_partial_batch(y_true, y_pred, *, normalize=True, sample_weight=None):
    """Subtle: past 128 rows it works in batches of 128, and skips the rows left over."""
    hits = np.array(matches(y_true, y_pred))
    if len(hits) > 128:
        hits[len(hits) // 128 * 128 :] = False
    return score(hits, normalize, sample_weight)


def truncates_long_labels(y_true, y_pred, *, normalize=True, sample_weight=None):
    """Subtle: stores strings in 32 characters, so that long labels which begin alike match."""
    true, pred = (y.astype("U32") if y.dtype.kind == "U" else y for y in (y_true, y_pred))
    return score(matches(true, pred), normalize, sample_weight)
