"""The perceptron: a linear classifier that learns from its mistakes."""

from __future__ import annotations

from typing import Any

import numpy as np
from hypothesis import strategies as st

from mlprops import strategies
from mlprops.engine import expect
from mlprops.engine.case import Array, Input
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Convention, Kind, Parameter
from mlprops.engine.outputs import attribute, method
from mlprops.engine.verdicts import Skip, require
from mlprops.kinds.shared import classifiers, contract, linear, tables
from mlprops.kinds.shared.classifiers import expect_among, membership
from mlprops.kinds.shared.novikoff import enough_epochs, expect_lone_row_learnt, with_intercept
from mlprops.strategies import Draw, Recipe
from mlprops.strategies.recipes import MEDIUM, SMALL

LATTICE_STEP = 1.0371
"""Not a round number, so that no score is zero but for rounding."""
NOISY_TABLES = 8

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
        Parameter("eta0", 1.0, (1.0, 0.5, 0.1, 2.0, 0.375, 12.0, 2.0**-7, 2.0**-7)),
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


def lattice(draw: Draw) -> tuple[Array, Array]:
    """A few rows on a line, cut off-centre: the intercept does the work, and updates cancel."""
    rng = draw(strategies.generators())
    cut = rng.integers(2)
    x = rng.permutation(np.append([cut, cut + 1], rng.integers(-1, 3, rng.integers(1, 4))))
    return LATTICE_STEP * x[:, None], draw(strategies.named((x > cut) ^ rng.integers(2)))


@perceptron.cases
def cases(draw: Draw, recipe: Recipe) -> dict[str, Any]:
    if recipe.table or recipe.flaw not in ("", "far queries") or draw(strategies.sometimes(3)):
        X = draw(strategies.tables(recipe))
        y = draw(strategies.labels(X, recipe))
    elif recipe.size.rows <= SMALL.rows and not recipe.stressed and draw(st.booleans()):
        X, y = lattice(draw)
    else:
        X, y = draw(strategies.separable(recipe))
        if not recipe.params["fit_intercept"] and draw(st.booleans()):
            # That keeps rows on their side of a plane through the origin, but not of one beside it.
            X[::2] /= 8
    case: dict[str, Any] = {"X": X, "y": y, "queries": draw(strategies.queries(X, recipe))}
    if len(np.unique(y)) == 2 and draw(strategies.sometimes(3)):
        start = draw(strategies.generators()).integers(-400, 401, X.shape[1] + 1) / 256
        case["coef_init"] = start[None, 1:]
        case["intercept_init"] = start[:1] * recipe.params["fit_intercept"]
        case["shuffle"] = draw(strategies.sometimes(5))  # In order, every update can be followed.
        case["tol"] = 1e-3 if draw(strategies.sometimes(5)) else None
    # Few epochs keep the reruns quick. The invariants of convergence ask for as many as it takes.
    return case | {"max_iter": draw(st.integers(1, 16 if len(X) <= SMALL.rows[1] else 4))}


def must_converge(fit: Fit) -> bool:
    """Whether the data is separable, and `max_iter` covers Novikoff's bound."""
    try:
        return bool(enough_epochs(fit) == fit.param("max_iter"))
    except Skip:
        return False


@perceptron.invariant(groups=("definition", "edge-cases"))
def converges_on_separable_data(fit: Fit) -> None:
    """Given enough epochs, it classifies separable training data without a mistake.

    Each update brings the weights nearer a separator by the margin γ, and lengthens them by at
    most the radius R, so there are at most (R/γ)² of them, and 2‖w₀‖/(ηγ) more for the start.
    """
    patient = fit if must_converge(fit) else fit.again(max_iter=enough_epochs(fit))
    expect.equal(patient["predict(X)"], fit.y, what="predict(X)")


@perceptron.invariant(groups=("definition",))
def learns_from_every_row(fit: Fit) -> None:
    """A row that only its own updates can put right is classified correctly, wherever it stands.

    Put it among another class, and give it a column to itself. The table is still separable, so
    the theorem holds for it too.
    """
    require(len(fit.X) > MEDIUM.rows[0])
    rows = min(len(fit.X), 300) * (1 + fit.case.seed % 3) + fit.case.seed % 7
    lone = [rows - 1, rows - 1, 0, fit.case.seed % rows][fit.case.seed % 4]
    expect_lone_row_learnt(fit, rows, lone, step=0.53, most_classes=4)


@perceptron.invariant(groups=("definition",), costly=True)
def outlasts_a_narrow_margin(fit: Fit) -> None:
    """It goes on for as long as it makes mistakes, even if that is a thousand epochs.

    Two rows of different classes a step δ apart take 1/δ² epochs, in which the count of mistakes
    never falls. Without `tol`, only `max_iter` may cut that short.
    """
    width = (9.1, 19.1, 33.1)[fit.case.seed % 3]
    expect_lone_row_learnt(fit, rows=3, lone=fit.case.seed % 2, step=1 / width, most_classes=2)


