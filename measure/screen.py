"""Tell whether a check would accuse a target, without the cost of shrinking and reporting."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from mlprops.checking import Pools
from mlprops.engine import findings
from mlprops.engine.findings import Finding
from mlprops.engine.judge import Judge
from mlprops.engine.kind import Kind
from mlprops.engine.sweep import Cases, Judged, Mapper
from mlprops.engine.trial import Trial
from mlprops.errors import CouldNotCheck
from mlprops.job import Job
from mlprops.options import Options
from mlprops.targets.source import Source

ENOUGH_FAILURES = 2


@functools.lru_cache(maxsize=2)
def cases_of(kind: Kind, seed: int, effort: str) -> Cases:
    return Job(Source(kind.name), kind, Options(seed=seed, effort=effort), {}).cases()


def judge_of(target: Any, kind: Kind, pools: Pools, **options: Any) -> Judge:
    source = target if isinstance(target, Source) else Source.of(target)
    return Job(source, kind, Options(**options), pools).judge()


def accusation(judge: Judge, cases: Cases, spread: Mapper = map) -> Finding | None:
    """A confirmed violation, if a check on these cases would report any."""
    trial = Trial(judge, cases, Options())
    trial.run(spread, lambda: None)
    for (name, group), tally in trial.tallies.items():
        if "broken" in tally.details:
            print(f"{judge.target.source.label}: {name} raised {tally.details['broken']}")
        invariant = judge.kind.invariants[name]
        if finding := findings.first_finding(judge, invariant, group, tally.failed):
            return finding
    return None


def is_caught(judge: Judge, cases: Cases) -> bool:
    """Whether there is an `accusation`, found sooner for a target that fails often."""
    cut_short: list[bool] = []

    def until_it_fails(
        judge_case: Callable[[int], Judged | None], indices: Iterable[int]
    ) -> Iterator[Judged | None]:
        cut_short.append(False)
        failures = 0
        for judged in filter(None, map(judge_case, indices)):
            yield judged
            # Only the whole run tells a crash from a type of parameter that is not supported.
            if not judged.fit.run.failures:
                failures += any(outcome.status == "violated" for *_, outcome in judged.outcomes)
            if failures == ENOUGH_FAILURES or (judged.losses and not judged.fit.case.is_large):
                cut_short[-1] = True
                return

    try:
        found = accusation(judge, cases, until_it_fails)
        # A second pass means that another convention was tried, on too little evidence.
        is_certain = not any(cut_short) or (found and len(cut_short) == 1)
        return bool(found if is_certain else accusation(judge, cases))
    except CouldNotCheck:  # That is no pass either.
        return True


def least_effort(judge: Judge, seed: int = 0) -> str | None:
    """The least effort that catches a faulty target. More effort only adds cases."""
    efforts = (e for e in ("quick", "standard") if is_caught(judge, cases_of(judge.kind, seed, e)))
    return next(efforts, None)
