"""Readable reference implementations of classical machine learning, one algorithm a file."""

import importlib
import re
from pathlib import Path
from typing import Any

_HOMES = {
    name: path.stem
    for path in sorted(Path(__file__).parent.glob("[a-z]*.py"))
    for name in re.findall(r"^(?:class|def) ([A-Za-z]\w*)", path.read_text(), re.MULTILINE)
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mlref' has no attribute {name!r}")
    return getattr(importlib.import_module(f"mlref.{_HOMES[name]}"), name)
