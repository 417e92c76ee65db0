"""Domains of single numbers, and of listed values."""

import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from heapq import merge
from itertools import islice
from typing import Any, TypeVar

from constructions.errors import FloatError, InputError
from constructions.exact.rationals import NonRational, RationalLike, brief, number, rational
from constructions.exact.reals.functions import Symbolic
from constructions.exact.reals.number import Real
from verify.claims.domains.base import Domain, EmptyDomainError, Size
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import DENSE_WEIGHT, LARGEST_INTEGER, Source
from verify.claims.values import Json, abridged, plain, show

T = TypeVar("T")

_INTEGERS_PER_LEVEL = 4
_USUAL_INTEGERS = 30
_USUAL_WIDTH = 32
PLAIN_DENOMINATOR = 10**6
"""Past this, a round denominator is simpler than a slightly smaller one."""


def rational_from_json(data: Json, what: str = "a rational") -> Fraction:
    if isinstance(data, bool) or not isinstance(data, str | int):
        raise InputError(f'{what} must be a string such as "1/3", not {abridged(data)}')
    return rational(data)


def smaller_denominators(denominator: int) -> Iterator[int]:
    """Denominators to round to: all the small ones, then sparser ones, then powers of ten."""
    candidate = 1
    while candidate < min(denominator, PLAIN_DENOMINATOR):
        yield candidate
        candidate += 1 if candidate < 64 else candidate // 4
    digits = 6
    while denominator > PLAIN_DENOMINATOR and 10 ** (digits - 1) < denominator:
        yield 10**digits
        digits += 1 if digits < 80 else digits // 2


