"""A failing case as JSON that can be replayed, and as code that can be read."""

import pprint
import re
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.stress import Stress
from mlprops.options import literal
from mlprops.targets.worker.foreign import spelt_out

MOST_ENTRIES_SHOWN = 60
MOST_RUNS_SHOWN = 3


def save(fit: Fit, name: str) -> dict[str, Any]:
    case = fit.case
    calm = case.drawn
    return {
        "inputs": spelt_out(dict(case.inputs)),
        "dtypes": {key: _dtype(array) for key, array in case.inputs.items()},
        "parameters": spelt_out(dict(case.params)),
        "stress": asdict(case.stress) if case.stress else None,
        "code": list(_story(fit, name)),
        "replay": {
            "inputs": {key: [_dtype(a), a.tolist()] for key, a in calm.inputs.items()},
            "parameters": {key: repr(value) for key, value in calm.params.items()},
            "seed": case.seed,
        },
    }


def restore(saved: Mapping[str, Any]) -> tuple[Case, Stress | None]:
    """The calm case and its stress."""
    replay = saved["replay"]
    inputs = {key: np.array(values, dtype) for key, (dtype, values) in replay["inputs"].items()}
    params = {key: literal(text) for key, text in replay["parameters"].items()}
    stress = Stress(**saved["stress"]) if saved["stress"] else None
    return Case(inputs, params, seed=int(replay["seed"])), stress


def _dtype(array: Array) -> str:
    return "str" if array.dtype.kind == "U" else array.dtype.name


def family(fit: Fit) -> list[Fit]:
    """A fit and all that were derived from it, in the order in which they were made."""
    return [fit, *(each for child in fit.derived for each in family(child))]


def outputs_read(fit: Fit) -> dict[str, str]:
    """The outputs that the invariant looked at, each with the expression that gives it."""
    keys = {key.removesuffix("(X)") if fit.run.lines.stacked else key for key in fit.consulted}
    if fit.run.overwritten and not keys & fit.outputs.keys():
        # Any call that is given the array may be the one that overwrites it.
        keys |= {
            k for k, code in fit.run.sources.items() if any(n in code for n in fit.run.overwritten)
        }
    read = {
        key: code for key, code in fit.run.sources.items() if key in keys and key in fit.run.values
    }
    return read | {
        key: failure.step
        for key, failure in fit.run.failures.items()
        if key and not fit.bench.excuses(failure, fit.case) and not read
    }


def array_code(array: Array) -> str:
    dtype = "" if _dtype(array) in ("float64", "int64", "str") else f", dtype=np.{array.dtype}"
    text = pprint.pformat(array.tolist(), width=80, compact=True).replace("\n", "\n    ")
    return f"np.array({text}{dtype})"


def input_code(case: Case, name: str, array: Array) -> str:
    """An input as an exact expression: plain numbers and then the stress, where there is one."""
    stress, calm = case.stress, case.drawn.inputs.get(name)
    if not stress or stress.effect in ("", "own") or calm is None or calm.dtype.kind == "U":
        return array_code(array)
    is_stressed = calm is not array and np.array_equal(stress.apply(calm), array)
    return stress.code(array_code(calm), calm.shape[-1]) if is_stressed else array_code(array)


def on_copies(fit: Fit, lines: list[str]) -> list[str]:
    """If the target overwrites its inputs it gets copies, as it did when it was checked."""
    steps = "\n".join(lines)
    for name in fit.run.overwritten:
        # As a variable: not in a quoted key, nor as a keyword or the left side of an assignment.
        steps = re.sub(rf"(?<![\w.']){name}(?![\w=]| =|\)')", f"{name}.copy()", steps)
    return steps.splitlines()


def used_inputs(fit: Fit, lines: list[str]) -> dict[str, Array]:
    words = set(re.findall(r"\w+", " ".join(lines)))
    return {name: array for name, array in fit.run.inputs.items() if name in words}


def _story(fit: Fit, name: str) -> Iterator[str]:
    """The lines that were run, each run showing only the inputs that are new."""
    shown: dict[str, Array] = {}
    runs = [each for each in family(fit) if not each.is_oracle]
    runs = [each for each in runs if outputs_read(each) or each.run.failures] or runs[:1]
    for number, each in enumerate(runs[:MOST_RUNS_SHOWN]):
        steps = _steps_shown(each)
        if number:
            yield "# and then"
        for key, array in used_inputs(each, steps).items():
            if (
                key in shown
                and np.array_equal(shown[key], array)
                and shown[key].dtype == array.dtype
            ):
                continue
            shown[key] = array
            if array.size > MOST_ENTRIES_SHOWN:
                yield f"{key} = ...  # {_dtype(array)}, shape {array.shape}; in the script"
            else:
                yield from f"{key} = {input_code(each.case, key, array)}".splitlines()
        for step in steps:
            yield re.sub(r"(?<== )target\(|^target\(", lambda _: f"{name}(", step)
    if len(runs) > MOST_RUNS_SHOWN:
        yield f"# and {len(runs) - MOST_RUNS_SHOWN} more runs"


def _steps_shown(fit: Fit) -> list[str]:
    """The steps, with a call for each output whose value mattered."""
    sources, lines = outputs_read(fit), fit.run.lines
    calls = [
        f"model.{key}" if sources[key].startswith("{") else sources[key]  # A dict of its fields.
        for key in [key for key in sources if key in fit.read] or sources
        if not sources[key].startswith("result")
    ]
    steps = re.sub(r"(?m)^(class .*:)(\n .*)+", r"\1 ...  # In the script.", "\n".join(lines.steps))
    return "\n".join([steps, *calls, *lines.then]).splitlines()
