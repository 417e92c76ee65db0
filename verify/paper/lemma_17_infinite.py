"""The second part of Lemma 17, where N(ε) = ∞ and the sets come in blocks."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from constructions import Distribution, conflict_graph, maximum_independent_set
from verify import Assertions, Statement, claim, ge, gt, integers, note, pick, sampled_from, step
from verify.paper.support.private_conflicts import coordinate_members, own_points, ring_members

STATEMENT = "Appendix F.1, Lemma 17, second part"
PROOF = "Appendix F.1, proof of Lemma 17, second part"
RINGS = (
    "Each B_j is one point, and the points stand in rings of 2·fan + 1. ν_j has mass "
    "ε = 1/(2·fan + 1) on its own point, and 2ε on each of the next `fan` in its ring."
)


def _one_member_each(sizes: tuple[int, ...]) -> list[Distribution]:
    rows = coordinate_members(sizes)
    return [row[pick(f"x_{len(row)}", range(len(row))) or 0] for row in rows]


@claim(
    id="lemma-17.infinite",
    source=STATEMENT,
    role="statement",
    reading="The computation runs on finitely many coordinates of the space in the argument.",
    disputed="Let X be the product of the [n], n ≥ 2, and let U hold the uniform laws given x_n = "
    "i. The n members of one coordinate have disjoint supports, so N(1) = ∞. Members of two "
    "coordinates are both uniform on a cylinder of positive mass, so their sets of full mass "
    "meet. Disjoint sets with μ_i(A_i) = 1 thus use one coordinate, and are finitely many.",
    sizes=sampled_from([*combinations(range(2, 7), 2), (2, 3, 4)]),
    instances=100,
)
def infinite(sizes: tuple[int, ...]) -> Iterator[Statement]:
    r"""If $N(\epsilon) = \infty$, there are infinitely many disjoint $A_i$ and members $\mu_i$ with
    $\mu_i(A_i) \ge \epsilon$, and $\mu_i(A_j) \le 2^{-n}$ for $i \ne j$ in $[2^n, 2^{n+1})$."""
    last = combinations(coordinate_members(sizes)[-1], 2)
    yield step("N(1) ≥ n", all(mu.support.isdisjoint(nu.support) for mu, nu in last))
    for mu, nu in combinations(_one_member_each(sizes), 2):
        meet = not mu.support.isdisjoint(nu.support)
        yield step("sets of full mass for two coordinates meet", meet)


@claim(
    id="lemma-17.infinite.repaired",
    repairs="lemma-17.infinite",
    source=STATEMENT,
    role="statement",
    reading="Only the family that disputes the printed line is tested. With ε′ = 1 − 1/n, the "
    "coordinates of sizes n, 2n, 4n, … each contribute a set.",
    sizes=sampled_from([(2, 4), (3, 6), (4, 8), (2, 4, 8), (3, 6, 12)]),
    instances=100,
    proof_effort=0,
)
def at_a_smaller_scale(sizes: tuple[int, ...]) -> Iterator[Statement]:
    r"""If $N(\epsilon) = \infty$, the same holds with $\mu_i(A_i) \ge \epsilon'$ for every
    $\epsilon' < \epsilon$."""
    members, smaller = _one_member_each(sizes), note("ε′", 1 - Fraction(1, sizes[0]))
    for i, mu in enumerate(members):
        A = mu.support - mu.space.event().union(*(later.support for later in members[i + 1 :]))
        yield ge(mu(A), smaller, "each coordinate keeps its own set, of mass ε′")


def _most_indices(N: int, n: int, fan: int) -> int:
    """Of N sets in rings, the most that have ν_i(B_j) ≤ 2^(−n) for i ≠ j."""
    nu = ring_members(note("N", N), fan)
    note("the size of a ring", 2 * fan + 1)
    note("ε", Fraction(1, 2 * fan + 1))
    # No mass equals δ, so this graph joins exactly the pairs that the line forbids.
    graph = conflict_graph(own_points(nu), nu.members, note("δ", Fraction(1, 2**n)))
    return len(maximum_independent_set(graph))


