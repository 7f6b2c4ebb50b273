"""The scores that a cross-validation owes, given what its recording estimator saw."""

from __future__ import annotations

import numpy as np

from mlprops.engine import expect
from mlprops.engine.fit import Fit
from mlprops.engine.verdicts import NotApplicable, require
from mlprops.kinds.shared.recorder import Code, Record

SCORINGS = (None, "accuracy", "neg_mean_squared_error", "r2", "neg_median_absolute_error")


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
    if scoring == "accuracy":
        return float(np.mean(record.answers == truth))
    errors = abs(record.answers.astype(float) - truth)
    if scoring == "r2":
        return float(1 - np.mean(errors**2) / np.var(truth)) if np.ptp(truth) else np.nan
    return -float(np.mean(errors**2) if "squared" in scoring else np.median(errors))


def expect_scores(fit: Fit, records: list[Record], *, in_order: bool) -> None:
    got, expected = fit["scores"], np.array([true_score(fit, record) for record in records])
    expect.equal(len(got), len(expected), what="number of scores")
    require(np.isfinite(expected).all())
    if not in_order:
        expected = np.sort(expected)[got.argsort().argsort()]
    expect.close(got, expected, within=fit.rounding(1 + abs(expected)), what="scores")
