"""A case: the data and parameters that one run of a target is given."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from mlprops.engine.verdicts import NotApplicable

if TYPE_CHECKING:
    from mlprops.engine.stress import Stress

Array = NDArray[Any]


@dataclass(frozen=True)
class Input:
    """One array that a kind takes."""

    name: str
    axes: tuple[str, ...]
    """Inputs that share an axis lose the same entries in shrinking. An array may have fewer."""
    space: str = ""
    """Inputs that share a space are stressed together: `features`, `targets` or `labels`."""
    optional: bool = False
    """Passed by keyword, and only to a target that takes it."""


@dataclass(frozen=True, eq=False)
class Case:
    """Inputs are also attributes: `case.X`, `case.y`, `case.queries`."""

    inputs: Mapping[str, Array]
    params: Mapping[str, Any] = field(default_factory=dict)
    """Every parameter whose value is known: passed to the target, declared or probed."""
    conventions: Mapping[str, str] = field(default_factory=dict)
    seed: int = 0
    """For targets that draw from NumPy's or Python's global generator."""
    stress: Stress | None = None
    calm: Case | None = None
    """The same case without its `stress`."""
    narrow: tuple[str, ...] = ()
    """The inputs that the stress has given another type than float64."""
    asked: set[str] = field(default_factory=set)
    """The parameters and conventions that were read, here or on a case derived from this one."""

    def __getattr__(self, name: str) -> Array:
        """An input. Narrow types are widened, so that an invariant's own arithmetic is safe."""
        if name.startswith("__") or name not in self.inputs:
            raise AttributeError(name)
        array = self.inputs[name]
        return array.astype(float) if name in self.narrow else array

    def typed_like(self, name: str, values: Array) -> Array:
        """New values for an input, in its narrow type again if that holds them exactly."""
        narrow = values.astype(self.inputs[name].dtype) if name in self.narrow else values
        return narrow if np.array_equal(narrow, values) else values

    def param(self, name: str) -> Any:
        self.asked.add(name)
        if name not in self.params:
            raise NotApplicable(f"the parameter {name}, or its value from --param {name}=VALUE")
        return self.params[name]

    def convention(self, name: str) -> str:
        self.asked.add(name)
        return self.conventions[name]

    @property
    def weights(self) -> Array:
        """`sample_weight`, or a one for each row of the first input."""
        if "sample_weight" in self.inputs:
            return self.sample_weight.astype(float)
        return np.ones(len(next(iter(self.inputs.values()))))

    @property
    def drawn(self) -> Case:
        """The case before any stress was applied. A user's own table came with its stress."""
        is_own = self.stress and self.stress.effect == "own"
        return replace(self, stress=None, calm=None) if is_own else self.calm or self

    @property
    def size(self) -> int:
        return sum(array.size for array in self.inputs.values())

    @property
    def is_large(self) -> bool:
        """Plain Python loops may be slow on it."""
        return self.size > 500 or any(array.shape[:1] > (100,) for array in self.inputs.values())
