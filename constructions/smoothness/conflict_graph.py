"""Disjoint heavy sets whose members put little mass on each other's sets.

Sets and their members are numbered from 0, and those numbers are the vertices of the graph.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import compress
from typing import TYPE_CHECKING, Any, TypeAlias

from constructions.arguments import as_tuple
from constructions.display import html_table
from constructions.errors import InputError, TooLargeError
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.measures.distribution import Distribution, as_distributions
from constructions.measures.family import DistributionClass, as_family
from constructions.measures.space import Event, Point, are_disjoint, same_space, set_bits
from constructions.picks import Pick, first_admissible
from constructions.smoothness.independent_sets import (
    greedy_independent_set,
    maximum_independent_set,
)
from constructions.smoothness.packing.fragmentation import fragmentation

if TYPE_CHECKING:
    import networkx as nx

MAX_SPILLS = 2_000_000
MAX_IRRATIONAL_SETS = 1_000
_FEW_SETS = 40

_Order: TypeAlias = Callable[[Any, Any], object]


def conflict_graph(
    sets: Iterable[Iterable[Point]],
    members: Iterable[Distribution],
    delta: RationalLike,
    *,
    strict: bool = False,
) -> nx.Graph[int]:
    """The graph that joins i ≠ j when ν_i(B_j) ≥ δ or ν_j(B_i) ≥ δ; if `strict`, when > δ.

    Vertex i has the attributes ``set`` (B_i) and ``member`` (ν_i). Raises InputError unless the
    sets are disjoint and as many as the members, and TooLargeError past 2 million pairs that spill.

    >>> from constructions.measures.family import Family
    >>> U = Family([["1/2", "1/2", 0], [0, 1, 0], [0, "1/4", "3/4"]])
    >>> list(conflict_graph([[0], [1], [2]], U, "1/2").edges)
    [(0, 1)]
    """
    import networkx as nx

    level = unit_scale(delta, "δ")
    laws, listed = as_distributions(members), as_tuple(sets, "sets")
    if not laws or len(laws) != len(listed):
        raise InputError(f"each set needs one member: got {len(listed)} and {len(laws)}")
    events = _disjoint_events(listed, laws[0])
    same_space(*laws)
    graph: nx.Graph[int] = nx.Graph()
    for i, (event, law) in enumerate(zip(events, laws, strict=True)):
        graph.add_node(i, set=event, member=law)
    is_rational = type(level) is Fraction and all(law.is_rational for law in laws)
    find = _edges_by_member if is_rational and len(laws) > _FEW_SETS else _edges_by_pair
    graph.add_edges_from(find(events, laws, level, operator.gt if strict else operator.ge))
    return nx.freeze(graph)  # type: ignore[no-any-return]


def _edges_by_pair(
    events: Sequence[Event], laws: Sequence[Distribution], level: Fraction, spills: _Order
) -> list[tuple[int, int]]:
    if len(laws) > MAX_IRRATIONAL_SETS:
        raise TooLargeError(
            f"with irrational masses or δ, the conflict graph takes up to {MAX_IRRATIONAL_SETS:,} "
            f"sets, not {len(laws):,}; rational ones have no such limit"
        )
    return [
        (j, i)
        for i in range(len(laws))
        for j in range(i)
        if spills(laws[i](events[j]), level) or spills(laws[j](events[i]), level)
    ]


def _edges_by_member(
    events: Sequence[Event], laws: Sequence[Distribution], level: Fraction, spills: _Order
) -> list[tuple[int, int]]:
    """The same edges, from one pass over the points for each member."""
    owners = {x: j for j, event in enumerate(events) for x in set_bits(event.mask)}
    heavy: dict[int, list[int]] = {}
    count = 0
    for law in laws:
        if id(law) not in heavy:
            weights, denominator = law.scaled()
            totals: Counter[int | None] = Counter()
            for x in compress(range(len(weights)), weights):
                totals[owners.get(x)] += weights[x] * level.denominator
            least = level.numerator * denominator
            heavy[id(law)] = [j for j in totals if j is not None and spills(totals[j], least)]
        count += len(heavy[id(law)])
        if count > MAX_SPILLS:
            raise TooLargeError(
                f"the members put δ on a set more than {MAX_SPILLS:,} times, the limit for a "
                "conflict graph; take a larger δ, or fewer sets"
            )
    pairs = {(max(i, j), min(i, j)) for i, law in enumerate(laws) for j in heavy[id(law)] if i != j}
    return [(j, i) for i, j in sorted(pairs)]


@dataclass(frozen=True)
class SeparatedSets:
    """Disjoint A_i and members μ_i with μ_i(A_i) ≥ ε, and μ_i(A_j) ≤ δ for i ≠ j.

    They are the vertices `kept` of `graph`, the strict conflict graph of all the candidates.
    """

    epsilon: Fraction
    delta: Fraction
    graph: nx.Graph[int]
    kept: tuple[int, ...]

    @property
    def sets(self) -> tuple[Event, ...]:
        """The sets A_i."""
        return tuple(self.graph.nodes[i]["set"] for i in self.kept)

    @property
    def members(self) -> tuple[Distribution, ...]:
        """The members μ_i."""
        return tuple(self.graph.nodes[i]["member"] for i in self.kept)

    @property
    def guarantee(self) -> Fraction:
        """Nδ/2, for N candidates. At least this many sets are kept."""
        return len(self.graph) * self.delta / 2

    def __len__(self) -> int:
        return len(self.kept)

    def _repr_html_(self) -> str:
        sets = self.sets
        rows = ([member, *map(member, sets)] for member in self.members)
        title = f"{len(self)} of {len(self.graph)} sets, at ε = {self.epsilon}, δ = {self.delta}"
        return html_table(["member", *sets], rows, title)


def separated_sets(
    family: DistributionClass,
    epsilon: RationalLike,
    delta: RationalLike,
    sets: Iterable[Iterable[Point]] | None = None,
    *,
    largest: bool = False,
    pick: Pick = first_admissible,
) -> SeparatedSets:
    """Keep at least Nδ/2 of N disjoint sets, so that no member puts more than δ on another's.

    The candidate `sets` have envelope at least ε; by default they are those of `fragmentation`.
    Each gets a member that attains its envelope. So a *light* set, whose envelope is at most δ,
    takes no more than δ from any member, and the light sets are independent. The member of a
    *heavy* set has less than 1 − δ left for the others, so Turán's bound keeps δ/(2 − δ) of
    the heavy sets. One of those two selections has Nδ/2 sets. The greedy set of the whole graph
    replaces them if it is larger, and with `largest` a maximum independent set does.

    Raises InputError if the candidates overlap, or one has envelope below ε.

    >>> from constructions.measures.family import Family
    >>> U = Family([["1/4", "3/4", 0], [0, "1/4", "3/4"], ["3/4", 0, "1/4"]])
    >>> separated_sets(U, "1/4", "3/4", [[0], [1], [2]]).sets
    ({0}, {1}, {2})
    """
    as_family(family)
    scale, level = unit_scale(epsilon, "ε"), unit_scale(delta, "δ")
    events = _disjoint_events(fragmentation(family, scale).sets if sets is None else sets, family)
    members = [family.maximizer(event) for event in events]
    masses = [member(event) for member, event in zip(members, events, strict=True)]
    for event, mass in zip(events, masses, strict=True):
        if mass < scale:
            raise InputError(f"the set {event} has envelope {mass}, below ε = {scale}")
    graph = conflict_graph(events, members, level, strict=True)
    if largest:
        return SeparatedSets(scale, level, graph, maximum_independent_set(graph))
    light = tuple(i for i in graph if masses[i] <= level)
    heavy = graph.copy()
    heavy.remove_nodes_from(light)
    selections = [light, greedy_independent_set(heavy, pick=pick), greedy_independent_set(graph)]
    best = max(selections, key=len)
    return SeparatedSets(scale, level, graph, tuple(sorted(best)))


def _disjoint_events(
    sets: Iterable[Iterable[Point]], owner: Distribution | DistributionClass
) -> tuple[Event, ...]:
    events = tuple(map(owner.space.event, as_tuple(sets, "sets")))
    if not are_disjoint(events):
        raise InputError(f"the sets must be disjoint, and {list(events)} are not")
    return events
