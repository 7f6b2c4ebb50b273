"""The grower, through both trees and both forests."""

import numpy as np
import pytest
from sklearn import ensemble, tree
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.metrics import r2_score
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split

from mlref import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)

rng = np.random.default_rng(0)
# scikit-learn rounds the table to float32. With large leaves no two splits tie.
X, QUERIES = rng.normal(size=(2, 500, 4)).astype(np.float32).astype(float)
TARGETS = X[:, 0] * X[:, 1] + X[:, 2] + rng.normal(size=500)
LABELS = np.digitize(TARGETS, [-1, 1])
LARGE_LEAVES = {"max_depth": 3, "min_samples_leaf": 15, "min_samples_split": 50}


def unbagged(**params):
    return RandomForestRegressor(3, bootstrap=False, **params)


@pytest.mark.parametrize(
    ("Ours", "Theirs", "y", "method", "criterion"),
    [
        (DecisionTreeRegressor, tree.DecisionTreeRegressor, TARGETS, "predict", "squared_error"),
        (DecisionTreeClassifier, tree.DecisionTreeClassifier, LABELS, "predict_proba", "gini"),
        (DecisionTreeClassifier, tree.DecisionTreeClassifier, LABELS, "predict_proba", "entropy"),
        (
            RandomForestRegressor,
            ensemble.RandomForestRegressor,
            TARGETS,
            "predict",
            "squared_error",
        ),
        (RandomForestClassifier, ensemble.RandomForestClassifier, LABELS, "predict_proba", "gini"),
    ],
)
def test_agrees_with_sklearn_where_nothing_is_drawn(Ours, Theirs, y, method, criterion):
    params = {"criterion": criterion, "max_features": None, **LARGE_LEAVES}
    if "bootstrap" in Ours().get_params():
        params |= {"bootstrap": False, "n_estimators": 3}
    ours, theirs = Ours(**params).fit(X, y), Theirs(**params).fit(X, y)
    np.testing.assert_allclose(getattr(ours, method)(QUERIES), getattr(theirs, method)(QUERIES))
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_)


def test_each_tree_is_sklearns_on_its_sample():
    forest = RandomForestRegressor(4, random_state=0, **LARGE_LEAVES).fit(X, TARGETS)
    for member, rows in zip(forest.estimators_, forest.estimators_samples_):
        counts = np.bincount(rows, minlength=len(X))
        theirs = tree.DecisionTreeRegressor(**LARGE_LEAVES).fit(X, TARGETS, sample_weight=counts)
        np.testing.assert_allclose(member.predict(QUERIES), theirs.predict(QUERIES))


@pytest.mark.parametrize("Model", [DecisionTreeRegressor, unbagged])
@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([0, 1], [1e8, 1e8 + 1]),
        ([0, 1], [0, 1e-8]),
        ([0, 1e-8], [0, 1]),
        ([1e8, 1e8 + 1], [0, 1]),
        ([1, np.nextafter(1, 2)], [0, 1]),
        ([0, 1, 2, 3], [0, 0, 10, 10]),
        ([0, 1, 2, 3], [0, 1e-200, 1e200, 2e200]),
    ],
)
def test_recalls_targets_at_any_offset_and_scale(Model, x, y):
    rows = np.array(x)[:, None]
    model = Model().fit(rows, y)
    assert model.predict(rows).tolist() == y
    assert model.feature_importances_ == [1]


@pytest.mark.parametrize(
    "Model", [DecisionTreeClassifier, lambda: RandomForestClassifier(3, bootstrap=False)]
)
def test_classifiers_part_close_values_and_tied_ones(Model):
    assert Model().fit([[0], [1e-8]], [0, 1]).predict([[0], [1e-8]]).tolist() == [0, 1]
    model = Model().fit([[0], [0], [0], [1], [1], [1]], [0, 0, 1, 1, 1, 1])
    assert model.predict([[0], [1]]).tolist() == [0, 1]


