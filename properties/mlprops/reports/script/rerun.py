"""Stands in for the checker inside a reproduction script, into which it is copied."""

from __future__ import annotations

import contextlib
import random
import sys
from collections.abc import Callable
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from mlprops.engine.case import Case
from mlprops.engine.fit import Fit
from mlprops.engine.outputs import Output, read
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import Skip, Violation
from mlprops.targets.worker.wire import plain


class Rerun:
    """Makes, in order, the runs that the invariant asked for when it failed."""

    def __init__(
        self, runs: list[Any], outputs: list[Output], takes: list[str], eps: float
    ) -> None:
        self.runs, self.taken, self.eps = runs, takes, eps
        self.outputs = {output.key: output for output in outputs}
        self.pending: list[Any] = []

    def takes(self, name: str) -> bool:
        return name in self.taken

    def excuses(self, failure: object, case: Case) -> bool:
        return False

    def fit(self, case: Case, other: dict[str, Any]) -> Fit:
        if not self.pending:
            raise Skip  # It has got past the point at which it failed.
        run, sizes, stacked = self.pending.pop(0)
        np.random.seed(case.seed)
        random.seed(case.seed)
        lent = {name: array.copy() for name, array in {**case.inputs, **other}.items()}
        found = read(self.outputs, plain(run(**lent)), case, dict(sizes), stacked)
        ran: Any = SimpleNamespace(failures={}, warned=False, overwritten=lent)
        ran.lines = SimpleNamespace(stacked=stacked)
        return Fit(case, ran, found, self.outputs, self.eps, self)

    def rerun(self, fit: Fit, scenario: Scenario, changes: dict[str, Any]) -> Fit:
        inputs, params = dict(fit.case.inputs), dict(fit.case.params)
        for name, value in changes.items():
            inputs.pop(name, None)
            if isinstance(value, np.ndarray):
                inputs[name] = fit.case.typed_like(name, value)
            else:
                params[name] = value
        case = replace(
            fit.case, inputs=inputs, params=params, seed=changes.get("seed", fit.case.seed)
        )
        derived = self.fit(case, {f"other_{n}": array for n, array in scenario.other.items()})
        derived.origin = fit
        return derived

    def sklearn(self, fit: Fit) -> Fit:
        return self.fit(fit.case, {})

    def judge(self, invariant: Callable[[Fit], None], cases: list[Case], declines: Any) -> None:
        """Exit 1 if it fails. The cases differ only in their conventions, and any one will do."""
        violations = []
        for case in cases:
            self.pending = list(self.runs)
            try:
                with contextlib.suppress(Skip, *declines), np.errstate(all="ignore"):
                    invariant(self.fit(case, {}))
            except Violation as violation:
                violations.append(violation)
        if len(violations) == len(cases):
            sys.exit(f"Still wrong. {violations[0]}")
