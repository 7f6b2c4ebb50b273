"""The rules that keep the checker independent of what it checks."""

import ast
from pathlib import Path

import pytest

import mlprops
import mlref
from mlprops import kinds
from mlprops.reports.script.borrow import Borrowed

CHECKER, REFERENCES = Path(mlprops.__file__).parent, Path(mlref.__file__).parent


def imports(folder):
    nodes = [
        node for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return plain | {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}


def packages(folder):
    return {module.partition(".")[0] for module in imports(folder)}


def test_the_checker_and_the_references_know_nothing_of_each_other():
    assert not packages(CHECKER) & {"mlref", "sklearn", "scipy"}
    assert "mlprops" not in packages(REFERENCES)


@pytest.mark.parametrize("folder", ["engine", "targets", "reports"])
def test_the_machinery_knows_no_algorithm(folder):
    assert not [module for module in imports(CHECKER / folder) if "mlprops.kinds" in module]


def test_the_worker_stands_alone():
    assert "mlprops" not in packages(CHECKER / "targets/worker")
    for path in (CHECKER / "targets/worker").glob("*.py"):
        ast.parse(path.read_bytes(), feature_version=(3, 8))


@pytest.mark.parametrize("name", kinds.files())
def test_every_invariant_is_explained_and_can_be_copied_into_a_script(name):
    for invariant in kinds.load(name).invariants.values():
        assert invariant.statement
        assert invariant.reason
        borrowed = Borrowed()
        copied = borrowed.add(invariant.check)
        code = "\n".join([*borrowed.imports, borrowed.code()])
        assert "mlprops" not in " ".join(borrowed.imports)
        names = {}
        exec(compile(ast.parse(code, feature_version=(3, 8)), name, "exec"), names)
        assert callable(names[copied])


@pytest.mark.parametrize("name", kinds.files())
def test_scikit_learns_name_tells_the_kind_and_has_a_reference(name):
    their_name = kinds.load(name).sklearn.partition(":")[2]
    assert kinds.told_by(their_name).name == name
    assert their_name in mlref.__all__


@pytest.mark.parametrize("name", ["KernelPCA", "GroupKFold", "MiniBatchKMeans", "helper", "upcast"])
def test_another_algorithms_name_tells_no_kind(name):
    assert kinds.told_by(name) is None
