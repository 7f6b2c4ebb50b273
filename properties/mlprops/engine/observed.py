"""Judge outputs that you computed yourself, as in a plain Hypothesis test."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mlprops.engine.case import Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Kind
from mlprops.engine.outputs import read
from mlprops.engine.run import Failure, Lines, Run, Scenario
from mlprops.engine.verdicts import NotApplicable
from mlprops.errors import unknown
from mlprops.targets.worker.wire import plain


def observed(
    kind: Kind,
    outputs: Mapping[str, Any],
    *,
    sklearn: Mapping[str, Any] | None = None,
    **given: Any,
) -> Fit:
    """Wrap outputs so that any of the kind's invariants can be called on them.

    Args:
        kind: The kind whose invariants you will call.
        outputs: By name, such as `transform` (on the queries) or `transform(X)`.
        sklearn: scikit-learn's outputs, for an invariant that compares with them.
        **given: Inputs, parameters and conventions. Those left out are scikit-learn's defaults.
    """
    names = [*kind.inputs, *kind.parameters, *kind.conventions]
    for name in given.keys() - names:
        raise unknown(f"{kind.name} input, parameter or convention", name, names)
    for key in outputs.keys() - kind.outputs.keys():
        raise unknown(f"{kind.name} output", key, kind.outputs)
    case = Case(
        {name: np.asarray(given[name]) for name in kind.inputs if name in given},
        {name: given.get(name, p.default) for name, p in kind.parameters.items()},
        {name: given.get(name, c.options[0]) for name, c in kind.conventions.items()},
    )
    found = read(kind.outputs, plain(outputs), case, kind.sizes(case.inputs), stacked=False)
    run = Run(Lines([], {}, [], False), case.inputs, outputs, {}, {}, {}, False)
    bench = _NoTarget(observed(kind, sklearn, **given) if sklearn else None)
    fit = Fit(case, run, found, kind.outputs, float(np.finfo(float).eps), bench)
    for problem in filter(None, map(fit.problem, found)):
        raise problem
    return fit


class _NoTarget:
    def __init__(self, oracle: Fit | None) -> None:
        self.oracle = oracle

    def takes(self, name: str) -> bool:
        return False

    def excuses(self, failure: Failure, case: Case) -> bool:
        return False

    def rerun(self, fit: Fit, scenario: Scenario, changes: dict[str, Any]) -> Fit:
        raise NotApplicable("a target to run again: use mlprops.check for this invariant")

    def sklearn(self, fit: Fit) -> Fit:
        if not self.oracle:
            raise NotApplicable("scikit-learn's outputs, as observed(..., sklearn={...})")
        return self.oracle
