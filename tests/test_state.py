"""Whatever a model keeps from its past is found, though it shows after only one sort of past."""

import numpy as np
import pytest

import mlref
from tests.variants.k_fold import RoundRobinKFold
from tests.variants.knn_regressor import LastWinsKNeighborsRegressor


def violated(result):
    return {verdict.name for verdict in result.violations}


class RemembersAnswers(LastWinsKNeighborsRegressor):
    def predict(self, X):
        return vars(self).setdefault(str((X.shape, X.tobytes())), super().predict(X)).copy()


class SkipsAFitOnEqualRows(LastWinsKNeighborsRegressor):
    def fit(self, X, y):
        return self if np.array_equal(getattr(self, "_rows", []), X) else super().fit(X, y)


class KeepsRowsOfALongerTable(LastWinsKNeighborsRegressor):
    def fit(self, X, y):
        old = getattr(self, "_rows", X)
        if len(old) > len(X):
            X, y = np.vstack([X, old[len(X) :, -X.shape[1] :]]), [*y, *self._targets[len(X) :]]
        return super().fit(X, y)


class KeepsOldWeights(mlref.LinearRegression):
    def fit(self, X, y, sample_weight=None):
        old = getattr(self, "_old", None)
        self._old = old if sample_weight is None and np.size(old) == len(X) else sample_weight
        return super().fit(X, y, self._old)


class KeepsOldTrees:
    """It has no seed, so two runs are alike only if the global generator is."""

    def __init__(self, n_estimators=3):
        self.count, self.trees = n_estimators, []

    def fit(self, X, y):
        for rows in np.random.randint(len(X), size=(self.count, len(X))):
            self.trees.append(mlref.DecisionTreeRegressor(random_state=0).fit(X[rows], y[rows]))

    def predict(self, X):
        trees = [tree for tree in self.trees if tree.n_features_in_ == X.shape[1]]
        return np.mean([tree.predict(X) for tree in trees], axis=0)


@pytest.mark.parametrize(
    ("kind", "fault"),
    [
        ("knn-regressor", RemembersAnswers),
        ("knn-regressor", SkipsAFitOnEqualRows),
        ("knn-regressor", KeepsRowsOfALongerTable),
        ("linear-regression", KeepsOldWeights),
        ("forest-regressor", KeepsOldTrees),
    ],
)
def test_what_survives_a_refit_is_found(check, kind, fault):
    assert violated(check(fault, kind=kind, only=["refit_forgets"])) == {"refit_forgets"}


class RefitsIntoTheOldArray(mlref.LinearRegression):
    def fit(self, X, y):
        old = getattr(self, "coef_", None)
        super().fit(X, y)
        if old is not None:
            old[:] = self.coef_
        return self


class KeepsTheLastBuffer(mlref.LinearRegression):
    def predict(self, X):
        if len(getattr(self, "_buffer", [])) != len(X):
            self._buffer = np.empty(len(X))
        self._buffer[:] = super().predict(X)
        return self._buffer


@pytest.mark.parametrize("fault", [RefitsIntoTheOldArray, KeepsTheLastBuffer])
def test_a_result_that_is_overwritten_later_is_found(check, fault):
    result = check(fault, kind="linear-regression", only=["contract"], effort="quick")
    assert "results_do_not_change_later" in violated(result)


def test_a_splitter_without_shuffle_may_not_keep_its_folds(check):
    class KeepsFirstFolds:
        def __init__(self, n_splits=5):
            self.splitter, self.folds = RoundRobinKFold(n_splits), None

        def split(self, X):
            self.folds = self.folds or list(self.splitter.split(X))
            return self.folds

    result = check(KeepsFirstFolds, kind="k-fold", effort="quick")
    assert violated(result) == {"splitting_twice_gives_the_same"}


def test_a_square_batch_is_asked(check):
    def guesses_the_axes(X, queries):
        model = mlref.MinMaxScaler().fit(X)
        is_turned = len(queries) == X.shape[1]
        return {
            "transform": model.transform(queries.T).T if is_turned else model.transform(queries)
        }

    result = check(guesses_the_axes, kind="min-max-scaler", only=["contract"], effort="quick")
    assert "alone_equals_batch" in violated(result)
