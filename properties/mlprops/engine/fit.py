"""What an invariant sees: one case, and the outputs that the target gave for it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

import numpy as np

from mlprops.engine import tolerance
from mlprops.engine.case import Array, Case
from mlprops.engine.outputs import Output
from mlprops.engine.run import Failure, Run, Scenario
from mlprops.engine.verdicts import Declined, NotApplicable, Skip, Violation

T = TypeVar("T")


class Bench(Protocol):
    """What a fit needs from whoever made it."""

    def takes(self, name: str) -> bool: ...
    def rerun(self, fit: Fit, scenario: Scenario, changes: dict[str, Any]) -> Fit: ...
    def sklearn(self, fit: Fit) -> Fit: ...
    def excuses(self, failure: Failure, case: Case) -> bool:
        """Whether this failure is a way of declining the case."""


class Fit:
    """`fit["transform"]` is an output, `fit.X` an input and `fit.param("p")` a parameter.

    Reading an output that is missing or malformed ends the invariant without a verdict, so an
    invariant can rely on the shapes that its kind declares.
    """

    def __init__(
        self,
        case: Case,
        run: Run,
        found: dict[str, Any],
        outputs: Mapping[str, Output],
        eps: float,
        bench: Bench,
    ) -> None:
        self.case, self.run, self.outputs, self.eps, self.bench = case, run, outputs, eps, bench
        self.found = found
        self.memo: dict[Any, Any] = {}
        self.origin: Fit | None = None
        """The fit that this one was derived from."""
        self.derived: list[Fit] = []
        self.is_oracle = False
        self.consulted: set[str] = set()
        """The outputs and parameters that were read, or asked after."""
        self.read: set[str] = set()
        self.must_recur = False
        """Set by an invariant that takes two runs to be the same model. A random target would
        break that, so the engine believes a failure only if it recurs, unchanged, many times."""

    def __getattr__(self, name: str) -> Array:
        return np.asarray(getattr(self.case, name))

    def __getitem__(self, key: str) -> Any:
        self.consulted.add(key)
        if key not in self.found:
            failure = self.run.failures.get(key) or self.run.failures.get("")
            if failure and self.bench.excuses(failure, self.case):
                raise Declined
            if failure or any(isinstance(value, Violation) for value in self.found.values()):
                raise Skip
            raise NotApplicable(key.replace("(X)", ""))
        if problem := self.problem(key):
            # `well_formed` reports it, unless it only shows on a derived case.
            is_new = self.origin and not (key in self.origin.found and self.origin.problem(key))
            raise problem if is_new else Skip
        return self.found[key]

    def has(self, key: str) -> bool:
        self.consulted.add(key)
        return key in self.found

    def exposed(self, *keys: str) -> list[str]:
        """Those of `keys` that the target has. The invariant needs at least one."""
        present = [key for key in keys if self.has(key)]
        if not present:
            self[keys[0]]
        return present

    def problem(self, key: str) -> Violation | None:
        """What is wrong with the form of an output, if anything."""
        self.consulted.add(key)
        self.read.add(key)
        value, finite = self.found[key], self.outputs[key].finite
        if isinstance(value, Violation):
            return value
        is_float = isinstance(value, np.ndarray) and value.dtype.kind == "f"
        if (
            is_float
            and not np.isfinite(value).all()
            and (finite(self) if callable(finite) else finite)
        ):
            return Violation(f"{key} contains {value[~np.isfinite(value)][0]}", (value, None, None))
        return None

    def answered(self, method: str) -> list[tuple[str, Array]]:
        """A method's outputs, on the queries and on the training rows, each with those rows."""
        keys = self.exposed(method, f"{method}(X)")
        return [(key, self.queries if key == method else self.X) for key in keys]

    def param(self, name: str) -> Any:
        self.consulted.add(name)
        return self.case.param(name)

    def convention(self, name: str) -> str:
        self.consulted.add(name)
        return self.case.convention(name)

    def takes(self, name: str) -> bool:
        """Whether the target accepts this parameter or input, or has this method."""
        self.consulted.add(name)
        return self.bench.takes(name)

    def again(self, scenario: Scenario | None = None, /, **changes: Any) -> Fit:
        """The outputs for a derived case: other inputs, parameters or `seed`.

        `None` removes an optional input. A crash there violates the invariant that asked.
        """
        return self.bench.rerun(self, scenario or Scenario(), changes)

    def ask(self, method: str, queries: Array) -> Any:
        """The same model's answer on other rows."""
        self.must_recur = True
        return self.again(Scenario(only=[method]), queries=queries)[method]

    def sklearn(self) -> Fit:
        """scikit-learn's outputs for this case. Trust them on well-scaled, tie-free data only."""
        return self.bench.sklearn(self)

    def require_inputs(self, *names: str) -> None:
        """Judge the case only if it has these optional inputs."""
        for name in names:
            if name not in self.case.inputs:
                raise Skip if self.takes(name) else NotApplicable(name)

    def require_converged(self) -> None:
        """A target that warned of its solver has declined to be judged on optimality."""
        if self.run.warned:
            raise Declined

    def rounding(self, magnitude: Any, terms: int | None = None) -> Any:
        """The tolerance for a stable computation on numbers of this size.

        `terms` is the length of the longest sum; by default, the longest side of the first input.
        """
        if terms is None:
            first = next(iter(self.case.inputs.values()), np.empty(1))
            terms = max(first.shape, default=1)
        return tolerance.rounding(self.eps, magnitude, terms)

    def iteration(self, magnitude: Any) -> Any:
        """The tolerance for an iterative result that no `tol` governs."""
        return tolerance.iteration(self.eps, magnitude)

    def solver(self, tol: float, magnitude: Any = 1.0) -> Any:
        """The tolerance for a solver that stops at `tol`, relative to `magnitude`."""
        return tolerance.SOLVER_SLACK * tol * abs(magnitude) + self.rounding(magnitude)

    def without_offset(self, values: Array, space: str = "features") -> Array:
        """`values` less the stress's offset, which careful code cancels exactly."""
        stress = self.case.stress
        if stress and stress.effect == "own":
            return np.asarray(values - np.median(values, axis=0))
        return values - (stress.offset if stress and stress.space == space else 0.0)

    def as_seen(self, values: Array) -> Array:
        """`values` as the target holds them, rounded to its precision."""
        is_single = self.eps > np.finfo(float).eps and np.asarray(values).dtype.kind == "f"
        return np.asarray(values, np.float32).astype(float) if is_single else values


def once(compute: Callable[[Fit], T]) -> Callable[[Fit], T]:
    """Share one computation among all the invariants that judge a fit."""

    @functools.wraps(compute)
    def remembered(fit: Fit) -> T:
        if compute not in fit.memo:
            fit.memo[compute] = compute(fit)
        result: T = fit.memo[compute]
        return result

    return remembered
