"""Input checks that all the references share, so that each file can be about its algorithm."""

from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import NotFittedError
from sklearn.utils import check_array, check_consistent_length
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

Array = NDArray[Any]


def _is_clean(values: object, ndim: int, kinds: str = "f") -> bool:
    """scikit-learn's checks take longer than most fits on small data; these arrays need none."""
    return (
        type(values) is np.ndarray
        and values.ndim == ndim
        and values.size > 0
        and values.dtype.kind in kinds
        and (values.dtype.kind != "f" or bool(np.isfinite(values).all()))
    )


def training_table(model: Any, X: Any, min_rows: int = 1) -> Array:
    """`X` as finite float64. The model notes its width, and its column names if it has any."""
    if _is_clean(X, 2) and len(X) >= min_rows and not hasattr(model, "feature_names_in_"):
        model.n_features_in_ = X.shape[1]
        return np.asarray(X, np.float64)
    return np.asarray(validate_data(model, X, dtype=np.float64, ensure_min_samples=min_rows))


def query_table(model: Any, X: Any) -> Array:
    """`X` as finite float64, with the columns that the model was fitted on."""
    check_fitted(model)
    is_plain = _is_clean(X, 2) and not hasattr(model, "feature_names_in_")
    if is_plain and X.shape[1] == model.n_features_in_:
        return np.asarray(X, np.float64)
    return np.asarray(validate_data(model, X, dtype=np.float64, reset=False))


def transformed_table(X: ArrayLike, width: int) -> Array:
    """The argument of an `inverse_transform`."""
    table = np.asarray(check_array(X, dtype=np.float64))
    if table.shape[1] != width:
        raise ValueError(f"X has {table.shape[1]} columns, but transform gives {width}.")
    return table


def labelled_table(model: Any, X: Any, y: Any) -> tuple[Array, Array, Array]:
    """`X`, the sorted classes, and each row's class as a position among them."""
    if _is_clean(X, 2) and _is_clean(y, 1, "iuU") and len(X) == len(y):
        X = training_table(model, X)
    else:
        X, y = validate_data(model, X, y, dtype=np.float64)
        check_classification_targets(y)
    classes, numbers = np.unique(y, return_inverse=True)
    return X, classes, numbers


def regression_table(model: Any, X: Any, y: Any) -> tuple[Array, Array]:
    """`X` and one finite target a row, as float64."""
    if _is_clean(X, 2) and _is_clean(y, 1) and len(X) == len(y):
        return training_table(model, X), np.asarray(y, np.float64)
    X, y = validate_data(model, X, y, dtype=np.float64, y_numeric=True)
    return X, np.asarray(y, np.float64)


def row_weights(sample_weight: ArrayLike | None, rows: int) -> Array:
    """One non-negative weight a row, not all zero."""
    if sample_weight is None:
        return np.ones(rows)
    weights = np.asarray(
        check_array(sample_weight, dtype=np.float64, ensure_2d=False, input_name="sample_weight")
    )
    if weights.shape != (rows,):
        raise ValueError(f"sample_weight has shape {weights.shape}, expected ({rows},).")
    if (weights < 0).any() or not weights.any():
        raise ValueError("Sample weights must be non-negative, and not all zero.")
    return weights


def paired_targets(y_true: ArrayLike, y_pred: ArrayLike) -> tuple[Array, Array]:
    """Both as rows by outputs. In float64, since differences of narrow integers wrap around."""
    truth, predicted = (
        np.asarray(
            y if _is_clean(y, 1) else check_array(y, ensure_2d=False, input_name=name), np.float64
        )
        for name, y in (("y_true", y_true), ("y_pred", y_pred))
    )
    if len(truth) != len(predicted):
        check_consistent_length(truth, predicted)
    truth, predicted = truth.reshape(len(truth), -1), predicted.reshape(len(truth), -1)
    if truth.shape != predicted.shape:
        raise ValueError(f"y_true has {truth.shape[1]} outputs and y_pred {predicted.shape[1]}.")
    return truth, predicted


def check_fitted(model: Any) -> None:
    """A fit that failed has noted only the width, so that alone does not count."""
    if not any(name.endswith("_") and not name.endswith("_in_") for name in vars(model)):
        name = type(model).__name__
        raise NotFittedError(f"This {name} instance is not fitted yet. Call fit first.")


def check_option(name: str, value: Any, *options: object) -> None:
    if not any(np.ndim(value) == 0 and value == option for option in options):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}; got {value!r}.")


def check_count(name: str, value: Any, least: int = 1, most: float = np.inf) -> None:
    if (
        not isinstance(value, Integral)
        or isinstance(value, bool)
        or not least <= int(value) <= most
    ):
        limits = f"from {least} to {most}" if most < np.inf else f"of at least {least}"
        raise ValueError(f"{name} must be a whole number {limits}; got {value!r}.")


def check_number(name: str, value: Any, *, above: float = -np.inf, least: float = -np.inf) -> None:
    if not isinstance(value, Real) or not (float(value) > above and float(value) >= least):
        limit = (
            f" above {above}" if above > -np.inf else f" of at least {least}" * (least > -np.inf)
        )
        raise ValueError(f"{name} must be a number{limit}; got {value!r}.")
