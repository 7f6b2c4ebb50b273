"""Prepare a table for a linear model: centre it, shrink it to a triangle, and find its rank."""

import numpy as np
from scipy.linalg import qr

from mlref._checks import Array

EPS = np.finfo(float).eps


def centred_columns(
    columns: Array, weights: Array, fit_intercept: bool = True
) -> tuple[Array, Array]:
    """The weighted means, and the columns less them; or without an intercept, zeros and a copy.

    `columns` is the table's transpose, along which sums run several times as fast. Taking off a
    row that counts first cancels a large offset exactly, and leaves a constant column exactly zero.
    """
    if not fit_intercept:
        return np.zeros(len(columns)), np.array(columns, order="C")
    anchor = columns[:, weights.argmax()]
    centred = np.subtract(columns, anchor[:, None], order="C")
    drift = centred @ weights / weights.sum()
    centred -= drift[:, None]
    return anchor + drift, centred


def triangle(columns: Array, weights: Array) -> Array:
    """R in √w X = QR: few rows, and the same inner products, found without squaring anything."""
    scaled = (columns * np.sqrt(weights)).T
    return np.asarray(qr(scaled, mode="raw", overwrite_a=True, check_finite=False)[1])


def rounding_noise(R: Array, mean: Array, weights: Array) -> Array:
    """For each column, the length of the error that storing it and factoring it may have left."""
    stored = np.sqrt(weights.sum()) * abs(mean)
    return np.asarray(EPS * (stored + 2 * max(len(weights), len(mean)) * np.hypot.reduce(R)))
