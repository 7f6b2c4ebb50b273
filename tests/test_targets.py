"""Adapters, conventions, probing, and the sorts of thing that can be a target."""

import functools
import subprocess
import sys
import venv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import mlprops
from mlprops import CouldNotCheck, kinds
from mlprops.reports import listing
from tests.variants.knn_classifier import LastWinsKNeighborsClassifier
from tests.variants.pca import PopulationPCA
from tests.variants.tree_classifier import BreadthFirstTreeClassifier


def standardised(X, queries):
    X = X.astype(float)
    return (queries - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), 1)


def statuses(result, name):
    return {verdict.status for verdict in result.invariants if verdict.name == name}


@pytest.mark.parametrize(
    "form", [np.ndarray.tolist, pd.DataFrame, scipy.sparse.csr_array, np.squeeze]
)
def test_outputs_are_understood_in_any_form(check, form):
    result = check(
        lambda X, queries: {"transform": form(standardised(X, queries))},
        kind="standard-scaler",
        effort="quick",
    )
    assert statuses(result, "uses_training_statistics") == {"held"}
    assert statuses(result, "inverse_restores_the_input") == {"not-applicable"}
    assert not result.violations


@pytest.mark.parametrize(
    ("adapter", "complaint"),
    [
        (lambda X, queries: {"transfrom": queries}, "Did you mean 'transform'"),
        (lambda X, querys: {"transform": querys}, "Did you mean 'queries'"),
        (lambda X, queries: queries, "returns a dict"),
        (lambda X, queries: 1 / 0, "ZeroDivisionError"),
        (lambda X, queries: {}, "could be judged"),
    ],
)
def test_a_broken_adapter_is_not_accused(check, adapter, complaint):
    result = check(adapter, kind="standard-scaler", effort="quick")
    assert complaint in result.error
    assert not result.violations


@pytest.mark.parametrize("kind", kinds.files())
def test_the_printed_adapter_fits_its_kind(check, kind, tmp_path):
    (tmp_path / "adapter.py").write_text(listing.adapter(kinds.load(kind)))
    result = check(tmp_path / "adapter.py", effort="quick")
    assert result.kind == kind
    assert "call your implementation here" in result.error


@pytest.mark.parametrize("kind", kinds.files())
@pytest.mark.parametrize(
    "junk", ["text", [[1, 2], [3]], np.zeros((2, 0, 3)), float("nan"), {"a": 1}]
)
def test_no_output_however_wrong_crashes_the_checker(check, kind, junk):
    keys = [key for key, output in kinds.load(kind).outputs.items() if output.for_adapters]
    result = check(
        lambda *_, **__: dict.fromkeys(keys, junk), kind=kind, effort="quick", only=["definition"]
    )
    assert result.violations or result.error
    assert not [v for v in result.invariants if "itself raised" in v.message]


def test_a_float32_target_is_judged_at_float32(check):
    def single(X, queries):
        return {
            "transform": standardised(X.astype("f4"), queries.astype("f4")).astype("f4").tolist()
        }

    probed = check(single, kind="standard-scaler")
    assert (probed.precision, probed.violations) == ("float32", [])
    assert check(single, kind="standard-scaler", precision="float64", effort="quick").violations


def test_float32_is_told_from_labels_alone(check):
    class SingleTree(BreadthFirstTreeClassifier):
        def _read(self, X):
            return np.asarray(X, np.float32).astype(float)

    result = check(SingleTree, kind="tree-classifier")
    assert (result.precision, result.violations) == ("float32", [])


def test_an_inferred_convention_is_printed_and_can_be_pinned(check):
    assert check(PopulationPCA, effort="quick").conventions["divisor"] == "n"
    assert check(PopulationPCA, effort="quick", match_sklearn=True).violations


def test_a_declared_convention_is_named_and_then_accepted(check):
    def uncentred_pca(X, queries):
        return {"transform": queries @ PopulationPCA().fit(X).components_.T}

    assert "--convention scores=uncentred" in check(uncentred_pca).violations[0].message
    assert not check(uncentred_pca, conventions={"scores": "uncentred"}).violations


