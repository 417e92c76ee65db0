"""From a family and a scale ε to a covering problem whose covers are the events with μ_U ≥ ε."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache

from constructions.exact.rationals import NonRational
from constructions.measures.constrained import ConstrainedFamily
from constructions.measures.family import DistributionClass, Family
from constructions.smoothness.event_fronts import all_events
from constructions.smoothness.packing.problem import Covering


def as_covering(family: DistributionClass, epsilon: Fraction) -> Covering | None:
    """The problem in integers, or None if the masses are not rational.

    Each row keeps its own denominator, so unrelated denominators are never multiplied.
    """
    if isinstance(family, ConstrainedFamily) and family.base.is_rational:
        row, denominator = family.base.scaled()
        demand = _least_numerator(lambda z: family.cap(z) >= epsilon, denominator)
        # With no demand at all, every point is a cover by itself.
        return Covering([row], [demand]) if demand else Covering([[1] * len(row)], [1])
    if not (isinstance(family, Family) and family.is_rational):
        return None
    rows, denominators = zip(*[member.scaled() for member in family.members], strict=True)
    if isinstance(epsilon, NonRational):
        return Covering(rows, [_least_numerator(lambda z: z >= epsilon, d) for d in denominators])
    return Covering(rows, [-(-epsilon.numerator * d // epsilon.denominator) for d in denominators])


def _least_numerator(enough: Callable[[Fraction], bool], denominator: int) -> int:
    low, high = 0, denominator
    while low < high:
        middle = (low + high) // 2
        if enough(Fraction(middle, denominator)):
            high = middle
        else:
            low = middle + 1
    return low


def covers_by_definition(family: DistributionClass, epsilon: Fraction) -> list[int]:
    """The most disjoint events with μ_U ≥ ε, from comparisons alone: for reals and symbols."""
    minimal: list[int] = []
    for event in all_events(family.space):
        known = any(cover & event.mask == cover for cover in minimal)
        if event and not known and family.envelope(event) >= epsilon:
            minimal.append(event.mask)

    @cache
    def best(free: int) -> tuple[int, ...]:
        if not free:
            return ()
        first = free & -free
        through = ((c, *best(free ^ c)) for c in minimal if c & first and c & free == c)
        return max((best(free ^ first), *through), key=len)

    return list(best(family.space.whole.mask))
