"""Saved counterexamples, judged again: for known failures and for `mlprops replay`."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from mlprops.engine.findings import attempts
from mlprops.engine.judge import Judge
from mlprops.errors import CouldNotCheck, unknown
from mlprops.options import Known
from mlprops.reports import counterexample
from mlprops.reports.model import Report, Verdict

BASICS = ("completes", "well_formed")


def still_fails(saved: Verdict, judge: Judge) -> str:
    """What is wrong now on a saved counterexample, if anything."""
    if saved.name not in judge.kind.invariants:
        raise unknown("invariant", saved.name, judge.kind.invariants)
    try:
        case = judge.prepared(*counterexample.restore(saved.counterexample or {}))
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise CouldNotCheck(f"The counterexample of {saved.name} is damaged: {error!r}") from None
    if not case:
        return ""
    invariants = judge.kind.invariants
    outcome, fit = judge.verdict(invariants[saved.name], case)
    if outcome.status != "held" and not outcome.violation:
        # If it now crashes, the invariant falls silent; that is no fix.
        basics = [judge.outcome(invariants[name], fit) for name in BASICS if name in invariants]
        return next((basic.detail for basic in basics if basic.violation), "")
    for _ in range(attempts(fit) - 1):
        if not outcome.violation:
            outcome = judge.outcome(invariants[saved.name], judge.fit(case, attempt=1))
    return outcome.detail if outcome.violation else ""


def replay(
    failures: Sequence[Known], judge: Judge, selected: Collection[tuple[str, str]]
) -> dict[tuple[str, str], Verdict]:
    """The verdict on each known failure, by invariant and group."""
    verdicts = {}
    for failure in failures:
        if failure.invariant not in judge.kind.invariants:
            continue
        results = [r for r in Report.load(failure.report).results if r.kind == judge.kind.name]
        results = [r for r in results if r.target == judge.target.source.label] or results
        saved = [
            verdict
            for result in results
            for verdict in result.invariants
            if verdict.name == failure.invariant
            and failure.group in (None, verdict.group)
            and verdict.counterexample
        ]
        if not saved:
            raise CouldNotCheck(
                f"{failure.report} has no counterexample of {failure.invariant}. "
                "Check without listing it, and save the report with --json."
            )
        for verdict in saved:
            if (verdict.name, verdict.group) in selected:
                fails = bool(still_fails(verdict, judge))
                verdicts[verdict.name, verdict.group] = replace(
                    verdict,
                    status="known" if fails else "held",
                    reason=failure.reason,
                    no_longer_fails=not fails,
                )
    return verdicts
