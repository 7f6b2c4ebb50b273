"""The invariants that both support vector machines have. `machines` explains the notation."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from mlprops.engine import expect
from mlprops.engine.case import Array
from mlprops.engine.fit import Fit
from mlprops.engine.kind import Kind
from mlprops.engine.run import Scenario
from mlprops.engine.verdicts import NotApplicable, Skip, Violation, require
from mlprops.kinds.shared import kernels, quadratic
from mlprops.kinds.shared.machines import (
    Machine,
    allowed,
    answered_values,
    classifies,
    duals,
    expansion,
    gram,
    has_duals,
    intercept,
    kernel,
    machines,
    slack,
)


def add_to(kind: Kind) -> None:
    kind.invariant(duals_are_feasible)
    kind.invariant(kkt_conditions_hold)
    kind.invariant(value_is_the_kernel_expansion)
    kind.invariant(values_are_optimal)
    kind.invariant(support_vectors_are_training_rows)
    kind.invariant(coef_is_the_weighted_sum)


def dual_tolerance(fit: Fit, u: Array) -> float:
    """An interior-point solver stays a little off the bounds, and drops the weights near zero."""
    return float(fit.solver(fit.param("tol"), abs(u).max()) + fit.iteration(fit.param("C")))


def duals_are_feasible(fit: Fit) -> None:
    """The dual coefficients sum to zero, and none exceeds C. A classifier signs them by class.

    C caps the pull of any one row, and the pulls have to balance because the intercept is free.
    """
    for machine, u in zip(machines(fit), duals(fit).T):
        low, high = np.zeros((2, len(u)))
        low[machine.rows], high[machine.rows] = machine.low, machine.high
        what, within = f"dual coefficient of each row{machine.name}", fit.iteration(fit.param("C"))
        expect.at_least(u, low, within=within, what=what)
        expect.at_most(u, high, within=within, what=what)
        what = f"sum of the dual coefficients{machine.name}"
        expect.close(u.sum(), 0.0, within=dual_tolerance(fit, u), what=what)


def kkt_conditions_hold(fit: Fit) -> None:
    """To within `tol`, a row with no loss has no weight, and one with a loss has the full weight C.

    Only rows on the margin, or on the edge of the tube, may have a weight in between. The problem
    is convex, so these conditions and feasibility prove that the solution is optimal.
    """
    values, rounding = expansion(fit, fit.X)
    for k, machine in enumerate(machines(fit)):
        u, f = duals(fit)[machine.rows, k], values[machine.rows, k]
        within = slack(fit, machine, abs(u)) + rounding[machine.rows, k].max()
        least, most = allowed(machine, machine.t - f, within)
        excess = np.maximum(least - u, u - most)
        i = excess.argmax()
        place = f"y·f(x) = {machine.t[i] * f[i]:.6g}"
        place = place if classifies(fit) else f"y - f(x) = {machine.t[i] - f[i]:.6g}"
        expect.that(
            excess[i] <= dual_tolerance(fit, u),
            f"dual coefficient, of row {machine.rows[i]}{machine.name}: got {u[i]:.6g}, expected "
            f"{np.clip(u[i], least[i], most[i]):.6g} since {place}",
        )


def value_is_the_kernel_expansion(fit: Fit) -> None:
    """f(x) is Σ uᵢ K(xᵢ, x) + b, over the support vectors, with the kernel that was asked for.

    The optimal w is Σ uᵢ φ(xᵢ), and the kernel gives its product with φ(x).
    """
    for key, rows, values in answered_values(fit):
        expected, within = (part.reshape(fit[key].shape) for part in expansion(fit, rows))
        expect.close(values.reshape(fit[key].shape), expected, within=within, what=key)


def values_are_optimal(fit: Fit) -> None:
    """Some dual coefficients that meet the KKT conditions reproduce the values of f(x).

    The values on the training rows settle every coefficient but those on the margin, or on the edge
    of the tube. If no choice of those gives the values back, f is not the optimum. This needs no
    fitted attribute.
    """
    answers = answered_values(fit)[::-1]
    if not answers[0][0].endswith("(X)"):
        raise NotApplicable(f"{answers[0][0]} on the training rows")
    K, size = (np.vstack(parts) for parts in zip(*(kernel(fit, rows) for _, rows, _ in answers)))
    values = np.vstack([part for _, _, part in answers])
    for k, machine in enumerate(machines(fit)):
        f, own = values[:, k], machine.rows
        within = slack(fit, machine, np.maximum(machine.high, -machine.low))
        least, most = allowed(machine, machine.t - f[own], within)
        pull = np.clip(0, least.sum(), most.sum())
        expect.that(
            abs(pull) <= fit.rounding(fit.param("C") * len(own)),
            f"the intercept is too {'low' if pull > 0 else 'high'}{machine.name}: the rows with a "
            f"loss pull it by {abs(pull):.6g} more than the others can balance",
        )
        # An error that is small on the training rows may grow with the kernel, away from them.
        reach = abs(K[:, own]).max(axis=1) / (abs(K[np.ix_(own, own)]).max() or 1)
        error = within * np.maximum(reach, 1) + fit.rounding(
            size[:, own] @ np.maximum(most, -least) + abs(f)
        )
        if not (has_duals(fit) and _is_witness(fit, k, (least, most), f, K, error)):
            _expect_reproducible(machine, K[:, own], f, (least, most), error)


def _is_witness(
    fit: Fit, k: int, box: tuple[Array, Array], f: Array, K: Array, error: Array
) -> bool:
    """Whether the target's own coefficients will do, which saves the search for others."""
    u = duals(fit)[:, k]
    own, misfit = u[machines(fit)[k].rows], f - K @ u
    is_feasible = np.maximum(box[0] - own, own - box[1]).max() <= dual_tolerance(fit, u)
    return bool(is_feasible and (misfit - error).max() <= (misfit + error).min())


