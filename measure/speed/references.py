"""The references' time and memory, beside scikit-learn's."""

import importlib
import multiprocessing
import resource
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import numpy as np
from sklearn.base import is_regressor
from sklearn.datasets import make_blobs

import mlref
from measure.speed import estimators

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


def fit_and_answer(cls: type, kind: str, rows: int, columns: int) -> Callable[[], object]:
    rng = np.random.default_rng(rows)
    X, y = make_blobs(rows, columns, centers=4, center_box=(-3, 3), random_state=rows)
    X = np.round(X).astype(int) if "encoder" in kind else X
    model = cls(**PARAMETERS.get(kind, {}))
    if is_regressor(model):
        y = np.sin(X[:, 0]) + X @ rng.normal(size=columns) / 4 + rng.normal(size=rows) / 4
    method = next((name for name in ("predict", "transform") if hasattr(model, name)), None)
    return lambda: getattr(model.fit(X, y), method)(X) if method else model.fit(X)


def best_time(work: Callable[[], object]) -> float:
    once = timeit.timeit(work, number=1)
    return min([once, *timeit.repeat(work, number=1, repeat=int(min(0.3 / once, 50)))])


def _growth(cls: type, kind: str, rows: int, columns: int) -> int:
    work = fit_and_answer(cls, kind, rows, columns)
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    work()
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) // 1024


def peak_megabytes(cls: type, kind: str, rows: int, columns: int) -> int:
    """By how much a process grows. It is a new one, since a peak never falls again."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__, "sklearn.ensemble", "sklearn.cluster"])
    with ProcessPoolExecutor(1, context) as fresh:
        return fresh.submit(_growth, cls, kind, rows, columns).result()


def references() -> Iterator[tuple[str, list[float]]]:
    """Times scikit-learn's speed, small and large; then MB on the large table, its and ours."""
    for kind, (module, name) in estimators().items():
        classes = getattr(importlib.import_module(module), name), getattr(mlref, name)
        large = FEWER_ROWS.get(kind, LARGE[0]), LARGE[1]
        times = [
            [best_time(fit_and_answer(cls, kind, *size)) for cls in classes]
            for size in (SMALL, large)
        ]
        ratios = [round(theirs / ours, 2) for theirs, ours in times]
        yield kind, [*ratios, *(peak_megabytes(cls, kind, *large) for cls in classes)]
