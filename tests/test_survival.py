"""Targets that hang, crash, exit, eat memory or flood their output."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from mlprops.targets import process

TEMPLATE = """
import ctypes, itertools, os, sys, time
import numpy as np

calls = itertools.count()

def standard_scaler(X, queries):
    if {when}:
        {misdeed}
    X = X.astype(float)
    return dict(transform=(queries - X.mean(0)) / np.where(np.ptp(X, axis=0) > 0, X.std(0), 1))
"""
CONSTANT = "not np.ptp(X, axis=0).all()"
HASTY = {"effort": "quick", "timeout": 0.5, "skip": ["numerics", "contract"]}


@pytest.fixture
def target(tmp_path):
    def write(misdeed, when=CONSTANT, name="wild"):
        path = tmp_path / f"{name}.py"
        path.write_text(TEMPLATE.format(when=when, misdeed=misdeed))
        return path

    return write


@pytest.mark.parametrize(
    ("misdeed", "symptom"),
    [
        ("time.sleep(999)", "did not finish"),
        ("ctypes.string_at(0)", "Segmentation fault"),
        ("os._exit(0)", "status 0"),
        ("sys.exit()", "SystemExit"),
        ("standard_scaler(X, queries)", "RecursionError"),
    ],
)
def test_it_is_a_finding_and_the_run_goes_on(check, target, tmp_path, misdeed, symptom):
    result = check(target(misdeed), effort="quick", timeout=1, skip=["numerics"])
    verdicts = {(verdict.name, verdict.group): verdict for verdict in result.invariants}
    assert symptom in verdicts["completes", "edge-cases"].message
    assert verdicts["uses_training_statistics", "definition"].status == "held"

    script = tmp_path / "script.py"
    script.write_text(verdicts["completes", "edge-cases"].script)
    assert subprocess.run([sys.executable, script], capture_output=True).returncode == 1
    target("pass  # and that is the fix")
    assert subprocess.run([sys.executable, script], capture_output=True).returncode == 0


def test_eating_memory_is_a_finding(check, target, monkeypatch):
    monkeypatch.setattr(process, "MEMORY_LIMIT", 2**30)
    glutton = target("hoard = [np.ones(10**7) for _ in range(25)]; time.sleep(9)")
    result = check(glutton, effort="quick", timeout=20, only=["completes", "edge-cases"])
    assert "1 GB of memory" in result.violations[0].message


def test_a_flood_from_native_code_is_tolerated(check, target):
    result = check(target("os.write(1, b'{' * 10**6), os.write(2, b'x'), sys.stdin.read()", "True"))
    assert (result.error, result.violations) == ("", [])


def test_always_hanging_costs_few_time_limits(check, target, tmp_path):
    calls = tmp_path / "calls"
    result = check(
        target(f"print(file=open({str(calls)!r}, 'a'), flush=True); time.sleep(999)", "True"),
        timeout=0.5,
    )
    assert {verdict.name for verdict in result.violations} == {"completes"}
    assert len(calls.read_text()) <= 7


def test_a_slow_target_declines_large_cases_and_a_quick_one_hangs_on_them(check, target):
    slow = check(target("time.sleep(9 if len(X) > 200 else 0.03)", "len(X) > 30"), **HASTY)
    assert slow.declined
    assert not slow.violations
    stuck = check(target("time.sleep(9)", "len(X) > 200", "stuck"), **HASTY | {"timeout": 1})
    assert {verdict.name for verdict in stuck.violations} == {"completes"}


def test_hangs_are_still_reported_once_a_convention_is_inferred(check, target):
    sample_deviation = target("time.sleep(9)")
    sample_deviation.write_text(sample_deviation.read_text().replace("std(0)", "std(0, ddof=1)"))
    result = check(sample_deviation, **HASTY)
    assert result.conventions == {"divisor": "n-1"}
    assert "completes" in {verdict.name for verdict in result.violations}


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_checker_leaves_no_process(target, tmp_path, how):
    hung = tmp_path / "hung"
    wild = target(f"open({str(hung)!r}, 'w'); time.sleep(999)", "next(calls) > 100")
    command = [sys.executable, "-m", "mlprops", "check", wild, "--timeout", "100"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=_heed_ctrl_c
    ) as checker:
        while not hung.exists() and checker.poll() is None:
            time.sleep(0.05)
        workers = psutil.Process(checker.pid).children(recursive=True)
        os.kill(checker.pid, how)
        said = checker.communicate(timeout=30)[0]
    alive = psutil.wait_procs(workers, timeout=5)[1]
    assert workers
    assert all(worker.status() == psutil.STATUS_ZOMBIE for worker in alive)
    if how == signal.SIGINT:
        assert "known so far" in said
        assert "uses_training_statistics" in said


def _heed_ctrl_c():
    """A test run in the background passes on its own indifference to SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
