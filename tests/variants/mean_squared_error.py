"""Correct mean squared errors that sum without rounding, or square the error's length."""

from math import fsum, hypot

import numpy as np

__all__ = ["length_mean_squared_error", "summed_mean_squared_error"]


def output_rows(y_true, y_pred):
    """A row for each output, of Python's numbers, which do not wrap."""
    true, pred = (np.reshape(y, (len(y), -1)).T.astype(object) for y in (y_true, y_pred))
    if true.shape != pred.shape:
        raise ValueError("y_true and y_pred differ in shape")
    return true, pred


def errors(y_true, y_pred):
    true, pred = output_rows(y_true, y_pred)
    return (true - pred).astype(float)


def row_weights(sample_weight, n):
    weights = np.ones(n) if sample_weight is None else np.asarray(sample_weight, dtype=float)
    if weights.shape != (n,) or (weights < 0).any() or not weights.any():
        raise ValueError("one non-negative weight a row is needed, and not all zero")
    return weights


def means(values, sample_weight):
    """Each output's weighted mean."""
    weights = row_weights(sample_weight, values.shape[1])
    return np.array([fsum(output * weights) for output in values]) / fsum(weights)


def combine(scores, multioutput):
    """Combine the outputs' scores as `multioutput` asks."""
    if not isinstance(multioutput, str):
        weights = row_weights(multioutput, len(scores))
        return float(np.average(scores[weights > 0], weights=weights[weights > 0]))
    if multioutput not in ("raw_values", "uniform_average"):
        raise NotImplementedError(f"multioutput={multioutput!r}")
    return scores if multioutput == "raw_values" else float(scores.mean())


def summed_mean_squared_error(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Subtracts with Python's numbers, and adds the squares without rounding on the way."""
    return combine(means(errors(y_true, y_pred) ** 2, sample_weight), multioutput)


def length_mean_squared_error(y_true, y_pred):
    """Squares the length of the vector of all errors; no weights, and outputs count equally."""
    true, pred = np.ravel(y_true).tolist(), np.ravel(y_pred).tolist()
    return {"score": hypot(*(a - b for a, b in zip(true, pred, strict=True))) ** 2 / len(true)}
