"""Cross-validated scores: one a fold, from a fresh model that never saw the fold."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import Output
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import NotApplicable, require
from mlprops.kinds.shared import contract, folds, given_folds, recorder, strata, tables
from mlprops.kinds.shared.recorder import Code
from mlprops.kinds.shared.scorers import SCORINGS, expect_scores, scored
from mlprops.strategies import Draw, Recipe

MOST_ROWS_RECORDED = 3000

validation = Kind(
    "cross-val-score",
    sklearn="sklearn.model_selection:cross_val_score",
    aliases=("cross validation score", "cross val scores", "cross validation scores"),
    inputs=[tables.TABLE, tables.TARGETS],
    outputs=[
        # R² is not defined on a fold whose targets are all equal.
        Output("scores", "", ("folds",), finite=False),
        Output("fits", "", parse=recorder.records, for_adapters=False),
    ],
    parameters=[
        Parameter("cv", 5, absent=[5, 10, 3, 2, 4]),
        Parameter("scoring", None, (None, *SCORINGS), absent=SCORINGS),
    ],
    conventions=[
        Convention(
            "classifier-folds",
            "inferred",
            ("stratified", "plain"),
            "The folds that a count gives a classifier.",
        ),
        Convention(
            "folds",
            "declared",
            ("any", "count", "count-or-splitter", "count-or-pairs"),
            "What `cv` may be: a count, a splitter, or pairs of row numbers.",
        ),
        Convention(
            "scorers",
            "declared",
            ("any", "names"),
            "Whether `scoring` may be a function of the model, the rows and their targets.",
        ),
    ],
    steps=recorder.STEPS,
    supplied=("estimator",),
    stresses=(),
    flaws=("as many folds as possible", "rare class", "one class", "more columns than rows"),
)


@validation.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = draw(strategies.tables(recipe))
    y = strata.classes(draw, X, recipe)
    if recipe.table or y.dtype.kind == "f" or not can_score(recipe.params["scoring"], y):
        y = np.unique(y, return_inverse=True)[1]
    most = len(X) if recipe.flaw else strata.rarest(y)
    if recipe.params["scoring"] != "accuracy" and draw(st.booleans()):
        y, most = y.astype(float) if recipe.table else draw(strategies.targets(X, recipe)), len(X)
    # The last column numbers the rows, so that those which the estimator is shown can be told.
    X = np.column_stack([X[:, : -1 if X.shape[1] > 1 else 1], np.arange(len(X))])
    most = min(max(most, 2), max(MOST_ROWS_RECORDED // len(X), 5))
    return {"X": X, "y": y, "cv": folds.count(draw(strategies.generators()), recipe, len(X), most)}


def are_classes(y: Array) -> bool:
    return y.dtype.kind in "iU"


def can_score(scoring: Any, y: Array) -> bool:
    """Accuracy needs classes. An error needs numbers, and not names or identifiers."""
    if scoring == "accuracy":
        return are_classes(y)
    is_name = y.dtype.kind == "U" or (are_classes(y) and y.max() >= 2**16)
    return not is_name or scoring is None or isinstance(scoring, Code)


def count(case: Case) -> int:
    cv = case.params.get("cv")
    return cv if isinstance(cv, int) else 2


@validation.valid
def is_valid(case: Case) -> bool:
    are_distinct = len(np.unique(case.X.astype(np.float32), axis=0)) == len(case.X)
    is_scorable = can_score(case.params.get("scoring"), case.y)
    return are_distinct and is_scorable and 2 <= count(case) <= len(case.X)


@validation.degenerate
def is_degenerate(case: Case) -> bool:
    """Folds of one row, more columns than rows, one target, or a class that misses a fold."""
    rows, columns = case.X.shape
    is_rare = are_classes(case.y) and strata.rarest(case.y) < count(case)
    return is_rare or rows < max(2 * count(case), columns) or len(np.unique(case.y)) == 1


@validation.refusable
def may_leave_r2_undefined(case: Case) -> bool:
    """Enough targets are equal to fill a fold. One that is given may have just two rows."""
    fold = len(case.y) // count(case) if isinstance(case.params.get("cv"), int) else 2
    commonest = np.unique(case.y, return_counts=True)[1].max()
    return case.params.get("scoring") == "r2" and commonest >= fold


@validation.invariant
def never_trains_on_test_rows(fit: Fit) -> None:
    """A model is scored on rows that it never saw, after training on all the others.

    Any overlap lets memory pass for skill, and a row in neither part is wasted.
    """
    for record in scored(fit):
        uses = np.bincount(np.concatenate([record.train, record.test]), minlength=len(fit.X))
        expect.equal(uses, 1, what="times each row is used, to train or to score one model")


@validation.invariant
def each_fold_has_a_fresh_model(fit: Fit) -> None:
    """Each fold fits a new copy of the estimator, with the same parameters.

    A model that is used again may remember the rows that it is now tested on, and the caller's own
    estimator would come back changed.
    """
    for record in fit["fits"]:
        expect.that(
            not record.was_used, "it fitted the estimator, one copy twice, or shallow copies"
        )
        for name, value in recorder.SETTINGS.items():
            got = record.settings[name]
            expect.that(got == value, f"a parameter of a copy: got {name}={got}, expected {value}")


@validation.invariant
def rows_keep_their_targets(fit: Fit) -> None:
    """The estimator is shown rows of `X` as they are, each with its own entry of `y`.

    Anything that is done to the whole table first, such as scaling it, leaks the test rows.
    """
    for record in fit["fits"]:
        are_known = (record.train >= 0).all() and (record.test >= 0).all()
        expect.that(are_known, "the estimator was shown a row that is not in X")
        expect.equal(record.targets, fit.y[record.train], what="targets given to fit")
        if len(record.scores):
            expect.equal(record.answers, fit.y[record.test], what="targets given to score")


@validation.invariant
def folds_partition_the_rows(fit: Fit) -> None:
    """A count gives that many folds, which test each row once and differ by at most a row.

    So the mean of the scores uses all the data, and weighs all of it about equally.
    """
    tests = [record.test for record in scored(fit)]
    expect.equal(len(fit["scores"]), fit.param("cv"), what="number of scores")
    expect.equal(len(tests), fit.param("cv"), what="number of models scored")
    folds.expect_tested_once(len(fit.X), tests)
    folds.expect_even_sizes(tests)


@validation.invariant
def classifiers_get_stratified_folds(fit: Fit) -> None:
    """For a classifier, the folds differ by at most one row in how many they have of each class.

    Tables often come sorted by class, and a plain fold would then hold a class of its own.
    """
    if fit.convention("classifier-folds") != "stratified":
        raise NotApplicable("stratified folds for a classifier")
    require(are_classes(fit.y))
    folds.expect_even_classes(fit.y, [record.test for record in scored(fit)])


@validation.invariant
def scores_are_the_folds_own(fit: Fit) -> None:
    """Each score is what `scoring`, or else the model's own `score`, makes of one fold.

    Greater is better for every scorer, so errors are negated.
    """
    expect_scores(fit, scored(fit), in_order=False)


@validation.invariant(groups=("definition",), costly=True)
def follows_the_given_folds(fit: Fit) -> None:
    """Given a splitter or pairs of row numbers, it uses just those rows, and scores them in order.

    Such folds need not be complements: those of a time series train only on the past, and
    a bootstrap trains on some rows twice.
    """
    forms = [
        form for form in ("splitter", "pairs") if fit.convention("folds").endswith(("any", form))
    ]
    if not forms:
        raise NotApplicable("a cv that may be a splitter or pairs of row numbers")
    n = len(fit.X)
    require(n >= 6)
    pairs = given_folds.odd_folds(np.random.default_rng(fit.case.seed), n)
    for form in forms:
        cv = Code(f"Splitter({pairs})" + ".pairs" * (form == "pairs"))
        given = fit.again(Scenario([given_folds.SPLITTER, "$setup"]), cv=cv)
        seen = {given_folds.moved((r.train, r.test), 0, n): r for r in scored(given)}
        # It may have asked the splitter more than once, but has to keep to one of the answers.
        answers = [[given_folds.moved(pair, shift, n) for pair in pairs] for shift in range(4)]
        matching = [answer for answer in answers if set(answer) == set(seen)]
        message = f"rows trained and scored on: got {list(seen)}, expected {answers[0]}"
        expect.that(matching, message)
        expect_scores(given, [seen[pair] for pair in matching[0]], in_order=True)


@validation.invariant(groups=("definition",), costly=True)
def calls_a_given_scorer(fit: Fit) -> None:
    """A function given as `scoring` is called with the fitted model and the test fold.

    What it returns is the score, with no change of sign.
    """
    if fit.convention("scorers") != "any":
        raise NotApplicable("a scoring that may be a function")
    given = fit.again(scoring=Code("lambda model, rows, targets: model.score(rows, targets) + 2"))
    expect_scores(given, [r._replace(scores=r.scores + 2) for r in scored(given)], in_order=False)


contract.add_to(validation)
