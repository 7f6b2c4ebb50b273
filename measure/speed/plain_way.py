"""Test scikit-learn the plain way: one `@given` for each invariant, over dense `arrays()`.

Prints how many (invariant, case) pairs were put to an invariant. Nothing is shrunk, and a pair
counts whether or not its preconditions held, both of which favour the plain way.
"""

import contextlib
import pkgutil
import sys
import warnings
from typing import Any

import numpy as np
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from mlprops import kinds, observed
from mlprops.engine.kind import Check

kind = kinds.load(sys.argv[1])
target, pairs = pkgutil.resolve_name(kind.sklearn), 0
numbers = st.floats(-100, 100)
STRATEGIES = {
    "X": arrays(float, (30, 4), elements=numbers, fill=st.nothing()),
    "y": arrays(float, 30, elements=st.sampled_from([0.0, 1.0, 2.0]), fill=st.nothing()),
    "queries": arrays(float, (8, 4), elements=numbers, fill=st.nothing()),
}


@settings(deadline=None, database=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(inputs=st.fixed_dictionaries({n: s for n, s in STRATEGIES.items() if n in kind.inputs}))
def holds(check: Check, inputs: dict[str, Any]) -> None:
    global pairs
    pairs += 1
    with contextlib.suppress(Exception):  # Only the time matters here.
        scope = {"np": np, "model": target().fit(inputs["X"], inputs.get("y")), **inputs}
        outputs = {key: eval(output.code, scope) for key, output in kind.outputs.items()}
        check(observed(kind, outputs, **inputs))


warnings.simplefilter("ignore")
for invariant in kind.invariants.values():
    if not invariant.costly:
        holds(invariant.check)
print(pairs)
