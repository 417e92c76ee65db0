"""Covers and packings of a class, under one measure or under a family of them.

Two functions are μ(f ≠ g) apart. Under a family, the quantifiers can come in two orders:

- by default, each f has one g that is near it under every member: the envelope is the distance;
- with ``per_member=True``, each member μ and each f have a g, which may depend on μ.

The second asks for less, and its covers can be far smaller.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TypeAlias

from constructions.arguments import as_tuple
from constructions.errors import InputError, TooLargeError
from constructions.exact.logic import exists, for_all, maximum, minimum
from constructions.exact.ranges import check_non_negative
from constructions.exact.rationals import RationalLike
from constructions.learning.classes import HypothesisClass, as_class
from constructions.learning.set_search import (
    greedy_set_cover,
    largest_independent_set,
    smallest_set_cover,
)
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, Family
from constructions.measures.space import Event, same_space
from constructions.picks import Pick, first_admissible

Under: TypeAlias = Distribution | DistributionClass
Size: TypeAlias = Callable[[Event], Fraction]

MAX_DISTANCES = 1_000_000


class Cover(HypothesisClass):
    """Members of the class `covered` that come within `epsilon` of all of it."""

    def __init__(
        self,
        members: Iterable[Event],
        covered: HypothesisClass,
        under: Under,
        epsilon: Fraction,
        per_member: bool,
    ) -> None:
        super().__init__(members, covered.space)
        self.covered = covered
        self.under = under
        self.epsilon = epsilon
        self.per_member = per_member

    @property
    def radius(self) -> Fraction:
        """The least scale at which this is still a cover, computed afresh. It is at most ε."""
        return covering_radius(self, self.covered, self.under, per_member=self.per_member)


def covering_radius(
    centres: Iterable[Event], functions: HypothesisClass, under: Under, *, per_member: bool = False
) -> Fraction:
    """The least ε at which every function has a centre within ε.

    With `per_member`, the centre may depend on the member of the family.

    >>> F = HypothesisClass([[], [1], [0, 1]], 2)
    >>> covering_radius([F[0], F[2]], F, Family([["3/4", "1/4"]]))
    Fraction(1, 4)
    """
    listed = HypothesisClass(centres, as_class(functions).space)
    sizes = _sizes(under, per_member)
    return maximum(minimum(size(f ^ g) for g in listed) for size in sizes for f in functions)


def is_uniform_cover(
    centres: Iterable[Event],
    functions: HypothesisClass,
    under: Under,
    epsilon: RationalLike,
    *,
    per_member: bool = False,
) -> bool:
    """Whether the centres belong to the class, and every function has one within ε.

    >>> F = HypothesisClass([[], [1], [0, 1]], 2)
    >>> diracs, constants = Family([[1, 0], [0, 1]]), [F[0], F[2]]
    >>> is_uniform_cover(constants, F, diracs, 0)
    False
    >>> is_uniform_cover(constants, F, diracs, 0, per_member=True)
    True
    """
    as_class(functions)
    scale, listed = (
        check_non_negative(epsilon, "ε"),
        [functions.space.event(g) for g in as_tuple(centres, "functions")],
    )
    return all(g.mask in functions.masks for g in listed) and for_all(
        exists(size(f ^ g) <= scale for g in listed)
        for size in _sizes(under, per_member)
        for f in functions
    )


def greedy_uniform_cover(
    functions: HypothesisClass, under: Under, epsilon: RationalLike, *, per_member: bool = False
) -> Cover:
    """An ε-cover that keeps adding the function which serves the most that are left.

    Raises TooLargeError past a million distances; `greedy_packing` is a cheaper cover.

    >>> from constructions import thresholds, uniform
    >>> print(greedy_uniform_cover(thresholds(5), uniform(5), "1/5"))
    {{1, 2, 3, 4}, {4}}
    """
    return _cover(greedy_set_cover, functions, under, check_non_negative(epsilon, "ε"), per_member)


def minimum_uniform_cover(
    functions: HypothesisClass, under: Under, epsilon: RationalLike, *, per_member: bool = False
) -> Cover:
    """An ε-cover with the fewest members. Raises TooLargeError if the search is too long.

    >>> from constructions.measures.distribution import uniform
    >>> from constructions.learning.classes import thresholds
    >>> print(minimum_uniform_cover(thresholds(5), uniform(5), "1/5"))
    {{1, 2, 3, 4}, {4}}
    """
    return _cover(
        smallest_set_cover, functions, under, check_non_negative(epsilon, "ε"), per_member
    )


def greedy_packing(
    functions: HypothesisClass,
    under: Under,
    epsilon: RationalLike,
    *,
    per_member: bool = False,
    pick: Pick = first_admissible,
) -> HypothesisClass:
    """Functions more than ε apart, picked until no other fits. They are then an ε-cover too.

    With `per_member`, one member must keep all of them apart, and the result need not cover.

    >>> from constructions import thresholds, uniform
    >>> print(greedy_packing(thresholds(4), uniform(4), "1/4"))
    {{0, 1, 2, 3}, {2, 3}, ∅}
    """
    as_class(functions)
    scale = check_non_negative(epsilon, "ε")
    packings = []
    for size in _sizes(under, per_member):
        chosen, far = [], list(functions)
        while far and (f := pick("function", far)) is not None:
            chosen.append(f)
            far = [g for g in far if size(f ^ g) > scale]
        packings.append(chosen)
    largest = max(packings, key=len)
    return HypothesisClass(largest)


def maximum_packing(
    functions: HypothesisClass, under: Under, epsilon: RationalLike, *, per_member: bool = False
) -> HypothesisClass:
    """The most functions that are more than ε apart; with `per_member`, under a single member.

    No (ε/2)-cover of the same kind is smaller. Raises TooLargeError if the search is too long.

    >>> from constructions.measures.distribution import uniform
    >>> from constructions.learning.classes import thresholds
    >>> len(maximum_packing(thresholds(6), uniform(6), "1/6"))
    4
    """
    balls = _balls(functions, under, check_non_negative(epsilon, "ε"), per_member)
    largest = max(map(largest_independent_set, balls), key=len)
    return HypothesisClass(functions[j] for j in sorted(largest))


def _cover(
    search: Callable[[list[int]], list[int]],
    functions: HypothesisClass,
    under: Under,
    epsilon: Fraction,
    per_member: bool,
) -> Cover:
    # A centre serves pairs (measure, function), with one block of bits for each measure.
    served = [
        sum(ball << block * len(functions) for block, ball in enumerate(balls))
        for balls in zip(*_balls(functions, under, epsilon, per_member), strict=True)
    ]
    centres = (functions[j] for j in sorted(search(served)))
    return Cover(centres, functions, under, epsilon, per_member)


def _balls(
    functions: HypothesisClass, under: Under, epsilon: Fraction, per_member: bool
) -> list[list[int]]:
    """For each distance and each function, the members within ε of it, as bits."""
    as_class(functions)
    sizes = _sizes(under, per_member)
    space = same_space(functions, under)
    count = len(sizes) * len(functions) * (len(functions) - 1) // 2
    if count > MAX_DISTANCES:
        raise TooLargeError(
            f"this needs {count:,} distances, and the limit is {MAX_DISTANCES:,}; "
            "greedy_packing gives a packing that is also a cover, from fewer"
        )
    result = []
    for size in sizes:
        near: dict[int, bool] = {}
        balls = [1 << j for j in range(len(functions))]
        for j, f in enumerate(functions.masks):
            for k, g in enumerate(functions.masks[:j]):
                if f ^ g not in near:
                    near[f ^ g] = bool(size(Event(space, f ^ g)) <= epsilon)
                if near[f ^ g]:
                    balls[j] |= 1 << k
                    balls[k] |= 1 << j
        result.append(balls)
    return result


def _sizes(under: Under, per_member: bool) -> list[Size]:
    if isinstance(under, Distribution):
        return [under]
    if not isinstance(under, DistributionClass):
        raise InputError(f"distances need a distribution or a family, not {type(under).__name__}")
    if not per_member:
        return [under.envelope]
    if not isinstance(under, Family):
        raise InputError(
            "per_member=True needs a listed family; a cover under the envelope, the default, "
            "serves every member of a constrained one"
        )
    return list(under)
