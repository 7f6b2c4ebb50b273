"""Import a target, and describe what it takes."""

from __future__ import annotations

import base64
import contextlib
import functools
import importlib
import importlib.util
import inspect
import os
import pickle
import platform
import sys
from types import ModuleType
from typing import Any

import numpy as np

from .foreign import Program


class NoSuchName(Exception):
    """Carries what was looked for, its name and the names that do exist."""


def load(source: dict[str, Any]) -> Any:
    """Return the class, function or module that `source` points to."""
    sys.path[:0] = [folder for folder in source["path"] if folder not in sys.path]
    if source["command"]:
        return Program(source["command"])
    if source["pickled"]:
        return pickle.loads(base64.b64decode(source["pickled"]))
    importlib.invalidate_caches()  # The file may be newer than this worker.
    found = _import_file(source["file"]) if source["file"] else _import_module(source["module"])
    for name in filter(None, source["name"].split(".")):
        if not hasattr(found, name):
            raise NoSuchName("class or function", name, [n for n in dir(found) if n[0] != "_"])
        found = getattr(found, name)
    return found


def _import_module(name: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise  # The module is there, and one of its own imports is not.
        import pkgutil

        parent = str(error.name).rpartition(".")[0]
        folders = getattr(sys.modules[parent], "__path__", []) if parent else None
        siblings = [found.name for found in pkgutil.iter_modules(folders, parent and parent + ".")]
        raise NoSuchName("module", error.name, siblings) from None


@functools.lru_cache(maxsize=None)
def _import_file(path: str) -> ModuleType:
    folder, name = os.path.split(os.path.splitext(path)[0])
    if os.path.exists(os.path.join(folder, "__init__.py")):
        # Part of a package: import it as such, so that its relative imports work.
        while os.path.exists(os.path.join(folder, "__init__.py")):
            folder, package = os.path.split(folder)
            name = f"{package}.{name}"
        sys.path.insert(0, folder)
        return importlib.import_module(name)
    sys.path.insert(0, folder)
    while name in sys.modules:  # A file may share its name with a module that is in use.
        name += "_"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec
    assert spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def members(module: ModuleType) -> list[str]:
    """The public classes and functions that a module defines or exports on purpose."""
    if hasattr(module, "__all__"):
        return list(module.__all__)
    return [
        name
        for name, value in vars(module).items()
        if name[0] != "_"
        and callable(value)
        and f"{getattr(value, '__module__', '')}.".startswith(f"{module.__name__}.")
    ]


def describe(target: Any) -> dict[str, Any]:
    """What the checker needs in order to write calls to `target`."""
    inner = target.func if isinstance(target, functools.partial) else target
    is_class = inspect.isclass(inner)
    arguments = _arguments(target)
    is_open = any(p.kind is p.VAR_KEYWORD for p in arguments)
    named = [p for p in arguments if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    takes = [p.name for p in named]
    if is_class and is_open:
        takes += _passed_on(target)
    # What a partial has bound is the user's choice, and not ours to vary.
    bound = getattr(target, "keywords", {}) if inner is not target else {}
    return {
        "is_callable": callable(target),
        "is_class": is_class,
        "takes": [name for name in takes if name not in bound],
        "takes_anything": is_open and not is_class,
        "bound": {name: repr(value) for name, value in bound.items()},
        "required": [p.name for p in named if p.default is p.empty],
        "defaults": {p.name: repr(p.default) for p in named if p.default is not p.empty},
        "fit_takes": [p.name for p in _arguments(getattr(inner, "fit", None))],
        "methods": [name for name in dir(inner) if name[0] != "_"],
        "versions": _versions(inner),
    }


def _passed_on(target: Any) -> list[str]:
    """`**kwargs` may be passed on or swallowed; only an instance can tell which."""

    def settings(**given: object) -> dict[str, Any]:
        model = target(**given)
        return {**vars(model), **(model.get_params() if hasattr(model, "get_params") else {})}

    names, marker = [], object()
    with contextlib.suppress(Exception):
        for name in settings():
            try:
                names += [name] if settings(**{name: marker})[name] is marker else []
            except Exception as error:  # To object to the value, it must have taken it.
                names += [] if "unexpected keyword" in str(error) else [name]
    return names


def _arguments(function: Any) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # Not callable, or compiled without a signature.
        return []


def _versions(target: Any) -> dict[str, str]:
    """The versions of Python, NumPy, the target's package and the packages that it imports."""
    if isinstance(target, Program):
        return target.versions
    home = sys.modules.get(getattr(target, "__module__", None) or "")
    names = [getattr(home, "__name__", "")]
    for value in vars(home).values() if home else ():
        if inspect.ismodule(value):
            names.append(value.__name__)
        elif inspect.isclass(value) or inspect.isfunction(value):
            names.append(value.__module__ or "")
    versions = {"python": platform.python_version(), "numpy": np.__version__}
    for package in sorted({name.partition(".")[0] for name in names}):
        module = sys.modules.get(package)
        if "__version__" in getattr(module, "__dict__", ()) and hasattr(module, "__path__"):
            versions[package] = str(vars(module)["__version__"])
    return versions
