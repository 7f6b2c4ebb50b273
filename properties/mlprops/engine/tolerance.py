"""Where every tolerance comes from. `eps` is the spacing of floats at the target's precision."""

from __future__ import annotations

from typing import Any

SOLVER_SLACK = 10
"""Solvers measure `tol` in different norms, and at different moments of an iteration."""

CLEAR_MARGIN = 16
"""A quantity is only relied on if it is this many times its own uncertainty."""

FALSE_ALARM = 1e-13
"""The chance that one statistical check accuses correct code. A run makes under 10,000 of them."""


def rounding(eps: float, magnitude: Any, terms: int) -> Any:
    """The error of a stable computation: the last quarter of the digits, and one ulp a term."""
    return (eps**0.75 + terms * eps) * abs(magnitude)


def iteration(eps: float, magnitude: Any) -> Any:
    """The error of an iteration that has no `tol`: near an optimum only half the digits matter."""
    return eps**0.5 * abs(magnitude)


def is_clear(quantity: Any, uncertainty: Any) -> Any:
    """Whether `quantity` can be told from zero."""
    return quantity > CLEAR_MARGIN * uncertainty
