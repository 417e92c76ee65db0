"""The fragmentation number N(ε): the most disjoint events that each have envelope at least ε."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from constructions.errors import UndecidedError
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass
from constructions.measures.space import Event
from constructions.smoothness.covering.reduction import as_covering, covers_by_definition
from constructions.smoothness.covering.solve import solve


@dataclass(frozen=True)
class Fragmentation:
    family: DistributionClass
    epsilon: Fraction
    sets: tuple[Event, ...]
    upper: int

    @property
    def lower(self) -> int:
        return len(self.sets)

    @property
    def is_exact(self) -> bool:
        return self.lower == self.upper

    @cached_property
    def members(self) -> tuple[Distribution, ...]:
        return tuple(map(self.family.maximizer, self.sets))


def fragmentation(family: DistributionClass, epsilon: RationalLike) -> Fragmentation:
    scale = unit_scale(epsilon, "ε")
    problem = as_covering(family, scale)
    if problem is None:
        covers = covers_by_definition(family, scale)
        upper = len(covers)
    else:
        solution = solve(problem)
        covers, upper = solution.covers, solution.upper
    sets = tuple(Event(family.space, mask) for mask in sorted(covers, key=lambda m: m & -m))
    return Fragmentation(family, scale, sets, upper)


def fragmentation_number(family: DistributionClass, epsilon: RationalLike) -> int:
    result = fragmentation(family, epsilon)
    if not result.is_exact:
        raise UndecidedError(f"N(ε) lies between {result.lower} and {result.upper}")
    return result.lower
