"""Draw a counterexample."""

import base64
import io
import itertools
from collections.abc import Mapping
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mlprops.engine.case import Array
from mlprops.reports.counterexample import restore

# Okabe and Ito's colours, which stay distinct with any common colour blindness.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
MARKERS = "os^Dv<"
MOST_POINTS = 2000


def data_uri(counterexample: Mapping[str, Any]) -> str:
    """An SVG image of the inputs before any stress, or "" if there is nothing to draw."""
    case, stress = restore(counterexample)
    inputs = {name: np.atleast_1d(array)[:MOST_POINTS] for name, array in case.inputs.items()}
    first = next(iter(inputs), None)
    if first is None or inputs[first].dtype.kind == "U" or len(inputs[first]) < 2:
        return ""
    with matplotlib.rc_context({"text.parse_math": False, "font.size": 9}):
        figure = Figure(figsize=(4.6, 2.8), layout="constrained")
        axes = figure.subplots()
        (_draw_table if first == "X" else _draw_rows)(axes, inputs)
        if stress and stress.effect not in ("", "own"):
            axes.set_title(f"Shown without {stress}", fontsize=9)
        axes.spines[["top", "right"]].set_visible(False)
        figure.legend(loc="outside right upper", frameon=False)
        image = io.BytesIO()
        figure.savefig(image, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(image.getvalue()).decode()


def _draw_table(axes: Axes, inputs: Mapping[str, Array]) -> None:
    """The first two columns; or a lone column against the row number, so that twins show."""
    X, y = inputs["X"], inputs.get("y")
    has_two = X.shape[1] > 1
    height = X[:, 1] if has_two else np.arange(len(X))
    axes.set(xlabel="column 0", ylabel="column 1" if has_two else "row")
    axes.yaxis.get_major_locator().set_params(integer=not has_two)  # type: ignore[call-arg]
    groups = {"X": np.ones(len(X), bool)}
    if y is not None and len(np.unique(y)) <= len(COLOURS):
        groups = {f"y = {label!r}": y == label for label in np.unique(y).tolist()}
    for (name, rows), colour, marker in zip(groups.items(), COLOURS, MARKERS):
        axes.scatter(X[rows, 0], height[rows], c=colour, marker=marker, label=name, alpha=0.8)
    if (queries := inputs.get("queries")) is not None:
        at = queries[:, 1] if has_two else np.full(len(queries), -1)
        axes.scatter(queries[:, 0], at, c="black", marker="x", label="queries")


def _draw_rows(axes: Axes, inputs: Mapping[str, Array]) -> None:
    styles = itertools.cycle(zip(COLOURS, MARKERS))
    for (name, values), (colour, marker) in zip(inputs.items(), styles):
        first_column = values.reshape(len(values), -1)[:, 0]
        axes.plot(first_column, marker, color=colour, label=name, alpha=0.8)
    axes.set(xlabel="row")
