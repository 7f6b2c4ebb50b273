"""Check targets from start to finish. The command line, Python and pytest all come through here."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from mlprops import kinds
from mlprops.errors import CouldNotCheck
from mlprops.options import Options
from mlprops.reports.model import Report
from mlprops.targets.process import Pool
from mlprops.targets.source import Source

if TYPE_CHECKING:
    from mlprops.engine.kind import Kind
    from mlprops.job import Job

T = TypeVar("T")

CASES_IN_FLIGHT = 4
"""For each worker, so that it has the next case to run while the last is judged."""

Progress = Callable[[int, int], None]
"""Is told how many cases are done, and how many there are."""


def check(*targets: Any, **options: Any) -> Report:
    """Check classes or functions against their kind's invariants.

    Args:
        *targets: Classes, functions, modules, or names such as `"sklearn.decomposition:PCA"`.
        **options: The fields of [`Options`][mlprops.options.Options].

    Raises:
        CouldNotCheck: If a name or option is wrong, or a lone target cannot be checked.
    """
    chosen = Options.of(options)
    report = check_all([(target, chosen) for target in targets])
    if len(report.results) == 1 and report.results[0].error and not report.interrupted:
        raise CouldNotCheck(f"{report.results[0].target}: {report.results[0].error}")
    return report


class Pools(dict[str | None, Pool]):
    """A pool of workers for each interpreter; None is our own."""

    def __missing__(self, python: str | None) -> Pool:
        return self.setdefault(python, Pool(python))

    def close(self) -> None:
        for pool in self.values():
            pool.close()


@contextmanager
def workers() -> Iterator[Pools]:
    pools = Pools()
    try:
        yield pools
    finally:
        pools.close()


def source_of(target: Any, options: Options) -> Source:
    if isinstance(target, Source):
        return target
    if options.command:
        return Source(str(target), command=options.command)
    return Source.of(target)


def find(source: Source, options: Options, pools: Pools) -> list[tuple[Source, Kind]]:
    """What there is to check in a source, each with its kind."""
    kind = kinds.load(options.kind) if options.kind else None
    if not source.is_whole_module:
        kind = kind or kinds.told_by(source.name or source.label)
        if not kind:
            source.describe(pools[options.python])  # A wrong name is the likelier mistake.
            raise CouldNotCheck(
                f"The name {source.label} does not tell its kind. Give one with --as KIND "
                "(in Python, kind=...); `mlprops list` shows them."
            )
        return [(source, kind)]
    names = source.describe(pools[options.python])["members"]
    told = {name: kinds.told_by(name) for name in names}
    found = [
        (source.member(name), its_kind)
        for name, its_kind in told.items()
        if its_kind and (not kind or its_kind.name == kind.name)
    ]
    if kind and not found and len(names) == 1:
        return [(source.member(names[0]), kind)]
    if not found:
        raise CouldNotCheck(
            f"Nothing in {source.label} has a name that tells {'that' if kind else 'its'} kind. "
            f"Name one, as in {source.label}:{names[0] if names else 'NAME'} --as KIND."
        )
    return found


def check_all(
    requests: Sequence[tuple[Any, Options]],
    progress: Progress | None = None,
    pools: Pools | None = None,
    *,
    scripts: bool = True,
) -> Report:
    """Check each target with its options. After Ctrl-C, the report holds what was known by then.

    A report that will only be printed is ready sooner without `scripts`.
    """
    if not requests:
        raise CouldNotCheck("Nothing to check: name a target, or list some under [tool.mlprops].")
    first = requests[0][1]
    sources = [(source_of(target, options), options) for target, options in requests]
    report = Report([], first.seed, first.effort)
    with ThreadPoolExecutor(1) as background, workers() as own:
        pools = own if pools is None else pools
        # The worker imports the first target while we import what it takes to judge it.
        warming = background.submit(sources[0][0].describe, pools[first.python])
        from importlib.metadata import version

        from mlprops.job import Job, verify_names

        report.versions = {name: version(name) for name in ("mlprops", "hypothesis", "numpy")}
        jobs: list[Job] = []
        try:
            for source, options in sources:
                if source.is_whole_module:
                    warming.exception()
                found = find(source, options, pools)
                verify_names(options, [kind for _, kind in found])
                jobs += [Job(*each, options, pools, is_alone=len(found) == 1) for each in found]
            _run(jobs, first.jobs, warming.exception, progress)
        except KeyboardInterrupt:
            report.interrupted = True
            pools.close()
    report.results = [job.result(report.interrupted, scripts) for job in jobs if job.has_started]
    return report


def _run(
    jobs: Sequence[Job],
    count: int | None,
    wait_for_import: Callable[[], object],
    progress: Progress | None,
) -> None:
    """Several targets are spread over the workers whole; a lone one has its cases spread."""
    done, total = 0, sum(job.case_count for job in jobs)

    def advance() -> None:
        nonlocal done
        done += 1
        if progress:
            progress(done, total)

    count = count or min(len(jobs), os.cpu_count() or 1)
    for job in jobs:
        pool = job.pools[job.options.python]
        pool.most, pool.has_lost_one = count, False
    lanes = ThreadPoolExecutor(count * CASES_IN_FLIGHT if len(jobs) == 1 else count)

    def overlapped(judge_case: Callable[[int], T], indices: Iterable[int]) -> Iterator[T]:
        """Cases in flight would each have to time out, so after a hang they go one at a time."""
        pool, waiting = jobs[0].pools[jobs[0].options.python], deque(indices)
        for judged in () if pool.has_lost_one else lanes.map(judge_case, list(waiting)):
            waiting.popleft()
            yield judged
            if pool.has_lost_one:
                break
        yield from map(judge_case, waiting)

    try:
        if len(jobs) == 1:
            jobs[0].run(overlapped, advance, wait_for_import)
        else:
            list(lanes.map(lambda job: job.run(map, advance, wait_for_import), jobs))
    finally:
        lanes.shutdown(wait=False, cancel_futures=True)
