"""Messages between the checker and its worker: one line of JSON each.

An array travels as its dtype, shape and bytes, which is exact and, unlike a pickle, means the same
to every version of NumPy.
"""

from __future__ import annotations

import base64
import json
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np


def plain(value: Any) -> Any:
    """Copy whatever a target returned into arrays, lists, dicts and scalars."""
    if hasattr(value, "toarray"):
        value = value.toarray()
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        return array.copy() if array.dtype.kind in "biufcU" else plain(array.tolist())
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, numbers.Number):
        return np.array(complex(value))  # type: ignore[call-overload]
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    return f"<{type(value).__name__}>"


def encode(message: Any) -> bytes:
    return json.dumps(message, default=_pack).encode() + b"\n"


def decode(line: bytes) -> Any:
    return json.loads(line, object_hook=_unpack)


def _pack(array: Any) -> dict[str, Any]:
    data = base64.b64encode(array.tobytes()).decode()
    return {"__array__": data, "dtype": array.dtype.str, "shape": array.shape}


def _unpack(item: dict[str, Any]) -> Any:
    if "__array__" not in item:
        return item
    data = bytearray(base64.b64decode(item["__array__"]))
    return np.ndarray(item["shape"], item["dtype"], buffer=data)
