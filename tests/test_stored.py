"""What users saved with a release opens in every later one. Never regenerate tests/stored."""

from pathlib import Path

import pytest

from mlprops import Report
from mlprops.replay import replay

STORED = Path(__file__).with_name("stored")


@pytest.mark.parametrize("path", sorted(STORED.glob("*.json")), ids=lambda path: path.stem)
def test_a_stored_report_opens_and_its_counterexamples_still_fail(path, monkeypatch):
    monkeypatch.chdir(STORED.parents[1])
    saved, replayed = Report.load(path), replay(path)
    assert saved.violations
    assert [v.name for v in replayed.violations] == [v.name for v in saved.violations]
