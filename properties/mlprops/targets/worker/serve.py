"""The worker's main loop: one request in, one reply out."""

from __future__ import annotations

import gc
import os
import signal
import threading
import time
from typing import Any

from . import load, steps, wire


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Native code writes to the descriptors themselves, so replacing sys.stdout would not do.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    if os.name == "posix":
        threading.Thread(target=_die_with, args=[os.getppid()], daemon=True).start()

    targets: dict[str, Any] = {}
    for line in requests:
        replies.write(wire.encode(_answer(wire.decode(line), targets)))
        replies.flush()


def _answer(request: dict[str, Any], targets: dict[str, Any]) -> dict[str, Any]:
    if "source" not in request:
        return steps.run(targets[request["target"]], request)
    gc.disable()  # Imports make many objects and no garbage; looking for it slows them by a tenth.
    try:
        target = targets[request["target"]] = load.load(request["source"])
        return {"members": load.members(target)} if request["whole"] else load.describe(target)
    except load.NoSuchName as error:
        return {"unknown": error.args}
    except BaseException as error:
        return {"error": steps.summary(error)}
    finally:
        gc.freeze()
        gc.enable()


def _die_with(parent: int) -> None:
    """A checker that is killed outright cannot tidy up, and a hung target would run for ever."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os.killpg(0, signal.SIGKILL)
