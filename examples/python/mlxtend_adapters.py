"""mlprops check mlxtend_adapters.py"""

from mlxtend import feature_extraction, preprocessing


def min_max_scaler(X, *, feature_range):
    # It keeps no statistics for new rows, so there are no queries: `transform` is of X itself.
    low, high = feature_range
    columns = list(range(X.shape[1]))
    return {"transform": preprocessing.minmax_scaling(X, columns, min_val=low, max_val=high)}


def standard_scaler(X, queries):
    _, statistics = preprocessing.standardize(X, return_params=True)
    return {"transform": preprocessing.standardize(queries, params=statistics)}


def pca(X, queries, *, n_components, solver="svd"):
    if isinstance(n_components, float):
        raise NotImplementedError("needs a count of components")
    model = feature_extraction.PrincipalComponentAnalysis(n_components, solver=solver).fit(X)
    return {
        "transform": model.transform(queries),
        "components_": model.w_.T,
        "explained_variance_": model.e_vals_[: model.w_.shape[1]],
    }
