"""The trial of one target: judge every case, infer its conventions, explain its failures."""

import copy
import math
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mlprops.engine import findings, probe
from mlprops.engine.case import Case
from mlprops.engine.findings import Finding
from mlprops.engine.fit import Fit
from mlprops.engine.judge import Judge, Outcome
from mlprops.engine.kind import Invariant
from mlprops.engine.losses import losses
from mlprops.engine.stress import Stress
from mlprops.engine.verdicts import GROUPS
from mlprops.errors import CouldNotCheck
from mlprops.options import Options

COSTLY_SHARE = 5
"""A costly invariant is judged on one case in this many."""
COSTLY_FAILURES = 5
"""And no more once it has failed this often, since a failure is what takes it longest to show."""
EVIDENCE = 16

Key = tuple[str, str]
"""An invariant's name and a group."""


class Judged(NamedTuple):
    fit: Fit
    outcomes: list[tuple[Invariant, str, Case, Outcome]]
    data_group: str
    losses: int


Mapper = Callable[[Callable[[int], Judged | None], Iterable[int]], Iterable[Judged | None]]


@dataclass
class Tally:
    """How one invariant fared in one group."""

    statuses: Counter[str] = field(default_factory=Counter)
    details: dict[str, str] = field(default_factory=dict)
    held: list[Case] = field(default_factory=list)
    failed: list[Case] = field(default_factory=list)

    def add(self, case: Case, outcome: Outcome) -> None:
        self.statuses[outcome.status] += 1
        self.details.setdefault(outcome.status, outcome.detail)
        if outcome.status in ("held", "violated"):
            (self.held if outcome.status == "held" else self.failed).append(case)


class Trial:
    """Its tallies and findings can be read at any moment, so an interrupted trial still reports."""

    def __init__(
        self, judge: Judge, cases: Sequence[tuple[Case, Stress | None]], options: Options
    ) -> None:
        self.judge, self.kind, self.cases, self.options = judge, judge.kind, cases, options
        self.selected = [
            (invariant.name, group)
            for invariant in self.kind.invariants.values()
            for group in invariant.groups
            if options.selects(invariant.name, group)
        ]
        self.tallies: dict[Key, Tally] = defaultdict(Tally)
        self.findings: dict[Key, Finding] = {}
        self.fits: list[Fit] = []
        self._toll = judge.toll
        self._fatal: set[Case] = set()
        """The cases on which the target hung or died."""

    def run(self, spread: Mapper, advance: Callable[[], None]) -> None:
        judge = self.judge
        unknowns = self._unknowns()
        judge.assume({name: options[0] for name, options in unknowns.items()})
        judge.inferred = [name for name in judge.conventions if len(unknowns[name]) > 1]
        judge.precision = self.options.precision or probe.precision(judge, self._ordinary_cases())
        self._judge_all(spread, advance)
        self._refuse_if_never_ran()

        judge.unsupported = probe.unsupported_types(judge, self.fits)
        judge.is_slow = judge.target.is_slow and self._toll.largest < math.inf
        if judge.unsupported or judge.is_slow:
            self._judge_all(spread, lambda: None)
        # One wrong guess can fill the evidence with its failures, and hide a second.
        is_open = any(len(options) > 1 for options in unknowns.values())
        if is_open and self._try_other_guesses(unknowns, spread):
            self._try_other_guesses(unknowns, spread)

    def _try_other_guesses(self, unknowns: dict[str, Sequence[Any]], spread: Mapper) -> bool:
        """Whether a better guess was found."""
        judge, tallies, fits = self.judge, self.tallies, self.fits
        first, evidence = judge.conventions | judge.unspoken, self._evidence()
        guess = probe.best_guess(unknowns, copy.copy(judge).assume, evidence) if evidence else first
        if guess == first:
            return False
        judge.assume(guess)
        self._judge_all(spread, lambda: None)
        if _failures(self.tallies) < _failures(tallies):
            return True
        judge.assume(first)
        self.tallies, self.fits = tallies, fits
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

    def _judge_all(self, spread: Mapper, advance: Callable[[], None]) -> None:
        self.tallies, self.fits = defaultdict(Tally), []
        self._toll = toll = copy.deepcopy(self.judge.toll)  # Each pass meets the same losses anew.
        for judged in spread(self._judge_case, range(len(self.cases))):
            # Losses count in the order of the cases, so a verdict never depends on the threads.
            if judged and not toll.leaves_out(judged.data_group, judged.fit.case):
                toll.add(judged.losses, judged.data_group, judged.fit.case)
                self.fits.append(judged.fit)
                for invariant, group, case, outcome in judged.outcomes:
                    if judged.losses:
                        self._fatal.add(case)
                    if not self._has_failed_enough(invariant, group):
                        self.tallies[invariant.name, group].add(case, outcome)
            advance()

    def _has_failed_enough(self, invariant: Invariant, group: str) -> bool:
        tally = self.tallies.get((invariant.name, group)) if invariant.costly else None
        return bool(tally and len(tally.failed) >= COSTLY_FAILURES)

    def _judge_case(self, index: int) -> Judged | None:
        """Fit once, and judge every invariant on those outputs."""
        judge, (calm, stress) = self.judge, self.cases[index]
        case = judge.prepared(calm, stress.at(judge.precision) if stress else None)
        if not case or self._toll.leaves_out(data_group := self.kind.group(case), case):
            return None
        is_made_extreme = stress and stress.effect != "own"
        groups = {data_group} if is_made_extreme else {data_group, "contract"}
        wanted = [(self.kind.invariants[n], group) for n, group in self.selected if group in groups]
        if not wanted:
            return None
        fit, outcomes, lost = judge.fit(case), [], 0
        most = self.kind.rerun_rows if self.options.data is None else None
        is_long = most and self.kind.sizes(case.inputs)["rows"] > most
        for invariant, group in wanted:
            is_its_turn = not zlib.crc32(f"{invariant.name}{case.seed}".encode()) % COSTLY_SHARE
            if invariant.costly and (not is_its_turn or is_long or losses(fit)):
                continue
            if self._has_failed_enough(invariant, group):
                continue
            judged_case, outcome = case, judge.outcome(invariant, fit)
            if outcome.status == "violated" and case.calm and group != "contract":
                plain_outcome, plain_fit = judge.verdict(invariant, case.calm)
                lost += losses(plain_fit)
                if plain_outcome.status == "violated":  # The stress is not to blame.
                    # The user's own rows make a better counterexample than their tamed copy.
                    judged_case = case.calm if is_made_extreme else case.drawn
                    outcome, group = plain_outcome, self.kind.group(case.calm)
            outcomes.append((invariant, group, judged_case, outcome))
        lost += losses(fit)
        fit.memo, fit.derived = {}, []
        return Judged(fit, outcomes, data_group, lost)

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
        failing = [(invariant, case) for invariant, case in failing if case not in self._fatal]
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


def _failures(tallies: dict[Key, Tally]) -> int:
    return sum(len(tally.failed) for tally in tallies.values())


def _small(cases: list[Case], count: int) -> list[Case]:
    return [case for case in cases if case.size < 500][:count] or cases[:1]
