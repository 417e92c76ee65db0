"""Listed families that serve as standard examples."""

from collections.abc import Iterable
from fractions import Fraction

from constructions.errors import InputError, TooLargeError
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.measures.distribution import Distribution, dirac
from constructions.measures.family import Family
from constructions.measures.space import Space, SpaceLike, as_space

MAX_LISTED_POINTS = 4_096


def listed_space(points: SpaceLike) -> Space:
    """The space of a family with a member for each point. Raises TooLargeError if it is large."""
    space = as_space(points)
    if len(space) > MAX_LISTED_POINTS:
        raise TooLargeError(
            f"a family with a member for each point is listed up to {MAX_LISTED_POINTS:,} points, "
            f"not {len(space):,}; a constrained family, such as SmoothFamily, lists no members"
        )
    return space


def diracs(space: SpaceLike) -> Family:
    """One member per point, with all its mass there: the adversary picks the point itself.

    Raises TooLargeError past 4,096 points.

    >>> print(diracs(2))
    {(1, 0), (0, 1)}
    """
    space = listed_space(space)
    return Family(dirac(point, space) for point in space)


def single(distribution: Distribution | Iterable[object]) -> Family:
    """The family of one distribution, under which the points are i.i.d.

    >>> print(single(["1/3", "2/3"]))
    {(1/3, 2/3)}
    """
    return Family([distribution])


def spike(space: SpaceLike, epsilon: RationalLike) -> Family:
    """Mass ε on each point in turn, and the rest on a common one: the first of the space.

    There is one member for each point but the first. Raises InputError unless ε lies in (0, 1]
    and there are two points or more, and TooLargeError past 4,096 points.

    >>> print(spike(3, "1/4"))
    {(3/4, 1/4, 0), (3/4, 0, 1/4)}
    """
    space, height = listed_space(space), unit_scale(epsilon, "ε")
    if len(space) < 2:
        raise InputError("the spike family needs at least two points: a common one and a spike")

    def member(position: int) -> Distribution:
        masses = [Fraction(0)] * len(space)
        masses[0], masses[position] = 1 - height, height
        return Distribution.unchecked(masses, space)

    return Family(map(member, range(1, len(space))))
