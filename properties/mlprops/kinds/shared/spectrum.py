"""The true variances of a table along its principal axes, and how well they can be computed."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from mlprops.engine.case import Array
from mlprops.engine.fit import Fit, once
from mlprops.engine.tolerance import is_clear
from mlprops.engine.verdicts import require
from mlprops.kinds.shared.tables import centred


class Spectrum(NamedTuple):
    centred: Array
    divisor: int
    variances: Array
    """The covariance's eigenvalues, greatest first, one for each column."""
    within: Array
    """The tolerance of each."""
    blur: float
    """The rounding error of one centred row."""

    @property
    def resolved(self) -> Array:
        """Which variances every sound solver can tell from zero."""
        return np.asarray(is_clear(self.variances, self.within))

    def covariance_times(self, vectors: Array) -> Array:
        """The covariance applied to each row of `vectors`, without forming it."""
        return np.asarray(vectors @ self.centred.T @ self.centred / self.divisor)


def accuracy(fit: Fit) -> float:
    """Relative to the greatest variance. Solvers that form the covariance, or iterate, get half
    the digits; a target that is declared to stop early gets a quarter."""
    half = float(fit.iteration(1.0) + fit.rounding(1.0))
    return half**0.5 if fit.convention("solver") == "approximate" else half


@once
def spectrum(fit: Fit) -> Spectrum:
    fit.require_converged()
    rows, columns = fit.X.shape
    divisor = max(rows - (fit.convention("divisor") == "n-1"), 1)
    table = centred(fit.X)
    variances = np.zeros(columns)
    variances[: min(rows, columns)] = np.linalg.svd(table, compute_uv=False) ** 2 / divisor
    blur = float(fit.rounding(np.linalg.norm(abs(fit.X).max(axis=0))))
    # Moving every row by `blur` moves a standard deviation by no more than that (Weyl).
    within = accuracy(fit) * variances[0] + blur * (2 * np.sqrt(variances) + blur)
    return Spectrum(table, divisor, variances, within, blur)


def counts_that_reach(fit: Fit, fraction: float) -> tuple[int, int]:
    """The least and the most components that may be the fewest to explain this fraction."""
    truth = spectrum(fit)
    total = truth.variances.sum()
    require(is_clear(total, truth.within.sum()))
    shares, doubt = np.cumsum(truth.variances) / total, 2 * truth.within.sum() / total
    return 1 + int((shares < fraction - doubt).sum()), 1 + int((shares <= fraction + doubt).sum())
