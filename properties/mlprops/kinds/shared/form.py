"""The two invariants that every other one takes for granted."""

from mlprops.engine import expect
from mlprops.engine.fit import Fit
from mlprops.engine.verdicts import Declined, Violation, require


def completes(fit: Fit) -> None:
    """The run ends, without a crash.

    A target may decline a case: with `NotImplementedError`, or with `ValueError` if the data is
    degenerate or extreme.
    """
    for failure in fit.run.failures.values():
        if not fit.bench.excuses(failure, fit.case):
            raise Violation(failure.text)
    if "" in fit.run.failures or any(f.sort == "refused" for f in fit.run.failures.values()):
        raise Declined
    expect.reached()


def well_formed(fit: Fit) -> None:
    """Every output has the right shape, and is finite where it is defined.

    An axis of length one may be missing or extra, so a column passes for a vector.
    """
    for key in fit.found:
        if problem := fit.problem(key):
            raise problem
        fit.read.discard(key)  # Only a faulty output belongs in the finding.
    require(fit.found)
    expect.reached()
