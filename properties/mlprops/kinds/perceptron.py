"""The perceptron: a linear classifier that learns from its mistakes."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Case, Input
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute, method
from mlprops.engine.verdicts import require
from mlprops.kinds.shared import classifiers, contract, linear, tables
from mlprops.kinds.shared.classifiers import membership
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.recipes import MEDIUM

# What the bound allows for in a target that does not say: the least usual rate, and a start of
# standard normal weights, whose length exceeds its root mean square by 8 with a chance under 1e-13.
LEAST_RATE = 0.01
START_EXCESS = 8
MOST_STEPS = 100_000
"""Rows times epochs: what a plain Python loop that never stops early does in a moment."""

perceptron = Kind(
    "perceptron",
    sklearn="sklearn.linear_model:Perceptron",
    inputs=[
        tables.TABLE,
        tables.LABELS,
        Input("coef_init", ("one", "columns"), optional=True),
        Input("intercept_init", ("one",), optional=True),
        tables.QUERIES,
    ],
    outputs=[
        *method("predict", labels=True),
        *linear.OUTPUTS,
        classifiers.CLASSES,
        attribute("errors_", "epochs"),
        attribute("n_iter_"),
    ],
    parameters=[
        Parameter("eta0", 1.0, (1.0, 0.5, 0.1, 2.0)),
        Parameter("max_iter", 1000),
        Parameter("tol", None, absent=[None]),
        Parameter("fit_intercept", True, (True, True, False), absent=[True, False]),
        Parameter("shuffle", True, (True, False)),
        tables.RANDOM_STATE,
    ],
    conventions=[
        Convention(
            "step", "inferred", ("1", "2", "0.5"), "An update adds this times `eta0` times y·x."
        )
    ],
    flaws=classifiers.FLAWS_WITH_LABELS,
    max_rows=300,
)
perceptron.degenerate(tables.is_degenerate)


@perceptron.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    if recipe.table or recipe.flaw not in ("", "far queries") or draw(strategies.sometimes(3)):
        X = draw(strategies.tables(recipe))
        y = draw(strategies.labels(X, recipe))
    else:
        X, y = draw(strategies.separable(recipe))
    case = {"X": X, "y": y, "queries": draw(strategies.queries(X, recipe))}
    if len(np.unique(y)) == 2 and draw(strategies.sometimes(3)):
        start = draw(strategies.generators()).integers(-40, 41, X.shape[1] + 1) / 32
        case["coef_init"] = start[None, 1:]
        case["intercept_init"] = start[:1] * recipe.params["fit_intercept"]
    # Enough for the least rate where that is cheap, since the target may not take `eta0`.
    needs = [
        epochs_needed(Case(case), recipe.params["fit_intercept"], rate)
        for rate in (LEAST_RATE, recipe.params["eta0"])
    ]
    enough = [int(need) + 1 for need in needs if need * len(X) < MOST_STEPS]
    few = draw(st.integers(1, 8))
    return case | {"max_iter": enough[0] if enough and not draw(strategies.sometimes(5)) else few}


def with_intercept(X: Array, fit_intercept: bool) -> Array:
    return np.column_stack([X, np.full(len(X), float(fit_intercept))])


def margin(points: Array) -> float:
    """A margin by which some plane through the origin has all the points on one side.

    Gilbert's algorithm walks towards the nearest point of their hull. Any direction that it passes
    gives a true margin, so stopping early only loosens the bound.
    """
    w, best = points.mean(axis=0), 0.0
    for _ in range(30):
        heights = points @ w
        length = np.sqrt(w @ w)
        best = max(best, heights.min() / length) if length else best
        if best >= 0.8 * length:
            break
        away = w - points[heights.argmin()]
        w = w - min(1, (w @ away) / (away @ away)) * away
    return float(best)


def epochs_needed(case: Case, fit_intercept: bool, rate: float) -> float:
    """Novikoff's bound on the mistakes; every epoch but the last makes at least one."""
    points, classes = with_intercept(case.X, fit_intercept), np.unique(case.y)
    radius = np.linalg.norm(points, axis=1).max()
    signs = [np.where(case.y == label, 1.0, -1.0) for label in classes[len(classes) == 2 :]]
    gamma = min(margin(sign[:, None] * points) for sign in signs)
    if len(classes) < 2 or gamma <= 0:
        return np.inf
    start = np.sqrt(points.shape[1]) + START_EXCESS
    if "coef_init" in case.inputs:
        start += np.linalg.norm(case.coef_init)
    # One joint update for all the classes, in place of one against the rest, costs this factor.
    return float(len(classes) / 2 * ((radius / gamma) ** 2 + 2 * start / (rate * gamma)) + 1)


def must_converge(fit: Fit) -> bool:
    rate = fit.case.params.get("eta0", LEAST_RATE)
    needed = epochs_needed(fit.case, fit.param("fit_intercept"), rate)
    return bool(fit.param("tol") is None and fit.param("max_iter") >= needed)


