"""What the generators of datasets have in common. They take parameters, and no arrays."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Parameter
from mlprops.engine.outputs import Output
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import require
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.recipes import LARGE, MEDIUM, SMALL, TALL, TINY

N_SAMPLES = Parameter("n_samples", 100)
CLASSES = Output("y", "result[1]", ("rows",))
FLAWS = ("one row", "empty class")

# Enough to show a spread that is out by a tenth, with no more than our chance of a false alarm.
MANY_ROWS = (6000, 12000)
CUTS = np.arange(-12, 13) / 4
"""Where a distribution is compared with the right one, in standard deviations."""

FEWEST_TO_JUDGE = 8
"""Fewer rows say next to nothing about the distribution of their class."""
FINEST_DRAW = 2.0**-22
"""A generator may make its Gaussian draws in single precision, whatever it adds them to."""


def total_rows(draw: Draw, recipe: Recipe) -> int:
    if recipe.flaw == "one row":
        return 1
    if recipe.size == LARGE:
        return draw(st.integers(LARGE.rows[0], TALL.rows[1]))
    is_modest = recipe.size in (TINY, SMALL, MEDIUM)
    return draw(st.integers(*(recipe.size.rows if is_modest else MANY_ROWS)))


def any_spread(rng: np.random.Generator) -> float:
    """A standard deviation, from a millionth to thirty."""
    return float(f"{10 ** rng.uniform(-6, 1.5):.3g}")


def uneven_counts(draw: Draw, recipe: Recipe, total: int, classes: int) -> list[int]:
    """A count for each class. They add up to about `total`."""
    counts: list[int] = draw(strategies.generators()).integers(2 * total, size=classes).tolist()
    counts = [count // classes + 1 for count in counts]
    if recipe.flaw == "empty class" and classes > 1:
        counts[draw(st.integers(0, classes - 1))] = 0
    return counts


def has_a_tiny_class(case: Case, classes: int) -> bool:
    """Some class is to have one row, or none."""
    asked = case.params.get("n_samples", N_SAMPLES.default)
    return bool((min(asked) if np.ndim(asked) else asked // classes) < 2)


def expect_counts(fit: Fit, classes: int) -> None:
    """The labels are 0 to `classes` - 1: as often as listed, or else as evenly as can be."""
    strangers = np.setdiff1d(fit["y"], np.arange(classes)).tolist()
    expect.that(not strangers, f"y: got the labels {strangers[:5]}, expected 0 to {classes - 1}")
    counts, asked = np.bincount(fit["y"].astype(int), minlength=classes), fit.param("n_samples")
    if np.ndim(asked):
        expect.equal(counts, asked, what="rows of each class")
    else:
        expect.that(np.ptp(counts) <= 1, f"rows of each class: got {counts.tolist()}")


def has_as_many_rows_as_asked(fit: Fit) -> None:
    """There are `n_samples` rows, or as many as its counts add up to.

    A total that the classes cannot share evenly loses no row.
    """
    expect.equal(len(fit["X"]), np.sum(fit.param("n_samples")), what="number of rows")


def expect_another_sample(fit: Fit) -> None:
    """Another seed gives other points, and not just the same ones in another order."""
    seed = fit.param("random_state")
    require(isinstance(seed, int) and len(fit["X"]) >= 4)
    ours, theirs = (np.sort(f["X"], axis=None) for f in (fit, fit.again(random_state=seed + 1)))
    expect.that(not np.array_equal(ours, theirs), "X: another random_state gives the same points")


def furthest_draw(count: int) -> float:
    """No more standard deviations than this does any of `count` Gaussian draws stray.

    In one dimension or two, the chance of going beyond t is at most exp(-t²/2).
    """
    return math.sqrt(2 * math.log(max(count, 1) / FALSE_ALARM))


def expect_gaussian(draws: Array, blur: float, names: list[str]) -> None:
    """Each column holds independent standard Gaussian draws.

    Their mean square tells the spread best. For n draws it is within 2√(x/n) below one, and
    2√(x/n) + 2x/n above, but for a chance of exp(-x) on each side (Laurent and Massart).
    """
    chances = np.array([math.erfc(-cut / math.sqrt(2)) / 2 for cut in CUTS])
    expect_shares(draws, CUTS, chances, blur, names)
    x = math.log(2 * len(names) / FALSE_ALARM) / len(draws)
    least, most = math.sqrt(max(1 - 2 * math.sqrt(x), 0)), math.sqrt(1 + 2 * math.sqrt(x) + 2 * x)
    for name, spread in zip(names, np.sqrt((draws**2).mean(axis=0))):
        message = f"{name}: the root mean square of {len(draws)} is {spread:.3g}, expected 1"
        expect.that(least - blur <= spread <= most + blur, message)


def expect_no_pile_up(values: Array, blur: float, name: str) -> None:
    """Noisy values hardly ever coincide, as those that were clipped, rounded or reused do.

    `blur` is their rounding error in standard deviations, and so bounds the chance p that one
    equals another. Some value of n has j twins in its column with a chance below n·(n·p)^j.
    """
    twins = len(values) * max(blur, FINEST_DRAW)
    if 0 < twins < 1 / 2:
        j = math.ceil(math.log(FALSE_ALARM / values.size, twins))
        ranked = np.sort(values, axis=0)
        piled = ranked[j:][ranked[j:] == ranked[:-j]].tolist()
        expect.that(not piled, f"{name}: over {j} rows have the very same value, {piled[:1]}")


def expect_shares(values: Array, cuts: Array, chances: Array, blur: Any, names: list[str]) -> None:
    """In each column of independent draws, the share below each cut is as likely as it should be.

    By Chernoff's bound, a share s of n draws, or one further from the chance p, has probability
    at most exp(-n·KL(s‖p)). `blur` is the rounding error of the values.
    """
    require(len(values))
    ranked = np.sort(values, axis=0).T
    below = np.array([column.searchsorted(cuts - blur, "left") for column in ranked])
    up_to = np.array([column.searchsorted(cuts + blur, "right") for column in ranked])
    shares = np.clip(chances, below / len(values), up_to / len(values))
    divergence = sum(
        s * np.log(np.where(s > 0, s, 1) / p)
        for s, p in ((shares, chances), (1 - shares, 1 - chances))
    )
    surprise = len(values) * np.asarray(divergence)
    column, cut = np.unravel_index(surprise.argmax(), surprise.shape)
    expect.that(
        surprise[column, cut] <= math.log(2 * surprise.size / FALSE_ALARM),
        f"{names[column]}: {shares[column, cut]:.1%} of {len(values)} are below {cuts[cut]:.4g}, "
        f"expected {chances[cut]:.1%}",
    )
