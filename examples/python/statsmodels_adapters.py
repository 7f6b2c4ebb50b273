"""mlprops check statsmodels_adapters.py

measure/scoreboard.toml has the conventions to declare for each.
"""

import numpy as np
import statsmodels.api as sm
from statsmodels.sandbox.tools import cross_val
from statsmodels.tools import eval_measures, transform_model


def standard_scaler(X, queries, *, with_mean):
    if (X[0] == X).all(axis=0).any():
        raise NotImplementedError("takes a constant column for the intercept's, and keeps it")
    return {"transform": transform_model.StandardizeTransform(X, demean=with_mean)(queries)}


def pca(X, *, n_components):
    if isinstance(n_components, float):
        raise NotImplementedError("needs a count of components")
    model = sm.PCA(X, n_components, standardize=False, normalize=False)
    return {
        "transform": model.factors,
        "components_": model.eigenvecs.T,
        "explained_variance_": model.eigenvals,
    }


def linear_regression(X, y, queries, *, fit_intercept, sample_weight=None):
    weights = 1.0 if sample_weight is None else sample_weight
    result = sm.WLS(y, _design(X, fit_intercept), weights).fit()
    return {
        "predict": result.predict(_design(queries, fit_intercept)),
        "coef_": result.params[int(fit_intercept) :],
        "intercept_": result.params[0] if fit_intercept else 0.0,
    }


def logistic_regression(X, y, queries, *, fit_intercept, max_iter, model="MNLogit"):
    classes, numbers = np.unique(y, return_inverse=True)
    design = _design(X, fit_intercept)
    if len(classes) < 2 or np.linalg.matrix_rank(design) < design.shape[1]:
        raise NotImplementedError("needs two classes and independent columns")
    try:
        result = getattr(sm, model)(numbers, design).fit(maxiter=max_iter, disp=False)
    except np.linalg.LinAlgError as error:
        raise NotImplementedError("without a penalty, separable classes have no optimum") from error
    shares = result.predict(_design(queries, fit_intercept))
    shares = np.column_stack([1 - shares, shares]) if model == "Logit" else shares
    return {"predict": classes[shares.argmax(axis=1)], "predict_proba": shares}


def mean_squared_error(y_true, y_pred):
    return {"score": _over_outputs(eval_measures.mse, y_true, y_pred)}


def median_absolute_error(y_true, y_pred):
    return {"score": _over_outputs(eval_measures.medianabs, y_true, y_pred)}


def k_fold(X, *, n_splits):
    masks = cross_val.KFold(len(X), n_splits)
    return {"split": [(np.flatnonzero(train), np.flatnonzero(test)) for train, test in masks]}


def _design(X, fit_intercept):
    return sm.add_constant(X, has_constant="add") if fit_intercept else X


def _over_outputs(measure, y_true, y_pred):
    if y_true.shape != y_pred.shape:
        raise NotImplementedError("broadcasts by NumPy's rules, as documented")
    return np.mean(measure(y_true, y_pred))
