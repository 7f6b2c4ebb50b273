"""What a kind expects of each output, and how a target's answer is brought into that form."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mlprops.engine.case import Array, Case
from mlprops.engine.verdicts import Violation


@dataclass(frozen=True)
class Output:
    """One thing that a target may expose."""

    key: str
    code: str
    """How to get it from a class."""
    axes: tuple[str, ...] | Callable[[Case], tuple[str | int, ...]] = ()
    """An axis that no input has takes its size from the first output that has it."""
    labels: bool = False
    """It holds labels or categories, which need not be numbers."""
    finite: bool | Callable[[Any], bool] = True
    """Whether it has to be finite; a function of the `Fit` where that depends on the case."""
    parse: Callable[[Any, Case], Any] | None = None
    """For what is not one array: returns it in a tidy form, or raises if it is malformed."""
    for_adapters: bool = True
    latitude: Callable[[Any], Any] | None = None
    """Where the answer is unique: how far two right answers may differ. See `Kind.unique`."""
    signless: bool = False
    given_the_model: bool = False

    @property
    def on_training_rows(self) -> bool:
        return self.key.endswith("(X)")


def attribute(name: str, *axes: str, **details: Any) -> Output:
    """A fitted attribute."""
    return replace(Output(name, f"model.{name}", axes), **details)


def method(name: str, *axes: str, training: bool = True, **details: Any) -> list[Output]:
    """A method's answer on the queries, as `name`, and on the training rows, as `name(X)`."""
    output = replace(Output(name, f"model.{name}(queries)", ("queries", *axes)), **details)
    on_X = replace(
        output, key=f"{name}(X)", code=output.code.replace("queries", "X"), for_adapters=False
    )
    return [output, on_X] if training else [output]


def arrays_in(value: Any) -> Iterator[Array]:
    """Every array in an output, however it is nested."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, (list, tuple)):
        for item in value:
            yield from arrays_in(item)
    else:
        yield np.asarray(value)


def as_array(value: Any, labels: bool = False) -> Array:
    """An array of float64, or of labels."""
    try:
        array = np.asarray(value)
        if labels and array.dtype.kind == "U" and not isinstance(value, np.ndarray):
            array = np.array(value, dtype=object)  # Or numbers among strings would become strings.
        if array.dtype.kind == "c" and not array.imag.any():
            array = array.real
        if labels or array.dtype.kind in "biuf":
            return array if labels else array.astype(float)
    except ValueError:
        pass
    raise Violation(f"is not an array of real numbers: {' '.join(repr(value).split())[:80]}")


def shaped(array: Array, axes: tuple[str | int, ...], sizes: dict[str, int]) -> Array:
    """`array` with exactly these axes. Axes of length one may be missing or extra."""
    wanted = [axis if isinstance(axis, int) else sizes.get(axis, -1) for axis in axes]
    if array.ndim == len(wanted):
        shape = [size if want < 0 else want for size, want in zip(array.shape, wanted)]
    else:
        known = int(np.prod([want for want in wanted if want > 0]))
        shape = [array.size // known if want < 0 else want for want in wanted]
    if [size for size in shape if size != 1] != [size for size in array.shape if size != 1]:
        expected = ", ".join(str(axis if want < 0 else want) for axis, want in zip(axes, wanted))
        raise Violation(f"has shape {array.shape}, expected ({expected})")
    sizes.update((axis, size) for axis, size in zip(axes, shape) if isinstance(axis, str))
    return array.reshape(shape)


def read(
    outputs: Mapping[str, Output],
    values: Mapping[str, Any],
    case: Case,
    sizes: dict[str, int],
    stacked: bool,
) -> dict[str, Any]:
    """Every value in its expected form, or else the `Violation` that says why it has none."""
    found: dict[str, Any] = {}
    if stacked:
        sizes = {**sizes, "queries": sizes["queries"] + sizes["rows"]}
    for key, output in outputs.items():
        if key not in values or (values[key] is None and key.endswith("_")):
            continue
        axes = output.axes(case) if callable(output.axes) else output.axes
        if output.on_training_rows:
            axes = tuple("rows" if axis == "queries" else axis for axis in axes)
        try:
            if output.parse:
                found[key] = output.parse(values[key], case)
            else:
                found[key] = shaped(as_array(values[key], output.labels), axes, sizes)
        except Violation as violation:
            found[key] = Violation(f"{key} {violation}")
        except (TypeError, ValueError, LookupError, AttributeError):
            found[key] = Violation(
                f"{key} is malformed: {' '.join(repr(values[key]).split())[:80]}"
            )
        else:
            if stacked and "queries" in axes:
                parts = np.split(found[key], [len(case.queries)], axis=axes.index("queries"))
                found[key] = parts[0]
                if f"{key}(X)" in outputs:
                    found[f"{key}(X)"] = parts[1]
    return found
