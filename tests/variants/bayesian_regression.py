"""Correct Bayesian ridge regressions: one iterates the evidence updates, one searches for them."""

import warnings

import numpy as np

__all__ = ["WeakStartBayesianRidge", "root_finding_bayesian_regression"]

EPS = np.finfo(float).eps
HYPERPRIOR = 1e-6  # The shape and the rate of the Gamma prior on each precision.


class ConvergenceWarning(UserWarning):
    """The precisions were still moving at the last iteration."""


class WeakStartBayesianRidge:
    """Starts near least squares, and stops only once the precisions have settled too."""

    def __init__(self, max_iter=300, tol=1e-3, fit_intercept=True):
        self.max_iter = max_iter
        self.tol = tol
        self.fit_intercept = fit_intercept

    def fit(self, X, y):
        self._x_origin, self._x_shift, X = self._centre(np.array(X, dtype=float, order="C"))
        self._y_origin, self._y_shift, y = self._centre(np.array(y, dtype=float))
        n, d = X.shape
        left, lengths, self._axes = np.linalg.svd(X, full_matrices=d > n)
        noise = max(n, d) * EPS * lengths[0]
        rank = int((lengths > noise).sum())
        s, z = np.zeros((2, d))
        s[:rank], z[:rank] = lengths[:rank], y @ left[:, :rank]
        spanned = rank == n - bool(self.fit_intercept)
        unexplained = 0.0 if spanned else ((y - left[:, :rank] @ z[:rank]) ** 2).sum()
        self.alpha_, self.lambda_ = self._maximise_evidence(s, z, unexplained, n)
        if (self.alpha_ * noise**2 / self._precisions(s)).max() > 1e-8:
            raise ValueError("the columns are too nearly collinear for so weak a prior")
        self.coef_ = self._mean(s, z, self.alpha_, self.lambda_) @ self._axes
        self._variances = self._posterior_variances(s)
        self.sigma_ = self._axes.T * self._variances @ self._axes
        self.X_offset_ = self._x_origin + self._x_shift
        self.intercept_ = self._y_origin + self._y_shift - self.X_offset_ @ self.coef_
        return self

    def predict(self, X, return_std=False):
        centred = np.array(X, dtype=float, order="C") - self._x_origin - self._x_shift
        mean = self._y_origin + (self._y_shift + centred @ self.coef_)
        return (mean, np.sqrt(self._doubt(centred) + self._noise())) if return_std else mean

    def _centre(self, values):
        """An origin, the mean as measured from it, and the centred values."""
        if not self.fit_intercept:
            return np.zeros(values.shape[1:]), np.zeros(values.shape[1:]), values
        # Measured from a row, a constant column is exactly zero and an offset costs no digits.
        shifted = values - values[0]
        return values[0], shifted.mean(axis=0), shifted - shifted.mean(axis=0)

    def _mean(self, s, z, alpha, lambda_):
        """The posterior mean along the axes, given their lengths s and the targets' scores z."""
        return s * z / (s**2 + lambda_ / alpha)

    def _precisions(self, s):
        return self.lambda_ + self.alpha_ * s**2

    def _posterior_variances(self, s):
        return 1 / self._precisions(s)

    def _determined(self, s, ratio):
        """How many coefficients the data pins down, rather than the prior."""
        return (s**2 / (s**2 + ratio)).sum()

    def _noise_count(self, n, determined):
        return n - determined

    def _update(self, count, squares):
        return (count + 2 * HYPERPRIOR) / (squares + 2 * HYPERPRIOR)

    def _maximise_evidence(self, s, z, unexplained, n):
        alpha = self._update(n, z @ z + unexplained)
        lambda_ = alpha * (s[s > 0].min() ** 2 / 100 if s.any() else 1)
        mean = self._mean(s, z, alpha, lambda_)
        for iteration in range(self.max_iter):
            self.n_iter_ = iteration + 1
            ratio, before = lambda_ / alpha, (alpha, lambda_, mean)
            determined = self._determined(s, ratio)
            errors = unexplained + ((z * ratio / (s**2 + ratio)) ** 2).sum()
            alpha = self._update(self._noise_count(n, determined), errors)
            lambda_ = self._update(determined, mean @ mean)
            mean = self._mean(s, z, alpha, lambda_)
            drift = max(abs(alpha / before[0] - 1), abs(lambda_ / before[1] - 1))
            moved = np.abs((mean - before[2]) @ self._axes).sum()
            if drift <= self.tol and moved <= self.tol + 64 * EPS * np.abs(mean).sum():
                break
        else:
            warnings.warn("the evidence updates did not converge", ConvergenceWarning, stacklevel=2)
        return alpha, lambda_

    def _doubt(self, centred):
        """The variance that the coefficients' uncertainty gives each prediction."""
        return (centred @ self._axes.T) ** 2 @ self._variances

    def _noise(self):
        return 1 / self.alpha_


def root_finding_bayesian_regression(X, y, queries):
    """Finds the ratios of the precisions that an update leaves alone, and takes the likeliest."""
    X, y, queries = (np.asarray(values, dtype=float) for values in (X, y, queries))
    shifted, targets, n = X - X[-1], y - y[-1], len(X)
    centre, level = shifted.mean(axis=0), targets.mean()
    left, s, axes = np.linalg.svd(shifted - centre, full_matrices=False)
    kept = s > max(X.shape) * EPS * s[0]
    s, axes, z = s[kept], axes[kept], (targets - level) @ left[:, kept]
    unexplained = ((targets - level - left[:, kept] @ z) ** 2).sum() if len(s) < n - 1 else 0.0

    def survey(logs):
        """For each log(lambda / alpha): whether an update raises it, and the log evidence."""
        ratio = np.exp(logs)[:, None]
        determined = (s**2 / (s**2 + ratio)).sum(axis=1)
        errors = unexplained + ((z * ratio / (s**2 + ratio)) ** 2).sum(axis=1)
        size = ((s * z / (s**2 + ratio)) ** 2).sum(axis=1)
        alpha = (n - determined + 2 * HYPERPRIOR) / (errors + 2 * HYPERPRIOR)
        lambda_ = (determined + 2 * HYPERPRIOR) / (size + 2 * HYPERPRIOR)
        evidence = n * np.log(alpha) - np.log1p(s**2 / ratio).sum(axis=1)
        return np.log(lambda_ / alpha) > logs, evidence + 2 * HYPERPRIOR * np.log(alpha * lambda_)

    def refine(low, high):
        for _ in range(8):
            logs = np.linspace(low, high, 33)
            first = np.append(survey(logs[1:-1])[0], False).argmin()
            low, high = logs[first : first + 2]
        return low

    grid = np.arange(-250.0, 250.0)
    rises = survey(grid)[0]
    roots = np.array([refine(low, low + 1) for low in grid[:-1][rises[:-1] & ~rises[1:]]])
    if not len(roots):
        raise ValueError("the data is too large or too small")
    coef = s * z / (s**2 + np.exp(roots[survey(roots)[1].argmax()])) @ axes
    return {"predict": y[-1] + (level + (queries - X[-1] - centre) @ coef)}
