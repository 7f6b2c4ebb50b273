"""Readable reference implementations of classical machine learning, one algorithm a file."""

from mlref.k_fold import KFold
from mlref.knn import KNeighborsClassifier
from mlref.median_absolute_error import median_absolute_error
from mlref.min_max_scaler import MinMaxScaler
from mlref.one_hot_encoder import OneHotEncoder
from mlref.pca import PCA
from mlref.perceptron import Perceptron
from mlref.standard_scaler import StandardScaler
from mlref.tree import DecisionTreeClassifier

__all__ = [
    "PCA",
    "DecisionTreeClassifier",
    "KFold",
    "KNeighborsClassifier",
    "MinMaxScaler",
    "OneHotEncoder",
    "Perceptron",
    "StandardScaler",
    "median_absolute_error",
]
