import subprocess
import sys

import pytest

from mlprops.checking import check_all, workers
from mlprops.options import Options


@pytest.fixture(scope="session")
def pools():
    """The workers are shared, which saves their imports."""
    with workers() as started:
        yield started


@pytest.fixture(scope="session")
def check(pools):
    """Check one target and return its result."""
    return lambda target, **given: check_all([(target, Options.of(given))], pools=pools).results[0]


@pytest.fixture
def cli(tmp_path):
    """Run the command line in an empty folder."""

    def run(*arguments):
        command = [sys.executable, "-m", "mlprops", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=200)

    return run
