"""Put together the scores that a metric gives to several outputs."""

from typing import Any

import numpy as np

from mlref._checks import Array, check_option


def combine(scores: Array, multioutput: Any) -> Any:
    """All the scores for `"raw_values"`; otherwise their mean, which a list weights."""
    if isinstance(multioutput, str):
        check_option("multioutput", multioutput, "uniform_average", "raw_values")
        return scores if multioutput == "raw_values" else float(scores.mean())
    weights = np.asarray(multioutput, float)
    if weights.shape != scores.shape or not (weights >= 0).all() or not 0 < weights.sum() < np.inf:
        raise ValueError(f"multioutput must give a weight to each of {len(scores)} outputs.")
    return float(np.average(scores, weights=weights))
