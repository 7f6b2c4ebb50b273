"""Hypothesis strategies for tables that are worth clustering, and for radii that suit them."""

import numpy as np
from hypothesis import strategies as st

from mlprops.engine.case import Array
from mlprops.strategies.data import generators, ordinary_recipes, tables
from mlprops.strategies.recipes import Draw, Recipe

SAMPLED_ROWS = 16


@st.composite
def clumps(draw: Draw, recipe: Recipe | None = None) -> Array:
    """Any table; or one of tight groups, of a chain, or of lattice points that barely touch."""
    recipe = recipe or draw(ordinary_recipes())
    X = draw(tables(recipe))
    sort = draw(st.sampled_from(["any", "any", "any", "groups", "chain", "lattice"]))
    if recipe.table or recipe.flaw or sort == "any":
        return X
    rng, (rows, columns) = draw(generators()), X.shape
    if sort == "groups":
        centres = rng.integers(-4, 5, (rng.integers(2, 6), columns)) * 8
        own = centres[rng.integers(len(centres), size=rows)]
        return np.asarray(own + rng.integers(-4, 5, X.shape) / 8)
    if sort == "lattice":
        side = int(np.ceil((2 * rows) ** (1 / columns)))
        return rng.integers(max(side, 2), size=X.shape).astype(float)
    chain = rng.integers(2, size=X.shape) / 8
    steps = [0.5] if draw(st.booleans()) else [0.125, 0.125, 0.25, 0.5, 1]
    chain[:, rng.integers(columns)] = rng.choice(steps, rows).cumsum()
    return rng.permutation(chain) if draw(st.booleans()) else chain


@st.composite
def radii(draw: Draw, X: Array, count: int, p: float = 2, *, ties: bool = False) -> float:
    """A radius within which some rows have about `count` rows.

    With `ties` it is a multiple of 1/8, and where possible the very distance between two rows.
    """
    rng = draw(generators())
    sample = X[rng.integers(len(X), size=SAMPLED_ROWS)]
    ranked = np.sort([np.linalg.norm(X - row, ord=p, axis=1) for row in sample])
    reach = ranked[:, min(max(count - 2, 1), len(X) - 1) : max(count, 2)].ravel()
    reach = reach[reach > 0] if reach.any() else np.array([0.5, 1.0])
    if not ties:
        return float(f"{rng.choice(reach) * rng.uniform(0.8, 1.5):.3g}")
    exact = reach[reach % 0.125 == 0]
    return float(rng.choice(exact) if len(exact) else np.ceil(rng.choice(reach) * 8) / 8)
