"""Turn the LaTeX that arithmatex has marked into MathML, so that no script has to."""

import html
import re

from latex2mathml.converter import convert

MARKED = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.DOTALL)


def mathml(latex: str, *, block: bool = False) -> str:
    """Raises ValueError for what latex2mathml would pass through as it was typed."""
    if r"\begin{aligned}" in latex:
        raise ValueError(f"Write align* in place of aligned: {latex}")
    try:
        converted = convert(latex, display="block" if block else "inline")
    except Exception as error:  # Its errors share no base class.
        raise ValueError(f"Cannot read the formula ({type(error).__name__}): {latex}") from error
    if unknown := re.search(r"\\[A-Za-z]+", converted):
        raise ValueError(f"Unknown command {unknown[0]} in the formula: {latex}")
    # In TeX a bracket grows only after \left or \right. In MathML it grows unless told not to.
    return re.sub(r"<mo>(&#x0007C;|&#x02016;|&#x0002F;)", r'<mo stretchy="false">\1', converted)


def render(page: str) -> str:
    def replace(match: re.Match[str]) -> str:
        tag, formula = match[1], mathml(html.unescape(match[2]).strip(), block=match[1] == "div")
        return f'<{tag} class="maths" data-search-exclude>{formula}</{tag}>'

    return MARKED.sub(replace, page)
