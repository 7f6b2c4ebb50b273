"""Every seeded fault is caught, and no correct variant is accused."""

import subprocess
import sys

import pytest

from mlprops import kinds
from mlprops.reports.causes import causes
from tests import seeded

FIX = "target = next(cls for cls in faulty.__mro__ if 'variants' in cls.__module__)"


def exit_status(script, folder):
    (folder / "script.py").write_text(script, encoding="utf-8")
    return subprocess.run([sys.executable, folder / "script.py"]).returncode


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
def test_fault_is_caught_with_a_script_that_passes_once_it_is_fixed(check, kind, fault, tmp_path):
    result = check(fault, kind=kind, effort="quick")
    if not result.violations:
        result = check(fault, kind=kind)
    assert result.violations
    assert not crashed_invariants(result)

    script = causes(result)[0].first.script
    assert exit_status(script, tmp_path) == 1
    if isinstance(fault, type):  # A faulty class overrides one step of a correct one.
        assert exit_status(script.replace(" as target\n", f" as faulty\n{FIX}\n"), tmp_path) == 0


@pytest.mark.parametrize(("kind", "variant"), cases("variants"))
def test_variant_is_not_accused(check, kind, variant):
    result = check(variant, kind=kind)
    assert not result.error
    assert [verdict.message for verdict in result.violations] == []
    assert not crashed_invariants(result)
