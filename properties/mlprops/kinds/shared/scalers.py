"""Invariants of every scaler: each column goes through an affine map of its own."""

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.outputs import method
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import require

TRANSFORM = method("transform", "columns")
INVERSE = method(
    "inverse_transform",
    "columns",
    training=False,
    code="model.inverse_transform(model.transform(queries))",
)


def magnitudes(fit: Fit) -> Array:
    """The largest number in each training column, which sets how much rounding it suffers."""
    return np.asarray(abs(fit.X).max(axis=0))


def columns_are_independent(fit: Fit) -> None:
    """A column is scaled the same with or without the others.

    A missing `axis=0` pools the statistics of all the columns.
    """
    require(fit.X.shape[1] > 1)
    column = [fit.case.seed % fit.X.shape[1]]
    alone = fit.again(
        Scenario(only=["transform"]), X=fit.X[:, column], queries=fit.queries[:, column]
    )
    latitude = fit.outputs["transform"].latitude
    assert latitude
    within = 2 * latitude(fit)[:, column]
    what = f"transform of column {column[0]} alone"
    expect.close(alone["transform"], fit["transform"][:, column], within=within, what=what)
