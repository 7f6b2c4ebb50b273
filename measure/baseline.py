"""scikit-learn's `check_estimator` on the seeded faults and the correct variants.

python -m measure.baseline [KIND...]

It takes only classes with its own base classes, so those are mixed in. It objects to plain code for
many reasons, so a fault counts as caught if it fails a check that the class it alters passes.
"""

import functools
import signal
import sys
import warnings
from typing import Any

from sklearn import base
from sklearn.utils.estimator_checks import estimator_checks_generator

from measure import on_every_core, save
from mlprops import kinds
from tests import seeded

SECONDS_A_CHECK = 3


def _out_of_time(*_: object) -> None:
    raise TimeoutError


@functools.cache
def failed_checks(cls: type, kind: str) -> set[int]:
    """Checks are told by their place in the list, since some share a name."""
    mixins = [m for m in seeded.reference(kind).__mro__ if m.__module__ == base.__name__]
    estimator = type(cls.__name__, (cls, *mixins), {"__module__": __name__})
    globals()[cls.__name__] = estimator  # One check pickles it.
    failed = set()
    signal.signal(signal.SIGALRM, _out_of_time)
    for number, (instance, check) in enumerate(estimator_checks_generator(estimator())):
        signal.alarm(SECONDS_A_CHECK)
        try:
            check(instance)
        except Exception as error:
            failed |= set() if type(error).__name__ == "SkipTest" else {number}
        finally:
            signal.alarm(0)
    return failed


def measure(kind: str) -> dict[str, Any]:
    warnings.simplefilter("ignore")
    faults, variants = (
        [target for target in seeded.targets(role, kind) if isinstance(target, type)]
        for role in ("faults", "variants")
    )

    def is_caught(fault: type) -> bool:
        altered = next(cls for cls in fault.__mro__ if "variants" in cls.__module__)
        return bool(failed_checks(fault, kind) - failed_checks(altered, kind))

    return {
        "faults": {fault.__name__: is_caught(fault) for fault in faults},
        "variants": {variant.__name__: bool(failed_checks(variant, kind)) for variant in variants},
    }


if __name__ == "__main__":
    names = sys.argv[1:] or [name for name in kinds.files() if kinds.load(name).is_fitted]
    for name, figures in on_every_core(measure, names):
        save("check-estimator", {name: figures})
        print(name, *(f"{role}: {sum(n.values())} of {len(n)}" for role, n in figures.items()))
