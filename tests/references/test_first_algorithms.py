"""Scalers, one-hot encoding, PCA, the perceptron, kNN, the median error, k-fold and the tree."""

import io

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import (
    datasets,
    decomposition,
    linear_model,
    metrics,
    model_selection,
    neighbors,
    preprocessing,
    tree,
)

import mlref

IRIS, SPECIES = datasets.load_iris(return_X_y=True)
WINE, GROWERS = datasets.load_wine(return_X_y=True)


def column(*values, dtype=float):
    return np.array(values, dtype)[:, None]


@pytest.mark.parametrize(
    ("theirs", "params"),
    [
        (preprocessing.StandardScaler, {}),
        (preprocessing.StandardScaler, {"with_mean": False}),
        (preprocessing.MinMaxScaler, {"feature_range": (-1, 3), "clip": True}),
        (decomposition.PCA, {"n_components": 3, "whiten": True}),
        (decomposition.PCA, {"n_components": 0.9999}),
    ],
)
def test_transformers_agree_with_sklearn(theirs, params):
    ours = getattr(mlref, theirs.__name__)(**params).fit(WINE[::2])
    assert_allclose(
        ours.transform(WINE), theirs(**params).fit(WINE[::2]).transform(WINE), atol=1e-8
    )


@pytest.mark.parametrize(
    ("theirs", "params", "method"),
    [
        (neighbors.KNeighborsClassifier, {"weights": "distance", "p": 3}, "predict_proba"),
        (
            linear_model.Perceptron,
            {"shuffle": False, "tol": None, "max_iter": 9},
            "decision_function",
        ),
        (tree.DecisionTreeClassifier, {"max_depth": 1, "criterion": "entropy"}, "predict_proba"),
    ],
)
def test_classifiers_agree_with_sklearn(theirs, params, method):
    models = [cls(**params).fit(WINE, GROWERS) for cls in (getattr(mlref, theirs.__name__), theirs)]
    assert_allclose(*(getattr(model, method)(WINE + 1e-4) for model in models), atol=1e-6)


def test_the_metric_and_the_splitter_agree_with_sklearn():
    options = {"sample_weight": GROWERS + 1, "multioutput": "raw_values"}
    scores = (m.median_absolute_error(WINE, WINE[::-1], **options) for m in (mlref, metrics))
    assert_allclose(*scores)
    folds = (
        [test.tolist() for _, test in m.KFold(7).split(WINE)] for m in (mlref, model_selection)
    )
    assert next(folds) == next(folds)


def test_scalers_are_right_on_extreme_data():
    tiny, far = column(0, 1e-6, dtype="f4"), column(1e7, 1e7 + 1, dtype="f4")
    assert_array_equal(mlref.MinMaxScaler().fit_transform(tiny), column(0, 1))
    assert_array_equal(mlref.StandardScaler().fit_transform(far), column(-1, 1))
    assert_array_equal(mlref.MinMaxScaler((-1, 1)).fit_transform(column(1, 2, 3)), column(-1, 0, 1))
    assert mlref.StandardScaler().fit(column(0, 4)).transform([[4]]) == 1


@pytest.mark.parametrize(("offset", "dtype"), [(1e8, "f8"), (1e4, "f4")])
def test_pca_keeps_the_variance_far_from_the_origin(offset, dtype):
    model = mlref.PCA().fit(column(*[offset, offset + 1] * 5, dtype=dtype))
    assert_array_equal(model.explained_variance_ratio_, [1])
    assert_allclose(model.explained_variance_, [5 / 18])


def test_pca_whitens_faint_and_tiny_components():
    faint = 2.0**-30
    X = np.tile([[-1, -1 - faint], [1, 1 + faint], [-1, -1 + faint], [1, 1 - faint]], (5, 1))
    assert_allclose(mlref.PCA(whiten=True).fit_transform(X).var(axis=0, ddof=1), 1, atol=1e-3)
    tiny = mlref.PCA(whiten=True).fit_transform(column(0, 1e-9, 2e-9, dtype="f4"))
    assert_allclose(abs(tiny), column(1, 0, 1), atol=1e-4)


def test_pca_is_right_where_other_libraries_are_not():
    V = mlref.PCA().fit([[0, 0, 0, 0], [1, 1, 1, 1]]).components_
    assert_allclose(V @ V.T, np.eye(2), atol=1e-12)
    scores = mlref.PCA(1).fit_transform(np.array([[1e4, 1e4], [10001, 9999], [10002, 9998]], "f4"))
    assert_allclose(abs(scores), column(2**0.5, 0, 2**0.5), atol=1e-12)
    assert_allclose(mlref.PCA(1).fit([[0, 0], [1, 1], [2, 2]]).explained_variance_, [2])


