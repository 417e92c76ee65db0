"""The domain of the rationals in a range."""

import math
from collections.abc import Iterator
from fractions import Fraction

from constructions.errors import InputError
from constructions.exact.rationals import NonRational, RationalLike, number, rational
from constructions.exact.reals.number import Real
from verify.claims.domains.base import Domain, EmptyDomainError, Size
from verify.claims.domains.scalars.shared import (
    is_missing,
    rational_from_json,
    smaller_denominators,
    towards,
)
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import DENSE_WEIGHT, LARGEST_INTEGER, Source
from verify.claims.values import Json, abridged, show

_USUAL_WIDTH = 32
_AN_END = "a range's end"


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

    def _window(self, width: int) -> tuple[Fraction, Fraction]:
        """The ends. A missing one is put at this distance from the other, or from 0."""
        if type(self.low) is Fraction and type(self.high) is Fraction:
            return self.low, self.high
        if self.low is None and self.high is None:
            return Fraction(-width), Fraction(width)
        if self.high is None:
            low = rational(self.low, _AN_END)
            return low, low + width if low.numerator > 0 else Fraction(width)
        high = rational(self.high, _AN_END)
        if self.low is None:
            return high - width if high.numerator < 0 else Fraction(-width), high
        return rational(self.low, _AN_END), high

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
            if _is_between(low, value, high) or (value in self and not source.interior):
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
            yield from map(Fraction, towards(0, value.numerator))
        for denominator in smaller_denominators(value.denominator):
            below = math.floor(value * denominator)
            yield from (Fraction(below, denominator), Fraction(below + 1, denominator))
        yield value.limit_denominator(max(1, value.denominator - 1))
        yield from (end for end in (self.low, self.high) if end is not None)

    def rounded(self, value: Fraction, denominator: int) -> Fraction:
        if value.denominator <= denominator:
            return value
        nearest = Fraction(round(value * denominator), denominator)
        return nearest if nearest in self else value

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

    def fit(self, value: Fraction, scope: Scope) -> Fraction | None:
        if type(self) is Rationals and type(value) is Fraction:
            return value if value in self else None
        return super().fit(value, scope)

    def size(self, value: Fraction) -> Size:
        return Size(denominator=value.denominator, detail=value.denominator + abs(value.numerator))

    def measure(self, value: Fraction) -> tuple[Fraction, str]:
        return value, ""

    def on_boundary(self, value: Fraction) -> bool:
        return self.low != self.high and value in (self.low, self.high)

    def symbolic(self, symbols: Symbols) -> Fraction:
        return symbols.parameter(self.low, self.high, self.open_low, self.open_high)


def _is_between(low: Fraction, value: Fraction, high: Fraction) -> bool:
    (a, b), (c, d), (e, f) = map(Fraction.as_integer_ratio, (low, value, high))
    return a * d < c * b and c * f < e * d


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


def _end(end: object, name: str, sign: int) -> Fraction | None:
    return None if is_missing(end, sign) else number(end, name)
