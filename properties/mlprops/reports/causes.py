"""Put together the violations that share a cause, the most telling first."""

from typing import NamedTuple

from mlprops.engine.verdicts import GROUPS
from mlprops.reports.model import Result, Verdict


class Cause(NamedTuple):
    first: Verdict
    others: list[Verdict]

    @property
    def listing(self) -> str:
        groups: dict[str, list[str]] = {}
        for verdict in self.others:
            groups.setdefault(verdict.name, []).append(verdict.group)
        return ", ".join(
            name if where == [self.first.group] else f"{name} ({', '.join(where)})"
            for name, where in groups.items()
        )


def _stress(verdict: Verdict) -> object:
    """The sort of stress, whatever its size."""
    stress = (verdict.counterexample or {}).get("stress")
    return stress and (stress["effect"] or stress["dtype"], stress["exponent"] > 0, stress["space"])


def causes(result: Result) -> list[Cause]:
    """Two violations go together if one counterexample breaks both, if the same stress brings on
    both, or if an invariant that fails on ordinary data fails on harder data too."""
    found: list[Cause] = []
    home: dict[tuple[str, str], Cause] = {}
    ordered = sorted(
        result.violations, key=lambda v: (GROUPS.index(v.group), bool(v.same_cause_as))
    )
    for verdict in ordered:
        cause = home.get((verdict.same_cause_as, verdict.group))
        if not cause and verdict.group in ("edge-cases", "numerics"):
            cause = home.get((verdict.name, "definition"))
        if not cause and verdict.group == "numerics":
            cause = next((c for c in found if _stress(c.first) == _stress(verdict)), None)
        if cause:
            cause.others.append(verdict)
        else:
            found.append(cause := Cause(verdict, []))
        home[verdict.name, verdict.group] = cause
    return [_led_by_the_plainest(cause) for cause in found]


def _led_by_the_plainest(cause: Cause) -> Cause:
    """A direct comparison says more than a derived one."""
    first, others = cause
    peers = [v for v in others if (v.same_cause_as, v.group) == (first.name, first.group)]
    leader = next((v for v in (first, *peers) if v.is_direct), first)
    return Cause(leader, [v for v in (first, *others) if v is not leader])
