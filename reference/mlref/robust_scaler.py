"""Scaling by the median and a range of quantiles."""

from numbers import Real
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin

from mlref._checks import (
    Array,
    check_fitted,
    check_option,
    query_table,
    training_table,
    transformed_table,
)


class RobustScaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    r"""Scale each column by what outliers cannot move: $z = (x - Q_{50}) / (Q_b - Q_a)$.

    $Q_p$ is the value at position $(n - 1) \, p / 100$ of the sorted column, counting from zero.
    Between two positions it is interpolated linearly.

    Args:
        with_centering: Subtract the median, $Q_{50}$.
        with_scaling: Divide by the spread, $Q_b - Q_a$.
        quantile_range: $(a, b)$, in per cent.

    Attributes:
        center_: The median of each column; None without centring.
        scale_: The spread, or 1 where that is zero; None without scaling.
    """

    def __init__(
        self,
        *,
        with_centering: bool = True,
        with_scaling: bool = True,
        quantile_range: tuple[float, float] = (25.0, 75.0),
    ) -> None:
        self.with_centering = with_centering
        self.with_scaling = with_scaling
        self.quantile_range = quantile_range

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        check_option("with_centering", self.with_centering, True, False)
        check_option("with_scaling", self.with_scaling, True, False)
        ends = np.asarray(self.quantile_range, object)
        is_pair = ends.shape == (2,) and all(isinstance(end, Real) for end in ends)
        if not is_pair or not 0 <= ends[0] <= ends[1] <= 100:
            raise ValueError(
                f"quantile_range must be (a, b) with 0 <= a <= b <= 100; got {self.quantile_range}."
            )
        ordered = np.sort(training_table(self, X), axis=0)
        (x_a, step_a), (x_b, step_b) = (_quantile(ordered, p) for p in ends)
        # Data values are subtracted first, so that a large offset cancels before any rounding.
        spread = (x_b - x_a) + (step_b - step_a)
        self.center_ = np.add(*_quantile(ordered, 50)) if self.with_centering else None
        # Only a spread of exactly zero is left alone: any cut-off would depend on the units.
        self.scale_ = np.where(spread > 0, spread, 1.0) if self.with_scaling else None
        return self

    def transform(self, X: ArrayLike) -> Array:
        Z: Array = query_table(self, X) - (0 if self.center_ is None else self.center_)
        Z /= 1 if self.scale_ is None else self.scale_
        return Z

    def inverse_transform(self, X: ArrayLike) -> Array:
        check_fitted(self)
        Z = transformed_table(X, self.n_features_in_) * (1 if self.scale_ is None else self.scale_)
        return np.asarray(Z + (0 if self.center_ is None else self.center_))


def _quantile(ordered: Array, percent: float) -> tuple[Array, Array]:
    """A quantile of each sorted column: the value at or below it, and the step from there."""
    # Multiply, then divide: a whole position stays whole, and takes nothing from its neighbour.
    below, hundredths = divmod((len(ordered) - 1) * float(percent), 100)
    low, high = ordered[int(below)], ordered[min(int(below) + 1, len(ordered) - 1)]
    return low, (high - low) * (hundredths / 100)
