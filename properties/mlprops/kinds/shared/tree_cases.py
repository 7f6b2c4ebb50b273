"""The cases of trees and forests: random tables, and tables with a pattern."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine.case import Array
from mlprops.strategies import Draw, Recipe, patterns
from mlprops.strategies.recipes import BROAD, SIZES, TALL

SIZE_CLASSES = (*SIZES, TALL, BROAD)
NO_LIMITS = {"max_depth": None, "min_samples_split": 2, "min_samples_leaf": 1}


def for_tree(draw: Draw, recipe: Recipe, *, labels: bool) -> dict[str, Any]:
    X = draw(strategies.tables(recipe))
    return _patterned(draw, recipe, X, labels) or _random(draw, recipe, X, labels, sampled_one_in=4)


def for_forest(draw: Draw, recipe: Recipe, *, labels: bool) -> dict[str, Any]:
    """Forests are small, since each tree costs a fit and a search."""
    X = draw(strategies.tables(recipe))
    if case := _patterned(draw, recipe, X, labels):
        return case | {"n_estimators": 1}
    case, rows = _random(draw, recipe, X, labels, sampled_one_in=2), len(X)
    case["n_estimators"] = draw(st.integers(1, 5 if rows <= 20 else 3 if rows <= 90 else 2))
    # Out-of-bag answers need enough trees for most rows to be left out by one.
    if recipe.params["bootstrap"] and 4 <= rows <= 20 and draw(strategies.sometimes(2)):
        case |= {"oob_score": True, "n_estimators": draw(st.integers(8, 12))}
    elif recipe.params["bootstrap"] and rows >= 32 and draw(strategies.sometimes(3)):
        case["oob_score"] = True  # Or so few that most rows have no answer.
    return case


def _random(
    draw: Draw, recipe: Recipe, X: Array, labels: bool, sampled_one_in: int
) -> dict[str, Any]:
    y = draw(strategies.labels(X, recipe) if labels else strategies.targets(X, recipe))
    rng, (rows, columns) = draw(strategies.generators()), X.shape
    if not (labels or recipe.table or recipe.flaw) and rng.random() < 1 / 8:
        y[rng.integers(rows)] += 1024  # Beside an outlier's, every other gain is small.
    queries = draw(strategies.queries(X, recipe))
    case: dict[str, Any] = {"X": X, "y": y, "queries": queries, "max_features": None}
    if rng.random() < 1 / sampled_one_in:
        count, fraction = int(rng.integers(columns)) + 1, int(rng.integers(1, 10)) / 10
        options = [count, count, "sqrt", "log2", 0.5, fraction, 1.0, 1.0]
        case["max_features"] = options[rng.integers(len(options))]
    if rows > 20 and rng.random() < 1 / 2:  # A long table has room for limits beyond those dealt.
        most = {"max_depth": 12, "min_samples_split": rows, "min_samples_leaf": rows // 4}
        name = list(most)[rng.integers(len(most))]
        case[name] = int(rng.integers(4, most[name] + 1))
    return case


def _patterned(draw: Draw, recipe: Recipe, X: Array, labels: bool) -> dict[str, Any] | None:
    if recipe.table or recipe.flaw not in ("", "hundreds of columns"):
        return None
    if not (pattern := draw(patterns.patterns(*X.shape))):
        return None
    rng = draw(strategies.generators())
    X, classes = pattern(X, rng)
    y = draw(strategies.named(classes)) if labels else _as_targets(classes, rng)
    queries = draw(strategies.queries(X, recipe))
    case: dict[str, Any] = {"X": X, "y": y, "queries": queries, "max_features": None}
    # Further splits would make up for a step that was missed.
    return case | NO_LIMITS | ({"max_depth": 1} if pattern is patterns.step else {})


def _as_targets(classes: Array, rng: np.random.Generator) -> Array:
    return np.asarray(classes * rng.choice([0.125, 1, -4]) + rng.choice([0, 0, 20]))
