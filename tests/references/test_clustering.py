"""KMeans, DBSCAN and MeanShift."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import cluster
from sklearn.datasets import load_iris, make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

from mlref import DBSCAN, KMeans, MeanShift, dbscan

IRIS = load_iris().data
NORMAL = np.random.default_rng(0).normal(size=(400, 3))
PAIRS = np.array([[0.0], [1.0], [5.0], [6.0]])
BLOBS = make_blobs([300, 400, 300], centers=[[0, 0], [8, 1], [3, 8]], random_state=0)
CIRCLES = make_circles(1000, noise=0.05, factor=0.5, random_state=0)
MOONS = make_moons(1000, noise=0.05, random_state=0)


def agreement(model, data):
    return adjusted_rand_score(data[1], model.fit_predict(data[0]))


@pytest.mark.parametrize("max_iter", [1, 3, 300])
@pytest.mark.parametrize("k", [1, 3, 9])
def test_kmeans_agrees_with_sklearn_from_given_centres(k, max_iter):
    params = {"init": NORMAL[:k], "n_init": 1, "max_iter": max_iter}
    ours, theirs = (Model(k, **params).fit(NORMAL) for Model in (KMeans, cluster.KMeans))
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_, atol=1e-12)
    assert_allclose(ours.transform(NORMAL + 1), theirs.transform(NORMAL + 1))
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.score(NORMAL + 1) == pytest.approx(theirs.score(NORMAL + 1))


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_kmeans_restarts_find_the_best_clusters_of_iris(init):
    model = KMeans(3, init=init, n_init=20, random_state=0).fit(IRIS)
    assert model.inertia_ == pytest.approx(78.851441)


@pytest.mark.parametrize(
    ("X", "centres"),
    [
        (np.float32([[0], [1], [4], [5]]) + 100_000, [100_000.5, 100_004.5]),
        (np.array([[0], [1], [10], [11]]) + 1e8, [1e8 + 0.5, 1e8 + 10.5]),
        (np.array([[0, 0, 0, 0, 0], [1, 0, 0, 0, 0]]) + 1e8, [1e8, 1e8 + 1]),
        (np.array([[1], [0]]) + 1e8, [1e8, 1e8 + 1]),
        (np.array([[0], [0], [0], [10]]), [0, 10]),
    ],
)
def test_kmeans_is_exact_on_offsets_and_duplicates(X, centres):
    model = KMeans(2, random_state=0).fit(X)
    assert sorted(model.cluster_centers_[:, 0]) == centres
    assert_array_equal(model.predict(X), model.labels_)
    assert_array_equal(model.transform(X).argmin(axis=1), model.labels_)
    assert set(model.labels_) == {0, 1}


def test_kmeans_moves_a_centre_without_rows():
    model = KMeans(2, init=[[0], [0]]).fit([[0], [0], [0], [10]])
    assert sorted(model.cluster_centers_[:, 0]) == [0, 10]


@pytest.mark.parametrize("X", [[[1], [1], [1]], [[0.1]] * 3 + [[0.7]] * 3])
def test_kmeans_ends_with_fewer_distinct_rows_than_clusters(X):
    model = KMeans(3, tol=0, random_state=0).fit(X)
    assert model.inertia_ == pytest.approx(0)
    assert model.n_iter_ < 5


@pytest.mark.parametrize(
    "params",
    [{}, {"metric": "manhattan"}, {"metric": "chebyshev"}, {"metric": "minkowski", "p": 3}],
)
@pytest.mark.parametrize("pairs_at_once", [dbscan.PAIRS_AT_ONCE, 300])
def test_dbscan_agrees_with_sklearn(params, pairs_at_once, monkeypatch):
    monkeypatch.setattr(dbscan, "PAIRS_AT_ONCE", pairs_at_once)
    ours, theirs = (Model(0.45, **params).fit(NORMAL) for Model in (DBSCAN, cluster.DBSCAN))
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_array_equal(ours.core_sample_indices_, theirs.core_sample_indices_)
    assert_array_equal(ours.components_, theirs.components_)


@pytest.mark.parametrize(
    ("X", "eps", "min_samples", "labels"),
    [
        (PAIRS + 1e9, 1.5, 2, [0, 0, 1, 1]),
        (np.array([[1], [0]]) + 1e8, 0.5, 2, [-1, -1]),
        ([[0], [1], [2]], 1.5, 3, [0, 0, 0]),
        ([[0], [1], [2]], 1.0, 3, [0, 0, 0]),
    ],
)
def test_dbscan_on_offsets_and_borders(X, eps, min_samples, labels):
    assert DBSCAN(eps, min_samples=min_samples).fit_predict(X).tolist() == labels


@pytest.mark.parametrize("params", [{}, {"bandwidth": 1.1, "cluster_all": False}])
def test_mean_shift_agrees_with_sklearn(params):
    X = BLOBS[0][:90]
    ours, theirs = MeanShift(**params).fit(X), cluster.MeanShift(**params).fit(X)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_array_equal(ours.predict(X + 1), theirs.predict(X + 1))
    assert ours.bandwidth_ == pytest.approx(theirs.bandwidth or cluster.estimate_bandwidth(X))


@pytest.mark.parametrize("cluster_all", [True, False])
def test_mean_shift_on_timestamps(cluster_all):
    model = MeanShift(bandwidth=1.5, cluster_all=cluster_all)
    assert model.fit_predict(PAIRS + 1e9).tolist() == [1, 1, 0, 0]
    assert (model.cluster_centers_ - 1e9).tolist() == [[5.5], [0.5]]
    assert model.fit_predict(np.array([[0], [14]]) + 1e10).tolist() == [1, 0]


def test_mean_shift_with_an_estimate_of_zero_keeps_each_distinct_row():
    model = MeanShift(cluster_all=False).fit([[0.3], [0.1], [0.1], [0.1], [0.7]])
    assert model.bandwidth_ == 0
    assert adjusted_rand_score(model.labels_, [0, 1, 1, 1, 2]) == 1
    assert model.labels_.min() == 0


def test_where_kmeans_fails():
    assert agreement(KMeans(3, random_state=0), BLOBS) > 0.99
    assert agreement(KMeans(2, random_state=0), CIRCLES) == pytest.approx(0, abs=0.01)
    assert agreement(KMeans(2, random_state=0), MOONS) == pytest.approx(0.25, abs=0.02)


def test_mean_shift_on_the_same_shapes():
    assert agreement(MeanShift(), BLOBS) > 0.99
    assert agreement(MeanShift(), CIRCLES) < 0.1
    assert agreement(MeanShift(), MOONS) < 0.6


def test_dbscan_and_eps():
    assert set(DBSCAN(0.5).fit_predict(MOONS[0])) == {0}
    assert agreement(DBSCAN(0.2), MOONS) == 1
    assert agreement(DBSCAN(0.1), MOONS) > 0.99


@pytest.mark.parametrize("model", [KMeans(50, max_iter=10, random_state=0), DBSCAN(0.07)], ids=repr)
def test_100_000_rows_take_little_memory(model):
    X = np.random.default_rng(0).normal(size=(100_000, 2))
    tracemalloc.start()
    try:
        labels = model.fit_predict(X)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(labels) == len(X)
    assert peak < 200e6


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        (KMeans(5), "n_clusters"),
        (KMeans(2, init=[[0.0]]), "init"),
        (KMeans(2, init=[[0.0], [np.nan]]), "init"),
        (KMeans(2, n_init=0), "n_init"),
        (KMeans(2, tol=-1), "tol"),
        (DBSCAN(0), "eps"),
        (DBSCAN(min_samples=0), "min_samples"),
        (DBSCAN(metric="minkowski", p=0.5), "p must"),
        (MeanShift(bandwidth=0), "bandwidth"),
        (MeanShift(max_iter=0), "max_iter"),
    ],
)
def test_refuses_a_value_out_of_range(model, complaint):
    with pytest.raises(ValueError, match=complaint):
        model.fit(PAIRS)
