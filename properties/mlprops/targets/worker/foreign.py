"""A program in any language, made to look like a one-function adapter."""

from __future__ import annotations

import collections
import inspect
import json
import subprocess
import threading
from typing import Any

import numpy as np


class Program:
    """Talks to a command over JSON lines. The command is started again whenever it has died."""

    def __init__(self, command: str) -> None:
        self.command = command
        greeting = self.start()
        self.versions = dict(greeting.get("versions", {}))
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in greeting["takes"]]
        )

    def start(self) -> dict[str, Any]:
        pipe = subprocess.PIPE
        self.process: Any = subprocess.Popen(
            self.command, shell=True, stdin=pipe, stdout=pipe, stderr=pipe
        )
        self.last_words: collections.deque[bytes] = collections.deque(maxlen=20)
        self.listener = threading.Thread(
            target=self.last_words.extend, args=[self.process.stderr], daemon=True
        )
        self.listener.start()
        return self.receive("takes")

    def receive(self, *keys: str) -> dict[str, Any]:
        """The next line that is an object with one of `keys`. Other lines are chatter."""
        for line in self.process.stdout:
            try:
                # Other languages print a large float without a point, and NumPy would balk at it.
                message = json.loads(line[line.index(b"{") :], parse_int=float)
            except ValueError:
                continue
            if any(key in message for key in keys):
                return dict(message)
        status = self.process.wait()
        self.listener.join(timeout=1)
        said = " ".join(b" ".join(self.last_words).decode(errors="replace").split())
        raise ChildProcessError(f"the program ended with status {status}. {said}".strip())

    def __call__(self, **arguments: Any) -> Any:
        if self.process.poll() is not None:
            self.start()
        self.process.stdin.write(json.dumps(spelt_out(arguments)).encode() + b"\n")
        self.process.stdin.flush()
        reply = self.receive("outputs", "decline", "refuse", "error")
        if "decline" in reply:
            raise NotImplementedError(reply["decline"])
        if "refuse" in reply:
            raise ValueError(reply["refuse"])
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return read_back(reply["outputs"])


def spelt_out(value: Any) -> Any:
    """JSON has no NaN or infinity, so they travel as "NaN", "Infinity" and "-Infinity"."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: spelt_out(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [spelt_out(item) for item in value]
    return json.dumps(value) if isinstance(value, float) and not np.isfinite(value) else value


def read_back(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: read_back(item) for key, item in value.items()}
    if isinstance(value, list):
        return [read_back(item) for item in value]
    return float(value) if value in ("NaN", "Infinity", "-Infinity") else value
