"""The support vector machines against scikit-learn, exact answers and large tables."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import svm
from sklearn.datasets import load_diabetes, load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning

from mlref import SVC, SVR, StandardScaler, _smo, cross_val_score

KERNELS = [
    {"kernel": "linear"},
    {"kernel": "rbf"},
    {"kernel": "rbf", "gamma": "auto", "C": 10},
    {"kernel": "poly", "degree": 2, "gamma": 0.1, "coef0": 1.0},
]


def curved(rows, columns=4):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, columns))
    return X, X[:, 0] + X[:, 1] * X[:, 2] / 2 + 0.1 * rng.normal(size=rows)


@pytest.mark.parametrize("params", KERNELS)
@pytest.mark.parametrize("shape", ["ovo", "ovr"])
@pytest.mark.parametrize("classes", [2, 3])
def test_svc_agrees_with_scikit_learn(params, shape, classes):
    X, y = load_wine(return_X_y=True)
    X, y = StandardScaler().fit_transform(X), np.array(["b", "c", "a"])[y % classes]
    ours, theirs = (
        cls(tol=1e-7, decision_function_shape=shape, **params).fit(X, y) for cls in (SVC, svm.SVC)
    )
    assert_array_equal(ours.support_, theirs.support_)
    assert_array_equal(ours.n_support_, theirs.n_support_)
    assert_allclose(ours.dual_coef_, theirs.dual_coef_, atol=1e-3)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4)
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=1e-4)
    assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("params", KERNELS)
@pytest.mark.parametrize("rows", [100, 700], ids=["whole kernel", "working sets"])
def test_svr_agrees_with_scikit_learn(params, rows):
    X, y = curved(rows)
    ours, theirs = (cls(tol=1e-6, **params).fit(X, y) for cls in (SVR, svm.SVR))
    assert_allclose(ours.predict(X), theirs.predict(X), atol=1e-3)
    assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-3)


def test_linear_svc_separates_rows_at_an_offset():
    X = 1e6 + np.arange(4.0)[:, None]
    model = SVC(kernel="linear").fit(X, [0, 0, 1, 1])
    assert model.predict(X[[0, 3]]).tolist() == [0, 1]


@pytest.mark.parametrize("offset", [0, 1e6, 1e8, 1e10])
def test_two_rows_have_the_exact_solution_at_any_offset(offset):
    X = offset + np.array([[0.0], [1.0]])
    # The dual is 2u - u²/2, which rises all the way to u = C.
    model = SVC(kernel="linear").fit(X, [1, 0])
    assert model.coef_.tolist() == [[-1]]
    assert model.decision_function(X).tolist() == [0.5, -0.5]
    # With gamma = 4, the dual is 0.8u - (1 - exp(-4))u², and both rows are on the tube's edge.
    model = SVR().fit(X, [1.0, 0.0])
    assert_allclose(model.dual_coef_, 0.4 / (1 - np.exp(-4)) * np.array([[1, -1]]))
    assert_allclose(model.predict(X), [0.9, 0.1])


@pytest.mark.parametrize(("scale", "offset"), [(1e-8, 0), (1, 1e8)])
def test_svr_follows_tiny_and_offset_targets(scale, offset):
    X, y = curved(60)
    moved = SVR(C=scale, epsilon=0.1 * scale).fit(X, y * scale + offset).predict(X)
    assert_allclose((moved - offset) / scale, SVR().fit(X, y).predict(X), atol=2e-2)


@pytest.mark.filterwarnings("error")
def test_unscaled_features_reach_the_optimum():
    X, y = load_wine(return_X_y=True)
    signs = np.where(y == 1, 1, -1)
    model = SVC(kernel="linear", C=100).fit(X, signs)
    half_square = (model.coef_**2).sum() / 2
    primal = half_square + 100 * np.maximum(0, 1 - signs * model.decision_function(X)).sum()
    assert primal == pytest.approx(abs(model.dual_coef_).sum() - half_square, rel=1e-2)


def test_warns_if_it_stops_short(monkeypatch):
    monkeypatch.setattr(_smo, "MOST_SWEEPS", 0)
    with pytest.warns(ConvergenceWarning, match="short of optimal"):
        SVC().fit(*load_iris(return_X_y=True))


@pytest.mark.parametrize(("C", "r2"), [(0.1, -0.02), (100, 0.43)])
def test_svr_on_diabetes(C, r2):
    scores = cross_val_score(SVR(C=C), *load_diabetes(return_X_y=True), cv=5)
    assert scores.mean() == pytest.approx(r2, abs=0.01)


@pytest.mark.parametrize("model", [SVC(), SVR(epsilon=0.3)], ids=["svc", "svr"])
def test_ten_thousand_rows_need_no_kernel_matrix(model):
    X, y = curved(10_000, 8)
    y = y > 0 if isinstance(model, SVC) else y
    tracemalloc.start()
    try:
        score = model.fit(X, y).score(X, y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert score > 0.9
    assert peak < 50e6  # The matrix would take 800 MB.


@pytest.mark.parametrize(
    "params",
    [{"C": 0}, {"C": np.inf}, {"gamma": -1}, {"degree": 1.5}, {"tol": 0}, {"epsilon": -1}],
    ids=str,
)
def test_names_a_parameter_out_of_range(params):
    with pytest.raises(ValueError, match=next(iter(params))):
        SVR(**params).fit(*curved(10))


def test_refuses_a_kernel_that_overflows():
    with pytest.raises(ValueError, match="overflows"):
        SVC(kernel="poly", gamma=1.0).fit([[1e100], [2e100]], [0, 1])
