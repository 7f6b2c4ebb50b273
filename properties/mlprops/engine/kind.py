"""A kind: everything that the checker knows about one algorithm."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar, overload

import numpy as np

from mlprops.engine.case import Array, Case, Input
from mlprops.engine.fit import Fit
from mlprops.engine.outputs import Output
from mlprops.engine.stress import USUAL, Stress
from mlprops.strategies.recipes import FLAWS, SIZES, Draw, Recipe, Size

Check = Callable[[Fit], None]
Predicate = Callable[[Case], bool]
Drawer = Callable[[Draw, Recipe], dict[str, Any]]
F = TypeVar("F", bound=Callable[..., Any])

ESTIMATOR = ("model = $target", "model.fit($data)")
SPLITTER = ("model = $target",)
FUNCTION = ("result = $target",)


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Any
    values: Sequence[Any] = ()
    """Covered evenly, the default included. Leave empty if the kind's `cases` draws it."""
    absent: Sequence[Any] = ()
    """What a target without this parameter may be doing instead, likeliest first. It is probed
    among these; with none, the invariants that read the parameter do not apply."""
    scales_with: tuple[str, int] | None = None
    """A space and a power: a radius is `("features", 1)`, and is rescaled with the data."""
    axis: str = ""
    """The axis along which a list of values runs, so that shrinking keeps it aligned."""
    default_is_optional: bool = False
    """The default stands for a feature, and is asked only of a target that has the same default."""


@dataclass(frozen=True)
class Convention:
    name: str
    sort: Literal["inferred", "declared"]
    options: Sequence[str]
    """scikit-learn's comes first."""
    meaning: str
    adapt: Callable[[Case], Case] | None = None
    """For a convention that narrows what a target accepts: turns a case into one that it does."""


@dataclass(frozen=True)
class Invariant:
    """The docstring's first paragraph is the statement; the rest says why it is true."""

    check: Check
    groups: tuple[str, ...] = ("definition", "edge-cases", "numerics")
    costly: bool = False
    """It runs the target again, so it is judged on a share of the cases."""
    shared: bool = False
    """It holds for many kinds, so it is no evidence that the target is of this one."""

    @property
    def name(self) -> str:
        return self.check.__name__

    @property
    def statement(self) -> str:
        return " ".join((inspect.getdoc(self.check) or "").partition("\n\n")[0].split())

    @property
    def reason(self) -> str:
        return " ".join((inspect.getdoc(self.check) or "").partition("\n\n")[2].split())


