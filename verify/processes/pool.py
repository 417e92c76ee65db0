"""Child processes that answer requests, are kept between them, and end with their parent."""

import atexit
import contextlib
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import Any

_GONE = object()


class ChildDied(Exception):
    def __init__(self, status: int) -> None:
        super().__init__(status)
        self.status = status


class Child:
    """A process that runs `module`, which talks to us through a `parent.Parent`."""

    def __init__(self, module: str) -> None:
        started: Future[subprocess.Popen[bytes]] = Future()
        self._messages: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._keep, args=(module, started), daemon=True).start()
        self._process = started.result()

    def _keep(self, module: str, started: "Future[subprocess.Popen[bytes]]") -> None:
        # Linux ends a child with the thread that started it, so that is the one that listens.
        try:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", module],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=_environment(),
            )
        except Exception as error:
            started.set_exception(error)
            return
        started.set_result(process)
        assert process.stdout is not None
        with process.stdout as stream, contextlib.suppress(Exception):
            while True:
                self._messages.put(pickle.load(stream))
        # Its own status says more than that of a kill.
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(timeout=5)
        process.kill()
        self._messages.put(_GONE)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def send(self, request: object) -> None:
        """If the child is gone, `receive` says so."""
        assert self._process.stdin is not None
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write(pickle.dumps(request))
            self._process.stdin.flush()

    def receive(self, timeout: float | None = None) -> Any:
        """The next message. Raises ChildDied, or queue.Empty after the timeout."""
        if (message := self._messages.get(timeout=timeout)) is _GONE:
            self._messages.put(_GONE)
            raise ChildDied(self._process.wait())
        return message

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):
            self._process.stdin.close()


def _environment() -> dict[str, str]:
    """Every child orders a set alike, and finds this very copy of the package."""
    # The work is single-threaded, and idle BLAS threads slow every start.
    environment = {"OPENBLAS_NUM_THREADS": "1", **os.environ, "PYTHONHASHSEED": "0"}
    root = Path(__file__).parents[2]
    if root.name not in ("site-packages", "dist-packages"):
        paths = (str(root), os.environ.get("PYTHONPATH"))
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return environment


class Pool:
    """The children that run one module. Each that is taken is given back, or discarded."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._idle: list[Child] = []
        self._all: set[Child] = set()
        atexit.register(self.end_all)
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._forget)

    def take(self) -> Child:
        """An idle child, or a new one. Raises OSError if none can be started."""
        with contextlib.suppress(IndexError):
            while not (child := self._idle.pop()).is_alive:
                self.discard(child)
            return child
        self._all.add(child := Child(self._module))
        return child

    def give_back(self, child: Child) -> None:
        self._idle.append(child)

    def discard(self, child: Child) -> None:
        self._all.discard(child)
        child.kill()

    def end_all(self) -> None:
        self._idle.clear()
        with contextlib.suppress(KeyError):
            while True:
                self._all.pop().kill()

    def _forget(self) -> None:
        """A forked process must not talk on its parent's pipes."""
        self._idle, self._all = [], set()
