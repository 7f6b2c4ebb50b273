"""Two classes, each on an arc of a circle, with Gaussian noise: circles and moons."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from mlprops import strategies
from mlprops.engine import expect, tolerance
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import contract, samples, tables
from mlprops.strategies import Draw, Recipe


def in_the_plane(case: Case) -> tuple[str, int]:
    """rows by two columns"""
    return "rows", 2


OUTPUTS = [Output("X", "result[0]", in_the_plane), samples.CLASSES]
PARAMETERS = [
    samples.N_SAMPLES,
    Parameter("noise", None, (None, 0.0, 0.001, 0.05, 0.1, 0.3, 1, 2.0), absent=[None]),
    tables.RANDOM_STATE,
]
FAINT = 1 / 1000
"""Noise of this share of the radius is too small to notice that the curve bends."""
NUMBERING = Convention(
    "labels", "declared", ("0-1", "1-0"), "The labels of the outer or upper curve, and the other."
)


class Arc(NamedTuple):
    """Points are complex numbers."""

    centre: complex
    radius: float
    middle: complex
    """The direction from the centre to the middle of the arc."""
    reach: float
    """The angle from there to either end."""


def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    rng, total = draw(strategies.generators()), samples.total_rows(draw, recipe)
    case: dict[str, Any] = {"n_samples": total}
    if recipe.flaw == "empty class" or (total > 1 and draw(strategies.sometimes(4))):
        case["n_samples"] = tuple(samples.uneven_counts(draw, recipe, total, 2))
    if recipe.params["noise"] and rng.random() < 1 / 2:
        case["noise"] = samples.any_spread(rng)
    if recipe.params.get("factor") and rng.random() < 1 / 3:
        case["factor"] = int(rng.integers(1, 10_000)) / 10_000
    return case


def is_degenerate(case: Case) -> bool:
    return samples.has_a_tiny_class(case, 2)


def around_centres(fit: Fit, arcs: Sequence[Arc]) -> Iterator[tuple[str, Arc, Array]]:
    """Each class's name, arc and rows. The rows are seen from the centre, facing the middle."""
    points = fit["X"] @ np.array([1, 1j])
    for label, arc in zip(fit.convention("labels").split("-"), arcs):
        rows = points[fit["y"] == int(label)]
        if len(rows):
            yield f"class {label}", arc, (rows - arc.centre) / arc.middle


def distance_name(name: str, arc: Arc) -> str:
    return f"distances of {name} from ({arc.centre.real:g}, {arc.centre.imag:g})"


def expect_on_arcs(fit: Fit, arcs: Sequence[Arc]) -> None:
    """Each row is on its arc, or as near to it as the noise allows."""
    for name, arc, points in around_centres(fit, arcs):
        strayed = (fit.param("noise") or 0) * samples.furthest_draw(len(points))
        within = strayed + fit.rounding(1 + abs(arc.centre) + strayed)
        expect.close(abs(points), float(arc.radius), within=within, what=distance_name(name, arc))
        beyond = arc.radius * math.cos(arc.reach) - points.real
        expect.at_most(beyond, 0.0, within=within, what=f"how far {name} goes past its tips")


def expect_arcs_covered(fit: Fit, arcs: Sequence[Arc]) -> None:
    """Without noise, the angles are evenly spaced or as even as uniform draws, and distinct."""
    require(not fit.param("noise"))
    for name, arc, points in around_centres(fit, arcs):
        if not arc.radius:
            continue
        m, along = len(points), np.sort(np.angle(points) / (2 * arc.reach) + 1 / 2)
        twelfths, blur = np.arange(1, 12) / 12, fit.rounding(1 + 1 / arc.radius)
        what = f"places of {name} along its curve, from 0 to 1"
        samples.expect_shares(along[:, None], twelfths, twelfths, blur, [what])
        # Each of the m + 1 gaps that m uniform draws leave exceeds g with chance (1 - g)^m.
        # One or two evenly spaced rows may leave all but the tips empty.
        widest = 1 - (FALSE_ALARM / (m + 1)) ** (1 / m) if m > 2 else 1.0
        gap = np.diff(along, prepend=0, append=1).max()
        expect.at_most(gap, widest, within=blur, what=f"share of the curve of {name} left empty")
        if 2 * m == len(fit["X"]):  # Unequal classes may share one grid, and leave a place empty.
            expect_no_step_left_out(along, blur, name)
        # Even random angles do not coincide to the last digits, if they are few.
        hair = 2 * fit.eps
        if 1 < m**2 <= FALSE_ALARM / hair * arc.reach:
            apart = abs(points[:, None] - points)[np.triu_indices(m, 1)].min()
            expect.that(apart > hair * arc.radius, f"X: two of the {m} rows of {name} coincide")


