"""Domains of single numbers, and of listed values."""

import math
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, TypeVar

from constructions.errors import FloatError, InputError
from constructions.exact.rationals import NonRational, RationalLike, number, rational
from constructions.exact.reals.functions import Symbolic
from verify.claims.domains.base import Domain, EmptyDomainError, Size
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import DENSE_WEIGHT, Source
from verify.claims.values import Json, abridged, plain, show

T = TypeVar("T")

_INTEGERS_PER_LEVEL = 4
_DEFAULT_INTEGER_REACH = 30


def rational_from_json(data: Json, what: str = "a rational") -> Fraction:
    if isinstance(data, bool) or not isinstance(data, str | int):
        raise InputError(f'{what} must be a string such as "1/3", not {abridged(data)}')
    return rational(data)


def smaller_denominators(denominator: int) -> Iterator[int]:
    """Denominators to round to, increasing: all the small ones, and then ever sparser."""
    candidate = 1
    while candidate < denominator:
        yield candidate
        candidate += 1 if candidate < 64 else candidate // 4 if candidate < 10**6 else candidate**2


class Rationals(Domain[Fraction]):
    def __init__(self, low: Fraction, high: Fraction, open_low: bool, open_high: bool) -> None:
        self.low, self.high, self.open_low, self.open_high = low, high, open_low, open_high

    def __contains__(self, value: Fraction) -> bool:
        above = value > self.low if self.open_low else value >= self.low
        return above and (value < self.high if self.open_high else value <= self.high)

    def __str__(self) -> str:
        return f"{'[('[self.open_low]}{show(self.low)}, {show(self.high)}{'])'[self.open_high]}"

    def _rational_ends(self) -> tuple[Fraction, Fraction]:
        return rational(self.low, "a range's end"), rational(self.high, "a range's end")

    def draw(self, source: Source) -> Fraction:
        low, high = self._rational_ends()
        for _ in range(4):
            value = source.rational(low, high)
            if low < value < high or (value in self and not source.interior):
                return value
        return (low + high) / 2

    def from_json(self, data: Json, scope: Scope) -> Fraction:
        value = rational_from_json(data)
        if value not in self:
            raise InputError(f"{abridged(data)} is not in {self}")
        return value

    def enumerate(self, scope: Scope) -> Iterator[Fraction]:
        low, high = self._rational_ends()
        for denominator in range(1, scope.denominator + 1):
            for numerator in range(
                math.ceil(low * denominator), math.floor(high * denominator) + 1
            ):
                value = Fraction(numerator, denominator)
                if value.denominator == denominator and value in self:
                    yield value

    def simpler(self, value: Fraction) -> Iterator[Fraction]:
        if value.denominator == 1:
            yield from map(Fraction, _towards(0, value.numerator))
        for denominator in smaller_denominators(value.denominator):
            below = math.floor(value * denominator)
            yield from (Fraction(below, denominator), Fraction(below + 1, denominator))
        yield value.limit_denominator(max(1, value.denominator - 1))
        yield from (self.low, self.high)

    def rounded(self, value: Fraction, denominator: int) -> Fraction:
        nearest = Fraction(round(value * denominator), denominator)
        return nearest if nearest in self and value.denominator > denominator else value

    def nearby(self, value: Fraction, source: Source) -> Fraction:
        low, high = self._rational_ends()
        grid = DENSE_WEIGHT ** source.choice((1, 1, 2)) * math.ceil(1 / ((high - low) or 1))
        if source.chance(1, 4):
            centre = source.choice((low, high))
            target = centre + (value - centre) * Fraction(source.integer(2, 32), 12)
        else:
            offset = (high - low) * Fraction(source.magnitude(grid // 4), grid)
            target = value + offset * source.choice((-1, 1))
        moved = min(high, max(low, Fraction(round(target * grid), grid)))
        return moved if moved in self else value

    def size(self, value: Fraction) -> Size:
        return Size(denominator=value.denominator, detail=value.denominator + abs(value.numerator))

    def on_boundary(self, value: Fraction) -> bool:
        return self.low != self.high and value in (self.low, self.high)

    def symbolic(self, symbols: Symbols) -> Fraction:
        return symbols.parameter(self.low, self.high, self.open_low, self.open_high)


def rationals(
    low: RationalLike, high: RationalLike, *, open_low: bool = False, open_high: bool = False
) -> Domain[Fraction]:
    """The rationals from `low` to `high`, bounds included unless they are open."""
    domain = Rationals(number(low, "low"), number(high, "high"), open_low, open_high)
    symbolic = isinstance(domain.low, NonRational) or isinstance(domain.high, NonRational)
    if not symbolic and (domain.low + domain.high) / 2 not in domain:
        raise EmptyDomainError(f"the range {domain} is empty")
    return domain


def _towards(goal: int, value: int) -> Iterator[int]:
    """Integers from `goal` up to just short of `value`, halving the distance."""
    distance = abs(value - goal)
    while distance:
        yield value - distance if value > goal else value + distance
        distance //= 2


class Integers(Domain[int]):
    def __init__(self, low: int, high: int | None, search_to: int) -> None:
        self.low, self.high, self.search_to = low, high, search_to
        self._simplest = min(max(low, 0), search_to)

    def draw(self, source: Source) -> int:
        low = min(self.low + source.interior, self.search_to)
        if self.search_to - low > 16 and source.chance(1, 2):
            offset = source.magnitude(self.search_to - low) - 1
            near = (self._simplest + offset, self._simplest - offset, self.search_to - offset)
            value = near[source.choice((0, 0, 0, 1, 2))]
            if low <= value <= self.search_to:
                return value
        return source.integer(low, self.search_to)

    def from_json(self, data: Json, scope: Scope) -> int:
        if isinstance(data, float | bool) or (value := rational_from_json(data)).denominator != 1:
            raise InputError(f"{abridged(data)} is not an integer")
        if value < self.low or (self.high is not None and value > self.high):
            end = "∞" if self.high is None else self.high
            raise InputError(f"{abridged(data)} is not between {self.low} and {end}")
        return value.numerator

    def _listed(self, scope: Scope) -> range:
        reach = _INTEGERS_PER_LEVEL * scope.denominator - 1
        last = min(self.search_to, self._simplest + reach)
        return range(max(self.low, self._simplest - reach), last + 1)

    def enumerate(self, scope: Scope) -> list[int]:
        return sorted(self._listed(scope), key=abs)

    def extent(self, scope: Scope) -> str:
        listed = self._listed(scope)
        whole = listed[0] == self.low and listed[-1] == self.high
        return "" if whole else f"from {listed[0]} to {listed[-1]}"

    def simpler(self, value: int) -> Iterator[int]:
        yield from islice(range(self._simplest, value), 8)
        yield from _towards(self._simplest, value)

    def nearby(self, value: int, source: Source) -> int:
        offset = source.magnitude(max(1, (self.search_to - self.low) // 4))
        return min(self.search_to, max(self.low, value + offset * source.choice((-1, 1))))

    def size(self, value: int) -> Size:
        return Size(steps=abs(value - self._simplest))

    def on_boundary(self, value: int) -> bool:
        # The upper end is usually where the search stops, and no edge of the statement.
        return value == self.low != self.search_to

    def symbolic(self, symbols: Symbols) -> int:
        return symbols.integer(self.low, self.high)


class _UnknownRange(Integers):
    """A range whose ends are the solver's symbols, so that only `symbolic` is ever called."""

    def __init__(self, low: int, high: int | None) -> None:
        self.low, self.high = low, high


def integers(low: int, high: int | None = None, *, search_to: int | None = None) -> Domain[int]:
    """The integers from `low` to `high`, bounds included. The search stops at `search_to`."""
    if isinstance(low, Symbolic) or isinstance(high, Symbolic):
        return _UnknownRange(low, high)
    for end in (low, high, search_to):
        if isinstance(end, float):
            raise FloatError(f"the bound {end} is a float; write an integer, and // to divide")
        if end is not None and not hasattr(end, "__index__"):
            raise InputError(f"the bounds of integers must be integers, not {end!r}")
    low = int(low)
    high = None if high is None else int(high)
    ends = [int(end) for end in (high, search_to) if end is not None]
    last = min(ends, default=low + _DEFAULT_INTEGER_REACH)
    if last < low:
        raise EmptyDomainError(f"there are no integers from {low} to {last}")
    return Integers(low, high, last)


class SampledFrom(Domain[T]):
    def __init__(self, values: list[T], names: list[str] | None) -> None:
        self._values = values
        self._names = names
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
    if any(domain.from_json(domain.to_json(v), Scope({})) != v for v in listed):
        raise InputError("a witness could not tell these values apart; give them names in a dict")
    return domain
