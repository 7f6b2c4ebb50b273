"""Invariants of behaviour, which hold for every kind where they make sense."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Kind
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import NotApplicable, require
from mlprops.kinds.shared.compare import expect_identical, expect_same_answers
from mlprops.kinds.shared.form import completes, well_formed
from mlprops.kinds.shared.tables import repeated


def add_to(kind: Kind, *, weights_repeat_rows: bool = True, running_sums: bool = False) -> None:
    """Give a kind, after its own invariants, the shared ones that make sense for it."""
    kind.invariant(shared=True)(completes)
    kind.invariant(shared=True)(well_formed)
    unique = [output for output in kind.outputs.values() if output.latitude]
    model_is_unique = any(not output.given_the_model for output in unique)
    answers_queries = any("queries" in output.code for output in unique)
    for invariant, makes_sense in {
        inputs_are_left_unchanged: bool(kind.inputs),
        results_do_not_change_later: bool(kind.inputs),
        using_leaves_the_model_alone: answers_queries,
        refit_forgets: kind.is_fitted,
        models_share_nothing: kind.is_fitted,
        same_seed_repeats: "random_state" in kind.parameters,
        alone_equals_batch: answers_queries,
        fit_transform_agrees: "transform" in kind.outputs,
        integers_equal_floats: model_is_unique,
        layout_is_irrelevant: model_is_unique,
        weights_equal_repeats: weights_repeat_rows and "sample_weight" in kind.inputs,
        batches_equal_one_fit: running_sums,
    }.items():
        # These two need no second run, or find few cases on which to make one.
        costly = invariant not in (inputs_are_left_unchanged, weights_equal_repeats)
        if makes_sense:
            kind.invariant(groups=("contract",), costly=costly, shared=True)(invariant)


def inputs_are_left_unchanged(fit: Fit) -> None:
    """The caller's arrays are not overwritten.

    `np.asarray` does not copy, so `X -= mean` inside a method changes the caller's data.
    """
    require("" not in fit.run.failures)
    if fit.run.lines.stacked and fit.case.seed % 4 == 0:  # It was given a copy of the queries.
        fit = fit.again(Scenario(only=[]))
    for name, array in fit.case.inputs.items():
        expect.equal(fit.run.overwritten.get(name, array), array, what=f"{name} afterwards")


def results_do_not_change_later(fit: Fit) -> None:
    """An array that was returned is not overwritten by a later call.

    That happens when a buffer is kept and used again.
    """
    other = {name: array[::-1] for name, array in fit.case.inputs.items() if array.ndim}
    later = fit.again(Scenario(only=list(fit.found), then=["$use_other"], other=other))
    expect_identical(later, fit, "after a later call")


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

    Whatever survives from an earlier fit (a class list, a resolved default, a generator's state)
    makes cross-validation depend on the order of its folds.
    """
    steps = ["model = $target", "model.fit($other_data)", "model.fit($data)"]
    for other_data in (_rearranged, _smaller):
        refit = fit.again(Scenario(steps, other=other_data(fit), needs_model=True))
        expect_identical(refit, fit, "after an earlier fit")


def models_share_nothing(fit: Fit) -> None:
    """Fitting a second model does not change the first.

    A list or dict in the class body, or in a default argument, is shared by all instances.
    """
    steps = ["$setup", "second = $target", "second.fit($other_data)"]
    first = fit.again(Scenario(steps, other=_rearranged(fit), needs_model=True))
    expect_identical(first, fit, "after a second model was fitted")


def _rearranged(fit: Fit) -> dict[str, Array]:
    """Other training data of the same shape."""
    X = fit.case.inputs["X"][::-1]
    return {"X": X * 2 + 1 if X.dtype.kind == "f" and not _lists_values(fit) else X}


def _smaller(fit: Fit) -> dict[str, Array]:
    """Less training data, so that the refit meets a new column and, if there are labels, class."""
    inputs = fit.case.inputs
    y = inputs.get("y", np.arange(len(fit.X)))
    kept = y != np.unique(y)[-1]
    require(kept.any())
    part = {name: inputs[name][kept] for name in ("X", "y", "sample_weight") if name in inputs}
    if fit.X.shape[1] > 1 and not _lists_values(fit) and inputs.keys() <= {*part, "queries"}:
        part["X"] = part["X"][:, 1:]
    return part


def _lists_values(fit: Fit) -> bool:
    """Whether a parameter lists something of the data, which ties the data down."""
    return any(isinstance(value, list) for value in fit.case.params.values())


