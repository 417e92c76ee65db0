"""Inputs for Lemma 17: members that put much of their mass on one another's points, and graphs."""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, TypeVar

from constructions import Distribution, Event, Family, Space, maximum, minimum
from verify import (
    Domain,
    EmptyDomainError,
    Function,
    Merge,
    Scope,
    Size,
    Source,
    Symbols,
    distributions,
    events,
    families,
    functions,
    rationals,
)

T = TypeVar("T")


class _Redrawn(Domain[T]):
    """The values of another domain, drawn in a way of its own."""

    def __init__(self, inner: Domain[T], draw: Callable[[Source], T]) -> None:
        self._inner, self._draw = inner, draw
        self.takes_family = inner.takes_family

    def draw(self, source: Source) -> T:
        return self._draw(source)

    def to_json(self, value: T) -> Any:
        return self._inner.to_json(value)

    def from_json(self, data: Any, scope: Scope) -> T:
        return self._inner.from_json(data, scope)

    def enumerate(self, scope: Scope) -> Iterable[T] | None:
        return self._inner.enumerate(scope)

    def extent(self, scope: Scope) -> str:
        return self._inner.extent(scope)

    def simpler(self, value: T) -> Iterable[T]:
        return self._inner.simpler(value)

    def rounded(self, value: T, denominator: int) -> T:
        return self._inner.rounded(value, denominator)

    def merged(self, value: T, merge: Merge) -> T:
        return self._inner.merged(value, merge)

    def nearby(self, value: T, source: Source) -> T:
        return self._inner.nearby(value, source)

    def fit(self, value: T, scope: Scope) -> T | None:
        return self._inner.fit(value, scope)

    def size(self, value: T) -> Size:
        return self._inner.size(value)

    def measure(self, value: T) -> tuple[int | Fraction, str]:
        return self._inner.measure(value)

    def on_boundary(self, value: T) -> bool:
        return self._inner.on_boundary(value)

    def symbolic(self, symbols: Symbols) -> T:
        return self._inner.symbolic(symbols)


class SpillingMembers(_Redrawn[Family]):
    """Families whose i-th member belongs to the i-th point."""

    def __init__(self) -> None:
        super().__init__(families(max_members=8), _spilling_family)

    def merged(self, value: Family, merge: Merge) -> Family:
        members = super().merged(value, merge).members
        return Family(merge.without_lost(members) or members)


def _spilling_family(source: Source) -> Family:
    space = source.space()
    count = len(space) - (len(space) > 1 and source.chance(1, 5))
    if len(space) == 1 or source.chance(1, 5):
        return Family([distributions().draw(source) for _ in range(count)])
    # Independent masses seldom give a dense graph, so each member loads a few other points.
    fan = source.magnitude(len(space) - 1)
    own, load = source.choice((1, 1, 1, 2, 5)), source.integer(1, source.denominator)
    members, regular, shifts = [], source.chance(1, 2), list[int]()
    for i in range(count):
        if not (regular and shifts):
            shifts = source.shuffled(range(1, len(space)))[:fan]
        others = {(i + shift) % len(space) for shift in shifts}
        weights = [own if j == i else load * (j in others) for j in range(len(space))]
        if source.interior:
            weights = [10 * weight or 1 for weight in weights]
        members.append(Distribution.from_integers(weights, space))
    return Family(members)


class EarlierNeighbours(_Redrawn[Function[Event]]):
    """Graphs on the claim's space, each as the map from a vertex to its earlier neighbours."""

    def __init__(self) -> None:
        super().__init__(functions(events()), self._drawn)

    def _drawn(self, source: Source) -> Function[Event]:
        return self._pruned(self._inner.draw(source))

    def nearby(self, value: Function[Event], source: Source) -> Function[Event]:
        return self._pruned(super().nearby(value, source))

    def enumerate(self, scope: Scope) -> Iterable[Function[Event]]:
        return (Function(scope.space(), rows) for rows in product(*self._options(scope)))

    def symbolic(self, symbols: Symbols) -> Function[Event]:
        return Function(symbols.space(), tuple(map(symbols.choice, self._options(symbols))))

    @staticmethod
    def _options(scope: Scope) -> list[list[Event]]:
        X = scope.space()
        return [list(X.event(X.points[:j]).subsets()) for j in range(len(X))]

    @staticmethod
    def _pruned(value: Function[Event]) -> Function[Event]:
        X = value.space
        return Function(X, tuple(row & X.event(X.points[:j]) for j, row in enumerate(value.values)))


def own_points(nu: Family) -> list[Event]:
    """B_i is the i-th point, for as many members as there are points."""
    return [nu.space.event([x]) for x in nu.space.points[: len(nu)]]


def _often_tied(high: Fraction, ties: list[Fraction]) -> Domain[Fraction]:
    """The rationals in (0, high], drawn mostly from the values at which something changes."""
    whole = rationals(0, high, open_low=True)

    def draw(source: Source) -> Fraction:
        usable = [tie for tie in ties if tie > 0 and not (source.interior and tie == high)]
        return source.choice(usable) if usable and source.chance(3, 4) else whole.draw(source)

    return _Redrawn(whole, draw)


def scales_within_own_mass(nu: Family) -> Domain[Fraction]:
    """The ε with ν_i(B_i) ≥ ε for every i."""
    least = minimum(member(B) for member, B in zip(nu, own_points(nu), strict=False))
    if least == 0:
        raise EmptyDomainError("a member has no mass on its own point")
    return _often_tied(least, [least])


def conflict_levels(nu: Family) -> Domain[Fraction]:
    """Every δ in (0, 1]. For one graph, the bounds are at their strongest where δ is a mass."""
    return _often_tied(Fraction(1), [maximum(member) for member in nu])


def ring_members(count: int, fan: int) -> Family:
    """The first members of rings of 2·fan + 1 points, in which any two points are in conflict.

    Each member has weight 1 on its own point, and 2 on each of the next `fan` in its ring.
    """
    ring = 2 * fan + 1
    space = Space(count + -count % ring)

    def weight(own: int, x: int) -> int:
        ahead = (x - own) % ring
        return 0 if x // ring != own // ring or ahead > fan else 2 if ahead else 1

    return Family(
        Distribution.from_integers([weight(own, x) for x in range(len(space))], space)
        for own in range(count)
    )


@cache
def coordinate_members(sizes: tuple[int, ...]) -> tuple[tuple[Distribution, ...], ...]:
    """On the product of ranges of these sizes: for each coordinate, the uniform law given each of
    its values."""
    points, space = list(product(*map(range, sizes))), Space(math.prod(sizes))
    return tuple(
        tuple(
            Distribution.from_integers((int(x[axis] == value) for x in points), space)
            for value in range(size)
        )
        for axis, size in enumerate(sizes)
    )
