"""The sizes that a train-test split is asked for, and what they allow."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import Any

import numpy as np

from mlprops.engine.case import Case

PARTS = ("train", "test")
SHARES = (0.25, 0.5, 0.75, 0.125, 0.2, 0.3, 0.1, 1 / 3, 0.9, 0.02)


def sizes(rng: np.random.Generator, n: int) -> dict[str, Any]:
    """`test_size`, `train_size` or both, for `n` rows."""
    first, second = (f"{part}_size" for part in (PARTS if rng.random() < 1 / 4 else PARTS[::-1]))
    sort = rng.choice(["one", "both", "shares of all"], p=[0.65, 0.27, 0.08])
    if sort == "shares of all":
        share = int(rng.integers(1, 16)) / 16 if n >= 16 else 0.5
        return {first: share, second: 1 - share}
    size = any_size(rng, n, n - 1)
    rest = n - size_limits(size, n)[1]
    if sort == "one" or rest < 1:
        return {first: size}
    return {first: size, second: rest if rng.random() < 1 / 3 else any_size(rng, n, rest)}


def any_size(rng: np.random.Generator, n: int, most: int) -> int | float:
    """A count, a usual share or any other, that means from one to `most` of `n` rows."""
    count = int(rng.integers(1, max(most, 1) + 1))
    share = round(rng.uniform(0, most / n), int(rng.choice([2, 3, 6])))
    options = [[1, most], [count], SHARES, SHARES, [share], [share]][rng.integers(6)]
    limits = {size: size_limits(size, n) for size in options}
    fitting = [size for size, (low, high) in limits.items() if low >= 1 and high <= most]
    return fitting[rng.integers(len(fitting))] if fitting else count


def is_exact(share: float) -> bool:
    """Whether its product with a number of rows is free of rounding."""
    return (share * 2**20).is_integer()


def size_limits(size: Any, n: int) -> tuple[int, int]:
    """The fewest and the most rows that a size may mean. In floats, 0.07 * 100 is over 7."""
    if isinstance(size, int):
        return size, size
    blur = 0 if is_exact(size) else n * np.finfo(float).eps
    return math.floor(size * n - blur), math.ceil(size * n + blur)


def asked(case: Case) -> dict[str, tuple[int, int]]:
    """The limits of each part whose size is given."""
    given = {part: case.params.get(f"{part}_size") for part in PARTS}
    return {part: size_limits(size, len(case.X)) for part, size in given.items() if size}


def shares_add_up_to_one(case: Case) -> bool:
    given: list[Any] = [case.params.get(f"{part}_size") for part in PARTS]
    return all(isinstance(size, float) and is_exact(size) for size in given) and sum(given) == 1


def as_shares(case: Case) -> Case:
    if case.convention("sizes") != "shares":
        return case
    counts = {name: size for name, size in case.params.items() if name.endswith("_size")}
    shares = {name: size / len(case.X) for name, size in counts.items() if isinstance(size, int)}
    return replace(case, params={**case.params, **shares})
