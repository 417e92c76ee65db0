"""A bound on the work of one check, and a memory that lasts as long as it does."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

from flint import ctx

from verify.proofs.kernel.errors import Rejected

# A unit is about ten microseconds.
MAX_WORK = 1_000_000
PRECISION = 256

Function = TypeVar("Function", bound=Callable[..., Any])


class TooMuchWork(Rejected):
    pass


@dataclass
class WorkMeter:
    left: int
    memory: dict[Hashable, Any] = field(default_factory=dict)


_meter: ContextVar[WorkMeter] = ContextVar("meter")


@contextmanager
def metered(work: int = MAX_WORK) -> Iterator[WorkMeter]:
    """All of the kernel's algebra runs inside this. Arb's precision is put back afterwards."""
    meter, precision = WorkMeter(work), ctx.prec
    token = _meter.set(meter)
    ctx.prec = PRECISION
    try:
        yield meter
    finally:
        ctx.prec = precision
        _meter.reset(token)


def is_metered() -> bool:
    return _meter.get(None) is not None


def spend(work: int) -> None:
    meter = _meter.get()
    meter.left -= work
    if meter.left < 0:
        raise TooMuchWork("the proof takes too much work to check")


def remembered(function: Function) -> Function:
    """Caches a pure function under the present meter, so that earlier runs change no count."""

    @wraps(function)
    def cached(*arguments: Hashable) -> Any:
        memory, key = _meter.get().memory, (function, *arguments)
        if key not in memory:
            memory[key] = function(*arguments)
        return memory[key]

    return cast(Function, cached)
