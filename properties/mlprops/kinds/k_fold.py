"""k-fold cross-validation: each row is tested exactly once."""

from typing import Any

import numpy as np

from mlprops import strategies
from mlprops.engine.case import Case
from mlprops.engine.kind import SPLITTER, Kind
from mlprops.kinds.shared import contract, folds, tables
from mlprops.strategies import Draw, Recipe

splitter = Kind(
    "k-fold",
    sklearn="sklearn.model_selection:KFold",
    inputs=[tables.TABLE],
    outputs=folds.OUTPUTS,
    parameters=folds.PARAMETERS,
    steps=SPLITTER,
    stresses=(),
    flaws=("as many folds as possible", "constant table", "more columns than rows"),
)
splitter.valid(folds.is_valid)


@splitter.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    X = draw(strategies.tables(recipe))
    return {"X": X, **folds.parameters(draw, recipe, len(X), len(X))}


@splitter.degenerate
def is_degenerate(case: Case) -> bool:
    """One row a fold, rows that are all alike, or more columns than rows."""
    rows, columns = case.X.shape
    return case.params.get("n_splits") == rows or columns > rows or not np.ptp(case.X, axis=0).any()


folds.add_to(splitter)
contract.add_to(splitter)
