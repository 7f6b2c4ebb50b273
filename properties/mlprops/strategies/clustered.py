"""Hypothesis strategies for tables that are worth clustering, and for radii that suit them."""

import numpy as np
from hypothesis import strategies as st

from mlprops.engine.case import Array
from mlprops.strategies.data import generators, ordinary_recipes, tables
from mlprops.strategies.recipes import Draw, Recipe

SAMPLED_ROWS = 16
SORTS = ("any", "any", "any", "any", "groups", "heaps", "chain", "lattice")


@st.composite
def clumps(draw: Draw, recipe: Recipe | None = None, sort: str = "") -> Array:
    """Any table; or one of tight groups, heaps of equal rows, a chain, or points of a lattice.

    `sort` is one of `SORTS`. A degenerate table, or the user's own, is left as it is.
    """
    recipe = recipe or draw(ordinary_recipes())
    X, sort = draw(tables(recipe)), sort or draw(st.sampled_from(SORTS))
    if recipe.table or recipe.flaw or sort == "any":
        return X
    make = {"groups": _groups, "heaps": _heaps, "chain": _chain, "lattice": _lattice}[sort]
    rng = draw(generators())
    X = make(X, rng)
    return rng.permutation(X) if recipe.order == "drawn" else X


def _uneven(rows: int, count: int, rng: np.random.Generator) -> Array:
    """Each row's group, in order. Often one has most of the rows, and others only one."""
    shares = rng.dirichlet(np.full(count, rng.choice([0.01, 0.01, 0.5, 4])))
    return np.repeat(np.arange(count), 1 + rng.multinomial(rows - count, shares))


def _groups(X: Array, rng: np.random.Generator) -> Array:
    """Each group fits in a cube of side 1, and the cubes are at least 7 apart."""
    count = min(len(X), int(rng.integers(2, 6 + min(len(X) // 8, 30))))
    centres = rng.integers(-4, 5, (count, X.shape[1])) * 8
    return np.asarray(centres[_uneven(len(X), count, rng)] + rng.integers(-4, 5, X.shape) / 8)


def _heaps(X: Array, rng: np.random.Generator) -> Array:
    """A few of the rows, some many times over: the copies pull a mean towards them."""
    count = min(1 + len(X) // 2, int(rng.integers(6, 25)))
    return rng.permutation(X)[_uneven(len(X), count, rng)]


def _chain(X: Array, rng: np.random.Generator) -> Array:
    """Rows along one axis, in even or uneven steps."""
    chain = rng.integers(2, size=X.shape) / 8
    steps = [0.5] if rng.integers(2) else [0.125, 0.125, 0.25, 0.5, 1]
    chain[:, rng.integers(X.shape[1])] = rng.choice(steps, len(X)).cumsum()
    return chain


def _lattice(X: Array, rng: np.random.Generator) -> Array:
    """So few of the whole points of a cube that they barely touch."""
    side = int(np.ceil((2 * len(X)) ** (1 / X.shape[1])))
    return rng.integers(max(side, 2), size=X.shape).astype(float)


@st.composite
def rivals(draw: Draw, shape: tuple[int, ...], size: int, radius: float, p: float) -> Array:
    """Lone rows, each between two groups of `size` whose tips are about `radius` from it.

    Both groups, one or neither may reach the row. The rest of a group lies behind its tip.
    """
    rng, count, columns = draw(generators()), 1 + shape[0] // (2 * size + 1), max(shape[1], 2)
    directions = rng.normal(size=(count, 2, 1, columns))
    directions /= np.linalg.norm(directions, ord=p, axis=-1, keepdims=True)
    reach = rng.uniform(0.9, 1.1, (count, 2, 1, 1)) + (np.arange(size)[:, None] > 0) / 2
    groups = (radius * reach * directions).reshape(count, -1, columns)
    lone = np.zeros((count, 1, columns))
    lone[:, 0, :2] = 5 * radius * np.column_stack(np.divmod(np.arange(count), 5))
    X = np.concatenate([lone, lone + groups], axis=1).reshape(-1, columns)
    return rng.permutation(np.round(8 * X) / 8 + 0.0)


@st.composite
def radii(draw: Draw, X: Array, count: int, p: float = 2, *, ties: bool = False) -> float:
    """A radius within which some rows have about `count` rows.

    With `ties` it is a multiple of 1/8, and where possible the very distance between two rows.
    """
    rng = draw(generators())
    sample = X[rng.integers(len(X), size=SAMPLED_ROWS)]
    ranked = np.sort(np.linalg.norm(X - sample[:, None], ord=p, axis=2))
    reach = ranked[:, min(max(count - 2, 1), len(X) - 1) : max(count, 2)].ravel()
    reach = reach[reach > 0] if reach.any() else np.array([0.5, 1.0])
    if not ties:
        return float(f"{rng.choice(reach) * rng.uniform(0.8, 1.5):.3g}")
    exact = reach[reach % 0.125 == 0]
    return float(rng.choice(exact) if len(exact) else np.ceil(rng.choice(reach) * 8) / 8)
