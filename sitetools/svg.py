"""A Matplotlib figure as compact inline SVG, whose black and white follow the page's theme."""

import io
import itertools
import re
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure

# Okabe and Ito's palette: blue, orange, green, pink, sky blue, vermilion.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
THEMED = {
    "#000000": "currentColor",
    "#ffffff": "var(--md-default-bg-color)",
    COLOURS[0]: "var(--plot-blue)",
}
STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "font.size": 9,
    "image.cmap": "cividis",
    "legend.edgecolor": "none",
    "legend.fontsize": 8.5,
    "legend.handletextpad": 0.4,
    "lines.markersize": 4,
    "svg.fonttype": "none",
    "svg.hashsalt": "mlprops",
}
mpl.rcParams.update(STYLE)

_numbers = itertools.count()


def inline(figure: Figure) -> str:
    buffer = io.StringIO()
    figure.savefig(buffer, format="svg", transparent=True)
    text = buffer.getvalue()
    text = text[text.index("<svg") :]
    text = re.sub(r"<metadata>.*?</metadata>|<style.*?</style>|<!--.*?-->", "", text, flags=re.S)
    text = re.sub(r'(?<=<g) id="[^"]*"| (?:width|height)="[\d.]+pt"', "", text)
    text = re.sub(r"font-family: [^;\"]*;?", "", text)
    # Ids are shared by the whole page, and a hidden frame must not own one that another uses.
    text = re.sub(r'( id="|href="#|url\(#)', rf"\1f{next(_numbers)}", text)
    text = re.sub(r' (?:d|x|y)="[^"]*"', lambda m: re.sub(r"(\.\d\d)\d+", r"\1", m[0]), text)
    for colour, themed in THEMED.items():
        text = text.replace(colour, themed)
    return re.sub(r">\s+<", "><", " ".join(text.split()))
