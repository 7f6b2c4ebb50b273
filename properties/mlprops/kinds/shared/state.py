"""Invariants of state: nothing that was done before, or is done later, changes an answer."""

from __future__ import annotations

from typing import Any

import numpy as np

from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.compare import expect_identical, expect_same_answers

RESEED = "import random; random.seed(0); np.random.seed(0)"


def results_do_not_change_later(fit: Fit) -> None:
    """An array that was returned is not overwritten by a later call, or by another fit.

    That happens when a buffer is kept and used again.
    """
    inputs, keys, then = fit.case.inputs, list(fit.found), ["$use_other"]
    # Of the data only the first input is reversed: a metric would not notice if they all were.
    other = {name: inputs[name][::-1] for name in (next(iter(inputs)), "queries") if name in inputs}
    if fit.takes("fit"):
        # A buffer is often kept only while the batches are of one size.
        keys = [key for key in keys if not fit.outputs[key].on_training_rows]
        other["X"], then = _rearranged(fit)["X"], ["$try_other", "model.fit($other_data)"]
    later = fit.again(Scenario(only=keys, then=then, other=other))
    fit.must_recur = True
    expect_identical(later, fit.again(Scenario(only=keys)), "after a later call")


def using_leaves_the_model_alone(fit: Fit) -> None:
    """Predicting or transforming other rows first does not change the answers.

    Only `fit` learns. A method that updates the model lets test data leak into it.
    """
    other = {"queries": fit.case.inputs["queries"][:1]}
    steps = ["$setup", "$use_other"]
    used = fit.again(Scenario(steps, only=list(fit.found), other=other, needs_model=True))
    expect_same_answers(used, fit, "after other queries", same_model=True)


def refit_forgets(fit: Fit) -> None:
    """Fitting a used model gives what fitting a new one does.

    Whatever survives from an earlier fit (a class list, a resolved default, a generator's state, a
    value cached at first use) makes cross-validation depend on the order of its folds.
    """
    choice, inputs, fit.must_recur = fit.case.seed % 3, fit.case.inputs, True
    _expect_forgotten(fit, _rearranged(fit), "$try_other")
    _expect_forgotten(fit, part := _smaller(fit))
    if "sample_weight" in inputs and fit.case.seed % 2:
        _expect_forgotten(fit, {"sample_weight": inputs["sample_weight"]}, sample_weight=None)
    elif choice == 0 and len(np.unique(part.get("y", part["X"]), axis=0)) > 1:
        queries = {"queries": part["X"][:8]} if "queries" in inputs else {}
        _expect_forgotten(fit, {name: inputs[name] for name in part}, **part, **queries)
    elif choice == 1 and "y" in inputs:
        _expect_forgotten(fit, {"y": np.roll(inputs["y"], 1)})
    else:
        _expect_forgotten(fit, _flattened(fit))


def _expect_forgotten(fit: Fit, earlier: dict[str, Array], *use: str, **changes: Any) -> None:
    """The case, with these changes, gives the same with and without a fit on `earlier` before."""
    # Without a seed, two fits can be alike only if they find the global generators alike.
    is_free = any(output.given_the_model for output in fit.outputs.values())
    reseed = [RESEED] * (is_free and not fit.takes("random_state"))
    past = [*reseed, "model.fit($other_data)", *use]
    start, end = ["model = $target"], [*reseed, "model.fit($data)"]
    new = fit.again(Scenario(start + end, needs_model=True), **changes)
    refit = fit.again(Scenario(start + past + end, list(new.found), other=earlier), **changes)
    expect_identical(refit, new, "after an earlier fit")


def models_share_nothing(fit: Fit) -> None:
    """Fitting a second model does not change the first.

    A list or dict in the class body, or in a default argument, is shared by all instances.
    """
    steps = ["$setup", "second = $target", "second.fit($other_data)"]
    first = fit.again(Scenario(steps, other=_rearranged(fit), needs_model=True))
    expect_identical(first, fit, "after a second model was fitted")


def _rearranged(fit: Fit) -> dict[str, Array]:
    """Other training data of the same shape. Sometimes the queries move with it."""
    inputs = fit.case.inputs
    if inputs["X"].dtype.kind != "f" or lists_values(fit):
        return {"X": inputs["X"][::-1]}
    names = ["X", "queries"] if "queries" in inputs and fit.case.seed % 5 < 2 else ["X"]
    return {name: inputs[name][::-1] * 2 + 1 for name in names}


def _flattened(fit: Fit) -> dict[str, Array]:
    """The same table, but with its last column constant: it differs little, and is degenerate."""
    X = fit.case.inputs["X"].copy()
    X[:, -1] = X[0, -1]
    return {"X": X}


def _smaller(fit: Fit) -> dict[str, Array]:
    """Less training data: a column fewer and, if there are labels, a class."""
    inputs = fit.case.inputs
    y = inputs.get("y", np.arange(len(fit.X)))
    kept = y != np.unique(y)[-1]
    require(kept.any())
    part = {name: inputs[name][kept] for name in ("X", "y", "sample_weight") if name in inputs}
    if fit.X.shape[1] > 1 and not lists_values(fit) and inputs.keys() <= {*part, "queries"}:
        part["X"] = part["X"][:, 1:]
    return part


def lists_values(fit: Fit) -> bool:
    """Whether a parameter lists something of the data, which ties the data down."""
    return any(isinstance(value, list) for value in fit.case.params.values())
