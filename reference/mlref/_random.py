"""Turn a `random_state` into a generator of our own, so that the global one is never touched."""

from typing import Any

import numpy as np


def generator(random_state: Any) -> np.random.Generator:
    """`random_state` is None, a seed, or either of NumPy's sorts of generator."""
    if isinstance(random_state, np.random.RandomState):
        random_state = random_state.randint(2**31)
    try:
        return np.random.default_rng(random_state)
    except (TypeError, ValueError):
        message = f"random_state must be None, a seed or a generator; got {random_state!r}."
        raise ValueError(message) from None
