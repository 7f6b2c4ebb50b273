"""`[tool.mlprops]` in pyproject.toml: options for all targets, and a table for each."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from mlprops.errors import CouldNotCheck
from mlprops.options import Options

MERGED = ("params", "choices", "conventions")


def requests(targets: Sequence[str], given: Mapping[str, Any]) -> list[tuple[str, Options]]:
    """Each target with its options: the file's, then its own table's, then those `given`.

    Without `targets`, they are the ones that the file lists.
    """
    shared = _read(Path("pyproject.toml"))
    tables = shared.pop("targets", {})
    if isinstance(tables, list) and all(isinstance(name, str) for name in tables):
        tables = {name: {} for name in tables}
    if not isinstance(tables, dict) or not all(isinstance(t, dict) for t in tables.values()):
        raise CouldNotCheck("[tool.mlprops] targets must be a list of names, or a table for each.")
    return [
        (target, Options.of(_layered(shared, tables.get(target, {}), given)))
        for target in targets or tables
    ]


def _read(path: Path) -> dict[str, Any]:
    if not path.is_file():
        return {}
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return dict(table.get("tool", {}).get("mlprops", {}))
    except (OSError, ValueError, TypeError, AttributeError) as error:
        raise CouldNotCheck(f"Cannot read {path}: {error}") from None


def _layered(*layers: Mapping[str, Any]) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for layer in layers:
        Options.of(layer)  # Complain of a wrong type before trying to merge it.
        # A value that a later layer fixes replaces the choices of an earlier one.
        earlier = options.get("choices", {})
        options["choices"] = {n: v for n, v in earlier.items() if n not in layer.get("params", {})}
        for name, value in layer.items():
            options[name] = {**options.get(name, {}), **value} if name in MERGED else value
    return options
