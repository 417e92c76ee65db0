"""Listed families that serve as standard examples."""

from collections.abc import Hashable, Iterable
from fractions import Fraction

from constructions.errors import InputError
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.measures.distribution import Distribution, dirac
from constructions.measures.family import Family
from constructions.measures.space import Space, as_space


def diracs(space: Space | int | Iterable[Hashable]) -> Family:
    """One member per point, with all its mass there: the adversary picks the point itself.

    >>> print(diracs(2))
    {(1, 0), (0, 1)}
    """
    space = as_space(space)
    return Family(dirac(point, space) for point in space)


def single(distribution: Distribution | Iterable[object]) -> Family:
    """The family of one distribution, under which the points are i.i.d.

    >>> print(single(["1/3", "2/3"]))
    {(1/3, 2/3)}
    """
    return Family([distribution])


def spike(space: Space | int | Iterable[Hashable], epsilon: RationalLike) -> Family:
    """Mass ε on each point in turn, and the rest on a common one: the first of the space.

    There is one member for each point but the first. Raises InputError unless ε lies in (0, 1]
    and there are two points or more.

    >>> print(spike(3, "1/4"))
    {(3/4, 1/4, 0), (3/4, 0, 1/4)}
    """
    space, height = as_space(space), unit_scale(epsilon, "ε")
    if len(space) < 2:
        raise InputError("the spike family needs at least two points: a common one and a spike")

    def member(position: int) -> Distribution:
        masses = [Fraction(0)] * len(space)
        masses[0], masses[position] = 1 - height, height
        return Distribution.unchecked(masses, space)

    return Family(map(member, range(1, len(space))))