def same_seed_repeats(fit: Fit) -> None:
    """The same `random_state`, 0 included, gives the same result.

    `if random_state:` takes 0 for no seed, and a call to the global generator ignores the seed.
    """
    require(fit.param("random_state") is not None)
    first = fit.again(random_state=0) if fit.case.seed % 2 else fit
    expect_identical(
        first.again(seed=fit.case.seed + 1), first, "on a second run", may_be_random=False
    )


def alone_equals_batch(fit: Fit) -> None:
    """A query on its own gets the answer that it gets among others.

    Answers depend on the training data and the query, and never on the rest of the batch.
    """
    keys = [key for key, output in fit.outputs.items() if "queries" in output.code]
    last = len(fit.queries) - 1
    for row in {last // 2, last} if last else ():
        alone = fit.again(Scenario(only=keys), queries=fit.queries[row : row + 1])
        expect_same_answers(alone, fit, f"for queries[{row}] alone", same_model=True, row=row)


def fit_transform_agrees(fit: Fit) -> None:
    """`fit_transform` equals `fit` and then `transform`.

    It is often a shortcut with arithmetic of its own.
    """
    if not fit.takes("fit_transform"):
        raise NotApplicable("fit_transform")
    steps = ["model = $target", "returned = model.fit_transform($data)"]
    keys = ["transform", "transform(X)"]
    both = fit.again(Scenario(steps, keys, {"transform": "returned"}), queries=fit.X)
    latitude = fit.outputs["transform"].latitude
    within = 2 * latitude(both) if latitude else 0
    expect.close(both["transform"], both["transform(X)"], within=within, what="fit_transform")


def integers_equal_floats(fit: Fit) -> None:
    """Whole numbers give the same answers as integers as they do as floats.

    `np.zeros_like(X)` and in-place division keep the integer type, and truncate.
    """
    floats = {n: a for n, a in fit.case.inputs.items() if a.dtype.kind == "f" and a.ndim}
    # A model that was fitted on integers may well be asked about fractions.
    spared = ("sample_weight", "queries") if fit.case.seed % 2 else ("sample_weight",)
    whole = {name: np.round(array) for name, array in floats.items() if name not in spared}
    require(whole and not _lists_values(fit))
    as_floats = fit.again(**whole)
    as_integers = fit.again(**{name: array.astype(np.int64) for name, array in whole.items()})
    expect_same_answers(as_integers, as_floats, "for integers")


def layout_is_irrelevant(fit: Fit) -> None:
    """Column-major arrays and strided views give the same answers as C-ordered ones.

    A DataFrame's values are column-major. Code that reads the raw buffer scrambles them.
    """
    layout = (
        "np.asfortranarray({0})" if fit.case.seed % 2 else "np.repeat({0}, 2, axis=-1)[..., ::2]"
    )
    steps = [f"{n} = {layout.format(n)}" for n, array in fit.case.inputs.items() if array.ndim]
    expect_same_answers(fit.again(Scenario([*steps, "$setup"])), fit, "in another layout")


def weights_equal_repeats(fit: Fit) -> None:
    """A whole `sample_weight` acts as that many copies of its row.

    The two give the same weighted sum, and so the same optimum.
    """
    fit.require_inputs("sample_weight")
    inputs = dict(fit.case.inputs)
    require(not (inputs.pop("sample_weight") % 1).any())
    rows = {n: repeated(array, fit.weights) for n, array in inputs.items() if n != "queries"}
    if "classes_" in fit.outputs:
        require(len(np.unique(rows["y"])) == len(np.unique(fit.y)))
    expect_same_answers(fit.again(sample_weight=None, **rows), fit, "with the rows repeated")


def batches_equal_one_fit(fit: Fit) -> None:
    """`partial_fit` on batches gives what `fit` does on all the rows.

    The model is a function of running sums, and sums can be taken in any grouping.
    """
    if not fit.takes("partial_fit"):
        raise NotApplicable("partial_fit")
    rows = len(fit.X)
    require(rows >= 8 and "sample_weight" not in fit.case.inputs)
    labels = ", y[{0}], classes=np.unique(y)" if "y" in fit.case.inputs else ""
    batches = [f":{rows // 4}", f"{rows // 4}:{rows // 2}", f"{rows // 2}:"]
    steps = [f"model.partial_fit(X[{batch}]{labels.format(batch)})" for batch in batches]
    expect_same_answers(fit.again(Scenario(["model = $target", *steps])), fit, "in batches")
