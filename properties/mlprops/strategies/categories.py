"""Hypothesis strategies for tables of categories, and for values that resemble them."""

import numpy as np
from hypothesis import strategies as st

from mlprops.engine.case import Array
from mlprops.strategies.data import generators, ordinary_recipes, sometimes, tables
from mlprops.strategies.recipes import MEDIUM, TALL, Draw, Recipe

WORDS = np.array(["red", "a", "ab", "Red", "10", "9", "light blue", "é", "b", "nan", "a_b", "abc"])
LOOKALIKES = np.array(["1", "1.0", "01", "a", "A", "a ", " a", "e", "é", "a b", "a_b", "a,b"])
"""Words that become equal if they are tidied or parsed."""
LONG_PREFIX = "a category with a name of some length, number "

FEW = (2, 2, 3, 3, 4, 6, 12)
MOST_CATEGORIES = 300


@st.composite
def categorical(draw: Draw, recipe: Recipe | None = None) -> Array:
    """A table of few distinct values a column: integers, floats or strings."""
    recipe = recipe or draw(ordinary_recipes())
    if recipe.table:
        return recipe.table.X
    X, rng = draw(tables(recipe)), draw(generators())
    rows, columns = X.shape
    ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in X.T])
    ranks %= rng.choice(FEW, columns)
    column = rng.integers(columns)
    share_with_names = 0.6 if TALL.rows[0] <= rows <= TALL.rows[1] else 0.15
    if MEDIUM.rows[0] <= rows <= TALL.rows[1] and rng.random() < share_with_names:
        ranks = ranks[: MOST_CATEGORIES + 50]  # A column of names, in which few values recur.
        ranks[:, column] = rng.permutation(len(ranks)) % MOST_CATEGORIES
    elif not recipe.flaw and rng.random() < 0.3:  # A category that only the last row has.
        ranks[-1, column] = ranks[:, column].max() + 1

    sorts = ["floats"] if recipe.stressed else ["counts", "integers", "floats", "words", "words"]
    sort, count = draw(st.sampled_from(sorts)), ranks.max() + 1
    if sort == "counts":
        return ranks
    values = draw(_words(count)) if sort == "words" else draw(_integers(count))
    if draw(st.booleans()):  # Each column has its own choice of the values.
        ranks = (ranks + rng.integers(len(values), size=columns)) % len(values)
    table = rng.permutation(values)[ranks]
    return np.asarray(table / 4 if sort == "floats" else table)


@st.composite
def _words(draw: Draw, least: int) -> Array:
    words = draw(st.sampled_from([WORDS, WORDS, LOOKALIKES]))
    words = np.append(words, [f"n{number}" for number in range(len(words), least)]).astype(str)
    prefix = LONG_PREFIX if draw(sometimes(5)) else ""
    return np.array([prefix + word for word in words.tolist()])


@st.composite
def _integers(draw: Draw, least: int) -> Array:
    """On both sides of zero, with or without gaps; or codes from zero, of which one is missing."""
    ranges = [(-least, 2 * least), (-least + 1, 2), (0, least + 1)]
    return np.arange(*draw(st.sampled_from(ranges)))


def resembling(values: Array, rng: np.random.Generator) -> Array:
    """Values that a careless lookup would take for these: neighbours, or similar strings."""
    if values.dtype.kind != "U":
        steps = [-1, 1, 100, -100] if rng.random() < 0.5 else [-0.5, 0.5]
        return np.asarray(values + rng.choice(steps, values.shape))

    def similar(word: str) -> str:
        longer = [word + ending for ending in ("x", "0", " ", " and more")]
        return str(rng.choice([*longer, word[:-1] or "!", word.swapcase()]))

    similar_to = {word: similar(word) for word in np.unique(values).tolist()}
    return np.array([similar_to[word] for word in values.flat], str).reshape(values.shape)
