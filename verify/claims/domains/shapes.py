"""Long rows of weights with a pattern. Large counterexamples nearly always have one."""

import math
from collections.abc import Callable
from typing import TypeAlias

Integer: TypeAlias = Callable[[int, int], int]
"""Gives a uniform integer between two bounds."""

_FINE = 1000


def shaped_weights(count: int, tiny: int, integer: Integer) -> list[int]:
    """Non-negative integers, not all zero. Their ratios reach down to about 1/`tiny`.

    A pattern takes the same few random choices at every length, so one seed gives like rows.
    """
    shape = _SHAPES[integer(0, len(_SHAPES) - 1)]
    is_reversed = integer(0, 2) == 0
    weights = shape(count, tiny, integer)
    return weights[::-1] if is_reversed else weights


def _levels(tiny: int, integer: Integer) -> tuple[int, int]:
    """A high level and a low one."""
    step = integer(1, 11)
    return ((1, 0), (tiny, 1), (tiny, 1), (12, step), (2 * step, 1))[integer(0, 4)]


def _constant(count: int, tiny: int, integer: Integer) -> list[int]:
    return [1] * count


def _two_valued(count: int, tiny: int, integer: Integer) -> list[int]:
    high, low = _levels(tiny, integer)
    cut = max(1, count * integer(1, 7) // 8)
    return [high] * cut + [low] * (count - cut)


def _alternating(count: int, tiny: int, integer: Integer) -> list[int]:
    high, low = _levels(tiny, integer)
    period = integer(2, 3)
    return [low if i % period else high for i in range(count)]


def _spiked(count: int, tiny: int, integer: Integer) -> list[int]:
    # The spike may outweigh each other entry, or all of them together.
    high, low = _levels(tiny, integer)
    rest = count - 1
    if rest and integer(0, 1):
        high, low = integer(1, 12) * rest * high, integer(1, 12) * low
    return [high or 1] + [low] * rest


def _notched(count: int, tiny: int, integer: Integer) -> list[int]:
    high, low = _levels(tiny, integer)
    return [high] * max(1, count - 1) + [low] * min(1, count - 1)


def _geometric(count: int, tiny: int, integer: Integer) -> list[int]:
    if integer(0, 1):
        return [1 << (count - 1 - i) for i in range(count)]
    # A ratio near 1, rounded so that the numbers stay short.
    top = tiny * _FINE
    return [round(top * tiny ** (-i / count)) for i in range(count)]


def _power_law(count: int, tiny: int, integer: Integer) -> list[int]:
    exponent = (0.5, 0.5, 1, 2)[integer(0, 3)]
    top = _FINE * math.ceil(count**exponent)
    return [round(top / k**exponent) for k in range(1, count + 1)]


def _ramp(count: int, tiny: int, integer: Integer) -> list[int]:
    return list(range(count, 0, -1))


def _sorted(count: int, tiny: int, integer: Integer) -> list[int]:
    return sorted((integer(1, _FINE) for _ in range(count)), reverse=True)


_SHAPES = (
    *(_constant,) * 3,
    *(_two_valued, _spiked, _geometric, _power_law) * 2,
    _alternating,
    _notched,
    _ramp,
    _sorted,
)
