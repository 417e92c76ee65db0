"""The proof of Lemma 17's first part: the graph of conflicts, and Turán's theorem."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import TYPE_CHECKING, Any

from constructions import (
    Event,
    Family,
    conflict_graph,
    exists,
    greedy_independent_set,
    if_else,
    maximum,
    maximum_independent_set,
)
from verify import (
    Assertions,
    Function,
    Statement,
    chain,
    claim,
    ge,
    integers,
    le,
    note,
    require,
    step,
)
from verify.paper.support.private_conflicts import (
    EarlierNeighbours,
    SpillingMembers,
    conflict_levels,
    own_points,
    scales_within_own_mass,
)
from verify.paper.support.private_samples import SCALES

if TYPE_CHECKING:
    import networkx as nx

SOURCE = "Appendix F.1, proof of Lemma 17"
ONE_POINT_EACH = (
    "The graph depends only on the masses ν_i(B_j), so B_i is taken to be the i-th point and ν_i "
    "the i-th member. Loops are left out."
)
GRAPH: dict[str, Any] = {
    "source": SOURCE,
    "reading": ONE_POINT_EACH,
    "nu": SpillingMembers(),
    "epsilon": scales_within_own_mass,
    "delta": conflict_levels,
}


def _sets(nu: Family, epsilon: Fraction) -> list[Event]:
    B = own_points(nu)
    require("ν_i(B_i) ≥ ε", (member(own) >= epsilon for member, own in zip(nu, B, strict=False)))
    note("N", len(B))
    return B


def _graph(nu: Family, epsilon: Fraction, delta: Fraction) -> nx.Graph[int]:
    B = _sets(nu, epsilon)
    graph = conflict_graph(B, nu.members[: len(B)], delta)
    note("the edges, on [N]", [(i + 1, j + 1) for i, j in graph.edges])
    return graph


def _edge_count(nu: Family, B: list[Event], delta: Fraction) -> int:
    """One formula, where building the graph would make a prover go through every graph."""
    pairs = combinations(range(len(B)), 2)
    joined = (exists([nu[i](B[j]) >= delta, nu[j](B[i]) >= delta]) for i, j in pairs)
    return note("the number of edges", sum(if_else(edge, 1, 0) for edge in joined))


@claim(
    id="lemma-17.edges",
    source=SOURCE,
    reading=ONE_POINT_EACH,
    nu=SpillingMembers(),
    epsilon=SCALES,
    delta=SCALES,
    instances=400,
    proof_effort=1,
)
def edges(nu: Family, epsilon: Fraction, delta: Fraction) -> Iterator[Statement]:
    r"""Each $i$ has at most $1/\delta$ indices $j$ with $\nu_i(B_j) \ge \delta$, and the graph has
    at most $N/\delta$ edges."""
    N = len(B := _sets(nu, epsilon))
    for member in nu.members[:N]:
        count = sum(if_else(member(B_j) >= delta, 1, 0) for B_j in B)
        yield le(count, 1 / delta, "at most 1/δ indices", trivial=N)
    yield le(_edge_count(nu, B, delta), N / delta, "at most N/δ edges", trivial=N * (N - 1) // 2)


@claim(id="lemma-17.average-degree", uses=["lemma-17.edges"], instances=400, max_points=5, **GRAPH)
def degree(nu: Family, epsilon: Fraction, delta: Fraction) -> Assertions:
    r"""For disjoint $B_i$ with $\nu_i(B_i) \ge \epsilon$, join $i \ne j$ if $\nu_i(B_j) \ge \delta$
    or $\nu_j(B_i) \ge \delta$. This graph has average degree at most $1/\delta$."""
    N = len(B := _sets(nu, epsilon))
    D = note("the average degree D", _edge_count(nu, B, delta) * Fraction(2, N))
    return le(D, 1 / delta, "D ≤ 1/δ", trivial=N - 1)


@claim(
    id="lemma-17.average-degree.repaired",
    repairs="lemma-17.average-degree",
    uses=["lemma-17.edges"],
    instances=400,
    proof_effort=1,
    **GRAPH,
)
def doubled_degree(nu: Family, epsilon: Fraction, delta: Fraction) -> Assertions:
    r"""The graph has average degree at most $2/\delta$."""
    N = len(B := _sets(nu, epsilon))
    D = note("the average degree D", _edge_count(nu, B, delta) * Fraction(2, N))
    return le(D, 2 / delta, "D ≤ 2/δ", trivial=N - 1)


@claim(
    id="lemma-17.turan",
    source=SOURCE,
    reading="Vertex j is joined to the earlier vertices in neighbours(j). The set is built "
    "greedily, by least degree.",
    neighbours=EarlierNeighbours(),
    instances=400,
    proof_effort=1,
)
def turan(neighbours: Function[Event]) -> Iterator[Statement]:
    r"""A graph on $N$ vertices with average degree $D$ has an independent set of size at least
    $N/(1 + D)$."""
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(N := len(neighbours))
    graph.add_edges_from((i, j) for j in range(N) for i in neighbours(j).positions() if i < j)
    S, D = note("S", greedy_independent_set(graph)), Fraction(2 * graph.number_of_edges(), N)
    yield step("S is independent", not any(graph.has_edge(i, j) for i, j in combinations(S, 2)))
    yield ge(len(S), N / (1 + note("D", D)), "|S| ≥ N/(1 + D)")


@claim(
    id="lemma-17.independent-set",
    uses=["lemma-17.average-degree", "lemma-17.turan", "lemma-17.ratio"],
    instances=600,
    max_points=4,
    **GRAPH,
)
def independent_set(nu: Family, epsilon: Fraction, delta: Fraction) -> Assertions:
    r"""The graph has an independent set of size at least $N/(1 + 1/\delta) \ge N\delta/2$."""
    N = len(graph := _graph(nu, epsilon, delta))
    return (
        chain(note("the largest |S|", len(maximum_independent_set(graph))))
        .ge(N / (1 + 1 / delta), "|S| ≥ N/(1 + 1/δ)", trivial=1)
        .ge(N * delta / 2, "δ ≤ 1", trivial=1)
    )


@claim(
    id="lemma-17.independent-set.repaired",
    repairs="lemma-17.independent-set",
    uses=["lemma-17.average-degree.repaired", "lemma-17.turan", "lemma-17.ratio.doubled-degree"],
    instances=500,
    **GRAPH,
)
def smaller_independent_set(nu: Family, epsilon: Fraction, delta: Fraction) -> Assertions:
    r"""The graph has an independent set of size at least $N/(1 + 2/\delta) \ge N\delta/3$."""
    N = len(graph := _graph(nu, epsilon, delta))
    return (
        chain(note("the largest |S|", len(maximum_independent_set(graph))))
        .ge(N / (1 + 2 / delta), "|S| ≥ N/(1 + 2/δ)", trivial=1)
        .ge(N * delta / 3, "δ ≤ 1", trivial=1)
    )


@claim(id="lemma-17.ratio", source=SOURCE, N=integers(1), delta=SCALES, instances=100)
def ratio(N: int, delta: Fraction) -> Assertions:
    r"""$N/(1 + 1/\delta) \ge N\delta/2$ for $\delta \in (0, 1]$."""
    return ge(N / (1 + 1 / delta), N * delta / 2, "δ ≤ 1")


@claim(
    id="lemma-17.ratio.doubled-degree",
    ours=True,
    source=SOURCE,
    N=integers(1),
    delta=SCALES,
    instances=100,
)
def doubled_ratio(N: int, delta: Fraction) -> Assertions:
    r"""$N/(1 + 2/\delta) \ge N\delta/3$ for $\delta \in (0, 1]$."""
    return ge(N / (1 + 2 / delta), N * delta / 3, "δ ≤ 1")


@claim(
    id="lemma-17.recovery",
    ours=True,
    source="Not in the paper: how the printed Nδ/2 is recovered",
    reading="Join only above δ. The L indices with μ_U(B_j) ≤ δ are then independent. Each of the "
    "H others has a ν_j with ν_j(B_j) > δ, which loads fewer than (1 − δ)/δ further sets.",
    light=integers(0),
    heavy=integers(0),
    delta=SCALES,
    instances=100,
)
def recovery(light: int, heavy: int, delta: Fraction) -> Assertions:
    r"""Of $L$ independent sets and $H$ sets of average degree $2(1 - \delta)/\delta$, one kind
    yields $(L + H)\delta/2$."""
    among_heavy = heavy / (1 + 2 * (1 - delta) / delta)
    return ge(maximum((light, among_heavy)), (light + heavy) * delta / 2, "the larger selection")


CLAIMS = (
    *(edges, degree, doubled_degree, turan, independent_set, smaller_independent_set),
    *(ratio, doubled_ratio, recovery),
)
