"""Reduce a failing case directly: fewer rows and columns, default parameters, simpler numbers."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

import numpy as np

from mlprops.engine.case import Array, Case
from mlprops.engine.kind import Kind

# Trying entries one at a time is only worth the calls on a case that a person could read.
READABLE = 40


class OutOfCalls(Exception):
    """Raised by `still_fails` to stop shrinking."""


class Shrinker:
    def __init__(
        self, kind: Kind, case: Case, still_fails: Callable[[Case], bool], fixed: Collection[str]
    ) -> None:
        self.kind, self.case, self.still_fails, self.fixed = kind, case, still_fails, fixed

    def smallest(self, keep_values: bool) -> Case:
        """With `keep_values`, what is left is still made of the user's own rows."""
        try:
            before = None
            while before is not self.case:
                before = self.case
                self._simplify_parameters()
                for axis in sorted(self.kind.sizes(self.case.inputs), key="rows".__eq__):
                    self._shorten(axis)
                if not keep_values:
                    self._simplify_arrays()
                if not keep_values and before is self.case:
                    self._simplify_entries()
        except OutOfCalls:
            pass
        return self.case

    def _attempt(self, candidate: Case) -> bool:
        if failed := self.still_fails(candidate):
            self.case = candidate
        return failed

    def _attempt_inputs(self, **arrays: Array) -> bool:
        if all(np.array_equal(array, self.case.inputs[name]) for name, array in arrays.items()):
            return False
        return self._attempt(replace(self.case, inputs={**self.case.inputs, **arrays}))

    def _simplify_parameters(self) -> None:
        for name in [name for name in self.case.inputs if self.kind.inputs[name].optional]:
            rest = {other: array for other, array in self.case.inputs.items() if other != name}
            self._attempt(replace(self.case, inputs=rest))
        for name, parameter in self.kind.parameters.items():
            value = self.case.params.get(name)
            if name in self.fixed or name not in self.case.params:
                continue
            simpler = []
            if type(value) is int and not parameter.values:  # A count, which holds rows in place.
                simpler = sorted(n for n in {1, 2, value // 2, value - 1} if 0 < n < value)
            is_smaller_count = (
                type(value) is type(parameter.default) is int and not parameter.values
            )
            if value != parameter.default and not is_smaller_count:
                simpler.insert(0, parameter.default)
            any(
                self._attempt(replace(self.case, params={**self.case.params, name: v}))
                for v in simpler
            )

    def _shorten(self, axis: str) -> None:
        """Drop runs of entries, halving the length of a run whenever none can go."""
        if not any(axis in self.kind.inputs[name].axes for name in self.case.inputs):
            return
        length = self.kind.sizes(self.case.inputs)[axis]
        run = (length + 1) // 2
        while run and length > 1:
            # A case that must stay large would spend every call here; try only its two ends.
            starts = range(0, length, run) if length <= READABLE or length <= 8 * run else [0]
            for start in reversed(starts):
                kept = np.r_[:start, min(start + run, length) : length]
                if len(kept) and self._attempt(self._keeping(axis, kept)):
                    length = len(kept)
            run = min(run, length) // 2

    def _keeping(self, axis: str, kept: Array) -> Case:
        inputs, params = dict(self.case.inputs), dict(self.case.params)
        for name, array in inputs.items():
            axes = self.kind.inputs[name].axes[: array.ndim]
            if axis in axes:
                inputs[name] = array.take(kept, axes.index(axis))
        for name, parameter in self.kind.parameters.items():
            if parameter.axis == axis and isinstance(params.get(name), list):
                params[name] = [params[name][i] for i in kept if i < len(params[name])]
        return replace(self.case, inputs=inputs, params=params)

    def _simplify_arrays(self) -> None:
        """Simplify all the inputs of a space alike, so that equal values stay equal."""
        for space in dict.fromkeys(self.kind.inputs[name].space for name in self.case.inputs):
            names = self.kind.in_space(space, self.case.inputs)
            arrays = [self.case.inputs[name] for name in names]
            for simpler in _simpler_arrays(arrays, are_labels=space == "labels"):
                if self._attempt_inputs(**dict(zip(names, simpler))):
                    break

    def _simplify_entries(self) -> None:
        for name, array in self.case.inputs.items():
            if array.dtype.kind == "f" and array.size <= READABLE:
                for index in np.ndindex(array.shape):
                    value = float(array[index])
                    for simpler in dict.fromkeys(
                        [0.0, 1.0, float(int(value / 2)), float(int(value))]
                    ):
                        changed = self.case.inputs[name].copy()
                        changed[index] = simpler
                        if simpler == value or self._attempt_inputs(**{name: changed}):
                            break


def _simpler_arrays(arrays: list[Array], are_labels: bool) -> Iterator[list[Array]]:
    if len({array.dtype.kind == "U" for array in arrays}) > 1:
        return
    values = np.unique(np.concatenate([array.ravel() for array in arrays]))
    ranks = [np.asarray(np.searchsorted(values, array)) for array in arrays]
    if are_labels:
        yield ranks
    elif values.dtype.kind == "f":
        if len(values) > 2:
            yield [np.asarray(rank >= len(values) // 2, float) for rank in ranks]
        yield [rank.astype(float) for rank in ranks]
        yield [np.asarray(np.round(array) + 0.0) for array in arrays]
