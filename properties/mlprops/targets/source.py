"""Where a target comes from: a module, a file, a command or an object in this process."""

import base64
import functools
import inspect
import os
import sys
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, Self

from mlprops.errors import CouldNotCheck, unknown
from mlprops.targets.process import Lost, Pool, Worker

IMPORT_SECONDS = 120


@dataclass(frozen=True)
class Source:
    """Enough for a worker to load a target. Without a `name` it is a whole module or file."""

    label: str
    name: str = ""
    module: str = ""
    file: str = ""
    command: str = ""
    pickled: str = ""
    definition: str = ""
    """The code of a pickled target, where Python still has it, for reproduction scripts."""
    path: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `module:Name`, `file.py:Name`, `module` or `file.py`."""
        place, colon, name = text.rpartition(":")
        if not colon or text.endswith(".py"):
            place, name = text, ""
        path = (os.getcwd(),)
        if not place.endswith(".py") and all(map(str.isidentifier, place.split("."))):
            return cls(text, name, module=place, path=path)
        file = Path(place)
        if file.suffix != ".py" or not file.is_file():
            raise unknown("Python file", place, map(str, file.parent.glob("*.py")))
        return cls(text, name, file=str(file.resolve()), path=path)

    @classmethod
    def of(cls, target: Any) -> Self:
        """The source of a class or function that this process holds, or of its name."""
        path = tuple(os.path.abspath(folder) for folder in sys.path)
        if isinstance(target, str | os.PathLike):
            return cls.parse(os.fspath(target))
        if inspect.ismodule(target):
            return cls(target.__name__, module=target.__name__, path=path)
        inner = target.func if isinstance(target, functools.partial) else target
        if not hasattr(inner, "__qualname__"):
            raise CouldNotCheck(
                f"Expected a class or function, not an instance of {type(target).__name__}. "
                "Pass the class, and fix its parameters with params={...}."
            )
        name, module = inner.__name__, inner.__module__
        home = sys.modules.get(module)
        file = getattr(home, "__file__", None)
        if module != "__main__" and file and getattr(home, name, None) is target:
            # A test module is often imported by a path that the worker does not know.
            by_file = file if file.endswith(".py") and not _is_on(path, module, file) else ""
            return cls(f"{module}:{name}", name, module=module, file=by_file, path=path)
        return cls(name, name, pickled=_pickled(target), definition=_code(inner), path=path)

    @property
    def is_whole_module(self) -> bool:
        return not (self.name or self.command)

    @functools.cached_property
    def key(self) -> str:
        return str(hash(self))

    def member(self, name: str) -> Self:
        return replace(self, label=f"{self.label}:{name}", name=name)

    def describe(self, pool: Pool) -> dict[str, Any]:
        return pool.run(self.load_into)

    def load_into(self, worker: Worker) -> dict[str, Any]:
        request = {"target": self.key, "source": asdict(self), "whole": self.is_whole_module}
        try:
            reply = worker.ask(request, IMPORT_SECONDS)
        except Lost as lost:
            reply = {"error": str(lost)}
        if "unknown" in reply:
            raise unknown(*reply["unknown"])
        if "error" in reply:
            raise CouldNotCheck(f"Cannot load {self.label}: {reply['error']}")
        worker.loaded.add(self.key)
        return reply


def _is_on(path: tuple[str, ...], module: str, file: str) -> bool:
    depth = module.count(".") + (Path(file).stem == "__init__")
    parents = Path(file).parents
    return depth < len(parents) and str(parents[depth]) in path


def _pickled(target: Any) -> str:
    import cloudpickle

    home = sys.modules.get(getattr(target, "func", target).__module__)
    is_local = "<locals>" in getattr(target, "__qualname__", "")
    try:
        if home and is_local:  # Its helpers may live in a module that the worker cannot import.
            cloudpickle.register_pickle_by_value(home)
        return base64.b64encode(cloudpickle.dumps(target)).decode()
    except Exception as error:
        raise CouldNotCheck(f"Cannot send the target to the worker process: {error}") from None
    finally:
        if home and is_local:
            cloudpickle.unregister_pickle_by_value(home)


def _code(target: Any) -> str:
    try:
        return inspect.getsource(target)
    except (OSError, TypeError):
        return ""
