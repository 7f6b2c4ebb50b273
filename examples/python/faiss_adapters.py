"""mlprops check faiss_adapters.py"""

import faiss
import numpy as np


def pca(X, queries, *, n_components):
    k = n_components or min(X.shape)
    if isinstance(k, float):
        raise NotImplementedError("needs a count of components")
    model = faiss.PCAMatrix(X.shape[1], k)
    model.max_points_per_d = len(X)  # Or it trains on a sample of a long table.
    model.train(np.ascontiguousarray(X, np.float32))
    return {"transform": model.apply(np.ascontiguousarray(queries, np.float32))}


def kmeans(X, queries, *, n_clusters, n_init, max_iter, random_state):
    model = faiss.Kmeans(
        X.shape[1],
        n_clusters,
        niter=max_iter,
        nredo=n_init,
        seed=random_state,
        min_points_per_centroid=1,
        max_points_per_centroid=len(X),  # Otherwise it trains on a sample.
    )
    model.train(X)
    return {
        "cluster_centers_": model.centroids,
        "labels_": model.assign(X)[1],
        "predict": model.assign(queries)[1],
    }


def knn_regressor(X, y, queries, *, n_neighbors):
    # The search is faiss's, and the mean is ours.
    squares, rows = faiss.knn(queries, X, n_neighbors)
    return {"kneighbors": (np.sqrt(squares), rows), "predict": y[rows].mean(axis=1)}
