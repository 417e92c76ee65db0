"""Tests over all events of how a family is bounded by a base measure."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

from constructions.arguments import expect_function
from constructions.display import html_table
from constructions.errors import TooLargeError, UndecidedError
from constructions.exact.logic import for_all, implies
from constructions.exact.rationals import RationalLike, number
from constructions.measures.constrained import ConstrainedFamily, density_prefixes
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, Family
from constructions.measures.space import Event, mask_of
from constructions.smoothness import event_fronts
from constructions.smoothness.pareto import exact_front
from constructions.smoothness.tolerance.functions import Tolerance

Bound = Callable[[Fraction], Fraction]

_PACKED_POINTS = 12


@dataclass(frozen=True)
class Violation:
    """An event and a member with ``mass`` = μ(A) above ``bound`` = ρ(μ0(A))."""

    event: Event
    member: Distribution
    mass: Fraction
    base_mass: Fraction
    bound: Fraction

    def __str__(self) -> str:
        return (
            f"μ = {self.member} gives {self.event} mass {self.mass}, "
            f"above ρ({self.base_mass}) = {self.bound}"
        )

    def _repr_html_(self) -> str:
        row = [self.event, self.member, self.mass, self.base_mass, self.bound]
        return html_table(["A", "μ", "μ(A)", "μ0(A)", "ρ(μ0(A))"], [row], "μ(A) > ρ(μ0(A))")


def smoothness_violation(
    family: DistributionClass, base: Distribution, rho: Bound
) -> Violation | None:
    """An event and a member with μ(A) > ρ(μ0(A)), or None if U is (μ0, ρ)-generalized smooth.

    ρ is a `Tolerance` or any non-decreasing function; its limit at 0 is not examined. A concave
    `Tolerance` on a listed family needs one sort per member, at any size. Where the exact front of
    events is too long, certified bounds decide. Raises UndecidedError if ρ lies between them.

    >>> from constructions.measures.distribution import uniform
    >>> print(smoothness_violation(Family([["3/4", "1/4"]]), uniform(2), lambda z: z))
    μ = (3/4, 1/4) gives {0} mass 3/4, above ρ(1/2) = 1/2
    """
    expect_function(rho, "a tolerance function, such as linear_tolerance('1/2')")
    event_fronts.checked_space(family, base)
    for event in _suspects(family, base, rho):
        mass, base_mass = family.envelope(event), base(event)
        bound = number(rho(base_mass), "ρ(z)")
        if mass > bound:
            return Violation(event, family.maximizer(event), mass, base_mass, bound)
    return None


def _suspects(family: DistributionClass, base: Distribution, rho: Bound) -> Iterator[Event]:
    """Events among which there is a violating one, if there is any."""
    space = family.space
    if not event_fronts.has_kernel(family, base):
        yield from event_fronts.all_events(space)
        return
    yield space.event()
    if isinstance(family, Family) and isinstance(rho, Tolerance) and rho.is_concave:
        for member in family:
            prefixes = density_prefixes(member, base)
            for last, (_, z, mass) in enumerate(prefixes, 1):
                if mass > rho(z):
                    yield Event(space, mask_of(position for position, _, _ in prefixes[:last]))
        return
    if isinstance(family, ConstrainedFamily):
        if _within_own_constraint(family, base, rho):
            return
        yield event_fronts.lightest_point(base)
    try:
        for scaled in event_fronts.exact_fronts(family, base):
            yield from (Event(space, scaled.front.mask(i)) for i in _above(scaled, family, rho))
    except TooLargeError:
        yield from _suspects_by_bounds(family, base, rho)


def _suspects_by_bounds(
    family: DistributionClass, base: Distribution, rho: Bound
) -> Iterator[Event]:
    above = event_fronts.rounded_fronts(family, base, optimistic=True)
    if all(next(_above(scaled, family, rho), None) is None for scaled in above):
        return
    for scaled in event_fronts.rounded_fronts(family, base, optimistic=False):
        yield from (Event(base.space, scaled.front.mask(i)) for i in _above(scaled, family, rho))
    raise UndecidedError(
        "ρ lies between the certified bounds on the tightest tolerance function, which has too "
        "many steps to compute; round the masses to a common denominator such as 10,000"
    )


def _within_own_constraint(family: ConstrainedFamily, base: Distribution, rho: Bound) -> bool:
    """Whether ρ is concave and covers the constraint, on the family's own base measure."""
    if not (isinstance(rho, Tolerance) and rho.is_concave and base == family.base):
        return False
    corners = family.cap_corners()
    return corners is not None and all(family.cap(z) <= rho(z) for z in corners)


