"""mlprops check river_adapters.py

river learns from one row at a time, as a dict. These are its algorithms that give the batch answer
once they have seen every row. measure/scoreboard.toml has the conventions to declare for each.
"""

import functools

import numpy as np
from river import (
    feature_selection,
    linear_model,
    metrics,
    naive_bayes,
    neighbors,
    preprocessing,
    utils,
)


def standard_scaler(X, queries, *, with_std):
    return _transformed(_taught(preprocessing.StandardScaler(with_std), X), queries)


def min_max_scaler(X, queries):
    return _transformed(_taught(preprocessing.MinMaxScaler(), X), queries)


def variance_threshold(X, queries, *, threshold):
    model = feature_selection.VarianceThreshold(threshold, min_samples=1)
    return _transformed(_taught(model, X), queries)


def one_hot_encoder(X, queries):
    X = X.astype(np.result_type(X, queries))  # It goes by a value's text, and 1 is not 1.0.
    model = _taught(preprocessing.OneHotEncoder(), X)
    # An unseen value gets a key of its own, for which a table has no column.
    names = sorted(model.transform_one(_rows(X)[0]))
    encoded = map(model.transform_one, _rows(queries))
    return {"transform": [[row[name] for name in names] for row in encoded]}


def ordinal_encoder(X, queries, *, handle_unknown, unknown_value):
    if handle_unknown == "error" or not isinstance(unknown_value, int) or unknown_value >= 0:
        raise NotImplementedError("always encodes unseen values, and skips a code that they take")
    model = preprocessing.OrdinalEncoder(unknown_value=unknown_value)
    return _transformed(_taught(model, X), queries)


def knn_classifier(X, y, queries, *, n_neighbors, weights, p):
    model = neighbors.KNNClassifier(n_neighbors, _exact_search(X, p), weights == "distance")
    return _classified(_taught(model, X, y), y, queries)


def knn_regressor(X, y, queries, *, n_neighbors, weights, p):
    mean = "weighted_mean" if weights == "distance" else "mean"
    model = _taught(neighbors.KNNRegressor(n_neighbors, _exact_search(X, p), mean), X, y)
    return {"predict": [model.predict_one(row) for row in _rows(queries)]}


def gaussian_nb(X, y, queries):
    return _classified(_taught(naive_bayes.GaussianNB(), X, y), y, queries)


def perceptron(X, y, queries, *, max_iter):
    model = linear_model.Perceptron()
    for _ in range(max_iter):
        before = (dict(model.weights), model.intercept)
        if (_taught(model, X, y == 1).weights, model.intercept) == before:
            break
    return {
        "predict": [int(model.predict_one(row)) for row in _rows(queries)],
        "coef_": [[model.weights.get(column, 0.0) for column in range(X.shape[1])]],
        "intercept_": [model.intercept],
    }


def accuracy(y_true, y_pred, *, sample_weight=None):
    return _scored(metrics.Accuracy(), y_true, y_pred, sample_weight)


def mean_squared_error(y_true, y_pred, *, sample_weight=None):
    return _scored(metrics.MSE(), y_true, y_pred, sample_weight)


def r2(y_true, y_pred, *, sample_weight=None):
    return _scored(metrics.R2(), y_true, y_pred, sample_weight)


def _rows(table):
    return [dict(enumerate(row)) for row in table.tolist()]


def _taught(model, X, *targets):
    for example in zip(_rows(X), *(y.tolist() for y in targets)):
        model.learn_one(*example)
    return model


def _exact_search(X, p):
    """The default search is approximate, and forgets old rows."""
    distance = None if p == 2 else functools.partial(utils.math.minkowski_distance, p=p)
    return neighbors.LazySearch(len(X), dist_func=distance)


def _transformed(model, queries):
    return {"transform": [list(model.transform_one(row).values()) for row in _rows(queries)]}


def _classified(model, y, queries):
    shares = map(model.predict_proba_one, _rows(queries))
    return {
        "predict": [model.predict_one(row) for row in _rows(queries)],
        "predict_proba": [[row[label] for label in np.unique(y).tolist()] for row in shares],
    }


def _scored(metric, y_true, y_pred, weights):
    if y_true.size > len(y_true):
        raise NotImplementedError("takes one output")
    weights = np.ones(len(y_true)) if weights is None else weights
    for row in zip(y_true.ravel().tolist(), y_pred.ravel().tolist(), weights.tolist()):
        metric.update(*row)
    return {"score": metric.get()}