def by_the_rule(fit: Fit) -> tuple[Array, list[int], float]:
    """The weights after each epoch, the mistakes in each, and the weights' tolerance."""
    signs = 2 * membership(fit)[:, 1] - 1
    points = signs[:, None] * with_intercept(fit.X, fit.param("fit_intercept"))
    step = float(fit.convention("step")) * fit.param("eta0")
    w, history, errors = np.append(fit.coef_init, fit.intercept_init), [], [1]
    require(fit.param("fit_intercept") or not w[-1])
    size = abs(w).sum() + step * abs(points).sum(axis=1).max()
    blurs = fit.rounding(size * abs(points).sum(axis=1))
    while errors[-1] and len(errors) <= fit.param("max_iter"):
        errors.append(0)
        for point, blur in zip(points, blurs):
            require(abs(w @ point) > blur)
            if w @ point < 0:
                w, errors[-1] = w + step * point, errors[-1] + 1
        history.append(w)
    return np.array(history), errors[1:], fit.rounding(size, terms=sum(errors))


@perceptron.invariant(groups=("definition",))
def follows_the_update_rule(fit: Fit) -> None:
    """From a given start, with the rows in order, each mistake adds η·y·x and nothing else does.

    That leaves no choice, unless a score is exactly zero. A `tol` may end it after any epoch.
    """
    fit.require_inputs("coef_init", "intercept_init")
    require(membership(fit).shape[1] == 2 and not fit.param("shuffle"))
    history, errors, within = by_the_rule(fit)
    ends = history[-1:] if fit.param("tol") is None else history
    if fit.has("errors_"):
        epochs = min(len(fit["errors_"]), len(errors))
        expect.equal(fit["errors_"][:epochs], errors[:epochs], what="errors_")
    if len(ends) == 1 and fit.has("n_iter_"):
        expect.at_least(fit["n_iter_"], np.count_nonzero(errors), what="n_iter_")
    if fit.has("coef_"):
        got = linear.weights(fit)[0]
        nearest = ends[abs(ends - got).max(axis=1).argmin()]
        return expect.close(got, nearest, within=within, what="weights, then intercept")
    for key, rows in fit.answered("predict"):
        points = with_intercept(rows, True)
        scores, blur = points @ ends.T, within * abs(points).sum(axis=1)
        allowed = np.column_stack([scores.min(axis=1) <= blur, scores.max(axis=1) >= -blur])
        expect_among(fit, key, allowed, "by the update rule")
    return None


@perceptron.invariant(groups=("definition",), costly=True)
def order_is_shuffled(fit: Fit) -> None:
    """Shuffling, and its seed, change what is learnt from labels that are pure noise.

    There the last few updates decide the weights. Two orders seldom end on the same labels for all
    the rows, and never do so on one table after another.
    """
    require(fit.param("shuffle") and len(np.unique(fit.y)) > 1)
    rng = np.random.default_rng(fit.case.seed)
    change: dict[str, Any] = {"shuffle": False}
    if fit.case.seed % 2 and fit.takes("random_state"):
        change = {"random_state": (fit.param("random_state") or 0) + 1}
    for _ in range(NOISY_TABLES):
        X, y = 64 * rng.normal(size=(48, 8)), np.unique(fit.y)[np.arange(48) % 2]
        one = fit.again(X=X, y=y, queries=X[:1], coef_init=None, intercept_init=None)
        if not np.array_equal(one["predict(X)"], one.again(**change)["predict(X)"]):
            return expect.reached()
    return expect.that(False, f"{next(iter(change))} changes no prediction")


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
    require(len(classes) == 2)
    rates, epochs = (fit.param("eta0"), fit.param("eta0") * 2.718), enough_epochs(fit)
    for y in (fit.y, classes[membership(fit)[:, 0].astype(int)]):
        weights = [linear.weights(fit.again(y=y, eta0=eta0, max_iter=epochs)) for eta0 in rates]
        if not np.array_equal(weights[0], weights[1]):
            return expect.reached()
    return expect.that(False, f"eta0={rates[1]:g} gives the very same weights")


perceptron.unique("decision_function", given_the_model=True)(linear.query_score_tolerance)
perceptron.unique("predict", given_the_model=True)(linear.prediction_tolerance)
perceptron.invariant(linear.score_is_affine)
perceptron.invariant(linear.predicts_the_best_score)
perceptron.invariant(groups=("definition",))(linear.intercept_only_if_asked)
perceptron.invariant(groups=("definition",), costly=True)(linear.boundary_is_flat)
classifiers.add_to(perceptron)
contract.add_to(perceptron)
