"""A dataset of Gaussian blobs."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect, tolerance
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import FUNCTION, Kind, Parameter
from mlprops.engine.outputs import Output
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, samples, tables
from mlprops.strategies import Draw, Recipe

SPREADS = (1.0, 0.0, 0.0, 0.01, 0.5, 2.0, 3, 25.0)


def rows_by_features(case: Case) -> tuple[str, str | int]:
    """rows by `n_features`, or by the length of a listed centre"""
    centres: Any = case.params.get("centers")
    return "rows", len(centres[0]) if np.ndim(centres) else case.params.get("n_features", "columns")


generator = Kind(
    "make-blobs",
    sklearn="sklearn.datasets:make_blobs",
    aliases=("blobs",),
    inputs=[],
    outputs=[Output("X", "result[0]", rows_by_features), samples.CLASSES],
    parameters=[
        samples.N_SAMPLES,
        Parameter("n_features", 2),
        Parameter("centers", None, absent=[None, 2, 4, 5]),
        Parameter("cluster_std", 1.0, SPREADS, absent=[1.0]),
        tables.RANDOM_STATE,
    ],
    steps=FUNCTION,
    stresses=(),
    flaws=(*samples.FLAWS, "centres set the width"),
)


def blobs_and_columns(rng: np.random.Generator, rows: int) -> tuple[int, int]:
    """Few of each for a large sample, whose spread is then judged closely. Else up to hundreds."""
    if rows >= samples.MANY_ROWS[0]:
        return int(rng.choice([1, 2, 2, 3, 3, 4])), int(rng.choice([1, 2, 2, 3]))
    if rows > 260 and rng.random() < 1 / 4:
        return int(rng.integers(257, 300)), 2
    widest = int(rng.integers(6, 300 if rows <= 20 else 40))
    k = rng.choice([1, 2, 2, 3, 3, 4, 5, int(rng.integers(6, 20))])
    return int(k), int(rng.choice([1, 2, 2, 2, 3, 3, 4, 5, widest]))


@generator.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    """Counts, centres and spreads, each as one number or as a list."""
    rng, total = draw(strategies.generators()), samples.total_rows(draw, recipe)
    k, width = blobs_and_columns(rng, total)
    case: dict[str, Any] = {"n_samples": total, "n_features": width, "centers": k}
    if recipe.flaw == "empty class" or (total > 1 and draw(strategies.sometimes(3))):
        # With a list of counts, scikit-learn takes no number of centres.
        case.update(n_samples=samples.uneven_counts(draw, recipe, total, k), centers=None)
    elif k == 3 and draw(st.booleans()):
        case["centers"] = None
    if recipe.flaw == "centres set the width" or draw(st.booleans()):
        points = rng.integers(-40, 41, (k, width)) * rng.choice([1, 1, 1, 1001])
        case["centers"] = (points if draw(st.booleans()) else points / 10).tolist()
        case["n_features"] = 2 if recipe.flaw == "centres set the width" else width
    if draw(strategies.sometimes(3)):
        case["cluster_std"] = rng.choice([*SPREADS, samples.any_spread(rng)], k).tolist()
    elif recipe.params["cluster_std"] and draw(strategies.sometimes(3)):
        case["cluster_std"] = samples.any_spread(rng)
    return case


def number_of_blobs(case: Case) -> int:
    centres, counts = case.params.get("centers"), case.params.get("n_samples")
    if centres is None:
        return len(counts) if isinstance(counts, (list, tuple)) else 3
    return len(centres) if np.ndim(centres) else int(centres)


@generator.valid
def lists_agree(case: Case) -> bool:
    counts, spreads = case.params.get("n_samples", 1), case.params.get("cluster_std", 1)
    if np.ndim(counts) and isinstance(case.params.get("centers"), int):
        return False
    return all(np.shape(each) in ((), (number_of_blobs(case),)) for each in (counts, spreads))


@generator.degenerate
def is_degenerate(case: Case) -> bool:
    """A blob of one row or none, or centres of another length than `n_features`."""
    width = rows_by_features(case)[1]
    overrules = case.params.get("n_features", width) != width
    return bool(overrules or samples.has_a_tiny_class(case, number_of_blobs(case)))


class Blob(NamedTuple):
    label: int
    rows: Array
    centre: Array | None
    """None if the target drew it."""
    spread: float


def centres_asked(fit: Fit) -> list[Any]:
    centres = fit.param("centers")
    return (
        list(np.array(centres, float)) if np.ndim(centres) else [None] * number_of_blobs(fit.case)
    )


@once
def blobs(fit: Fit) -> list[Blob]:
    """Those that have rows."""
    centres = centres_asked(fit)
    spreads = np.broadcast_to(fit.param("cluster_std"), len(centres)).tolist()
    every = (Blob(j, fit["X"][fit["y"] == j], c, spreads[j]) for j, c in enumerate(centres))
    return [blob for blob in every if len(blob.rows)]


def standard_draws(blob: Blob) -> Array:
    """Independent standard Gaussian draws, if the blob is what it should be.

    A centre that is unknown cancels in Helmert's contrasts: each row less the mean of those
    before it, rescaled. They are a rotation of the draws, and so are distributed alike.
    """
    if blob.centre is not None:
        return np.asarray((blob.rows - blob.centre) / blob.spread)
    rows, before = blob.rows - blob.rows[0], np.arange(1, len(blob.rows))[:, None]
    contrasts = rows[1:] - rows.cumsum(axis=0)[:-1] / before
    return np.asarray(contrasts * np.sqrt(before / (before + 1)) / blob.spread)


def blur_of(fit: Fit, blob: Blob) -> float:
    return float(fit.rounding(abs(blob.rows).max()) / blob.spread)


generator.invariant(samples.has_as_many_rows_as_asked)


@generator.invariant
def blobs_have_the_sizes_asked(fit: Fit) -> None:
    """The labels number the blobs, whose sizes are as listed, or else even to within one row.

    Which blobs get the rows that are left over is free.
    """
    samples.expect_counts(fit, len(centres_asked(fit)))


@generator.invariant
def no_spread_puts_rows_on_centres(fit: Fit) -> None:
    """The rows of a blob without spread are its centre. Centres that are drawn all differ.

    c + 0·z is c. This also shows that each row carries the label of its own blob.
    """
    drawn = []
    for label, rows, centre, spread in blobs(fit):
        if not spread:
            point = rows[0] if centre is None else centre
            expect.close(rows, point, within=fit.rounding(point), what=f"rows of blob {label}")
            drawn += [tuple(point.tolist())] * (centre is None)
    # Random centres may meet by chance if they are many or whole, or have only one coordinate.
    if 1 < len(drawn) <= 12 and len(drawn[0]) > 1 and np.mod(drawn, 1).any():
        expect.that(len(set(drawn)) == len(drawn), f"X: two blobs share a centre, among {drawn}")


@generator.invariant(groups=("definition",), costly=True)
def each_blob_has_its_own_centre(fit: Fit) -> None:
    """Centres that the target draws all differ.

    Even if each of 48 coordinates is a coin toss, four centres differ but for a chance below 1e-13.
    """
    rows = fit.again(n_samples=8, n_features=48, centers=4, cluster_std=0.0)["X"]
    expect.at_least(len(np.unique(rows, axis=0)), 4, what="distinct centres of four blobs")


@generator.invariant
def spread_is_as_asked(fit: Fit) -> None:
    """Each blob is Gaussian about its centre, with standard deviation `cluster_std` in each column.

    So (x - centre) / cluster_std is standard Gaussian, in each blob and in all of them together.
    """
    spread_out = [b for b in blobs(fit) if b.spread and len(b.rows) > (b.centre is None)]
    require(spread_out)
    draws = [standard_draws(blob) for blob in spread_out]
    pooled = np.concatenate(draws).reshape(-1, 1)
    for blob, z in zip(spread_out, draws):
        what, blur = f"deviations of blob {blob.label} in units of cluster_std", blur_of(fit, blob)
        expect.at_most(abs(z).max(), samples.furthest_draw(pooled.size), within=blur, what=what)
        if len(z) >= samples.FEWEST_TO_JUDGE:
            samples.expect_gaussian(z, blur, [f"{what}, in column {j}" for j in range(z.shape[1])])
            samples.expect_no_pile_up(blob.rows, blur, f"blob {blob.label}")
    blur = max(blur_of(fit, blob) for blob in spread_out)
    samples.expect_gaussian(pooled, blur, ["all deviations in units of cluster_std"])


@generator.invariant(groups=("definition",))
def draws_are_independent(fit: Fit) -> None:
    """Every column of every blob gets draws of its own.

    The difference of two independent standard Gaussians has variance two, so blobs are round. And
    no two blobs are copies of each other, as they are if each starts again from the seed.
    """
    spread_out = [blob for blob in blobs(fit) if blob.spread]
    require(spread_out)
    blur = max(blur_of(fit, blob) for blob in spread_out)
    require(tolerance.is_clear(1.0, blur))
    # Gaps between sorted values depend neither on the centre nor on the order of the rows.
    gaps = [np.diff(np.sort(blob.rows[:, 0]) / blob.spread) for blob in spread_out]
    for j in range(1, len(gaps)):
        # Eight gaps, each of which matches by luck once in a hundred times at most, never all do.
        if len(gaps[j]) == len(gaps[j - 1]) >= 8 and 2 * blur * len(gaps[j]) < 1 / 100:
            pair = f"{spread_out[j - 1].label} and {spread_out[j].label}"
            differ = abs(gaps[j] - gaps[j - 1]).max() > 2 * blur
            expect.that(differ, f"X: blobs {pair} are made of the same draws")
    z = np.concatenate([standard_draws(blob) for blob in spread_out])
    require(z.shape[1] > 1)
    names = [f"differences of columns {j} and {j + 1}, standardised" for j in range(z.shape[1] - 1)]
    samples.expect_gaussian(np.diff(z, axis=1) / math.sqrt(2), 2 * blur, names)


@generator.invariant(groups=("contract",), costly=True)
def seed_changes_the_sample(fit: Fit) -> None:
    """Another `random_state` gives other points, if the blobs have any spread.

    Continuous draws do not repeat, unless the seed never reaches the generator.
    """
    require(all(blob.spread for blob in blobs(fit)))
    samples.expect_another_sample(fit)


contract.add_to(generator)
