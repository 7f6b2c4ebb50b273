"""The robust scaler, the ordinal encoder and the variance threshold."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import feature_selection, preprocessing
from sklearn.datasets import load_wine

from mlref import OrdinalEncoder, RobustScaler, VarianceThreshold

WINE = load_wine().data
TRAIN, NEW = WINE[::2], WINE[1::2]
SIZES = [["small", "x"], ["large", "y"], ["medium", "x"]]


@pytest.mark.parametrize("rows", [1, 2, 5, 20, 89])
@pytest.mark.parametrize(
    "params",
    [
        {},
        {"with_centering": False},
        {"with_scaling": False},
        {"quantile_range": (0, 100)},
        {"quantile_range": (2.5, 40.0)},
        {"quantile_range": (50, 50)},
    ],
)
def test_robust_scaler_agrees_with_sklearn(params, rows):
    ours = RobustScaler(**params).fit(TRAIN[:rows])
    theirs = preprocessing.RobustScaler(**params).fit(TRAIN[:rows])
    assert_allclose(ours.transform(NEW), theirs.transform(NEW), atol=1e-12)
    assert_allclose(ours.inverse_transform(NEW), theirs.inverse_transform(NEW))


def test_robust_scaler_scales_a_tiny_spread():
    assert_allclose(RobustScaler().fit_transform([[0], [1e-15], [2e-15]]).ravel(), [-1, 0, 1])


def test_robust_scaler_keeps_the_spread_of_large_integers():
    assert RobustScaler().fit(np.array([[0], [1]]) + 2**52).scale_ == [0.5]


def test_robust_scaler_ignores_an_outlier():
    scaled = RobustScaler().fit_transform([[1], [2], [3], [4], [1e300]])
    assert_array_equal(scaled[:4].ravel(), [-1, -0.5, 0, 0.5])


@pytest.mark.parametrize("ends", [(75, 25), (-1, 50), (25, 101), (25,), (25, np.nan), (1, [2]), 5])
def test_robust_scaler_refuses_a_bad_range(ends):
    with pytest.raises(ValueError, match="quantile_range"):
        RobustScaler(quantile_range=ends).fit(TRAIN)


@pytest.mark.parametrize("unknown_value", [-1, 1000, np.nan])
def test_ordinal_encoder_agrees_with_sklearn(unknown_value):
    params = {"handle_unknown": "use_encoded_value", "unknown_value": unknown_value}
    ours = OrdinalEncoder(**params).fit(TRAIN)
    theirs = preprocessing.OrdinalEncoder(**params).fit(TRAIN)
    codes = ours.transform(NEW)
    assert_array_equal(codes, theirs.transform(NEW))
    assert_array_equal(ours.inverse_transform(codes), theirs.inverse_transform(codes))


def test_ordinal_encoder_keeps_a_declared_order():
    model = OrdinalEncoder(categories=[["small", "medium", "large"], ["y", "x"]]).fit(SIZES)
    assert model.transform(SIZES).tolist() == [[0, 1], [2, 0], [1, 1]]
    assert model.inverse_transform(model.transform(SIZES)).tolist() == SIZES


def test_ordinal_encoder_invents_an_order_among_occupations():
    people = pd.DataFrame(
        {
            "sex": ["male", "female", "female", "male"],
            "occupation": ["teacher", "doctor", "pilot", "chef"],
            "age": [41, 35, 29, 35],
        }
    )
    model = OrdinalEncoder().fit(people)
    assert model.transform(people).T.tolist() == [[1, 0, 0, 1], [3, 1, 2, 0], [2, 1, 0, 1]]
    assert model.get_feature_names_out().tolist() == list(people)


def test_ordinal_encoder_does_not_cut_categories_to_the_type_of_the_table():
    model = OrdinalEncoder(
        categories=[[0.5, 1.0]], handle_unknown="use_encoded_value", unknown_value=-1
    ).fit(np.array([[1]]))
    assert model.transform([[0], [0.5], [1]]).ravel().tolist() == [-1, 0, 1]
    declared = OrdinalEncoder(categories=[[0.0, 1.0, 2.0, 2.5]]).fit(np.array([[1], [0]]))
    assert declared.categories_[0].tolist() == [0, 1, 2, 2.5]


@pytest.mark.parametrize("unknown_value", [None, 0, 2, 7.5, "x"])
def test_ordinal_encoder_refuses_a_bad_unknown_value(unknown_value):
    with pytest.raises(ValueError, match="unknown_value"):
        OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=unknown_value).fit(SIZES)


def test_ordinal_encoder_refuses_an_unseen_value():
    with pytest.raises(ValueError, match="huge"):
        OrdinalEncoder().fit(SIZES).transform([["huge", "x"]])


@pytest.mark.parametrize("code", [-1, 3, 0.5, np.nan])
def test_ordinal_encoder_refuses_to_decode_what_is_no_code(code):
    with pytest.raises(ValueError, match="not the code of a category"):
        OrdinalEncoder().fit(SIZES).inverse_transform([[code, 0]])


@pytest.mark.parametrize("threshold", [0.01, 0.5, 100])
def test_variance_threshold_agrees_with_sklearn(threshold):
    ours = VarianceThreshold(threshold).fit(TRAIN)
    theirs = feature_selection.VarianceThreshold(threshold).fit(TRAIN)
    assert_allclose(ours.variances_, theirs.variances_)
    assert_array_equal(ours.get_support(indices=True), theirs.get_support(indices=True))
    assert_array_equal(ours.transform(NEW), theirs.transform(NEW))


def test_variance_threshold_reports_variances_and_not_ranges():
    assert VarianceThreshold().fit([[0], [10]]).variances_ == [25]


def test_variance_threshold_drops_just_the_constant_columns():
    X = np.array([[0.1, 0, 1e10], [0.1, 1e-200, 1e10], [0.1, 0, 1e10 + 1]])
    assert VarianceThreshold().fit(X).get_support().tolist() == [False, True, True]


def test_variance_threshold_leaves_large_integers_unchanged():
    X = np.array([[2**60 + 1], [0]])
    assert VarianceThreshold().fit_transform(X).tolist() == X.tolist()


def test_variance_threshold_refuses_to_leave_nothing():
    with pytest.raises(ValueError, match="No column"):
        VarianceThreshold(25).fit([[0], [10]])
