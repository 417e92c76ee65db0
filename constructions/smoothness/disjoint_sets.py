"""Disjoint heavy sets, cut out of a nested sequence whose envelope stays large."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from constructions.arguments import as_tuple
from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.logic import for_all
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, Family, as_family
from constructions.measures.space import Event, Point
from constructions.picks import Pick, first_admissible, pick_one


@dataclass(frozen=True)
class DisjointSets:
    """Sets A_i = B_{j_i} ∖ B_{j_{i+1}} and members μ_i with μ_i(A_i) ≥ ε.

    `chain` holds B_1, B_2, …, ∅, and `cuts` holds j_1, j_2, …, which count from 1.
    """

    epsilon: Fraction
    chain: tuple[Event, ...]
    cuts: tuple[int, ...]
    sets: tuple[Event, ...]
    members: tuple[Distribution, ...]

    def __len__(self) -> int:
        return len(self.sets)

    def _repr_html_(self) -> str:
        steps = zip(self.cuts, self.cuts[1:], self.sets, self.members, strict=False)
        rows = ([f"B{j} ∖ B{k}", A, mu, mu(A)] for j, k, A, mu in steps)
        return html_table(["cut", "set", "member", "mass"], rows, f"ε = {self.epsilon}")


def candidate_members(family: DistributionClass, event: Event) -> tuple[Distribution, ...]:
    """The options for "a member that is heavy on this event".

    They are all the members of a listed family, and the maximizer of any other.
    """
    return family.members if isinstance(family, Family) else (family.maximizer(event),)


def disjoint_sets(
    family: DistributionClass,
    chain: Iterable[Iterable[Point]],
    epsilon: RationalLike,
    *,
    pick: Pick = first_admissible,
) -> DisjointSets:
    """Cut B_1 ⊇ B_2 ⊇ … into disjoint sets, each of envelope at least ε.

    From j_1 = 1, step i picks a member μ with μ(B_{j_i}) > 3ε/2, and then j_{i+1} > j_i with
    μ(B_{j_i} ∖ B_{j_{i+1}}) ≥ ε. The chain is taken to end with ∅. By default each cut is the
    earliest possible. Raises InputError unless the chain decreases and each of its non-empty
    sets has envelope at least 2ε.

    >>> U = Family([[1, 0, 0], [0, "1/4", "3/4"]])
    >>> disjoint_sets(U, [[0, 1, 2], [1, 2], [2]], "1/3").sets
    ({0}, {1, 2})
    """
    scale = unit_scale(epsilon, "ε")
    nested = list(map(as_family(family).space.event, as_tuple(chain, "sets")))
    if not nested or nested[-1]:
        nested.append(family.space.event())
    _check_chain(family, nested, scale)
    cuts, sets, members = [1], list[Event](), list[Distribution]()
    while current := nested[cuts[-1] - 1]:
        member, cut = _next_cut(family, nested, cuts, scale, pick)
        cuts.append(cut)
        sets.append(current - nested[cut - 1])
        members.append(member)
    return DisjointSets(scale, tuple(nested), tuple(cuts), tuple(sets), tuple(members))


def _next_cut(
    family: DistributionClass, nested: list[Event], cuts: list[int], scale: Fraction, pick: Pick
) -> tuple[Distribution, int]:
    step, current = len(cuts), nested[cuts[-1] - 1]
    options, later = candidate_members(family, current), range(cuts[-1] + 1, len(nested) + 1)
    member = pick_one(pick, f"μ_{step}", options, lambda mu: mu(current) > 3 * scale / 2)
    cut = pick_one(pick, f"j_{step + 1}", later, lambda j: member(current - nested[j - 1]) >= scale)
    return member, cut


def _check_chain(family: DistributionClass, nested: list[Event], scale: Fraction) -> None:
    for j, (outer, inner) in enumerate(pairwise(nested), 1):
        if not inner <= outer:
            raise InputError(f"the chain must decrease, but B{j + 1} = {inner} is not in {outer}")
        if outer and for_all(mu(outer) < 2 * scale for mu in candidate_members(family, outer)):
            raise InputError(
                f"B{j} = {outer} has envelope {family.envelope(outer)}, below 2ε = {2 * scale}"
            )
