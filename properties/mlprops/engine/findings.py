"""Turn the cases on which invariants failed into findings that a reader can act on."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from mlprops.engine.case import Case
from mlprops.engine.fit import Fit
from mlprops.engine.judge import Judge, Outcome
from mlprops.engine.kind import Invariant
from mlprops.engine.losses import LOSS_COSTS, losses
from mlprops.engine.shrink import OutOfCalls, Shrinker
from mlprops.engine.stress import Stress

CALLS_A_RESTART = 20
CANDIDATES_TO_CONFIRM = 5
CANDIDATES_TO_WEIGH = 20
ATTEMPTS = 25


@dataclass
class Finding:
    invariant: Invariant
    group: str
    outcome: Outcome
    fit: Fit
    """Judged by this invariant alone, so it records just what the invariant looked at."""
    notes: list[str] = field(default_factory=list)
    cause: "Finding | None" = None
    """An earlier finding whose counterexample breaks this invariant too."""
    rivals: list[tuple[Outcome, Fit]] = field(default_factory=list)
    """How it fails under the other inferred conventions. A fix may turn out to follow any."""
    needs_seed: bool = True
    """It fails differently if the global generators are in another state."""


def attempts(fit: Fit) -> int:
    """How often a counterexample has to pass, before a random failure counts as gone."""
    return 1 if fit.must_recur or losses(fit) else ATTEMPTS


def first_finding(
    judge: Judge, invariant: Invariant, group: str, failures: Sequence[Case]
) -> Finding | None:
    """The most telling of the failures that can be believed, not yet shrunk."""
    order = [stress.at(judge.precision) for stress in judge.kind.stresses]

    def how_telling(case: Case) -> tuple[int, int]:
        return order.index(case.stress) if case.stress in order else 0, case.size

    ranked = sorted(failures, key=how_telling)
    # A broken target's conventions may be misjudged, and then it also fails where it is right.
    weighed = ranked[:CANDIDATES_TO_WEIGH] if judge.inferred else []
    sure = (c for c in weighed if not _excuses(judge, invariant, judge.verdict(invariant, c)[1]))
    for case in dict.fromkeys([*islice(sure, 1), *ranked[:CANDIDATES_TO_CONFIRM]]):
        if finding := _confirmed(judge, invariant, group, case):
            others = dict.fromkeys(str(c.stress) for c in ranked if c.stress != case.stress)
            if others:
                finding.notes.append(f"It also fails with {'; '.join(others)}.")
            return finding
    return None


def _confirmed(judge: Judge, invariant: Invariant, group: str, case: Case) -> Finding | None:
    outcome, fit = judge.verdict(invariant, case)
    if outcome.status != "violated":
        return None
    if fit.must_recur and not losses(fit) and not judge.recurs(invariant, case, outcome):
        return None
    return Finding(invariant, group, outcome, fit)


def explain(
    judge: Judge, finding: Finding, earlier: Sequence[Finding], calls: int, keep_values: bool
) -> Finding:
    """Shrink a finding, or trace it to an earlier one, and say what else is known of it."""
    invariant, group, stress = finding.invariant, finding.group, finding.fit.case.stress
    hung = losses(finding.fit) >= LOSS_COSTS["hung"]
    for cause in () if hung else earlier:
        case = cause.fit.case
        is_original = cause.group == group and not cause.cause and case.stress == stress
        same = _confirmed(judge, invariant, group, case) if is_original else None
        if same and _is_due_to_stress(judge, invariant, case):
            return _annotated(judge, replace(same, cause=cause, notes=finding.notes))
    if hung:
        return finding
    smaller = (
        _confirmed(judge, invariant, group, _shrunk(judge, finding, calls, keep_values)) or finding
    )
    return _annotated(judge, replace(smaller, notes=finding.notes))


def _annotated(judge: Judge, finding: Finding) -> Finding:
    if losses(finding.fit):
        return finding
    reseeded = replace(finding.fit.case, seed=finding.fit.case.seed + 1)
    rivals = _under_other_conventions(judge, finding.invariant, finding.fit)
    return replace(
        finding,
        notes=_notes(judge, finding) + finding.notes,
        rivals=[rival for rival in rivals if rival[0].violation],
        needs_seed=judge.verdict(finding.invariant, reseeded)[0].detail != finding.outcome.detail,
    )


def _under_other_conventions(
    judge: Judge, invariant: Invariant, fit: Fit
) -> list[tuple[Outcome, Fit]]:
    return [
        judge.verdict(invariant, replace(fit.case, conventions={**judge.conventions, name: option}))
        for name in judge.inferred
        for option in judge.kind.conventions[name].options
        if name in fit.consulted and option != judge.conventions[name]
    ]


def _excuses(judge: Judge, invariant: Invariant, fit: Fit) -> int:
    """Under how many other inferred conventions this failure would be none."""
    return sum(not rival.violation for rival, _ in _under_other_conventions(judge, invariant, fit))


def _is_due_to_stress(judge: Judge, invariant: Invariant, case: Case) -> bool:
    """True of any case that has none."""
    return not case.calm or judge.verdict(invariant, case.calm)[0].status != "violated"


def _shrunk(judge: Judge, finding: Finding, calls: int, keep_values: bool) -> Case:
    original, invariant = finding.fit.case, finding.invariant
    data_group = judge.kind.group(original)
    # A contract case may shrink from degenerate data to ordinary data, but not the other way.
    allowed = {data_group, "definition"} if finding.group == "contract" else {data_group}

    # A bug must not shrink into a mere difference of convention.
    excuses = _excuses(judge, invariant, finding.fit)

    def still_fails(calm: Case) -> bool:
        nonlocal calls
        case = judge.prepared(calm, original.stress)
        if not case or judge.kind.group(case) not in allowed:
            return False
        if calls <= 0:
            raise OutOfCalls
        outcome, fit = judge.verdict(invariant, case)
        calls -= 1 + CALLS_A_RESTART * losses(fit) ** 3
        return (
            outcome.status == "violated"
            and outcome.symptom == finding.outcome.symptom
            and _excuses(judge, invariant, fit) <= excuses
            and _is_due_to_stress(judge, invariant, case)
        )

    constants = [*judge.fixed, *judge.unspoken]
    with judge.target.hurried():
        calm = Shrinker(judge.kind, original.drawn, still_fails, constants).smallest(keep_values)
    return judge.prepared(calm, original.stress) or original


def _notes(judge: Judge, finding: Finding) -> list[str]:
    case, notes = finding.fit.case, []
    if case.stress and case.calm:
        notes.append(_onset(judge, finding.invariant, case.calm, case.stress))
    if not case.stress:
        notes += _accepting_conventions(judge, finding)
    guessed = [
        f"{name}={value!r}"
        for name, value in judge.unspoken.items()
        if name in finding.fit.consulted and len(judge.kind.parameters[name].absent) > 1
    ]
    if guessed:
        notes.append(f"It was probed as {', '.join(guessed)}; --param declares otherwise.")
    if finding.fit.run.failures and not case.stress:
        notes.append("To decline what it does not support, a target raises NotImplementedError.")
    return notes


def _onset(judge: Judge, invariant: Invariant, calm: Case, stress: Stress) -> str:
    """Bisect for the mildest stress under which the counterexample still fails."""

    def fails(exponent: int) -> bool:
        case = judge.prepared(calm, replace(stress, exponent=exponent))
        return bool(case and judge.verdict(invariant, case)[0].status == "violated")

    if stress.effect == "own":
        return "Holds once the columns are centred and brought to one scale."
    if not stress.effect:
        return "Holds for the same numbers as float64."
    holding, failing = 0, stress.exponent
    while abs(failing - holding) > 1:
        middle = (holding + failing) // 2
        holding, failing = (holding, middle) if fails(middle) else (middle, failing)
    return f"Holds on the plain numbers; starts to fail with {replace(stress, exponent=failing)}."


def _accepting_conventions(judge: Judge, finding: Finding) -> list[str]:
    notes = []
    for name, convention in judge.kind.conventions.items():
        for option in convention.options if convention.sort == "declared" else ():
            lenient = judge.under(name, option)
            case = lenient.prepared(finding.fit.case)
            # A convention that changes the case proves nothing by making the invariant fall silent.
            passing = ("held",) if convention.adapt else ("held", "skipped")
            if case and lenient.verdict(finding.invariant, case)[0].status in passing:
                notes.append(f"If this is on purpose, --convention {name}={option} accepts it.")
                break
    return notes
