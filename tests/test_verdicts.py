"""Every seeded fault is caught, and no correct variant is accused."""

import pytest

from mlprops import kinds
from tests import seeded


def cases(folder):
    return [
        pytest.param(kind, target, id=f"{kind}-{target.__name__}")
        for kind in kinds.files()
        for target in seeded.targets(folder, kind)
    ]


def crashed_invariants(result):
    return [verdict for verdict in result.invariants if "itself raised" in verdict.message]


@pytest.mark.parametrize("kind", kinds.files())
def test_kind_has_enough_faults_and_variants(kind):
    faults = seeded.targets("faults", kind)
    assert len(faults) >= (6 if kinds.load(kind).is_fitted else 3)
    assert 3 * sum(fault.__doc__.startswith("Subtle") for fault in faults) >= len(faults)
    assert len(seeded.targets("variants", kind)) >= 2


@pytest.mark.parametrize(("kind", "fault"), cases("faults"))
def test_fault_is_caught(check, kind, fault):
    result = check(fault, kind=kind, effort="quick")
    if not result.violations:
        result = check(fault, kind=kind)
    assert result.violations
    assert not crashed_invariants(result)


@pytest.mark.parametrize(("kind", "variant"), cases("variants"))
def test_variant_is_not_accused(check, kind, variant):
    result = check(variant, kind=kind)
    assert not result.error
    assert [verdict.message for verdict in result.violations] == []
    assert not crashed_invariants(result)
