"""Inputs for Lemma 17: members that put much of their mass on one another's points."""

import math
from fractions import Fraction
from functools import cache
from itertools import product

from constructions.exact.logic import maximum, minimum
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Event, Space
from verify import Domain, Merge, Source, distributions
from verify.claims.domains.base import EmptyDomainError
from verify.claims.domains.measures import Families
from verify.claims.domains.scalars import Rationals


class SpillingMembers(Families):
    """Families whose i-th member belongs to the i-th point."""

    def __init__(self) -> None:
        super().__init__(distributions(), least=1, most=8, exact=False)

    def draw(self, source: Source) -> Family:
        space = source.space()
        count = len(space) - (len(space) > 1 and source.chance(1, 5))
        if len(space) == 1 or source.chance(1, 5):
            return Family([self._member.draw(source) for _ in range(count)])
        # Independent masses seldom give a dense graph, so each member loads a few other points.
        fan = source.magnitude(len(space) - 1)
        own, load = source.choice((1, 1, 1, 2, 5)), source.integer(1, source.denominator)
        members, regular, shifts = [], source.chance(1, 2), list[int]()
        for i in range(count):
            if not (regular and shifts):
                shifts = source.shuffled(range(1, len(space)))[:fan]
            others = [(i + shift) % len(space) for shift in shifts]
            weights = [own if j == i else load * (j in others) for j in range(len(space))]
            if source.interior:
                weights = [10 * weight or 1 for weight in weights]
            members.append(Distribution.from_integers(weights, space))
        return Family(members)

    def merged(self, value: Family, merge: Merge) -> Family:
        members = super().merged(value, merge).members
        return Family(merge.without_lost(members) or members)


def own_points(nu: Family) -> list[Event]:
    """B_i = {i}, for as many members as there are points."""
    return [nu.space.event([x]) for x in nu.space.points[: len(nu)]]


class _OftenTied(Rationals):
    """The rationals in (0, high], drawn mostly from the values at which something changes."""

    def __init__(self, high: Fraction, ties: list[Fraction]) -> None:
        super().__init__(Fraction(0), high, open_low=True, open_high=False)
        self._ties = ties

    def draw(self, source: Source) -> Fraction:
        ties = [tie for tie in self._ties if tie > 0 and not (source.interior and tie == self.high)]
        return source.choice(ties) if ties and source.chance(3, 4) else super().draw(source)


def scales_within_own_mass(nu: Family) -> Domain[Fraction]:
    """The ε with ν_i(B_i) ≥ ε for every i."""
    least = minimum(member(B) for member, B in zip(nu, own_points(nu), strict=False))
    if least == 0:
        raise EmptyDomainError("a member has no mass on its own point")
    return _OftenTied(least, [least])


def conflict_levels(nu: Family) -> Domain[Fraction]:
    """Every δ in (0, 1]. For one graph, the bounds are at their strongest where δ is a mass."""
    return _OftenTied(Fraction(1), [maximum(member) for member in nu])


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
