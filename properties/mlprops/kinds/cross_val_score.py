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
from mlprops.kinds.shared import contract, folds, recorder, tables
from mlprops.kinds.shared.recorder import Code, Record
from mlprops.strategies import Draw, Recipe

SCORINGS = (None, "accuracy", "neg_mean_squared_error", "r2", "neg_median_absolute_error")
SPLITTER = """\
class Splitter:
    def __init__(self, pairs):
        self.pairs = [(np.array(train), np.array(test)) for train, test in pairs]
    def split(self, *data, **options):
        return iter(self.pairs)
    def get_n_splits(self, *data, **options):
        return len(self.pairs)"""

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
    y = np.unique(folds.classes(draw, X, recipe), return_inverse=True)[1]
    most = len(X) if recipe.flaw else folds.rarest(y)
    if recipe.params["scoring"] != "accuracy" and draw(st.booleans()):
        y, most = y.astype(float) if recipe.table else draw(strategies.targets(X, recipe)), len(X)
    # The last column numbers the rows, so that those which the estimator is shown can be told.
    X = np.column_stack([X[:, : -1 if X.shape[1] > 1 else 1], np.arange(len(X))])
    return {"X": X, "y": y, "cv": folds.count(draw, recipe, max(most, 2))}


def count(case: Case) -> int:
    cv = case.params.get("cv")
    return cv if isinstance(cv, int) else 2


@validation.valid
def is_valid(case: Case) -> bool:
    are_distinct = len(np.unique(case.X.astype(np.float32), axis=0)) == len(case.X)
    can_score = case.params.get("scoring") != "accuracy" or case.y.dtype.kind == "i"
    return are_distinct and can_score and 2 <= count(case) <= len(case.X)


@validation.degenerate
def is_degenerate(case: Case) -> bool:
    """Folds of one row, more columns than rows, one target, or a class that misses a fold."""
    rows, columns = case.X.shape
    is_rare = case.y.dtype.kind == "i" and folds.rarest(case.y) < count(case)
    return is_rare or rows < max(2 * count(case), columns) or not np.ptp(case.y)


def known(fit: Fit) -> list[Record]:
    """The records, if all their rows are rows of `X`."""
    records: list[Record] = fit["fits"]
    if not records:
        raise NotApplicable("a target that fits its models in the calling process")
    require(all((record.train >= 0).all() and (record.test >= 0).all() for record in records))
    return records


def scored(fit: Fit) -> list[Record]:
    """The fits that were put to a test. One more on all the rows, to keep, does no harm."""
    return [record for record in known(fit) if len(record.test)]


def true_score(fit: Fit, record: Record) -> float:
    """What `scoring` makes of one fold, or NaN where that is not defined."""
    scoring, truth = fit.param("scoring"), fit.y[record.test]
    if scoring not in SCORINGS[1:]:
        require(scoring is None or isinstance(scoring, Code))
        expect.that(len(record.scores), "scoring: the estimator's own score was not asked for")
        return float(record.scores[-1])
    expect.that(not len(record.scores), f"scoring: it asked for the own score, not {scoring}")
    errors = abs(record.answers - truth)
    if scoring == "r2":
        return float(1 - np.mean(errors**2) / np.var(truth)) if np.ptp(truth) else np.nan
    if scoring == "accuracy":
        return float(np.mean(errors == 0))
    return -float(np.mean(errors**2) if "squared" in scoring else np.median(errors))


def expect_scores(fit: Fit, records: list[Record], *, in_order: bool) -> None:
    got, expected = fit["scores"], np.array([true_score(fit, record) for record in records])
    expect.equal(len(got), len(expected), what="number of scores")
    require(np.isfinite(expected).all())
    if not in_order:
        expected = np.sort(expected)[got.argsort().argsort()]
    expect.close(got, expected, within=fit.rounding(1 + abs(expected)), what="scores")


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
        expect.that(not record.was_used, "it fitted the estimator itself, or one copy twice")
        expect.equal(record.stride, recorder.STRIDE, what="the parameter stride of a copy")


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
    require(fit.y.dtype.kind == "i")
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

    Such folds need not be complements: those of a time series train only on the past.
    """
    forms = [
        form for form in ("splitter", "pairs") if fit.convention("folds").endswith(("any", form))
    ]
    if not forms:
        raise NotApplicable("a cv that may be a splitter or pairs of row numbers")
    rows = np.random.default_rng(fit.case.seed).permutation(len(fit.X))[:12].tolist()
    require(len(rows) >= 6)
    pairs = [(rows[3:], rows[:2]), (rows[:2], rows[3:]), (rows[1:3], rows[-2:])]
    for form in forms:
        cv = Code(f"Splitter({pairs})" + ".pairs" * (form == "pairs"))
        given = fit.again(Scenario([SPLITTER, "$setup"]), cv=cv)
        seen = {(_ordered(r.train), _ordered(r.test)): r for r in scored(given)}
        wanted = [(_ordered(train), _ordered(test)) for train, test in pairs]
        message = f"rows trained and scored on: got {list(seen)}, expected {wanted}"
        expect.that(set(seen) == set(wanted), message)
        expect_scores(given, [seen[pair] for pair in wanted], in_order=True)


def _ordered(rows: Array | list[int]) -> tuple[int, ...]:
    return tuple(sorted(map(int, rows)))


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
