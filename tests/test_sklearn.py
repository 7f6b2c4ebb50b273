"""The checker on scikit-learn: it finds what is wrong, and what it finds is wrong.

Each finding's counterexample is worked out again here in exact arithmetic, without the invariants.
"""

from fractions import Fraction

import numpy as np
import pytest
import sklearn
from sklearn import cluster, decomposition, linear_model, metrics, neighbors, preprocessing, tree

from mlprops import kinds

pytestmark = pytest.mark.skipif(sklearn.__version__ != "1.9.1", reason="about scikit-learn 1.9.1")


def exact(array):
    return np.vectorize(Fraction, otypes=[object])(array.astype(object))


def counterexample(result, invariant):
    """The inputs and parameters on which an invariant failed."""
    saved = next(v for v in result.violations if v.name == invariant).counterexample
    inputs = {name: np.array(v, saved["dtypes"][name]) for name, v in saved["inputs"].items()}
    return inputs, saved["parameters"]


@pytest.fixture
def checked(check):
    def run(kind, groups, **options):
        result = check(kinds.load(kind).sklearn, **options)
        assert {verdict.group for verdict in result.violations} == groups
        return result

    return run


@pytest.mark.parametrize("kind", ["standard-scaler", "k-fold"])
def test_nothing_is_found(checked, kind):
    assert not checked(kind, set()).error


@pytest.mark.parametrize("seed", range(3))
def test_pca_loses_the_variance_far_from_the_origin(checked, seed):
    result = checked("pca", {"numerics"}, seed=seed)
    inputs, params = counterexample(result, "variances_are_eigenvalues")
    X = exact(inputs["X"])
    assert X.size <= 60
    assert X.min() > 10**3
    total = ((X - X.sum(axis=0) / len(X)) ** 2).sum() / (len(X) - 1)
    theirs = decomposition.PCA().fit(inputs["X"]).explained_variance_.sum()
    assert theirs != pytest.approx(float(total), rel=1e-3), params


def test_min_max_takes_a_tiny_range_for_none(checked):
    result = checked("min-max-scaler", {"numerics"})
    X = counterexample(result, "training_values_fill_the_range")[0]["X"]
    assert (exact(X).max(axis=0) > exact(X).min(axis=0)).any()
    assert preprocessing.MinMaxScaler().fit_transform(X).max() < 1e-6


def test_knn_distances_cancel(checked):
    inputs, params = counterexample(
        checked("knn-classifier", {"numerics"}), "kneighbors_are_the_nearest"
    )
    squares = ((exact(inputs["queries"])[:, None] - exact(inputs["X"])) ** 2).sum(axis=2)
    model = neighbors.KNeighborsClassifier(**params).fit(inputs["X"], inputs["y"])
    distances, rows = model.kneighbors(inputs["queries"])
    nearest = np.sort(squares.astype(float))[:, : model.n_neighbors]
    of_those_rows = np.take_along_axis(squares.astype(float), rows, axis=1)
    assert not np.allclose([distances**2, of_those_rows], nearest, rtol=1e-3)


def test_dbscan_refuses_its_own_default_power(checked):
    result = checked("dbscan", {"definition"}, only=["definition"])
    inputs, params = counterexample(result, "completes")
    assert (params["metric"], params["p"]) == ("minkowski", None)
    with pytest.raises(TypeError):
        cluster.DBSCAN(**params).fit(inputs["X"])
    cluster.DBSCAN(**params | {"p": 2}).fit(inputs["X"])


def test_the_median_error_wraps_and_takes_tiny_weights_for_a_tie(checked):
    result = checked("median-absolute-error", {"numerics"})

    inputs = counterexample(result, "is_symmetric")[0]
    errors = abs(exact(inputs["y_true"]) - exact(inputs["y_pred"]))
    assert metrics.median_absolute_error(**inputs) > errors.max()

    inputs = counterexample(result, "matches_definition")[0]
    errors = abs(exact(inputs["y_true"]) - exact(inputs["y_pred"])).ravel()
    weights = inputs.pop("sample_weight")
    shares = exact(weights) / exact(weights).sum()
    median = min(error for error in errors if 2 * shares[errors <= error].sum() > 1)
    assert 2 * shares[errors < median].sum() < 1
    assert metrics.median_absolute_error(**inputs, sample_weight=weights) != median
    assert metrics.median_absolute_error(**inputs, sample_weight=weights / weights.max()) == median


def test_the_tree_merges_tiny_values(checked):
    result = checked("tree-classifier", {"numerics"})
    inputs = counterexample(result, "grows_until_it_must_stop")[0]
    X, y = inputs["X"], inputs["y"]
    assert len(np.unique(X.astype(np.float32), axis=0)) > 1
    assert len(set(y)) > 1
    assert tree.DecisionTreeClassifier().fit(X, y).get_n_leaves() == 1


def test_the_perceptron_overwrites_its_start_and_keeps_it(checked):
    result = checked("perceptron", {"contract"})
    inputs = counterexample(result, "inputs_are_left_unchanged")[0]
    start = inputs["coef_init"].copy()
    linear_model.Perceptron().fit(inputs["X"], inputs["y"], coef_init=start)
    assert (start != inputs["coef_init"]).any()

    inputs = counterexample(result, "models_share_nothing")[0]
    model = linear_model.Perceptron().fit(inputs["X"], inputs["y"], coef_init=inputs["coef_init"])
    assert np.shares_memory(model.coef_, inputs["coef_init"])


def test_one_hot_truncates_declared_fractions(check):
    result = check("sklearn.preprocessing:OneHotEncoder")
    assert result.violations
    for verdict in result.violations:
        saved = verdict.counterexample
        assert saved["dtypes"]["X"] == "int64"
        assert any(
            Fraction(v).denominator > 1 for c in saved["parameters"]["categories"] for v in c
        )
    fitted = preprocessing.OneHotEncoder(categories=[[1, 2.5]]).fit(np.array([[1]]))
    assert fitted.categories_[0].tolist() == [1, 2]
