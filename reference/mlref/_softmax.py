"""Turn scores into probabilities, however large the scores."""

import numpy as np

from mlref._checks import Array


def log_softmax(scores: Array) -> Array:
    """Log-probabilities, from scores with a row for each class.

    The best score is taken off first and never added back, since beside a huge score the
    normaliser would be lost to rounding.
    """
    shifted = scores - scores.max(axis=0)
    shifted -= np.log(np.exp(shifted).sum(axis=0))
    return np.asarray(shifted)
