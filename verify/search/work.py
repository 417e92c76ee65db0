"""Measuring the work of evaluations in steps of Python, so that a budget is the same anywhere."""

from __future__ import annotations

import contextlib
import fractions
import signal
import sys
import threading
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from inspect import CO_GENERATOR
from types import CodeType, FrameType
from typing import Any, Self, TypeVar

from constructions.exact.strict import ratio
from verify.evaluation.trust import ROOT, is_claims_file

T = TypeVar("T")

# One call into C is a single step however long it runs, so the processor's time is a last resort.
_LONGEST_SECONDS = 3
_RETRY_SECONDS = 0.05
_FREE, _UNBROKEN, _CALLS, _LINES, _MATRIX, _ARITHMETIC, _POWER, _UNREPEATABLE = range(8)
_OPERATIONS = frozenset({"_add", "_sub", "_mul", "_div", "_floordiv", "_mod", "_richcmp"})
# Imports, the guards' memory of which types are safe, and the collector's callbacks.
_HISTORY_DEPENDENT = frozenset({"_find_and_load", "__subclasscheck__", "_needs_check", "_forget"})
_STATE_GUARDS = str(ROOT / "verify" / "evaluation" / "state")
_OPERATION_COST = 4
# A call on matrices hands its work to flint, out of sight.
_MATRIX_COST = 25
_SAMPLED = 8
_BITS_PER_STEP = 256
_MATHEMATICS = str(ROOT / "constructions")
# This code installs hooks and takes them down again, so it is never stopped half-way.
_MACHINERY = (
    str(ROOT / "verify" / "symbolic" / "interpreter"),
    str(ROOT / "verify" / "evaluation"),
    contextlib.__file__,
)
_MATRICES = str(ROOT / "constructions" / "matrices")
_NUMBERS = str(ROOT / "constructions" / "exact")

# By identity, since hashing a code object reads all of it. The list keeps the identities in use.
_kinds: dict[int, int] = {}
_known_code: list[CodeType] = []


class WorkExceeded(BaseException):
    """Ends a computation that grew too large. A claim's ``except Exception`` lets it through."""


def _kind(frame: FrameType) -> int:
    code = frame.f_code
    name, file = code.co_name, code.co_filename
    is_cached = hasattr(frame.f_globals.get(name), "cache_info")
    # A cache compares keys only once it holds some.
    is_lookup = name in ("__eq__", "__hash__") and not file.startswith(_NUMBERS)
    if is_cached or is_lookup or name in _HISTORY_DEPENDENT or file.startswith(_STATE_GUARDS):
        # Whether it runs depends on what this process did before.
        return _UNREPEATABLE
    if name in ("__enter__", "__exit__", "__del__") or file == __file__:
        return _FREE
    if file.startswith(_MACHINERY):
        return _UNBROKEN
    if code is ratio.__code__:
        # Here the kernels' long integers become a fraction, at the price of a gcd.
        return _ARITHMETIC
    if file == fractions.__file__:
        return _ARITHMETIC if name in _OPERATIONS else _POWER if name == "__pow__" else _FREE
    if file.startswith(_MATRICES) and not name.startswith(("<", "_")):
        return _MATRIX
    if is_claims_file(file) or (file.startswith(_MATHEMATICS) and not file.startswith(_NUMBERS)):
        return _LINES
    return _CALLS if file.startswith(str(ROOT)) or "-packages" in file else _FREE


def _may_be_closing(frame: FrameType) -> bool:
    """A generator is resumed once more to be closed, and what it raises then is swallowed."""
    return bool(frame.f_code.co_flags & CO_GENERATOR)


def _bits(number: Any) -> int:
    if not isinstance(number, int | fractions.Fraction):
        return 0
    return int(number.numerator).bit_length() + int(number.denominator).bit_length()


