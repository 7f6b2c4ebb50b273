"""One pass over a run's cases, under one guess at the target's conventions."""

import copy
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mlprops.engine.case import Case
from mlprops.engine.fit import Fit
from mlprops.engine.judge import Judge, Outcome
from mlprops.engine.kind import Invariant
from mlprops.engine.losses import losses
from mlprops.engine.stress import Stress

COSTLY_SHARE = 5
"""A costly invariant is judged on one case in this many."""
COSTLY_FAILURES = 5
"""And no more once it has failed this often, since a failure is what takes it longest to show."""

Key = tuple[str, str]
"""An invariant's name and a group."""
Cases = Sequence[tuple[Case, Stress | None]]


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


class Sweep:
    """`rerun_rows` is the most rows on which a costly invariant is judged."""

    def __init__(
        self, judge: Judge, cases: Cases, selected: Sequence[Key], rerun_rows: int | None
    ) -> None:
        self.judge, self.kind, self.cases = judge, judge.kind, cases
        self.selected, self.rerun_rows = selected, rerun_rows
        self.tallies: dict[Key, Tally] = defaultdict(Tally)
        self.fits: list[Fit] = []
        self.toll = copy.deepcopy(judge.toll)  # Each sweep meets the same losses anew.
        self.fatal: set[Case] = set()
        """The cases on which the target hung or died."""

    @property
    def failures(self) -> tuple[int, int]:
        """Outside the `contract`, and within it. There a random target fails by chance alone."""
        counts: Counter[bool] = Counter()
        for (_, group), tally in self.tallies.items():
            counts[group == "contract"] += len(tally.failed)
        return counts[False], counts[True]

    def run(self, spread: Mapper, advance: Callable[[], None]) -> None:
        for judged in spread(self._judge_case, range(len(self.cases))):
            # What is left out is settled here, in order, so a verdict never depends on the threads.
            if judged and not self.toll.leaves_out(judged.data_group, judged.fit.case):
                self._count(judged)
            advance()

    def _count(self, judged: Judged) -> None:
        self.toll.add(judged.losses, judged.data_group, judged.fit.case)
        self.fits.append(judged.fit)
        for invariant, group, case, outcome in judged.outcomes:
            if judged.losses:
                self.fatal.add(case)
            if not self._has_failed_enough(invariant, group):
                self.tallies[invariant.name, group].add(case, outcome)

    def _has_failed_enough(self, invariant: Invariant, group: str) -> bool:
        tally = self.tallies.get((invariant.name, group)) if invariant.costly else None
        return bool(tally and len(tally.failed) >= COSTLY_FAILURES)

    def _can_afford(self, invariant: Invariant, group: str, fit: Fit) -> bool:
        if not invariant.costly:
            return True
        if zlib.crc32(f"{invariant.name}{fit.case.seed}".encode()) % COSTLY_SHARE:
            return False
        is_long = self.rerun_rows and self.kind.sizes(fit.case.inputs)["rows"] > self.rerun_rows
        return not (is_long or losses(fit) or self._has_failed_enough(invariant, group))

    def _judge_case(self, index: int) -> Judged | None:
        """Fit once, and judge every invariant on those outputs."""
        judge, (calm, stress) = self.judge, self.cases[index]
        case = judge.prepared(calm, stress.at(judge.precision) if stress else None)
        if not case or self.toll.leaves_out(data_group := self.kind.group(case), case):
            return None
        is_made_extreme = stress and stress.effect != "own"
        groups = {data_group} if is_made_extreme else {data_group, "contract"}
        wanted = [(self.kind.invariants[n], group) for n, group in self.selected if group in groups]
        if not wanted:
            return None
        fit, outcomes, lost, is_nonsense = judge.fit(case), [], 0, False
        for invariant, group in wanted:
            # Once degenerate data has made nonsense, two runs may differ for that reason alone.
            if not self._can_afford(invariant, group, fit) or (is_nonsense and group == "contract"):
                continue
            judged_case, outcome = case, judge.outcome(invariant, fit)
            if outcome.violation and group == "edge-cases" and not invariant.costly:
                is_nonsense = True
            if outcome.violation and case.calm and group != "contract":
                plain_outcome, plain_fit = judge.verdict(invariant, case.calm)
                lost += losses(plain_fit)
                if plain_outcome.violation:  # The stress is not to blame.
                    # The user's own rows make a better counterexample than their tamed copy.
                    judged_case = case.calm if is_made_extreme else case.drawn
                    outcome, group = plain_outcome, self.kind.group(case.calm)
            outcomes.append((invariant, group, judged_case, outcome))
        lost += losses(fit)
        fit.memo, fit.derived = {}, []
        return Judged(fit, outcomes, data_group, lost)
