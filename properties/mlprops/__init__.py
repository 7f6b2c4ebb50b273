"""Property tests for classical machine learning, for any implementation of it."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mlprops.checking import check
    from mlprops.engine.observed import observed
    from mlprops.errors import CouldNotCheck
    from mlprops.pytest_plugin import property_tests
    from mlprops.reports.model import Report

__all__ = ["CouldNotCheck", "Report", "check", "observed", "property_tests"]

_HOMES = {
    "check": "checking",
    "observed": "engine.observed",
    "CouldNotCheck": "errors",
    "property_tests": "pytest_plugin",
    "Report": "reports.model",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that the command line starts at once and pytest stays optional."""
    if name not in _HOMES:
        raise AttributeError(f"module 'mlprops' has no attribute {name!r}")
    return getattr(importlib.import_module(f"mlprops.{_HOMES[name]}"), name)
