"""Mean squared errors with one mistake each."""

import numpy as np

from tests.variants.mean_squared_error import combine, errors, means, output_rows, row_weights

__all__ = [
    "broadcasts_column_against_vector",
    "expanded_square_cancels",
    "squares_after_averaging",
    "squares_in_narrow_integers",
    "squares_the_weights_too",
    "transposes_square_targets",
]


def squares_after_averaging(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Squares the mean error instead of each error, so that errors on either side cancel."""
    return combine(means(errors(y_true, y_pred), sample_weight) ** 2, multioutput)


def squares_the_weights_too(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Weights the errors before squaring them, so each weight counts twice over."""
    weights = row_weights(sample_weight, len(y_true))
    return combine(means(errors(y_true, y_pred) ** 2 * weights, weights), multioutput)


def broadcasts_column_against_vector(
    y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"
):
    """Subtle: given a column and a vector, it compares every row with every other row."""
    if np.ndim(y_true) != np.ndim(y_pred):
        table = np.asarray(y_true, dtype=float) - np.asarray(y_pred, dtype=float)
        squares = (table**2).mean(axis=1)[None]
    else:
        squares = errors(y_true, y_pred) ** 2
    return combine(means(squares, sample_weight), multioutput)


def squares_in_narrow_integers(
    y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"
):
    """Subtle: computes in the input's own type, where one byte makes 16 squared into 0."""
    true, pred = (np.reshape(y, (len(y), -1)).T for y in (y_true, y_pred))
    return combine(means((true - pred) ** 2, sample_weight), multioutput)


def expanded_square_cancels(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Subtle: expands (a - b)² as a² - 2ab + b², which cancels far from the origin."""
    true, pred = (y.astype(float) for y in output_rows(y_true, y_pred))
    return combine(means(true**2 - 2 * true * pred + pred**2, sample_weight), multioutput)


def transposes_square_targets(y_true, y_pred, *, sample_weight=None, multioutput="uniform_average"):
    """Subtle: tells the axis of the rows by its length, which fails if the targets are square."""
    squares = errors(y_true, y_pred) ** 2
    is_square = len(squares) == len(y_true)
    return combine(means(squares.T if is_square else squares, sample_weight), multioutput)