class Meter:
    """Counts the work done inside ``with``, and raises WorkExceeded once it passes the limit.

    A step is a call, or a line of the claim or of the constructions. Arithmetic on long fractions
    counts by the square of their length.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self.spent = 0
        self._operations = 0
        self._is_paused = self._is_closed = False
        self._exits = ExitStack()

    def __enter__(self) -> Self:
        self._exits.enter_context(_alarm())
        self._earlier = sys.gettrace()
        self._is_paused = self._is_closed = False
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *_: object) -> None:
        # Another hook may have noted this one, and put it back later.
        self._is_paused = self._is_closed = True
        sys.settrace(self._earlier)
        self._exits.close()

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        if self._is_paused:
            if self._is_closed:
                sys.settrace(self._earlier)
            return None
        kind = _kinds.get(id(frame.f_code))
        if kind is None:
            _known_code.append(frame.f_code)
            kind = _kinds[id(frame.f_code)] = _kind(frame)
        if kind == _FREE:
            return None
        if kind == _UNREPEATABLE:
            self._is_paused, frame.f_trace_lines = True, False
            return self._until_return
        self.spent += 1 if kind < _MATRIX else self._cost_of(kind, frame)
        if self.spent > self.limit and kind != _UNBROKEN and not _may_be_closing(frame):
            raise WorkExceeded
        return self._on_line if kind == _LINES else None

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        self.spent += 1
        if self.spent > self.limit and event == "line" and not self._is_closed:
            raise WorkExceeded
        return self._on_line

    def _until_return(self, frame: FrameType, event: str, _: object) -> Any:
        self._is_paused = self._is_closed or event != "return"
        return self._until_return

    def _cost_of(self, kind: int, frame: FrameType) -> int:
        if kind == _MATRIX:
            if frame.f_code.co_name != "from_flint":
                return _MATRIX_COST
            # The length of a number that comes out shows how long those inside were.
            number = frame.f_locals[frame.f_code.co_varnames[0]]
            bits: int = number.height_bits() if hasattr(number, "height_bits") else 0
            return _MATRIX_COST * (1 + bits // _BITS_PER_STEP) ** 2
        self._operations += 1
        if kind == _ARITHMETIC and self._operations % _SAMPLED:
            return _OPERATION_COST
        first, second = (frame.f_locals[name] for name in frame.f_code.co_varnames[:2])
        if kind == _ARITHMETIC:
            return _OPERATION_COST + _SAMPLED * _bits(first) * _bits(second) // _BITS_PER_STEP**2
        exponent = abs(int(second)) if isinstance(second, int | fractions.Fraction) else 1
        return _OPERATION_COST + (max(0, _bits(first) - 2) * exponent // _BITS_PER_STEP) ** 2 // 8


@contextmanager
def _alarm() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread() or sys.platform == "win32":
        yield
        return

    def stop(_: int, frame: FrameType | None) -> None:
        if frame is None or not frame.f_code.co_filename.startswith((*_MACHINERY, __file__)):
            raise WorkExceeded

    handler = signal.signal(signal.SIGVTALRM, stop)
    timer = signal.setitimer(signal.ITIMER_VIRTUAL, _LONGEST_SECONDS, _RETRY_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, *timer)
        signal.signal(signal.SIGVTALRM, handler or signal.SIG_DFL)


def with_peak_memory(compute: Callable[[], T]) -> tuple[T, int]:
    """The result, and the most bytes in use on the way. It shows huge integers and arrays."""
    was_tracing = tracemalloc.is_tracing()
    tracemalloc.start()
    tracemalloc.reset_peak()
    before = tracemalloc.get_traced_memory()[0]
    try:
        return compute(), tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()


class WorkAllowance:
    """An allowance of work for many like computations. Only a few of them need be measured."""

    _EVERY = 32
    _FIRST = 3
    _ENOUGH = 500

    def __init__(self, allowance: int, stretch: int = 1) -> None:
        """Dear computations get up to `stretch` times the allowance, so that enough are done."""
        self.left = allowance
        self._most = allowance * stretch
        self._count = 0
        self._typical = 0

    def spend(self, compute: Callable[[], T]) -> T:
        """Raises WorkExceeded when the allowance is gone."""
        self._count += 1
        if self._count > self._FIRST and self._count % self._EVERY:
            self.charge(self._typical)
            return compute()
        with Meter(self.left) as meter:
            result = compute()
        if self._count == 1:
            self.left = max(self.left, min(self._most, self._ENOUGH * meter.spent))
        self._typical = (self._typical + meter.spent) // 2 if self._typical else meter.spent
        self.left -= meter.spent
        return result

    def charge(self, work: int) -> None:
        """Count work that was not measured."""
        self.left -= work
        if self.left < 0:
            raise WorkExceeded
