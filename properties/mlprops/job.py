"""One target's check: the user's options meet the kind, the cases and the worker."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import Any

from mlprops import known
from mlprops.engine import generate
from mlprops.engine.case import Case
from mlprops.engine.judge import Judge
from mlprops.engine.kind import Kind
from mlprops.engine.stress import Stress
from mlprops.engine.sweep import Mapper
from mlprops.engine.trial import Trial
from mlprops.engine.verdicts import GROUPS
from mlprops.errors import CouldNotCheck, unknown
from mlprops.options import Options, literal
from mlprops.reports import results
from mlprops.reports.model import Result, Verdict
from mlprops.targets.process import Pool
from mlprops.targets.source import Source
from mlprops.targets.target import Target


def verify_names(options: Options, kinds: Sequence[Kind]) -> None:
    """Each name in the options has to mean something to one of these kinds."""
    invariants = [name for kind in kinds for name in kind.invariants]
    for name in (*options.only, *options.skip, *(failure.invariant for failure in options.known)):
        if name not in (*GROUPS, *invariants):
            raise unknown("group or invariant", name, [*GROUPS, *invariants])
    for name, value in options.conventions.items():
        choices = [o for k in kinds if name in k.conventions for o in k.conventions[name].options]
        if not choices:
            raise unknown("convention", name, [each for kind in kinds for each in kind.conventions])
        if value not in choices:
            raise unknown(f"{name} convention", value, choices)
    parameters = [name for kind in kinds for name in kind.parameters]
    for name in options.fixed if len(kinds) > 1 else ():
        if name not in parameters:
            raise unknown("parameter of these kinds named", name, parameters)


class Job:
    def __init__(
        self,
        source: Source,
        kind: Kind,
        options: Options,
        pools: Mapping[str | None, Pool],
        *,
        is_alone: bool = True,
    ) -> None:
        self.source, self.kind, self.options, self.pools = source, kind, options, pools
        self.fixed = {
            name: [self._as_the_kind_has_it(name, value) for value in values]
            for name, values in options.fixed.items()
            if is_alone or name in kind.parameters
        }
        self.case_count = options.budget.cases * (kind.repeats if options.data is None else 1)
        self.has_started = False
        self._trial: Trial | None = None
        self._known: dict[tuple[str, str], Verdict] = {}
        self._error, self._seconds = "", 0.0

    def _as_the_kind_has_it(self, name: str, value: Any) -> Any:
        """TOML and JSON have no tuples, and scikit-learn insists on them."""
        default = self.kind.parameters[name].default if name in self.kind.parameters else None
        return tuple(value) if isinstance(default, tuple) and isinstance(value, list) else value

    def run(self, spread: Mapper, advance: Callable[[], None], wait: Callable[[], object]) -> None:
        """Draw the cases, `wait` for the target's import, and hold the trial."""
        self.has_started, started = True, time.perf_counter()
        try:
            cases = self.cases()
            wait()
            judge = self.judge()
            self._trial = Trial(judge, cases, self.options)
            self._trial.run(spread, advance)
            self._known = known.replay(self.options.known, judge, self._trial.selected)
            self._trial.explain([key for key, v in self._known.items() if v.status == "known"])
        except CouldNotCheck as problem:
            self._error = str(problem)
        self._seconds = time.perf_counter() - started

    def cases(self) -> list[tuple[Case, Stress | None]]:
        rng = random.Random(f"{self.kind.name} {self.options.seed}")
        try:
            if self.options.data is not None:
                from mlprops.own_data import cases

                return cases.draw(self.kind, self.options, self.fixed, rng)
            # Dealt as they are drawn, so that more effort adds cases and changes none.
            plan = islice(generate.recipes(self.kind, self.fixed, rng), self.case_count)
            return generate.draw_cases(self.kind, plan, self.fixed, rng)
        except (TypeError, ValueError) as error:
            if self.fixed:
                raise CouldNotCheck(
                    f"No cases can be drawn with these parameters: {error}"
                ) from None
            raise

    def judge(self) -> Judge:
        kind, options = self.kind, self.options
        target = Target(self.source, kind, self.pools[options.python], options.timeout)
        target.calls.verify(self.fixed)
        for name in self.fixed:
            if name not in kind.parameters and not target.calls.takes(name):
                raise unknown("parameter", name, [*kind.parameters, *target.signature.takes])
        bound = {name: [literal(text)] for name, text in target.signature.bound.items()}

        def oracle() -> Target:
            return Target(Source.parse(kind.sklearn), kind, self.pools[None], options.timeout)

        return Judge(kind, target, self.fixed, oracle, bound)

    def result(self, interrupted: bool, scripts: bool) -> Result:
        options = self.options
        result = Result(self.source.label, self.kind.name, seconds=round(self._seconds, 2))
        result.options = {
            "kind": options.kind or self.kind.name,
            "choices": {name: list(map(repr, values)) for name, values in self.fixed.items()},
            "python": options.python,
            "command": options.command,
            "timeout": options.timeout,
        }
        if self._trial and not self._error:
            result.versions = self._trial.judge.target.signature.versions
            results.fill_in(result, self._trial, self._known, scripts)
        result.error = self._error or result.error
        if interrupted and not result.cases:
            result.error = "Interrupted before any case was judged."
        return result
