"""Cross-validations with one mistake each."""

from copy import copy

import numpy as np

from tests.variants.cross_val_score import evaluate, fitted, folds, fresh

__all__ = [
    "asks_the_splitter_twice",
    "copies_shallowly",
    "copy_drops_falsy_parameters",
    "fits_on_all_rows",
    "ignores_scoring",
    "reuses_one_model",
    "scores_the_training_rows",
    "trains_on_complement_of_test",
]


def _scores(estimator, X, y, pairs, scoring, renew=fresh):
    return np.array(
        [
            evaluate(fitted(renew(estimator), X, y, train), X, y, test, scoring)
            for train, test in pairs
        ]
    )


def fits_on_all_rows(estimator, X, y=None, *, cv=None, scoring=None):
    """Trains on the whole data, so every model has already seen the rows that test it."""
    pairs = [(np.arange(len(X)), test) for _, test in folds(cv, X, y)]
    return _scores(estimator, X, y, pairs, scoring)


def scores_the_training_rows(estimator, X, y=None, *, cv=None, scoring=None):
    """Scores each model on the rows that it was trained on instead of those held out."""
    pairs = [(train, train) for train, _ in folds(cv, X, y)]
    return _scores(estimator, X, y, pairs, scoring)


def reuses_one_model(estimator, X, y=None, *, cv=None, scoring=None):
    """Subtle: copies the model once, not once a fold, so what it remembers leaks between folds."""
    return _scores(fresh(estimator), X, y, folds(cv, X, y), scoring, renew=lambda model: model)


def copies_shallowly(estimator, X, y=None, *, cv=None, scoring=None):
    """Subtle: uses `copy.copy`, so the folds' models share whatever lists or steps they hold."""
    return _scores(estimator, X, y, folds(cv, X, y), scoring, renew=copy)


def ignores_scoring(estimator, X, y=None, *, cv=None, scoring=None):
    """Subtle: accepts `scoring` but always calls the model's own `score`."""
    return _scores(estimator, X, y, folds(cv, X, y), None)


def trains_on_complement_of_test(estimator, X, y=None, *, cv=None, scoring=None):
    """Subtle: trains on every row not tested, even those that the given folds leave out."""
    pairs = [(np.delete(np.arange(len(X)), test), test) for _, test in folds(cv, X, y)]
    return _scores(estimator, X, y, pairs, scoring)


def copy_drops_falsy_parameters(estimator, X, y=None, *, cv=None, scoring=None):
    """Subtle: copies only the parameters that are true, so 0 and False become the defaults."""

    def renew(model):
        return type(model)(**{name: v for name, v in model.get_params().items() if v})

    return _scores(estimator, X, y, folds(cv, X, y), scoring, renew)


def asks_the_splitter_twice(estimator, X, y=None, *, cv=None, scoring=None):
    """Subtle: splits once to train and again to test, which leaks if the splitter has no seed."""
    pairs = [(train, test) for (train, _), (_, test) in zip(folds(cv, X, y), folds(cv, X, y))]
    return _scores(estimator, X, y, pairs, scoring)
