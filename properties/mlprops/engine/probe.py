"""Find out from its behaviour a target's precision, conventions and unspoken parameters."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from types import NoneType
from typing import Any

import numpy as np

from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.judge import Judge
from mlprops.engine.kind import Invariant
from mlprops.engine.losses import losses
from mlprops.engine.outputs import arrays_in
from mlprops.options import literal

PRECISION_PROBES = 8
MOST_GUESSES = 250
LIKELY_GUESSES = 8
"""These are weighed in full. Later ones are dropped unless they soon explain a failure."""
ALWAYS = 3
"""The fewest cases from which to conclude that something always happens."""

Unknowns = Mapping[str, Sequence[Any]]
"""The conventions and parameters to probe, each with its candidates, the likeliest first."""
Assume = Callable[[dict[str, Any]], Judge]
Evidence = Sequence[tuple[Invariant, Case]]


def precision(judge: Judge, cases: Sequence[Case]) -> str:
    """`float32` if the target, given float64, answers in float32 or sees only float32's digits."""
    cases = [case for case in cases if 20 <= case.size <= 400][:PRECISION_PROBES] or cases[:1]
    answers: list[Array] = []
    for case in cases:
        fit = judge.fit(case)
        if fit.run.failures:
            judge.toll.add(losses(fit), "definition", case)
            if losses(fit):
                return "float64"
            cases = [other for other in cases if other is not case]
        answers += [array.ravel() for array in arrays_in(fit.run.values) if array.dtype.kind == "f"]
    if any(array.dtype == np.float32 for array in answers):
        return "float32"
    if answers and _were_float32(np.concatenate(answers)):
        return "float32"
    return "float32" if _ignores_low_digits(judge, cases) else "float64"


def _were_float32(values: Array) -> bool:
    """Numbers that fill float32's 24 bits, and never go beyond, were not computed in float64."""
    mantissas = np.frexp(values[np.isfinite(values)])[0]
    fit_in = [(mantissas * 2.0**bits) % 1 == 0 for bits in (20, 24)]
    return bool(fit_in[1].all() and (~fit_in[0]).sum() >= 4)


def _ignores_low_digits(judge: Judge, cases: Sequence[Case]) -> bool:
    """Move the data to where float32 blurs it: does the 24th bit matter, and the 25th not?"""

    def answer(case: Case, names: list[str], step: float, blur: float) -> bytes | None:
        moved = {
            name: 2**23 * step
            + (np.round(case.inputs[name] / blur) * blur if blur else case.inputs[name])
            for name in names
        }
        fit = judge.fit(replace(case, inputs={**case.inputs, **moved}))
        judge.toll.add(losses(fit), "numerics", case)
        parts = [repr(array.tolist()).encode() for array in arrays_in(fit.run.values)]
        return None if fit.run.failures else b"".join(parts)

    evidence = 0
    for case in cases:
        names = judge.kind.in_space("features", case.inputs)
        if not names or any(case.inputs[name].dtype.kind != "f" for name in names):
            continue
        # At 1.5 * 2**23 steps from the origin, float32 keeps whole steps and nothing finer.
        step = 2.0 ** np.round(np.log2(np.ptp(case.inputs[names[0]], axis=0).max() / 4 or 1))
        exact, single = (answer(case, names, 1.5 * step, blur) for blur in (0, step))
        if exact != single or judge.toll.leaves_out("numerics", case):
            return False
        evidence += single is not None and single != answer(case, names, 1.5 * step, 2 * step)
    return evidence >= 2


class Witness:
    """An invariant on a case. It is judged again only if a guess changes something that it read."""

    def __init__(self, invariant: Invariant, case: Case) -> None:
        self.invariant, self.case = invariant, case
        self._statuses: list[tuple[dict[str, Any], str]] = []

    def status(self, judge: Judge, guess: Mapping[str, Any]) -> str:
        if not (case := judge.prepared(self.case.drawn, self.case.stress)):
            return "skipped"
        for read, status in self._statuses:
            if all(guess[name] is value for name, value in read.items()):
                return status
        status = judge.verdict(self.invariant, case)[0].status
        self._statuses.append(({name: guess[name] for name in case.asked & guess.keys()}, status))
        return status


def _guesses(unknowns: Unknowns) -> Iterator[dict[str, Any]]:
    """The likeliest value of every unknown, and then ever more departures from those."""
    likeliest = {name: options[0] for name, options in unknowns.items()}
    guesses = (
        likeliest | dict(zip(names, values))
        for departures in range(len(unknowns) + 1)
        for names in itertools.combinations(unknowns, departures)
        for values in itertools.product(*(unknowns[name][1:] for name in names))
    )
    return itertools.islice(guesses, MOST_GUESSES)


def may_hold(unknowns: Unknowns, assume: Assume, failures: Evidence) -> bool:
    """Whether any of these failures passes under some guess."""
    witnesses = list(itertools.starmap(Witness, failures))
    pairs = itertools.product(_guesses(unknowns), witnesses)
    return any(witness.status(assume(guess), guess) == "held" for guess, witness in pairs)


def best_guess(unknowns: Unknowns, assume: Assume, evidence: Evidence) -> dict[str, Any]:
    """The values under which the evidence holds best."""
    best, least_doubt, at_first = next(_guesses(unknowns)), np.inf, None
    witnesses = list(itertools.starmap(Witness, evidence))
    for number, guess in enumerate(_guesses(unknowns)):
        judge, statuses, doubt = assume(guess), [], 0.0
        for witness in witnesses:
            statuses.append(witness.status(judge, guess))
            # Fewer violations come first; of guesses with as few, the one with more passes.
            doubt += {"held": 0, "violated": 1}.get(statuses[-1], 0.5 / len(evidence))
            is_hopeless = number > LIKELY_GUESSES and statuses == ["violated"] * 3
            if doubt >= least_doubt or is_hopeless:
                break
        else:
            at_first = at_first or statuses
            # Making some of the failures fall silent explains nothing.
            now = {status for was, status in zip(at_first, statuses) if was == "violated"}
            explains = now & {"held", "not-applicable"} or "violated" not in statuses
            if explains or statuses is at_first:
                best, least_doubt = guess, doubt
        if not least_doubt:
            break
    return best


def unsupported_types(judge: Judge, fits: Sequence[Fit]) -> set[tuple[str, type]]:
    """The parameters that always raise for one type of value, though they work for another.

    scikit-learn lets a count be None, a fraction or a word too. Code that never promised that is
    not wrong to lack it. The type of the target's own default is promised, and so is some value
    other than None: to crash on every number is to lack the parameter that it takes.
    """
    endings: dict[tuple[str, type], list[str]] = defaultdict(list)
    for fit in fits:
        if judge.kind.group(fit.case) == "definition":
            sorts = {failure.sort for failure in fit.run.failures.values()}
            ending = next((sort for sort in ("raised", "refused") if sort in sorts), "works")
            for name, value in fit.case.params.items():
                endings[name, type(value)].append(ending)

    def is_lacked(name: str, sort: type) -> bool:
        defaults, own = judge.target.signature.defaults, endings[name, sort]
        if len(own) < ALWAYS or "works" in own or name in judge.fixed:
            return False
        if name in defaults and type(literal(defaults[name])) is sort:
            return False
        working = {other for (n, other), ends in endings.items() if n == name and "works" in ends}
        crashes_on_numbers = sort in (int, float) and "raised" in own
        return bool(working - {NoneType} if crashes_on_numbers else working)

    return {key for key in endings if is_lacked(*key)}
