"""The strata of data that a run covers. A recipe names one, and a strategy draws within it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from hypothesis.strategies import SearchStrategy

from mlprops.engine.case import Array

T = TypeVar("T")


class Draw(Protocol):
    def __call__(self, strategy: SearchStrategy[T], /) -> T: ...


class Size(NamedTuple):
    """The least and the most of each."""

    rows: tuple[int, int]
    columns: tuple[int, int]
    queries: tuple[int, int]


TINY = Size((2, 5), (1, 3), (1, 8))
SMALL = Size((6, 20), (1, 4), (4, 24))
MEDIUM = Size((21, 70), (1, 6), (8, 32))
LARGE = Size((71, 259), (1, 4), (8, 32))
BROAD = Size((50, 90), (9, 40), (4, 16))
TALL = Size((260, 1100), (1, 5), (8, 32))
HUGE = Size((2100, 12_000), (1, 3), (8, 32))
MANY_QUERIES = Size((8, 30), (1, 4), (260, 1100))
WIDE = Size((3, 16), (130, 400), (2, 5))

SIZES = (*[TINY] * 5, *[SMALL] * 8, *[MEDIUM] * 6, *[LARGE, TALL] * 2, BROAD, MANY_QUERIES)
"""Most real bugs show on a few rows. Others switch on at a size, so every run has large cases."""

WITH_HUGE = (*SIZES, HUGE)
"""For a kind that even plain loops compute in time linear in the rows."""

ORDERS = ("drawn", "drawn", "drawn", "rising", "falling")
"""Real tables are often sorted, and then the rows that a bug drops are unlike the rest."""

EXACT_TEXTURES = ("eighths", "whole", "ties", "clusters")
"""Multiples of 1/8, on which ties, shifts and rescalings are exact."""
TEXTURES = (*EXACT_TEXTURES, "ties", "decimals", "correlated", "outliers")

FLAWS = (
    "constant column",
    "constant column",
    "constant table",
    "collinear columns",
    "few distinct rows",
    "one row",
    "more columns than rows",
    "hundreds of columns",
    "far queries",
)


class Table(NamedTuple):
    """Rows of the user's own data."""

    X: Array
    y: Array | None
    queries: Array


@dataclass(frozen=True)
class Recipe:
    size: Size = SMALL
    texture: str = "eighths"
    order: str = "drawn"
    flaw: str = ""
    """What makes the data degenerate: one of `FLAWS`, or of the kind's own."""
    params: Mapping[str, Any] = field(default_factory=dict)
    """The parameters dealt to this case. The kind may override those that depend on the data."""
    stressed: bool = False
    """A stress will be applied afterwards, so the data has to be numbers."""
    max_rows: int | None = None
    table: Table | None = None
    """If given, the strategies hand out its rows in place of drawing any."""
