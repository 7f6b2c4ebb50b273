"""Readable reference implementations of classical machine learning, one algorithm a file."""

from mlref.accuracy import accuracy_score
from mlref.bayesian_ridge import BayesianRidge
from mlref.blobs import make_blobs
from mlref.circles import make_circles
from mlref.cross_validation import cross_val_score
from mlref.dbscan import DBSCAN
from mlref.forest import RandomForestClassifier, RandomForestRegressor
from mlref.holdout import train_test_split
from mlref.k_fold import KFold, StratifiedKFold
from mlref.kmeans import KMeans
from mlref.knn import KNeighborsClassifier, KNeighborsRegressor
from mlref.linear_regression import LinearRegression
from mlref.logistic_regression import LogisticRegression
from mlref.mean_shift import MeanShift
from mlref.median_error import median_absolute_error
from mlref.min_max_scaler import MinMaxScaler
from mlref.moons import make_moons
from mlref.naive_bayes import GaussianNB
from mlref.one_hot_encoder import OneHotEncoder
from mlref.ordinal_encoder import OrdinalEncoder
from mlref.pca import PCA
from mlref.perceptron import Perceptron
from mlref.r2 import r2_score
from mlref.robust_scaler import RobustScaler
from mlref.squared_error import mean_squared_error
from mlref.standard_scaler import StandardScaler
from mlref.svc import SVC
from mlref.svr import SVR
from mlref.tree import DecisionTreeClassifier, DecisionTreeRegressor
from mlref.variance_threshold import VarianceThreshold

__all__ = [
    "DBSCAN",
    "PCA",
    "SVC",
    "SVR",
    "BayesianRidge",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GaussianNB",
    "KFold",
    "KMeans",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "LinearRegression",
    "LogisticRegression",
    "MeanShift",
    "MinMaxScaler",
    "OneHotEncoder",
    "OrdinalEncoder",
    "Perceptron",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "RobustScaler",
    "StandardScaler",
    "StratifiedKFold",
    "VarianceThreshold",
    "accuracy_score",
    "cross_val_score",
    "make_blobs",
    "make_circles",
    "make_moons",
    "mean_squared_error",
    "median_absolute_error",
    "r2_score",
    "train_test_split",
]
