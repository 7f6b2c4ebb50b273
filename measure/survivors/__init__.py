"""The mutants that survive and are not wrong: a TOML file for each kind."""

import tomllib
from pathlib import Path
from typing import Any


def excuses(kind: str) -> dict[str, str]:
    """The survivors that are not wrong, each with the reason: `equivalent`, `valid` (another right
    answer, or a step that only saves time) or `bad input` (which the checker never gives)."""
    path = Path(__file__).with_name(f"{kind}.toml")
    table = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    return {
        change: group["why"] for group in table.get("excused", []) for change in group["mutants"]
    }


def unexcused(kind: str, fates: dict[str, Any]) -> list[str]:
    excused = excuses(kind)
    return [c for c in fates["same answers"] + fates["other answers"] if c not in excused]
