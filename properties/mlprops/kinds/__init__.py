"""One algorithm a file: its cases, conventions and invariants. The file's name is the kind's."""

from __future__ import annotations

import importlib
import re
import runpy
from pathlib import Path
from typing import TYPE_CHECKING

from mlprops.errors import CouldNotCheck, unknown

if TYPE_CHECKING:
    from mlprops.engine.kind import Kind

# Words that turn the name of one of our kinds into that of another algorithm.
OTHER_ALGORITHMS = {
    *("kernel", "sparse", "incremental", "mini", "bisecting", "group", "repeated", "extra"),
    *("radius", "nu", "cv", "multilayer", "balanced", "top", "root", "hierarchical", "base"),
}


def files() -> dict[str, Path]:
    """Each kind's file, by name. Nothing is imported."""
    paths = sorted(Path(__file__).parent.glob("[a-z]*.py"))
    return {path.stem.replace("_", "-"): path for path in paths}


def summary(name: str) -> str:
    """The first line of a kind's file."""
    return files()[name].read_text(encoding="utf-8").partition("\n")[0].strip('"')


def load(name: str) -> Kind:
    """One of our kinds by name, or one of yours as `module:name` or `file.py:name`."""
    from mlprops.engine.kind import Kind

    place, _, attribute = name.rpartition(":")
    if not place and name not in files():
        raise unknown("kind", name, files())
    try:
        if place.endswith(".py"):
            names = runpy.run_path(place)
        else:
            names = vars(importlib.import_module(place or f"{__name__}.{files()[name].stem}"))
    except (ImportError, OSError) as error:
        raise CouldNotCheck(f"Cannot load the kind {name}: {error}") from None
    found = {key: value for key, value in names.items() if isinstance(value, Kind)}
    if not place:
        return next(kind for kind in found.values() if kind.name == name)
    if attribute not in found:
        raise unknown(f"kind in {place} named", attribute, found)
    return found[attribute]


def told_by(name: str) -> Kind | None:
    """The kind that the name of a class or function tells: `MyPCA`, `knn_classifier`."""
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]
    if OTHER_ALGORITHMS.intersection(words):
        return None
    phrases = {"".join(words[i:j]) for j in range(len(words) + 1) for i in range(j)}
    matches = [
        (len(alias), kind)
        for kind in map(load, files())
        for alias in (re.sub(r"\W", "", text) for text in (kind.name, *kind.aliases))
        if alias in phrases
    ]
    return max(matches, key=lambda match: match[0])[1] if matches else None