def test_offset_in_the_targets_leaves_the_splits_alone():
    y = np.round(TARGETS * 8) / 8
    near, far = (DecisionTreeRegressor().fit(X, y + offset).tree_ for offset in (0, 1e10))
    np.testing.assert_array_equal(far.feature, near.feature)
    np.testing.assert_array_equal(far.threshold, near.threshold)


def test_takes_a_split_that_gains_nothing():
    model = DecisionTreeRegressor().fit([[0], [0], [0], [1], [1], [0]], [5, 2, 4, 3, 5, 5])
    assert model.tree_.feature.tolist() == [0, -1, -1]
    assert model.feature_importances_ == [0]
    corners, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [3.1, 2.7, 2.7, 3.1]
    assert DecisionTreeRegressor().fit(corners, y).predict(corners).tolist() == y


@pytest.mark.parametrize("Model", [DecisionTreeClassifier, DecisionTreeRegressor])
def test_5000_levels_do_not_overflow_the_stack(Model):
    rows, y = np.arange(5001.0)[:, None], np.arange(5001) % 2
    model = Model().fit(rows, y)
    depth = np.zeros(len(model.tree_.feature), int)
    for node in np.flatnonzero(model.tree_.feature >= 0):
        depth[[model.tree_.children_left[node], model.tree_.children_right[node]]] = depth[node] + 1
    assert depth.max() == 5000
    np.testing.assert_array_equal(model.predict(rows), y)


def test_batches_of_trees_do_not_mix(monkeypatch):
    params = {"n_estimators": 7, "random_state": 0, **LARGE_LEAVES}
    together = RandomForestRegressor(**params).fit(X, TARGETS).predict(QUERIES)
    monkeypatch.setattr("mlref.forest._BATCH", 2 * X.size)
    in_pairs = RandomForestRegressor(**params).fit(X, TARGETS).predict(QUERIES)
    np.testing.assert_allclose(in_pairs, together)


def test_forest_favours_neither_of_two_equal_columns():
    model = RandomForestRegressor(100, random_state=0).fit(X[:50, [0, 0]], TARGETS[:50])
    np.testing.assert_allclose(model.feature_importances_, 0.5, atol=0.1)


def test_rows_in_every_sample_are_left_out_of_the_oob_score():
    model = RandomForestRegressor(2, oob_score=True, random_state=0)
    with pytest.warns(UserWarning, match="n_estimators"):
        model.fit(X, TARGETS)
    tested = ~np.isin(np.arange(len(X)), np.intersect1d(*model.estimators_samples_))
    np.testing.assert_array_equal(np.isfinite(model.oob_prediction_), tested)
    expected = r2_score(TARGETS[tested], model.oob_prediction_[tested])
    assert model.oob_score_ == pytest.approx(expected)
    assert not hasattr(model.set_params(oob_score=False).fit(X, TARGETS), "oob_score_")


def test_oob_score_needs_bootstrap():
    with pytest.raises(ValueError, match="oob_score needs bootstrap"):
        unbagged(oob_score=True).fit(X, TARGETS)


def test_leakage_flatters_a_tree():
    rows, y = load_diabetes(return_X_y=True)
    train, test, y_train, y_test = train_test_split(rows, y, random_state=0)
    model = DecisionTreeRegressor(max_depth=10)
    assert model.fit(rows, y).score(test, y_test) == pytest.approx(0.94, abs=0.02)
    assert -0.2 < model.fit(train, y_train).score(test, y_test) < 0


def test_forest_beats_a_tree_on_breast_cancer():
    rows, y = load_breast_cancer(return_X_y=True)
    one, many = (
        cross_val_score(model, rows, y, cv=StratifiedKFold(10)).mean()
        for model in (DecisionTreeClassifier(), RandomForestClassifier(random_state=0))
    )
    assert one == pytest.approx(0.91, abs=0.015)
    assert many == pytest.approx(0.96, abs=0.015)
