"""Ways to make ordinary data extreme, without changing what the right answer looks like."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from mlprops.engine.case import Array

Effect = Literal["", "offset", "scale", "mixed", "squeeze", "own"]

# The largest exponents at which a careful implementation in float32 still succeeds.
SINGLE_PRECISION_LIMIT = {"offset": 4, "scale": 30, "mixed": 10, "squeeze": 10}


@dataclass(frozen=True)
class Stress:
    """An effect on the inputs of one space, then a cast.

    - `offset` adds `10**exponent`.
    - `scale` multiplies by `2**exponent`, which is exact; `mixed` does so to the first column only.
    - `squeeze` makes every other column the first plus `2**exponent` times itself.
    """

    effect: Effect = ""
    exponent: int = 0
    dtype: str = "float64"
    space: str = "features"

    def __post_init__(self) -> None:
        # Both are written into code, and may come from a saved report.
        if not isinstance(self.exponent, int) or self.dtype not in np.sctypeDict:
            raise ValueError(f"not a stress: {self!r}")

    def on(self, space: str) -> Self:
        return replace(self, space=space)

    def at(self, precision: str) -> Self:
        """The same stress, eased to what is fair at the target's precision."""
        if "float32" not in (precision, self.dtype) or self.effect not in SINGLE_PRECISION_LIMIT:
            return self
        limit = SINGLE_PRECISION_LIMIT[self.effect]
        return replace(self, exponent=max(-limit, min(limit, self.exponent)))

    @property
    def offset(self) -> float:
        return 10.0**self.exponent if self.effect == "offset" else 0.0

    @property
    def scale(self) -> float:
        """What the stress multiplies every length by."""
        return 2.0**self.exponent if self.effect == "scale" else 1.0

    def code(self, values: str, columns: int) -> str:
        """The stress as a Python expression, for readers and for `apply` alike."""
        power = f"2.0**{self.exponent}"
        squeezed = f"np.r_[np.ones((1, {columns})), {power} * np.eye({columns})[1:]]"
        code = {
            "offset": f"{values} + 1e{self.exponent}",
            "scale": f"{values} * {power}",
            "mixed": f"{values} * np.array([{power}] + [1] * {columns - 1})",
            "squeeze": f"{values} @ {squeezed}",
        }.get(self.effect, values)
        return code if self.dtype == "float64" else f"({code}).astype(np.{self.dtype})"

    def apply(self, values: Array) -> Array:
        code = self.code("values", values.shape[-1])
        return np.asarray(eval(code, {"np": np, "values": values.astype(float)}))

    def can_hold(self, values: Array) -> bool:
        """Whether the cast keeps these values."""
        if np.dtype(self.dtype).kind == "f":
            return True
        return np.array_equal(self.apply(values), replace(self, dtype="float64").apply(values))

    def __str__(self) -> str:
        effect = {
            "offset": f"an offset of 1e{self.exponent}",
            "scale": f"a scale of {2.0**self.exponent:.0e}",
            "mixed": f"one column {2.0**self.exponent:.0e} times the others",
            "squeeze": f"columns collinear to {2.0**self.exponent:.0e}",
            "own": "the table's own offsets and scales",
        }.get(self.effect, "")
        dtype = "" if self.dtype == "float64" else self.dtype
        text = " in ".join(filter(None, [effect.replace("e+", "e").replace("e0", "e"), dtype]))
        return text if self.space == "features" else f"{text} ({self.space})"


OFFSETS = (Stress("offset", 8), Stress("offset", 10), Stress("offset", 4, "float32"))
SCALES = (Stress("scale", -60), Stress("scale", 60), Stress("scale", -30, "float32"))
TYPES = (Stress(dtype="float32"), Stress(dtype="uint8"), Stress(dtype="int8"))
TIMESTAMPS = Stress("offset", 10, "int64")
MIXED = Stress("mixed", 24)
NEARLY_COLLINEAR = Stress("squeeze", -30)

USUAL = (*OFFSETS, *SCALES, MIXED, *TYPES, TIMESTAMPS)
"""In order of how telling they are: a finding shows the first under which it fails."""
