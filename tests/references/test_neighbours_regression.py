"""The k-nearest-neighbours regressor."""

import numpy as np
import pytest
from sklearn import neighbors
from sklearn.datasets import load_diabetes

from mlref import KNeighborsRegressor


@pytest.mark.parametrize("weights", ["uniform", "distance"])
@pytest.mark.parametrize("p", [1, 2, 3])
@pytest.mark.parametrize("k", [1, 10, 400])
def test_agrees_with_sklearn_on_diabetes(weights, p, k):
    X, y = load_diabetes(return_X_y=True)
    ours, theirs = (
        Model(k, weights=weights, p=p).fit(X[:400], y[:400]).predict(X[400:])
        for Model in (KNeighborsRegressor, neighbors.KNeighborsRegressor)
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-10)


def test_exact_match_does_not_override_a_uniform_mean():
    assert KNeighborsRegressor(3).fit([[0], [1], [2]], [0, 3, 6]).predict([[0]]) == [3]


def test_exact_matches_share_all_the_weight():
    model = KNeighborsRegressor(3, weights="distance").fit([[0], [0], [2]], [1, 3, 100])
    assert model.predict([[0]]) == [2]


def test_offset_costs_no_digits():
    X = np.array([[0.0], [1.0]]) + 1e8
    assert KNeighborsRegressor(1).fit(X, [1, 0]).predict(X).tolist() == [1, 0]


def test_equal_targets_give_exactly_their_value():
    X = np.arange(7.0)[:, None]
    model = KNeighborsRegressor(7, weights="distance").fit(X, np.full(7, 0.1))
    assert (model.predict(X + 0.3) == 0.1).all()


def test_keeps_its_own_copy_of_the_data():
    X, y = np.array([[0.0], [1.0]]), np.array([5.0, 7.0])
    model = KNeighborsRegressor(1).fit(X, y)
    X[:], y[:] = 9, 9
    assert model.predict([[0], [1]]).tolist() == [5, 7]
