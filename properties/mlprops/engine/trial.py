"""The trial of one target: judge every case, infer its conventions, explain its failures."""

import copy
import math
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import Any

from mlprops.engine import findings, probe
from mlprops.engine.case import Case
from mlprops.engine.findings import Finding
from mlprops.engine.fit import Fit
from mlprops.engine.judge import Judge
from mlprops.engine.kind import Invariant
from mlprops.engine.sweep import Cases, Key, Mapper, Sweep, Tally
from mlprops.engine.verdicts import GROUPS
from mlprops.errors import CouldNotCheck
from mlprops.options import Options

EVIDENCE = 16


class Trial:
    """Its tallies and findings can be read at any moment, so an interrupted trial still reports."""

    def __init__(self, judge: Judge, cases: Cases, options: Options) -> None:
        self.judge, self.kind, self.cases, self.options = judge, judge.kind, cases, options
        self.selected = [
            (invariant.name, group)
            for invariant in self.kind.invariants.values()
            for group in invariant.groups
            if options.selects(invariant.name, group)
        ]
        self.findings: dict[Key, Finding] = {}
        self.sweep = self._new_sweep()

    @property
    def tallies(self) -> dict[Key, Tally]:
        return self.sweep.tallies

    @property
    def fits(self) -> list[Fit]:
        return self.sweep.fits

    def run(self, spread: Mapper, advance: Callable[[], None]) -> None:
        judge = self.judge
        unknowns = self._unknowns()
        judge.assume({name: options[0] for name, options in unknowns.items()})
        judge.inferred = [name for name in judge.conventions if len(unknowns[name]) > 1]
        judge.precision = self.options.precision or probe.precision(judge, self._ordinary_cases())
        self._judge_all(spread, advance)
        self._refuse_if_never_ran()

        judge.unsupported = probe.unsupported_types(judge, self.fits)
        judge.is_slow = judge.target.is_slow and self.sweep.toll.largest < math.inf
        if judge.unsupported or judge.is_slow:
            self._judge_all(spread)
        # One wrong guess can fill the evidence with its failures, and hide a second.
        is_open = any(len(options) > 1 for options in unknowns.values())
        if is_open and self._try_other_guesses(unknowns, spread):
            self._try_other_guesses(unknowns, spread)

    def _try_other_guesses(self, unknowns: dict[str, Sequence[Any]], spread: Mapper) -> bool:
        """Whether a better guess was found."""
        judge, before = self.judge, self.sweep
        first, evidence = judge.conventions | judge.unspoken, self._evidence()
        guess = probe.best_guess(unknowns, copy.copy(judge).assume, evidence) if evidence else first
        if guess == first:
            return False
        judge.assume(guess)
        self._judge_all(spread)
        if self.sweep.failures < before.failures:
            return True
        judge.assume(first)
        self.sweep = before
        return False

    def _unknowns(self) -> dict[str, Sequence[Any]]:
        """The conventions and parameters that are left to probe, each with its candidates."""
        unknowns: dict[str, Sequence[Any]] = {}
        for name, convention in self.kind.conventions.items():
            if name in self.options.conventions:
                unknowns[name] = [self.options.conventions[name]]
            else:
                is_open = convention.sort == "inferred" and not self.options.match_sklearn
                unknowns[name] = convention.options if is_open else convention.options[:1]
        for name, parameter in self.kind.parameters.items():
            candidates = self.judge.bound.get(name, parameter.absent)
            if candidates and not self.judge.takes(name) and name not in self.judge.fixed:
                unknowns[name] = candidates
        return unknowns

    def _ordinary_cases(self) -> list[Case]:
        cases = (self.judge.prepared(calm) for calm, stress in self.cases[:60] if not stress)
        return [case for case in cases if case and self.kind.group(case) == "definition"]

    def _new_sweep(self) -> Sweep:
        rerun_rows = self.kind.rerun_rows if self.options.data is None else None
        return Sweep(self.judge, self.cases, self.selected, rerun_rows)

    def _judge_all(self, spread: Mapper, advance: Callable[[], None] = lambda: None) -> None:
        self.sweep = self._new_sweep()
        self.sweep.run(spread, advance)

    def _refuse_if_never_ran(self) -> None:
        """An adapter that always raises, or a class that our calls do not fit, is not accused."""
        failures = [fit.run.failures.get("") for fit in self.fits]
        is_adapter = self.judge.target.calls.is_adapter or self.judge.target.source.command
        sorts = {"misused", "unsupported"} | ({"raised", "refused"} if is_adapter else set())
        if failures and all(failure and failure.sort in sorts for failure in failures):
            text = Counter(failure.text for failure in failures if failure).most_common(1)[0][0]
            raise CouldNotCheck(f"On every case it {text}")

    def _evidence(self) -> list[tuple[Invariant, Case]]:
        """Failures that another guess might explain, and passes that it must not spoil."""
        failing: list[tuple[Invariant, Case]] = []
        passing: list[tuple[Invariant, Case]] = []
        for (name, group), tally in self.tallies.items():
            invariant = self.kind.invariants[name]
            if group in ("definition", "edge-cases") and (tally.failed or not invariant.costly):
                count = EVIDENCE if tally.failed and not invariant.costly else EVIDENCE // 4
                failing += [(invariant, case) for case in _small(tally.failed, count)]
                passing += [(invariant, case) for case in _small(tally.held, count)]
        failing = [each for each in failing if each[1] not in self.sweep.fatal]
        return failing + passing if failing else []

    def explain(self, known: Collection[Key]) -> None:
        """Make a finding of each failure that is not already known."""
        # The kind's own invariants say more than the shared ones, so they get to name the causes.
        failing = [key for key in self.selected if self.tallies[key].failed and key not in known]
        failing.sort(key=lambda key: (GROUPS.index(key[1]), self.kind.invariants[key[0]].shared))
        calls = self.options.budget.shrink_calls
        for name, group in failing:
            failures = self.tallies[name, group].failed
            finding = findings.first_finding(
                self.judge, self.kind.invariants[name], group, failures
            )
            if finding:
                earlier = list(self.findings.values())
                self.findings[name, group] = finding
                # Later failures in a group mostly have the same cause, and get fewer calls.
                share = calls // (1 + sum(f.group == group and not f.cause for f in earlier)) ** 2
                self.findings[name, group] = findings.explain(
                    self.judge, finding, earlier, share, keep_values=self.options.data is not None
                )
            else:
                failures.clear()


def _small(cases: list[Case], count: int) -> list[Case]:
    return [case for case in cases if case.size < 500][:count] or cases[:1]