def _expect_reproducible(
    machine: Machine, K: Array, f: Array, box: tuple[Array, Array], error: Array
) -> None:
    """Find the nearest Ku + b. What is left of f is a direction in which f may exceed them all."""
    (least, most), ones = box, 1 / error / np.linalg.norm(1 / error)
    A, goal = (K - K[0]) / error[:, None], (f - f[0]) / error
    A, goal = A - np.outer(ones, ones @ A), goal - ones * (ones @ goal)  # Takes out the intercept.
    u, free = least.astype(float), least < most
    if free.any():
        B, rest, total = A[:, free], goal - A[:, ~free] @ u[~free], -u[~free].sum()
        u[free] = quadratic.minimise(B.T @ B, B.T @ rest, least[free], most[free], total)
    left = goal - A @ u
    if left @ goal - quadratic.greatest(left @ A, least, most) > abs(left).sum():
        raise Violation(
            f"no optimal machine has these values{machine.name}: the nearest that meets the KKT "
            f"conditions differs by {abs(left * error).max():.3g}"
        )


def support_vectors_are_training_rows(fit: Fit) -> None:
    """`support_` lists each row that has a weight once, and `support_vectors_` is those rows.

    The other rows could be deleted, and the model would be the same.
    """
    support = fit["support_"]
    expect.that(len(set(support)) == len(support), "support_ lists a row twice")
    if fit.has("support_vectors_"):
        rows = fit.as_seen(fit.X[support])
        within = fit.rounding(abs(fit.X).max(axis=0))
        expect.close(fit["support_vectors_"], rows, within=within, what="support_vectors_")
    if fit.has("dual_coef_"):
        idle = support[~duals(fit)[support].any(axis=1)]
        expect.that(not len(idle), f"support_ lists rows with no weight: {idle[:5].tolist()}")