def test_a_parameter_that_is_not_taken_is_probed_or_declared(check):
    def knn(X, y, queries, k=3):
        return {"predict": LastWinsKNeighborsClassifier(k, p=1).fit(X, y).predict(queries)}

    probed = check(knn, effort="quick")
    assert (probed.probed["n_neighbors"], probed.probed["p"], probed.violations) == ("3", "1", [])
    assert check(knn, effort="quick", params={"n_neighbors": 1}).violations
    assert not check(functools.partial(PopulationPCA, whiten=True), effort="quick").violations


def test_lacking_a_type_of_value_is_declining_and_any_other_crash_is_not(check):
    class CountsOnly(PopulationPCA):
        def __init__(self, n_components=2):
            super().__init__(len(range(n_components)))

    class NeverWhitens(PopulationPCA):
        def fit(self, X):
            assert not self.whiten
            return super().fit(X)

    class KeepsAllOrCrashes(PopulationPCA):
        def fit(self, X):
            assert self.n_components is None
            return super().fit(X)

    result = check(CountsOnly, kind="pca")
    assert result.unsupported == ["n_components as NoneType", "n_components as float"]
    assert not result.violations
    for crashing in (NeverWhitens, KeepsAllOrCrashes):
        assert "violated" in statuses(check(crashing, kind="pca", effort="quick"), "completes")


def test_keyword_arguments_count_as_taken_only_if_they_are_passed_on(check):
    class PassesOn(PopulationPCA):
        def __init__(self, **options):
            super().__init__(**options)

    class Swallows(PopulationPCA):
        def __init__(self, **options):
            super().__init__()

    for target, probed in [(PassesOn, set()), (Swallows, {"n_components", "whiten"})]:
        result = check(target, kind="pca", effort="quick")
        assert (set(result.probed), result.violations) == (probed, [])


def test_an_adapter_that_overwrites_its_queries_is_caught(check):
    def in_place(X, queries):
        answer = standardised(X, queries)
        queries[...] = 0
        return {"transform": answer}

    result = check(in_place, kind="standard-scaler", effort="quick")
    assert statuses(result, "inputs_are_left_unchanged") == {"violated"}


def test_a_kind_of_the_users_own(check):
    kind = f"{Path(__file__).parents[1]}/examples/python/rank_kind.py:rank"
    assert not check("scipy.stats:rankdata", kind=kind).violations
    assert check(lambda values: values.argsort().argsort() + 1, kind=kind).violations


def test_a_class_defined_in_a_notebook_can_be_checked(tmp_path):
    cell = (
        "import mlprops\n"
        "class MyStandardScaler:\n"
        "    def fit(self, X): self.mean_ = X.mean(axis=0)\n"
        "    def transform(self, X): return X - self.mean_\n"
        "report = mlprops.check(MyStandardScaler, effort='quick')\n"
        "print(bool(report), report)"
    )
    done = subprocess.run(
        [sys.executable, "-c", cell], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.startswith("False MyStandardScaler"), done.stderr
    assert "model = MyStandardScaler()" in done.stdout


def test_python_callers_get_an_exception_for_a_mistake():
    with pytest.raises(CouldNotCheck, match="Pass the class"):
        mlprops.check(PopulationPCA())
    with pytest.raises(CouldNotCheck, match="'effort'"):
        mlprops.check(PopulationPCA, efort="quick")


def test_another_interpreter_needs_only_numpy(check, tmp_path):
    venv.create(tmp_path / "bare")
    python = str(tmp_path / "bare/bin/python")
    assert "numpy" in check(PopulationPCA, python=python, effort="quick").error
    (packages,) = tmp_path.glob("bare/lib/*/site-packages")
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / part.name).symlink_to(part)
    result = check("tests.variants.pca:PopulationPCA", python=python, effort="quick")
    assert (result.error, result.violations) == ("", [])