@perceptron.invariant(groups=("definition", "edge-cases"))
def converges_on_separable_data(fit: Fit) -> None:
    """Given enough epochs, it classifies separable training data without a mistake.

    Each update brings the weights nearer a separator by the margin γ, and lengthens them by at
    most the radius R, so there are at most (R/γ)² of them, and 2‖w₀‖/(ηγ) more for the start.
    """
    require(must_converge(fit))
    expect.equal(fit["predict(X)"], fit.y, what="predict(X)")


@perceptron.invariant(groups=("definition",))
def learns_from_every_row(fit: Fit) -> None:
    """A row that only its own update can put right is classified correctly, wherever it stands.

    Give it a column to itself, and the wrong side in the other. The table is still separable, so
    the theorem holds for it too.
    """
    rows, classes = len(fit.X), np.unique(fit.y)
    require(rows > MEDIUM.rows[0] and len(classes) > 1 and fit.param("tol") is None)
    side = np.arange(rows) % 2
    X = np.column_stack([2.0 * side - 1, np.zeros(rows)])
    lone = [-1, -1, 0, fit.case.seed % rows][fit.case.seed % 4]
    X[lone] = [-X[lone, 0], 2]
    inputs = {"X": X, "y": classes[side], "queries": X[:1]}
    rate = fit.case.params.get("eta0", LEAST_RATE)
    epochs = int(epochs_needed(Case(inputs), fit.param("fit_intercept"), rate)) + 1
    require(epochs * rows < 2 * MOST_STEPS)
    derived = fit.again(**inputs, coef_init=None, intercept_init=None, max_iter=epochs)
    expect.equal(derived["predict(X)"], inputs["y"], what="predict(X)")


@perceptron.invariant(groups=("definition",))
def follows_the_update_rule(fit: Fit) -> None:
    """From a given start, with the rows in order, each mistake adds η·y·x and nothing else does.

    That leaves no choice, unless a score is exactly zero.
    """
    fit.require_inputs("coef_init", "intercept_init")
    require(membership(fit).shape[1] == 2 and not fit.param("shuffle") and fit.param("tol") is None)
    signs = 2 * membership(fit)[:, 1] - 1
    points = signs[:, None] * with_intercept(fit.X, fit.param("fit_intercept"))
    step = float(fit.convention("step")) * fit.param("eta0")
    w, errors = np.append(fit.coef_init, fit.intercept_init), [1]
    require(fit.param("fit_intercept") or not w[-1])
    size = abs(w).sum() + step * abs(points).sum(axis=1).max()
    while errors[-1] and len(errors) <= fit.param("max_iter"):
        errors.append(0)
        for point in points:
            require(abs(w @ point) > fit.rounding(size * abs(point).sum()))
            if w @ point < 0:
                w, errors[-1] = w + step * point, errors[-1] + 1
    within = fit.rounding(size, terms=sum(errors))
    expect.close(linear.weights(fit)[0], w, within=within, what="weights, then intercept")
    if fit.has("errors_"):
        epochs = min(len(fit["errors_"]), len(errors) - 1)
        expect.equal(fit["errors_"][:epochs], errors[1 : epochs + 1], what="errors_")


@perceptron.invariant(groups=("definition", "edge-cases"))
def stops_within_max_iter(fit: Fit) -> None:
    """It makes at most `max_iter` passes, even on data that is not separable.

    There the mistakes never end, so nothing else would stop it.
    """
    for key in fit.exposed("n_iter_", "errors_"):
        epochs = len(fit[key]) if key == "errors_" else fit[key]
        expect.at_most(epochs, fit.param("max_iter"), what=f"epochs in {key}")


@perceptron.invariant(groups=("definition",), costly=True)
def learning_rate_matters(fit: Fit) -> None:
    """Another `eta0` gives other weights, for these labels or for the opposite ones.

    No start separates both, so one of them takes updates, and their size is the rate.
    """
    classes = np.unique(fit.y)
    require(len(classes) == 2 and must_converge(fit))
    rate = fit.param("eta0") * 2.718
    for y in (fit.y, classes[membership(fit)[:, 0].astype(int)]):
        weights = [linear.weights(fit.again(y=y, eta0=eta0)) for eta0 in (fit.param("eta0"), rate)]
        if not np.array_equal(weights[0], weights[1]):
            return expect.reached()
    return expect.that(False, f"eta0={rate:g} gives the very same weights")


perceptron.unique("decision_function", given_the_model=True)(linear.query_score_tolerance)
perceptron.unique("predict", given_the_model=True)(linear.prediction_tolerance)
perceptron.invariant(linear.score_is_affine)
perceptron.invariant(linear.predicts_the_best_score)
perceptron.invariant(groups=("definition",))(linear.intercept_only_if_asked)
perceptron.invariant(groups=("definition",), costly=True)(linear.boundary_is_flat)
classifiers.add_to(perceptron)
contract.add_to(perceptron)