def coef_is_the_weighted_sum(fit: Fit) -> None:
    """With the linear kernel, `coef_` is Σ uᵢ xᵢ, and f(x) is `coef_` · x + b.

    There φ(x) is x, so the sum over the support vectors can be done once and for all.
    """
    require(fit.param("kernel") == "linear")
    w = fit["coef_"]
    if has_duals(fit):
        X, U = fit.as_seen(fit.X), duals(fit)
        within = np.outer(fit.rounding(abs(U).sum(axis=0)) + abs(U.sum(axis=0)), abs(X).max(axis=0))
        expect.close(w, U.T @ (X - kernels.origin(fit)), within=within, what="coef_")
        return
    for key, rows, values in answered_values(fit):
        b = intercept(fit)
        expect.that(len(w) == len(b), f"coef_: got {len(w)} rows, expected {len(b)}")
        size = fit.param("C") * kernel(fit, rows)[1].sum(axis=1, keepdims=True) + abs(b)
        expect.close(values, rows @ w.T + b, within=fit.rounding(size), what=key)


def optimal_range(fit: Fit, machine: Machine, K: Array, lengths: Array) -> tuple[Array, Array]:
    """The range of f(x) over all the solutions within `tol`, given K(x, X) and K(x, x).

    Take any feasible u with residuals r. The KKT conditions of a solution u + Δ bound the change in
    w: ‖Δw‖² ≤ Σ (Δᵢ rᵢ + tol |Δᵢ|). That bounds how much f(x) - f(xᵢ) can change. And since Σu = 0,
    as many rows must be on or inside the margin, on each side, as can balance the other class.
    """
    own, t = machine.rows, machine.t
    G, K = gram(fit)[0][np.ix_(own, own)], K[:, own]
    u = quadratic.minimise(G, t, machine.low, machine.high)
    require(abs(u.sum()) <= fit.iteration(fit.param("C")))
    r, within = t - G @ u, slack(fit, machine, machine.high - machine.low)
    about = r - r[:, None]  # Any intercept gives a bound, so each row's is tried.
    room = (machine.low - u, machine.high - u)
    by_box = np.maximum(*(d * about + within * abs(d) for d in room)).sum(axis=1)
    # Under a large C the weights stay far inside their box: Σ|u| is at most twice the objective.
    objective = u @ G @ u / 2 + fit.param("C") * np.maximum(t * about, 0).sum(axis=1).min()
    weight = 2 * objective / (1 - within) + abs(u).sum() if within < 1 else np.inf
    by_weight = np.maximum(*(d * about for d in room)).sum(axis=1) + within * weight
    moved = np.sqrt(abs(min(by_box.min(), by_weight.min())))
    drift = moved * np.sqrt(abs(lengths[:, None] + G.diagonal() - 2 * K)) + within
    least = np.sort(r - drift, axis=1)[:, (t > 0).sum() - 1]
    most = np.sort(r + drift, axis=1)[:, -(t < 0).sum()]
    return K @ u + least, K @ u + most


def value_tolerance(fit: Fit, rows: Array) -> Array:
    """A column: the rounding of f(x) on these rows, whatever the weights are."""
    size = kernel(fit, rows)[1].sum(axis=1, keepdims=True) + gram(fit)[1].sum(axis=1).max()
    return np.asarray(fit.rounding(fit.param("C") * size + abs(machines(fit)[0].t).max()))


def expect_in_any_form(invariant: Callable[[Fit], None], fit: Fit) -> None:
    """What holds for C-ordered floats holds for integers, or in another layout."""
    if fit.case.seed % 3:
        layout = ("np.asfortranarray({})", "np.repeat({}, 2, axis=-1)[..., ::2]")
        steps = [f"{n} = {layout[fit.case.seed % 2].format(n)}" for n in fit.case.inputs]
        plain, other = fit, fit.again(Scenario([*steps, "$setup"]))
    else:
        whole = {n: np.round(a) for n, a in fit.case.inputs.items() if a.dtype.kind == "f"}
        plain, other = fit.again(**whole), fit.again(**{n: a.astype(int) for n, a in whole.items()})
    try:
        invariant(other)
    except Violation:
        try:
            invariant(plain)
        except Violation:
            raise Skip from None  # The form is not to blame.
        raise
