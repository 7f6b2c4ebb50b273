"""Hypothesis strategies for data with a structure that a theorem asks for."""

import numpy as np
from hypothesis import strategies as st

from mlprops.engine.case import Array
from mlprops.strategies.data import generators, named, ordinary_recipes, tables
from mlprops.strategies.recipes import Draw, Recipe


@st.composite
def separable(draw: Draw, recipe: Recipe | None = None) -> tuple[Array, Array]:
    """`(X, y)` in which a hyperplane parts each class from the rest, by a fair margin."""
    recipe = recipe or draw(ordinary_recipes())
    rng = draw(generators())
    rows, columns = draw(tables(recipe)).shape
    rows = max(rows, 2)
    count = draw(st.sampled_from([2, 2, 3, 4])) if columns > 1 and rows > 3 else 2
    classes = rng.permutation(np.arange(rows) % count)
    if draw(st.booleans()):  # A class of one row at the very end, where a loop may stop short.
        classes = np.append(classes[:-1] % (count - 1), count - 1)
    if count == 2:
        # Push the two sides of a random plane apart; the plane need not pass through the origin.
        X = rng.uniform(-3, 3, (rows, columns)) / np.sqrt(columns)
        normal = rng.normal(size=columns)
        normal /= np.linalg.norm(normal)
        height = (abs(X @ normal) + draw(st.sampled_from([0.5, 1, 2]))) * (2 * classes - 1)
        X += np.outer(height - X @ normal + draw(st.sampled_from([0, 1, -2, 3])), normal)
    else:
        angles = 2 * np.pi * (classes / count + rng.random())
        X = rng.uniform(-1, 1, (rows, columns)) / np.sqrt(columns)
        X[:, :2] += 4 * np.column_stack([np.cos(angles), np.sin(angles)])
    return np.round(X * 8) / 8 + 0.0, draw(named(classes))
