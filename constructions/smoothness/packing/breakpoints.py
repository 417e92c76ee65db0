"""The scales at which the fragmentation number changes."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from constructions.errors import InputError, TooLargeError
from constructions.measures.constrained import ConstrainedFamily
from constructions.measures.family import DistributionClass, Family
from constructions.measures.space import Event
from constructions.smoothness.event_fronts import generators
from constructions.smoothness.packing.fragmentation import Fragmentation, fragmentation_within
from constructions.smoothness.packing.problem import Budget
from constructions.smoothness.packing.solve import EXACT_POINTS

_WORK_PAST_EXACT = 10_000_000
# On many points even the greedy packings add up, so each counts as work.
_MANY_POINTS = 1_000
_WORK_PER_MASS = 25


def fragmentation_breakpoints(
    family: DistributionClass, *, progress: Callable[[Fragmentation], object] | None = None
) -> tuple[Fragmentation, ...]:
    """N at the largest ε of each of its values, from ε = 1 downwards.

    N is constant from each of these scales down to the next, which is left out, and from the last
    down to 0. `progress` gets each result as it is found. Raises InputError unless the masses are
    rational, and TooLargeError if a short search does not settle a family on over 20 points.

    >>> [str(result) for result in fragmentation_breakpoints(Family([["1/2", "1/3", "1/6"]]))]
    ['N(1) = 1', 'N(1/2) = 2', 'N(1/6) = 3']
    """
    laws = generators(family)
    if not (laws and all(law.is_rational for law in laws)):
        raise InputError("breakpoints need a listed or constrained family of rational masses")
    budget = Budget(_WORK_PAST_EXACT)
    scales = _scales(Family(laws), budget)
    if isinstance(family, ConstrainedFamily):
        scales = _capped(family, scales)
    results = []
    for epsilon in scales:
        results.append(_exactly(family, epsilon, budget))
        if progress is not None:
            progress(results[-1])
    return tuple(results)


def _capped(family: ConstrainedFamily, base_masses: Iterator[Fraction]) -> Iterator[Fraction]:
    levels = map(family.cap, base_masses)
    yield (last := next(levels))
    for level in levels:
        if level < last:
            yield (last := level)
    if len(family.base.support) < len(family.space) and 0 < family.cap(Fraction(0)) < last:
        yield family.cap(Fraction(0))


def _scales(family: Family, budget: Budget) -> Iterator[Fraction]:
    peaks = sorted(family.point_envelopes(), reverse=True)
    denominators = {member.scaled()[1] for member in family}
    scale = Fraction(1)
    while True:
        yield scale
        count = _exactly(family, scale, budget).lower + 1
        if count > len(peaks) or peaks[count - 1] == 0:
            return
        # `count` sets can all reach `low`, and cannot all reach `high`.
        low, high, failures = peaks[count - 1], scale, 0
        while (above := min(Fraction(low * d // 1 + 1, d) for d in denominators)) < high:
            # Only a probe just above `low` can end the search; halving keeps the search short.
            probe = above if failures >= 2 else max(above, (low + high) / 2)
            sets = _exactly(family, probe, budget).sets
            if len(sets) >= count:
                low, failures = _level(family, list(sets[:count])), 0
            else:
                high, failures = probe, failures + 1
        scale = low


def _level(family: Family, sets: list[Event]) -> Fraction:
    """The least envelope among the sets, once each spare point has joined the weakest."""
    levels = list(map(family.envelope, sets))
    for point in ~sets[0].union(*sets):
        weakest = levels.index(min(levels))
        sets[weakest] |= [point]
        levels[weakest] = family.envelope(sets[weakest])
    return min(levels)


def _exactly(family: DistributionClass, epsilon: Fraction, budget: Budget) -> Fragmentation:
    is_large = len(family.space) > _MANY_POINTS
    if is_large:
        budget.left -= _WORK_PER_MASS * sum(len(law.support) for law in generators(family))
    result = None if is_large and budget.left < 0 else fragmentation_within(family, epsilon, budget)
    if result is None or not result.is_exact:
        raise TooLargeError(
            f"the breakpoints of N(ε) on these {len(family.space)} points are too hard to settle; "
            f"they are always found up to {EXACT_POINTS} points. Ask for N at chosen scales ε"
        )
    return result
