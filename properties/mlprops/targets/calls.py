"""Write the Python lines that put one case to a target."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from string import Template
from typing import Any

from mlprops.engine.case import Case
from mlprops.engine.kind import Kind
from mlprops.engine.run import Lines, Scenario
from mlprops.engine.verdicts import NotApplicable
from mlprops.errors import CouldNotCheck, unknown


@dataclass(frozen=True)
class Signature:
    """A target as the worker describes it."""

    is_callable: bool
    is_class: bool
    takes: list[str]
    takes_anything: bool
    bound: dict[str, str]
    required: list[str]
    defaults: dict[str, str]
    fit_takes: list[str]
    methods: list[str]
    versions: dict[str, str]


class Calls:
    """Knows how one target wants to be called."""

    def __init__(self, kind: Kind, signature: Signature) -> None:
        self.kind, self.signature = kind, signature
        self.is_class = signature.is_class
        self.is_adapter = kind.has_model and not self.is_class
        """A function that stands in for a class, and so must return a dict of outputs."""
        self._data = [*kind.supplied, *(n for n, spec in kind.inputs.items() if not spec.optional)]
        self._by_position = not kind.has_model and not {*self._data} <= {*signature.takes}

    def takes(self, name: str) -> bool:
        """Whether the target accepts this parameter or optional input."""
        if self.is_class and name in self.kind.inputs and name in self.signature.fit_takes:
            return True
        return name in self.signature.takes or self.signature.takes_anything

    def verify(self, fixed: Iterable[str]) -> None:
        """Refuse a target that we have no way to call."""
        signature, kind = self.signature, self.kind
        if not signature.is_callable:
            raise CouldNotCheck("It is neither a class nor a function.")
        if self.is_class and not kind.has_model:
            raise CouldNotCheck(f"A {kind.name} is a function, and this is a class.")
        if self.is_class and kind.is_fitted and "fit" not in signature.methods:
            raise CouldNotCheck(f"It has no fit method. Wrap it: `mlprops adapter {kind.name}`.")
        known = [*kind.supplied, *kind.inputs, *kind.parameters, *fixed]
        for name in signature.required[len(self._data) if self._by_position else 0 :]:
            if name not in known:
                problem = unknown(f"{kind.name} input or parameter", name, known)
                raise CouldNotCheck(f"{problem} Or give it a value with --param {name}=VALUE.")

    def lines(self, case: Case, scenario: Scenario) -> Lines:
        kind = self.kind
        if scenario.needs_model and not self.is_class:
            raise NotApplicable("a class, since this is about state")
        keys = [key for key in kind.outputs if scenario.only is None or key in scenario.only]
        stacked = (
            self.is_adapter
            and "queries" in case.inputs
            and self.takes("queries")
            and any(kind.outputs[key].on_training_rows for key in keys)
        )
        call = self._call(case, stacked)
        if self.is_class:
            outputs = {key: kind.outputs[key].code for key in keys} | dict(scenario.outputs)
            setup, use = kind.steps, [code for code in outputs.values() if "(" in code]
        else:
            outputs = {"result": "result"}
            setup, use = ("result = $target",) if self.is_adapter else kind.steps, [call]
        data = self._fit_arguments(case.inputs)
        use = [code.replace("$data", data) for code in use]
        blanks = {
            "target": call,
            "data": data,
            "other_data": _renamed(
                self._fit_arguments([*case.inputs, *scenario.other]), scenario.other
            ),
            "use_other": "\n".join(_renamed(code, scenario.other) for code in use),
            "try_other": _renamed(_tried(outputs.values()), scenario.other),
        }

        def filled(templates: Iterable[str]) -> list[str]:
            expanded = (t for each in templates for t in (setup if each == "$setup" else [each]))
            return [Template(template).safe_substitute(blanks) for template in expanded]

        outputs = dict(zip(outputs, filled(outputs.values())))
        return Lines(filled(scenario.steps), outputs, filled(scenario.then), stacked)

    def _call(self, case: Case, stacked: bool) -> str:
        """The call that builds the model, or that does everything if the target is a function."""
        given = {name: name for name in self.kind.supplied}
        given |= {name: name for name in self.kind.inputs if name in case.inputs}
        if stacked:
            # An adapter fits and answers in one call, so the training rows go along as queries.
            given["queries"] = "np.concatenate([queries, X])"
        if self.is_class:
            given = {n: n for n in given if n in self.kind.parameters}
        by_position = [given.pop(name) for name in self._data] if self._by_position else []
        for name, value in case.params.items():
            if repr(value) != self.signature.defaults.get(name):
                given.setdefault(name, repr(value))
        for name in self.signature.required:
            if name in self.kind.inputs and name not in by_position:
                given.setdefault(name, "None")
        by_name = [f"{name}={code}" for name, code in given.items() if self.takes(name)]
        return f"target({', '.join(by_position + by_name)})"

    def _fit_arguments(self, given: Collection[str]) -> str:
        return ", ".join(
            f"{name}={name}" if spec.optional else name
            for name, spec in self.kind.inputs.items()
            if name in given and name != "queries" and name not in self.kind.parameters
        )


def _tried(codes: Iterable[str]) -> str:
    attempts = (f"with suppress(Exception): {code}" for code in codes)
    return "\n".join(["from contextlib import suppress", *attempts])


def _renamed(code: str, other: Mapping[str, Any]) -> str:
    """The same code on the other inputs: `X` becomes `other_X`."""
    for name in other:
        code = re.sub(rf"(?<![\w.']){name}(?![\w=])", f"other_{name}", code)
    return code
