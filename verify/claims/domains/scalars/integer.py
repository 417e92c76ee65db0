"""The domain of the integers in a range."""

from collections.abc import Iterator
from heapq import merge
from itertools import islice

from constructions.errors import FloatError, InputError
from constructions.exact.rationals import brief
from constructions.exact.reals.functions import Symbolic
from verify.claims.domains.base import Domain, EmptyDomainError, Size
from verify.claims.domains.scalars.shared import is_missing, rational_from_json, towards
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import LARGEST_INTEGER, Source
from verify.claims.values import Json, abridged

_INTEGERS_PER_LEVEL = 4
_USUAL_INTEGERS = 30


class Integers(Domain[int]):
    """A range of integers. A missing end is None."""

    def __init__(self, low: int | None, high: int | None, search_to: int | None = None) -> None:
        self.low, self.high = low, high
        self.limit = min((end for end in (high, search_to) if end is not None), default=None)
        """Where the user told the search to stop, if anywhere."""
        if low is None:
            self._first = min(self.limit or 0, 0) - _USUAL_INTEGERS
            self._last = _USUAL_INTEGERS if self.limit is None else self.limit
        else:
            self._first = low
            self._last = low + _USUAL_INTEGERS if self.limit is None else self.limit
        self._simplest = min(max(self._first, 0), self._last)

    def _clipped(self, value: int) -> int:
        value = value if self.low is None else max(value, self.low)
        return value if self.limit is None else min(value, self.limit)

    def draw(self, source: Source) -> int:
        if source.far and source.far.integer and source.chance(3, 4):
            sign = -1 if self._first < self._simplest and source.chance(1, 2) else 1
            room = abs(self._clipped(self._simplest + sign * LARGEST_INTEGER) - self._simplest)
            if room > _USUAL_INTEGERS:
                return self._simplest + sign * source.huge(room)
        low = min(self._first + source.interior, self._last)
        if self._last - low > 16 and source.chance(1, 2):
            offset = source.magnitude(self._last - low) - 1
            near = (self._simplest + offset, self._simplest - offset, self._last - offset)
            value = near[source.choice((0, 0, 0, 1, 2))]
            if low <= value <= self._last:
                return value
        return source.integer(low, self._last)

    def from_json(self, data: Json, scope: Scope) -> int:
        if isinstance(data, float | bool) or (value := rational_from_json(data)).denominator != 1:
            raise InputError(f"{abridged(data)} is not an integer")
        low, high = self.low, self.high
        if (low is not None and value < low) or (high is not None and value > high):
            start, end = "−∞" if low is None else brief(low), "∞" if high is None else brief(high)
            raise InputError(f"{abridged(data)} is not between {start} and {end}")
        return value.numerator

    def _listed(self, scope: Scope) -> range:
        reach = max(_INTEGERS_PER_LEVEL * scope.denominator - 1, scope.length)
        last = min(self._last, self._simplest + reach)
        return range(max(self._first, self._simplest - reach), last + 1)

    def enumerate(self, scope: Scope) -> Iterator[int]:
        listed = self._listed(scope)
        below = range(self._simplest - 1, listed.start - 1, -1)
        return merge(below, range(self._simplest, listed.stop), key=abs)

    def extent(self, scope: Scope) -> str:
        listed = self._listed(scope)
        whole = listed[0] == self.low and listed[-1] == self.high
        return "" if whole else f"from {brief(listed[0])} to {brief(listed[-1])}"

    def simpler(self, value: int) -> Iterator[int]:
        yield from islice(range(self._simplest, value), 8)
        yield from towards(self._simplest, value)

    def nearby(self, value: int, source: Source) -> int:
        sign = source.choice((-1, 1))
        if source.far or not self._first <= value <= self._last:
            # Far out, a value moves by a share of itself, and no further than has been reached.
            distance = abs(value - self._simplest)
            moved = self._clipped(value + sign * source.magnitude(max(2, distance // 2)))
            reached = max(distance, source.far.integer if source.far else 0)
            is_usual = self._first <= moved <= self._last
            return moved if is_usual or abs(moved - self._simplest) <= reached else value
        offset = source.magnitude(max(1, (self._last - self._first) // 4))
        return min(self._last, max(self._first, value + offset * sign))

    def size(self, value: int) -> Size:
        return Size(steps=abs(value - self._simplest))

    def on_boundary(self, value: int) -> bool:
        # The upper end is usually where the search stops, and no edge of the statement.
        return value == self.low != self._last

    def symbolic(self, symbols: Symbols) -> int:
        return symbols.integer(self.low, self.high)


class _UnknownRange(Integers):
    """A range whose ends are the solver's symbols, so that only `symbolic` is ever called."""

    def __init__(self, low: int | None, high: int | None) -> None:
        self.low, self.high = low, high


def integers(
    low: int | None, high: int | None = None, *, search_to: int | None = None
) -> Domain[int]:
    """The integers from `low` to `high`, bounds included. None leaves an end out.

    The search stops at `search_to`. Given neither that nor `high`, it climbs as far as 10¹².
    """
    low, high = None if is_missing(low, -1) else low, None if is_missing(high, 1) else high
    if isinstance(low, Symbolic) or isinstance(high, Symbolic):
        return _UnknownRange(low, high)
    for end in (low, high, search_to):
        if isinstance(end, float):
            raise FloatError(f"the bound {end} is a float; write an integer, and // to divide")
        if end is not None and not hasattr(end, "__index__"):
            raise InputError(f"the bounds of integers must be integers, not {end!r}")
    domain = Integers(*(None if end is None else int(end) for end in (low, high, search_to)))
    if domain.low is not None and domain.limit is not None and domain.limit < domain.low:
        raise EmptyDomainError(f"there are no integers from {brief(low)} to {brief(domain.limit)}")
    return domain
