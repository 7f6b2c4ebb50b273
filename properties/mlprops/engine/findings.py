"""Turn the cases on which invariants failed into findings that a reader can act on."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from mlprops.engine.case import Case
from mlprops.engine.fit import Fit
from mlprops.engine.judge import LOSS_COSTS, Judge, Outcome, losses
from mlprops.engine.kind import Invariant
from mlprops.engine.shrink import OutOfCalls, Shrinker
from mlprops.engine.stress import Stress

CALLS_A_RESTART = 20
CANDIDATES_TO_CONFIRM = 5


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


def first_finding(
    judge: Judge, invariant: Invariant, group: str, failures: Sequence[Case]
) -> Finding | None:
    """The most telling of the failures that can be believed, not yet shrunk."""
    order = [stress.at(judge.precision) for stress in judge.kind.stresses]

    def how_telling(case: Case) -> tuple[int, int]:
        return order.index(case.stress) if case.stress in order else 0, case.size

    ranked = sorted(failures, key=how_telling)
    for case in ranked[:CANDIDATES_TO_CONFIRM]:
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


def explain(judge: Judge, finding: Finding, earlier: Sequence[Finding], calls: int) -> Finding:
    """Shrink a finding, or trace it to an earlier one, and say what else is known of it."""
    invariant, group, stress = finding.invariant, finding.group, finding.fit.case.stress
    hung = losses(finding.fit) >= LOSS_COSTS["hung"]
    for cause in () if hung else earlier:
        case = cause.fit.case
        is_original = cause.group == group and not cause.cause and case.stress == stress
        if is_original and _is_due_to_stress(judge, invariant, case):
            if same := _confirmed(judge, invariant, group, case):
                return replace(same, cause=cause, notes=_notes(judge, same) + finding.notes)
    if hung:
        return finding
    smaller = _confirmed(judge, invariant, group, _shrunk(judge, finding, calls)) or finding
    return replace(smaller, notes=_notes(judge, smaller) + finding.notes)


def _is_due_to_stress(judge: Judge, invariant: Invariant, case: Case) -> bool:
    """True of any case that has none."""
    return not case.calm or judge.verdict(invariant, case.calm)[0].status != "violated"


def _shrunk(judge: Judge, finding: Finding, calls: int) -> Case:
    original, invariant = finding.fit.case, finding.invariant
    data_group = judge.kind.group(original)
    # A contract case may shrink from degenerate data to ordinary data, but not the other way.
    allowed = {data_group, "definition"} if finding.group == "contract" else {data_group}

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
            and _is_due_to_stress(judge, invariant, case)
        )

    constants = [*judge.fixed, *judge.unspoken]
    calm = Shrinker(judge.kind, original.calm or original, still_fails, constants).smallest()
    return judge.prepared(calm, original.stress) or original


def _notes(judge: Judge, finding: Finding) -> list[str]:
    case, notes = finding.fit.case, []
    if losses(finding.fit):
        return notes
    if case.stress and case.calm:
        notes.append(_onset(judge, finding.invariant, case.calm, case.stress))
    if not case.stress:
        notes += _accepting_conventions(judge, finding)
    for name in judge.unspoken.keys() & finding.fit.consulted:
        notes.append(
            f"The target takes no {name}, and {judge.unspoken[name]!r} fits it best; "
            f"if that is wrong, give --param {name}=VALUE."
        )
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
            lenient = copy.copy(judge)
            lenient.conventions = {**judge.conventions, name: option}
            case = lenient.prepared(finding.fit.case)
            if case and lenient.verdict(finding.invariant, case)[0].status == "held":
                notes.append(f"If this is on purpose, --convention {name}={option} accepts it.")
                break
    return notes
