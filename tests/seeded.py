"""The seeded faults and the correct variants: one module of each for every kind."""

import importlib
from pathlib import Path

import mlref
from mlprops import kinds


def targets(folder, kind):
    """`folder` is `faults` or `variants`."""
    stem = kinds.files()[kind].stem
    if not Path(__file__).with_name(folder).joinpath(f"{stem}.py").exists():
        return []
    module = importlib.import_module(f"tests.{folder}.{stem}")
    return [getattr(module, name) for name in module.__all__]


def reference(kind):
    return getattr(mlref, kinds.load(kind).sklearn.partition(":")[2])
