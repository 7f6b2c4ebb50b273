"""Draw a fitted decision tree as boxes and branches."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from matplotlib.axes import Axes

from sitetools.figures import MARKERS


def tree(axes: Axes, nodes: Any, columns: Sequence[str], depth: int) -> None:
    """`nodes` is a classifier's `tree_`. There is room for `depth` levels of splits."""
    _subtree(axes, nodes, columns, 0, 0, count())
    axes.set_ylim(depth + 0.3, -0.5)
    axes.margins(x=0.08)
    axes.set_axis_off()


def _subtree(
    axes: Axes, nodes: Any, columns: Sequence[str], node: int, level: int, places: Iterator[int]
) -> float:
    """Leaves take the next free place, and a split sits between its children. Returns its place."""
    if nodes.children_left[node] < 0:
        place, label = float(next(places)), nodes.value[node].argmax()
        axes.plot(place, level, MARKERS[label], color=f"C{label}", markersize=9, zorder=3)
        return place
    left, right = (
        _subtree(axes, nodes, columns, children[node], level + 1, places)
        for children in (nodes.children_left, nodes.children_right)
    )
    place = (left + right) / 2
    axes.plot([left, place, right], [level + 1, level, level + 1], color="grey", linewidth=1)
    question = f"{columns[nodes.feature[node]]}\n≤ {nodes.threshold[node]:.3g}"
    box = {"boxstyle": "round", "facecolor": "white", "edgecolor": "grey"}
    axes.text(place, level, question, ha="center", va="center", fontsize=8, bbox=box)
    return place
