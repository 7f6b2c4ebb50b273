"""Copy the source of an invariant, and of just what it uses, into a standalone script."""

import ast
import functools
import importlib.util
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

KEPT_DECORATORS = ("once", "dataclass", "property", "functools")
SCRIPT_NAMES = (
    "target",
    "inputs",
    "runs",
    "outputs",
    "cases",
    "checker",
    "command",
    "child",
    "said",
)


@functools.cache
def _top_level(file: str) -> dict[str, str]:
    """The code of the statement that binds each global name of a module."""
    text = Path(file).read_text(encoding="utf-8")
    lines, names = text.splitlines(), {}
    for node in ast.parse(text).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in list(node.names):
                node.names = [alias]
                names[alias.asname or alias.name.partition(".")[0]] = ast.unparse(node)
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            start = min(part.lineno for part in [node, *node.decorator_list])
            names[node.name] = "\n".join(lines[start - 1 : node.end_lineno])
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names |= dict.fromkeys(_bound(node), ast.unparse(node))
    return names


def _bound(node: ast.AST) -> set[str]:
    """The names that are assigned, or are arguments, anywhere within a node."""
    parts = list(ast.walk(node))
    names = {p.id for p in parts if isinstance(p, ast.Name) and isinstance(p.ctx, ast.Store)}
    inner = {p.name for p in parts[1:] if isinstance(p, ast.FunctionDef)}
    return names | inner | {p.arg for p in parts if isinstance(p, ast.arg)}


@functools.cache
def _file_of(module: str) -> str:
    try:
        spec = importlib.util.find_spec(module)
    except ModuleNotFoundError:
        return ""
    return (spec and spec.origin) or ""


@functools.cache
def _imported(file: str, name: str) -> tuple[str, str] | None:
    """If a name is imported from mlprops: its module's file, and its name there or "" for all."""
    words = _top_level(file).get(name, "").split(maxsplit=4)
    if words[:1] != ["from"] or words[1].partition(".")[0] != "mlprops":
        return None
    module = _file_of(f"{words[1]}.{words[3]}")
    return (module, "") if module else (_file_of(words[1]), words[3])


def _bare(code: str) -> Any:
    """A statement without docstrings, annotations, or decorators that only register."""
    node = ast.parse(code).body[0]
    for part in ast.walk(node):
        if isinstance(part, ast.FunctionDef | ast.ClassDef):
            part.body = [s for s in part.body if not _is_text(s)] or [ast.Pass()]
            part.decorator_list = [
                d for d in part.decorator_list if ast.unparse(d).startswith(KEPT_DECORATORS)
            ]
        if isinstance(part, ast.FunctionDef):
            part.returns = None
        elif isinstance(part, ast.arg):
            part.annotation = None
        elif isinstance(part, ast.AnnAssign):
            part.annotation = ast.Constant(None)
    return node


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


class Borrowed:
    """Definitions from several modules in one namespace, each after those that it needs."""

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.attributes: set[str] = set()
        self._names: dict[tuple[str, str], str] = {}
        self._statements: list[Any] = []
        self._unused_methods: dict[ast.FunctionDef, str] = {}

    def add(self, thing: Callable[..., Any]) -> str:
        """Borrow a top-level function or class, and return its name in the script."""
        name = self.resolve(inspect.getfile(inspect.unwrap(thing)), thing.__name__)
        # A method is only borrowed once something uses an attribute of that name.
        while used := [
            method
            for method in self._unused_methods
            if method.name in self.attributes or method.name.startswith("__")
        ]:
            _Linker(self, self._unused_methods.pop(used[0]), _bound(used[0])).visit(used[0])
        return name

    def code(self) -> str:
        for node in self._statements:
            if isinstance(node, ast.ClassDef):
                node.body = [m for m in node.body if m not in self._unused_methods] or [ast.Pass()]
        return "\n\n".join(ast.unparse(node).replace("\n\n", "\n") for node in self._statements)

    def resolve(self, file: str, name: str, *, qualified: bool = False) -> str:
        """Borrow a global of a module. It is prefixed with the module's name if it could clash."""
        if home := _imported(file, name):
            return self.resolve(*home, qualified=qualified)
        code = _top_level(file).get(name, "")
        if not code or code.startswith(("import ", "from ")):
            self.imports |= {code} - {""}
            return name
        prefixed = f"{Path(file).stem}_{name}"
        if (file, name) not in self._names:
            is_taken = qualified or name in (*self._names.values(), *SCRIPT_NAMES)
            self._names[file, name] = prefixed if is_taken else name
            self._define(file, name, _bare(code))
        if qualified and prefixed not in self._names.values():
            self._names[file, prefixed] = prefixed
            self._statements.append(ast.parse(f"{prefixed} = {name}").body[0])
        return prefixed if qualified else self._names[file, name]

    def _define(self, file: str, name: str, node: Any) -> None:
        if isinstance(node, ast.ClassDef):
            methods = [member for member in node.body if isinstance(member, ast.FunctionDef)]
            self._unused_methods |= dict.fromkeys(methods, file)
            fields = [getattr(member, "value", None) for member in node.body]
            for part in filter(None, [*node.bases, *node.decorator_list, *fields]):
                _Linker(self, file, set()).visit(part)
        else:
            local = _bound(node) if isinstance(node, ast.FunctionDef) else set()
            _Linker(self, file, local).visit(node)
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            node.name = self._names[file, name]
        self._statements.append(node)


class _Linker(ast.NodeTransformer):
    """Borrows every global that a piece of code uses, and renames it as the script knows it."""

    def __init__(self, borrowed: Borrowed, file: str, local: set[str]) -> None:
        self.borrowed, self.file, self.local = borrowed, file, local

    def visit_Name(self, node: ast.Name) -> ast.Name:
        if node.id not in self.local:
            node.id = self.borrowed.resolve(self.file, node.id)
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        owner = node.value.id if isinstance(node.value, ast.Name) else ""
        home = None if owner in self.local else _imported(self.file, owner)
        if home and not home[1]:
            return ast.Name(self.borrowed.resolve(home[0], node.attr, qualified=True), node.ctx)
        self.borrowed.attributes.add(node.attr)
        return self.generic_visit(node)
