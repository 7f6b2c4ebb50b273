"""Run cases on one target, and judge invariants on what comes back."""

import copy
import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from mlprops.engine import expect, generate
from mlprops.engine.case import Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Invariant, Kind
from mlprops.engine.losses import Toll
from mlprops.engine.outputs import read
from mlprops.engine.run import Failure, Scenario
from mlprops.engine.stress import Stress
from mlprops.engine.verdicts import Declined, NotApplicable, Skip, Violation
from mlprops.errors import CouldNotCheck
from mlprops.targets.target import Target

RECURRENCES = 15
"""Two runs of a random target differ in the same way this often with a chance below 4**-15."""


@dataclass(frozen=True)
class Outcome:
    status: Literal["held", "violated", "declined", "skipped", "not-applicable", "broken"]
    detail: str = ""
    violation: Violation | None = None

    @property
    def symptom(self) -> str:
        """The failure without its numbers, by which shrinking knows that it is still the same."""
        return " ".join(re.findall(r"[A-Za-z_]{2,}", re.split(r"[:,]", self.detail)[0]))


class Judge:
    """Holds what is known of a target's precision, conventions and unspoken parameters."""

    def __init__(
        self,
        kind: Kind,
        target: Target,
        fixed: Mapping[str, Any],
        oracle: Callable[[], Target],
        bound: Mapping[str, Any],
    ) -> None:
        self.kind, self.target, self.fixed = kind, target, fixed
        self.bound = bound
        """Parameters that the user has bound with `functools.partial`."""
        self.precision = "float64"
        self.conventions: dict[str, str] = {}
        self.inferred: list[str] = []
        """The conventions that were probed, and so could be mistaken if the target is broken."""
        self.unsupported: set[tuple[str, type]] = set()
        """Parameters, each with a type of value that the target does not take."""
        self.unspoken: dict[str, Any] = {}
        """The probed values of parameters that the target does not take."""
        self.is_slow = False
        """It takes so long on the cases that it finishes that a large one may run out of time."""
        self.toll = Toll()
        self._oracle = functools.cache(oracle)

    def assume(self, guess: Mapping[str, Any]) -> Self:
        self.conventions = {n: value for n, value in guess.items() if n in self.kind.conventions}
        self.unspoken = {n: value for n, value in guess.items() if n in self.kind.parameters}
        return self

    def under(self, convention: str, option: str) -> Self:
        """A judge of the same target that assumes one other convention."""
        return copy.copy(self).assume({**self.conventions, **self.unspoken, convention: option})

    def takes(self, name: str) -> bool:
        # `**kwargs` is no method, and a method called `bootstrap` is not that parameter.
        if name in self.kind.parameters or name in self.kind.inputs:
            return self.target.calls.takes(name)
        return name in self.target.signature.takes or name in self.target.signature.methods

    def prepared(self, calm: Case, stress: Stress | None = None) -> Case | None:
        """A case as this target is to see it, or None if it is not one for this target."""
        kind, takes = self.kind, self.target.calls.takes
        params = {n: value for n, value in calm.params.items() if takes(n) or n in self.fixed}
        inputs = {n: a for n, a in calm.inputs.items() if takes(n) or not kind.inputs[n].optional}
        defaults = self.target.signature.defaults
        for name, spec in kind.parameters.items():
            is_asked = spec.default_is_optional and name in params and name not in self.fixed
            if is_asked and repr(params[name]) == repr(spec.default) != defaults.get(name):
                return None
        case: Case | None
        case = Case(inputs, params | self.unspoken, self.conventions, calm.seed)
        for convention in kind.conventions.values():
            if convention.adapt:
                case = convention.adapt(case)
        if stress:
            constants = [name for name in case.params if name in self.fixed or not takes(name)]
            case = generate.stressed(case, stress, kind, constants)
        return case if case and kind.is_valid(case) else None

    def fit(self, case: Case, scenario: Scenario | None = None, *, attempt: int = 0) -> Fit:
        return self._fit(self.target, case, scenario or Scenario(), attempt)

    def _fit(self, target: Target, case: Case, scenario: Scenario, attempt: int) -> Fit:
        kind = self.kind
        run = target.run(case, scenario, attempt=attempt)
        found = read(kind.outputs, run.values, case, kind.sizes(case.inputs), run.lines.stacked)
        # Given narrow integers, NumPy and SciPy themselves often compute in float32.
        is_single = self.precision == "float32" or any(
            case.inputs[name].itemsize < 8 for name in case.narrow if name in case.inputs
        )
        eps = float(np.finfo(np.float32 if is_single else np.float64).eps)
        return Fit(case, run, found, kind.outputs, eps, self)

    def rerun(self, fit: Fit, scenario: Scenario, changes: dict[str, Any]) -> Fit:
        if failure := fit.run.failures.get(""):
            raise Declined if self.excuses(failure, fit.case) else Skip
        case = self._changed(fit.case, changes)
        others = replace(case, inputs={**case.inputs, **scenario.other})
        if "X" in scenario.other and "queries" in case.inputs:  # They may not fit the other table.
            others = replace(others, inputs={**others.inputs, "queries": others.inputs["X"]})
        if not self.kind.is_valid(case) or not self.kind.is_valid(others):
            raise Skip
        derived = self.fit(case, scenario, attempt=fit.run.attempt)
        derived.origin, derived.eps = fit, fit.eps
        fit.derived.append(derived)
        for key, failure in derived.run.failures.items():
            if failure.sort == "misused":  # The usual calls fit, so this is one of its extras.
                raise NotApplicable(f"the call {failure.step.rpartition(' = ')[2]}")
            if not self.excuses(failure, case) and not self.excuses(failure, others):
                if key and key in fit.run.failures:
                    raise Skip  # It fails on the original too, which `completes` reports.
                raise Violation(failure.text)
            if not key:
                raise Declined
        return derived

    def _changed(self, case: Case, changes: dict[str, Any]) -> Case:
        inputs, params = dict(case.inputs), dict(case.params)
        for name, value in changes.items():
            if name in self.kind.inputs and isinstance(value, np.ndarray):
                if self.kind.inputs[name].optional and not self.takes(name):
                    raise NotApplicable(name)
                inputs[name] = case.typed_like(name, value)
            elif name in self.kind.parameters:
                inputs.pop(name, None)
                if name in params and repr(params[name]) == repr(value):
                    continue
                if not self.takes(name):
                    raise NotApplicable(f"the parameter {name}")
                if name in self.fixed and value not in self.fixed[name]:
                    raise Skip
                params[name] = np.asarray(value).item() if isinstance(value, np.generic) else value
            elif name != "seed":
                inputs.pop(self.kind.inputs[name].name, None)
        return replace(case, inputs=inputs, params=params, seed=changes.get("seed", case.seed))

    def sklearn(self, fit: Fit) -> Fit:
        # It is told only what the kind defines: the target's own extras mean nothing to it.
        params = {name: fit.param(name) for name in self.kind.parameters}
        other = self._fit(self._oracle(), replace(fit.case, params=params), Scenario(), 0)
        other.is_oracle = True
        fit.derived.append(other)
        return other

    def excuses(self, failure: Failure, case: Case) -> bool:
        if failure.sort == "hung":
            return self.is_slow and case.is_large
        if any(
            name in case.params and type(case.params[name]) is sort
            for name, sort in self.unsupported
        ):
            return failure.sort in ("raised", "refused", "unsupported")
        return failure.sort == "unsupported" or (
            failure.sort == "refused" and self.kind.may_be_refused(case)
        )

    def outcome(self, invariant: Invariant, fit: Fit) -> Outcome:
        expect.tally.compared = False
        try:
            with np.errstate(all="ignore"):
                invariant.check(fit)
        except Violation as violation:
            return Outcome("violated", str(violation), violation)
        except Declined:
            return Outcome("declined")
        except NotApplicable as missing:
            return Outcome("not-applicable", str(missing))
        except Skip:
            pass
        except CouldNotCheck:
            raise
        except Exception as error:  # Our own fault, and so never the target's.
            return Outcome("broken", f"{type(error).__name__}: {error}")
        return Outcome("held" if expect.tally.compared else "skipped")

    def verdict(self, invariant: Invariant, case: Case) -> tuple[Outcome, Fit]:
        fit = self.fit(case)
        return self.outcome(invariant, fit), fit

    def recurs(self, invariant: Invariant, case: Case, outcome: Outcome) -> bool:
        """Whether a failure is the same on fresh runs, whatever the global generators hold."""
        fits = (self.fit(case, attempt=2 + number) for number in range(RECURRENCES))
        return all(self.outcome(invariant, fit).detail == outcome.detail for fit in fits)
