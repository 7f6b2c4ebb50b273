"""Score a model by cross-validation."""

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils.multiclass import type_of_target

from mlref._checks import Array, check_count, check_option
from mlref._rows import count_rows, take_rows
from mlref.accuracy import accuracy_score
from mlref.k_fold import KFold, StratifiedKFold
from mlref.median_error import median_absolute_error
from mlref.r2 import r2_score
from mlref.squared_error import mean_squared_error

# Greater is better for every scorer, so errors are negated.
METRICS: dict[str, tuple[int, Callable[..., Any]]] = {
    "accuracy": (1, accuracy_score),
    "r2": (1, r2_score),
    "neg_mean_squared_error": (-1, mean_squared_error),
    "neg_median_absolute_error": (-1, median_absolute_error),
}


def cross_val_score(
    estimator: Any, X: Any, y: Any = None, *, cv: Any = None, scoring: Any = None
) -> Array:
    """For each fold, fit a fresh copy of the estimator on the other rows, and score it on the fold.

    An error in a fit is raised, and never turned into a score of NaN.

    Args:
        estimator: Left as it is. Only its parameters are copied, and nothing that it has learnt.
        X: The rows.
        y: Their labels or targets, if the estimator needs any.
        cv: A number of folds (five by default, and stratified for a classifier), a splitter, or
            pairs of training and test rows.
        scoring: `"accuracy"`, `"r2"`, `"neg_mean_squared_error"`, `"neg_median_absolute_error"` or
            a function of `(model, X, y)`. By default the model's own `score`.
    """
    if not hasattr(estimator, "fit"):
        raise ValueError(f"estimator must have a fit method; got {estimator!r}.")
    if y is not None and count_rows(y) != count_rows(X):
        raise ValueError(f"X has {count_rows(X)} rows, but y has {count_rows(y)}.")
    score, data = _scorer(estimator, scoring), (X,) if y is None else (X, y)
    scores = []
    for train, test in _folds(estimator, X, y, cv):
        model = clone(estimator)
        model.fit(*(take_rows(array, _row_numbers(train)) for array in data))
        scores.append(score(model, *(take_rows(array, _row_numbers(test)) for array in data)))
    if not scores:
        raise ValueError("cv gave no folds.")
    return np.array(scores, float)


def _folds(estimator: Any, X: Any, y: Any, cv: Any) -> Iterable[tuple[Any, Any]]:
    cv = 5 if cv is None else cv
    if isinstance(cv, Integral):
        check_count("cv", cv, least=2)
        # Tables often come sorted by class, and a plain fold would then hold a class of its own.
        classifies = hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)
        stratify = classifies and y is not None and type_of_target(y) in ("binary", "multiclass")
        cv = (StratifiedKFold if stratify else KFold)(int(cv))
    if isinstance(cv, str) or not (hasattr(cv, "split") or isinstance(cv, Iterable)):
        raise ValueError(f"cv must be a count, a splitter or pairs of rows; got {cv!r}.")
    folds: Iterable[tuple[Any, Any]] = cv.split(X, y) if hasattr(cv, "split") else cv
    return folds


def _row_numbers(part: Any) -> Array:
    rows = np.asarray(part)
    return np.flatnonzero(rows) if rows.dtype == bool else rows


def _scorer(estimator: Any, scoring: Any) -> Callable[..., Any]:
    if scoring is None:
        if not hasattr(estimator, "score"):
            raise ValueError("scoring is needed, since the estimator has no score method.")
        return lambda model, *data: model.score(*data)
    if callable(scoring):
        scorer: Callable[..., Any] = scoring
        return scorer
    check_option("scoring", scoring, *METRICS)
    sign, metric = METRICS[scoring]
    return lambda model, X, y: sign * metric(y, model.predict(X))