class Kind:
    """Declare a kind, then give it cases and invariants with its decorators.

    Args:
        name: As on the command line.
        sklearn: scikit-learn's own implementation, as `module:Name`.
        aliases: Words that tell this kind in the name of a class or function.
        inputs: The arrays that it takes, in the order of `fit`'s arguments.
        outputs: What a target may expose, the main output first.
        parameters: Named, and with defaults, as in scikit-learn.
        conventions: The choices that the definition leaves open.
        steps: The lines that get from a target to a `model` or `result`.
        supplied: Objects that the steps define, and that a function is given before its inputs.
        stresses: The extreme data on which a careful implementation succeeds.
        flaws: The sorts of degenerate data to draw.
        sizes: The size classes to deal out.
        repeats: How many times the usual number of cases it gets, if they are cheap.
        max_rows: The most rows that its invariants can judge in good time.
        rerun_rows: The most rows of a drawn case on which costly invariants run the target again.
    """

    def __init__(
        self,
        name: str,
        *,
        sklearn: str = "",
        aliases: Sequence[str] = (),
        inputs: Sequence[Input],
        outputs: Sequence[Output],
        parameters: Sequence[Parameter] = (),
        conventions: Sequence[Convention] = (),
        steps: Sequence[str] = ESTIMATOR,
        supplied: Sequence[str] = (),
        stresses: Sequence[Stress] = USUAL,
        flaws: Sequence[str] = FLAWS,
        sizes: Sequence[Size] = SIZES,
        repeats: int = 1,
        max_rows: int | None = None,
        rerun_rows: int | None = None,
    ) -> None:
        self.name, self.sklearn, self.aliases = name, sklearn, aliases
        self.inputs = {spec.name: spec for spec in inputs}
        self.outputs = {output.key: output for output in outputs}
        self.parameters = {parameter.name: parameter for parameter in parameters}
        self.conventions = {convention.name: convention for convention in conventions}
        self.steps, self.stresses, self.flaws, self.max_rows = steps, stresses, flaws, max_rows
        self.supplied, self.size_classes, self.repeats = supplied, sizes, repeats
        self.rerun_rows = rerun_rows
        self.has_model = any(step.startswith("model =") for step in steps)
        self.is_fitted = any(step.startswith("model.fit(") for step in steps)
        self.invariants: dict[str, Invariant] = {}
        self.drawer: Drawer
        self._validity: list[Predicate] = []
        self._degeneracy: list[Predicate] = []
        self._refusals: list[Predicate] = []

    def cases(self, drawer: Drawer) -> Drawer:
        """Decorate the function that draws a case's inputs, and parameters that depend on them."""
        self.drawer = drawer
        return drawer

    def valid(self, predicate: Predicate) -> Predicate:
        """Decorate a condition that every case, however it was shrunk, has to meet.

        The target may lack any parameter, so read them with `case.params.get`.
        """
        self._validity.append(predicate)
        return predicate

    def degenerate(self, predicate: Predicate) -> Predicate:
        """Decorate a condition that puts a case among the `edge-cases`."""
        self._degeneracy.append(predicate)
        return predicate

    def refusable(self, predicate: Predicate) -> Predicate:
        """Decorate a condition under which `ValueError` declines even a case of ordinary data."""
        self._refusals.append(predicate)
        return predicate

    def unique(
        self, *keys: str, up_to_sign: bool = False, given_the_model: bool = False
    ) -> Callable[[F], F]:
        """Decorate a function that gives the tolerance of these outputs, entry by entry.

        Where the answer is not unique it gives infinity. The shared invariants compare two runs
        only on outputs that have one. With `given_the_model`, many models may be right, but each
        has just one answer.
        """

        def register(latitude: F) -> F:
            for key in keys:
                self.outputs[key] = replace(
                    self.outputs[key],
                    latitude=latitude,
                    signless=up_to_sign,
                    given_the_model=given_the_model,
                )
            return latitude

        return register

    @overload
    def invariant(self, check: Check, /) -> Check: ...
    @overload
    def invariant(self, /, **details: Any) -> Callable[[Check], Check]: ...
    def invariant(self, check: Check | None = None, /, **details: Any) -> Any:
        """Decorate an invariant. `details` are the fields of `Invariant`."""

        def register(check: Check) -> Check:
            invariant = Invariant(check, **details)
            groups = tuple(g for g in invariant.groups if self.stresses or g != "numerics")
            self.invariants[check.__name__] = replace(invariant, groups=groups)
            # Invariants compute both branches of `np.where`, and use infinity for "any answer".
            return np.errstate(all="ignore")(check)

        return register(check) if check else register

    def is_valid(self, case: Case) -> bool:
        return all(predicate(case) for predicate in self._validity)

    def group(self, case: Case) -> str:
        if case.stress:
            return "numerics"
        return "edge-cases" if any(test(case) for test in self._degeneracy) else "definition"

    def may_be_refused(self, case: Case) -> bool:
        return self.group(case) != "definition" or any(test(case) for test in self._refusals)

    def sizes(self, inputs: Mapping[str, Array]) -> dict[str, int]:
        """The length of every axis that the inputs determine."""
        sizes: dict[str, int] = {}
        for name, array in inputs.items():
            sizes |= zip(self.inputs[name].axes, array.shape)
            if self.inputs[name].space == "labels":
                sizes.setdefault("classes", len(np.unique(array)))
        return sizes

    def in_space(self, space: str, inputs: Iterable[str]) -> list[str]:
        return [name for name in inputs if self.inputs[name].space == space]
