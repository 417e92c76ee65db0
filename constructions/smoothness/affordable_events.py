"""The event of largest envelope among those within a budget: an integer kernel.

This is one knapsack problem for each member. It is solved exactly, by meeting in the middle.
"""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction

from constructions.errors import TooLargeError
from constructions.exact.rationals import rational, scale_to_integers
from constructions.measures.constrained import ConstrainedFamily
from constructions.measures.family import DistributionClass, Family
from constructions.measures.space import Event
from constructions.smoothness.pareto import MAX_FRONT_LENGTH, Front, exact_front

MAX_POINTS_WITHOUT_STRUCTURE = 14


def heaviest_affordable(
    family: DistributionClass, costs: Sequence[Fraction], budget: Fraction, floor: Fraction
) -> Event | None:
    """An event of largest envelope among those whose points cost at most `budget` in all.

    None if that envelope is below `floor`, which is positive. Costs are non-negative and in
    point order. Raises TooLargeError if a knapsack is too hard, which takes over 40 points.

    >>> U = Family([["1/2", "1/4", "1/4"], [0, "1/3", "2/3"]])
    >>> heaviest_affordable(U, [Fraction(1), Fraction(1), Fraction(3)], Fraction(2), Fraction(1, 2))
    {0, 1}
    """
    (capacity, *prices), _ = scale_to_integers(map(rational, (budget, *costs)))
    floor = rational(floor)
    if isinstance(family, Family):
        return _heaviest_for_members(family, prices, capacity, floor)
    best = max(_candidates(family, prices, capacity), key=family.envelope)
    return best if family.envelope(best) >= floor else None


def _heaviest_for_members(
    family: Family, prices: list[int], capacity: int, floor: Fraction
) -> Event | None:
    best, heaviest = None, Fraction(0)
    for member in family:
        values, denominator = member.scaled()
        needed = max(-(-floor * denominator // 1), heaviest * denominator // 1 + 1)
        if found := _knapsack(values, prices, capacity, needed):
            best, heaviest = Event(family.space, found[1]), Fraction(found[0], denominator)
            if heaviest == 1:
                break
    return best


def _candidates(family: DistributionClass, prices: list[int], capacity: int) -> list[Event]:
    space = family.space
    if isinstance(family, ConstrainedFamily):
        # The envelope of a non-empty event grows with its base mass, even from a mass of 0.
        _, mask = _knapsack(family.base.scaled()[0], prices, capacity, 0) or (0, 0)
        cheapest = prices.index(min(prices))
        return [Event(space, mask or int(prices[cheapest] <= capacity) << cheapest)]
    if len(space) > MAX_POINTS_WITHOUT_STRUCTURE:
        raise TooLargeError(
            f"a {type(family).__name__} is searched event by event, up to "
            f"{MAX_POINTS_WITHOUT_STRUCTURE} points, not {len(space)}; list its members in a Family"
        )
    return [A for A in space.events() if sum(prices[i] for i in A.positions()) <= capacity]


def _knapsack(
    values: Sequence[int], prices: Sequence[int], capacity: int, needed: int
) -> tuple[int, int] | None:
    """The most value within the capacity, with its mask; None if that is less than `needed`."""
    useful = [i for i, value in enumerate(values) if value and prices[i] <= capacity]
    total = sum(values[i] for i in useful)
    if total < needed:
        return None
    if sum(prices[i] for i in useful) <= capacity:
        return total, sum(1 << i for i in useful)
    settled = _settle(useful, values, prices, capacity, needed)
    if settled is None:
        return None
    taken, undecided = settled
    room = capacity - sum(prices[i] for i in taken)
    halves = undecided[::2], undecided[1::2]
    first, second = (_front(half, values, prices, room) for half in halves)
    _, k, partner = max(
        (first.values[k] + second.values[partner], k, partner)
        for k, cost in enumerate(first.costs)
        if (partner := bisect_right(second.costs, room - cost) - 1) >= 0
    )
    for half, bits in zip(halves, (first.mask(k), second.mask(partner)), strict=True):
        taken += [i for bit, i in enumerate(half) if bits >> bit & 1]
    total = sum(values[i] for i in taken)
    return (total, sum(1 << i for i in taken)) if total >= needed else None


def _settle(
    points: list[int], values: Sequence[int], prices: Sequence[int], capacity: int, needed: int
) -> tuple[list[int], list[int]] | None:
    """The points that a best event must take, and those left open; None if none has `needed`.

    Not all the points fit. Charging for capacity at the rate of the first one that a greedy fill
    leaves out gives an upper bound. Going against the sign of a point's net gain lowers that
    bound by the gain, which a best event can afford only for a few points.
    """
    greedy, room, left_out = 0, capacity, []
    for i in sorted(points, key=lambda i: Fraction(prices[i], values[i])):
        if prices[i] <= room:
            greedy, room = greedy + values[i], room - prices[i]
        else:
            left_out.append(i)
    value, price = values[left_out[0]], prices[left_out[0]]
    gains = {i: values[i] * price - value * prices[i] for i in points}
    bound = value * capacity + sum(gain for gain in gains.values() if gain > 0)
    slack = bound - max(needed, greedy) * price
    if slack < 0:
        return None
    return [i for i in points if gains[i] > slack], [i for i in points if abs(gains[i]) <= slack]


def _front(points: list[int], values: Sequence[int], prices: Sequence[int], capacity: int) -> Front:
    costs = [prices[i] for i in points]
    # A few points are quicker without a budget, which needs numpy.
    budget = min(capacity, sum(costs)) if len(points) > 8 else None
    try:
        return exact_front(costs, [values[i] for i in points], budget)
    except TooLargeError:
        raise TooLargeError(
            f"the search for a heavy event passed its limit of {MAX_FRONT_LENGTH:,} partial sums; "
            "merge points (40 always fit), or round the masses to a smaller denominator"
        ) from None
