"""Turn a trial, finished or not, into a result."""

from collections.abc import Mapping
from dataclasses import replace

from mlprops.engine.findings import Finding
from mlprops.engine.judge import Judge
from mlprops.engine.kind import Invariant
from mlprops.engine.sweep import Key, Tally
from mlprops.engine.trial import Trial
from mlprops.reports import counterexample, script
from mlprops.reports.model import Result, Verdict

ENOUGH_CASES = 3


def fill_in(result: Result, trial: Trial, known: Mapping[Key, Verdict], scripts: bool) -> None:
    judge, kind = trial.judge, trial.kind
    result.precision, result.cases = judge.precision, len(trial.fits)
    result.declined = sum(
        any(judge.excuses(failure, fit.case) for failure in fit.run.failures.values())
        for fit in trial.fits
    )
    result.unsupported = sorted(f"{name} as {sort.__name__}" for name, sort in judge.unsupported)
    result.conventions = dict(judge.conventions)
    result.probed = {name: repr(value) for name, value in judge.unspoken.items()}
    for name, group in trial.selected:
        invariant, tally = kind.invariants[name], trial.tallies[name, group]
        verdict = _verdict(invariant, group, tally)
        if finding := trial.findings.get((name, group)):
            _record(verdict, finding, judge)
            verdict.script = script.write(finding, verdict.message, judge) if scripts else ""
        if saved := known.get((name, group)):
            if saved.status == "known":
                verdict = replace(saved, cases=verdict.cases + 1, declined=verdict.declined)
            verdict.reason, verdict.no_longer_fails = saved.reason, saved.no_longer_fails
        result.invariants.append(verdict)
    if not result.violations and not _judged_enough(result, trial):
        needs = dict.fromkeys(v.message for v in result.invariants if v.status == "not-applicable")
        why = f"It declined {result.declined} of {result.cases} cases." if result.declined else ""
        why = why or next(iter(needs), "")
        result.error = f"None of {kind.name}'s own invariants could be judged. {why}".strip()


def _judged_enough(result: Result, trial: Trial) -> bool:
    """A pass needs evidence about the algorithm itself, unless the user asked for less."""
    own = [v for v in result.invariants if not trial.kind.invariants[v.name].shared]
    wanted = [v for v in own if v.group == "definition"] if trial.options.data is None else own
    return any(verdict.cases for verdict in wanted or result.invariants)


def _verdict(invariant: Invariant, group: str, tally: Tally) -> Verdict:
    counts = tally.statuses
    verdict = Verdict(
        invariant.name,
        group,
        "held",
        cases=len(tally.held) + len(tally.failed),
        declined=counts["declined"],
        statement=invariant.statement,
    )
    if counts["broken"]:
        verdict.status = "inconclusive"
        verdict.message = f"The invariant itself raised {tally.details['broken']}."
    elif tally.failed:
        verdict.status, verdict.message = "inconclusive", "It failed, but was not yet confirmed."
    elif not verdict.cases and counts["not-applicable"]:
        verdict.status = "not-applicable"
        verdict.message = f"Needs {tally.details['not-applicable']}."
    elif verdict.cases < ENOUGH_CASES:
        verdict.status = "inconclusive"
        verdict.message = f"Only {verdict.cases} of the cases could be judged."
    return verdict


def _record(verdict: Verdict, finding: Finding, judge: Judge) -> None:
    """Mark a verdict as violated, with all that a reader needs."""
    source = judge.target.source
    verdict.status = "violated"
    verdict.message = " ".join([f"{finding.outcome.detail.rstrip('.')}.", *finding.notes])
    verdict.counterexample = counterexample.save(finding.fit, source.name or "program")
    verdict.same_cause_as = finding.cause.invariant.name if finding.cause else ""
    verdict.is_direct = script.is_short(finding, judge)
