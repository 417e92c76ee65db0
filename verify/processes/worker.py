"""The child process of `verify.processes.children`: it answers calls, and reports its progress."""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
from typing import Any

from verify.evaluation import activity
from verify.evaluation.error_reports import users_line
from verify.evaluation.instances import Instance
from verify.evaluation.witnesses import shown_inputs
from verify.outcomes.error import ErrorReport
from verify.processes.claim_modules import load_sources

_TICK_SECONDS = 0.25


class _Worker:
    def __init__(self) -> None:
        # The pipes move aside, so that a claim prints to standard error and reads nothing.
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout = sys.stderr
        self._lock = threading.Lock()
        self._busy = False
        self._main_thread = threading.get_ident()

    def _send(self, kind: str, content: object) -> None:
        self._replies.write(pickle.dumps((kind, content)))
        self._replies.flush()

    def serve(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        while True:
            try:
                sys.path[:], sources, request = pickle.load(self._requests)
            except EOFError:
                return
            activity.begin()
            with self._lock:
                self._busy = True
                self._send("progress", ErrorReport(""))
            reply = self._answer(sources, request)
            with self._lock:
                self._busy = False
                self._send(*reply)

    def _answer(self, sources: dict[str, bytes], request: bytes) -> tuple[str, Any]:
        try:
            load_sources(sources)
            function, arguments = pickle.loads(request)
            return "returned", function(*arguments)
        except BaseException as error:
            known = type(error).__module__ == "constructions.errors"
            return "raised", error if known else RuntimeError(traceback.format_exc())

    def _watch(self) -> None:
        parent, beats = os.getppid(), -1
        while os.getppid() == parent:
            time.sleep(_TICK_SECONDS)
            with self._lock:
                if self._busy and beats == activity.beats:
                    self._send("stalled", self._whereabouts())
                elif self._busy:
                    self._send("progress", ErrorReport(""))
            beats = activity.beats
        os._exit(0)

    def _whereabouts(self) -> ErrorReport:
        frames = traceback.walk_stack(sys._current_frames()[self._main_thread])
        current = activity.current
        inputs = shown_inputs(current) if isinstance(current, Instance) else ()
        return ErrorReport("", *users_line(reversed(list(frames))), inputs)


if __name__ == "__main__":
    # Ctrl-C is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    _Worker().serve()
