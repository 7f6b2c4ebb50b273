"""A dataset of two interleaved half circles."""

from __future__ import annotations

import math
from collections.abc import Sequence

from mlprops.engine.fit import Fit
from mlprops.engine.kind import FUNCTION, Convention, Kind
from mlprops.kinds.shared import arcs, samples
from mlprops.kinds.shared.arcs import Arc

MOONS = (Arc(0j, 1.0, 1j, math.pi / 2), Arc(1 + 0.5j, 1.0, -1j, math.pi / 2))

generator = Kind(
    "make-moons",
    sklearn="sklearn.datasets:make_moons",
    aliases=("moons",),
    inputs=[],
    outputs=arcs.OUTPUTS,
    parameters=arcs.PARAMETERS,
    conventions=[
        arcs.NUMBERING,
        Convention(
            "origin",
            "inferred",
            ("upper", "between"),
            "Whether it is at the upper moon's centre, or halfway between the two centres.",
        ),
    ],
    steps=FUNCTION,
    stresses=(),
    flaws=samples.FLAWS,
    repeats=2,
)


def moons(fit: Fit) -> Sequence[Arc]:
    origin = 0.5 + 0.25j if fit.convention("origin") == "between" else 0
    return [moon._replace(centre=moon.centre - origin) for moon in MOONS]


@generator.invariant
def half_circles_interleave(fit: Fit) -> None:
    """Without noise, class 0 is on the upper half of the unit circle about (0, 0), and class 1 on
    the lower half of that about (1, 0.5).

    So each has a tip in the hollow of the other. With noise, no row is further from its half
    circle than a Gaussian draw ever strays. Under `origin=between` both move by (-0.5, -0.25).
    """
    arcs.expect_on_arcs(fit, moons(fit))


@generator.invariant
def rows_go_from_tip_to_tip(fit: Fit) -> None:
    """Without noise, each class is spread along its whole half circle, and no point comes twice.

    The angles may be evenly spaced or uniformly drawn.
    """
    arcs.expect_arcs_covered(fit, moons(fit))


@generator.invariant
def noise_is_as_asked(fit: Fit) -> None:
    """Each coordinate of each row gets its own Gaussian noise, with standard deviation `noise`.

    A row's distance from its moon's centre then has Rice's distribution, whatever its angle was.
    """
    arcs.expect_gaussian_noise(fit, moons(fit))


@generator.invariant(groups=("definition",), costly=True)
def classes_get_noise_of_their_own(fit: Fit) -> None:
    """The two classes do not get the same draws of noise.

    They do if each starts again from the seed, or if one is a copy of the other, noise and all.
    """
    arcs.expect_separate_noise(fit, moons(fit))


arcs.add_to(generator)
