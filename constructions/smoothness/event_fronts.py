"""The events that decide how large μ_U(A) can be for a given μ0(A)."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from constructions.errors import TooLargeError
from constructions.exact.strict import ratio
from constructions.measures.constrained import ConstrainedFamily
from constructions.measures.distribution import Distribution, as_distribution
from constructions.measures.family import DistributionClass, Family, as_family
from constructions.measures.space import Event, Space, same_space
from constructions.smoothness.pareto import Front, exact_front, thinned_front

MAX_POINTS_WITHOUT_KERNEL = 14
# Each step is held as Fractions, which take far more room than a front's integers.
MAX_STEPS = 1 << 18
_GRID = 1 << 60

Step = tuple[Fraction, Fraction]


@dataclass(frozen=True)
class ScaledFront:
    """A front of pairs (μ0(A), μ(A)), as numerators over two denominators."""

    front: Front
    denominators: tuple[int, int]

    def step(self, index: int) -> Step:
        return _step(self.front.costs[index], self.front.values[index], *self.denominators)


def _step(cost: int, value: int, of_cost: int, of_value: int) -> Step:
    # Masses rounded upwards can sum to more than 1.
    return ratio(min(cost, of_cost), of_cost), ratio(min(value, of_value), of_value)


def checked_space(family: DistributionClass, base: Distribution) -> Space:
    """The space of both. Raises InputError unless they are a family and a distribution on it."""
    return same_space(as_family(family), as_distribution(base))


def generators(family: DistributionClass) -> tuple[Distribution, ...]:
    """Distributions such that μ_U(A) grows with the largest of their masses on A, if known."""
    if isinstance(family, Family):
        return family.members
    return (family.base,) if isinstance(family, ConstrainedFamily) else ()


def has_kernel(family: DistributionClass, base: Distribution) -> bool:
    """Whether the fronts can be computed in integers."""
    laws = generators(family)
    for law in laws:
        if not law.is_rational:
            return False
    return bool(laws) and base.is_rational


def all_events(space: Space) -> Iterator[Event]:
    """Every event, for the definitions that serve where no integer kernel does."""
    if len(space) > MAX_POINTS_WITHOUT_KERNEL:
        raise TooLargeError(
            f"without rational masses every event is examined, and {len(space)} points are too "
            f"many; the limit is {MAX_POINTS_WITHOUT_KERNEL}. Use rational masses"
        )
    return space.events()


def exact_fronts(family: DistributionClass, base: Distribution) -> Iterator[ScaledFront]:
    """One front per generator, for rational masses."""
    costs, denominator = base.scaled()
    for law in generators(family):
        values, scale = law.scaled()
        yield ScaledFront(exact_front(costs, values), (denominator, scale))


def rounded_fronts(
    family: DistributionClass, base: Distribution, optimistic: bool
) -> Iterator[ScaledFront]:
    """Short fronts that overstate each generator's mass if `optimistic`, and else understate it."""
    costs, denominator = _rounded(base, up=not optimistic)
    for law in generators(family):
        values, scale = _rounded(law, up=optimistic)
        yield ScaledFront(thinned_front(costs, values, optimistic), (denominator, scale))


def _rounded(law: Distribution, up: bool) -> tuple[tuple[int, ...], int]:
    weights, denominator = law.scaled()
    if denominator <= _GRID:
        return weights, denominator
    return tuple((w * _GRID + up * (denominator - 1)) // denominator for w in weights), _GRID


def lightest_point(base: Distribution) -> Event:
    """The cheapest non-empty event. A constraint can give it mass though its generator does not."""
    return base.space.event([min(base.space, key=base.__getitem__)])


def envelope_steps(
    family: DistributionClass, base: Distribution, optimistic: bool | None = None
) -> list[Step]:
    """The pairs (z, max{μ_U(A) : μ0(A) ≤ z}) at each z where the maximum grows.

    They are exact by default, and otherwise bounds, from above if `optimistic`.
    """
    space = checked_space(family, base)
    if not has_kernel(family, base):
        return rising([(base(A), family.envelope(A)) for A in all_events(space)])
    exact = optimistic is None
    fronts = exact_fronts(family, base) if exact else rounded_fronts(family, base, bool(optimistic))
    steps = _merged(fronts, MAX_STEPS if exact else math.inf)
    if isinstance(family, ConstrainedFamily):
        point = lightest_point(base)
        lifted = [(z, family.cap(mass)) for z, mass in steps if mass > 0]
        return rising([*lifted, (base(point), family.envelope(point))])
    return rising(steps)


def _merged(fronts: Iterator[ScaledFront], limit: float) -> list[Step]:
    pairs: list[tuple[int, int]] = []
    denominator = common = 1
    for scaled in fronts:
        denominator, scale = scaled.denominators
        widened = math.lcm(common, scale)
        old, new = widened // common, widened // scale
        front, common = scaled.front, widened
        pairs = rising(
            [(cost, value * old) for cost, value in pairs]
            + [(cost, value * new) for cost, value in zip(front.costs, front.values, strict=True)]
        )
        if len(pairs) > limit:
            raise TooLargeError(
                f"the exact tolerance function has too many steps (the limit is {MAX_STEPS:,}); "
                "use tolerance_bounds, or round the masses to a common denominator such as 10,000"
            )
    return [_step(cost, value, denominator, common) for cost, value in pairs]


def rising(pairs: list[tuple[Any, Any]]) -> list[tuple[Any, Any]]:
    """The pairs, by cost, whose value is positive and beats every pair that costs no more."""
    kept: list[tuple[Any, Any]] = []
    best = 0
    for cost, value in sorted(pairs, key=lambda pair: pair[0]):
        if value > best:
            if kept and kept[-1][0] == cost:
                kept.pop()
            kept.append((cost, value))
            best = value
    return kept
