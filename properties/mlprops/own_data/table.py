"""Load a table from a file or from memory, and part the labels from the features."""

import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from mlprops.engine.case import Array
from mlprops.errors import CouldNotCheck, unknown

MOST_BYTES = 2**30
MOST_VALUES = 100_000_000

Columns = dict[str, Array]
"""By name, or by number from 0 if there are no names. Each is numbers or text."""


def refuse_beyond_limit(*, values: int = 0, size: int = 0) -> None:
    if values > MOST_VALUES or size > MOST_BYTES:
        raise CouldNotCheck(
            f"The table is past the limit of {MOST_BYTES // 2**30} GB or {MOST_VALUES:,} values. "
            "Give a sample of its rows."
        )


def load(data: Any, label: str | int | None) -> tuple[Columns, str | None]:
    """The columns, and the name of the one that holds the labels, if one is said to."""
    if isinstance(data, str | os.PathLike):
        columns = _from_file(Path(data), label)
        if Path(data).suffix.lower() == ".npz" and label is None and "y" in columns:
            label = "y"
    elif isinstance(data, tuple) and len(data) == 2:
        columns, label = _from_memory(data[0]), "the labels"
        columns[label] = _checked(label, np.ravel(data[1]))
    else:
        columns = _from_memory(data)
    lengths = {len(column) for column in columns.values()}
    if len(lengths) != 1 or min(lengths) < 2:
        raise CouldNotCheck(
            f"The table needs columns of one length, two or more; got {lengths or 0}."
        )
    return columns, None if label is None else _name_of(str(label), list(columns))


def _name_of(label: str, names: list[str]) -> str:
    if label in names:
        return label
    if label.removeprefix("-").isdecimal() and -len(names) <= int(label) < len(names):
        return names[int(label)]
    raise unknown("column", label, names)


def _from_file(path: Path, label: str | int | None) -> Columns:
    from mlprops.own_data import text

    if not path.is_file():
        raise unknown("data file", str(path), map(str, path.parent.glob("*.*")))
    try:
        refuse_beyond_limit(size=path.stat().st_size)
        return _from_npz(path) if path.suffix.lower() == ".npz" else text.read(path, label)
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise CouldNotCheck(f"Cannot read {path}: {error}") from None


def _from_npz(path: Path) -> Columns:
    with zipfile.ZipFile(path) as archive:
        refuse_beyond_limit(size=sum(member.file_size for member in archive.infolist()))
    with np.load(path, allow_pickle=False) as arrays:
        if "X" not in arrays:
            raise ValueError(f"it needs an array named X, and has {', '.join(arrays)}.")
        columns, others = _from_memory(arrays["X"]), {n: arrays[n] for n in arrays if n == "y"}
    return columns | {name: _checked(name, array.ravel()) for name, array in others.items()}


def _from_memory(table: Any) -> Columns:
    if hasattr(table, "columns"):
        refuse_beyond_limit(values=len(table) * len(table.columns))
        return {str(name): _checked(name, np.asarray(table[name])) for name in table.columns}
    array = np.asarray(table, dtype=object if isinstance(table, list) else None)
    if array.ndim != 2:
        raise CouldNotCheck(f"The table must be rows by columns; its shape is {array.shape}.")
    refuse_beyond_limit(values=array.size)
    return {str(number): _checked(number, column) for number, column in enumerate(array.T)}


def _checked(name: object, column: Array) -> Array:
    if column.dtype == object:
        absent = np.array(
            [value is None or str(value) in ("nan", "<NA>") for value in column], bool
        )
        column = np.where(absent, np.nan, 0) if absent.any() else np.array(column.tolist())
    if column.ndim != 1 or column.dtype.kind not in "biufU":
        raise CouldNotCheck(f"Column {name!r} holds {column.dtype}; it must be numbers or text.")
    if column.dtype.kind == "f" and not np.isfinite(column).all():
        row = np.isfinite(column).argmin()
        raise CouldNotCheck(f"Column {name!r} is missing or infinite in row {row}. Drop such rows.")
    return column if column.dtype.kind == "U" else column.astype(float)
