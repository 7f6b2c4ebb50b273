"""Correct code that is easy to accuse, since it lacks or refuses something, or chose otherwise."""

import numpy as np
import pytest

import mlref
from measure.screen import accusation, cases_of, judge_of
from measure.wrappers import some_of
from mlprops import kinds
from mlprops.engine.case import Case
from tests import seeded
from tests.variants.cross_val_score import backwards_cross_val_score, evaluate, fitted, fresh
from tests.variants.gaussian_nb import SampleVarianceGaussianNB
from tests.variants.k_fold import RoundRobinKFold


def assert_not_accused(result):
    assert not result.error
    assert [verdict.message for verdict in result.violations] == []


@pytest.mark.parametrize("name", kinds.files())
def test_part_of_a_reference_is_not_accused(name, pools, tmp_path):
    kind = kinds.load(name)
    part = some_of(judge_of(seeded.reference(name), kind, pools), tmp_path, seed=0)
    assert not accusation(judge_of(part, kind, pools), cases_of(kind, 0, "quick"))


def test_a_splitter_needs_no_get_n_splits(check):
    class OnlySplits:
        def __init__(self, n_splits=5, shuffle=False, random_state=None):
            self.split = RoundRobinKFold(n_splits, shuffle, random_state).split

    assert_not_accused(check(OnlySplits, kind="k-fold", effort="quick"))


def test_no_smoothing_is_told_from_a_tiny_floor(check):
    class Unsmoothed(SampleVarianceGaussianNB):
        def __init__(self):
            super().__init__(var_smoothing=0)

        def fit(self, X, y):
            del super().fit(X, y).epsilon_

    result = check(Unsmoothed, kind="gaussian-nb")
    assert_not_accused(result)
    assert result.probed["var_smoothing"] == "0.0"


def test_a_class_too_light_for_a_sample_variance_may_be_refused(check):
    class NeedsMoreThanARow(mlref.GaussianNB):
        def fit(self, X, y, sample_weight=None):
            if np.bincount(np.unique(y, return_inverse=True)[1], sample_weight).min() <= 1:
                raise ValueError("a class weighs no more than one row")
            return super().fit(X, y, sample_weight)

    assert_not_accused(check(NeedsMoreThanARow, kind="gaussian-nb", only=["definition"], seed=1))


def test_r2_may_be_refused_on_a_constant_fold(check):
    def refuses(estimator, X, y, *, cv=5, scoring=None):
        pairs = list(RoundRobinKFold(cv).split(X))
        if scoring == "r2" and not all(np.ptp(y[test]) for _, test in pairs):
            raise ValueError("R² is not defined on a constant fold")
        models = [fitted(fresh(estimator), X, y, train) for train, _ in pairs]
        return [evaluate(model, X, y, test, scoring) for model, (_, test) in zip(models, pairs)]

    assert_not_accused(check(refuses, kind="cross-val-score", conventions={"folds": "count"}))


def test_a_convention_is_inferred_beside_a_bug(check):
    def drops_a_score(estimator, X, y, *, cv=5):
        return backwards_cross_val_score(estimator, X, y, cv=cv)[:-1]

    result = check(drops_a_score, kind="cross-val-score", effort="quick")
    assert result.violations
    assert result.conventions["classifier-folds"] == "plain"


def test_moons_may_be_centred_but_not_moved_apart(check):
    def moved_by(upper, lower):
        def moons(n_samples=100, noise=None, random_state=None):
            X, y = mlref.make_moons(n_samples, noise=noise, random_state=random_state)
            return X - np.array([upper, lower])[y], y

        return check(moons, kind="make-moons", effort="quick")

    assert_not_accused(moved_by([0.5, 0.25], [0.5, 0.25]))
    assert moved_by([0.5, 0.25], [0, 0]).violations


def test_keyword_arguments_are_not_taken_for_methods(check):
    def scaler(X, queries, **params):
        return {"transform": mlref.MinMaxScaler(**params).fit(X).transform(queries)}

    assert_not_accused(check(scaler, kind="min-max-scaler", effort="quick"))


def test_a_method_is_not_taken_for_the_parameter_of_its_name(check):
    class Forest:
        def __init__(self, n_estimators=3):
            self.count = n_estimators

        def bootstrap(self, X, y):
            rows = np.random.randint(len(X), size=len(X))
            return X[rows], y[rows]

        def fit(self, X, y):
            samples = (self.bootstrap(X, y) for _ in range(self.count))
            self.trees = [mlref.DecisionTreeRegressor().fit(*sample) for sample in samples]

        def predict(self, X):
            return np.mean([tree.predict(X) for tree in self.trees], axis=0)

    result = check(Forest, kind="forest-regressor", only=["definition"], effort="quick")
    assert_not_accused(result)
    assert result.probed["bootstrap"] == "True"


def test_a_plane_whose_terms_cancel_is_not_held_against_a_regression(pools):
    kind = kinds.load("linear-regression")
    judge = judge_of(mlref.LinearRegression, kind, pools)
    X = np.array([[0.1, -0.7], [0.7, -0.2], [-0.3, 0.9], [0.6, -0.1]])
    X = np.column_stack([X, X.sum(axis=1).round(1)])
    inputs, params = {"X": X, "y": X[:, 0], "queries": X}, {"fit_intercept": False}
    cases = [Case(inputs, params, seed=seed) for seed in range(300)]
    outcomes = (judge.verdict(kind.invariants["recovers_an_exact_plane"], c)[0] for c in cases)
    assert {outcome.status for outcome in outcomes} == {"held", "skipped"}


def test_an_extra_method_may_have_a_signature_of_its_own(check):
    class NeedsLabels:
        def fit(self, X):
            self.transform = mlref.MinMaxScaler().fit(X).transform

        def fit_transform(self, X, y):
            return mlref.MinMaxScaler().fit_transform(X)

    assert_not_accused(check(NeedsLabels, kind="min-max-scaler", effort="quick"))


def test_class_scores_may_break_a_tied_vote_in_any_way(check):
    class LastClassWinsTies(mlref.SVC):
        def decision_function(self, X):
            scores, count = super().decision_function(X), len(self.classes_)
            is_voted = count > 2 and self.decision_function_shape == "ovr"
            return scores.round() + np.arange(count) / (2 * count) if is_voted else scores

    result = check(LastClassWinsTies, kind="svc", only=["class_scores_follow_the_votes"])
    assert_not_accused(result)
    assert result.conventions["ovr"] == "votes"
