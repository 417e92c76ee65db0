"""Lemma 17: many disjoint sets whose members put little mass on one another's sets."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations
from typing import TYPE_CHECKING

from constructions.exact.logic import if_else, maximum
from constructions.measures.family import Family
from constructions.measures.space import Event, are_disjoint
from constructions.smoothness.conflict_graph import SeparatedSets, conflict_graph, separated_sets
from constructions.smoothness.greedy_cover import remainders
from constructions.smoothness.independent_sets import (
    average_degree,
    greedy_independent_set,
    maximum_independent_set,
)
from constructions.smoothness.packing.fragmentation import fragmentation
from verify import (
    Assertions,
    Finding,
    Result,
    chain,
    claim,
    constructed,
    events,
    functions,
    ge,
    integers,
    le,
    note,
    pick,
    rationals,
    require,
    sampled_from,
    step,
)
from verify.claims.domains.containers import Function
from verify.claims.relations import Statement
from verify.paper.support.spilling_members import (
    SpillingMembers,
    conflict_levels,
    coordinate_members,
    own_points,
    ring_members,
    scales_within_own_mass,
)

if TYPE_CHECKING:
    import networkx as nx

SOURCE = "Appendix F.1, proof of Lemma 17"
SCALES = rationals(0, 1, open_low=True)
ONE_POINT_EACH = (
    "The graph depends only on the masses ν_i(B_j), so B_i is taken to be the i-th point and ν_i "
    "the i-th member, counting from 0."
)


def _graph(nu: Family, epsilon: Fraction, delta: Fraction) -> nx.Graph[int]:
    B = note("B", own_points(nu))
    members = nu.members[: len(B)]
    require("ν_i(B_i) ≥ ε", (member(own) >= epsilon for member, own in zip(nu, B, strict=False)))
    graph = conflict_graph(B, members, delta)
    note("edges", list(graph.edges))
    return graph


@claim(
    id="lemma-17.statement",
    source="Appendix F.1, Lemma 17",
    reading="The supremum in μ_U is attained, as U is finite. The sets are built from maximizing "
    "members and the graph of masses above δ. Instances with Nδ/2 ≤ 1 count as trivial, as any "
    "one set serves.",
    uses=["lemma-17.turan", "lemma-17.recovery"],
    U=SpillingMembers(),
    epsilon=rationals(0, Fraction(1, 2), open_low=True),
    delta=SCALES,
    instances=400,
    min_points=3,
    max_points=8,
    mutants=[{"share": Fraction(3, 2)}],
)
def statement(
    U: Family, epsilon: Fraction, delta: Fraction, share: Fraction = Fraction(1, 2)
) -> Iterator[Statement]:
    r"""If $N(\epsilon) \ge N$, there are $k \ge N\delta/2$ disjoint sets $A_i$ and members $\mu_i$
    with $\mu_i(A_i) \ge \epsilon$, and $\mu_i(A_j) \le \delta$ for $i \ne j$."""
    B = note("B", fragmentation(U, epsilon).sets)
    if (least := note("Nδ/2", len(B) * delta * share)) > 1:
        found = separated_sets(U, epsilon, delta, B)
        yield constructed("A", found.sets, lambda A: len(A) >= least and _is_separated(found))


def _is_separated(found: SeparatedSets) -> bool:
    pairs = list(zip(found.members, found.sets, strict=True))
    return (
        are_disjoint(found.sets)
        and all(mu(A) >= found.epsilon for mu, A in pairs)
        and all(mu(A) <= found.delta for (mu, _), (_, A) in permutations(pairs, 2))
    )


@claim(
    id="lemma-17.edges",
    source=SOURCE,
    reading=ONE_POINT_EACH,
    nu=SpillingMembers(),
    epsilon=SCALES,
    delta=SCALES,
    instances=600,
    proof_effort=1,
)
def edges(nu: Family, epsilon: Fraction, delta: Fraction) -> Iterator[Statement]:
    r"""Each $i$ has at most $1/\delta$ indices $j$ with $\nu_i(B_j) \ge \delta$, and the graph has
    at most $N/\delta$ edges."""
    graph, B = _graph(nu, epsilon, delta), own_points(nu)
    N = len(B)
    for member in nu.members[:N]:
        count = sum(if_else(member(B_j) >= delta, 1, 0) for B_j in B)
        yield le(count, 1 / delta, "at most 1/δ indices", trivial=N)
    yield le(graph.number_of_edges(), N / delta, "at most N/δ edges", trivial=N * (N - 1) // 2)


@claim(
    id="lemma-17.average-degree",
    source=SOURCE,
    reading=ONE_POINT_EACH,
    uses=["lemma-17.edges"],
    nu=SpillingMembers(),
    epsilon=scales_within_own_mass,
    delta=conflict_levels,
    instances=400,
    max_points=5,
)
def degree(nu: Family, epsilon: Fraction, delta: Fraction, ends: int = 1) -> Assertions:
    r"""For disjoint $B_i$ with $\nu_i(B_i) \ge \epsilon$, join $i \ne j$ if $\nu_i(B_j) \ge \delta$
    or $\nu_j(B_i) \ge \delta$. This graph has average degree at most $1/\delta$."""
    graph = _graph(nu, epsilon, delta)
    D = note("the average degree D", average_degree(graph))
    return le(D, ends / delta, f"D ≤ {ends}/δ", trivial=len(graph) - 1)


@claim(
    id="lemma-17.turan",
    source=SOURCE,
    reading="Vertex j is joined to the earlier vertices in neighbours(j).",
    neighbours=functions(events()),
    instances=200,
    max_points=8,
)
def turan(neighbours: Function[Event]) -> Iterator[Statement]:
    r"""A graph on $N$ vertices with average degree $D$ has an independent set of size at least
    $N/(1 + D)$."""
    import networkx as nx

    graph: nx.Graph[int] = nx.empty_graph(N := len(neighbours))
    graph.add_edges_from((i, j) for j in graph for i in neighbours(j).positions() if i < j)
    S = note("S", greedy_independent_set(graph, pick=pick))
    independent = not any(graph.has_edge(i, j) for i, j in combinations(S, 2))
    yield step("S is independent", independent)
    yield ge(len(S), N / (1 + note("D", average_degree(graph))), "|S| ≥ N/(1 + D)")


@claim(
    id="lemma-17.independent-set",
    source=SOURCE,
    reading=ONE_POINT_EACH,
    uses=["lemma-17.average-degree", "lemma-17.turan", "lemma-17.ratio"],
    nu=SpillingMembers(),
    epsilon=scales_within_own_mass,
    delta=conflict_levels,
    instances=600,
    max_points=4,
)
def independent_set(nu: Family, epsilon: Fraction, delta: Fraction, ends: int = 1) -> Assertions:
    r"""The graph has an independent set of size at least $N/(1 + 1/\delta) \ge N\delta/2$."""
    graph = _graph(nu, epsilon, delta)
    N, S = len(graph), note("a largest independent set S", set(maximum_independent_set(graph)))
    return (
        chain(len(S))
        .ge(N / (1 + ends / delta), f"|S| ≥ N/(1 + {ends}/δ)", trivial=1)
        .ge(N * delta / (1 + ends), "δ ≤ 1", trivial=1)
    )


@claim(id="lemma-17.ratio", source=SOURCE, N=integers(1), delta=SCALES, instances=100)
def ratio(N: int, delta: Fraction, ends: int = 1) -> Assertions:
    r"""$N/(1 + 1/\delta) \ge N\delta/2$ for $\delta \in (0, 1]$."""
    return ge(N / (1 + ends / delta), N * delta / (1 + ends), "δ ≤ 1")


@claim(
    id="lemma-17.recovery",
    ours=True,
    reading="Let ν_j maximize ν_j(B_j), and join only above δ. The L indices with ν_j(B_j) ≤ δ are "
    "then independent, and each of the H others loads fewer than (1 − δ)/δ further sets.",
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


@claim(
    id="lemma-17.infinite",
    source="Appendix F.1, Lemma 17",
    role="statement",
    reading="The computation runs on finitely many coordinates of the space in the argument.",
    disputed="Let X be the product of the [n], n ≥ 2, and let U hold the uniform laws given x_n = "
    "i. The n members of one coordinate have disjoint supports, so N(1) = ∞. Members of two "
    "coordinates are both uniform on a cylinder of positive mass, so their sets of full mass "
    "meet. Disjoint sets with μ_i(A_i) = 1 thus use one coordinate, and are finitely many.",
    sizes=sampled_from([*combinations(range(2, 7), 2), (2, 3, 4)]),
    instances=100,
    mutants=[{"loss": 0, "disputed": ""}],
)
def infinite(sizes: tuple[int, ...], loss: int | None = None) -> Iterator[Statement]:
    r"""If $N(\epsilon) = \infty$, there are infinitely many disjoint $A_i$ and members $\mu_i$ with
    $\mu_i(A_i) \ge \epsilon$, and $\mu_i(A_j) \le 2^{-n}$ for $i \ne j$ in $[2^n, 2^{n+1})$."""
    coordinates = coordinate_members(sizes)
    yield step("N(1) ≥ n", are_disjoint(member.support for member in coordinates[-1]))
    chosen = [row[pick(f"x_{len(row)}", range(len(row))) or 0] for row in coordinates]
    supports = [member.support for member in chosen]
    if loss is None:
        for A, B in combinations(supports, 2):
            yield step("sets of full mass for two coordinates meet", not A.isdisjoint(B))
    else:
        smaller = note("ε′", 1 - Fraction(loss, sizes[0]))
        for member, A in zip(chosen, remainders(supports), strict=True):
            yield ge(member(A), smaller, "each coordinate keeps its own set, of mass ε′")


@claim(
    id="lemma-17.block-indices",
    source=f"{SOURCE}, second part",
    reading="Each B_j is one point, and the points stand in rings of 2·fan + 1. ν_j has mass "
    "ε = 1/(2·fan + 1) on its own point, and 2ε on each of the next `fan` in its ring.",
    uses=["lemma-17.independent-set"],
    n=integers(1, 2),
    fan=integers(1, 4),
    instances=40,
    proof_effort=0,
)
def block_indices(n: int, fan: int, extra: int = 0) -> Assertions:
    r"""Among any $2^{2n}$ disjoint $B_j$ with $\nu_j(B_j) \ge \epsilon$, some $2^n$ have
    $\nu_i(B_j) \le 2^{-n}$ for $i \ne j$."""
    N, delta = note("N", 2 ** (2 * n + extra)), note("δ", Fraction(1, 2**n))
    nu = ring_members(N, fan)
    # No mass equals δ, so this graph joins exactly the pairs that the line forbids.
    graph = conflict_graph(own_points(nu), nu.members, delta)
    S = note("a largest such set of indices S", set(maximum_independent_set(graph)))
    return ge(len(S), 2**n, "|S| ≥ 2^n")


@claim(
    id="lemma-17.block-size",
    ours=True,
    source=f"{SOURCE}, second part",
    reading="This reads “the previous arguments” as the first part's statement. The bound "
    "N/(1 + 1/δ) in its proof exceeds 2^n − 1, and would be enough if it held. So the shortfall is "
    "no separate slip; lemma-17.block-indices tests the printed sentence.",
    n=integers(1),
    instances=40,
)
def block_size(n: int, extra: int = 0) -> Assertions:
    r"""Among $2^{2n}$ sets, the first part with $\delta = 2^{-n}$ guarantees the $2^n$ that are
    needed: $2^{2n} \cdot 2^{-n}/2 \ge 2^n$."""
    N, delta = note("N", 2 ** (2 * n + extra)), note("δ", Fraction(1) / 2**n)
    return ge(N * delta / 2, 2**n, "Nδ/2 ≥ 2^n")


RESULT = Result(
    "lemma-17",
    "Sets that are almost invisible to one another's members",
    [
        statement,
        edges,
        degree,
        degree.repaired(
            ends=2,
            statement=r"The graph has average degree at most $2/\delta$.",
            max_points=7,
            mutants=[{"ends": 1}],
        ),
        turan,
        independent_set,
        independent_set.repaired(
            ends=2,
            statement=r"The graph has an independent set of size at least "
            r"$N/(1 + 2/\delta) \ge N\delta/3$.",
            max_points=7,
            mutants=[{"ends": 1, "max_points": 4}],
        ),
        ratio,
        ratio.variant(
            id="lemma-17.ratio.doubled-degree",
            ours=True,
            ends=2,
            statement=r"$N/(1 + 2/\delta) \ge N\delta/3$ for $\delta \in (0, 1]$.",
        ),
        recovery,
        infinite,
        infinite.repaired(
            proof_effort=0,
            loss=1,
            sizes=sampled_from([(2, 4), (3, 6), (4, 8), (2, 4, 8), (3, 6, 12)]),
            statement=r"If $N(\epsilon) = \infty$, the same holds with $\mu_i(A_i) \ge \epsilon'$ "
            r"for every $\epsilon' < \epsilon$.",
            reading="Only the family that disputes the printed line is tested. With "
            "ε′ = 1 − 1/n, the coordinates of sizes n, 2n, 4n, … each contribute a set.",
        ),
        block_indices,
        block_indices.repaired(
            extra=1,
            statement=r"Among any $2^{2n+1}$ disjoint $B_j$ with $\nu_j(B_j) \ge \epsilon$, some "
            r"$2^n$ have $\nu_i(B_j) \le 2^{-n}$ for $i \ne j$.",
            mutants=[{"extra": 0}],
        ),
        block_size,
        block_size.repaired(
            extra=1,
            statement=r"Among $2^{2n+1}$ sets, the first part with $\delta = 2^{-n}$ guarantees "
            r"$2^n$.",
        ),
    ],
    findings=[
        Finding(
            "N(ε) = ∞ does not give Lemma 17 an infinite sequence of sets at the same ε",
            ["lemma-17.infinite"],
            severity="statement",
            cause="Definition 8 gives finite collections of every size, not an infinite one.",
            repair="Conclude at any ε′ < ε: choose each set nearly null for the earlier members, "
            "and remove it from their sets.",
            consequence="Lemma 18 and Theorem 19 inherit ε′. Theorem 11 is unaffected.",
        ),
        Finding(
            "The average degree in Lemma 17 is short by a factor of 2",
            [
                "lemma-17.average-degree",
                "lemma-17.independent-set",
                "lemma-17.block-indices",
                "lemma-17.block-size",
            ],
            severity="step",
            priority=1,
            cause="N/δ edges give an average degree of up to 2/δ.",
            repair="Use N/(1 + 2/δ) ≥ Nδ/3, and 2^(2n+1) sets per block in the second part. Nδ/2 "
            "survives if the indices with μ_U(B_j) ≤ δ, which never conflict, are counted apart.",
            consequence="Only constants are at stake, here and in Lemma 18.",
        ),
    ],
    remarks=[
        "The proof takes ν_i with ν_i(B_i) ≥ ε from μ_U(B_i) ≥ ε, which needs the supremum to be "
        "attained. It is for finite U. If U holds all laws of full support on three points, then "
        "N(1) = 3, but only the whole space has mass 1 under a member. In general, the "
        "conclusion holds with any ε′ < ε."
    ],
    also_numbered="Lemma 27",
)
