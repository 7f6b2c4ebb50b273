"""Source listings, cut from the files of mlref."""

import ast
import textwrap

from sitetools import ROOT, markup


def source(module: str, *names: str) -> str:
    """A module without its imports or a one-line docstring, or only the named definitions."""
    path = ROOT / "reference" / "mlref" / f"{module}.py"
    if not path.exists():
        raise ValueError(f"mlref has no module {module}.")
    text = path.read_text(encoding="utf-8")
    lines, tree = text.splitlines(), ast.parse(text)
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    start = imports[-1].end_lineno if imports else 0
    parts = [_definition(tree, lines, name) for name in names] or ["\n".join(lines[start:]).strip()]
    if not names and "\n" in (ast.get_docstring(tree) or ""):
        parts.insert(0, "\n".join(lines[: tree.body[0].end_lineno]))
    return markup.code("\n\n\n".join(parts).strip(), title=f"mlref/{path.name}")


def _definition(tree: ast.Module, lines: list[str], name: str) -> str:
    body = tree.body
    for part in name.split("."):
        defined = {n.name: n for n in body if isinstance(n, ast.ClassDef | ast.FunctionDef)}
        if part not in defined:
            raise ValueError(f"There is no {name} to list.")
        node = defined[part]
        body = node.body
    first = min(each.lineno for each in (node, *node.decorator_list))
    return textwrap.dedent("\n".join(lines[first - 1 : node.end_lineno]))
