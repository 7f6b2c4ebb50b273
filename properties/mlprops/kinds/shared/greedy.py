"""The trees that greedy splits can give, for judging a tree or a forest by its answers alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import splits
from mlprops.kinds.shared.classifiers import class_numbers, expect_among, probabilities

MOST_NODES_SEARCHED = 2000
MOST_DEPTH_SEARCHED = 200


@once
def answers(fit: Fit) -> dict[str, Array]:
    """By method, the answers for the training rows and then the queries. Labels become numbers."""

    def on_all_rows(name: str) -> Array:
        keys = [f"{name}(X)", name] if fit.has(name) else [f"{name}(X)"]
        if name == "predict_proba":
            return np.concatenate([probabilities(fit, key) for key in keys])
        is_label = splits.is_classifier(fit)
        return np.concatenate([class_numbers(fit, key) if is_label else fit[key] for key in keys])

    names = ["predict", "predict_proba"] if fit.has("predict_proba(X)") else ["predict"]
    return {name: on_all_rows(name) for name in names}


def expect_between(fit: Fit, low: Array, high: Array, because: str) -> None:
    """The answers come from means within these bounds, which are by points; NaN allows any."""
    within, n = 2 * splits.leaf_tolerance(fit), len(fit.X)
    for suffix, part in (("(X)", slice(n)), ("", slice(n, None))):
        least, most, key = low[part], high[part], f"predict{suffix}"
        if not suffix and not fit.has(key):
            continue
        if splits.is_classifier(fit):
            expect_among(fit, key, ~(most < least.max(axis=1, keepdims=True) - within), because)
            if not fit.has(key := f"predict_proba{suffix}"):
                continue
            got = probabilities(fit, key)
        else:
            got, least, most = fit[key], least[:, 0], most[:, 0]
        nearest, what = np.clip(got, least, most), f"{key} ({because})"
        expect.close(got, nearest, within=within, what=what, where=np.isfinite(nearest))


def point_name(fit: Fit, point: int) -> str:
    return f"X[{point}]" if point < len(fit.X) else f"queries[{point - len(fit.X)}]"


def leaf_mistake(fit: Fit, given: Mapping[str, Array], rows: Array, asked: Array) -> str:
    """What is wrong with the answers if these rows make a leaf that these points reach."""
    mean = splits.responses(fit)[rows].sum(axis=0) / len(rows)
    for name, values in given.items():
        reaching = asked[asked < len(values)]
        got, is_label = values[reaching], name == "predict" and splits.is_classifier(fit)
        if is_label:
            wrong = mean[got] < mean.max()
        else:
            wrong = (abs(got.reshape(-1, len(mean)) - mean) > splits.leaf_tolerance(fit)).any(
                axis=1
            )
        if wrong.any():
            found, expected = got[wrong.argmax()], mean.squeeze()
            if is_label:
                found, expected = np.unique(fit.y)[[found, mean.argmax()]]
            found, expected = np.asarray(found).tolist(), np.asarray(expected).tolist()
            point = point_name(fit, reaching[wrong.argmax()])
            return f"{name}: got {found!r} for {point}, expected {expected!r}"
    return ""


def may_be_a_leaf(fit: Fit, rows: Array, depth: int) -> bool:
    if splits.must_stop(fit, rows, depth):
        return True
    return splits.node_splits(fit, rows).may_find_none(splits.features_a_split(fit))


def best_splits(fit: Fit, rows: Array, depth: int) -> Iterator[tuple[Array, float, float]]:
    """Each split that the node may take: the column at all points, and the two ends of the gap."""
    if not splits.must_stop(fit, rows, depth):
        options = splits.node_splits(fit, rows)
        for position, column in options.best():
            low, high = options.values[position : position + 2, column]
            yield splits.points(fit)[:, column], low, high


def greedy_mistake(fit: Fit, given: Mapping[str, Array], sample: Array) -> str:
    """What is wrong with the answers, unless some greedy tree on this sample of rows gives them.

    It tries every tied split, and lets a point in a gap go either way.
    """
    searched: dict[tuple[bytes, bytes, int], str] = {}

    def mistake(rows: Array, asked: Array, depth: int) -> str:
        key = (rows.tobytes(), asked.tobytes(), depth)
        if key not in searched:
            require(len(searched) < MOST_NODES_SEARCHED and depth < MOST_DEPTH_SEARCHED)
            searched[key] = search(rows, asked, depth)
        return searched[key]

    def search(rows: Array, asked: Array, depth: int) -> str:
        first = ""
        for x, low, high in best_splits(fit, rows, depth):
            found = mistake(rows[x[rows] <= low], asked[x[asked] <= low], depth + 1)
            found = found or mistake(rows[x[rows] > low], asked[x[asked] >= high], depth + 1)
            if not found:
                return ""
            first = first or found
        if first and splits.features_a_split(fit) == fit.X.shape[1]:
            return first
        if not may_be_a_leaf(fit, rows, depth):
            return first
        as_leaf = leaf_mistake(fit, given, rows, asked)
        return as_leaf and (first or as_leaf)

    return mistake(sample, np.arange(len(splits.points(fit))), 0)


def possible_leaves(fit: Fit) -> Iterator[tuple[Array, Array]]:
    """Every leaf of every greedy tree: its mean, and which points can reach it."""
    everything = np.ones(len(splits.points(fit)), bool)
    level, depth, searched = [(np.arange(len(fit.X)), everything)], 0, 0
    while level:
        below: dict[bytes, tuple[Array, Array]] = {}
        for rows, reaching in level:
            if may_be_a_leaf(fit, rows, depth):
                yield splits.responses(fit)[rows].mean(axis=0), reaching
            for x, low, high in best_splits(fit, rows, depth):
                for side in (x < high, x > low):
                    child = rows[side[rows]]
                    _, already = below.setdefault(child.tobytes(), (child, ~everything))
                    already |= reaching & side
                searched += 1
                require(searched < MOST_NODES_SEARCHED)
        level, depth = list(below.values()), depth + 1
