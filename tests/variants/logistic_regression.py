"""Correct logistic regressions, solved by second-order methods in well-conditioned coordinates."""

import warnings

import numpy as np

__all__ = ["NewtonLogisticRegression", "marquardt_logistic_regression"]


class ConvergenceWarning(UserWarning):
    """The solver stopped short of the minimum."""


class NewtonLogisticRegression:
    """Takes damped Newton steps in whitened coordinates; ties go to the larger label."""

    def __init__(self, C=1.0, fit_intercept=True, tol=1e-4, max_iter=100):
        self.C = C
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.max_iter = max_iter

    def fit(self, X, y):
        if not 0 < self.C < np.inf:
            raise NotImplementedError(f"C={self.C!r}")
        X = np.array(X, dtype=float, order="C")
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("there is only one class")
        d = X.shape[1]
        self._origin = X[0] + (X - X[0]).mean(axis=0) if self.fit_intercept else np.zeros(d)
        design = np.column_stack([X - self._origin, np.ones((len(X), int(self.fit_intercept)))])
        contrasts = self._contrasts(len(self.classes_))
        weights = contrasts @ self._solve(design, self._penalty(design), codes, contrasts).T
        weights = weights[1:] if len(weights) == 2 else weights
        self.coef_ = weights[:, :d]
        self._level = weights[:, d] if self.fit_intercept else np.zeros(len(weights))
        self.intercept_ = self._level - self.coef_ @ self._origin
        return self

    def decision_function(self, X):
        scores = (np.array(X, dtype=float, order="C") - self._origin) @ self.coef_.T + self._level
        return scores[:, 0] if len(self.classes_) == 2 else scores

    def predict_proba(self, X):
        return self._softmax(self._scores(X))

    def predict(self, X):
        # Probabilities can be equal where tiny scores still differ, and either class is then right.
        return self.classes_[::-1][self.predict_proba(X)[:, ::-1].argmax(axis=1)]

    def _scores(self, X):
        scores = self.decision_function(X)
        return np.column_stack([np.zeros(len(scores)), scores]) if scores.ndim == 1 else scores

    def _softmax(self, scores):
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)

    def _strength(self, n):
        """What multiplies half the squared coefficients, beside the sum of n log-losses."""
        return 1 / self.C

    def _penalty(self, design):
        """The matrix that maps the weights to the terms whose squares are penalised."""
        return np.sqrt(self._strength(len(design))) * np.eye(len(self._origin), design.shape[1])

    def _contrasts(self, k):
        """Maps k - 1 free scores to k; with more than two classes the optimum sums to zero."""
        if k == 2:
            return np.array([[0.0], [1.0]])
        return np.linalg.qr(np.eye(k)[:, 1:] - 1 / k)[0]

    def _solve(self, design, penalty, codes, contrasts):
        stacked = np.vstack([design, penalty])
        lengths = np.linalg.norm(stacked, axis=0)
        _, spread, axes = np.linalg.svd(stacked / lengths, full_matrices=False)
        if spread[-1] < 1e-9 * spread[0]:
            raise ValueError("the columns are too nearly collinear for so weak a penalty")
        whiten = axes.T / spread / lengths[:, None]
        root = penalty @ whiten
        return whiten @ self._minimise(design @ whiten, root, codes, contrasts)

    def _minimise(self, Z, root, codes, contrasts):
        # Measured from each row's own class, a tiny loss and its gradient keep all their digits.
        rivals = contrasts - contrasts[codes, None]
        m = contrasts.shape[1]
        ridge = np.kron(root.T @ root, np.eye(m))

        def evaluate(U):
            margins = np.einsum("ia,ika->ik", Z @ U, rivals)
            losses = np.logaddexp.reduce(margins, axis=1)
            return losses.sum() + ((root @ U) ** 2).sum() / 2, np.exp(margins - losses[:, None])

        U = np.zeros((Z.shape[1], m))
        objective, shares = evaluate(U)
        for iteration in range(self.max_iter):
            self.n_iter_ = np.array([iteration + 1])
            pull = np.einsum("ik,ika->ia", shares, rivals)
            gradient = (Z.T @ pull + root.T @ (root @ U)).ravel()
            spread = (rivals - pull[:, None]) * np.sqrt(shares)[:, :, None]
            jacobian = (Z[:, None, :, None] * spread[:, :, None, :]).reshape(-1, U.size)
            hessian = jacobian.T @ jacobian + ridge
            hessian[np.diag_indices(U.size)] *= 1 + 1e-14
            step = np.linalg.solve(hessian, gradient).reshape(U.shape)
            decrement = gradient @ step.ravel()
            if abs(decrement) <= min(self.tol, 1e-12) * objective:
                return U - step if evaluate(U - step)[0] <= objective * (1 + 1e-12) else U
            for size in 0.5 ** np.arange(50):
                trial = evaluate(U - size * step)
                if trial[0] < objective - size * abs(decrement) / 100:
                    break
            else:
                break
            U, (objective, shares) = U - size * step, trial
        warnings.warn("Newton's method did not converge", ConvergenceWarning, stacklevel=2)
        return U