@pytest.mark.parametrize(
    ("model", "X", "y", "queries", "right"),
    [
        (mlref.KNeighborsClassifier(1), [1e8, 1e8 + 1], [0, 1], [1e8, 1e8 + 1], [0, 1]),
        (mlref.KNeighborsClassifier(3), [0, 1, 2], [0, 1, 1], [0], [1]),
        (mlref.DecisionTreeClassifier(), [0, 1e-8], [0, 1], [0, 1e-8], [0, 1]),
        (mlref.DecisionTreeClassifier(), [0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1], [0, 1], [0, 1]),
    ],
)
def test_classifiers_are_right_where_libraries_are_not(model, X, y, queries, right):
    assert model.fit(column(*X), y).predict(column(*queries)).tolist() == right


@pytest.mark.parametrize(
    ("truth", "guess", "dtype", "right"), [(-100, 100, "i1", 200), (3, 1, "u1", 2)]
)
def test_the_median_error_does_not_wrap(truth, guess, dtype, right):
    assert mlref.median_absolute_error(np.array([truth], dtype), np.array([guess], dtype)) == right


def test_one_hot_keeps_declared_fractions_and_a_single_category():
    encoder = mlref.OneHotEncoder(categories=[[0.5, 1.0]], handle_unknown="ignore")
    assert encoder.fit_transform(np.array([[0], [1]])).toarray().tolist() == [[0, 0], [0, 1]]
    assert mlref.OneHotEncoder().fit_transform([[0]] * 3).toarray().tolist() == [[1]] * 3


def test_one_hot_on_a_table_of_text_and_numbers():
    people = pd.DataFrame({"sex": list("fmmf"), "floor": [3, 1, 4, 2]})
    encoder = mlref.OneHotEncoder(sparse_output=False).fit(people)
    codes = encoder.transform(people)
    assert (codes.shape, codes.sum(axis=1).tolist()) == ((4, 6), [2] * 4)
    assert encoder.inverse_transform(codes).tolist() == people.to_numpy().tolist()
    assert encoder.get_feature_names_out()[:3].tolist() == ["sex_f", "sex_m", "floor_1"]


def test_worked_scalings_and_metric():
    assert_allclose(
        mlref.StandardScaler().fit_transform(column(1, 2, 3, 4, 5)),
        column(-1.41421, -0.70711, 0, 0.70711, 1.41421),
        atol=1e-5,
    )
    prices = column(30, 80, 300, 150)
    assert_allclose(
        mlref.StandardScaler().fit_transform(prices),
        column(-1.08124, -0.58977, 1.57271, 0.09829),
        atol=1e-5,
    )
    assert_allclose(
        mlref.MinMaxScaler().fit_transform(prices), column(0, 0.18519, 1, 0.44444), atol=1e-5
    )
    truth, guess = [29.1, 50, 12.7, 22.8, 20.4, 21.5], [27.15, 31.97, 12.68, 28.52, 20.59, 21.47]
    assert mlref.median_absolute_error(truth, guess) == pytest.approx(1.07)


def test_worked_pca_and_knn_on_iris():
    assert_allclose(
        mlref.PCA().fit(IRIS).explained_variance_,
        [4.22824171, 0.24267075, 0.0782095, 0.02383509],
        atol=1e-8,
    )
    assert mlref.PCA(0.97).fit(IRIS).n_components_ == 2
    by_petal = mlref.KNeighborsClassifier(3).fit(IRIS[:, [2]], SPECIES)
    assert by_petal.predict(column(2, 3, 5, 2.59, 2.61)).tolist() == [0, 1, 2, 0, 1]


def test_worked_perceptron_on_a_headerless_csv():
    saved = io.StringIO(pd.DataFrame(IRIS[:100]).to_csv(header=False, index=False))
    lengths = pd.read_csv(saved, header=None)[[0, 2]]
    model = mlref.Perceptron(shuffle=False).fit(lengths, SPECIES[:100])
    assert model.errors_.tolist() == [2, 2, 3, 2, 1, 0]
    assert model.score(lengths, SPECIES[:100]) == 1


def test_the_perceptron_leaves_its_start_alone_and_heeds_tol():
    start = np.zeros((1, 1))
    mlref.Perceptron().fit(column(0, 1), [0, 1], coef_init=start)
    assert not start.any()
    assert mlref.Perceptron(tol=1e-3).fit(IRIS, SPECIES).n_iter_ < 100


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: mlref.median_absolute_error([1, np.nan], [1, 2]), "NaN"),
        (lambda: mlref.median_absolute_error([], []), "0 sample"),
        (lambda: mlref.median_absolute_error([1, 2], [1]), "inconsistent"),
        (lambda: mlref.median_absolute_error([1], [1], multioutput="all"), "multioutput"),
        (lambda: mlref.KFold(1), "n_splits"),
        (lambda: list(mlref.KFold(5).split(IRIS[:3])), "3 rows"),
    ],
)
def test_bad_input_to_a_function_is_named(call, complaint):
    with pytest.raises(ValueError, match=complaint):
        call()
