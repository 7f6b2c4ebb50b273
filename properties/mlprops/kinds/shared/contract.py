"""Invariants of behaviour, which hold for every kind where they make sense."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Kind
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import NotApplicable, require
from mlprops.kinds.shared.compare import expect_identical, expect_same_answers
from mlprops.kinds.shared.form import completes, well_formed
from mlprops.kinds.shared.state import (
    lists_values,
    models_share_nothing,
    refit_forgets,
    results_do_not_change_later,
    using_leaves_the_model_alone,
)
from mlprops.kinds.shared.tables import repeated


def add_to(kind: Kind, *, weights_repeat_rows: bool = True, running_sums: bool = False) -> None:
    """Give a kind, after its own invariants, the shared ones that make sense for it."""
    kind.invariant(shared=True)(completes)
    kind.invariant(shared=True)(well_formed)
    unique = [output for output in kind.outputs.values() if output.latitude]
    model_is_unique = any(not output.given_the_model for output in unique)
    answers_queries = any("queries" in output.code for output in unique)
    # These need no second run, or find few cases on which to make one, or fit no model in it.
    cheap = [inputs_are_left_unchanged, weights_equal_repeats]
    cheap += [] if kind.is_fitted else [same_seed_repeats]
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
        costly = invariant not in cheap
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
    count, columns = len(fit.queries), fit.queries.shape[-1]
    middle = (count - 1) // 2
    # In a square batch, the shape does not tell the rows from the columns.
    for start, stop in sorted({(middle, middle + 1), (count - 1, count), (0, columns)}):
        if stop - start < count:
            alone = fit.again(Scenario(only=keys), queries=fit.queries[start:stop])
            when = f"for queries[{start}:{stop}] alone"
            expect_same_answers(alone, fit, when, same_model=True, rows=slice(start, stop))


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
    require(whole and not lists_values(fit))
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
    if fit.case.seed % 2:  # A stream is often asked along the way, and may cache its answer.
        steps.insert(1, "$try_other")
    batched = fit.again(Scenario(["model = $target", *steps], only=list(fit.found)))
    expect_same_answers(batched, fit, "in batches")
