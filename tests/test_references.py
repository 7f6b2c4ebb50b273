"""What every estimator among the references has in common."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.datasets import load_iris
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import mlref

X, y = (array[::5] for array in load_iris(return_X_y=True))
ESTIMATORS = [name for name in mlref.__all__ if hasattr(getattr(mlref, name), "fit")]
# Enough for the checks, and much sooner done.
MODEST = {"n_estimators": 5, "max_iter": 100, "random_state": 0}


@pytest.fixture(params=ESTIMATORS)
def model(request):
    model = getattr(mlref, request.param)()
    return model.set_params(**{k: v for k, v in MODEST.items() if k in model.get_params()})


def use(model, rows):
    for name in ("predict", "transform"):
        if hasattr(model, name):
            answer = getattr(model, name)(rows)
            return answer.toarray() if hasattr(answer, "toarray") else answer
    return pytest.skip("it only labels its training rows")


@pytest.mark.filterwarnings("ignore")
def test_passes_check_estimator(model):
    check_estimator(model)


@pytest.mark.parametrize("form", [np.ndarray.tolist, pd.DataFrame])
def test_takes_lists_and_dataframes(model, form):
    expected = use(clone(model).fit(X, y), X)
    np.testing.assert_allclose(use(model.fit(form(X), list(y)), form(X)), expected, atol=1e-9)


def test_works_in_a_pipeline_and_a_grid_search(model):
    if "handle_unknown" in model.get_params():
        rows = np.tile(np.eye(3), (10, 1))
        labels = rows.argmax(axis=1)
        model.set_params(**{"sparse_output": False} if hasattr(model, "sparse_output") else {})
    else:
        rows, labels = X, y
    if not hasattr(model, "transform") and not (is_classifier(model) or is_regressor(model)):
        assert len(make_pipeline(mlref.StandardScaler(), model).fit_predict(rows)) == len(rows)
        return
    last = [mlref.KNeighborsClassifier(1)] if hasattr(model, "transform") else []
    search = GridSearchCV(
        Pipeline([("scale", mlref.MinMaxScaler()), ("model", make_pipeline(model, *last))]),
        {"scale__feature_range": [(0, 1), (-2, 2)]},
        cv=mlref.KFold(3, shuffle=True, random_state=0),
        error_score="raise",
    )
    assert search.fit(rows, labels).best_score_ > 0.5


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        (np.where(X > 5, np.nan, X), "NaN"),
        (np.where(X > 5, np.inf, X), "infinity"),
        (X[:0], "0 sample"),
        ([*X[:-1].tolist(), [1.0]], "inhomogeneous|2D array"),
        (X[:, 0], "2D array"),
    ],
    ids=["nan", "infinity", "empty", "ragged", "one-dimensional"],
)
def test_refuses_a_bad_table(model, rows, complaint):
    with pytest.raises(ValueError, match=complaint):
        model.fit(rows, y[: len(rows)])


def test_refuses_a_wrong_width(model):
    with pytest.raises(ValueError, match="3 features"):
        use(model.fit(X, y), X[:, :3])


def test_refuses_to_answer_before_fit(model):
    with pytest.raises(NotFittedError):
        use(model, X)


def test_names_a_bad_parameter(model):
    for name in model.get_params():
        with pytest.raises(ValueError, match=name):
            clone(model).set_params(**{name: "nonsense"}).fit(X, y)
