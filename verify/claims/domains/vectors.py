"""Domains of vectors: all of them, the sphere, and balls."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, cast

from constructions.errors import InputError
from constructions.exact.ranges import check_positive
from constructions.exact.rationals import brief
from constructions.exact.reals.functions import ceil, sqrt
from constructions.matrices.algebra import vector
from constructions.matrices.arrays import Shape, Vector
from verify.claims.domains.base import Domain, Merge
from verify.claims.domains.scalars import rationals
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import DENSE_WEIGHT, Source
from verify.claims.domains.vector_arrays import Arrays, Dimension
from verify.claims.values import Json, json_list

_MOST_CANDIDATES = 20_000


class Vectors(Arrays[Vector]):
    def _entries_in(self, data: Json) -> tuple[list[Json], Shape]:
        return json_list(data, "a vector"), (len(data),)


class UnitVectors(Vectors):
    """The rational points of the sphere are dense, by stereographic projection."""

    def _fault(self, value: Vector) -> str | None:
        return None if value @ value == 1 else "does not have norm 1"

    def draw(self, source: Source) -> Vector:
        return unit_near(super().draw(source), _grid(source))

    def enumerate(self, scope: Scope) -> Iterator[Vector] | None:
        values, [n] = list(rationals(-1, 1).enumerate(scope) or ()), self._shape(scope)
        if len(values) ** n > _MOST_CANDIDATES:
            return None
        return (vector(x) for x, rest in _within(values, n, Fraction(1)) if not rest)

    def extent(self, scope: Scope) -> str:
        return f"denominators ≤ {scope.denominator}"

    def simpler(self, value: Vector) -> Iterator[Vector]:
        n = len(value)
        yield from (vector(int(i == j) for j in range(n)) for i in range(n))
        yield from (unit_near(value, grid) for grid in (2, 3, 4, 5, 8, 16, 64))
        yield abs(value)

    def rounded(self, value: Vector, denominator: int) -> Vector:
        if self.size(value).denominator <= denominator:
            return value
        return unit_near(value, math.isqrt(denominator))

    def nearby(self, value: Vector, source: Source) -> Vector:
        return unit_near(super().nearby(value, source), DENSE_WEIGHT)

    def merged(self, value: Vector, merge: Merge) -> Vector:
        return unit_near(super().merged(value, merge), DENSE_WEIGHT)

    def fit(self, value: Vector, scope: Scope) -> Vector | None:
        return super().fit(unit_near(value, DENSE_WEIGHT**2), scope)

    def symbolic(self, symbols: Symbols) -> Vector:
        x = super().symbolic(symbols)
        symbols.assume(x @ x == 1)
        return x


def _within(
    values: Sequence[Fraction], n: int, budget: Fraction
) -> Iterator[tuple[tuple[Fraction, ...], Fraction]]:
    """Each n-tuple of values whose squares sum to at most `budget`, with what is left of it."""
    if not n:
        yield (), budget
        return
    for value in values:
        if value * value <= budget:
            for others, rest in _within(values, n - 1, budget - value * value):
                yield (value, *others), rest


def _grid(source: Source) -> int:
    return DENSE_WEIGHT if source.style in ("dense", "skewed") else source.denominator


def unit_near(x: Vector, grid: int) -> Vector:
    """A rational unit vector near the direction of x: the nearer, the finer the grid."""
    if x @ x == 1:
        return x
    entries = list(x)
    pole = max(range(len(x)), key=lambda i: abs(entries[i]))
    top = entries[pole] or Fraction(1)
    scaled = [entry / abs(top) for entry in entries]
    fine = grid * grid
    length = Fraction(math.isqrt(math.floor(max(1, sum(s * s for s in scaled)) * fine**2)), fine)
    flat = [Fraction(round(entry / (1 + length) * grid), grid) for entry in scaled]
    flat[pole] = Fraction(0)
    square = sum((entry * entry for entry in flat), Fraction(0))
    flat[pole] = (1 - square) / 2 * (1 if top > 0 else -1)
    return cast(Vector, vector(flat) * (2 / (1 + square)))


class VectorsInBall(Vectors):
    def __init__(self, dimension: Dimension, radius: Fraction) -> None:
        super().__init__([dimension], None)
        self._radius = radius

    def _fault(self, value: Vector) -> str | None:
        return None if value @ value <= self._radius**2 else f"is longer than {brief(self._radius)}"

    def _pulled_in(self, x: Vector, grid: int) -> Vector:
        if not self._fault(x):
            return x
        if isinstance(self._radius, Fraction):
            return cast(Vector, unit_near(x, grid) * self._radius)
        return cast(Vector, x * Fraction(grid, ceil(grid * sqrt(x @ x) / self._radius)))

    def draw(self, source: Source) -> Vector:
        x = self._pulled_in(super().draw(source), _grid(source))
        if source.interior or source.chance(1, 3):
            x = x * rationals(0, 1).draw(source)
        return x

    def enumerate(self, scope: Scope) -> Iterator[Vector]:
        values, [n] = list(self._entry.enumerate(scope) or ()), self._shape(scope)
        return (vector(x) for x, _ in _within(values, n, self._radius**2))

    def rounded(self, value: Vector, denominator: int) -> Vector:
        nearest = super().rounded(value, denominator)
        if not self._fault(nearest):
            return nearest
        return vector(Fraction(math.trunc(x * denominator), denominator) for x in value)

    def nearby(self, value: Vector, source: Source) -> Vector:
        moved = self.rounded(super().nearby(value, source), DENSE_WEIGHT**2)
        return self._pulled_in(moved, DENSE_WEIGHT)

    def symbolic(self, symbols: Symbols) -> Vector:
        x = super().symbolic(symbols)
        symbols.assume(x @ x <= self._radius**2)
        return x


def vectors(
    dimension: Dimension = None, *, entries: Domain[Any] | None = None, max_norm: object = None
) -> Domain[Vector]:
    """Real vectors. They share one dimension with the claim's other vectors and matrices.

    `dimension` fixes it with a number, or names another one for the search to vary. `entries` is a
    domain for each entry, such as ``rationals(0, 1)``. `max_norm` bounds the Euclidean norm.
    """
    if max_norm is None:
        return Vectors([dimension], entries)
    if entries is not None:
        raise InputError("give entries or max_norm, and require the other in the claim's body")
    return VectorsInBall(dimension, check_positive(max_norm, "max_norm"))


def unit_vectors(dimension: Dimension = None) -> Domain[Vector]:
    """Vectors of Euclidean norm 1. `dimension` is as for `vectors`."""
    return UnitVectors([dimension], None)
