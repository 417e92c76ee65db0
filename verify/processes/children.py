"""Running work in a child process, so that a claim that hangs or crashes takes nothing with it."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from queue import Empty
from typing import Any, TypeVar, cast

from verify.outcomes.error import ErrorReport
from verify.processes.parcels import ChildStopped as ChildStopped
from verify.processes.parcels import pack
from verify.processes.pool import Child, ChildDied, Pool

T = TypeVar("T")

_START_UP_SECONDS = 60
_POLL_SECONDS = 0.2

_pool = Pool("verify.processes.worker")
_spans: list[None] = []
_closed = threading.Event()


@dataclass(frozen=True)
class Deadline:
    """Wall-clock backstops, in seconds: for one evaluation, and for the whole claim."""

    stall: float | None = None
    total: float | None = None
    started: float = field(default_factory=time.time)


def run_in_child(function: Callable[..., T], arguments: tuple[Any, ...], deadline: Deadline) -> T:
    """``function(*arguments)``, in a child that is kept for later calls unless it goes wrong."""
    if _closed.is_set():
        raise ChildStopped(ErrorReport("interrupted"), timed_out=True)
    parcel = pack((function, arguments))
    child = _pool.take()
    try:
        child.send(parcel)
        kind, content = _reply(child, deadline)
    except BaseException:
        _pool.discard(child)
        raise
    _pool.give_back(child)
    if kind == "raised":
        raise content
    return cast(T, content)


def _reply(child: Child, deadline: Deadline) -> tuple[str, Any]:
    where = ErrorReport("")
    last_progress = time.monotonic() + _START_UP_SECONDS
    while True:
        try:
            kind, content = child.receive(_POLL_SECONDS)
        except Empty:
            pass
        except ChildDied as died:
            message = f"the claim ended its process, with status {died.status}"
            raise ChildStopped(ErrorReport(message), timed_out=False) from None
        else:
            if kind in ("returned", "raised"):
                return kind, content
            where = content
            if kind == "progress":
                last_progress = time.monotonic()
        if overdue := _overdue(deadline, last_progress):
            report = ErrorReport(overdue, where.location, where.line, where.inputs)
            raise ChildStopped(report, timed_out=True)


def _overdue(deadline: Deadline, last_progress: float) -> str | None:
    if deadline.stall is not None and time.monotonic() - last_progress > deadline.stall:
        return f"one evaluation ran for over {deadline.stall:g} s; it may loop for ever"
    if deadline.total is not None and time.time() - deadline.started > deadline.total:
        return f"the time limit of {deadline.total:g} s was reached"
    return None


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
            _pool.end_all()
