"""Each hang or death costs the time limit or a restart, so only a few are put up with."""

import math
from collections import Counter
from dataclasses import dataclass, field

from mlprops.engine.case import Case
from mlprops.engine.fit import Fit

LOSS_COSTS = {"hung": 2, "died": 1}
LOSSES_A_GROUP = 4


def losses(fit: Fit) -> int:
    """What a fit, and those derived from it, cost in hung and dead workers."""
    failure = fit.run.failures.get("")
    return (LOSS_COSTS.get(failure.sort, 0) if failure else 0) + sum(map(losses, fit.derived))


@dataclass
class Toll:
    """The losses so far, and so the cases that are left out."""

    by_group: Counter[str] = field(default_factory=Counter)
    largest: float = math.inf
    """A large case that ran out of time may only have been slow. Smaller ones are still tried."""

    def add(self, lost: int, group: str, case: Case) -> None:
        if case.is_large and lost >= LOSS_COSTS["hung"]:
            self.largest = min(self.largest, case.size / 2)
        else:
            self.by_group[group] += lost

    def leaves_out(self, group: str, case: Case) -> bool:
        is_too_large = case.is_large and case.size > self.largest
        return is_too_large or self.by_group[group] >= LOSSES_A_GROUP
