"""Domains built from another: sequences of its values, and functions into it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, Generic, TypeVar

from constructions.errors import InputError
from constructions.exact.strict import is_strict, strict
from constructions.measures.space import Point, Space
from verify.claims.domains.base import Domain, DomainOnSpace, Merge, Size
from verify.claims.domains.scalars import rationals, shorter_lengths
from verify.claims.domains.scope import Points, Scope, SpaceName, Symbols
from verify.claims.domains.source import Source
from verify.claims.patterns import LONG_ROW, show_row
from verify.claims.values import Json, json_list, show

T = TypeVar("T")

_MAX_LISTED_ELEMENTS = 20_000
_MOST_TRIES_PER_LEVEL = 12
USUAL_LENGTH = 6
ANY_LENGTH = 100_000
"""Stands for no limit on a length. No search or bounded proof comes near it."""


class Sequences(Domain[tuple[T, ...]]):
    def __init__(self, element: Domain[T], shortest: int, longest: int | None) -> None:
        self._element, self._shortest = element, shortest
        self.limit = longest
        """The greatest length, if the user declared one."""
        self._longest = ANY_LENGTH if longest is None else longest
        self._usual = longest if longest is not None else max(USUAL_LENGTH, shortest + 2)

    def draw(self, source: Source) -> tuple[T, ...]:
        shortest = min(self._shortest + source.interior, self._longest)
        length = source.how_many(shortest, self._usual, self._longest)
        if source.far and length > 2:
            return tuple(self._element.row(source, length))
        if length and source.chance(1, 10):
            return (self._element.draw(source),) * length
        return tuple(self._element.draw(source) for _ in range(length))

    def to_json(self, value: tuple[T, ...]) -> Json:
        return [self._element.to_json(item) for item in value]

    def from_json(self, data: Json, scope: Scope) -> tuple[T, ...]:
        if not self._shortest <= len(json_list(data, "a sequence")) <= self._longest:
            wanted = " to ".join(map(str, sorted({self._shortest, self._longest})))
            raise InputError(f"there must be {wanted} entries, not {len(data)}")
        return tuple(self._element.from_json(item, scope) for item in data)

    def show(self, value: tuple[T, ...]) -> str:
        return show_row(value, self._element.show)

    def _lengths(self, scope: Scope) -> range:
        return range(self._shortest, max(self._shortest, min(self._longest, scope.length)) + 1)

    def enumerate(self, scope: Scope) -> Iterator[tuple[T, ...]] | None:
        elements = self._element.enumerate(scope)
        if elements is None:
            return None
        listed = list(islice(elements, _MAX_LISTED_ELEMENTS + 1))
        if len(listed) > _MAX_LISTED_ELEMENTS:
            return None
        return (row for length in self._lengths(scope) for row in product(listed, repeat=length))

    def extent(self, scope: Scope) -> str:
        longest = self._lengths(scope)[-1]
        lengths = f"length ≤ {longest}" if longest < self._longest else ""
        return ", ".join(filter(None, (lengths, self._element.extent(scope))))

    def simpler(self, value: tuple[T, ...]) -> Iterator[tuple[T, ...]]:
        if len(value) > LONG_ROW:
            yield from self._plainer(value)
        if len(value) > self._shortest:
            yield value[: max(self._shortest, len(value) // 2)]
            yield from (value[:i] + value[i + 1 :] for i in range(len(value)))
        for i, item in enumerate(value):
            yield from (
                (*value[:i], other, *value[i + 1 :]) for other in self._element.simpler(item)
            )

    def _plainer(self, value: tuple[T, ...]) -> Iterator[tuple[T, ...]]:
        """Bold moves for a long row: far fewer entries, or all equal entries changed at once."""
        count = len(value)
        for length in shorter_lengths(self._shortest, count):
            yield value[:length]
            yield value[count - length :]
            yield tuple(value[i * count // length] for i in range(length))
        yield from ((value[i],) * count for i in (0, count // 2, -1))
        for level in (value[0], value[count // 2], value[-1]):
            for other in islice(self._element.simpler(level), _MOST_TRIES_PER_LEVEL):
                yield tuple(other if item == level else item for item in value)

    def rounded(self, value: tuple[T, ...], denominator: int) -> tuple[T, ...]:
        return tuple(self._element.rounded(item, denominator) for item in value)

    def merged(self, value: tuple[T, ...], merge: Merge) -> tuple[T, ...]:
        return tuple(self._element.merged(item, merge) for item in value)

    def nearby(self, value: tuple[T, ...], source: Source) -> tuple[T, ...]:
        if source.far and len(value) > 2 and source.chance(2, 3):
            return self._reshaped(value, source)
        items = list(value)
        resize = not items or source.chance(1, 6)
        if resize and len(items) < self._usual and (not items or source.chance(1, 2)):
            items.insert(source.integer(0, len(items)), self._element.draw(source))
        elif resize and len(items) > self._shortest:
            del items[source.integer(0, len(items) - 1)]
        elif items:
            position = source.integer(0, len(items) - 1)
            items[position] = self._element.nearby(items[position], source)
        return tuple(items)

    def _reshaped(self, value: tuple[T, ...], source: Source) -> tuple[T, ...]:
        """A step that keeps a pattern: an end moves, or all the entries that are equal do."""
        position = source.choice((0, len(value) - 1, source.integer(0, len(value) - 1)))
        old = value[position]
        new = self._element.nearby(old, source)
        if source.chance(1, 3):
            return (*value[:position], new, *value[position + 1 :])
        return tuple(new if item is old else item for item in value)

    def fit(self, value: tuple[T, ...], scope: Scope) -> tuple[T, ...] | None:
        fitted = (self._element.fit(item, scope) for item in value[: self._longest])
        items = tuple(item for item in fitted if item is not None)
        return items if len(items) >= self._shortest else None

    def size(self, value: tuple[T, ...]) -> Size:
        parts = Size.total(map(self._element.size, value))
        return parts._replace(steps=len(value), detail=parts.detail + parts.steps)

    def measure(self, value: tuple[T, ...]) -> tuple[int, str]:
        return len(value), "terms"

    def on_boundary(self, value: tuple[T, ...]) -> bool:
        shortest = len(value) == self._shortest != self._longest
        return shortest or any(map(self._element.on_boundary, value))

    def symbolic(self, symbols: Symbols) -> tuple[T, ...]:
        length = symbols.count("entries", self._shortest, self._longest)
        return tuple(self._element.symbolic(symbols) for _ in range(length))


def sequences(
    element: Domain[T],
    *,
    min_length: int = 1,
    max_length: int | None = None,
    length: int | None = None,
) -> Domain[tuple[T, ...]]:
    """Tuples of values of a domain, of varying length unless `length` fixes it.

    Without `max_length` they have any length: most draws are short, and the search then climbs.
    """
    _require_domain(element, "sequences")
    shortest, longest = (min_length, max_length) if length is None else (length, length)
    if not 0 <= shortest <= (ANY_LENGTH if longest is None else longest):
        raise InputError(f"there are no lengths from {shortest} to {longest}")
    return Sequences(element, int(shortest), None if longest is None else int(longest))


@dataclass(frozen=True)
class Function(Generic[T]):
    """A function on a space: ``f(x)`` and ``f[x]`` both give its value. It iterates its values."""

    space: Space
    values: tuple[T, ...]

    def __call__(self, point: Point) -> T:
        value = self.values[self.space.index(point)]
        return strict(value) if is_strict() else value

    __getitem__ = __call__

    def __iter__(self) -> Iterator[T]:
        return map(self, self.space)

    def __len__(self) -> int:
        return len(self.values)

    def __str__(self) -> str:
        return show_row(self.values, show)


class Functions(DomainOnSpace[Function[T]]):
    def __init__(self, values: Domain[T], points: Points, space: SpaceName | Space) -> None:
        super().__init__(points, space)
        self._values = values

    def _rows(self, space: Space) -> Sequences[T]:
        return Sequences(self._values, len(space), len(space))

    def draw(self, source: Source) -> Function[T]:
        space = self.space(source)
        return Function(space, self._rows(space).draw(source))

    def to_json(self, value: Function[T]) -> Json:
        return self._rows(value.space).to_json(value.values)

    def from_json(self, data: Json, scope: Scope) -> Function[T]:
        space = self.space(scope)
        return Function(space, self._rows(space).from_json(data, scope))

    def enumerate(self, scope: Scope) -> Iterable[Function[T]] | None:
        space = self.space(scope)
        rows = self._rows(space).enumerate(scope)
        return None if rows is None else (Function(space, row) for row in rows)

    def extent(self, scope: Scope) -> str:
        return self._values.extent(scope)

    def simpler(self, value: Function[T]) -> Iterator[Function[T]]:
        return (Function(value.space, row) for row in self._rows(value.space).simpler(value.values))

    def rounded(self, value: Function[T], denominator: int) -> Function[T]:
        return Function(value.space, self._rows(value.space).rounded(value.values, denominator))

    def merged(self, value: Function[T], merge: Merge) -> Function[T]:
        row: Sequence[T] = self._rows(value.space).merged(value.values, merge)
        if value.space == merge.old:
            return Function(merge.new, tuple(merge.without_lost(row)))
        return Function(value.space, tuple(row))

    def nearby(self, value: Function[T], source: Source) -> Function[T]:
        return Function(value.space, self._rows(value.space).nearby(value.values, source))

    def size(self, value: Function[T]) -> Size:
        return self._rows(value.space).size(value.values)._replace(steps=0)

    def symbolic(self, symbols: Symbols) -> Function[T]:
        space = self.space(symbols)
        return Function(space, tuple(self._values.symbolic(symbols) for _ in space))


def functions(
    values: Domain[Any] | None = None, *, points: Points = None, space: SpaceName | Space = None
) -> Domain[Function[Any]]:
    """Functions from the claim's space into the domain `values`; by default, into [−1, 1]."""
    if values is not None:
        _require_domain(values, "functions")
    return Functions(values or rationals(-1, 1), points, space)


def _require_domain(value: object, caller: str) -> None:
    if not isinstance(value, Domain):
        raise InputError(f"{caller} takes a domain first, as in {caller}(rationals(0, 1))")
