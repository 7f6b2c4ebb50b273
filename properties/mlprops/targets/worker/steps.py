"""Run one case's steps on a target, and note everything that happens."""

from __future__ import annotations

import functools
import os
import random
import re
import time
import traceback
import warnings
from types import CodeType
from typing import Any

import numpy as np

from .wire import plain

STEP = "<step>"
NOT_ABOUT_CONVERGENCE = (DeprecationWarning, PendingDeprecationWarning, FutureWarning)


def run(target: Any, request: dict[str, Any]) -> dict[str, Any]:
    """Run the `steps`, evaluate the `outputs`, and run the steps in `then`."""
    started = time.perf_counter()
    np.random.seed(request["seed"])
    random.seed(request["seed"])
    scope = Scope(target, request["inputs"])
    outputs, failures = {}, {}
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default")
        step = ""
        try:
            for step in request["steps"]:
                scope.run(step, "exec")
            for key, step in request["outputs"].items():
                try:
                    value = scope.run(step, "eval")
                    # With steps still to come, we want to see what they do to the very object.
                    outputs[key] = value if request["then"] else plain(value)
                except BaseException as error:
                    if not scope.lacks(step, error):
                        failures[key] = _failure(step, error)
            for step in request["then"]:
                scope.run(step, "exec")
            if request["then"]:
                outputs = plain(outputs)
        except BaseException as error:  # SystemExit too: a target may call exit().
            outputs, failures = {}, {"": _failure(step, error)}
    return {
        "outputs": outputs,
        "failures": failures,
        "seconds": time.perf_counter() - started,
        "overwritten": scope.overwritten,
        "warned": any(_may_concern_convergence(warning.category) for warning in caught),
    }


class Scope:
    """The names that steps can use."""

    def __init__(self, target: Any, inputs: dict[str, Any]) -> None:
        self.inputs = inputs
        self.lent = {name: array.copy() for name, array in inputs.items()}
        self.names = {"target": target, "np": np, "inf": np.inf, "nan": np.nan, **self.lent}
        self.overwritten: dict[str, Any] = {}

    def run(self, step: str, mode: str) -> Any:
        code = _compiled(step, mode)
        value = eval(code, self.names)
        for name in self.lent.keys() & code.co_names:
            lent, original = self.lent[name], self.inputs[name]
            if lent.shape != original.shape or lent.tobytes() != original.tobytes():
                self.overwritten.setdefault(name, lent.copy())
                # Later steps get clean data, so that one fault does not look like many.
                self.names[name] = self.lent[name] = original.copy()
        return value

    def lacks(self, step: str, error: BaseException) -> bool:
        """Whether `error` only says that the model has no such attribute or argument."""
        if isinstance(error, TypeError):
            keyword = re.search(r"unexpected keyword argument '(\w+)'", str(error))
            return _raised_by_step(error) or bool(keyword and f"{keyword[1]}=" in step)
        if not isinstance(error, AttributeError):
            return False
        model = self.names.get("model")
        return _raised_by_step(error) or not all(
            hasattr(model, name) for name in re.findall(r"\bmodel\.(\w+)", step)
        )


@functools.lru_cache(maxsize=4096)
def _compiled(step: str, mode: str) -> CodeType:
    code: CodeType = compile(step, STEP, mode)
    return code


def _raised_by_step(error: BaseException) -> bool:
    """Whether our call failed before it reached any of the target's code."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    return frames[-1].f_code.co_filename == STEP


def _may_concern_convergence(category: type[Warning]) -> bool:
    return category is not RuntimeWarning and not issubclass(category, NOT_ABOUT_CONVERGENCE)


def _failure(step: str, error: BaseException) -> dict[str, str]:
    if isinstance(error, NotImplementedError):
        sort = "unsupported"
    elif isinstance(error, ValueError):
        sort = "refused"
    elif isinstance(error, (TypeError, AttributeError)) and _raised_by_step(error):
        sort = "misused"
    else:
        sort = "raised"
    return {"sort": sort, "step": step, "text": f"raised {summary(error)}"}


def summary(error: BaseException) -> str:
    """An exception on one line, with the place that raised it if that is the target's."""
    text = f"{type(error).__name__}: {' '.join(str(error).split())[:300]}".rstrip(": ")
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    file = frame.f_code.co_filename
    if file.startswith(("<", os.path.dirname(__file__))):
        return text
    return f"{text} ({os.path.basename(file)}, line {line})"
