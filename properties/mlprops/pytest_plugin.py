"""Invariants as pytest tests.

Nothing is registered with pytest, so installing mlprops costs other test runs nothing.
"""

import atexit
import hashlib
import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest
from filelock import FileLock

from mlprops import config
from mlprops.checking import Pools, check_all, find, source_of
from mlprops.engine.kind import Kind
from mlprops.errors import CouldNotCheck
from mlprops.options import Options
from mlprops.reports import terminal
from mlprops.reports.model import Report, Result
from mlprops.targets.source import Source

# Shared by all the tests of a process, so that scikit-learn is imported once and not once a target.
_pools = Pools()
atexit.register(_pools.close)


def property_tests(*targets: Any, **options: Any) -> type:
    """A test class with one test for each target and invariant. Assign it to a name in a test file.

    Collecting runs no target. Each is checked once, when its first test runs, also under xdist.

    Args:
        *targets: As for [`check`][mlprops.checking.check]. With none, those in pyproject.toml.
        **options: The fields of [`Options`][mlprops.options.Options].
    """
    requests = [(t, Options.of(options)) for t in targets] or config.requests((), options)
    cases = [
        pytest.param((source, kind, chosen), name, id=f"{source.name or source.label}-{name}")
        for target, chosen in requests
        for source, kind in find(source_of(target, chosen), chosen, _pools)
        for name, invariant in kind.invariants.items()
        if any(chosen.selects(name, group) for group in invariant.groups)
    ]
    if not cases:
        raise pytest.UsageError(
            "mlprops: nothing to check. Name a target, or select more invariants."
        )
    results: dict[tuple[Source, int], Result] = {}

    class PropertyTests:
        __test__ = True

        @pytest.fixture
        def result(
            self, request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
        ) -> Result:
            source, kind, chosen = request.param
            if (source, id(chosen)) not in results:
                folder = tmp_path_factory.getbasetemp()
                # Each xdist worker has a folder of its own, inside one that they share.
                folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
                key = f"{request.node.parent.nodeid} {source.label} {chosen}"
                results[source, id(chosen)] = _checked_once(source, kind, chosen, folder, key)
            if error := results[source, id(chosen)].error:
                pytest.fail(f"Could not check {source.label}. {error}", pytrace=False)
            return results[source, id(chosen)]

        @pytest.mark.parametrize(("result", "invariant"), cases, indirect=["result"])
        def test(self, result: Result, invariant: str) -> None:
            _conclude(result, invariant)

    return PropertyTests


def _checked_once(source: Source, kind: Kind, options: Options, folder: Path, key: str) -> Result:
    path = folder / f"mlprops-{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    with FileLock(f"{path}.lock"):
        if not path.exists():
            try:
                report = check_all(
                    [(source, replace(options, kind=options.kind or kind.name))], pools=_pools
                )
            except CouldNotCheck as problem:
                report = Report([Result(source.label, error=str(problem))])
            if report.interrupted:
                raise KeyboardInterrupt
            report.save_json(path)
    return Report.load(path).results[0]


def _conclude(result: Result, invariant: str) -> None:
    """One test stands for the invariant in all its groups, and takes their worst verdict."""
    verdicts = [verdict for verdict in result.invariants if verdict.name == invariant]
    by_status = {verdict.status: verdict for verdict in reversed(verdicts)}
    if any(verdict.no_longer_fails for verdict in verdicts):
        warnings.warn(
            f"{result.target}: the known failure of {invariant} no longer fails", stacklevel=1
        )
    if "violated" in by_status:
        pytest.fail(
            f"{result.target}\n{terminal.finding_as_text(by_status['violated'])}", pytrace=False
        )
    if "known" in by_status:
        pytest.xfail(by_status["known"].reason)
    if "held" not in by_status:
        pytest.skip(f"{verdicts[0].status}: {verdicts[0].message}")
