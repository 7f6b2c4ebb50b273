"""Subtract a mean without losing the digits that matter."""

from mlref._checks import Array


def centre(X: Array) -> tuple[Array, Array]:
    """The mean of the rows, and the rows less their mean.

    The first row is taken off before averaging. That cancels a large offset exactly, and leaves a
    constant column exactly zero, whereas the computed mean of 0.1, 0.1 and 0.1 is not 0.1.
    """
    centred = X - X[0]
    drift = centred.mean(axis=0)
    centred -= drift
    return X[0] + drift, centred
