"""Draw a run's cases.

Left to itself Hypothesis covers choices unevenly, and spends its first examples on the simplest
data. So the strata are dealt out here, and Hypothesis draws the data within each from seeded bytes.
"""

import random
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
from hypothesis import HealthCheck, Verbosity, given, settings
from hypothesis import strategies as st

from mlprops.engine.case import Case
from mlprops.engine.kind import Kind
from mlprops.engine.stress import Stress
from mlprops.strategies.recipes import EXACT_TEXTURES, ORDERS, TEXTURES, Recipe

T = TypeVar("T")

GROUP_SHARES = ["definition"] * 5 + ["edge-cases"] * 2 + ["numerics"] * 3
PLAIN_DEFAULTS = [True, False, False, False, False]
ENTROPY_BYTES = 4096


def dealt(choices: Sequence[T], rng: random.Random) -> Iterator[T]:
    """Every choice once before any comes twice, as from a reshuffled pack of cards."""
    while True:
        yield from rng.sample(choices, len(choices))


def recipes(
    kind: Kind, fixed: Mapping[str, Sequence[Any]], rng: random.Random
) -> Iterator[tuple[Recipe, Stress | None]]:
    groups, plain = dealt(GROUP_SHARES, rng), dealt(PLAIN_DEFAULTS, rng)
    sizes = {group: dealt(kind.size_classes, rng) for group in GROUP_SHARES}
    # Each size has packs of its own, or the few large cases would often be alike.
    textures = {size: dealt(TEXTURES, rng) for size in kind.size_classes}
    orders = {size: dealt(ORDERS, rng) for size in kind.size_classes}
    exact_textures = dealt(EXACT_TEXTURES, rng)
    flaws, stresses = dealt(kind.flaws, rng), dealt(kind.stresses, rng)
    values = {name: dealt(p.values, rng) for name, p in kind.parameters.items() if p.values}
    chosen = {name: dealt(options, rng) for name, options in fixed.items()}
    for group in groups:
        params = {name: parameter.default for name, parameter in kind.parameters.items()}
        if not next(plain):
            params |= {name: next(pack) for name, pack in values.items()}
        params |= {name: next(pack) for name, pack in chosen.items()}
        stress = next(stresses) if group == "numerics" and kind.stresses else None
        is_flawed = group == "edge-cases" or (stress and rng.random() < 1 / 8)
        size = next(sizes[group])
        yield (
            Recipe(
                size=size,
                texture=next(exact_textures if stress else textures[size]),
                order=next(orders[size]),
                flaw=next(flaws) if is_flawed and kind.flaws else "",
                params=params,
                stressed=bool(stress),
                max_rows=kind.max_rows,
            ),
            stress,
        )


def draw_cases(
    kind: Kind,
    plan: Iterable[tuple[Recipe, Stress | None]],
    fixed: Collection[str],
    rng: random.Random,
) -> list[tuple[Case, Stress | None]]:
    """One calm case for each recipe, with the stress that is in store for it."""
    cases: list[tuple[Case, Stress | None]] = []

    @settings(
        settings.get_profile("default"),
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(st.data())
    def draw_one(data: st.DataObject) -> None:
        drawn = kind.drawer(data.draw, recipe)
        inputs = {n: drawn.pop(n) for n in kind.inputs if isinstance(drawn.get(n), np.ndarray)}
        params = {**recipe.params, **{n: value for n, value in drawn.items() if n not in fixed}}
        inputs = {name: array for name, array in inputs.items() if name not in fixed}
        case = Case(inputs, params, seed=rng.randrange(2**31))
        cases.append((_fitted_to(stress, case, kind, fixed) if stress else case, stress))

    feed = draw_one.hypothesis.fuzz_one_input  # type: ignore[attr-defined]
    for recipe, stress in plan:  # noqa: B007 (draw_one reads them)
        feed(rng.randbytes(ENTROPY_BYTES))
    return cases


def _fitted_to(stress: Stress, case: Case, kind: Kind, fixed: Collection[str]) -> Case:
    """Spread the data over an integer type's range, where sums and differences wrap around."""
    names = kind.in_space(stress.space, case.inputs)
    if np.dtype(stress.dtype).kind == "f" or not names:
        return case
    low = min(case.inputs[name].min() for name in names)
    span = max(case.inputs[name].max() for name in names) - low
    factor = 2.0 ** np.floor(np.log2(255 / span)) if span else 1.0
    start = max(np.iinfo(stress.dtype).min, -128)
    whole = {name: np.round((case.inputs[name] - low) * factor) + start for name in names}
    params = _rescaled(case.params, kind, stress.space, float(factor), fixed)
    return replace(case, inputs={**case.inputs, **whole}, params=params)


def stressed(calm: Case, stress: Stress, kind: Kind, fixed: Collection[str]) -> Case | None:
    """The case under a stress, or None if the stress cannot apply to it."""
    names = kind.in_space(stress.space, calm.inputs)
    arrays = [calm.inputs[name] for name in names]
    if not names or not all(a.dtype.kind in "iuf" and stress.can_hold(a) for a in arrays):
        return None
    if stress.effect == "own":
        return replace(calm, stress=stress, calm=_tamed(calm, kind))
    return replace(
        calm,
        inputs={**calm.inputs, **{name: stress.apply(calm.inputs[name]) for name in names}},
        params=_rescaled(calm.params, kind, stress.space, stress.scale, fixed),
        stress=stress,
        calm=calm,
        narrow=tuple(names) if stress.dtype != "float64" else (),
    )


def _tamed(case: Case, kind: Kind) -> Case:
    """The same case with every column moved to start at zero, and stretched to a width of 8."""
    inputs = dict(case.inputs)
    for space in ("features", "targets"):
        names = kind.in_space(space, inputs)
        for name in names:
            first = case.inputs[names[0]]
            width = np.ptp(first, axis=0)
            inputs[name] = 8 * (inputs[name] - first.min(axis=0)) / np.where(width > 0, width, 1)
    return replace(case, inputs=inputs)


def _rescaled(
    params: Mapping[str, Any], kind: Kind, space: str, factor: float, fixed: Collection[str]
) -> dict[str, Any]:
    rescaled = dict(params)
    for name, parameter in kind.parameters.items():
        unit = parameter.scales_with
        if unit and unit[0] == space and name not in fixed and isinstance(params.get(name), float):
            rescaled[name] *= factor ** unit[1]
    return rescaled
