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
from mlprops.engine.probe import Evidence, Unknowns
from mlprops.engine.sweep import Cases, Key, Mapper, Sweep, Tally
from mlprops.engine.verdicts import GROUPS
from mlprops.errors import CouldNotCheck
from mlprops.options import Options

EVIDENCE = 16
MOST_SWEEPS = 5
CALM, EXTREME = ("definition", "edge-cases"), ("numerics",)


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
        if any(len(options) > 1 for options in unknowns.values()):
            self._infer(unknowns, spread)

    def _infer(self, unknowns: Unknowns, spread: Mapper) -> None:
        """Try the guess that best explains the failures so far, until it is one already tried.

        One wrong guess can fill the evidence with its failures and hide a second, and a half-right
        one can explain just the few that were weighed.
        """
        judge, assume = self.judge, copy.copy(self.judge).assume
        guesses, sweeps = [judge.conventions | judge.unspoken], [self.sweep]
        failing: Evidence = []
        while len(sweeps) < MOST_SWEEPS:
            new, passing = _evidence(self.sweep, CALM)
            # Only extreme data tells some guesses apart, such as no smoothing and a tiny floor.
            if not new and probe.may_hold(unknowns, assume, _evidence(self.sweep, EXTREME, 1)[0]):
                new, passing = _evidence(self.sweep, CALM + EXTREME)
            if not new:
                break
            failing = [*new, *failing]
            guess = probe.best_guess(unknowns, assume, [*failing, *passing])
            if guess in guesses:
                break
            judge.assume(guess)
            self._judge_all(spread)
            guesses, sweeps = [*guesses, guess], [*sweeps, self.sweep]
        self.sweep = min(sweeps, key=lambda sweep: sweep.failures)
        judge.assume(guesses[sweeps.index(self.sweep)])

    def _unknowns(self) -> Unknowns:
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


def _evidence(
    sweep: Sweep, groups: Sequence[str], most: int = EVIDENCE
) -> tuple[Evidence, Evidence]:
    """Failures that another guess might explain, and passes that it must not spoil."""
    failing: list[tuple[Invariant, Case]] = []
    passing: list[tuple[Invariant, Case]] = []
    for (name, group), tally in sweep.tallies.items():
        invariant = sweep.kind.invariants[name]
        if group in groups and (tally.failed or not invariant.costly):
            count = most if tally.failed and not invariant.costly else math.ceil(most / 4)
            failing += [(invariant, case) for case in _small(tally.failed, count)]
            passing += [(invariant, case) for case in _small(tally.held, count)]
    return [each for each in failing if each[1] not in sweep.fatal], passing


def _small(cases: list[Case], count: int) -> list[Case]:
    return [case for case in cases if case.size < 500][:count] or cases[:1]