@claim(
    id="lemma-17.block-indices",
    source=PROOF,
    reading=RINGS,
    uses=["lemma-17.independent-set"],
    n=integers(1, 2),
    fan=integers(1, 4),
    instances=40,
    proof_effort=0,
)
def block_indices(n: int, fan: int) -> Assertions:
    r"""Among any $2^{2n}$ disjoint $B_j$ with $\nu_j(B_j) \ge \epsilon$, some $2^n$ have
    $\nu_i(B_j) \le 2^{-n}$ for $i \ne j$."""
    return ge(_most_indices(2 ** (2 * n), n, fan), 2**n, "|S| ≥ 2^n")


@claim(
    id="lemma-17.block-indices.repaired",
    repairs="lemma-17.block-indices",
    source=PROOF,
    reading=RINGS,
    uses=["lemma-17.independent-set.repaired", "lemma-17.block-rounding"],
    n=integers(1, 3),
    fan=lambda n: integers(1, 2**n),
    instances=40,
    proof_effort=0,
)
def larger_blocks(n: int, fan: int) -> Assertions:
    r"""Among any $2^{2n+1}$ disjoint $B_j$ with $\nu_j(B_j) \ge \epsilon$, some $2^n$ have
    $\nu_i(B_j) \le 2^{-n}$ for $i \ne j$."""
    return ge(_most_indices(2 ** (2 * n + 1), n, fan), 2**n, "|S| ≥ 2^n")


@claim(
    id="lemma-17.block-rounding",
    ours=True,
    source="Not in the paper: why the corrected Turán bound fills a block",
    reading="Nδ/3 gives only (2/3)·2^n. The bound before it rounds up to 2^n, as a size is whole.",
    n=integers(1),
    instances=100,
)
def block_rounding(n: int) -> Assertions:
    r"""For $N = 2^{2n+1}$ and $\delta = 2^{-n}$, $N/(1 + 2/\delta) > 2^n - 1$."""
    N, delta = 2 ** (2 * n + 1), Fraction(1) / 2**n
    return gt(N / (1 + 2 / delta), 2**n - 1, "N/(1 + 2/δ) > 2^n − 1")


@claim(
    id="lemma-17.block-size",
    ours=True,
    source=PROOF,
    reading="This reads “the previous arguments” as the first part's statement. The bound "
    "N/(1 + 1/δ) in its proof exceeds 2^n − 1, and would be enough if it held. So the shortfall is "
    "no separate slip; lemma-17.block-indices tests the printed sentence.",
    n=integers(1),
    instances=40,
)
def block_size(n: int) -> Assertions:
    r"""Among $2^{2n}$ sets, the first part with $\delta = 2^{-n}$ guarantees the $2^n$ that are
    needed: $2^{2n} \cdot 2^{-n}/2 \ge 2^n$."""
    N, delta = note("N", 2 ** (2 * n)), note("δ", Fraction(1) / 2**n)
    return ge(N * delta / 2, 2**n, "Nδ/2 ≥ 2^n")


@claim(
    id="lemma-17.block-size.repaired",
    repairs="lemma-17.block-size",
    ours=True,
    source=PROOF,
    n=integers(1),
    instances=100,
    mutants=[{"extra": 0}],
)
def larger_block_size(n: int, extra: int = 1) -> Assertions:
    r"""Among $2^{2n+1}$ sets, the first part with $\delta = 2^{-n}$ guarantees $2^n$."""
    N, delta = note("N", 2 ** (2 * n + extra)), note("δ", Fraction(1) / 2**n)
    return ge(N * delta / 2, 2**n, "Nδ/2 ≥ 2^n")


CLAIMS = (
    *(infinite, at_a_smaller_scale, block_indices, larger_blocks, block_rounding),
    *(block_size, larger_block_size),
)
