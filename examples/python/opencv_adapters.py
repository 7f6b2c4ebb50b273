"""mlprops check opencv_adapters.py

measure/scoreboard.toml has the conventions to declare for each.
"""

import cv2
import numpy as np


def min_max_scaler(X, *, feature_range):
    columns = (np.ascontiguousarray(column, float) for column in X.T)
    scaled = [cv2.normalize(c, None, *feature_range, cv2.NORM_MINMAX).ravel() for c in columns]
    return {"transform": np.column_stack(scaled)}


def pca(X, queries, *, n_components):
    X, queries = np.ascontiguousarray(X, float), np.ascontiguousarray(queries, float)
    if isinstance(n_components, float):
        mean, axes, variances = cv2.PCACompute2(X, None, retainedVariance=n_components)
    else:
        mean, axes, variances = cv2.PCACompute2(X, None, maxComponents=n_components or 0)
    scores = cv2.PCAProject(queries, mean, axes)
    return {
        "transform": scores,
        "inverse_transform": cv2.PCABackProject(scores, mean, axes),
        "components_": axes,
        "explained_variance_": variances.ravel(),
        "mean_": mean.ravel(),
    }


def kmeans(X, *, n_clusters, init, n_init, max_iter, random_state):
    if not isinstance(init, str) or max_iter < 2 or len(X) < 2:
        raise NotImplementedError("takes no given centres, at least two steps and two rows")
    start = cv2.KMEANS_PP_CENTERS if init == "k-means++" else cv2.KMEANS_RANDOM_CENTERS
    stop = (cv2.TERM_CRITERIA_MAX_ITER + cv2.TERM_CRITERIA_EPS, max_iter, 0)
    cv2.setRNGSeed(random_state)
    inertia, labels, centres = cv2.kmeans(_singles(X), n_clusters, None, stop, n_init, start)
    return {"cluster_centers_": centres, "labels_": labels, "inertia_": inertia}


def knn_regressor(X, y, queries, *, n_neighbors, p):
    # The search is OpenCV's, and the mean is ours.
    if p not in (1, 2):
        raise NotImplementedError("has only the L1 and L2 norms")
    matcher = cv2.BFMatcher(cv2.NORM_L1 if p == 1 else cv2.NORM_L2)
    found = matcher.knnMatch(_singles(queries), _singles(X), n_neighbors)
    rows = np.array([[match.trainIdx for match in matches] for matches in found])
    distances = np.float32([[match.distance for match in matches] for matches in found])
    return {"kneighbors": (distances, rows), "predict": y[rows].mean(axis=1)}


def _singles(table):
    return np.ascontiguousarray(table, np.float32)
