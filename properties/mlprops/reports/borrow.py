"""Copy the source of an invariant, and of just what it uses, into a standalone script."""

import ast
import copy
import functools
import importlib.util
import inspect
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

KEPT_DECORATORS = ("once", "dataclass", "property", "functools")


@functools.cache
def _top_level(file: str) -> dict[str, ast.stmt]:
    """The statement that binds each global name of a module."""
    names: dict[str, ast.stmt] = {}
    for node in ast.parse(Path(file).read_bytes()).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                names[alias.asname or alias.name.partition(".")[0]] = single
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            names[node.name] = node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names |= dict.fromkeys(_names(node, ast.Store), node)
    return names


def _names(node: ast.AST, context: type[ast.expr_context]) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, context)}


@functools.cache
def _file_of(module: str) -> str | None:
    try:
        spec = importlib.util.find_spec(module)
    except ModuleNotFoundError:
        return None
    return spec.origin if spec else None


@functools.cache
def _bare(node: ast.stmt) -> Any:
    """Without docstrings, annotations, or decorators that only register."""
    node = copy.deepcopy(node)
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
            part.annotation = ast.Name("object", ast.Load())
    return node


def _is_text(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


class Borrowed:
    """Definitions from several modules, flattened into one namespace."""

    def __init__(self) -> None:
        self.imports: set[str] = set()
        self.attributes: set[str] = set()
        self._modules: set[str] = set()
        self._definitions: dict[str, tuple[str, Any]] = {}
        self._visited: set[tuple[str, str] | ast.AST] = set()

    def add(self, thing: Callable[..., Any]) -> str:
        """Borrow a top-level function or class, and return its name."""
        self._resolve(inspect.getfile(inspect.unwrap(thing)), thing.__name__)
        return thing.__name__

    def settle(self) -> None:
        """A method is only borrowed once something uses an attribute of that name."""
        before = -1
        while before < len(self._visited):
            before = len(self._visited)
            for file, node in list(self._definitions.values()):
                for member in self._used_members(node) if isinstance(node, ast.ClassDef) else ():
                    self._follow(file, member)

    def code(self) -> str:
        self.settle()
        blocks = []
        if self._modules:
            self.imports.add("import sys")
            blocks.append(" = ".join([*sorted(self._modules), "sys.modules[__name__]"]))
        for _, node in self._definitions.values():
            if isinstance(node, ast.ClassDef):
                node = copy.copy(node)
                node.body = list(self._used_members(node)) or [ast.Pass()]
            blocks.append(ast.unparse(node).replace("\n\n", "\n"))
        return "\n\n".join(dict.fromkeys(blocks))

    def _used_members(self, node: ast.ClassDef) -> Iterator[ast.stmt]:
        for member in node.body:
            name = member.name if isinstance(member, ast.FunctionDef) else "__field__"
            if name.startswith("__") or name in self.attributes:
                yield member

    def _resolve(self, file: str, name: str) -> None:
        node = _top_level(file).get(name)
        if node is None or (file, name) in self._visited:
            return
        self._visited.add((file, name))
        if self._submodule(node):
            self._modules.add(name)
        elif isinstance(node, ast.ImportFrom) and (node.module or "").startswith("mlprops"):
            self._resolve(_file_of(node.module or "") or "", node.names[0].name)
        elif isinstance(node, ast.Import | ast.ImportFrom):
            self.imports.add(ast.unparse(node))
        else:
            bare = _bare(node)
            for part in (
                [*bare.bases, *bare.decorator_list] if isinstance(bare, ast.ClassDef) else [bare]
            ):
                self._follow(file, part)
            if self._definitions.setdefault(name, (file, bare))[0] != file:
                raise NameError(f"{name} is defined in two of the modules that an invariant uses")

    @staticmethod
    def _submodule(node: ast.stmt | None) -> str | None:
        """The file of the module of ours that `from package import module` brings in."""
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("mlprops"):
            return _file_of(f"{node.module}.{node.names[0].name}")
        return None

    def _follow(self, file: str, node: ast.AST) -> None:
        if node in self._visited:
            return
        self._visited.add(node)
        local = {part.arg for part in ast.walk(node) if isinstance(part, ast.arg)}
        used = _names(node, ast.Load) - local - _names(node, ast.Store)
        for part in ast.walk(node):
            if isinstance(part, ast.Attribute):
                owner = part.value.id if isinstance(part.value, ast.Name) else ""
                if module := owner in used and self._submodule(_top_level(file).get(owner)):
                    self._resolve(module, part.attr)
                else:
                    self.attributes.add(part.attr)
        for name in sorted(used):
            self._resolve(file, name)
