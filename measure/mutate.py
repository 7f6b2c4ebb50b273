"""Make mutants of the references, with mutmut's operators."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import libcst
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

import mlref

REFERENCES = Path(mlref.__file__).parent
# A mangled string, or None for a value, all but always crashes. Counting those would flatter us.
CRUDE = ("string.wrap", "string.lower", "string.upper", "assignment")


class Mutant(NamedTuple):
    module: str
    function: int
    """The first line of the function that it is in."""
    change: str
    """The module, the function and the new line. It outlasts edits elsewhere in the file."""
    code: str


def mutants(module: str) -> Iterator[Mutant]:
    """Every mutant of the code that computes an answer. Checks of bad input are left alone, since
    the checker gives none."""
    code = (REFERENCES / f"{module}.py").read_text()
    lines, functions = code.splitlines(keepends=True), _computing_lines(ast.parse(code))
    starts = [sum(map(len, lines[:number])) for number in range(len(lines) + 1)]
    wrapper = MetadataWrapper(libcst.parse_module(code))
    seen = {ast.dump(ast.parse(code))}
    repeats: Counter[str] = Counter()
    for node, span in wrapper.resolve(PositionProvider).items():
        if span.start.line not in functions:
            continue
        start, end = (starts[at.line - 1] + at.column for at in (span.start, span.end))
        for sort, label, operator in mutation_operators:
            for changed in operator(node) if isinstance(node, sort) and label not in CRUDE else ():
                text = wrapper.module.code_for_node(changed)
                mutated = code[:start] + text + code[end:]
                adds_none = text.count("None") > code[start:end].count("None")
                if adds_none and label == "argument.removal":
                    continue
                try:
                    shape = ast.dump(ast.parse(mutated))
                except SyntaxError:
                    continue
                if shape not in seen:
                    seen.add(shape)
                    first = starts[span.start.line - 1]
                    after = mutated[first : mutated.index("\n", start + len(text))]
                    name, line = functions[span.start.line]
                    change = f"{module}.{name}: {' '.join(after.split())}"
                    repeats[change] += 1
                    count = f" (#{repeats[change]})" if repeats[change] > 1 else ""
                    yield Mutant(module, line, change + count, mutated)


def _computing_lines(tree: ast.Module) -> dict[int, tuple[str, int]]:
    """The lines of functions that are not about bad input, each with the name and first line of
    its function."""
    lines: dict[int, tuple[str, int]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            first = min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)])
            body = range(node.body[0].lineno, (node.end_lineno or 0) + 1)
            lines |= dict.fromkeys(body, (node.name, first))
    for node in ast.walk(tree):
        if isinstance(node, ast.stmt) and _guards_input(node):
            for line in range(node.lineno, (node.end_lineno or 0) + 1):
                lines.pop(line, None)
    return lines


def _guards_input(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return not node.orelse and _guards_input(node.body[-1])
    if isinstance(node, ast.FunctionDef):
        return "check" in node.name
    is_check = isinstance(node, ast.Expr) and re.match(r"[\w.]*(check|warn)", ast.unparse(node))
    return isinstance(node, ast.Raise) or bool(is_check)


def write_package(mutant: Mutant, package: Path) -> None:
    """A copy of mlref with one module mutated, under another name so that it imports afresh."""
    package.mkdir()
    for path in REFERENCES.glob("*.py"):
        code = mutant.code if path.stem == mutant.module else path.read_text()
        code = "" if path.stem == "__init__" else code.replace("from mlref", f"from {package.name}")
        (package / path.name).write_text(code)
