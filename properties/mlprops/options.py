"""Everything that a user can choose about a check, whichever interface they come through."""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple, Self

from mlprops.engine.verdicts import GROUPS
from mlprops.errors import CouldNotCheck, unknown


class Budget(NamedTuple):
    cases: int
    shrink_calls: int
    """For each cause of failure."""


EFFORTS = {"quick": Budget(60, 25), "standard": Budget(240, 120), "thorough": Budget(2400, 1000)}
PRECISIONS = ("float32", "float64")
TYPES: dict[str, Any] = {
    **dict.fromkeys(("kind", "effort", "precision", "python", "command"), str),
    **dict.fromkeys(("params", "choices", "conventions"), Mapping),
    **dict.fromkeys(("only", "skip", "known"), Sequence),
    **dict.fromkeys(("seed", "jobs"), int),
    "timeout": int | float,
    "match_sklearn": bool,
}


@dataclass(frozen=True)
class Known:
    """A failure that is accepted for now."""

    invariant: str
    reason: str
    report: str
    """The saved JSON report that holds its counterexample."""
    group: str | None = None

    @classmethod
    def of(cls, given: Any) -> Self:
        given = asdict(given) if isinstance(given, cls) else given
        if not isinstance(given, Mapping):
            raise CouldNotCheck(f"A known failure is a table with an invariant, not {given!r}.")
        for name in given.keys() - cls.__dataclass_fields__.keys():
            raise unknown("key of a known failure named", name, cls.__dataclass_fields__)
        for name in ("invariant", "reason", "report"):
            if not str(given.get(name) or "").strip():
                raise CouldNotCheck(f"The known failure {dict(given)} needs its {name}.")
        if given.get("group") not in (None, *GROUPS):
            raise unknown("group", str(given["group"]), GROUPS)
        return cls(**given)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keyword arguments of `check` and `property_tests`, and the keys of `[tool.mlprops]`."""

    kind: str | None = None
    """What the target implements, if its name does not tell."""
    params: Mapping[str, Any] = field(default_factory=dict)
    """Parameters to fix. For one that the target does not take, the value that it behaves as."""
    choices: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Parameters, each with the values to draw from."""
    conventions: Mapping[str, str] = field(default_factory=dict)
    """Conventions to declare, or to pin where they would be inferred."""
    match_sklearn: bool = False
    """Pin every convention to scikit-learn's."""
    only: Sequence[str] = ()
    """Groups and invariants to judge."""
    skip: Sequence[str] = ()
    """Groups and invariants to leave out."""
    precision: str | None = None
    """`float32` or `float64`. Probed by default."""
    effort: str = "standard"
    """`quick`, `standard` or `thorough`."""
    seed: int = 0
    """Chooses the cases."""
    jobs: int | None = None
    """Worker processes. By default one for each target, up to the number of cores."""
    timeout: float = 5.0
    """Seconds for one fit and its outputs. Large cases get four times as long."""
    python: str | None = None
    """The interpreter in which the target runs."""
    command: str | None = None
    """A program to check over JSON lines. The target is then only its name."""
    data: Any = None
    """Your own table, in place of generated cases: a path, array, DataFrame or `(X, y)`."""
    label: str | int | None = None
    """The column of `data` that holds the labels or targets."""
    known: Sequence[Known] = ()
    """Failures that are accepted for now."""

    def __post_init__(self) -> None:
        if self.effort not in EFFORTS:
            raise unknown("effort", self.effort, EFFORTS)
        if self.precision not in (None, *PRECISIONS):
            raise unknown("precision", str(self.precision), PRECISIONS)
        if not self.timeout > 0 or (self.jobs is not None and self.jobs < 1):
            raise CouldNotCheck("timeout and jobs must be positive.")
        for name in ("only", "skip"):
            if isinstance(value := getattr(self, name), str):
                object.__setattr__(self, name, [value])
        for name, values in self.fixed.items():
            if not values or any(repr(literal(repr(value))) != repr(value) for value in values):
                raise CouldNotCheck(
                    f"The value of {name} must be a number, string, None, or a list or tuple of "
                    "them. Bind anything else in a subclass or an adapter."
                )

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Options from keyword arguments or a table, with a clear error for a wrong one."""
        for name in given.keys() - cls.__dataclass_fields__.keys():
            raise unknown("option", name, cls.__dataclass_fields__)
        for name, sort in TYPES.items():
            if given.get(name) is not None and not isinstance(given[name], sort):
                raise CouldNotCheck(f"The option {name} cannot be {given[name]!r}.")
        return cls(**{**given, "known": [Known.of(each) for each in given.get("known", ())]})

    @property
    def budget(self) -> Budget:
        return EFFORTS[self.effort]

    @property
    def fixed(self) -> dict[str, Sequence[Any]]:
        """The values that the user allows, by parameter."""
        return {**{name: [value] for name, value in self.params.items()}, **self.choices}

    def selects(self, invariant: str, group: str) -> bool:
        groups = [word for word in self.only if word in GROUPS]
        names = [word for word in self.only if word not in GROUPS]
        return (
            (not groups or group in groups)
            and (not names or invariant in names)
            and not {invariant, group} & {*self.skip}
        )


def literal(text: str) -> Any:
    """A value as typed on the command line: a Python literal, or else a bare string."""
    words = {"true": True, "false": False, "none": None, "null": None, "inf": float("inf")}
    words["nan"] = float("nan")
    try:
        return words[text.lower()] if text.lower() in words else ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
