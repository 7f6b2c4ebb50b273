"""Stratified k-fold cross-validation: every fold has its share of every class."""

from typing import Any

import numpy as np

from mlprops import strategies
from mlprops.engine.case import Case
from mlprops.engine.fit import Fit
from mlprops.engine.kind import SPLITTER, Kind
from mlprops.kinds.shared import classifiers, contract, folds, strata, tables
from mlprops.strategies import Draw, Recipe

splitter = Kind(
    "stratified-k-fold",
    sklearn="sklearn.model_selection:StratifiedKFold",
    aliases=("stratified folds", "strat k fold"),
    inputs=[tables.TABLE, tables.LABELS],
    outputs=folds.OUTPUTS,
    parameters=folds.PARAMETERS,
    steps=SPLITTER,
    stresses=(),
    flaws=("as many folds as possible", "rare class", "rare class", "one class", "constant table"),
)
splitter.valid(folds.is_valid)


@splitter.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = draw(strategies.tables(recipe))
    y = strata.classes(draw, X, recipe)
    largest = int(np.unique(y, return_counts=True)[1].max())
    most = largest if recipe.flaw == "rare class" else strata.rarest(y)
    return {"X": X, "y": y, **folds.parameters(draw, recipe, len(X), max(most, 2))}


@splitter.degenerate
def is_degenerate(case: Case) -> bool:
    """One class, a class with too few rows to be in every fold, or rows that are all alike."""
    is_rare = strata.rarest(case.y) < case.params.get("n_splits", 2)
    return is_rare or classifiers.has_one_class(case) or not np.ptp(case.X, axis=0).any()


@splitter.invariant
def classes_are_spread_evenly(fit: Fit) -> None:
    """The test folds differ by at most one row in how many they have of each class.

    So every fold has the class shares of the whole table, as nearly as whole rows allow.
    """
    folds.expect_even_classes(fit.y, [test for _, test in fit["split"]])


folds.add_to(splitter)
contract.add_to(splitter)