def marquardt_logistic_regression(X, y, queries, *, C=1.0):
    """Takes Levenberg-Marquardt steps on the principal components, with one score a class."""
    if not 0 < C < np.inf:
        raise NotImplementedError(f"C={C!r}")
    X, queries = np.asarray(X, dtype=float), np.asarray(queries, dtype=float)
    classes, codes = np.unique(y, return_inverse=True)
    if (k := len(classes)) < 2:
        raise ValueError("there is only one class")
    X, queries = X - X[-1], queries - X[-1]
    mean = X.mean(axis=0)
    _, spread, axes = np.linalg.svd(X - mean, full_matrices=False)
    if C * spread[0] ** 2 > 1e18:
        raise ValueError("the features are too large for so weak a penalty")
    # Two opposite scores of w / 2 carry half the penalty of the one score w.
    strength = (2 if k == 2 else 1) / C
    units = np.sqrt(spread**2 + strength)
    Z, asked = (
        np.column_stack([(rows - mean) @ axes.T / units, np.full(len(rows), len(X) ** -0.5)])
        for rows in (X, queries)
    )
    ridge, own = np.append(strength / units**2, 0), np.eye(k)[codes]

    def evaluate(W):
        scores = Z @ W.T
        scores -= (scores * own).sum(axis=1, keepdims=True)
        losses = np.logaddexp.reduce(scores, axis=1, keepdims=True)
        return losses.sum() + (ridge * W**2).sum() / 2, np.exp(scores - losses)

    W, damping = np.zeros((k, Z.shape[1])), 1e-3
    objective, P = evaluate(W)
    for _ in range(300):
        wrong = P * (1 - own)
        gradient = (wrong - own * wrong.sum(axis=1, keepdims=True)).T @ Z + ridge * W
        hessian = np.diag(np.tile(ridge, k)).reshape(W.shape * 2)
        for a, b in zip(*np.triu_indices(k, 1)):
            block = Z.T * (P[:, a] * P[:, b]) @ Z
            hessian[[a, b], :, [a, b]] += block
            hessian[[a, b], :, [b, a]] -= block
        hessian = hessian.reshape(W.size, W.size)
        hessian[np.diag_indices(W.size)] *= 1 + damping
        step = np.linalg.solve(hessian, gradient.ravel()).reshape(W.shape)
        step -= step.mean(axis=0)  # Moving all the scores together changes no probability.
        trial = evaluate(W - step)
        settled = abs((gradient * step).sum()) <= 1e-13 * objective
        if trial[0] <= objective * (1 + 1e-12):
            W, (objective, P) = W - step, trial
            if settled and damping <= 1e-12:
                break
            damping = max(damping / 30, 1e-13)
        else:
            damping *= 10
    else:
        warnings.warn("the steps did not converge", ConvergenceWarning, stacklevel=2)
    scores = asked @ W.T
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    shares = odds / odds.sum(axis=1, keepdims=True)
    return {"predict": classes[scores.argmax(axis=1)], "predict_proba": shares}
