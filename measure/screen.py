"""Tell whether a check would accuse a target, without the cost of shrinking and reporting."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from mlprops.checking import Pools
from mlprops.engine import findings
from mlprops.engine.case import Case
from mlprops.engine.findings import Finding
from mlprops.engine.judge import Judge, losses
from mlprops.engine.kind import Kind
from mlprops.engine.stress import Stress
from mlprops.engine.trial import Judged, Trial
from mlprops.errors import CouldNotCheck
from mlprops.job import Job
from mlprops.options import EFFORTS, Options
from mlprops.targets.source import Source

Cases = Sequence[tuple[Case, Stress | None]]

ENOUGH_FAILURES = 4


def cases_of(kind: Kind, seed: int = 0, effort: str = "standard") -> Cases:
    return Job(Source(kind.name), kind, Options(seed=seed, effort=effort), {}).cases()


def judge_of(target: Any, kind: Kind, pools: Pools) -> Judge:
    source = target if isinstance(target, Source) else Source.of(target)
    return Job(source, kind, Options(), pools).judge()


def accusation(judge: Judge, cases: Cases) -> Finding | None:
    """A confirmed violation, if a check on these cases would report any."""
    stops: list[int] = []

    def until_it_fails(
        judge_case: Callable[[int], Judged | None], indices: Iterable[int]
    ) -> Iterator[Judged | None]:
        failures = 0
        for index in indices:
            yield (judged := judge_case(index))
            # Only the whole run tells a crash from a type of parameter that is not supported.
            if judged and not judged[0].run.failures:
                failures += any(outcome.status == "violated" for *_, outcome in judged[1])
            if failures == ENOUGH_FAILURES or (judged and losses(judged[0])):
                stops.append(index)
                return

    def first_finding(spread: Any) -> Finding | None:
        trial = Trial(judge, cases, Options())
        trial.run(spread, lambda: None)
        for (name, group), tally in trial.tallies.items():
            if "broken" in tally.details:
                print(f"{judge.target.source.label}: {name} raised {tally.details['broken']}")
            invariant = judge.kind.invariants[name]
            if finding := findings.first_finding(judge, invariant, group, tally.failed):
                return finding
        return None

    return first_finding(until_it_fails) or (first_finding(map) if stops else None)


def least_effort(judge: Judge, cases: Cases) -> str | None:
    """The least effort that catches a faulty target. `cases` are a standard run's."""
    for effort in ("quick", "standard"):
        # One that cannot be checked does not pass either.
        with contextlib.suppress(CouldNotCheck):
            if not accusation(judge, cases[: EFFORTS[effort].cases]):
                continue
        return effort
    return None


def main_output_only(judge: Judge, folder: Path) -> Source:
    """The judge's class behind the least adapter: every parameter, and only the main output."""
    kind, source, signature = judge.kind, judge.target.source, judge.target.signature
    data = [name for name, spec in kind.inputs.items() if not spec.optional]
    params = [name for name in kind.parameters if name in signature.takes]
    extras = [name for name in kind.inputs if name in signature.fit_takes and name not in data]
    keywords = [f"{name}={signature.defaults.get(name)}" for name in params + extras]
    fitted_on = [name for name in data if name != "queries"] + [f"{n}={n}" for n in extras]
    main = next(iter(kind.outputs.values()))
    wanted = [name for name in data if name != "queries" or name in main.code]
    path = folder / f"{source.module.replace('.', '_')}_{source.name}.py"
    path.write_text(
        f"from numpy import inf, nan\nfrom {source.module} import {source.name} as target\n"
        f"def adapter({', '.join(wanted + keywords)}):\n"
        f"    model = target({', '.join(f'{name}={name}' for name in params)})\n"
        f"    model.fit({', '.join(fitted_on)})\n"
        f"    return {{{main.key!r}: {main.code}}}\n"
    )
    return Source(source.label, "adapter", file=str(path), path=source.path)
