"""Programs in other languages, run for real."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from mlprops.targets.worker.foreign import Program
from tests.needs import needs

EXAMPLES = Path(__file__).parents[1] / "examples"
HAS_R = (
    shutil.which("Rscript")
    and not subprocess.run(["Rscript", "-e", "library(jsonlite)"], capture_output=True).returncode
)
needs_node = needs(shutil.which("node"), "Node.js")
needs_npm = needs(
    (EXAMPLES / "javascript/node_modules").exists(), "npm install in examples/javascript"
)
needs_r = needs(HAS_R, "R with jsonlite")

ECHO_JS = f"""import {{ serve }} from "{(EXAMPLES / "javascript/serve.js").as_uri()}";
console.log("chatter {{ before the greeting");
serve(["X"], ({{ X }}) => ({{ X }}));"""
ECHO_R = f'source("{EXAMPLES / "r/serve.R"}"); serve(function(X) list(X = as.numeric(X)))'


@pytest.mark.parametrize(
    ("runner", "file", "code"),
    [
        pytest.param("node", "echo.mjs", ECHO_JS, marks=needs_node, id="js"),
        pytest.param("Rscript", "echo.R", ECHO_R, marks=needs_r, id="r"),
    ],
)
def test_numbers_come_back_exactly(tmp_path, runner, file, code):
    (tmp_path / file).write_text(code)
    rng = np.random.default_rng(0)
    finite = np.append(
        rng.normal(size=500) * 10.0 ** rng.integers(-300, 300, 500), [0.1, 5e-324, 2.0**70]
    )
    program = Program(f"{runner} {tmp_path / file}")
    for numbers in (finite, np.append(finite, [np.nan, np.inf, -np.inf])):
        np.testing.assert_array_equal(np.array(program(X=numbers)["X"]), numbers, strict=True)
    program.process.communicate()


@needs_npm
def test_ml_pca_is_right_but_for_its_nipals_variances(check, tmp_path):
    options = {
        "kind": "pca",
        "command": f"node {EXAMPLES / 'javascript/pca.js'}",
        "effort": "quick",
    }
    assert not check("ml-pca", params={"method": "SVD"}, **options).violations
    finding = check("ml-pca", params={"method": "NIPALS"}, **options).violations[0]
    assert "variances=unnormalised" in finding.message
    done = subprocess.run([sys.executable, "-c", finding.script], capture_output=True, text=True)
    assert (done.returncode, done.stderr[:11]) == (1, "Still wrong")


@needs_r
def test_prcomp_is_right(check):
    result = check("prcomp", command=f"cd {EXAMPLES / 'r'} && Rscript prcomp.R", effort="quick")
    assert (result.error, result.violations) == ("", [])


def test_a_program_that_does_not_start_is_not_accused(check):
    assert "no-such-program" in check("pca", command="no-such-program").error
