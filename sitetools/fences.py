"""Three short names for code blocks that markdown-exec runs. A page's blocks share their names.

`python example` shows the code and what it prints. `python figure` shows the HTML that it prints,
with the code folded away. `python check` shows nothing: it asserts what the prose claims.
"""

import re
import textwrap

FENCE = re.compile(r"^(`{3,})([^\n]*)\n(.*?)^\1$", re.MULTILINE | re.DOTALL)


def expand(markdown: str, session: str) -> str:
    def replace(match: re.Match[str]) -> str:
        code, run = match[3], f'```python exec="on" session="{session}"'
        if match[2] == "python example":
            result = ' result="text"' if "print(" in code else ""
            return f'{run} source="above"{result}\n{code}```'
        if match[2] == "python figure":
            listing = textwrap.indent(f"```python\n{code}```", "    ")
            return f'{run} html="on"\n{code}```\n\n??? drawing "Code for this figure"\n\n{listing}'
        return f"{run}\n{code}```" if match[2] == "python check" else match[0]

    return FENCE.sub(replace, markdown)
