"""mlprops check scipy_adapters.py

measure/scoreboard.toml has the conventions to declare for each.
"""

from scipy import linalg, spatial, stats
from scipy.cluster import vq


def standard_scaler(X, queries):
    return {"transform": stats.zmap(queries, X)}


def kmeans(X, queries, *, n_clusters, init, max_iter, random_state):
    X, queries = _floats(X), _floats(queries)
    if isinstance(init, str):
        start, method = n_clusters, {"k-means++": "++", "random": "points"}[init]
    else:
        start, method = init.astype(X.dtype), "matrix"
    centres, _ = vq.kmeans2(X, start, max_iter, minit=method, rng=random_state)
    return _assigned(X, queries, centres)


def kmeans_until_settled(X, queries, *, n_clusters, n_init, random_state):
    # `thresh` bounds the change in the mean distance, in the data's own units.
    X, queries = _floats(X), _floats(queries)
    centres, _ = vq.kmeans(X, n_clusters, n_init, thresh=0, rng=random_state)
    return _assigned(X, queries, centres)


def knn_regressor(X, y, queries, *, n_neighbors, p):
    # The search is SciPy's, and the mean is ours.
    distances, rows = spatial.KDTree(X).query(queries, range(1, n_neighbors + 1), p=p)
    return {"kneighbors": (distances, rows), "predict": y[rows].mean(axis=1)}


def linear_regression(X, y, queries):
    # It has no intercept: give `--param fit_intercept=False`.
    coef = linalg.lstsq(X, y)[0]
    return {"predict": queries @ coef, "coef_": coef}


def simple_linear_regression(X, y, queries):
    if X.shape[1] > 1 or len(X) < 2:
        raise NotImplementedError("takes one column, and at least two rows")
    line = stats.linregress(X[:, 0], y)
    return {
        "predict": line.intercept + line.slope * queries[:, 0],
        "coef_": [line.slope],
        "intercept_": line.intercept,
    }


def _floats(table):
    return table if table.dtype.kind == "f" else table.astype(float)


def _assigned(X, queries, centres):
    return {
        "cluster_centers_": centres,
        "labels_": vq.vq(X, centres)[0],
        "predict": vq.vq(queries, centres)[0],
    }
