"""The support vector classifier: the widest margin, at a price for each row inside it."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute, method
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import NotApplicable, require
from mlprops.kinds.shared import classifiers, contract, kernels, machines, svm, tables
from mlprops.kinds.shared.classifiers import expect_among, membership
from mlprops.kinds.shared.compare import exactly_where
from mlprops.kinds.shared.machines import sides
from mlprops.strategies import Draw, Recipe

PROBES = 64
SOLVED_SHARE = 8
"""A target that exposes more than labels is held to the checker's own optimum this rarely."""

svc = Kind(
    "svc",
    sklearn="sklearn.svm:SVC",
    aliases=("svm", "support vector machine", "support vector classifier"),
    inputs=[tables.TABLE, tables.LABELS, tables.QUERIES],
    outputs=[
        *method("predict", labels=True),
        *method("decision_function", "scores"),
        *machines.OUTPUTS,
        attribute("n_support_", "classes"),
        classifiers.CLASSES,
    ],
    parameters=[
        kernels.C,
        *kernels.PARAMETERS,
        kernels.TOL,
        Parameter("decision_function_shape", "ovr", ("ovr", "ovo", "ovo"), absent=["ovr", "ovo"]),
    ],
    conventions=[
        Convention(
            "multiclass",
            "declared",
            ("one-vs-one", "one-vs-rest"),
            "Whether there is a machine for each pair of classes, or for each class.",
        ),
        Convention(
            "positive",
            "inferred",
            ("first", "second"),
            "Among three or more classes, the one of a pair that a positive value favours.",
        ),
        Convention(
            "ovr",
            "inferred",
            ("squashed", "ranked", "votes"),
            "A class's score is its votes plus s / (3|s| + 3), where s sums its machines' values; "
            "or anything that ranks the classes by votes and then by s; or by votes alone.",
        ),
    ],
    stresses=kernels.STRESSES,
    flaws=classifiers.FLAWS_WITH_LABELS,
    max_rows=kernels.MOST_ROWS,
)
svc.valid(kernels.is_tractable)
svc.degenerate(tables.is_degenerate)


@svc.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = kernels.table(draw, recipe)
    # Each pair of classes costs a machine, so a long table gets few.
    y = draw(strategies.labels(X, recipe, most=11 if len(X) < 100 else 3))
    if 8 <= len(X) <= 30 and not (recipe.table or recipe.flaw) and draw(strategies.sometimes(4)):
        # Among many mingled classes, the machines' votes go round in circles.
        classes = np.arange(len(X)) % draw(st.integers(4, 5))
        y = draw(strategies.named(draw(strategies.generators()).permutation(classes)))
    queries = draw(strategies.queries(X, recipe))
    return kernels.eased({"X": X, "y": y, "queries": queries}, recipe)


svm.add_to(svc)


def is_by_vote(fit: Fit) -> bool:
    return sides(fit).shape[1] == 2 or fit.convention("multiclass") == "one-vs-one"


def votes(fit: Fit, least: Array, most: Array) -> tuple[Array, Array]:
    """The fewest and the most votes of each class, if each machine's value is in this range."""
    plus, minus = (sides(fit) > 0) * 1, (sides(fit) < 0) * 1
    return (least > 0) @ plus + (most < 0) @ minus, ~(most < 0) @ plus + ~(least > 0) @ minus


def winners(fit: Fit, least: Array, most: Array) -> Array:
    """Rows by classes: those that may win, if each machine's value is in this range."""
    if is_by_vote(fit):
        least, most = votes(fit, least, most)
    else:
        least, most = least @ (sides(fit) > 0), most @ (sides(fit) > 0)
    return np.asarray(~(most < least.max(axis=1, keepdims=True)))


def own_values(fit: Fit, key: str, rows: Array) -> tuple[Array, Array]:
    """The range of each machine's value, from the coefficients or else from `decision_function`."""
    if machines.has_duals(fit) and fit.has("intercept_"):
        values, within = machines.expansion(fit, rows)
    else:
        answers = {name: values for name, _, values in machines.answered_values(fit)}
        values = answers[key.replace("predict", "decision_function")]
        within = svm.value_tolerance(fit, rows)
    return values - within, values + within


@svc.invariant
def predicts_by_vote(fit: Fit) -> None:
    """Each pair of classes votes by the sign of its machine, and a class with the most votes wins.

    With two classes that is the sign of the decision value. A tie may go either way.
    """
    for key, rows in fit.answered("predict"):
        expect_among(fit, key, winners(fit, *own_values(fit, key, rows)), "by its machines' values")


