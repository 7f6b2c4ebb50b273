"""The checker's time through each interface. Every figure is for a whole process."""

import json
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import psutil

from measure.speed import estimators

Rows = Iterator[tuple[str, list[float]]]

HERE = Path(__file__).parent
CHECK = ("-m", "mlprops", "check")
CHECK_ESTIMATOR = """
from sklearn.utils.estimator_checks import check_estimator
from {} import {} as target
check_estimator(target(), on_fail=None)
"""
EFFORTS = ("quick", "standard")
PCA = "sklearn.decomposition:PCA"
TABLE_ROWS = (2_000, 20_000, 200_000)
OWN_DATA_KINDS = ("standard-scaler", "pca", "linear-regression", "knn-classifier")
THROUGHPUT_KINDS = ("standard-scaler", "pca", "linear-regression", "gaussian-nb", "tree-classifier")


def run(*arguments: object) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True)
    if done.returncode > 1 or b"Traceback" in done.stderr:
        sys.exit(f"{arguments} failed: {(done.stdout + done.stderr).decode()}")
    return done


def seconds(*arguments: object, best_of: int = 1) -> float:
    def once() -> float:
        started = time.perf_counter()
        run(*arguments)
        return time.perf_counter() - started

    return round(min(once() for _ in range(best_of)), 2)


def checker() -> Rows:
    """Seconds for check_estimator on scikit-learn's class; then quick and standard, as ratios."""
    for kind, (module, name) in estimators().items():
        theirs = seconds("-c", CHECK_ESTIMATOR.format(module, name))
        ours = [seconds(*CHECK, f"{module}:{name}", "--effort", effort) for effort in EFFORTS]
        yield kind, [theirs, *(round(each / theirs, 2) for each in ours)]


def interfaces() -> Rows:
    """Quick and standard on scikit-learn's PCA, as ratios to check_estimator."""
    theirs = seconds("-c", CHECK_ESTIMATOR.format(*PCA.split(":")), best_of=3)
    program = shlex.join([sys.executable, str(HERE / "pca_program.py")])
    with tempfile.TemporaryDirectory() as folder:
        ways: dict[str, list[tuple[object, ...]]] = {}
        for effort in EFFORTS:
            call, test = f"({PCA!r}, effort={effort!r})", Path(folder, f"test_{effort}.py")
            test.write_text(f"import mlprops\nTestPCA = mlprops.property_tests{call}")
            check = (*CHECK, "--effort", effort)
            for way, arguments in {
                "command line": (*check, PCA),
                "Python": ("-c", f"import mlprops; mlprops.check{call}"),
                "pytest": ("-m", "pytest", "--rootdir", folder, test),
                "--python": (*check, PCA, "--python", sys.executable),
                "--command": (*check, "--as", "pca", "--command", program),
            }.items():
                ways.setdefault(way, []).append(arguments)
        for way, runs in ways.items():
            yield way, [round(seconds(*arguments, best_of=2) / theirs, 2) for arguments in runs]


def seconds_and_megabytes(*arguments: object) -> tuple[float, float]:
    """The memory is the peak of the checker and its workers together, sampled."""
    started, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
            except psutil.Error:
                continue
            time.sleep(0.02)
    if process.returncode > 1:
        sys.exit(f"{arguments} failed.")
    return round(time.perf_counter() - started, 1), peak // 2**20


def own_data() -> Rows:
    """--data on 2,000, 20,000 and 200,000 rows of 8 columns: seconds for each, then MB for each."""
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{rows}.csv") for rows in TABLE_ROWS]
        for rows, file in zip(TABLE_ROWS, files):
            X = rng.normal(size=(rows, 8))
            table = np.c_[X, np.digitize(X[:, 0] + rng.normal(size=rows), [-1, 1])]
            np.savetxt(file, table, "%.5g", ",", header=",".join("abcdefghy"), comments="")
        for kind in OWN_DATA_KINDS:
            target = ":".join(estimators()[kind])
            runs = [
                seconds_and_megabytes(*CHECK, target, "--data", f, "--label", "y") for f in files
            ]
            yield kind, [figure for figures in zip(*runs) for figure in figures]


def throughput() -> Rows:
    """(Invariant, case) pairs a second: one @given for each invariant, the checker, their ratio."""
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        for kind in THROUGHPUT_KINDS:
            started = time.perf_counter()
            pairs = int(run(HERE / "plain_way.py", kind).stdout)
            plain = pairs / (time.perf_counter() - started)
            taken = seconds(*CHECK, ":".join(estimators()[kind]), "--json", report)
            verdicts = json.loads(report.read_bytes())["results"][0]["invariants"]
            ours = sum(verdict["cases"] for verdict in verdicts) / taken
            yield kind, [round(plain), round(ours), round(ours / plain, 1)]


def commands() -> Rows:
    """Seconds for other commands."""
    for line in ("--help", "list", "check mlref"):
        yield line, [seconds("-m", "mlprops", *line.split())]
