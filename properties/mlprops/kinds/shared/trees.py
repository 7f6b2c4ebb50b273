"""What classification and regression trees have in common, and what their answers alone reveal."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output, attribute
from mlprops.engine.tolerance import FALSE_ALARM
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import splits, tables, tree_structure
from mlprops.kinds.shared.classifiers import class_numbers, probabilities
from mlprops.kinds.shared.tree_structure import nodes, place
from mlprops.strategies import Draw, Recipe

MOST_NODES_SEARCHED = 2000

PARAMETERS = [
    Parameter("max_depth", None, (None, None, 1, 2, 3, 5), absent=[None, *range(1, 11)]),
    Parameter("min_samples_split", 2, (2, 2, 2, 3, 4, 7), absent=[2, 3, 4, 5, 10]),
    Parameter("min_samples_leaf", 1, (1, 1, 1, 2, 3), absent=[1, 2, 3, 5]),
    Parameter("max_features", None, absent=[None]),
    tables.RANDOM_STATE,
]
LEFT = Convention(
    "left", "inferred", ("at-most", "below"), "Which values `tree_` sends left of a threshold."
)
OUTPUTS = [
    Output("tree_", tree_structure.code_for("model.tree_"), parse=tree_structure.parse),
    attribute("feature_importances_", "columns", finite=False),
]


def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    """Everything but `y`."""
    X = draw(strategies.tables(recipe))
    case: dict[str, Any] = {"X": X, "queries": draw(strategies.queries(X, recipe))}
    if draw(strategies.sometimes(5)):
        count = draw(st.integers(1, X.shape[1]))
        case["max_features"] = draw(st.sampled_from([count, count, "sqrt", "log2", 0.5]))
    return case


def has_that_many_columns(case: Case) -> bool:
    asked = case.params.get("max_features")
    return not isinstance(asked, int) or asked <= case.X.shape[1]


def add_to(kind: Kind) -> None:
    kind.valid(has_that_many_columns)
    kind.degenerate(tables.is_degenerate)
    kind.invariant(unlimited_tree_fits_consistent_data)
    kind.invariant(tree_structure.each_split_is_a_best_split)
    kind.invariant(tree_structure.limits_hold)
    kind.invariant(tree_structure.grows_until_it_must_stop)
    kind.invariant(leaves_predict_their_rows)
    kind.invariant(answers_come_from_a_greedy_tree)
    kind.invariant(tree_structure.importances_are_shares_of_the_gain)
    kind.invariant(groups=("definition",), costly=True)(features_are_sampled)


def leaf_tolerance(fit: Fit) -> float:
    return float(fit.rounding(abs(splits.responses(fit)).max()))


@once
def answers(fit: Fit) -> dict[str, Array]:
    """By method, the answers for the training rows and then the queries, as columns."""
    is_classifier, found = "classes_" in fit.outputs, {}
    for name in ("predict", "predict_proba") if fit.has("predict_proba(X)") else ("predict",):
        reader = (
            probabilities
            if name != "predict"
            else class_numbers
            if is_classifier
            else Fit.__getitem__
        )
        keys = [f"{name}(X)", name] if fit.has(name) else [f"{name}(X)"]
        found[name] = np.concatenate([reader(fit, key) for key in keys])
    return found


def leaf_mistake(fit: Fit, rows: Array, queries: Array) -> str:
    """What is wrong with the answers if these rows make a leaf that these queries reach."""
    mean = splits.responses(fit)[rows].mean(axis=0)
    for name, values in answers(fit).items():
        members = np.concatenate([rows, len(fit.X) + queries])
        members = members[members < len(values)]
        if name == "predict" and "classes_" in fit.outputs:
            wrong, classes = mean[values[members]] < mean.max(), np.unique(fit.y)
            got, expected = classes[values[members]], classes[mean.argmax()]
        else:
            got, expected = values[members], mean.squeeze()
            wrong = (abs(got.reshape(len(got), -1) - mean) > leaf_tolerance(fit)).any(axis=1)
        if wrong.any():
            at = members[wrong.argmax()]
            row = f"X[{at}]" if at < len(fit.X) else f"queries[{at - len(fit.X)}]"
            return f"{name}: got {got[wrong.argmax()].tolist()!r} for {row}, expected {expected.tolist()!r}"
    return ""


def unlimited_tree_fits_consistent_data(fit: Fit) -> None:
    """Without limits, a tree gets every training row right, unless an equal row disagrees.

    Two different rows differ in some column, so some split parts them.
    """
    limits = [fit.param(name) for name in ("max_depth", "min_samples_split", "min_samples_leaf")]
    require(limits == [None, 2, 1] and splits.features_a_split(fit) == fit.X.shape[1])
    twins = np.unique(splits.seen_table(fit), axis=0, return_inverse=True)[1].ravel()
    last_of_its_twins = np.zeros(len(twins), int)
    last_of_its_twins[twins] = np.arange(len(twins))
    consistent = ~np.isin(twins, twins[fit.y != fit.y[last_of_its_twins[twins]]])
    within = 0 if "classes_" in fit.outputs else leaf_tolerance(fit)
    expect.close(fit["predict(X)"], fit.y, within=within, what="predict(X)", where=consistent)


def leaves_predict_their_rows(fit: Fit) -> None:
    """A leaf answers with its training rows' majority and class shares, or their mean.

    No other constant has a smaller error on those rows.
    """
    for node in nodes(fit):
        if node.feature < 0 and len(node.rows):
            mistake = leaf_mistake(fit, node.rows, node.queries)
            expect.that(not mistake, f"{mistake}, at {place(node)}")


def answers_come_from_a_greedy_tree(fit: Fit) -> None:
    """Some tree that takes a best split at every node, within the limits, gives these answers.

    This needs only `predict`. It tries every tied split, and lets a query in a gap go either way.
    """
    require(splits.features_a_split(fit) == fit.X.shape[1])
    X, asked = splits.seen_table(fit), fit.as_seen(fit.queries)
    searched: dict[tuple[bytes, bytes, int], str] = {}

    def mistake(rows: Array, queries: Array, depth: int) -> str:
        key = (rows.tobytes(), queries.tobytes(), depth)
        if key not in searched:
            require(len(searched) < MOST_NODES_SEARCHED and depth < 200)
            searched[key] = search(rows, queries, depth)
        return searched[key]

    def search(rows: Array, queries: Array, depth: int) -> str:
        if splits.is_pure(fit, rows) or splits.is_at_a_limit(fit, rows, depth):
            return leaf_mistake(fit, rows, queries)
        options = splits.node_splits(fit, rows)
        if np.isinf(options.gains.max()):
            return leaf_mistake(fit, rows, queries)
        first = ""
        for position, column in options.best():
            low, high = options.values[position : position + 2, column]
            left, value = X[rows, column] <= low, asked[queries, column]
            found = mistake(rows[left], queries[value <= low], depth + 1)
            found = found or mistake(rows[~left], queries[value >= high], depth + 1)
            if not found:
                return ""
            first = first or found
        return first

    found = mistake(np.arange(len(X)), np.arange(len(asked)), 0)
    expect.that(not found, f"{found}; no other choice among tied splits fits either")


def features_are_sampled(fit: Fit) -> None:
    """With `max_features=1`, the column of the first split is drawn at random.

    Of two columns, only one of which tells the answer, a stump then sometimes takes each. Taking
    the same on every seed tried has a chance below 1e-13.
    """
    X = np.array([[0.0, 0], [0, 1], [1, 0], [1, 1]])
    y = np.unique(fit.y)[[0, 0, -1, -1]]
    require(y[0] != y[-1] and not splits.is_at_a_limit(fit, np.arange(4), 0))
    results = set()
    for seed in range(math.ceil(math.log2(2 / FALSE_ALARM))):
        seeds = {"random_state": seed} if fit.takes("random_state") else {"seed": seed}
        stump = fit.again(X=X, y=y, queries=X, max_depth=1, max_features=1, **seeds)["predict"]
        results.add(bool(stump[0] != stump[2] and stump[0] == stump[1]))
        if len(results) == 2:
            break
    expect.that(len(results) == 2, "with max_features=1, every seed splits on the same column")
