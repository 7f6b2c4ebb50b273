"""Read a support vector model as a list of machines, each the solution of one dual problem:

    maximise  t·u - ε Σ|u| - ½ uᵀKu   subject to  low ≤ u ≤ high  and  Σu = 0.

A regressor is one machine. A classifier has one for each pair of classes, with t = ±1 and ε = 0.
"""

from __future__ import annotations

import itertools
from typing import Any, NamedTuple

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array, Case
from mlprops.engine.fit import Fit, once
from mlprops.engine.outputs import Output, as_array
from mlprops.engine.verdicts import NotApplicable, require
from mlprops.kinds.shared import kernels
from mlprops.kinds.shared.classifiers import class_numbers, membership
from mlprops.kinds.shared.folds import row_numbers
from mlprops.kinds.shared.linear import intercepts

SINGLE_EPS = float(np.finfo(np.float32).eps)
EASY_ROWS, EASY_STIFFNESS, ROUGH_TOL = 16, 64, 0.01


def dual_rows(value: Any, case: Case) -> Array:
    """A column for each support vector, and one row, or one for each other class or machine."""
    array = as_array(value)
    return array.reshape(1, -1) if array.ndim < 2 else array.reshape(array.shape[:2])


def table_rows(value: Any, case: Case) -> Array:
    """Rows with as many columns as `X`."""
    return as_array(value).reshape(-1, case.X.shape[1])


OUTPUTS = [
    Output("dual_coef_", "model.dual_coef_", parse=dual_rows),
    Output("support_", "model.support_", parse=row_numbers),
    Output("support_vectors_", "model.support_vectors_", parse=table_rows),
    Output("intercept_", "model.intercept_", parse=intercepts),
    Output("coef_", "model.coef_", parse=table_rows),
]


class Machine(NamedTuple):
    name: str
    rows: Array
    t: Array
    low: Array
    high: Array
    epsilon: float


def classifies(fit: Fit) -> bool:
    return "classes_" in fit.outputs


@once
def sides(fit: Fit) -> Array:
    """Machines by sorted classes: 1 for the class that a positive value favours, -1 for rivals."""
    count = membership(fit).shape[1]
    require(count > 1)
    order = np.arange(count)
    if fit.has("classes_"):
        order = class_numbers(fit, "classes_")
        require(len(set(order)) == count)
    marks = np.eye(count)[order]
    if count == 2:
        return np.asarray(marks[1:] - marks[:1])
    if fit.convention("multiclass") == "one-vs-rest":
        return np.asarray(2 * marks - 1)
    sign = 1 if fit.convention("positive") == "first" else -1
    return np.array([sign * (first - second) for first, second in itertools.combinations(marks, 2)])


@once
def machines(fit: Fit) -> list[Machine]:
    C = np.full(len(fit.X), float(fit.param("C")))
    if not classifies(fit):
        return [Machine("", np.arange(len(C)), fit.as_seen(fit.y), -C, C, fit.param("epsilon"))]
    found, labels = [], np.unique(fit.y)
    for marks in sides(fit):
        signs = membership(fit) @ marks
        rows, rivals = np.flatnonzero(signs), ", ".join(map(repr, labels[marks < 0].tolist()))
        name = f", for {labels[marks.argmax()].item()!r} against {rivals}" * (len(labels) > 2)
        bounds = (C * signs)[rows]
        found.append(
            Machine(name, rows, signs[rows], np.minimum(bounds, 0), np.maximum(bounds, 0), 0.0)
        )
    return found


def machine_count(fit: Fit) -> int:
    return len(sides(fit)) if classifies(fit) else 1


@once
def duals(fit: Fit) -> Array:
    """u, as rows by machines."""
    coef, support, count = fit["dual_coef_"], fit["support_"], machine_count(fit)
    coef = coef.T if coef.shape == (len(support), 1) else coef
    rivals = sides(fit).shape[1] - 1 if classifies(fit) else 1
    is_packed = len(coef) == rivals and count == rivals * (rivals + 1) // 2 > 1
    fits = coef.shape[1] == len(support) and (is_packed or len(coef) == count)
    expect.that(fits, f"dual_coef_: got shape {coef.shape} for {len(support)} support vectors")
    if is_packed:
        # libsvm's layout: a vector's column holds only the machines in which its class takes part.
        takes_part = (membership(fit) @ sides(fit).T)[support] != 0
        packed, coef = coef, np.zeros((count, len(support)))
        coef.T[takes_part] = packed.T.ravel()
    U = np.zeros((len(fit.X), count))
    np.add.at(U, support, coef.T)
    return U


