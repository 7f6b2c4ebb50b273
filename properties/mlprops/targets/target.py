"""A target, ready to run cases: writes the calls, sends them to a worker, reads what comes back."""

import contextlib
import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from mlprops.engine.case import Case
from mlprops.engine.kind import Kind
from mlprops.engine.run import Failure, Lines, Run, Scenario
from mlprops.errors import CouldNotCheck, unknown
from mlprops.targets.calls import Calls, Signature
from mlprops.targets.process import Lost, Pool, Worker
from mlprops.targets.source import Source

# The time limit is meant for hangs. Plain Python loops are merely slow on large cases.
LARGE_CASE_PATIENCE = 4
HURRIED_SHARE = 1 / 10
SLOW_SHARE = 1 / 25
"""If a run takes this much of the limit, a cubic target cannot finish five times its rows."""


class Target:
    def __init__(self, source: Source, kind: Kind, pool: Pool, timeout: float) -> None:
        self.source, self.kind, self.pool, self.timeout = source, kind, pool, timeout
        self.signature = Signature(**source.describe(pool))
        self.calls = Calls(kind, self.signature)
        self._replies: dict[bytes, dict[str, Any]] = {}
        self._has_ever_finished = False
        self._slow_runs = 0
        self._is_hurried = False

    @property
    def is_slow(self) -> bool:
        """One slow run proves nothing, since the first may import or compile."""
        return self._slow_runs > 1

    @contextlib.contextmanager
    def hurried(self) -> Iterator[None]:
        """Give a quick target less time, for runs that prove nothing by being late."""
        self._is_hurried = not self.is_slow
        try:
            yield
        finally:
            self._is_hurried = False

    def run(self, case: Case, scenario: Scenario, *, attempt: int = 0) -> Run:
        """Run a case. The same request is answered from memory.

        An `attempt` runs it anew: the first as it was, and later ones with the global generators
        in other states.
        """
        case = replace(case, seed=case.seed + attempt - 1) if attempt else case
        lines = self.calls.lines(case, scenario)
        inputs = {**case.inputs, **{f"other_{n}": array for n, array in scenario.other.items()}}
        digest = hashlib.sha256(repr((lines, case.seed)).encode())
        for name, array in inputs.items():
            digest.update(repr((name, array.dtype.str, array.shape)).encode() + array.tobytes())
        reply = None if attempt else self._replies.get(digest.digest())
        if reply is None:
            reply = self._ask(lines, inputs, case)
            if not (self._is_hurried and reply["failures"].get("", {}).get("sort") == "hung"):
                self._replies.setdefault(digest.digest(), reply)

        values, sources = reply["outputs"], lines.outputs
        if not self.calls.is_class and "result" in values:
            result = values["result"]
            places = self._places(result)
            values = {key: result if at is None else result[at] for key, at in places.items()}
            sources = {k: "result" if at is None else f"result[{at!r}]" for k, at in places.items()}
        failures = {key: Failure(**failure) for key, failure in reply["failures"].items()}
        overwritten, warned = reply["overwritten"], reply["warned"]
        return Run(lines, inputs, values, sources, failures, overwritten, warned, attempt)

    def _ask(self, lines: Lines, inputs: Mapping[str, Any], case: Case) -> dict[str, Any]:
        request = {"target": self.source.key, "seed": case.seed, "inputs": inputs}
        request |= lines._asdict()
        patience = LARGE_CASE_PATIENCE if case.is_large and self._has_ever_finished else 1
        seconds = self.timeout * patience * (1 + case.size // 100_000)
        seconds *= HURRIED_SHARE if self._is_hurried else 1

        def ask(worker: Worker) -> dict[str, Any]:
            with worker.loading:
                if self.source.key not in worker.loaded:
                    self.source.load_into(worker)
            return worker.ask(request, seconds)

        try:
            reply = self.pool.run(ask)
        except Lost as lost:
            failure = {"sort": "hung" if lost.hung else "died", "step": "", "text": str(lost)}
            return {"outputs": {}, "failures": {"": failure}, "overwritten": {}, "warned": False}
        self._has_ever_finished = True
        self._slow_runs += reply["seconds"] > SLOW_SHARE * self.timeout
        return reply

    def _places(self, result: Any) -> dict[str, str | int | None]:
        """Where each output is in a function's result: under a key, at an index, or all of it."""
        kind = self.kind
        keys = [key for key, output in kind.outputs.items() if output.for_adapters]
        if not isinstance(result, dict):
            if self.calls.is_adapter:
                raise CouldNotCheck(
                    f"An adapter returns a dict of outputs. See `mlprops adapter {kind.name}`."
                )
            is_tuple = len(keys) > 1 and isinstance(result, list) and len(result) == len(keys)
            return {key: i for i, key in enumerate(keys)} if is_tuple else {keys[0]: None}
        for key in result:
            if key not in (keys if kind.has_model else kind.outputs):
                raise unknown(f"{kind.name} output", key, keys)
        if "queries" in kind.inputs and not self.calls.takes("queries"):
            # Without queries, its methods can only have been evaluated on the training rows.
            return {f"{k}(X)" if "queries" in kind.outputs[k].code else k: k for k in result}
        return {key: key for key in result}
