"""Long runs that measure mlprops itself. Each saves its figures for the site, and none is in CI."""

import json
import os
import platform
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from pathlib import Path
from typing import Any, TypeVar

from mlprops import kinds
from mlprops.reports.model import write_atomically

SAVED = Path(__file__).parents[1] / "docs" / "data"

T = TypeVar("T")


def save(name: str, figures: dict[str, Any]) -> None:
    """Update the saved figures key by key, so that one kind can be measured again alone."""
    replace(name, load(name) | figures)


def replace(name: str, figures: dict[str, Any]) -> None:
    """Write JSON with one key a line, so that a diff shows what changed."""
    lines = [f"{json.dumps(key)}: {json.dumps(figures[key])}" for key in sorted(figures)]
    write_atomically(SAVED / f"{name}.json", "{\n" + ",\n".join(lines) + "\n}\n")


def load(name: str) -> dict[str, Any]:
    path = SAVED / f"{name}.json"
    return dict(json.loads(path.read_text())) if path.exists() else {}


def on_every_core(measure: Callable[[str], T], names: Sequence[str]) -> Iterator[tuple[str, T]]:
    """Measure the named kinds, or all of them, and give each result as soon as it is ready."""
    with ProcessPoolExecutor() as cores:
        running = {cores.submit(measure, name): name for name in names or kinds.files()}
        for done in as_completed(running):
            yield running[done], done.result()


def hardware() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"


def table(heads: Sequence[object], *rows: Sequence[object]) -> str:
    """A table in Markdown, for the site's pages."""
    lines = (heads, ["---"] * len(heads), *rows)
    return "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
