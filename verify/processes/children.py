"""Running work in a child process, so that a claim that hangs or crashes takes nothing with it."""

import atexit
import contextlib
import io
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar, cast

import cloudpickle

from verify.claims.claim import Claim
from verify.outcomes.error import ErrorReport
from verify.processes.claim_modules import claim_address, claim_at, loaded_sources

T = TypeVar("T")

_START_UP_SECONDS = 60
_POLL_SECONDS = 0.2


@dataclass(frozen=True)
class Deadline:
    """Wall-clock backstops, in seconds: for one evaluation, and for the whole claim."""

    stall: float | None = None
    total: float | None = None
    started: float = field(default_factory=time.time)


class ChildStopped(Exception):
    """The child was ended for taking too long (`timed_out`), or it died."""

    def __init__(self, report: ErrorReport, timed_out: bool) -> None:
        super().__init__(report, timed_out)
        self.report = report
        self.timed_out = timed_out


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        if isinstance(value, Claim) and (address := claim_address(value)):
            return claim_at, address
        return super().reducer_override(value)


class _Child:
    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "verify.processes.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # The work is single-threaded, and idle BLAS threads slow every start.
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ, **_fixed_environment()},
        )
        self._messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as stream, contextlib.suppress(Exception):
            while True:
                self._messages.put(pickle.load(stream))
        self._messages.put(("died", None))

    def run(self, request: bytes, deadline: Deadline) -> tuple[str, Any]:
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):
            pickle.dump((sys.path, loaded_sources(), request), self._process.stdin)
            self._process.stdin.flush()
        where = ErrorReport("")
        last_progress = time.monotonic() + _START_UP_SECONDS
        while True:
            with contextlib.suppress(Empty):
                kind, content = self._messages.get(timeout=_POLL_SECONDS)
                if kind in ("returned", "raised"):
                    return kind, content
                if kind == "died":
                    status = self._process.wait()
                    message = f"the claim ended its process, with status {status}"
                    raise ChildStopped(ErrorReport(message), timed_out=False)
                where = content
                if kind == "progress":
                    last_progress = time.monotonic()
            if overdue := _overdue(deadline, last_progress):
                report = ErrorReport(overdue, where.location, where.line, where.inputs)
                raise ChildStopped(report, timed_out=True)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()
        assert self._process.stdin is not None
        with contextlib.suppress(OSError):
            self._process.stdin.close()


def _fixed_environment() -> dict[str, str]:
    """Every child orders a set alike, and finds this very copy of the package."""
    environment = {"PYTHONHASHSEED": "0"}
    root = Path(__file__).parents[2]
    if root.name not in ("site-packages", "dist-packages"):
        paths = (str(root), os.environ.get("PYTHONPATH"))
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    return environment


def _overdue(deadline: Deadline, last_progress: float) -> str | None:
    if deadline.stall is not None and time.monotonic() - last_progress > deadline.stall:
        return f"one evaluation ran for over {deadline.stall:g} s; it may loop for ever"
    if deadline.total is not None and time.time() - deadline.started > deadline.total:
        return f"the time limit of {deadline.total:g} s was reached"
    return None


_idle: list[_Child] = []
_all: set[_Child] = set()
_spans: list[None] = []
_closed = threading.Event()


def run_in_child(function: Callable[..., T], arguments: tuple[Any, ...], deadline: Deadline) -> T:
    """``function(*arguments)``, in a child that is kept for later calls unless it goes wrong."""
    if _closed.is_set():
        raise ChildStopped(ErrorReport("interrupted"), timed_out=True)
    request = io.BytesIO()
    _Pickler(request).dump((function, arguments))
    try:
        child = _idle.pop()
    except IndexError:
        _all.add(child := _Child())
    try:
        kind, content = child.run(request.getvalue(), deadline)
    except BaseException:
        _all.discard(child)
        child.kill()
        raise
    _idle.append(child)
    if kind == "raised":
        raise content
    return cast(T, content)


@contextlib.contextmanager
def children() -> Iterator[None]:
    """The span in which children live. None outlasts the last span, so none holds stale code."""
    _spans.append(None)
    _closed.clear()
    try:
        yield
    finally:
        _spans.pop()
        if not _spans:
            _closed.set()
            _end_children()


@atexit.register
def _end_children() -> None:
    _idle.clear()
    while _all:
        _all.pop().kill()
