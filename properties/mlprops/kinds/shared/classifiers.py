"""What all classifiers have in common: labels, probabilities, and what some cannot take."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.kind import Convention, Kind
from mlprops.engine.outputs import attribute
from mlprops.engine.verdicts import require
from mlprops.strategies.recipes import FLAWS

CLASSES = attribute("classes_", "classes", labels=True)
FLAWS_WITH_LABELS = (*FLAWS, "one class")


def add_to(kind: Kind) -> None:
    """Give a classifier the invariants and conventions that all of them have."""
    kind.degenerate(has_one_class)
    kind.invariant(shared=True)(predicts_training_labels)
    if "predict_proba" in kind.outputs:
        kind.invariant(shared=True)(probabilities_sum_to_one)
        kind.invariant(shared=True)(predicts_a_likeliest_class)
    kind.conventions["classes"] = Convention(
        "classes", "declared", ("any", "two"), "How many classes it takes.", _with_two_classes
    )
    kind.conventions["labels"] = Convention(
        "labels",
        "declared",
        ("any", "numbers", "from-zero", "signs"),
        "Which labels it takes: any, only numbers, only 0, 1, 2…, or only -1 and 1.",
        _with_accepted_labels,
    )


def has_one_class(case: Case) -> bool:
    return len(np.unique(case.y[case.weights > 0])) < 2


def _with_two_classes(case: Case) -> Case:
    classes = np.unique(case.y)
    if len(classes) <= 2 or (
        case.convention("classes") != "two" and case.convention("labels") != "signs"
    ):
        return case
    y = np.where(case.y == classes[0], classes[0], classes[1])
    return replace(case, inputs={**case.inputs, "y": y})


def _with_accepted_labels(case: Case) -> Case:
    accepted = case.convention("labels")
    if accepted == "any" or (accepted == "numbers" and case.y.dtype.kind != "U"):
        return case
    numbers = np.unique(case.y, return_inverse=True)[1]
    y = 2 * numbers - 1 if accepted == "signs" else numbers
    return replace(case, inputs={**case.inputs, "y": y})


@once
def membership(fit: Fit) -> Array:
    """Rows by classes, in sorted order: 1 where the row is of the class."""
    return np.asarray(fit.y[:, None] == np.unique(fit.y), float)


def _matches(fit: Fit, key: str) -> Array:
    return np.asarray(fit[key].astype(object)[:, None] == np.unique(fit.y).astype(object), bool)


def class_numbers(fit: Fit, key: str) -> Array:
    """An output's labels, as positions among the sorted training labels."""
    matches = _matches(fit, key)
    require(matches.any(axis=1).all())
    return np.asarray(matches.argmax(axis=1))


def probabilities(fit: Fit, key: str) -> Array:
    """An output with a column for each class, in sorted order whatever order `classes_` has."""
    if not fit.has("classes_"):
        return np.asarray(fit[key])
    return np.asarray(fit[key][:, np.argsort(class_numbers(fit, "classes_"))])


def expect_among(fit: Fit, key: str, allowed: Array, because: str) -> None:
    """Each label of an output is one of the classes that its row of `allowed` marks."""
    predicted, classes = class_numbers(fit, key), np.unique(fit.y)
    is_unique, only = allowed.sum(axis=1) == 1, classes[allowed.argmax(axis=1)]
    expect.equal(fit[key], only, what=f"{key} ({because})", where=is_unique)
    right = allowed[np.arange(len(predicted)), predicted]
    row = int(right.argmin())
    options = " or ".join(map(repr, classes[allowed[row]].tolist()))
    got = classes[predicted[row]].item()
    expect.that(right.all(), f"{key} ({because}), at [{row}]: got {got!r}, expected {options}")


def predicts_training_labels(fit: Fit) -> None:
    """Predicted labels are training labels, whatever those are: gaps, negatives, strings.

    Working with class numbers is fine, so long as they are turned back into labels.
    """
    # A target whose two classes are fixed knows of the other one without seeing it.
    is_binary = fit.convention("classes") == "two" and fit.convention("labels") == "from-zero"
    require(not (has_one_class(fit.case) and (is_binary or fit.convention("labels") == "signs")))
    for key, _ in fit.answered("predict"):
        known = _matches(fit, key).any(axis=1)
        stranger = fit[key].tolist()[known.argmin()]
        expect.that(known.all(), f"{key}: got {stranger!r}, which is not a label in y")
    if fit.has("classes_"):
        listed = _matches(fit, "classes_").any(axis=0).all()
        expect.that(listed, f"classes_: got {fit['classes_'].tolist()}, not the labels in y")


def probabilities_sum_to_one(fit: Fit) -> None:
    """Probabilities are non-negative, and each row's sum to one.

    Each query belongs to exactly one class.
    """
    for key, _ in fit.answered("predict_proba"):
        within = fit.rounding(1.0)
        expect.at_least(fit[key], 0.0, within=within, what=key)
        expect.close(fit[key].sum(axis=1), 1.0, within=within, what=f"row sums of {key}")


def predicts_a_likeliest_class(fit: Fit) -> None:
    """The predicted class is among the most probable.

    No other choice makes an error less likely.
    """
    for key, _ in fit.answered("predict_proba"):
        shares = probabilities(fit, key)
        likeliest = shares >= shares.max(axis=1, keepdims=True) - fit.rounding(1.0)
        expect_among(fit, key.replace("_proba", ""), likeliest, "the most probable")
