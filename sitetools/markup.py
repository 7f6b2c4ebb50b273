"""Small pieces of HTML and Markdown."""

import html
import re
from collections.abc import Iterable, Sequence


def prose(text: str) -> str:
    """A docstring as HTML. Only backticks are markup: its bars and stars are mathematics."""
    return re.sub(r"`([^`]+)`", lambda match: f"<code>{match[1]}</code>", html.escape(text))


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A table of HTML cells, whose rows stack on a narrow screen."""
    head = "".join(f"<th>{cell}</th>" for cell in heads)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<table class="facts"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'


def code(text: str, language: str = "python", title: str = "") -> str:
    options = f' title="{title}"' if title else ""
    return f"```{language}{options}\n{text}\n```"


def folded(style: str, summary: str, *blocks: str) -> str:
    """Blocks of Markdown that open on a click. The summary is HTML."""
    opening = f'<details class="{style}" markdown="1"><summary>{summary}</summary>'
    return "\n\n".join([opening, *blocks, "</details>"])