def _above(
    scaled: event_fronts.ScaledFront, family: DistributionClass, rho: Bound
) -> Iterator[int]:
    """The indices at which a front exceeds ρ. Both rise, so one comparison can clear a range."""
    ranges = [(0, len(scaled.front.costs) - 1)]
    while ranges:
        first, last = ranges.pop()
        mass = scaled.step(last)[1]
        if mass > 0 and isinstance(family, ConstrainedFamily):
            mass = family.cap(mass)
        if mass <= rho(scaled.step(first)[0]):
            continue
        if first == last:
            yield first
        else:
            middle = (first + last) // 2
            ranges += [(middle + 1, last), (first, middle)]


def small_sets_stay_small(
    family: DistributionClass, base: Distribution, epsilon: RationalLike, eta: RationalLike
) -> bool:
    """Whether μ0(A) ≤ ε implies μ_U(A) ≤ η, for every event A.

    On solver symbols the answer is one formula. Raises TooLargeError where the knapsack problem
    behind it is too large, which takes many points and large denominators together.

    >>> U, base = Family([["1/2", "1/2"]]), Distribution(["1/4", "3/4"])
    >>> small_sets_stay_small(U, base, "1/4", "1/2"), small_sets_stay_small(U, base, "1/4", "1/3")
    (True, False)
    """
    if type(family) is Family and type(base) is Distribution and family.space is base.space:
        space = base.space
    else:
        space = event_fronts.checked_space(family, base)
    small, limit = number(epsilon, "ε"), number(eta, "η")
    if not type(small) is type(limit) is Fraction or not event_fronts.has_kernel(family, base):
        return for_all(
            implies(base(A) <= small, _at_most(family, A, limit))
            for A in event_fronts.all_events(space)
        )
    costs, denominator = base.scaled()
    (a, b), (c, d) = small.as_integer_ratio(), limit.as_integer_ratio()
    budget = a * denominator // b
    if budget < 0 or c < 0:
        return budget < 0
    if isinstance(family, Family):
        if c >= d or budget >= denominator:
            return c >= d
        rows = map(Distribution.scaled, family.members)
        if len(costs) <= _PACKED_POINTS:
            return _all_fit(costs, budget, rows, c, d)
        return all(exact_front(costs, row, budget).values[-1] * d <= c * n for row, n in rows)
    front = exact_front(costs, event_fronts.generators(family)[0].scaled()[0], budget)
    suspects = Event(space, front.mask(len(front.costs) - 1)), event_fronts.lightest_point(base)
    return all(family.envelope(A) <= limit for A in suspects if base(A) <= small)


def _at_most(family: DistributionClass, event: Event, limit: Fraction) -> bool:
    if isinstance(family, Family):
        return for_all(member(event) <= limit for member in family)
    return family.envelope(event) <= limit


def _all_fit(
    costs: tuple[int, ...],
    budget: int,
    rows: Iterable[tuple[tuple[int, ...], int]],
    top: int,
    bottom: int,
) -> bool:
    """One integer holds an event's cost and, below it, a field for its mass under each member.

    A field starts so that its top bit turns on exactly when the mass passes top/bottom, below 1.
    An event is dropped once all the remaining points together could not turn on such a bit.
    """
    points: Sequence[int] = costs
    start = alarms = 0
    ceiling = budget + 1
    for row, scale in rows:
        bits = scale.bit_length()
        width = bits + 1
        points = [point << width | row[i] for i, point in enumerate(points)]
        start = start << width | (1 << bits) - 1 - top * scale // bottom
        alarms = alarms << width | 1 << bits
        ceiling <<= width
    rest = sorted(points)
    del rest[bisect_left(rest, ceiling) :]
    events, all_the_rest = [start], sum(rest)
    # The dear points come first, as fewer events can afford them.
    while events and rest:
        point, earlier, events = rest.pop(), events, []
        for event in earlier:
            if (event + all_the_rest) & alarms:
                events.append(event)
                if (event := event + point) < ceiling:
                    if event & alarms:
                        return False
                    events.append(event)
        all_the_rest -= point
    return True
