"""Domains of distributions, families and events."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, pairwise, permutations
from typing import Any

from constructions.errors import InputError
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Event, Space
from verify.claims.domains.base import Domain, DomainOnSpace, Merge, Size
from verify.claims.domains.scalars import rational_from_json, smaller_denominators
from verify.claims.domains.scope import Points, Scope, SpaceName, Symbols, numbered_space
from verify.claims.domains.source import Source
from verify.claims.patterns import LONG_ROW, show_row
from verify.claims.values import Json, abridged, json_list, plain, show

_MAX_LISTED_POINTS = 16
_MAX_LISTED_LAWS = 20_000


@lru_cache(maxsize=64)
def _laws_with_denominator(total: int, space: Space, _identity: int) -> tuple[Distribution, ...]:
    """Kept, because each scope lists again the laws of all the smaller ones.

    The space's identity is in the key, since equal labels may differ in type, as 1 and True do.
    """
    all_cuts = combinations_with_replacement(range(total, -1, -1), len(space) - 1)
    rows = ([b - a for a, b in pairwise((0, *reversed(cuts), total))] for cuts in all_cuts)
    return tuple(Distribution.from_integers(row, space) for row in rows if math.gcd(*row) == 1)


def laws_up_to(denominator: int, space: Space) -> Iterator[Distribution]:
    """Every distribution whose common denominator is at most the given one, once each."""
    for total in range(1, denominator + 1):
        yield from _laws_with_denominator(total, space, id(space))


class Distributions(DomainOnSpace[Distribution]):
    def draw(self, source: Source) -> Distribution:
        space = self.space(source)
        return Distribution.from_integers(source.weights(len(space)), space)

    def from_json(self, data: Json, scope: Scope) -> Distribution:
        space = self.space(scope)
        masses = json_list(data, "a distribution", len(space))
        return Distribution([rational_from_json(mass, "a mass") for mass in masses], space)

    def show(self, value: Distribution) -> str:
        is_long = len(value) > LONG_ROW and value.space == numbered_space(
            len(value), value.space.name
        )
        return show_row(value.masses, show) if is_long else show(value)

    def enumerate(self, scope: Scope) -> Iterator[Distribution] | None:
        space = self.space(scope)
        if math.comb(scope.denominator + len(space), len(space)) > _MAX_LISTED_LAWS:
            return None
        return laws_up_to(scope.denominator, space)

    def simpler(self, value: Distribution) -> Iterator[Distribution]:
        weights, total = value.scaled()
        # A failure often lies in the support alone, which rounding would destroy.
        yield Distribution.from_integers((min(weight, 1) for weight in weights), value.space)
        if len(weights) > LONG_ROW:
            yield from _in_round_proportions(value)
        for denominator in smaller_denominators(total):
            yield self.rounded(value, denominator)
            if 0 not in weights and denominator >= len(weights):
                yield _round(value, denominator, least=1)
        for giver, taker in permutations(range(min(len(weights), 8)), 2):
            moved = list(weights)
            moved[taker] += moved[giver]
            moved[giver] = 0
            yield Distribution.from_integers(moved, value.space)
        # The nearest rounding can miss a narrow violation that another one keeps.
        for denominator in range(max(1, total - 4), total if len(weights) <= 6 else 0):
            floors = [weight * denominator // total for weight in weights]
            for raised in combinations(range(len(floors)), denominator - sum(floors)):
                units = (floor + (i in raised) for i, floor in enumerate(floors))
                yield Distribution.from_integers(units, value.space)

    def rounded(self, value: Distribution, denominator: int) -> Distribution:
        return _round(value, denominator) if value.scaled()[1] > denominator else value

    def merged(self, value: Distribution, merge: Merge) -> Distribution:
        return merge.distribution(value)

    def nearby(self, value: Distribution, source: Source) -> Distribution:
        return Distribution.from_integers(source.nudged(value.scaled()[0]), value.space)

    def fit(self, value: Distribution, scope: Scope) -> Distribution | None:
        # A subclass may ask more of its laws, which only its `from_json` knows.
        is_plain = type(self).from_json is Distributions.from_json and type(value) is Distribution
        if is_plain and value.is_rational and value.space is self.space(scope):
            return value
        return super().fit(value, scope)

    def size(self, value: Distribution) -> Size:
        weights, total = value.scaled()
        return Size(denominator=total, detail=total + len(weights) - weights.count(0))

    def measure(self, value: Distribution) -> tuple[int, str]:
        return len(value), "points"

    def on_boundary(self, value: Distribution) -> bool:
        return 0 in value.scaled()[0]

    def symbolic(self, symbols: Symbols) -> Distribution:
        return symbols.distribution(self.space(symbols))


def _in_round_proportions(law: Distribution) -> Iterator[Distribution]:
    """In multiples of a small part of the least mass. Unlike rounding, this keeps ties."""
    weights = law.scaled()[0]
    least = min(filter(None, weights))
    for unit in (1, 2, 3, 10, 100):
        units = ((2 * weight * unit + least) // (2 * least) for weight in weights)
        yield Distribution.from_integers(units, law.space)


def _round(law: Distribution, denominator: int, least: int = 0) -> Distribution:
    """Round by largest remainders, giving each point at least `least` units."""
    weights, total = law.scaled()
    units = [max(least, weight * denominator // total) for weight in weights]
    by_remainder = sorted(
        range(len(units)), key=lambda i: units[i] * total - weights[i] * denominator
    )
    for position in by_remainder[: max(0, denominator - sum(units))]:
        units[position] += 1
    return Distribution.from_integers(units, law.space)


def distributions(
    points: Points = None, *, space: SpaceName | Space = None
) -> Domain[Distribution]:
    """All distributions on the claim's space, or on the one named `space`.

    `points` fixes the space: a number of points, or their labels.
    """
    return Distributions(points, space)


class SmoothLaws(Distributions):
    def __init__(self, base: Distribution, sigma: Fraction) -> None:
        super().__init__(space=base.space)
        self._base, self._sigma = base, sigma

    def _is_smooth(self, law: Distribution) -> bool:
        return all(self._sigma * mass <= cap for mass, cap in zip(law, self._base, strict=True))

    def _project(self, law: Distribution, source: Source | None = None) -> Distribution:
        """Cut the law down to its caps, and pour the excess where there is room."""
        if not (law.is_rational and self._base.is_rational and type(self._sigma) is Fraction):
            caps = [mass / self._sigma for mass in self._base]
            return Distribution.unchecked(_poured(law.masses, caps, source), law.space)
        # In integers over one denominator, since every draw and every step comes through here.
        (weights, total), (base, base_total) = law.scaled(), self._base.scaled()
        top, bottom = self._sigma.as_integer_ratio()
        units = [weight * base_total * top for weight in weights]
        most = [weight * total * bottom for weight in base]
        return Distribution.from_integers(_poured(units, most, source), law.space)

    def draw(self, source: Source) -> Distribution:
        return self._project(super().draw(source), source)

    def from_json(self, data: Json, scope: Scope) -> Distribution:
        law = super().from_json(data, scope)
        if not self._is_smooth(law):
            raise InputError(f"{law} is not {self._sigma}-smooth for {self._base}")
        return law

    def enumerate(self, scope: Scope) -> Iterator[Distribution] | None:
        return None if super().enumerate(scope) is None else self._laws_up_to(scope.denominator)

    def _laws_up_to(self, denominator: int) -> Iterator[Distribution]:
        for total in range(1, denominator + 1):
            caps = [mass * total // self._sigma for mass in self._base]
            for weights in _capped_splits(total, caps):
                if math.gcd(*weights) == 1:
                    yield Distribution.from_integers(weights, self._base.space)

    def simpler(self, value: Distribution) -> Iterator[Distribution]:
        yield self._base
        yield from super().simpler(value)

    def nearby(self, value: Distribution, source: Source) -> Distribution:
        return self._project(super().nearby(value, source), source)

    def fit(self, value: Distribution, scope: Scope) -> Distribution | None:
        return self._project(value) if value.space == self._base.space else None

    def symbolic(self, symbols: Symbols) -> Distribution:
        law = super().symbolic(symbols)
        for mass, cap in zip(law, self._base, strict=True):
            symbols.assume(self._sigma * mass <= cap)
        return law


def _capped_splits(total: int, caps: list[int]) -> Iterator[tuple[int, ...]]:
    if not caps:
        yield ()
        return
    for first in range(min(total, caps[0]), max(0, total - sum(caps[1:])) - 1, -1):
        yield from ((first, *rest) for rest in _capped_splits(total - first, caps[1:]))


def _poured(masses: Sequence[Any], caps: Sequence[Any], source: Source | None) -> list[Any]:
    kept = list(map(min, masses, caps))
    excess = sum(masses) - sum(kept)
    positions = range(len(kept))
    for position in source.shuffled(positions) if source else positions:
        poured = min(excess, caps[position] - kept[position])
        kept[position] += poured
        excess -= poured
    return kept


def smooth(base: Distribution, sigma: RationalLike) -> Domain[Distribution]:
    """The distributions ν with ν ≤ base/σ, as in ``nu=lambda mu, sigma: smooth(mu, sigma)``."""
    if not isinstance(base, Distribution):
        raise InputError(
            "smooth needs a distribution; write nu=lambda mu, sigma: smooth(mu, sigma)"
        )
    return SmoothLaws(base, unit_scale(sigma, "σ"))


class Families(Domain[Family]):
    takes_family = True

    def __init__(self, member: Domain[Distribution], least: int, most: int, exact: bool) -> None:
        self._member, self._least, self._most, self._exact = member, least, most, exact

    def draw(self, source: Source) -> Family:
        count = source.integer(self._least, self._most)
        return Family([self._member.draw(source) for _ in range(count)])

    def to_json(self, value: Family) -> Json:
        return [self._member.to_json(member) for member in value]

    def from_json(self, data: Json, scope: Scope) -> Family:
        rows = json_list(data, "a family", self._least if self._exact else None)
        return Family([self._member.from_json(row, scope) for row in rows])

    def _counts(self, scope: Scope) -> range:
        return range(self._least, max(self._least, min(self._most, scope.length)) + 1)

    def enumerate(self, scope: Scope) -> Iterator[Family] | None:
        laws = self._member.enumerate(scope)
        if laws is None:
            return None
        listed = list(laws)
        choose = combinations_with_replacement if self._exact else combinations
        return (Family(rows) for count in self._counts(scope) for rows in choose(listed, count))

    def extent(self, scope: Scope) -> str:
        return f"members ≤ {self._counts(scope)[-1]}, {self._member.extent(scope)}"

    def simpler(self, value: Family) -> Iterator[Family]:
        members = value.members
        if len(members) > self._least:
            yield from (Family(members[:i] + members[i + 1 :]) for i in range(len(members)))
        for i, member in enumerate(members):
            for other in self._member.simpler(member):
                yield Family((*members[:i], other, *members[i + 1 :]))

    def rounded(self, value: Family, denominator: int) -> Family:
        return Family([self._member.rounded(member, denominator) for member in value])

    def merged(self, value: Family, merge: Merge) -> Family:
        return Family([self._member.merged(member, merge) for member in value])

    def nearby(self, value: Family, source: Source) -> Family:
        members = list(value)
        position = source.integer(0, len(members) - 1)
        members[position] = self._member.nearby(members[position], source)
        return Family(members)

    def fit(self, value: Family, scope: Scope) -> Family | None:
        members = [fitted for m in value if (fitted := self._member.fit(m, scope)) is not None]
        return Family(members) if len(members) == len(value) else None

    def size(self, value: Family) -> Size:
        return Size.total(map(self._member.size, value))._replace(members=len(value))

    def measure(self, value: Family) -> tuple[int, str]:
        return len(value), "members"

    def on_boundary(self, value: Family) -> bool:
        return any(map(self._member.on_boundary, value))

    def symbolic(self, symbols: Symbols) -> Family:
        count = symbols.count("members", self._least, self._most)
        return Family([self._member.symbolic(symbols) for _ in range(count)])


def families(
    points: Points = None,
    *,
    space: SpaceName | Space = None,
    members: int | None = None,
    max_members: int = 4,
    of: Domain[Distribution] | None = None,
) -> Domain[Family]:
    """Finite families of distributions, drawn from the domain `of` if it is given.

    `members` fixes their number; otherwise the search goes up to `max_members`.
    """
    least, most = (1, max_members) if members is None else (members, members)
    if not 1 <= least <= most:
        raise InputError("a family needs at least one member")
    return Families(of or Distributions(points, space), least, most, exact=members is not None)


class Events(DomainOnSpace[Event]):
    def draw(self, source: Source) -> Event:
        space = self.space(source)
        if source.far and source.chance(2, 3):
            weights = source.shape(len(space))
            middle = sorted(weights)[len(weights) // 2] + source.integer(0, 1)
            return Event(space, sum(1 << i for i, w in enumerate(weights) if w >= middle))
        if source.chance(1, 5):
            return Event(space, 1 << source.integer(0, len(space) - 1))
        return Event(space, source.integer(0, space.whole.mask))

    def from_json(self, data: Json, scope: Scope) -> Event:
        space = self.space(scope)
        forms = plain(space)
        for point in json_list(data, "an event"):
            if point not in forms or isinstance(point, float):
                raise InputError(f"{abridged(point)} is not a point of {space}")
        return space.event(space[forms.index(point)] for point in data)

    def enumerate(self, scope: Scope) -> Iterator[Event] | None:
        space = self.space(scope)
        return space.events() if len(space) <= _MAX_LISTED_POINTS else None

    def extent(self, scope: Scope) -> str:
        return ""

    def simpler(self, value: Event) -> Iterator[Event]:
        return (value - [point] for point in value)

    def merged(self, value: Event, merge: Merge) -> Event:
        return merge.event(value)

    def nearby(self, value: Event, source: Source) -> Event:
        return Event(value.space, value.mask ^ 1 << source.integer(0, len(value.space) - 1))

    def size(self, value: Event) -> Size:
        return Size(detail=len(value))

    def measure(self, value: Event) -> tuple[int, str]:
        return len(value), "members"

    def symbolic(self, symbols: Symbols) -> Event:
        return symbols.choice(_AllEvents(self.space(symbols)))


class _AllEvents(Sequence[Event]):
    """Each path of a trace takes one, so they are not listed. Raises TooLargeError as `events`."""

    def __init__(self, space: Space) -> None:
        space.events()
        self._space, self._masks = space, range(1 << len(space))

    def __len__(self) -> int:
        return len(self._masks)

    def __getitem__(self, position: Any) -> Any:
        return Event(self._space, self._masks[position])

    def __contains__(self, value: object) -> bool:
        return isinstance(value, Event) and value.space == self._space

    def index(self, value: Any, *_: int) -> int:
        return self._space.mask(value)


def events(points: Points = None, *, space: SpaceName | Space = None) -> Domain[Event]:
    """All events of the claim's space, the empty and the whole one included."""
    return Events(points, space)
