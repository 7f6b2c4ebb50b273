"""One level of a growing tree, and what each cut in it would gain."""

import numpy as np

from mlref._checks import Array


class Level:
    """Nodes side by side: each has a run of `rows`, and `weights` says how often each was drawn."""

    def __init__(self, rows: Array, weights: Array, sizes: Array) -> None:
        self.rows, self.weights, self.sizes = rows, weights, sizes
        self.starts = sizes.cumsum() - sizes

    def each(self, operation: np.ufunc, values: Array) -> Array:
        """From a value for each row to one for each node: their sum, say, or their maximum."""
        return operation.reduceat(values, self.starts, axis=-1)

    def spread(self, values: Array) -> Array:
        """From a value for each node to one for each row."""
        return values.repeat(self.sizes, axis=-1)

    def only(self, nodes: Array) -> "Level":
        if nodes.all():
            return self
        kept = self.spread(nodes)
        return Level(self.rows[kept], self.weights[kept], self.sizes[nodes])

    def left_sums(self, values: Array, order: Array) -> tuple[Array, Array]:
        """Each node's running sum of `values`, with its rows in `order`; and its total."""
        totals, ordered = self.each(np.add, values), values.take(order)
        ordered[..., self.starts[1:]] -= totals[:-1]  # So that the sum starts afresh in each node.
        return ordered.cumsum(axis=-1, out=ordered), self.spread(totals)

    def left_counts(self, order: Array) -> tuple[Array, Array]:
        """The same for the weights. If all are one, any one order will do."""
        return self.left_sums(self.weights, order if self.weights.max() > 1 else order[0])

    def means(self, y: Array) -> Array:
        """Measured from one of a node's rows, an offset cancels and a pure node's mean is exact."""
        first = y[self.starts]
        drift = self.each(np.add, (y - self.spread(first)) * self.weights)
        return np.asarray(first + drift / self.each(np.add, self.weights))

    def shares(self, y: Array, classes: int) -> Array:
        """Nodes by classes."""
        cells = self.spread(np.arange(len(self.sizes)) * classes) + y
        counts = np.bincount(cells, self.weights, len(self.sizes) * classes).reshape(-1, classes)
        return np.asarray(counts / self.each(np.add, self.weights)[:, None])


# Each criterion gives the fall in rows times impurity. Entry [j, i] is for the cut after place i,
# with the rows in `order[j]`. It comes in a unit, of which the square root is given for each node.


def squared_error(level: Level, y: Array, order: Array) -> tuple[Array, Array]:
    """If the residuals on the left sum to s, the cut gains s² (1/n_left + 1/n_right)."""
    # Centre and scale each node by itself: the running sum carries rounding from one to the next.
    y = y - level.spread(y[level.starts])
    unit = level.each(np.maximum, abs(y))
    y /= level.spread(unit)
    s, _ = level.left_sums((y - level.spread(level.means(y))) * level.weights, order)
    left, n = level.left_counts(order)
    return s * s * (n / (left * np.maximum(n - left, 1))), unit


def gini(level: Level, y: Array, order: Array) -> tuple[Array, float]:
    """The squared error of each class's zeros and ones, summed over the classes."""
    left, n = level.left_counts(order)
    squares, excesses = np.zeros(order.shape), np.zeros(order.shape, int)
    for label in range(y.max()):
        count, total = level.left_sums((y == label) * level.weights, order)
        excess = count * n - total * left  # n times s, and a whole number, so ties are exact.
        squares += np.square(excess, dtype=float)
        excesses += excess
    squares += np.square(excesses, dtype=float)  # The last class lacks what the others have over.
    return squares / (left * np.maximum(n - left, 1.0) * n), 1.0


def entropy(level: Level, y: Array, order: Array) -> tuple[Array, float]:
    """Rows times entropy is n log n - Σ c log c, where the classes have c rows each."""
    left, n = level.left_counts(order)
    counts = np.arange(n.max() + 1)
    c_log_c = counts * np.log2(np.maximum(counts, 1))
    gains = np.zeros(order.shape) + (c_log_c[n] - c_log_c[left] - c_log_c[n - left])
    for label in range(y.max() + 1):
        count, total = level.left_sums((y == label) * level.weights, order)
        gains -= c_log_c[total] - c_log_c[count] - c_log_c[total - count]
    return np.maximum(gains, 0), 1.0
