"""Time the references and the checker beside scikit-learn, in one run, and print the ratios.

python -m measure.speed [references] [checker]
"""

import importlib
import subprocess
import sys
import time
import timeit
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.base import is_regressor
from sklearn.datasets import make_blobs

import mlref
from measure import hardware, save
from mlprops import kinds

CHECK_ESTIMATOR = """
from sklearn.utils.estimator_checks import check_estimator
from {module} import {name}
check_estimator({name}(), on_fail=None)
"""
SMALL, LARGE = (150, 4), (20_000, 8)
FEWER_ROWS = {
    "svc": 2000,
    "svr": 2000,
    "forest-classifier": 2000,
    "forest-regressor": 2000,
    "mean-shift": 1000,
}
# The same for both sides. They make the work equal where the defaults differ, or would do nothing.
PARAMETERS: dict[str, dict[str, Any]] = {
    "kmeans": {"n_clusters": 4, "n_init": 3, "random_state": 0},
    "dbscan": {"eps": 1.5},
    "mean-shift": {"bandwidth": 4.0},
    "perceptron": {"tol": 1e-3},
    "forest-classifier": {"n_estimators": 30},
    "forest-regressor": {"n_estimators": 30},
}


def estimators() -> dict[str, tuple[str, str]]:
    """scikit-learn's module and class for each kind that is an estimator."""
    found = map(kinds.load, kinds.files())
    return {k.name: k.sklearn.partition(":")[::2] for k in found if k.is_fitted}


def best_time(work: Callable[[], object]) -> float:
    once = timeit.timeit(work, number=1)
    return min(timeit.repeat(work, number=1, repeat=int(np.clip(0.3 / once, 2, 50))))


def fit_and_answer(cls: type, kind: str, rows: int, columns: int) -> float:
    rng = np.random.default_rng(rows)
    X, y = make_blobs(rows, columns, centers=4, center_box=(-3, 3), random_state=rows)
    X = np.round(X).astype(int) if "encoder" in kind else X
    model = cls(**PARAMETERS.get(kind, {}))
    y = (
        np.sin(X[:, 0]) + X @ rng.normal(size=columns) / 4 + rng.normal(size=rows) / 4
        if is_regressor(model)
        else y
    )
    method = next((name for name in ("predict", "transform") if hasattr(model, name)), None)
    return best_time(lambda: getattr(model.fit(X, y), method)(X) if method else model.fit(X))


def references() -> dict[str, Any]:
    """How many times as fast as scikit-learn each reference is, small and large."""
    ratios = {}
    for kind, (module, name) in estimators().items():
        classes = getattr(importlib.import_module(module), name), getattr(mlref, name)
        sizes = SMALL, (FEWER_ROWS.get(kind, LARGE[0]), LARGE[1])
        times = [[fit_and_answer(cls, kind, *size) for cls in classes] for size in sizes]
        ratios[kind] = [round(theirs / ours, 2) for theirs, ours in times]
        print(f"{kind:<22}", *(f"{ratio:>8}x" for ratio in ratios[kind]), flush=True)
    return ratios


def process_time(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, *arguments], capture_output=True)
    return round(time.perf_counter() - started, 2)


def checker() -> dict[str, Any]:
    """Seconds, whole process, on scikit-learn's class: `check_estimator`, quick, and standard."""
    seconds = {}
    for kind, (module, name) in estimators().items():
        theirs = CHECK_ESTIMATOR.format(module=module, name=name)
        ours = ("-m", "mlprops", "check", f"{module}:{name}", "--effort")
        seconds[kind] = [
            process_time("-c", theirs),
            process_time(*ours, "quick"),
            process_time(*ours, "standard"),
        ]
        print(f"{kind:<22}", *(f"{each:>8} s" for each in seconds[kind]), flush=True)
    return seconds


def commands() -> dict[str, Any]:
    """Seconds for other whole commands."""
    seconds = {
        line: process_time("-m", "mlprops", *line.split())
        for line in ("--help", "list", "check mlref")
    }
    print(seconds)
    return seconds


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for part in (references, checker, commands):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(part.__doc__)
            save("speed", {part.__name__: part(), "hardware": hardware()})
