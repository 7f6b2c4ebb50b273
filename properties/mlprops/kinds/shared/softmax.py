"""Probabilities in logarithms, where they neither overflow nor underflow."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit


def log_softmax(scores: Array) -> Array:
    """Log-probabilities, from scores with a column for each class."""
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return np.asarray(shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True)))


def log_probabilities_agree(fit: Fit) -> None:
    """`predict_log_proba` is the logarithm of `predict_proba`.

    It is often worked out separately, to spare the smallest probabilities from underflow.
    """
    shares, within = fit["predict_proba"], fit.iteration(1.0)
    got = np.exp(fit["predict_log_proba"])
    what = "exp(predict_log_proba)"
    expect.close(got, shares, within=within, what=what, where=np.isfinite(shares))
