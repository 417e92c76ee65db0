"""The fragmentation number N(ε): the most disjoint events that each have envelope at least ε."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any

from constructions.display import html_table
from constructions.errors import InputError, UndecidedError
from constructions.exact.rationals import RationalLike, rational, unit_scale
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, as_family
from constructions.measures.space import Event
from constructions.smoothness.packing.certificates import fragmentation_certificate
from constructions.smoothness.packing.problem import Budget
from constructions.smoothness.packing.reduction import as_covering, covers_by_definition
from constructions.smoothness.packing.solve import FULL_WORK, Progress, Solution, solve


@dataclass(frozen=True)
class Fragmentation:
    """``lower`` ≤ N(ε) ≤ ``upper``, with the disjoint `sets` that show the lower bound."""

    family: DistributionClass = field(repr=False)
    epsilon: Fraction
    sets: tuple[Event, ...]
    upper: int
    _solution: Solution | None = field(default=None, repr=False, compare=False)

    @property
    def lower(self) -> int:
        """The number of sets found."""
        return len(self.sets)

    @property
    def is_exact(self) -> bool:
        """Whether the two bounds meet."""
        return self.lower == self.upper

    @cached_property
    def members(self) -> tuple[Distribution, ...]:
        """For each set, a member that gives it mass at least ε."""
        return tuple(map(self.family.maximizer, self.sets))

    def certificate(self) -> dict[str, Any]:
        """The family, ε and the evidence for both bounds, ready for `json.dump`.

        verify/check_certificate.py confirms it and describes its fields. Its "upper" is what its
        weights prove; a smaller bound that rests on an exhaustive search is listed apart.
        Raises InputError unless ε and the masses are rational.
        """
        if self._solution is None:
            raise InputError(
                "a certificate needs a listed or constrained family of rational masses"
            )
        return fragmentation_certificate(self.family, self.epsilon, self.sets, self._solution)

    def __str__(self) -> str:
        if self.is_exact:
            return f"N({self.epsilon}) = {self.lower}"
        return f"{self.lower} ≤ N({self.epsilon}) ≤ {self.upper}"

    def _repr_html_(self) -> str:
        rows = ([i, A, self.family.envelope(A)] for i, A in enumerate(self.sets, 1))
        return html_table(["i", "A_i", "μ_U(A_i)"], rows, str(self))


def fragmentation(
    family: DistributionClass,
    epsilon: RationalLike,
    *,
    effort: RationalLike = 1,
    progress: Progress | None = None,
) -> Fragmentation:
    """N(ε), the largest number of disjoint events with μ_U(A) ≥ ε, for ε in (0, 1].

    It is exact up to 20 points. The problem is NP-hard, so beyond that the result is a certified
    interval, most often of one number. `effort` scales the work spent on closing it, some seconds
    by default; work is counted in steps, so the result does not depend on the machine's speed.
    `progress(lower, upper)` is called whenever the search improves a bound.

    Raises TooLargeError for irrational or symbolic masses on more than 14 points, and past 30,000
    points that have mass but cannot stand alone.

    >>> from constructions import Family
    >>> result = fragmentation(Family([["1/2", "1/4", "1/4", 0], [0, 0, "1/4", "3/4"]]), "1/2")
    >>> print(result, result.sets)
    N(1/2) = 3 ({0}, {1, 2}, {3})
    """
    as_family(family)
    factor = 1 if type(effort) is int and effort == 1 else rational(effort, "the effort")
    if factor < 0:
        raise InputError(f"the effort must not be negative, but is {factor}")
    budget = Budget(min(int(FULL_WORK * factor), 1 << 62))
    return fragmentation_within(family, unit_scale(epsilon, "ε"), budget, progress)


def fragmentation_within(
    family: DistributionClass, epsilon: Fraction, budget: Budget, progress: Progress | None = None
) -> Fragmentation:
    """`fragmentation`, on a budget that several calls can share."""
    problem = as_covering(family, epsilon)
    solution = None if problem is None else solve(problem, budget, progress)
    masks = covers_by_definition(family, epsilon) if solution is None else solution.covers
    sets = tuple(Event(family.space, mask) for mask in sorted(masks, key=lambda m: m & -m))
    upper = len(sets) if solution is None else solution.upper
    return Fragmentation(family, epsilon, sets, upper, solution)


def fragmentation_number(family: DistributionClass, epsilon: RationalLike) -> int:
    """N(ε) as a number. Raises UndecidedError if `fragmentation` leaves an interval.

    >>> from constructions.measures.named import spike
    >>> fragmentation_number(spike(5, "1/4"), "1/4"), fragmentation_number(spike(5, "1/4"), "1/3")
    (5, 1)
    """
    result = fragmentation(family, epsilon)
    if not result.is_exact:
        raise UndecidedError(
            f"only {result} is known: past 20 points the search can stop short. "
            "Call fragmentation, for the interval or with a larger effort"
        )
    return result.lower
