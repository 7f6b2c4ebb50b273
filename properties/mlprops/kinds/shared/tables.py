"""The inputs of a kind that learns from a table, and what makes a table degenerate."""

import numpy as np

from mlprops.engine.case import Array, Case, Input
from mlprops.engine.kind import Parameter

TABLE = Input("X", ("rows", "columns"), "features")
QUERIES = Input("queries", ("queries", "columns"), "features")
LABELS = Input("y", ("rows",), "labels")
TARGETS = Input("y", ("rows",), "targets")
WEIGHTS = Input("sample_weight", ("rows",), optional=True)

RANDOM_STATE = Parameter("random_state", 0, (0, 1, 42, 2024))

# A query is far once it lies this many widths of the table away.
FAR = 16


def is_degenerate(case: Case) -> bool:
    """Constant or collinear columns, too few rows, or queries far from the data."""
    X = case.X[case.weights > 0]
    width = np.ptp(X, axis=0)
    if len(X) <= X.shape[1] or not width.all():
        return True
    if "queries" in case.inputs and (abs(case.queries - X[0]) > FAR * np.maximum(width, 1)).any():
        return True
    return bool(np.linalg.matrix_rank(centred(X) / width, rtol=1e-6) < X.shape[1])


def centred(X: Array, rows: Array | None = None) -> Array:
    """`rows`, or `X` itself, less the mean of `X`. An offset cancels before anything is rounded."""
    return np.asarray(((X if rows is None else rows) - X[0]) - (X - X[0]).mean(axis=0))


def repeated(array: Array, weights: Array) -> Array:
    """Each row as many times as its whole weight says."""
    return np.repeat(array, weights.astype(int), axis=0)
