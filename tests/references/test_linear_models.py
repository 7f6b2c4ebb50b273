"""Linear, logistic and Bayesian regression, and Gaussian naive Bayes."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model, naive_bayes
from sklearn.datasets import load_diabetes, load_digits, load_iris, load_wine
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import make_pipeline

from mlref import BayesianRidge, GaussianNB, LinearRegression, LogisticRegression, StandardScaler

DIABETES = load_diabetes(return_X_y=True)
IRIS = load_iris(return_X_y=True)

with_and_without_intercept = pytest.mark.parametrize("fit_intercept", [True, False])
with_and_without_weights = pytest.mark.parametrize("weighted", [False, True])


def fit_both(ours, theirs, X, y, weighted=False):
    weights = np.random.default_rng(0).integers(0, 4, len(X)) if weighted else None
    return ours.fit(X, y, sample_weight=weights), theirs.fit(X, y, sample_weight=weights)


def assert_same(ours, theirs, names, **tolerances):
    for name in names.split():
        assert_allclose(getattr(ours, name), getattr(theirs, name), err_msg=name, **tolerances)


@with_and_without_intercept
@with_and_without_weights
def test_least_squares_agrees_with_sklearn(fit_intercept, weighted):
    models = (
        make(fit_intercept=fit_intercept)
        for make in (LinearRegression, linear_model.LinearRegression)
    )
    assert_same(*fit_both(*models, *DIABETES, weighted), "coef_ intercept_ rank_")


@pytest.mark.parametrize("scale", [1e7, 1e-7, 1e150])
def test_least_squares_keeps_a_small_column(scale):
    model = LinearRegression().fit([[0, 0], [scale, 0], [0, 1], [scale, 1]], [0, 0, 1, 1])
    assert_allclose(model.predict([[0, 0], [0, 1]]), [0, 1], atol=1e-12)


def test_least_squares_ignores_a_constant_column():
    model = LinearRegression().fit([[0.1]] * 3, [0, 1, 3])
    assert (model.coef_.tolist(), model.rank_) == ([0], 0)


@pytest.mark.parametrize("offset", [0, 1e4])
def test_least_squares_projects_on_collinear_columns(offset):
    X = np.array([[1, 0.1], [2, 0.2], [3, 0.3], [7, 0.7]]) + offset
    model = LinearRegression().fit(X, [1, 2, 3, 7])
    assert model.rank_ == 1
    assert_allclose(model.predict(X), [1, 2, 3, 7])


def test_least_squares_tells_nearly_collinear_columns_apart():
    X = np.array([[0, 0], [1, 1], [0, 2.0**-30]])
    assert_allclose(LinearRegression().fit(X, [0, 0, 1]).predict(X), [0, 0, 1], atol=1e-6)


@pytest.mark.parametrize(("scale", "offset"), [(1e-8, 0), (1e8, 0), (1, 1e8)])
def test_least_squares_follows_the_units(scale, offset):
    X, y = np.round(DIABETES[0] * 1024), DIABETES[1]
    moved = LinearRegression().fit(X * scale + offset, y * scale + offset)
    assert_allclose(moved.coef_, LinearRegression().fit(X, y).coef_, rtol=1e-9)


@with_and_without_intercept
@with_and_without_weights
@pytest.mark.parametrize("rows", [slice(None), slice(50, None)], ids=["three", "two"])
def test_logistic_agrees_with_sklearn(fit_intercept, weighted, rows):
    X, y = IRIS[0][rows], IRIS[1][rows]
    params = {"C": 3.0, "fit_intercept": fit_intercept, "tol": 1e-12}
    exact = linear_model.LogisticRegression(solver="newton-cholesky", **params)
    ours, theirs = fit_both(LogisticRegression(**params), exact, X, y, weighted)
    assert_same(ours, theirs, "coef_ intercept_", atol=1e-6)
    for name in ("decision_function", "predict_proba", "predict_log_proba", "predict"):
        assert_allclose(getattr(ours, name)(X), getattr(theirs, name)(X), atol=1e-6)


def test_logistic_agrees_with_sklearn_on_hundreds_of_unknowns():
    X, y = (array[:300] for array in load_digits(return_X_y=True))
    exact = linear_model.LogisticRegression(C=0.01, solver="newton-cholesky", tol=1e-10)
    assert_same(*fit_both(LogisticRegression(C=0.01, tol=1e-7), exact, X, y), "coef_", atol=1e-6)


@pytest.mark.parametrize("offset", [0, 1e4, 1e8])
def test_logistic_is_unmoved_by_an_offset(offset):
    X = np.arange(4.0)[:, None] + offset
    shares = LogisticRegression().fit(X, [0, 0, 1, 1]).predict_proba(X[[0, 3]])
    assert_allclose(shares[:, 1], [0.192, 0.808], atol=1e-3)


@pytest.mark.parametrize("scale", [1e-8, 1e8, 2.0**60])
def test_logistic_follows_the_units(scale):
    X, y = IRIS
    scaled = LogisticRegression(C=scale**-2).fit(X * scale, y)
    assert_allclose(scaled.coef_ * scale, LogisticRegression().fit(X, y).coef_)


def test_logistic_without_a_penalty_gives_the_observed_shares():
    model = LogisticRegression(C=np.inf).fit([[0]] * 4 + [[1]] * 3, [0, 0, 0, 1, 0, 1, 1])
    assert_allclose(model.predict_proba([[0], [1]])[:, 1], [1 / 4, 2 / 3], atol=1e-7)


def test_logistic_refits_with_more_classes():
    model = LogisticRegression().fit([[0], [1]], [0, 1]).fit([[0], [1], [2]], [0, 1, 2])
    assert model.predict_proba([[0], [1], [2]]).shape == (3, 3)


def test_logistic_keeps_huge_scores_finite():
    model = LogisticRegression().fit([[0], [1]], [0, 1])
    assert_array_equal(model.predict_proba([[-1e300], [1e300]]), np.eye(2))


@pytest.mark.parametrize(("make", "data"), [(LogisticRegression, IRIS), (BayesianRidge, DIABETES)])
def test_warns_when_out_of_steps(make, data):
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        assert make(max_iter=2).fit(*data).n_iter_ == 2


@with_and_without_intercept
@with_and_without_weights
def test_bayesian_agrees_with_sklearn(fit_intercept, weighted):
    models = (
        make(fit_intercept=fit_intercept, tol=1e-9)
        for make in (BayesianRidge, linear_model.BayesianRidge)
    )
    ours, theirs = fit_both(*models, *DIABETES, weighted)
    assert_same(ours, theirs, "coef_ intercept_ alpha_ lambda_ sigma_", rtol=1e-6)
    X = DIABETES[0]
    assert_allclose(ours.predict(X, return_std=True), theirs.predict(X, return_std=True), 1e-6)


@pytest.mark.parametrize(("scale", "offset"), [(1e-8, 0), (1, 1e8)])
def test_bayesian_follows_the_units(scale, offset):
    X, y = DIABETES
    expected = BayesianRidge().fit(X, y).predict(X, return_std=True)
    X = X * scale + offset
    assert_allclose(BayesianRidge().fit(X, y).predict(X, return_std=True), expected, rtol=1e-4)


def test_bayesian_std_is_real_far_from_the_origin_without_an_intercept():
    X = np.array([[0, 1], [1, 1], [1, 0]]) + 1e10
    model = BayesianRidge(fit_intercept=False).fit(X, [0, 0, 0])
    factor = model.predict(X, return_std=True)[1] ** 2 * model.alpha_
    # A training row's leverage is between zero and one.
    assert ((factor >= 1) & (factor <= 2)).all()


@pytest.mark.parametrize("params", [{}, {"priors": [0.5, 0.25, 0.25], "var_smoothing": 1e-4}])
def test_naive_bayes_agrees_with_sklearn(params):
    X, y = load_wine(return_X_y=True)
    ours, theirs = fit_both(GaussianNB(**params), naive_bayes.GaussianNB(**params), X, y)
    assert_same(ours, theirs, "theta_ var_ class_prior_ class_count_ epsilon_")
    X = np.tile(X, (20, 1))  # More than one block.
    assert_allclose(ours.predict_log_proba(X), theirs.predict_log_proba(X), atol=1e-10)
    assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize(
    ("X", "y", "query", "right"),
    [
        ([[0], [1]], [0, 1], [0.5], [1 / 2, 1 / 2]),
        ([[0, 0], [0, 1]], [0, 1], [1e4, 0.5], [1 / 2, 1 / 2]),
        ([[1]] * 3, [0, 1, 1], [1], [1 / 3, 2 / 3]),
        ([[0.7]] * 3, [0, 1, 1], [0], [1 / 3, 2 / 3]),
        ([[0.3]] * 20, [0] * 6 + [1] * 14, [0.3], [0.3, 0.7]),
        ([[0], [1], [0], [1], [10], [11]], [0, 0, 0, 0, 1, 1], [15], [0, 1]),
        ([[0], [0], [0], [10], [10]], [0, 0, 0, 1, 1], [10], [0, 1]),
    ],
)
def test_naive_bayes_posterior_on_hard_inputs(X, y, query, right, dtype):
    model = GaussianNB().fit(np.array(X, dtype), y)
    assert_allclose(model.predict_proba(np.array([query], dtype)), [right], atol=1e-12)


def test_naive_bayes_refuses_a_variance_of_zero():
    with pytest.raises(ValueError, match="var_smoothing"):
        GaussianNB(var_smoothing=0).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("priors", [[1.0], [0.5, 0.6], [-0.5, 1.5], [np.nan, 1]])
def test_naive_bayes_refuses_bad_priors(priors):
    with pytest.raises(ValueError, match="priors"):
        GaussianNB(priors=priors).fit([[0], [1]], [0, 1])


@pytest.mark.parametrize("make", [LinearRegression, LogisticRegression, GaussianNB, BayesianRidge])
def test_one_interface_inside_a_pipeline(make):
    assert make_pipeline(StandardScaler(), make()).fit(*IRIS).score(*IRIS) > 0.9
