"""What the call stack says about an operation on a symbol."""

import sys
from collections.abc import Callable, Iterator
from fractions import Fraction
from types import FrameType
from typing import Any, TypeVar

from constructions.exact.logic import exists, for_all
from verify.evaluation.error_reports import users_line
from verify.evaluation.evaluator import run_body
from verify.evaluation.instances import Inputs
from verify.evaluation.trust import is_ours, is_trusted

T = TypeVar("T")

_ENTRIES = (run_body.__code__, Inputs.build.__code__)
_QUANTIFIERS = (for_all.__code__, exists.__code__)


def located(what: str) -> str:
    """The text, with the line of the claim or of its domains that is running, if there is one."""
    frames = []
    frame = sys._getframe(1)
    while frame.f_back is not None and frame.f_code not in _ENTRIES:
        frames.append((frame, frame.f_lineno))
        frame = frame.f_back
    location, _ = users_line(reversed(frames)) if frame.f_back else ("", "")
    return f"{what} ({location})" if location else what


def running_quantifier() -> FrameType | None:
    """The innermost call of for_all or exists."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code not in _QUANTIFIERS:
        frame = frame.f_back
    return frame


def callers(frame: FrameType) -> Iterator[FrameType]:
    """The frames of the claim's own code that wait for this one."""
    while frame.f_back is not None and frame.f_code not in _ENTRIES:
        if not is_trusted(frame := frame.f_back):
            yield frame


def is_called_by_us() -> bool:
    """Whether the function that asks was called by our own code."""
    return is_ours(sys._getframe(2).f_globals.get("__name__", ""))


def original_base(base: Any) -> Any:
    """For ``__rpow__``. Before Python 3.13, a Fraction turns itself into a float on its way."""
    caller = sys._getframe(2)
    if caller.f_code is Fraction.__pow__.__code__:
        return caller.f_locals[caller.f_code.co_varnames[0]]
    return base


def unwatched(work: Callable[..., T], *arguments: Any) -> T:
    """Do work of our own in the middle of a run, at full speed."""
    watcher = sys.gettrace()
    if watcher is None:
        return work(*arguments)
    sys.settrace(None)
    try:
        return work(*arguments)
    finally:
        sys.settrace(watcher)
