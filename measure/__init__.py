"""Long runs that measure mlprops itself. Each saves its figures for the site, and none is in CI."""

import json
import os
import platform
from pathlib import Path
from typing import Any

SAVED = Path(__file__).parents[1] / "docs" / "data"


def save(name: str, figures: dict[str, Any]) -> None:
    """Update the saved figures key by key, so that one kind can be measured again alone."""
    path = SAVED / f"{name}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(load(name) | figures, indent=1, sort_keys=True) + "\n")


def load(name: str) -> dict[str, Any]:
    path = SAVED / f"{name}.json"
    return dict(json.loads(path.read_text())) if path.exists() else {}


def hardware() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
