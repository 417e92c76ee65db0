"""The side of a pool's child: requests from the parent, replies to it, and no life after it."""

import contextlib
import ctypes
import os
import pickle
import signal
import sys
import threading
from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any

from verify.processes.streams import ForgivingStream

_PR_SET_PDEATHSIG = 1


class Parent:
    """Making one takes over the standard streams. The process ends when the parent's pipes do."""

    def __init__(self) -> None:
        # These reach a whole group of processes, and are the parent's to handle.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        _ask_to_be_killed_with_parent()
        # The pipes move aside, so that a claim prints to standard error and reads nothing.
        self._incoming = os.fdopen(os.dup(0), "rb")
        self._outgoing = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr = ForgivingStream(sys.stderr)
        self._requests: SimpleQueue[Any] = SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        # A closed pipe tells on every system. The parent's id does not: Windows never changes it.
        with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._requests.put(pickle.load(self._incoming))
        os._exit(0)

    def requests(self) -> Iterator[Any]:
        while True:
            yield self._requests.get()

    def send(self, message: object) -> None:
        data = pickle.dumps(message)
        try:
            self._outgoing.write(data)
            self._outgoing.flush()
        except OSError:
            os._exit(0)


def _ask_to_be_killed_with_parent() -> None:
    """No thread of ours can act while one long operation holds the interpreter; Linux can."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError, AttributeError):
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
