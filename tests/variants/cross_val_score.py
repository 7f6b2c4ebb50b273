"""Correct cross-validations that deal rows to the folds like cards, or cut from the far end."""

from copy import deepcopy
from numbers import Integral

import numpy as np

from tests.variants.accuracy import summed_accuracy_score
from tests.variants.k_fold import backwards_k_fold
from tests.variants.mean_squared_error import errors, summed_mean_squared_error
from tests.variants.r2 import exact_r2_score

__all__ = ["backwards_cross_val_score", "dealt_cross_val_score"]

METRICS = {
    "accuracy": summed_accuracy_score,
    "neg_mean_absolute_error": lambda *pair: -np.abs(errors(*pair)).mean(),
    "neg_mean_squared_error": lambda *pair: -summed_mean_squared_error(*pair),
    "r2": lambda *pair: exact_r2_score(*pair)["score"],
}


def fresh(estimator):
    """An unfitted model with the same parameters."""
    if not hasattr(estimator, "get_params"):
        return deepcopy(estimator)
    return type(estimator)(**deepcopy(estimator.get_params(deep=False)))


def given_folds(cv, X, y):
    pairs = cv.split(X, y) if hasattr(cv, "split") else cv
    return [(np.asarray(train), np.asarray(test)) for train, test in pairs]


def folds(cv, X, y):
    """Training and test rows. A count deals the rows in the order of y, which also stratifies."""
    cv = 5 if cv is None else cv
    if not isinstance(cv, Integral):
        return given_folds(cv, X, y)
    if not 2 <= cv <= len(X):
        raise ValueError(f"cv must be between 2 and {len(X)}")
    rows = np.arange(len(X))
    deck = np.argsort(y, kind="stable") if np.ndim(y) == 1 else rows
    return [(np.delete(rows, deck[k::cv]), np.sort(deck[k::cv])) for k in range(cv)]


def subset(X, y, rows):
    return np.asarray(X)[rows], None if y is None else np.asarray(y)[rows]


def fitted(model, X, y, rows):
    model.fit(*subset(X, y, rows))
    return model


def evaluate(model, X, y, rows, scoring):
    X, y = subset(X, y, rows)
    if scoring is None:
        return model.score(X, y)
    if callable(scoring):
        return scoring(model, X, y)
    if scoring not in METRICS:
        raise NotImplementedError(f"scoring={scoring!r}")
    return METRICS[scoring](y, model.predict(X))


def dealt_cross_val_score(estimator, X, y=None, *, cv=None, scoring=None):
    """Builds each fold's model from the parameters, and deals the rows when `cv` is a count."""
    return np.array(
        [
            evaluate(fitted(fresh(estimator), X, y, train), X, y, test, scoring)
            for train, test in folds(cv, X, y)
        ]
    )


def backwards_cross_val_score(estimator, X, y, *, cv=5):
    """Fits every model before scoring any; a count tests the last rows first. Returns a list."""
    X, y, cv = np.asarray(X), np.asarray(y), 5 if cv is None else cv
    counted = isinstance(cv, Integral)
    pairs = backwards_k_fold(X, n_splits=cv)["split"] if counted else given_folds(cv, X, y)
    models = [fresh(estimator) for _ in pairs]
    for model, (train, _) in zip(models, pairs):
        model.fit(X[train], y[train])
    return [model.score(X[test], y[test]) for model, (_, test) in zip(models, pairs)]