@svc.invariant
def class_scores_follow_the_votes(fit: Fit) -> None:
    """With `decision_function_shape="ovr"`, a class with more votes has a higher score.

    The machines' values only break ties between votes, so the best score wins the vote.
    """
    count = sides(fit).shape[1]
    require(count > 2 and is_by_vote(fit) and fit.param("decision_function_shape") == "ovr")
    for key, rows in fit.answered("decision_function"):
        columns = fit[key].shape[1]
        expect.that(columns == count, f"{key}: got {columns} columns, expected {count}")
        scores = classifiers.probabilities(fit, key)
        if not machines.has_duals(fit) or not fit.has("intercept_"):
            # All that is known of the votes is that a score is within one of them.
            best = scores > scores.max(axis=1, keepdims=True) - 1
            expect_among(fit, key.replace("decision_function", "predict"), best, "the best score")
            continue
        values, within = machines.expansion(fit, rows)
        fewest, most = votes(fit, values - within, values + within)
        is_clear = (fewest == most).all(axis=1, keepdims=True)
        sums, blur = values @ sides(fit), within @ abs(sides(fit)) + fit.rounding(count)
        if fit.convention("ovr") == "squashed":
            expected = fewest + sums / (3 * (abs(sums) + 1))
            expect.close(scores, expected, within=blur, where=is_clear, what=key)
        lead, ahead = (a[:, :, None] - a[:, None] for a in (fewest, scores))
        is_surer = (lead == 0) & ((sums - blur)[:, :, None] > (sums + blur)[:, None])
        is_surer &= fit.convention("ovr") != "votes"
        wrong = ((lead > 0) & (ahead <= 0)) | (is_surer & (ahead < -fit.rounding(count)))
        row = (wrong.any(axis=2) & is_clear).any(axis=1).argmax()
        message = f"{key}, at [{row}]: got {scores[row]} for the votes {fewest[row]}"
        expect.that(not (wrong[row].any() and is_clear[row, 0]), message)


def expect_optimal_labels(fit: Fit) -> None:
    require(fit.param("kernel") != "poly" or fit.param("coef0") >= 0)  # Or it is not convex.
    for key, rows in fit.answered("predict")[:1]:
        K, lengths = machines.kernel(fit, rows)[0], kernels.squared_lengths(fit, rows)
        ranges = [svm.optimal_range(fit, each, K, lengths) for each in machines.machines(fit)]
        (least, most), within = np.transpose(ranges, (1, 2, 0)), svm.value_tolerance(fit, rows)
        allowed = winners(fit, least - within, most + within)
        require(not allowed.all())
        expect_among(fit, key, allowed, "as every machine within tol of the optimum predicts")


@svc.invariant
def labels_are_optimal(fit: Fit) -> None:
    """Wherever all the solutions within `tol` of the optimum agree on the class, so does `predict`.

    The objective is strongly convex in w, so those solutions lie in a small ball, which is found
    and verified here. Queries between the training rows look for the boundary. This needs only
    `predict`.
    """
    has_values = fit.has("decision_function") and (len(sides(fit)) == 1 or not is_by_vote(fit))
    require(not (machines.has_duals(fit) or has_values) or not fit.case.seed % SOLVED_SHARE)
    rng = np.random.default_rng(fit.case.seed)
    count = PROBES * (6 if len(fit.X) <= 30 and not fit.has("decision_function") else 1)
    first, second, third = fit.X[rng.integers(len(fit.X), size=(3, count))]
    along, across = rng.integers(-16, 81, (2, count, 1)) / 64
    between = first + along * (second - first) + (across - 0.5) * (third - first)
    probes = np.vstack([fit.queries, fit.X, fit.as_seen(between)])
    expect_optimal_labels(fit.again(Scenario(only=["predict"]), queries=probes))


@svc.invariant
def support_is_counted_by_class(fit: Fit) -> None:
    """`n_support_` counts the support vectors of each class.

    It says where each class's block of `dual_coef_` ends.
    """
    counts = fit["n_support_"][None]
    if fit.has("classes_"):
        counts = counts[:, np.argsort(classifiers.class_numbers(fit, "classes_"))]
    expect.equal(counts[0], membership(fit)[fit["support_"]].sum(axis=0), what="n_support_")


@svc.invariant(groups=("contract",), costly=True)
def solves_any_type_and_layout(fit: Fit) -> None:
    """Integers, column-major arrays and strided views are fitted as well as C-ordered floats.

    `np.zeros_like(X)` keeps the integer type, and code that reads the raw buffer scrambles it.
    """
    try:
        machines.answered_values(fit)
    except NotApplicable:
        return svm.expect_in_any_form(expect_optimal_labels, fit)
    return svm.expect_in_any_form(svm.values_are_optimal, fit)


@svc.unique("decision_function", given_the_model=True)
def score_tolerance(fit: Fit) -> Array:
    """A class's score jumps by a vote where one of its machines is at zero."""
    within = len(sides(fit)) * svm.value_tolerance(fit, fit.queries)
    try:
        machines.value_key(fit)
    except NotApplicable:
        return np.asarray(within + clear_votes(fit)[:, None])
    return within


@svc.unique("predict", given_the_model=True)
def clear_votes(fit: Fit) -> Array:
    try:
        least, most = own_values(fit, "predict", fit.queries)
    except NotApplicable:
        return exactly_where(np.zeros(len(fit.queries), bool))
    has_one_winner = winners(fit, least, most).sum(axis=1) == 1
    return exactly_where(has_one_winner & ((least > 0) | (most < 0)).all(axis=1))


classifiers.add_to(svc)
contract.add_to(svc)
