"""Hypothesis strategies for datasets. Use them in your own `@given` tests."""

from mlprops.strategies.categories import categorical
from mlprops.strategies.data import (
    generators,
    labels,
    named,
    queries,
    sometimes,
    tables,
    targets,
    weights,
)
from mlprops.strategies.recipes import Draw, Recipe
from mlprops.strategies.structured import separable

__all__ = [
    "Draw",
    "Recipe",
    "categorical",
    "generators",
    "labels",
    "named",
    "queries",
    "separable",
    "sometimes",
    "tables",
    "targets",
    "weights",
]
