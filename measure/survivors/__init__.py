"""The mutants that survive and are not wrong: a TOML file for each kind.

A mutant's fates are the least effort that catches it, or else `same answers` or `other answers`
than the reference: first with every output, and then with only the main one.
"""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path

Fates = Mapping[str, Sequence[str]]

SORTS = {
    "equivalent": "It computes the same.",
    "valid": "It gives another right answer, or skips a step that only saves time.",
    "declines": "It declines degenerate data or a type of parameter, or warns. The report says so.",
    "bad input": "It differs only on input that is not valid.",
    "containers": "It differs only on lists, DataFrames, or object, sparse or multi-label arrays.",
}


def excuses(kind: str, table: str = "excused") -> dict[str, str]:
    """Each survivor that is not wrong, with one of `SORTS`.

    The table `main_output` is for a mutant that is wrong, though its main output is not. A file
    may `include` others, for code that several kinds share.
    """
    path = Path(__file__).with_name(f"{kind}.toml")
    tables = tomllib.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    found = {change: each["sort"] for each in tables.get(table, []) for change in each["mutants"]}
    for name in tables.get("include", []):
        found |= excuses(name, table)
    return found


def missed(kind: str, fates: Fates) -> list[str]:
    excused = excuses(kind)
    return [c for c, fate in fates.items() if "answers" in fate[0] and c not in excused]


def missed_on_main_output(kind: str, fates: Fates) -> list[str]:
    """Those that are caught only while their other outputs show, and whose main output differs."""
    excused = excuses(kind, "main_output")
    return [c for c, fate in fates.items() if "other answers" in fate[1:] and c not in excused]
