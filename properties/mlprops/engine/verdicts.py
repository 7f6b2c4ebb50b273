"""The ways in which judging one invariant on one case can end, other than by holding."""

from __future__ import annotations

from typing import Any

GROUPS = ("definition", "edge-cases", "numerics", "contract")


class Violation(AssertionError):
    """The target is wrong.

    `compared` is (got, expected, tolerance), or (got, None, None) if it only had to be finite.
    """

    def __init__(self, message: str, compared: tuple[Any, Any, Any] | None = None) -> None:
        super().__init__(message)
        self.compared = compared


class Skip(Exception):
    """The invariant says nothing about this case."""


class Declined(Skip):
    """The target turned the case down, as it may."""


class NotApplicable(Skip):
    """The target does not expose what the invariant needs. The message says what that is."""


def require(precondition: Any) -> None:
    """Judge the case only if the precondition, which makes the invariant a theorem, is true."""
    if not precondition:
        raise Skip
