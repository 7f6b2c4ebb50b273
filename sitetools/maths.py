"""Turn the LaTeX that arithmatex has marked into MathML, so that no script has to."""

import html
import re

from latex2mathml.converter import convert

MARKED = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>([.,:;)]*)', re.DOTALL)
BAR_OR_SLASH = re.compile(r'<mo(?: (?:fence|stretchy)="false")*>(&#x0007C;|&#x02016;|&#x0002F;|\|)')
FUNCTION = re.compile(r"<mi>(log|ln|exp|sin|cos|tanh)</mi>")
RELATION = re.compile(r"<mi>(:|&#x0007E;)</mi>")
SIGN = re.compile(r"(<mo>(?:&#x0003D;|&#x0002C;)</mo><mo)(>(?:&#x02212;|&#x0002B;))")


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
    # MathML would stretch these and space them as operators between two terms. TeX does neither.
    converted = BAR_OR_SLASH.sub(r'<mo stretchy="false" lspace="0" rspace="0">\1', converted)
    converted = FUNCTION.sub(r'<mo lspace="0.17em" rspace="0.17em">\1</mo>', converted)
    converted = RELATION.sub(r'<mo lspace="0.28em" rspace="0.28em">\1</mo>', converted)
    # Stretched over one letter, a macron shrinks to a dot.
    converted = converted.replace('<mo stretchy="true">&#x000AF;', '<mo stretchy="false">&#x0203E;')
    return SIGN.sub(r'\1 form="prefix"\2', converted)


def render(page: str) -> str:
    def replace(match: re.Match[str]) -> str:
        tag, formula = match[1], mathml(html.unescape(match[2]).strip(), block=match[1] == "div")
        # The punctuation goes inside, so that it cannot wrap onto a line of its own.
        return f'<{tag} class="maths" data-search-exclude>{formula}{match[3]}</{tag}>'

    return MARKED.sub(replace, page)
