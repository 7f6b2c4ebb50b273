"""The generators of blobs, circles and moons."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets

from mlref import make_blobs, make_circles, make_moons


def in_order(X, y):
    """Rows with their labels. Their order is free, so sort it away."""
    return sorted(np.column_stack([y, X]).round(9).tolist())


@pytest.mark.parametrize(
    ("make", "params"),
    [
        *((make, {"n_samples": n}) for make in (make_circles, make_moons) for n in (1, 7, (3, 8))),
        (make_circles, {"factor": 0.25}),
        (make_moons, {"n_samples": (0, 2)}),
        (make_blobs, {"n_samples": 8, "centers": [[0, 1, 2]] * 2 + [[3, 4, 5]], "cluster_std": 0}),
        (make_blobs, {"n_samples": [2, 0, 5], "centers": [[0], [1], [2]], "cluster_std": 0}),
    ],
)
def test_agrees_with_sklearn_without_noise(make, params):
    expected = getattr(datasets, make.__name__)(**params)
    assert_allclose(in_order(*make(**params)), in_order(*expected), atol=1e-8)


def test_blobs_of_300_400_and_300():
    X, y = make_blobs([300, 400, 300], cluster_std=[0.5, 1, 2], random_state=0)
    assert X.shape == (1000, 2)
    assert np.bincount(y).tolist() == [300, 400, 300]
    assert_allclose([X[y == j].std(axis=0).mean() for j in range(3)], [0.5, 1, 2], rtol=0.1)


@pytest.mark.parametrize(
    ("make", "params"),
    [(make_blobs, {}), (make_circles, {"noise": 0.1}), (make_moons, {"noise": 0.1})],
)
def test_rows_are_shuffled_by_the_seed_alone(make, params):
    np.random.seed(0)
    X, y = make(random_state=0, **params)
    assert np.random.random() == np.random.RandomState(0).random()
    assert (np.diff(y) < 0).any()
    assert_array_equal(make(random_state=0, **params)[0], X)


@pytest.mark.parametrize(
    ("make", "name", "value"),
    [
        *(
            (make, name, value)
            for make in (make_blobs, make_circles, make_moons)
            for name, values in {
                "n_samples": (0, 2.5, "ten", None, (3, -1), (0, 0), ()),
                "random_state": ("seed", -1),
            }.items()
            for value in values
        ),
        *((make_moons, "noise", value) for value in (-1, np.nan, np.inf, "loud")),
        (make_moons, "n_samples", (1, 2, 3)),
        *((make_circles, "factor", value) for value in (-0.1, 1, np.nan, None)),
        (make_blobs, "n_features", 0),
        *((make_blobs, "centers", c) for c in (0, 1.5, [], [1, 2], [[1], [2, 3]], [[np.nan]], "x")),
        *((make_blobs, "cluster_std", value) for value in (-1, [1, 2], np.inf, None, "wide")),
    ],
)
def test_names_a_bad_parameter(make, name, value):
    with pytest.raises(ValueError, match=name):
        make(**{name: value})


def test_blobs_refuse_counts_that_do_not_match_the_centres():
    with pytest.raises(ValueError, match="2 counts, but there are 3 centers"):
        make_blobs([5, 5], centers=3)
