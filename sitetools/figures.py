"""What a page's `python figure` blocks draw with.

Each panel is a drawing of its own, so that panels wrap on a phone and keep their text legible.
"""

from collections.abc import Callable, Sequence
from typing import Any

import markdown  # type: ignore[import-untyped, unused-ignore]
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from sitetools import svg

MARKERS = "o^sDvP"
_waiting: list[Figure] = []


def panel(
    title: str = "", x: str = "", y: str = "", *, wide: bool = False, **settings: Any
) -> Axes:
    """New axes for the next `figure`. `settings` go to `Axes.set`."""
    drawing = Figure(figsize=(4.4, 2.8) if wide else (3.3, 2.8), layout="constrained")
    _waiting.append(drawing)
    axes = drawing.add_subplot()
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.set(title=title, xlabel=x, ylabel=y, **settings)
    return axes


def points(
    axes: Axes, X: ArrayLike, y: ArrayLike | None = None, names: Sequence[str] = (), **style: Any
) -> None:
    """Two columns, with a colour and a shape for each label 0, 1, ... and grey crosses for -1."""
    X = np.asarray(X)
    y = np.zeros(len(X), int) if y is None else np.asarray(y, int)
    for label in np.unique(y):
        look: dict[str, Any] = {
            "color": "grey" if label < 0 else f"C{label}",
            "marker": "x" if label < 0 else MARKERS[(label + label // 6) % 6],
            "markeredgewidth": float(label < 0),
            "markersize": 5 if len(X) < 300 else 3,
            "alpha": 0.85,
            "label": names[label] if len(names) and label >= 0 else None,
        }
        axes.plot(*X[y == label].T, linestyle="", **look | style)
    if len(names):
        axes.legend()


def regions(axes: Axes, predict: Callable[[Any], ArrayLike]) -> None:
    """Tint the plane by the label 0, 1, ... that `predict` gives. Draw the points first."""
    xs, ys = np.meshgrid(np.linspace(*axes.get_xlim(), 160), np.linspace(*axes.get_ylim(), 160))
    labels = np.reshape(predict(np.column_stack([xs.ravel(), ys.ravel()])), xs.shape)
    for label in np.unique(labels[labels >= 0]):
        inside = (labels == label).astype(float)
        axes.contourf(xs, ys, inside, [0.5, 2], colors=[f"C{int(label)}"], alpha=0.18, zorder=0)


def figure(caption: str) -> str:
    """The panels made since the last figure, as HTML. The caption is Markdown."""
    drawn = "".join(
        f'<div class="panel" style="--inches: {each.get_figwidth()}">{svg.inline(each)}</div>'
        for each in _waiting
    )
    _waiting.clear()
    text = markdown.markdown(
        caption,
        extensions=["pymdownx.arithmatex"],
        extension_configs={"pymdownx.arithmatex": {"generic": True}},
    )
    panels = f'<div class="panels" aria-hidden="true" data-search-exclude>{drawn}</div>'
    return f'<figure class="plot">{panels}<figcaption>{text}</figcaption></figure>'


def stepper(frames: Sequence[str]) -> str:
    """Figures that the reader steps through. Without scripts, they are all shown."""
    return f'<div class="stepper">{"".join(frames)}</div>'
