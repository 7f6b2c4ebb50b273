"""The real libraries that scoreboard.toml lists, and their saved reports."""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from measure import SAVED
from mlprops import kinds

ROOT = Path(__file__).parents[2]
REPORTS = SAVED / "scoreboard"
PAGE = ROOT / "docs" / "evidence" / "scoreboard.md"
SCRIPTS = PAGE.parent / "scripts"
"""The scripts are saved here and not inside the reports, because the site leaves out docs/data."""
GROUPS = {"definition": "D", "contract": "C", "edge-cases": "e", "numerics": "n"}


@cache
def settings() -> dict[str, Any]:
    return tomllib.loads((ROOT / "measure/scoreboard.toml").read_text(encoding="utf-8"))


def slug(*words: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", " ".join(words).lower()).strip("-")


@dataclass
class Entry:
    """One implementation in one library."""

    library: str
    name: str
    kind: str
    adapter: str
    note: str
    untold: list[str]
    options: dict[str, Any]

    @property
    def id(self) -> str:
        return slug(self.library, self.name)

    @property
    def target(self) -> str:
        if self.adapter:
            return f"{settings()['libraries'][self.library]['adapters']}:{self.adapter}"
        return self.id if "command" in self.options else kinds.load(self.kind).sklearn

    @cached_property
    def saved(self) -> Any:
        return json.loads((REPORTS / f"{self.id}.json").read_bytes())["results"][0]

    @property
    def findings(self) -> list[Any]:
        """The leading violation of each cause, the gravest group first."""
        leading = [each for each in self.saved["invariants"] if "counterexample" in each]
        return sorted(leading, key=lambda each: list(GROUPS).index(each["group"]))

    def anchor(self, finding: Any) -> str:
        return slug(self.id, finding["name"], finding["group"])


def entries() -> Iterator[Entry]:
    for library, tables in settings()["targets"].items():
        for given in tables:
            options = dict(given)
            name, adapter, note = (options.pop(key, "") for key in ("name", "adapter", "note"))
            untold = options.pop("untold", [])
            yield Entry(library, name, given["kind"], adapter, note, untold, options)
