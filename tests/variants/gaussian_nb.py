"""Correct Gaussian naive Bayes classifiers that add a constant to each variance, or nothing."""

import numpy as np

__all__ = ["SampleVarianceGaussianNB", "fixed_smoothing_gaussian_nb", "unsmoothed_gaussian_nb"]


class SampleVarianceGaussianNB:
    """Divides by n - 1 and adds `var_smoothing` itself; tied classes go to the larger label."""

    def __init__(self, priors=None, var_smoothing=1e-9):
        self.priors = priors
        self.var_smoothing = var_smoothing

    def fit(self, X, y):
        X = np.array(X, dtype=float, order="C")
        self.classes_, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
        groups = [X[codes == code] for code in range(len(counts))]
        # Measured from a row, a constant column is exactly zero and an offset costs no digits.
        self._origins = np.array([rows[0] for rows in groups])
        self._shifts = np.array([(rows - rows[0]).mean(axis=0) for rows in groups])
        self.theta_ = self._origins + self._shifts
        self.epsilon_ = self.var_smoothing
        self.var_ = np.array([self._variance(rows) for rows in groups]) + self.epsilon_
        if not self.var_.all():
            raise ValueError("a class has a constant column, and there is no smoothing")
        self.class_count_ = counts.astype(float)
        self.class_prior_ = self._priors(self.class_count_)
        return self

    def predict_log_proba(self, X):
        return self._normalise(self._log_joint(np.array(X, dtype=float, order="C")))

    def predict_proba(self, X):
        return np.exp(self.predict_log_proba(X))

    def predict(self, X):
        return self._labels(len(self.classes_) - 1 - self.predict_proba(X)[:, ::-1].argmax(axis=1))

    def _labels(self, codes):
        return self.classes_[codes]

    def _variance(self, rows):
        return (rows - rows[0]).var(axis=0, ddof=min(1, len(rows) - 1))

    def _priors(self, counts):
        if self.priors is None:
            return counts / counts.sum()
        priors = np.array(self.priors, dtype=float)
        if priors.shape != counts.shape or priors.min() < 0 or not np.isclose(priors.sum(), 1):
            raise ValueError("priors must give one probability for each class")
        return priors

    def _log_priors(self):
        with np.errstate(divide="ignore"):
            return np.log(self.class_prior_)

    def _log_densities(self, gaps):
        """One term for each query, class and column."""
        return -(gaps**2 / self.var_ + np.log(2 * np.pi * self.var_)) / 2

    def _log_likelihoods(self, terms):
        # What all classes share cancels in Bayes' rule; left in, a huge term would drown the rest.
        totals = (terms - terms.max(axis=1, keepdims=True)).sum(axis=2)
        return totals - totals.max(axis=1, keepdims=True)

    def _log_joint(self, X):
        terms = self._log_densities(X[:, None] - self._origins - self._shifts)
        return self._log_likelihoods(terms) + self._log_priors()

    def _normalise(self, joint):
        joint = joint - joint.max(axis=1, keepdims=True)
        return joint - np.log(np.exp(joint).sum(axis=1, keepdims=True))


def fixed_smoothing_gaussian_nb(X, y, queries):
    """Divides by n and adds 1e-6; finds each probability from the odds against every class."""
    X, y, queries = np.asarray(X, dtype=float), np.asarray(y), np.asarray(queries, dtype=float)
    classes = np.unique(y)
    costs, log_counts = [], []
    for label in classes:
        rows = X[y == label]
        shifted = rows - rows[-1]
        spread = np.sqrt(shifted.var(axis=0) + 1e-6)
        z = (queries - rows[-1] - shifted.mean(axis=0)) / spread
        costs.append(z**2 / 2 + np.log(spread))
        log_counts.append(np.log(len(rows)))
    costs, log_counts = np.array(costs), np.array(log_counts)[:, None]
    against = [
        (cost - costs).sum(axis=2) + log_counts - own for cost, own in zip(costs, log_counts)
    ]
    shares = np.exp(-np.logaddexp.reduce(against, axis=1)).T
    shares /= shares.sum(axis=1, keepdims=True)
    return {"predict": classes[shares.argmax(axis=1)], "predict_proba": shares}


def unsmoothed_gaussian_nb(X, y, queries):
    """Divides by n - 1, refuses a variance of zero, and gives only labels."""
    return {"predict": SampleVarianceGaussianNB(var_smoothing=0).fit(X, y).predict(queries)}
