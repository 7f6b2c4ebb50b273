"""Rerun the counterexamples of a saved report."""

import time
from dataclasses import replace
from pathlib import Path

from mlprops import kinds, known
from mlprops.checking import Pools, source_of, workers
from mlprops.errors import CouldNotCheck
from mlprops.job import Job
from mlprops.options import Options, literal
from mlprops.reports.model import Report, Result


def replay(path: str | Path) -> Report:
    """Judge each saved counterexample on its target as that is now.

    A report names the code to run, so replay only reports that you trust.
    """
    report = Report.load(path)
    with workers() as pools:
        failed = [r for r in report.results if any(v.counterexample for v in r.invariants)]
        return replace(report, results=[_replayed(r, pools) for r in failed], interrupted=False)


def _replayed(saved: Result, pools: Pools) -> Result:
    result, started = replace(saved, invariants=[], declined=0), time.perf_counter()
    choices = {
        n: list(map(literal, texts)) for n, texts in saved.options.get("choices", {}).items()
    }
    try:
        options = Options.of({"kind": saved.kind, **saved.options, "choices": choices})
        kind = kinds.load(options.kind or saved.kind)
        judge = Job(source_of(saved.target, options), kind, options, pools).judge()
        judge.precision = saved.precision
        judge.assume(
            {name: convention.options[0] for name, convention in kind.conventions.items()}
            | saved.conventions
            | {name: literal(text) for name, text in saved.probed.items()}
        )
        result.versions = judge.target.signature.versions
        for verdict in [verdict for verdict in saved.invariants if verdict.counterexample]:
            if not (wrong := known.still_fails(verdict, judge)):
                verdict = replace(
                    verdict,
                    status="held",
                    message="",
                    counterexample=None,
                    script="",
                    no_longer_fails=verdict.status == "known",
                )
            elif not verdict.message.startswith(wrong.rstrip(".")):
                verdict = replace(verdict, message=f"{wrong}.")
            result.invariants.append(replace(verdict, cases=1, declined=0))
    except CouldNotCheck as problem:
        result.error = str(problem)
    result.cases, result.seconds = len(result.invariants), time.perf_counter() - started
    return result
