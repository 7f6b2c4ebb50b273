"""Accuracy, the mean squared error and R²."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.exceptions import UndefinedMetricWarning

from mlref import accuracy_score, mean_squared_error, r2_score

RNG = np.random.default_rng(0)
TRUTH, PREDICTED = RNG.normal(size=(2, 40, 3)) * [1, 5, 0.1]
LABELS, GUESSES = RNG.integers(3, size=(2, 40))
WEIGHTS = RNG.integers(4, size=40) / 3


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize("normalize", [True, False])
@pytest.mark.parametrize("names", [np.arange(3), np.array(["b", "ab", "a"]), np.eye(3, dtype=int)])
def test_accuracy_agrees_with_sklearn(names, normalize, weights):
    pair, params = (
        (names[LABELS], names[GUESSES]),
        {"normalize": normalize, "sample_weight": weights},
    )
    assert_allclose(accuracy_score(*pair, **params), metrics.accuracy_score(*pair, **params))


def test_accuracy_takes_lists_series_and_columns():
    assert accuracy_score(["a", "b"], pd.Series(["a", "c"], index=[1, 0])) == 0.5
    assert accuracy_score([[1], [2]], [1.0, 2.0]) == 1


@pytest.mark.parametrize(
    ("y_true", "y_pred", "complaint"),
    [
        ([0, 1], [0], "shape"),
        ([], [], "a label for each row"),
        ([0, 1], [0.2, 0.9], "continuous"),
        ([0, 1], [0, np.nan], "NaN"),
        ([0, 1], ["0", "1"], "both hold strings"),
        (["a", np.nan], ["a", "nan"], "missing"),
        ([0, None], [0, 1], "whole numbers or strings"),
    ],
)
def test_accuracy_refuses_bad_labels(y_true, y_pred, complaint):
    with pytest.raises(ValueError, match=complaint):
        accuracy_score(y_true, y_pred)


def test_accuracy_names_a_bad_parameter():
    with pytest.raises(ValueError, match="normalize"):
        accuracy_score([0], [0], normalize="yes")


@pytest.mark.parametrize("weights", [None, WEIGHTS])
@pytest.mark.parametrize(
    ("metric", "multioutput"),
    [
        *(
            (metric, multioutput)
            for metric in (mean_squared_error, r2_score)
            for multioutput in ("uniform_average", "raw_values", [1, 0, 3])
        ),
        (r2_score, "variance_weighted"),
    ],
)
def test_regression_metric_agrees_with_sklearn(metric, multioutput, weights):
    params = {"sample_weight": weights, "multioutput": multioutput}
    expected = getattr(metrics, metric.__name__)(TRUTH, PREDICTED, **params)
    assert_allclose(metric(TRUTH, PREDICTED, **params), expected)


def test_six_house_prices():
    y_true = [29.1, 50, 12.7, 22.8, 20.4, 21.5]
    y_pred = [27.15, 31.97, 12.68, 28.52, 20.59, 21.47]
    assert mean_squared_error(y_true, y_pred) == pytest.approx(60.2732)
    assert r2_score(y_true, y_pred) == pytest.approx(0.5612816)


def test_narrow_integers_do_not_wrap():
    assert mean_squared_error(np.uint8([0]), np.uint8([20])) == 400
    assert r2_score(np.uint8([0, 200]), np.uint8([200, 0])) == -3


def test_r2_is_exact_on_float32_with_an_offset():
    y_true = np.float32([10_000_000, 10_000_001])
    assert r2_score(y_true, y_true[::-1]) == -3


@pytest.mark.parametrize(("constant", "rows"), [(0.1, 3), (3.9, 7)])
def test_r2_recognises_a_constant_target(constant, rows):
    assert r2_score([constant] * rows, [0.2] * rows) == 0
    assert r2_score([constant] * rows, [constant] * rows) == 1


def test_r2_ignores_rows_without_weight_when_it_looks_for_a_constant():
    assert r2_score([7, 0.1, 0.1, 0.1], [0.2] * 4, sample_weight=[0, 1, 1, 1]) == 0


def test_r2_of_one_row_is_undefined():
    with pytest.warns(UndefinedMetricWarning):
        assert np.isnan(r2_score([1], [2]))


@pytest.mark.parametrize("metric", [mean_squared_error, r2_score])
def test_a_column_does_not_broadcast_against_a_vector(metric):
    assert metric(TRUTH[:, :1], PREDICTED[:, 0]) == metric(TRUTH[:, 0], PREDICTED[:, 0])


@pytest.mark.parametrize("metric", [mean_squared_error, r2_score])
@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"y_pred": [1, 2, 3]}, "inconsistent"),
        ({"y_pred": [1, np.nan]}, "NaN"),
        ({"y_pred": [[1, 2], [3, 4]]}, "outputs"),
        ({"y_true": [], "y_pred": []}, "0 sample"),
        ({"sample_weight": [0, 0]}, "not all zero"),
        ({"multioutput": "sum"}, "multioutput"),
        ({"multioutput": [1, 2]}, "multioutput"),
    ],
)
def test_regression_metric_refuses_bad_input(metric, arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        metric(**{"y_true": [1, 2], "y_pred": [2, 1], **arguments})
