"""The penalised log-loss of a softmax model, with its first two derivatives."""

import numpy as np
from scipy.linalg import helmert
from scipy.sparse.linalg import LinearOperator, cg

from mlref._checks import Array
from mlref._design import EPS

MOST_FOR_A_HESSIAN = 100
"""With more unknowns, multiplying by the Hessian a few times is cheaper than forming it."""


class LogLoss:
    """A function of θ, for which the scores are `contrasts @ θ @ features`.

    Adding the same number to every score changes nothing, so k classes get k - 1 rows of θ. Rows of
    data run along the last axis of `features`, and `shares` are their weights, which sum to one.
    """

    def __init__(self, features: Array, labels: Array, shares: Array, penalty: Array) -> None:
        classes = int(labels.max()) + 1
        # Orthonormal columns that sum to zero leave the penalty as it is.
        self.contrasts = np.array([[0.0], [1.0]]) if classes == 2 else helmert(classes).T
        self.features, self.shares, self.penalty = features, shares, penalty
        self.truth = (labels == np.arange(classes)[:, None]) * shares
        self.shape = (classes - 1, len(features))

    def at(self, theta: Array) -> tuple[float, Array]:
        """The loss, and the probabilities P, classes by rows."""
        scores = self.contrasts @ theta @ self.features
        scores -= scores.max(axis=0)
        P = np.exp(scores)
        total = P.sum(axis=0)
        P /= total
        misfit = self.shares @ np.log(total) - np.vdot(self.truth, scores)
        return float(misfit + (self.penalty * theta**2).sum() / 2), P

    def gradient(self, theta: Array, P: Array) -> Array:
        """Each row adds (p - y) xᵀ."""
        errors = P * self.shares - self.truth
        return np.asarray(self.contrasts.T @ (errors @ self.features.T) + self.penalty * theta)

    def newton_step(self, gradient: Array, P: Array) -> Array:
        """Solve H step = -gradient, where each row adds (diag p - p pᵀ) ⊗ x xᵀ to H."""
        Q, Z, size, weighted = self.contrasts, self.features, gradient.size, P * self.shares
        # Once the probabilities saturate, an unpenalised H would be singular.
        ridge = self.penalty + size * EPS

        def times(vector: Array) -> Array:
            direction = vector.reshape(self.shape)
            change = Q @ direction @ Z
            change -= (P * change).sum(axis=0)
            return np.ravel(Q.T @ ((weighted * change) @ Z.T) + ridge * direction)

        if size > MOST_FOR_A_HESSIAN:
            # Far from the minimum a rough step does as well as an exact one.
            roughness = min(0.1, float(np.linalg.norm(gradient)) ** 0.5)
            operator = LinearOperator((size, size), times, dtype=float)
            return cg(operator, -gradient.ravel(), rtol=roughness)[0].reshape(self.shape)

        H, mean = np.empty(self.shape * 2), Q.T @ P
        for a, b in zip(*np.nonzero(np.tri(len(mean)))):
            covariance = (Q[:, a] * Q[:, b]) @ weighted - mean[a] * mean[b] * self.shares
            H[a, :, b] = H[b, :, a] = (Z * covariance) @ Z.T + (a == b) * np.diag(ridge)
        return np.linalg.solve(H.reshape(size, size), -gradient.ravel()).reshape(self.shape)