class Rationals(Domain[Fraction]):
    """A range of rationals. A missing end is None, and counts as open."""

    def __init__(
        self, low: Fraction | None, high: Fraction | None, open_low: bool, open_high: bool
    ) -> None:
        self.low, self.high = low, high
        self.open_low, self.open_high = open_low or low is None, open_high or high is None
        self._is_bounded = low is not None and high is not None

    def __contains__(self, value: Fraction) -> bool:
        low, high = self.low, self.high
        above = low is None or (value > low if self.open_low else value >= low)
        return above and (high is None or (value < high if self.open_high else value <= high))

    def __str__(self) -> str:
        low = "−∞" if self.low is None else show(self.low)
        high = "∞" if self.high is None else show(self.high)
        return f"{'[('[self.open_low]}{low}, {high}{'])'[self.open_high]}"

    def _window(self, width: Fraction | int) -> tuple[Fraction, Fraction]:
        """The ends. A missing one is put at this distance from the other, or from 0."""
        if type(self.low) is Fraction and type(self.high) is Fraction:
            return self.low, self.high
        low, high = (
            None if end is None else rational(end, "a range's end") for end in (self.low, self.high)
        )
        if low is None:
            low = min(high or Fraction(0), Fraction(0)) - width
        return low, max(low, Fraction(0)) + width if high is None else high

    def _width(self, source: Source) -> int:
        if self._is_bounded:
            return 0
        if source.far and source.far.integer:
            return source.huge(LARGEST_INTEGER)
        return source.magnitude(_USUAL_WIDTH) if source.chance(1, 2) else source.choice((1, 2, 4))

    def draw(self, source: Source) -> Fraction:
        low, high = self._window(self._width(source))
        for _ in range(4):
            if source.far and low < 0 < high and source.chance(1, 2):
                # Zero is an edge too, of what is small.
                value = source.rational(Fraction(0), Fraction(1)) * source.choice((low, high))
            else:
                value = source.rational(low, high)
            if low < value < high or (value in self and not source.interior):
                return value
        return (low + high) / 2

    def row(self, source: Source, count: int) -> list[Fraction]:
        low, high = self._window(self._width(source))
        # The pattern runs from the value nearest to zero, which it may not be allowed to touch.
        base = min(max(low, Fraction(0)), high)
        top = (high if high > base else low) if source.chance(1, 2) else self.draw(source)
        if low < base < high and source.chance(1, 3):
            base = max(low, min(high, -top))
        is_normalised = source.chance(1, 4)
        weights = source.shape(count)
        # Either the largest entry or their sum is of the drawn size.
        unit = (top - base) / (sum(weights) if is_normalised else max(weights))
        inside = (low + high) / 2
        levels = {}
        for weight in set(weights):
            value = base + unit * weight
            is_allowed = low < value < high or (value in self and not source.interior)
            levels[weight] = value if is_allowed else value + (inside - value) / DENSE_WEIGHT
        return [levels[weight] for weight in weights]

    def from_json(self, data: Json, scope: Scope) -> Fraction:
        value = rational_from_json(data)
        if value not in self:
            raise InputError(f"{abridged(data)} is not in {self}")
        return value

    def enumerate(self, scope: Scope) -> Iterator[Fraction]:
        low, high = self._window(scope.denominator)
        for denominator in range(1, scope.denominator + 1):
            for numerator in range(
                math.ceil(low * denominator), math.floor(high * denominator) + 1
            ):
                value = Fraction(numerator, denominator)
                if value.denominator == denominator and value in self:
                    yield value

    def extent(self, scope: Scope) -> str:
        if self._is_bounded:
            return super().extent(scope)
        low, high = self._window(scope.denominator)
        return f"from {show(low)} to {show(high)}, {super().extent(scope)}"

    def simpler(self, value: Fraction) -> Iterator[Fraction]:
        if value.denominator == 1:
            yield from map(Fraction, _towards(0, value.numerator))
        for denominator in smaller_denominators(value.denominator):
            below = math.floor(value * denominator)
            yield from (Fraction(below, denominator), Fraction(below + 1, denominator))
        yield value.limit_denominator(max(1, value.denominator - 1))
        yield from (end for end in (self.low, self.high) if end is not None)

    def rounded(self, value: Fraction, denominator: int) -> Fraction:
        nearest = Fraction(round(value * denominator), denominator)
        return nearest if nearest in self and value.denominator > denominator else value

    def nearby(self, value: Fraction, source: Source) -> Fraction:
        low, high = self._window(0 if self._is_bounded else 2 * math.ceil(abs(value)) + 1)
        if source.far and source.chance(3, 4):
            return self._rescaled(value, low, high, source)
        # In integers over one denominator, since much of a search's time is spent here.
        (a, b), (c, d), (e, f) = map(Fraction.as_integer_ratio, (low, high, value))
        first, last, here, common = a * d * f, c * b * f, e * b * d, b * d * f
        grid = DENSE_WEIGHT ** source.choice((1, 1, 2)) * -(-common // (last - first or common))
        if source.chance(1, 4):
            centre = source.choice((first, last))
            target = (12 * centre + (here - centre) * source.integer(2, 32)) * grid
        else:
            offset = (last - first) * source.magnitude(grid // 4)
            target = 12 * (here * grid + offset * source.choice((-1, 1)))
        steps, rest = divmod(target + 6 * common, 12 * common)
        steps -= not rest and steps % 2
        if steps * common <= first * grid:
            return value if self.open_low else low
        if steps * common >= last * grid:
            return value if self.open_high else high
        return Fraction(steps, grid)

    def _rescaled(self, value: Fraction, low: Fraction, high: Fraction, source: Source) -> Fraction:
        """A step on a log scale, in the distance from the nearest end or from zero."""
        edge = min((low, high, Fraction(0)), key=lambda edge: abs(value - edge))
        gap = value - edge or ((low + high) / 2 - edge) / source.tiny()
        moved = min(high, max(low, edge + source.rescaled(gap)))
        return moved if moved in self else value

    def size(self, value: Fraction) -> Size:
        return Size(denominator=value.denominator, detail=value.denominator + abs(value.numerator))

    def measure(self, value: Fraction) -> tuple[Fraction, str]:
        return value, ""

    def on_boundary(self, value: Fraction) -> bool:
        return self.low != self.high and value in (self.low, self.high)

    def symbolic(self, symbols: Symbols) -> Fraction:
        return symbols.parameter(self.low, self.high, self.open_low, self.open_high)


def rationals(
    low: RationalLike | Real | None,
    high: RationalLike | Real | None,
    *,
    open_low: bool = False,
    open_high: bool = False,
) -> Domain[Fraction]:
    """The rationals from `low` to `high`, bounds included unless they are open.

    None or `INFINITY` leaves an end out, as in ``rationals(0, None)``.
    """
    first, last = _end(low, "low", -1), _end(high, "high", 1)
    domain = Rationals(first, last, open_low, open_high)
    if isinstance(first, NonRational | None) or isinstance(last, NonRational | None):
        return domain
    if (first + last) / 2 not in domain:
        raise EmptyDomainError(f"the range {domain} is empty")
    return domain


def _is_missing(end: object, sign: int) -> bool:
    """Whether the end is None, or the infinity of this sign."""
    if isinstance(end, Real) and end.is_infinite:
        if (end > 0) != (sign > 0):
            raise EmptyDomainError(f"no range {'ends' if sign > 0 else 'starts'} at {end}")
        return True
    return end is None


def _end(end: object, name: str, sign: int) -> Fraction | None:
    return None if _is_missing(end, sign) else number(end, name)


def _towards(goal: int, value: int) -> Iterator[int]:
    """Integers from `goal` up to just short of `value`, halving the distance."""
    distance = abs(value - goal)
    while distance:
        yield value - distance if value > goal else value + distance
        distance //= 2


def shorter_lengths(least: int, length: int) -> Iterator[int]:
    """Lengths to try below the given one, the shortest first."""
    return _towards(max(1, least), length) if length > least else iter(())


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
        yield from _towards(self._simplest, value)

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
    low, high = None if _is_missing(low, -1) else low, None if _is_missing(high, 1) else high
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


class SampledFrom(Domain[T]):
    def __init__(self, values: list[T], names: list[str] | None) -> None:
        self._values = values
        self._names = names
        self._are_numbers = not names and all(type(value) in (int, Fraction) for value in values)
        self._forms = names or [plain(value) for value in values]

    def _position(self, value: T) -> int:
        for position, option in enumerate(self._values):
            if option is value:
                return position
        try:
            return self._values.index(value)
        except ValueError:
            raise InputError(f"{show(value)} is not one of the listed values") from None

    def draw(self, source: Source) -> T:
        return source.choice(self._values)

    def to_json(self, value: T) -> Json:
        return self._forms[self._position(value)]

    def from_json(self, data: Json, scope: Scope) -> T:
        if data not in self._forms:
            raise InputError(f"{abridged(data)} is not one of {abridged(self._forms, 200)}")
        return self._values[self._forms.index(data)]

    def show(self, value: T) -> str:
        return self._names[self._position(value)] if self._names else show(value)

    def enumerate(self, scope: Scope) -> list[T]:
        return self._values

    def extent(self, scope: Scope) -> str:
        return ""

    def simpler(self, value: T) -> list[T]:
        return self._values[: self._position(value)]

    def size(self, value: T) -> Size:
        return Size(detail=self._position(value))

    def measure(self, value: T) -> tuple[int | Fraction, str]:
        if self._are_numbers:
            return super().measure(value)
        return self._position(value) + 1, "in its list"

    def symbolic(self, symbols: Symbols) -> T:
        return symbols.choice(self._values)


def sampled_from(values: Iterable[T] | Mapping[str, T]) -> Domain[T]:
    """The listed values, simplest first. Given a dict, a witness records the value's key."""
    names: Any = None
    if isinstance(values, Mapping):
        names, listed = [str(key) for key in values], list(values.values())
    else:
        listed = sorted(values, key=show) if type(values) in (set, frozenset) else list(values)
    if not listed:
        raise EmptyDomainError("sampled_from needs at least one value")
    for value in listed:
        if isinstance(value, float):
            rational(value, "a listed value")
    domain = SampledFrom(listed, names)
    read_back = ((value, domain.from_json(domain.to_json(value), Scope({}))) for value in listed)
    if any(back is not value and back != value for value, back in read_back):
        raise InputError("a witness could not tell these values apart; give them names in a dict")
    return domain
