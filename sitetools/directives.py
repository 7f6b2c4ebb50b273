"""Lines such as `{{ invariants }}`, which stand for Markdown generated from the code.

`{{ source MODULE [NAME...] }}` lists part of mlref, and `{{ catalogue }}` every algorithm. Those in
`OF_A_KIND` describe the kind that the page is named for, or another: `{{ invariants kmeans }}`.
"""

import re
import textwrap
from collections.abc import Callable
from typing import NamedTuple

from mlprops import kinds
from mlprops.engine.kind import Kind
from sitetools import evidence, facts, listings, nav

# A code block is matched too, so that a directive inside one is passed over.
DIRECTIVE = re.compile(r"^ *(`{3,})(?s:.*?)^ *\1$|^( *)\{\{ (\w.*) \}\}$", re.MULTILINE)
OF_A_KIND: dict[str, Callable[[Kind], str]] = {
    "invariants": facts.invariants,
    "conventions": facts.conventions,
    "mistakes": evidence.faults,
    "findings": evidence.findings,
    "check": facts.check,
}


class Context(NamedTuple):
    page: str
    sections: nav.Lists
    is_preview: bool


def _generate(context: Context, name: str, *arguments: str) -> str:
    if name == "source" and arguments:
        return listings.source(*arguments)
    if name == "catalogue":
        return facts.catalogue(context.sections)
    if name not in OF_A_KIND:
        raise ValueError(f"Unknown directive {name}.\n\n{__doc__}")
    try:
        return OF_A_KIND[name](kinds.load(arguments[0] if arguments else context.page))
    except evidence.OutOfDateError as error:
        if context.is_preview:
            return f"*{error}*"
        raise


def expand(markdown: str, context: Context) -> str:
    def replace(match: re.Match[str]) -> str:
        if match[1]:
            return match[0]
        return textwrap.indent(_generate(context, *match[3].split()), match[2])

    return DIRECTIVE.sub(replace, markdown)
