"""What the domains of vectors and of matrices share, their dimension above all."""

import math
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import Any, TypeAlias, TypeVar, cast

from constructions.errors import InputError
from constructions.exact.ranges import check_count
from constructions.exact.rationals import brief
from constructions.matrices.arrays import Array, Shape, check_size, of_entries
from verify.claims.domains.base import Domain, EmptyDomainError, Merge, Size
from verify.claims.domains.containers import Sequences
from verify.claims.domains.scalars import rationals, smaller_denominators
from verify.claims.domains.scope import Scope, Symbols, numbered_space
from verify.claims.domains.source import Source
from verify.claims.values import Json, show

A = TypeVar("A", bound=Array)

# A number, or the name of a dimension that the search varies. None is the claim's shared one.
Dimension: TypeAlias = int | str | None

SHARED_DIMENSION = "dimension"
# Where the climb to large sizes stops, for vectors and for matrices.
_FARTHEST = {1: 4096, 2: 16}


class Arrays(Domain[A]):
    """Vectors or matrices, searched through their free entries.

    A dimension is the size of a named space, so it is varied, shrunk and stored as spaces are.
    """

    def __init__(self, dimensions: Sequence[Dimension], entries: Domain[Any] | None) -> None:
        if not isinstance(entries, Domain | None):
            raise InputError("entries takes a domain of numbers, as in entries=rationals(0, 1)")
        self._axes = [_checked(dimension) for dimension in dimensions]
        check_size(tuple(axis for axis in self._axes if isinstance(axis, int)))
        self._is_unrestricted = entries is None
        self._entry = entries or rationals(None, None)

    def _shape(self, scope: Scope) -> Shape:
        if isinstance(scope, Source) and scope.far and scope.far.size:
            self._choose_far_dimensions(scope)
        return tuple(a if isinstance(a, int) else len(scope.space(a)) for a in self._axes)

    def _choose_far_dimensions(self, source: Source) -> None:
        farthest = _FARTHEST[len(self._axes)]
        for axis in self._axes:
            if isinstance(axis, str):
                is_free = axis not in source.spaces
                if len(source.space(axis)) > farthest:
                    if not is_free:
                        raise EmptyDomainError(f"the search takes matrices up to {farthest} rows")
                    source.spaces[axis] = numbered_space(farthest, axis)

    def _free(self, value: A) -> tuple[Any, ...]:
        return value.entries

    def _free_count(self, shape: Shape) -> int:
        return math.prod(shape)

    def _build(self, free: Sequence[Any], shape: Shape) -> A:
        return cast(A, of_entries(free, shape))

    def _fault(self, value: A) -> str | None:
        """Why an array of the right shape and entries is not in this domain, if it is not."""
        return None

    def _rows(self, shape: Shape) -> Sequences[Any]:
        count = self._free_count(shape)
        return Sequences(self._entry, count, count)

    def _draw_free(self, source: Source, shape: Shape) -> list[Any]:
        free = list(self._rows(shape).draw(source))
        if source.style == "sparse" and not source.interior and self._allows(0, source):
            return [entry if source.chance(1, 2) else 0 for entry in free]
        return free

    def _allows(self, entry: int, scope: Scope) -> bool:
        return self._is_unrestricted or self._entry.fit(Fraction(entry), scope) == entry

    def draw(self, source: Source) -> A:
        shape = self._shape(source)
        return self._build(self._draw_free(source, shape), shape)

    def to_json(self, value: A) -> Json:
        return [self.to_json(item) if isinstance(item, Array) else show(item) for item in value]  # type: ignore[arg-type]

    @abstractmethod
    def _entries_in(self, data: Json) -> tuple[list[Json], Shape]:
        """The entries of a value's JSON form, and its shape."""

    def from_json(self, data: Json, scope: Scope) -> A:
        entries, shape = self._entries_in(data)
        for axis, size in zip(self._axes, shape, strict=True):
            if isinstance(axis, str) and axis not in scope.spaces and size:
                scope.spaces[axis] = numbered_space(size, axis)
        if shape != (wanted := self._shape(scope)):
            raise InputError(f"the shape must be {wanted}, not {shape}")
        value = cast(A, of_entries([self._entry.from_json(x, scope) for x in entries], shape))
        if fault := self._fault(value):
            raise InputError(f"{brief(value)} {fault}")
        return value

    def enumerate(self, scope: Scope) -> Iterable[A] | None:
        shape = self._shape(scope)
        rows = self._rows(shape).enumerate(scope)
        return None if rows is None else (self._build(row, shape) for row in rows)

    def extent(self, scope: Scope) -> str:
        return f"entries {extent}" if (extent := self._entry.extent(scope)) else ""

    def simpler(self, value: A) -> Iterator[A]:
        free, size = self._free(value), self.size(value)
        for denominator in smaller_denominators(min(size.denominator, 11)):
            yield self.rounded(value, denominator)
        if self._is_unrestricted and any(free):
            # Most statements are homogeneous.
            largest = max(map(abs, free))
            for top in (1, 2, 3, 5, 10):
                yield self._build([round(x * top / largest) for x in free], value.shape)
        for i, entry in enumerate(free):
            others = self._entry.simpler(entry)
            for other in (0, *others, abs(entry)) if self._is_unrestricted else others:
                if other != entry:
                    yield self._build((*free[:i], other, *free[i + 1 :]), value.shape)

    def rounded(self, value: A, denominator: int) -> A:
        free = self._rows(value.shape).rounded(self._free(value), denominator)
        return self._build(free, value.shape)

    def merged(self, value: A, merge: Merge) -> A:
        kept = [
            merge.without_lost(range(size))
            if axis == merge.old.name and size == len(merge.old)
            else range(size)
            for axis, size in zip(self._axes, value.shape, strict=True)
        ]
        return cast(A, value[kept[0]] if len(kept) == 1 else value[kept[0], :][:, kept[1]])

    def nearby(self, value: A, source: Source) -> A:
        free = list(self._free(value))
        for _ in range(len(free) if source.chance(1, 4) else 1):
            i = source.integer(0, len(free) - 1)
            free[i] = self._entry.nearby(free[i], source)
        return self._build(free, value.shape)

    def size(self, value: A) -> Size:
        entries = self._free(value)
        detail = sum(abs(x.numerator) + x.denominator - 1 + (x < 0) for x in entries)
        return Size(denominator=max(x.denominator for x in entries), detail=detail)

    def measure(self, value: A) -> tuple[int, str]:
        return max(value.shape), "dimensions"

    def on_boundary(self, value: A) -> bool:
        return all(entry == 0 for entry in value.entries) or any(
            map(self._entry.on_boundary, value.entries)
        )

    def symbolic(self, symbols: Symbols) -> A:
        shape = self._shape(symbols)

        def unknown() -> Any:
            return symbols.real() if self._is_unrestricted else self._entry.symbolic(symbols)

        return self._build([unknown() for _ in range(self._free_count(shape))], shape)


def _checked(dimension: Dimension) -> int | str:
    if isinstance(dimension, str | None):
        return dimension or SHARED_DIMENSION
    return check_count(dimension, "a dimension that is not a name", least=1)
