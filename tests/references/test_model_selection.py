"""Splitting and cross-validation against scikit-learn, known sizes and bad input."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import coo_matrix
from sklearn import model_selection
from sklearn.datasets import load_diabetes, load_iris
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB

from mlref import KFold, StratifiedKFold, cross_val_score, train_test_split

X, y = load_iris(return_X_y=True)


def as_lists(pairs):
    return [(train.tolist(), test.tolist()) for train, test in pairs]


@pytest.mark.parametrize("k", [2, 3, 7])
@pytest.mark.parametrize("cls", [KFold, StratifiedKFold])
def test_unshuffled_folds_are_scikit_learns(cls, k):
    labels = np.random.default_rng(k).choice(["c", "a", "b"], 150, p=[0.6, 0.3, 0.1])
    theirs = getattr(model_selection, cls.__name__)(k)
    assert as_lists(cls(k).split(X, labels)) == as_lists(theirs.split(X, labels))


def test_stratifies_hundreds_of_classes_over_hundreds_of_folds():
    labels = np.arange(300 * 257) % 257
    tests = [test for _, test in StratifiedKFold(300).split(labels, labels)]
    assert all(np.array_equal(labels[test], np.arange(257)) for test in tests)


@pytest.mark.parametrize(
    ("labels", "complaint"),
    [
        (None, "one label a row"),
        (X, "one label a row"),
        (X[:, 0], "continuous"),
        ([None, "a"] * 75, "different types"),
        (y[:9], "y has 9"),
    ],
)
def test_stratified_folds_refuse_bad_labels(labels, complaint):
    with pytest.raises(ValueError, match=complaint):
        list(StratifiedKFold().split(X, labels))


@pytest.mark.parametrize(
    ("rows", "share", "sizes"),
    [(150, 0.1, [135, 15]), (506, 0.01, [500, 6]), (442, 0.02, [433, 9]), (100, 0.07, [93, 7])],
)
def test_split_sizes(rows, share, sizes):
    assert list(map(len, train_test_split(np.arange(rows), test_size=share))) == sizes


@pytest.mark.parametrize(
    "sizes", [{}, {"test_size": 7}, {"train_size": 0.33}, {"train_size": 9, "test_size": 0.25}]
)
def test_unshuffled_split_is_scikit_learns(sizes):
    theirs = model_selection.train_test_split(X, y, shuffle=False, **sizes)
    for got, expected in zip(train_test_split(X, y, shuffle=False, **sizes), theirs, strict=True):
        assert_array_equal(got, expected)


def test_split_keeps_each_sort_of_container_aligned():
    rows = np.arange(20)
    frame = pd.DataFrame({"row": rows}, index=rows[::-1])
    tests = train_test_split(rows, list(rows), frame, coo_matrix(rows[:, None]))[1::2]
    assert tests[0].tolist() == tests[1] == tests[2]["row"].tolist()
    assert_array_equal(tests[3].toarray()[:, 0], tests[0])


@pytest.mark.parametrize(
    ("arrays", "params", "complaint"),
    [
        ((), {}, "At least one"),
        ((3,), {}, "array or a list"),
        ((X, y[:9]), {}, "one length"),
        ((X[:1],), {}, "Each part needs a row"),
        ((X,), {"test_size": 1.0}, "test_size"),
        ((X,), {"test_size": "half"}, "test_size"),
        ((X,), {"train_size": 0}, "train_size"),
        ((X,), {"train_size": 0.8, "test_size": 0.3}, "no row can be in both"),
        ((X,), {"stratify": y, "shuffle": False}, "shuffle=True"),
        ((X,), {"stratify": X[:, 0]}, "stratify"),
        ((X,), {"shuffle": "yes"}, "shuffle"),
        ((X,), {"random_state": "x"}, "random_state"),
    ],
)
def test_split_refuses_bad_input(arrays, params, complaint):
    with pytest.raises(ValueError, match=complaint):
        train_test_split(*arrays, **params)


@pytest.mark.parametrize(
    ("model", "data", "params"),
    [
        (GaussianNB(), (X, y), {}),
        (GaussianNB(), (pd.DataFrame(X), list(y)), {"cv": 3, "scoring": "accuracy"}),
        (GaussianNB(), (X, y), {"cv": KFold(4, shuffle=True, random_state=0)}),
        (GaussianNB(), (X, y), {"cv": [(X[:, 0] < 6, X[:, 0] >= 6)]}),
        (PCA(2), (X,), {}),
        *(
            (Ridge(), load_diabetes(return_X_y=True), {"scoring": scoring})
            for scoring in ("r2", "neg_mean_squared_error", "neg_median_absolute_error")
        ),
    ],
)
def test_scores_are_scikit_learns(model, data, params):
    expected = model_selection.cross_val_score(model, *data, **params)
    assert_allclose(cross_val_score(model, *data, **params), expected)


@pytest.mark.parametrize(
    ("changes", "complaint"),
    [
        ({"estimator": None}, "estimator"),
        ({"y": y[:9]}, "y has 9"),
        ({"cv": 1}, "cv"),
        ({"cv": "five"}, "cv"),
        ({"cv": []}, "no folds"),
        ({"cv": 151}, "151 folds"),
        ({"scoring": "nonsense"}, "scoring"),
        ({"X": np.where(X > 7, np.nan, X)}, "NaN"),
    ],
)
def test_cross_validation_refuses_bad_input(changes, complaint):
    with pytest.raises(ValueError, match=complaint):
        cross_val_score(**{"estimator": GaussianNB(), "X": X, "y": y, **changes})
