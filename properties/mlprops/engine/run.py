"""What is asked of a target in one run, and what comes back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from mlprops.engine.case import Array


@dataclass(frozen=True)
class Scenario:
    """A departure from the kind's usual steps, written as lines of Python with blanks.

    | blank | stands for |
    |---|---|
    | `$setup` | the kind's usual steps, on a line of its own |
    | `$target` | the call that builds the model |
    | `$data` | the arguments of `fit` |
    | `$other_data` | the same, taken from `other` |
    | `$use_other` | a call of every method, on `other` |
    | `$try_other` | the same and a look at every attribute, ignoring whatever they raise |
    """

    steps: Sequence[str] = ("$setup",)
    only: Sequence[str] | None = None
    """The outputs that are wanted, if not all."""
    outputs: Mapping[str, str] = field(default_factory=dict)
    """Other code for some of the outputs."""
    then: Sequence[str] = ()
    """Steps to take after the outputs were returned, and before they are looked at."""
    other: Mapping[str, Array] = field(default_factory=dict)
    needs_model: bool = False


class Lines(NamedTuple):
    """A scenario with its blanks filled in for one target and case."""

    steps: list[str]
    outputs: dict[str, str]
    then: list[str]
    stacked: bool
    """The training rows were appended to the queries, so the answers have to be parted."""


class Failure(NamedTuple):
    sort: str
    """`unsupported`, `refused` (ValueError), `misused` (our call does not fit), `raised`, `hung`
    or `died`."""
    step: str
    text: str


class Run(NamedTuple):
    lines: Lines
    inputs: Mapping[str, Array]
    values: Mapping[str, Any]
    sources: Mapping[str, str]
    """For each value, the expression that gives it after the steps."""
    failures: Mapping[str, Failure]
    """By output; the empty key is for a failure that ended the whole run."""
    overwritten: Mapping[str, Array]
    warned: bool
    attempt: int = 0
    """See `Target.run`. The runs that are derived from this one belong to the same attempt."""
