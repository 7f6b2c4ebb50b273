import subprocess
import sys
from importlib.metadata import distribution

import pytest

CODE = """
import os
import numpy as np

class MyStandardScaler:
    def fit(self, X):
        with open("fits", "a") as log:
            print(os.getpid(), file=log)
        self.mean_ = X.mean(axis=0)

    def transform(self, X):
        return X - self.mean_
"""
TESTS = """
from mlprops import property_tests
from mine import MyStandardScaler

test_scaler = property_tests(MyStandardScaler, effort="quick")
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "mine.py").write_text(CODE)
    (tmp_path / "test_mine.py").write_text(TESTS)

    def run_pytest(*arguments):
        command = [sys.executable, "-m", "pytest", "-v", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout

    return run_pytest


def test_collecting_runs_no_target(run, tmp_path):
    assert "MyStandardScaler-scaled_mean_is_zero" in run("--collect-only")
    assert not (tmp_path / "fits").exists()


def test_verdicts_become_outcomes_and_xdist_checks_once(run, tmp_path):
    said = run("-n", "2", "--junitxml", "junit.xml")
    for outcome, invariant in [
        ("PASSED", "completes"),
        ("FAILED", "scaled_variance_is_one"),
        ("SKIPPED", "inverse_restores_the_input"),
    ]:
        assert f"{outcome} test_mine.py::test_scaler::test[MyStandardScaler-{invariant}]" in said
    assert len(set((tmp_path / "fits").read_text().split())) == 1
    assert "model.fit(X)" in (tmp_path / "junit.xml").read_text()


def test_a_known_failure_is_an_expected_failure(run, cli, tmp_path):
    cli("check", "mine:MyStandardScaler", "--json", "known.json", "--effort", "quick")
    known = "known=[dict(invariant='scaled_variance_is_one', reason='later', report='known.json')]"
    (tmp_path / "test_mine.py").write_text(TESTS.replace("effort=", f"{known}, effort="))
    assert "1 xfailed" in run("-k", "scaled_variance_is_one")


def test_a_target_that_cannot_be_checked_is_an_error(run, tmp_path):
    (tmp_path / "mine.py").write_text(CODE.replace("def fit", "def train"))
    said = run("-k", "completes")
    assert "1 error" in said
    assert "no fit method" in said


def test_nothing_is_loaded_into_other_test_runs():
    assert [entry.group for entry in distribution("mlprops").entry_points] == ["console_scripts"]
