"""A dataset of two concentric circles."""

from __future__ import annotations

import math

from mlprops.engine.case import Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import FUNCTION, Kind, Parameter
from mlprops.kinds.shared import arcs, samples
from mlprops.kinds.shared.arcs import Arc

generator = Kind(
    "make-circles",
    sklearn="sklearn.datasets:make_circles",
    aliases=("circles",),
    inputs=[],
    outputs=arcs.OUTPUTS,
    parameters=[
        *arcs.PARAMETERS,
        Parameter("factor", 0.8, (0.8, 0.5, 0.3, 0.125, 0.99, 0.0), absent=[0.8, 0.5]),
    ],
    conventions=[arcs.NUMBERING],
    steps=FUNCTION,
    stresses=(),
    flaws=samples.FLAWS,
    repeats=2,
)


@generator.degenerate
def inner_circle_is_a_point(case: Case) -> bool:
    return case.params.get("factor") == 0


def circles(fit: Fit) -> list[Arc]:
    return [Arc(0j, radius, 1, math.pi) for radius in (1.0, fit.param("factor"))]


@generator.invariant
def radii_are_one_and_factor(fit: Fit) -> None:
    """Without noise, class 0 lies on the unit circle, and class 1 on the circle of radius `factor`.

    With noise, no row is further from its circle than a Gaussian draw ever strays.
    """
    arcs.expect_on_arcs(fit, circles(fit))


@generator.invariant
def rows_go_all_the_way_round(fit: Fit) -> None:
    """Without noise, each class is spread around its whole circle, and no point comes twice.

    The angles may be evenly spaced or uniformly drawn. The angles 0 and 2π are the same point.
    """
    arcs.expect_arcs_covered(fit, circles(fit))


@generator.invariant
def noise_is_as_asked(fit: Fit) -> None:
    """Each coordinate of each row gets its own Gaussian noise, with standard deviation `noise`.

    A row's distance from the origin then has Rice's distribution, whatever its angle was.
    """
    arcs.expect_gaussian_noise(fit, circles(fit))


@generator.invariant(groups=("definition",), costly=True)
def classes_get_noise_of_their_own(fit: Fit) -> None:
    """The two classes do not get the same draws of noise.

    They do if each starts again from the seed, or if one is a copy of the other, noise and all.
    """
    arcs.expect_separate_noise(fit, circles(fit))


arcs.add_to(generator)
