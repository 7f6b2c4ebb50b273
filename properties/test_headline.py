"""The best-known properties, as plain Hypothesis tests. Read these first, and imitate them.

Each draws data from a strategy, runs an implementation, and calls an invariant on what came out.
`observed` puts the inputs and outputs in the form that invariants take.
"""

import numpy as np
import sklearn.neighbors
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import mlref
from mlprops import observed, strategies
from mlprops.kinds import (
    knn_classifier,
    min_max_scaler,
    one_hot_encoder,
    pca,
    perceptron,
    standard_scaler,
)

# The same examples on every run. Drop `derandomize` to search afresh.
seeded = settings(derandomize=True, deadline=None, database=None)


@seeded
@given(X=strategies.tables())
def test_scaled_columns_have_mean_zero(X):
    scaled = mlref.StandardScaler().fit_transform(X)

    fit = observed(standard_scaler.scaler, {"transform(X)": scaled}, X=X)
    standard_scaler.scaled_mean_is_zero(fit)


@seeded
@given(X=strategies.tables())
def test_normalised_values_lie_between_zero_and_one(X):
    normalised = mlref.MinMaxScaler().fit_transform(X)

    assert ((normalised >= 0) & (normalised <= 1)).all()
    fit = observed(min_max_scaler.scaler, {"transform(X)": normalised}, X=X)
    min_max_scaler.training_values_fill_the_range(fit)


@seeded
@given(table=strategies.categorical())
def test_one_hot_rows_sum_to_one(table):
    feature = table[:, :1]
    codes = mlref.OneHotEncoder().fit_transform(feature)

    fit = observed(one_hot_encoder.encoder, {"transform(X)": codes}, X=feature)
    one_hot_encoder.rows_sum_to_one_a_feature(fit)


@seeded
@given(X=strategies.tables())
def test_pca_orders_its_components_by_variance(X):
    assume(np.ptp(X, axis=0).any())
    variances = mlref.PCA().fit(X).explained_variance_

    pca.variance_ordering(observed(pca.pca, {"explained_variance_": variances}, X=X))


@seeded
@given(dataset=strategies.separable())
def test_perceptron_converges_on_separable_data(dataset):
    X, y = dataset
    epochs = 1_000_000  # More than Novikoff's bound. It stops at the first clean one.
    predicted = mlref.Perceptron(max_iter=epochs).fit(X, y).predict(X)

    fit = observed(perceptron.perceptron, {"predict(X)": predicted}, X=X, y=y, max_iter=epochs)
    assume(perceptron.must_converge(fit))
    perceptron.converges_on_separable_data(fit)


@seeded
@given(X=strategies.tables(), data=st.data())
def test_knn_agrees_with_scikit_learn_where_there_is_no_tie(X, data):
    y, queries = data.draw(strategies.labels(X)), data.draw(strategies.queries(X))
    k = data.draw(st.integers(1, min(len(X), 7)))
    ours = mlref.KNeighborsClassifier(k).fit(X, y).predict(queries)
    theirs = sklearn.neighbors.KNeighborsClassifier(k).fit(X, y).predict(queries)

    inputs = {"X": X, "y": y, "queries": queries, "n_neighbors": k}
    fit = observed(knn_classifier.knn, {"predict": ours}, sklearn={"predict": theirs}, **inputs)
    knn_classifier.agrees_with_sklearn(fit)