def expect_no_step_left_out(along: Array, blur: float, name: str) -> None:
    """Evenly spaced rows leave no gap wider than their step. Eight random ones never look even."""
    steps = np.diff(along)
    if len(along) < 8 or not tolerance.is_clear(np.median(steps), blur):
        return
    # A circle's rows may start anywhere, so one of these gaps is where they start and end.
    if (abs(steps - np.median(steps)) > blur).sum() <= 1:
        gap, what = np.diff(along, prepend=0, append=1).max(), f"widest gap in the grid of {name}"
        expect.at_most(gap, np.median(steps), within=blur, what=what)


def distance_chances(radius: float, noise: float) -> tuple[Array, Array]:
    """Cuts, and the chance that a point of a circle, with noise, is nearer than each to the centre.

    This is Rice's distribution: in units of the noise, its density is ρ·exp(-(ρ² + r²)/2)·I₀(ρr).
    """
    r, tail = radius / noise, samples.furthest_draw(1)
    edges = np.linspace(max(r - tail, 0), r + tail, 2001)
    rho = (edges[1:] + edges[:-1]) / 2
    # I₀(x) overflows at 710. Well before that, I₀(x)·exp(-x) falls as 1/√x.
    x, held = rho * r, np.minimum(rho * r, 600)
    bessel = np.i0(held) * np.exp(-held) * np.sqrt(600 / np.maximum(x, 600))
    mass = np.cumsum(rho * np.exp(-((rho - r) ** 2) / 2) * bessel)
    cuts = (r + samples.CUTS)[r + samples.CUTS >= 1 / 4]
    return cuts * noise, np.interp(cuts, edges[1:], mass / mass[-1])


def expect_gaussian_noise(fit: Fit, arcs: Sequence[Arc]) -> None:
    noise = fit.param("noise")
    require(noise)
    for name, arc, points in around_centres(fit, arcs):
        if len(points) < samples.FEWEST_TO_JUDGE:
            continue
        blur = fit.rounding(1 + abs(arc.centre) + noise)
        if noise <= FAINT * arc.radius:
            expect_round_noise(name, arc, points, noise, blur)
        else:
            cuts, chances = distance_chances(arc.radius, noise)
            distances = abs(points)[:, None]
            samples.expect_shares(distances, cuts, chances, blur, [distance_name(name, arc)])
    samples.expect_no_pile_up(fit["X"], fit.rounding(abs(fit["X"]).max(initial=1)) / noise, "X")


def expect_round_noise(name: str, arc: Arc, points: Array, noise: float, blur: float) -> None:
    """Faint noise is Gaussian across the curve, whichever way the curve runs."""
    across = ((abs(points) - arc.radius) / noise)[:, None]
    # A step of t along the tangent leaves the circle by t² / 2r.
    bend = samples.furthest_draw(len(points)) ** 2 * noise / (2 * arc.radius)
    what = f"deviations of {name} from its curve in units of noise"
    samples.expect_gaussian(across, blur / noise + bend, [what])
    directions = np.round(np.angle(points * arc.middle) / (math.pi / 4)).astype(int) % 4
    for direction in np.flatnonzero(np.bincount(directions) >= samples.FEWEST_TO_JUDGE):
        where = f"{what}, at about {45 * direction} degrees"
        samples.expect_gaussian(across[directions == direction], blur / noise + bend, [where])


def expect_separate_noise(fit: Fit, arcs: Sequence[Arc]) -> None:
    """Two sets of m Gaussian sizes match to δ, in any order, with a chance below (2·m·δ)^m."""
    noise, m = FAINT**2, 32
    require(tolerance.is_clear(FAINT * noise, fit.rounding(2.0)))
    classes = around_centres(fit.again(n_samples=2 * m, noise=noise), arcs)
    sizes = [np.sort(abs(abs(points) - arc.radius)) / noise for _, arc, points in classes]
    require([len(each) for each in sizes] == [m, m])
    expect.that(abs(sizes[0] - sizes[1]).max() > FAINT, "X: both classes get the same noise")


def classes_are_balanced(fit: Fit) -> None:
    """The labels are 0 and 1, equally often to within one row, or as a pair of counts says.

    Which class gets an odd row is free.
    """
    samples.expect_counts(fit, 2)


def seed_changes_the_noise(fit: Fit) -> None:
    """With noise, another `random_state` gives other points.

    Gaussian draws do not repeat, unless the seed never reaches the generator.
    """
    require(fit.param("noise"))
    samples.expect_another_sample(fit)


def add_to(kind: Kind) -> None:
    """Give a kind its cases and, after its own invariants, those that do not depend on its arcs."""
    kind.cases(cases)
    kind.degenerate(is_degenerate)
    kind.invariant(samples.has_as_many_rows_as_asked)
    kind.invariant(classes_are_balanced)
    kind.invariant(groups=("contract",), costly=True)(seed_changes_the_noise)
    contract.add_to(kind)
