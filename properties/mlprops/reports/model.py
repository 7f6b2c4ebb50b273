"""A report as plain data. Its JSON is these fields, and is what users store."""

import json
import os
import re
from collections import Counter
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Self, TypeVar

from mlprops.errors import CouldNotCheck

FORMAT = 1
T = TypeVar("T")


@dataclass
class Verdict:
    """One invariant in one group."""

    name: str
    group: str
    status: str
    """`held`, `violated`, `known`, `not-applicable` or `inconclusive`."""
    cases: int = 0
    """How many cases it was really judged on."""
    declined: int = 0
    statement: str = ""
    message: str = ""
    """What went wrong, or why there is no verdict."""
    counterexample: dict[str, Any] | None = None
    script: str = ""
    is_direct: bool = False
    """It is a crash, or one output beside its one right value."""
    same_cause_as: str = ""
    """An invariant of the same group whose counterexample this shares."""
    reason: str = ""
    """Why a failure is accepted as known."""
    no_longer_fails: bool = False
    """It is listed as known, and its saved counterexample now passes."""


@dataclass
class Result:
    """One target."""

    target: str
    kind: str = ""
    conventions: dict[str, str] = field(default_factory=dict)
    invariants: list[Verdict] = field(default_factory=list)
    precision: str = ""
    probed: dict[str, str] = field(default_factory=dict)
    """Parameters that the target does not take, and the values that it behaves as."""
    unsupported: list[str] = field(default_factory=list)
    """Types of parameter value on which it always raises, and which it is taken to decline."""
    cases: int = 0
    declined: int = 0
    error: str = ""
    """Why it could not be checked."""
    versions: dict[str, str] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    """What it takes to run this target again."""
    seconds: float = 0.0

    @property
    def violations(self) -> list[Verdict]:
        return [verdict for verdict in self.invariants if verdict.status == "violated"]

    @property
    def statuses(self) -> Counter[str]:
        return Counter(verdict.status for verdict in self.invariants)


@dataclass(repr=False)
class Report:
    """What `check` returns. It prints as it does in the terminal, and is true if all is well."""

    results: list[Result]
    seed: int = 0
    effort: str = ""
    versions: dict[str, str] = field(default_factory=dict)
    interrupted: bool = False

    @property
    def violations(self) -> list[Verdict]:
        return [verdict for result in self.results for verdict in result.violations]

    @property
    def exit_status(self) -> int:
        """0 if nothing was violated, 1 for a violation, and 2 if something could not be checked."""
        if self.violations:
            return 1
        return 2 if self.interrupted or any(result.error for result in self.results) else 0

    def __bool__(self) -> bool:
        return self.exit_status == 0

    def __repr__(self) -> str:
        from mlprops.reports import terminal

        return terminal.as_text(self)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT, **asdict(self)}, allow_nan=False) + "\n"

    def save_json(self, path: str | Path) -> None:
        """The report as `--json` writes it, for tools, `mlprops replay` and known failures."""
        write_atomically(Path(path), self.to_json())

    def save_html(self, path: str | Path) -> None:
        """One self-contained page, with a plot of each counterexample that has one to show."""
        from mlprops.reports import html

        write_atomically(Path(path), html.page(self))

    def save_scripts(self, folder: str | Path) -> None:
        """A standalone script for each violation, named for its target, invariant and group."""
        for result in self.results:
            for verdict in result.violations:
                name = re.sub(r"\W+", "_", f"{result.target[-80:]} {verdict.name} {verdict.group}")
                write_atomically(Path(folder, f"{name}.py"), verdict.script)

    @classmethod
    def load(cls, path: str | Path) -> Self:
        """Read a report that `save_json` or `--json` wrote."""
        try:
            saved = json.loads(Path(path).read_bytes())
            if saved["format"] > FORMAT:
                raise CouldNotCheck(f"{path} was written by a newer mlprops. Upgrade to read it.")
            for result in saved["results"]:
                result["invariants"] = [_built(Verdict, each) for each in result["invariants"]]
            return _built(cls, saved | {"results": [_built(Result, r) for r in saved["results"]]})
        except OSError as error:
            raise CouldNotCheck(f"Cannot read {path}: {error.strerror}.") from None
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise CouldNotCheck(f"{path} is not an mlprops report: {error!r}.") from None


def _built(cls: type[T], saved: dict[str, Any]) -> T:
    """Fields may be added without a new format, so those that we do not know are passed over."""
    names = {each.name for each in fields(cls)}  # type: ignore[arg-type]
    return cls(**{name: value for name, value in saved.items() if name in names})


def write_atomically(path: Path, text: str) -> None:
    """Whatever happens, `path` holds its old contents or all of the new."""
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            path.write_text(text, encoding="utf-8")
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            draft.write_text(text, encoding="utf-8", errors="backslashreplace")
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise CouldNotCheck(f"Cannot write {path}: {error.strerror}.") from None
