"""mlprops check mlxtend_adapters.py

measure/scoreboard.toml has the conventions to declare for each.
"""

import warnings

import numpy as np
from mlxtend import classifier, cluster, evaluate, feature_extraction, preprocessing, regressor


def min_max_scaler(X, *, feature_range):
    # It keeps no statistics for new rows, so there are no queries: `transform` is of X itself.
    low, high = feature_range
    columns = list(range(X.shape[1]))
    return {"transform": preprocessing.minmax_scaling(X, columns, min_val=low, max_val=high)}


def standard_scaler(X, queries):
    _, statistics = preprocessing.standardize(X, return_params=True)
    return {"transform": preprocessing.standardize(queries, params=statistics)}


def pca(X, queries, *, n_components, solver="svd"):
    if isinstance(n_components, float):
        raise NotImplementedError("needs a count of components")
    model = feature_extraction.PrincipalComponentAnalysis(n_components, solver=solver).fit(X)
    return {
        "transform": model.transform(queries),
        "components_": model.w_.T,
        "explained_variance_": model.e_vals_[: model.w_.shape[1]],
    }


def one_hot_encoder(X):
    # It takes one column of labels 0, 1, 2...
    codes = (np.unique(column, return_inverse=True)[1] for column in X.T)
    return {"transform": np.hstack([preprocessing.one_hot(column) for column in codes])}


def kmeans(X, queries, *, n_clusters, max_iter, tol, random_state):
    model = cluster.Kmeans(n_clusters, max_iter, tol, random_state).fit(X)
    return {
        "cluster_centers_": model.centroids_,
        "labels_": model.predict(X),
        "predict": model.predict(queries),
    }


def linear_regression(X, y, queries, *, method="direct"):
    model = regressor.LinearRegression(method).fit(X, y.astype(float))
    return {"predict": model.predict(queries), "coef_": model.w_, "intercept_": model.b_[0]}


def perceptron(X, y, queries, *, eta0, max_iter, random_state):
    _needs_two_classes(y)
    model = classifier.Perceptron(eta0, max_iter, random_state).fit(X, y)
    return {"predict": model.predict(queries), "coef_": model.w_.T, "intercept_": model.b_}


def logistic_regression(X, y, queries, *, C):
    _needs_two_classes(y)
    model = _descend(classifier.LogisticRegression(l2_lambda=1 / C, random_seed=0), X, y, C)
    second = model.predict_proba(queries)
    return {
        "predict": model.predict(queries),
        "predict_proba": np.column_stack([1 - second, second]),
        "coef_": model.w_.T,
        "intercept_": model.b_,
    }


class SoftmaxRegression:
    """A class that keeps one model, so that refitting it can be checked."""

    def __init__(self, C=1.0):
        self.C, self.model = C, classifier.SoftmaxRegression(l2=1 / C, random_seed=0)
        self.predict, self.predict_proba = self.model.predict, self.model.predict_proba

    def fit(self, X, y):
        _descend(self.model, X, y, self.C)
        self.coef_, self.intercept_ = self.model.w_.T, self.model.b_
        return self


def accuracy(y_true, y_pred, *, normalize):
    return {"score": evaluate.accuracy_score(y_true, y_pred, normalize=normalize)}


def _needs_two_classes(y):
    if len(np.unique(y)) != 2:
        raise NotImplementedError("needs two classes")


def _descend(model, X, y, C):
    """It takes fixed steps and never tests for convergence: choose a safe step, and test here."""
    with_ones = np.column_stack([X, np.ones(len(X))])
    model.eta, model.epochs = 1 / (np.linalg.norm(with_ones, 2) ** 2 / 2 + 1 / C), 500
    model.fit(X, y)
    before = np.vstack([model.w_, model.b_])
    model.fit(X, y, init_params=False)
    moved = abs(np.vstack([model.w_, model.b_]) - before)
    too_slow = model.eta * ((with_ones**2).sum(axis=0) + 1 / C).min() * model.epochs < 1
    if too_slow or moved.max() > 1e-4 * model.eta:
        warnings.warn("gradient descent has not converged", stacklevel=2)
    return model
