"""Start, watch and kill worker processes."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from mlprops.errors import CouldNotCheck

T = TypeVar("T")

MEMORY_LIMIT = 4 * 2**30
WATCH_INTERVAL = 0.05

# Loads the worker's folder as a package of its own, so the other interpreter needs no mlprops.
# The working directory joins the path only with a target, lest its files shadow the worker's needs.
BOOTSTRAP = """
import sys, types
sys.path[:] = filter(None, sys.path)
package = sys.modules["_mlprops_worker"] = types.ModuleType("_mlprops_worker")
package.__path__ = [sys.argv.pop()]
from _mlprops_worker.serve import main
main()
"""
# Cases are small, so threads inside the linear algebra would only contend with each other.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Lost(Exception):
    """The worker gave no answer, and is now dead."""

    def __init__(self, text: str, *, hung: bool = False) -> None:
        super().__init__(text)
        self.hung = hung


class Overtaken(Exception):
    """The worker was lost to an earlier request, so this one never ran."""


class Interrupted(BaseException):
    """The pool was closed while work was under way."""


class Worker:
    """One process. A watchdog kills it when a request takes too long or too much memory.

    Several threads may ask at once. Their requests queue in the pipe, so that the worker runs one
    case while another is being judged.
    """

    def __init__(self, python: str) -> None:
        self.loaded: set[str] = set()
        self.loading = threading.Lock()
        self.alive = True
        self._sending = threading.Lock()
        self._last_reply: threading.Event | None = None
        self._busy: tuple[float, float] | None = None
        self._killed_for: Lost | None = None
        try:
            self._process: Any = subprocess.Popen(
                [python, "-c", BOOTSTRAP, str(Path(__file__).with_name("worker"))],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=ONE_THREAD | dict(os.environ),
                start_new_session=True,
            )
        except OSError as error:
            raise CouldNotCheck(f"Cannot run {python!r}: {error.strerror}.") from None
        threading.Thread(target=self._watch, daemon=True).start()

    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        from mlprops.targets.worker import wire  # Needs NumPy, which can load once we have started.

        line, reply = wire.encode(request), threading.Event()
        with self._sending, contextlib.suppress(OSError, ValueError):
            earlier_reply, self._last_reply = self._last_reply, reply
            self._process.stdin.write(line)
            self._process.stdin.flush()
        try:
            if earlier_reply:
                earlier_reply.wait()
            if not self.alive:
                raise Overtaken
            self._busy = (time.monotonic(), seconds)
            return dict(wire.decode(self._process.stdout.readline()))
        except (OSError, ValueError):
            raise self._killed_for or self._death() from None
        finally:
            self._busy = None
            reply.set()

    def _death(self) -> Lost:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(timeout=1)
        self.kill()
        status = self._process.returncode
        # The worker shuts its stderr once it is up, so anything there tells why it never started.
        complaint = self._process.stderr.read().decode(errors="replace").strip()
        if complaint and not self.loaded:
            return Lost(complaint.splitlines()[-1])
        if status < 0:
            return Lost(f"killed the process ({signal.strsignal(-status)})")
        return Lost(f"ended the process with status {status}")

    def _watch(self) -> None:
        while self.alive:
            time.sleep(WATCH_INTERVAL)
            if not (busy := self._busy):
                continue
            started, seconds = busy
            elapsed = time.monotonic() - started
            if elapsed > seconds:
                self._killed_for = Lost(f"did not finish in {seconds:g} s", hung=True)
            elif elapsed > WATCH_INTERVAL and self._memory() > MEMORY_LIMIT:
                self._killed_for = Lost(f"used more than {MEMORY_LIMIT // 2**30} GB of memory")
            if self._killed_for:
                self.kill()

    def _memory(self) -> int:
        import psutil

        try:
            process = psutil.Process(self._process.pid)
            return sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
        except psutil.Error:
            return 0

    def kill(self) -> None:
        if self.alive:
            self.alive = False
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    self._process.kill()
                else:
                    os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def close(self) -> None:
        self.kill()
        for pipe in (self._process.stdin, self._process.stdout, self._process.stderr):
            with contextlib.suppress(OSError):
                pipe.close()


class Pool:
    """Workers of one interpreter. They live until `close`.

    One starts whenever none is idle. Once there are `most`, they are shared.
    """

    def __init__(self, python: str | None = None) -> None:
        self.python = python or sys.executable
        self.most = 1
        self.has_lost_one = False
        self._lock = threading.Lock()
        self._users: dict[Worker, int] = {}
        self._closed = False

    def run(self, task: Callable[[Worker], T]) -> T:
        while True:
            with contextlib.suppress(Overtaken), self._lease() as worker:
                return task(worker)

    @contextlib.contextmanager
    def _lease(self) -> Iterator[Worker]:
        with self._lock:
            if self._closed:
                raise Interrupted
            living = sorted((w for w in self._users if w.alive), key=self._users.__getitem__)
            is_short = len(living) < self.most and all(map(self._users.get, living))
            worker = Worker(self.python) if is_short else living[0]
            self._users[worker] = self._users.get(worker, 0) + 1
        try:
            yield worker
        finally:
            with self._lock:
                if self._closed:
                    raise Interrupted  # We killed it, so its death is no finding.
                self._users[worker] -= 1
                self.has_lost_one |= not worker.alive
                if not worker.alive and not self._users[worker]:
                    del self._users[worker]
                    worker.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._users:
                worker.close()
