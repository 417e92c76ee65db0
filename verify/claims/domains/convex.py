"""The domain of piecewise-linear convex functions."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, product
from typing import TypeVar

from constructions.errors import InputError
from constructions.exact.rationals import RationalLike, rational
from constructions.measures.convex import ConvexFunction
from verify.claims.domains.base import Domain, Size
from verify.claims.domains.containers import sequences
from verify.claims.domains.scalars import rational_from_json, rationals
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import Source
from verify.claims.values import Json, json_list, plain

Number = TypeVar("Number", int, Fraction)

_REACH = 4


def _upper_envelope(lines: Iterable[Sequence[Number]]) -> list[tuple[Number, Number]]:
    """The lines that alone attain the maximum somewhere, by increasing slope."""
    kept: list[tuple[Number, Number]] = []
    for a, b in sorted((a, b) for a, b in lines):
        if kept and kept[-1][0] == a:
            kept.pop()
        while len(kept) > 1:
            (a0, b0), (a1, b1) = kept[-2:]
            if (b1 - b0) * (a - a0) > (b - b0) * (a1 - a0):
                break
            kept.pop()
        kept.append((a, b))
    return kept


class ConvexFunctions(Domain[ConvexFunction]):
    def __init__(self, zero_at: Fraction | None, max_lines: int) -> None:
        self._zero_at, self._max_lines = zero_at, max_lines
        self._coefficient = rationals(-_REACH, _REACH)
        self._lines = sequences(sequences(self._coefficient, length=2), max_length=max_lines)

    def _function(self, lines: Iterable[Sequence[Fraction]]) -> ConvexFunction:
        kept = _upper_envelope(lines)
        lift = 0 if self._zero_at is None else max(a * self._zero_at + b for a, b in kept)
        return ConvexFunction((a, b - lift) for a, b in kept)

    def _is_member(self, function: ConvexFunction) -> bool:
        return self._zero_at is None or function(self._zero_at) == 0

    def draw(self, source: Source) -> ConvexFunction:
        # Random lines mostly hide one another, so the kinks are drawn in their place.
        count = source.integer(min(2, self._max_lines), self._max_lines)
        slopes = sorted(self._coefficient.draw(source) for _ in range(count))
        width = Fraction(source.choice((1, 1, _REACH, _REACH * _REACH)))
        centre = self._zero_at or Fraction(0)
        low = max(centre - width, Fraction(0)) if source.chance(2, 3) else centre - width
        kinks = sorted(source.rational(min(low, centre), centre + width) for _ in slopes[1:])
        lines = [(slopes[0], self._coefficient.draw(source))]
        for slope, kink in zip(slopes[1:], kinks, strict=True):
            lines.append((slope, lines[-1][1] - (slope - lines[-1][0]) * kink))
        return self._function(lines)

    def to_json(self, value: ConvexFunction) -> Json:
        return plain(value.lines)

    def from_json(self, data: Json, scope: Scope) -> ConvexFunction:
        lines = [json_list(line, "a line", 2) for line in json_list(data, "a convex function")]
        function = ConvexFunction((rational_from_json(a), rational_from_json(b)) for a, b in lines)
        if not self._is_member(function):
            raise InputError(f"{function} is not 0 at {self._zero_at}")
        return function

    def _counts(self, scope: Scope) -> range:
        return range(1, min(self._max_lines, scope.length + 1) + 1)

    def enumerate(self, scope: Scope) -> Iterator[ConvexFunction]:
        point = self._zero_at
        integers = range(-scope.denominator, scope.denominator + 1)
        lines = list(product(integers, integers))
        heights = {(a, b): 0 if point is None else a * point + b for a, b in lines}
        zeros = {line for line in lines if heights[line] == 0}
        for count in self._counts(scope):
            for chosen in combinations([line for line in lines if heights[line] <= 0], count):
                if not zeros.isdisjoint(chosen) and len(_upper_envelope(chosen)) == count:
                    yield ConvexFunction(chosen)

    def extent(self, scope: Scope) -> str:
        lines, size = self._counts(scope)[-1], scope.denominator
        return f"maxima of ≤ {lines} lines with integer coefficients of size ≤ {size}"

    def simpler(self, value: ConvexFunction) -> Iterator[ConvexFunction]:
        return map(self._function, self._lines.simpler(value.lines))

    def rounded(self, value: ConvexFunction, denominator: int) -> ConvexFunction:
        return self._function(self._lines.rounded(value.lines, denominator))

    def nearby(self, value: ConvexFunction, source: Source) -> ConvexFunction:
        return self._function(self._lines.nearby(value.lines, source))

    def size(self, value: ConvexFunction) -> Size:
        return self._lines.size(value.lines)._replace(members=len(value.lines), steps=0)

    def measure(self, value: ConvexFunction) -> tuple[int, str]:
        return len(value.lines), "lines"

    def on_boundary(self, value: ConvexFunction) -> bool:
        return len(value.lines) == 1 < self._max_lines

    def symbolic(self, symbols: Symbols) -> ConvexFunction:
        count = symbols.count("lines", 1, self._max_lines)
        function = ConvexFunction((symbols.real(), symbols.real()) for _ in range(count))
        symbols.assume(self._is_member(function))
        return function


def convex_functions(
    *, zero_at: RationalLike | None = None, max_lines: int = 4
) -> Domain[ConvexFunction]:
    """Convex functions on the real line, each the maximum of up to `max_lines` affine ones.

    With `zero_at`, they vanish at that point: ``zero_at=1`` gives the generators of f-divergences.
    """
    if not (isinstance(max_lines, int) and max_lines >= 1):
        raise InputError(f"max_lines must be a positive integer, not {max_lines!r}")
    return ConvexFunctions(None if zero_at is None else rational(zero_at, "zero_at"), max_lines)