def has_duals(fit: Fit) -> bool:
    return fit.has("dual_coef_") and fit.has("support_")


def value_key(fit: Fit) -> str:
    """The method that gives each machine's f(x)."""
    if not classifies(fit):
        return "predict"
    is_paired = sides(fit).shape[1] > 2 and fit.convention("multiclass") == "one-vs-one"
    if is_paired and fit.param("decision_function_shape") != "ovo":
        raise NotApplicable("decision_function_shape='ovo'")
    return "decision_function"


def answered_values(fit: Fit) -> list[tuple[str, Array, Array]]:
    """Each output that holds f(x), with its rows, and its values as rows by machines."""
    found = []
    for key, rows in fit.answered(value_key(fit)):
        values, count = fit[key].reshape(len(rows), -1), machine_count(fit)
        message = f"{key}: got {values.shape[1]} columns, expected {count}"
        expect.that(values.shape[1] == count, message)
        found.append((key, rows, values))
    return found


def intercept(fit: Fit) -> Array:
    b, count = fit["intercept_"], machine_count(fit)
    expect.that(len(b) == count, f"intercept_: got {len(b)} values, expected {count}")
    return np.asarray(b)


@once
def gram(fit: Fit) -> tuple[Array, Array]:
    return kernels.against_training_rows(fit, fit.X)


def kernel(fit: Fit, rows: Array) -> tuple[Array, Array]:
    return gram(fit) if np.array_equal(rows, fit.X) else kernels.against_training_rows(fit, rows)


def expansion(fit: Fit, rows: Array) -> tuple[Array, Array]:
    """Σ u K(xᵢ, x) + b from the target's own u and b, as rows by machines, and its tolerance."""
    (K, size), U, b = kernel(fit, rows), duals(fit), intercept(fit)
    within = fit.rounding(size @ abs(U) + abs(b)) + np.finfo(np.float32).tiny * abs(U).sum(axis=0)
    if fit.param("kernel") == "linear" and (origin := kernels.origin(fit)).any():
        b = b + U.T @ (fit.X - origin) @ origin
        # Whatever Σu misses zero by, w depends that much on the point that was taken for origin.
        within = within + size.max(axis=1, keepdims=True) * abs(U.sum(axis=0))
    return K @ U + b, within


@once
def promised_tol(fit: Fit) -> float:
    """`tol`. A warning voids it, but on an easy problem it excuses only a rough answer.

    SMO solves such a problem in a few dozen steps, and projected gradients in a few hundred.
    """
    if not fit.run.warned:
        return float(fit.param("tol"))
    unit = 1.0 if classifies(fit) else float(fit.y.std())
    is_plain = not fit.case.stress and "max_iter" not in fit.case.params and len(fit.X) <= EASY_ROWS
    if not (is_plain and unit and kernels.stiffness(fit.case, unit) <= EASY_STIFFNESS):
        fit.require_converged()
    return float(max(fit.param("tol"), ROUGH_TOL * unit))


def slack(fit: Fit, machine: Machine, weights: Array) -> float:
    """How far a residual may be from what optimality demands, if no |u| exceeds `weights`.

    That is the solver's tolerance, and the error of a kernel that is kept in single precision, as
    in libsvm.
    """
    K, size = (matrix[np.ix_(machine.rows, machine.rows)] for matrix in gram(fit))
    rounded = fit.rounding(size @ weights + abs(machine.t)) + SINGLE_EPS * abs(K) @ weights
    return float(fit.solver(promised_tol(fit)) + rounded.max())


def allowed(machine: Machine, residuals: Array, within: float) -> tuple[Array, Array]:
    """The least and the greatest u that the KKT conditions allow each row, given its t - f(x)."""
    low, high, epsilon = machine.low, machine.high, machine.epsilon
    least, most = residuals - within, residuals + within
    return (
        np.where(least > epsilon, high, np.where(least > -epsilon, 0, low)),
        np.where(most < -epsilon, low, np.where(most < epsilon, 0, high)),
    )
