"""The child process of `verify.processes.children`: it answers calls, and reports its progress."""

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
from verify.processes.collector import rare_collections
from verify.processes.parcels import ChildStopped, Parcel
from verify.processes.parent import Parent

_TICK_SECONDS = 0.25


class _CallWorker:
    def __init__(self) -> None:
        self._parent = Parent()
        self._lock = threading.Lock()
        self._busy = False
        self._main_thread = threading.get_ident()

    def serve(self) -> None:
        threading.Thread(target=self._watch, daemon=True).start()
        for parcel in self._parent.requests():
            activity.begin()
            with self._lock:
                self._busy = True
                self._parent.send(("progress", ErrorReport("")))
            reply = _answer(parcel)
            with self._lock:
                self._busy = False
                self._parent.send(reply)

    def _watch(self) -> None:
        beats = -1
        while True:
            time.sleep(_TICK_SECONDS)
            with self._lock:
                if self._busy and beats == activity.beats:
                    self._parent.send(("stalled", self._whereabouts()))
                elif self._busy:
                    self._parent.send(("progress", ErrorReport("")))
            beats = activity.beats

    def _whereabouts(self) -> ErrorReport:
        frames = traceback.walk_stack(sys._current_frames()[self._main_thread])
        current = activity.current
        inputs = shown_inputs(current) if isinstance(current, Instance) else ()
        return ErrorReport("", *users_line(reversed(list(frames))), inputs)


def _answer(parcel: Parcel) -> tuple[str, Any]:
    sys.path[:] = parcel.path
    try:
        function, arguments = parcel.unpack()
        return "returned", function(*arguments)
    except BaseException as error:
        known = isinstance(error, ChildStopped) or type(error).__module__ == "constructions.errors"
        return "raised", error if known else RuntimeError(traceback.format_exc())


if __name__ == "__main__":
    with rare_collections():
        _CallWorker().serve()
