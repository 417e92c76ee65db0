"""Proposition 4: uniform covers for all VC classes exist exactly under generalized smoothness."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations

from constructions import (
    Distribution,
    Event,
    Family,
    HypothesisClass,
    covering_radius,
    is_uniform_cover,
    minimum,
    suffix_unions,
    tightest_tolerance,
)
from verify import (
    Assertions,
    Result,
    Statement,
    claim,
    disjoint_events,
    distributions,
    families,
    ge,
    gt,
    le,
    note,
    pick,
    rationals,
    require,
    unchecked,
)
from verify.paper.support.regret_bounds import CLASSES, subclasses

SOURCE = "Appendix B.3, proof of Proposition 4"
LARGEST_SCALE = "ε is the least μ_U(A_i), the hardest case."

statement = unchecked(
    "proposition-4.statement",
    "$U$ has uniform covers for all VC classes, or equally for all generalized threshold classes, "
    "if and only if it is generalized smooth.",
    "On a finite space every class is its own cover, and every family is generalized smooth. The "
    "steps of both directions are tested, the disjoint sets as lemma-1.disjoint-sets.",
    source="Section 3.1, Proposition 4",
    uses=["proposition-4.transfer", "proposition-4.packing", "lemma-2.statement"],
)


@claim(
    id="proposition-4.transfer",
    source=SOURCE,
    reading="The paper does not define ρ⁻¹(ε). It is read as any z > 0 with ρ(z) ≤ ε. The hardest "
    "case is tested: the tightest ρ, and ε = ρ(z).",
    U=families(max_members=3),
    mu0=distributions(),
    F=CLASSES,
    z=rationals(0, 1, open_low=True),
    instances=300,
)
def transfer(U: Family, mu0: Distribution, F: HypothesisClass, z: Fraction) -> Iterator[Statement]:
    r"""If $U$ is $(\mu_0, \rho)$-generalized smooth, a cover of $F$ under $\mu_0$ at scale
    $\rho^{-1}(\epsilon)$ is an $\epsilon$-uniform cover."""
    rho = note("ρ", tightest_tolerance(U, mu0))
    require("ρ tends to 0", rho.tends_to_zero)
    cover = pick("F_ε", subclasses(F), lambda G: is_uniform_cover(G, F, mu0, z)) or F
    epsilon = note("ε", rho(z))
    as_printed = covering_radius(cover, F, U, per_member=True)
    yield le(as_printed, epsilon, "each μ and f have a function within ε", trivial=1)
    yield le(covering_radius(cover, F, U), epsilon, "one function serves every μ", trivial=1)


def _tails(U: Family, A: tuple[Event, ...]) -> tuple[HypothesisClass, Fraction]:
    """The class of the unions of A_j over j ≥ i, for i in [K], and the largest ε for the sets."""
    require("there are two sets or more", len(A) >= 2)
    epsilon = note("ε", minimum(map(U.envelope, A)))
    require("ε > 0", epsilon > 0)
    return note("F", HypothesisClass(f for f in suffix_unions(A) if f)), epsilon


@claim(
    id="proposition-4.packing",
    source=SOURCE,
    reading=LARGEST_SCALE,
    U=families(max_members=3),
    A=disjoint_events(),
    instances=400,
    min_points=2,
    proof_effort=1,
)
def packing(U: Family, A: tuple[Event, ...]) -> Iterator[Statement]:
    r"""For disjoint $A_i$ with $\mu_U(A_i) \ge \epsilon$, two different unions
    $\bigcup_{j \ge i} A_j$ differ on a set of envelope at least $\epsilon$."""
    F, epsilon = _tails(U, A)
    for f, g in combinations(F, 2):
        yield ge(U.envelope(f ^ g), epsilon, "μ_U(f ≠ f′) ≥ ε")


@claim(
    id="proposition-4.no-small-cover",
    source=SOURCE,
    ours=True,
    reading="The finite form of “the infinite class has no finite cover”, under Definition 7 as "
    f"worded. The cover that is tried holds every other member. {LARGEST_SCALE}",
    U=families(max_members=3),
    A=disjoint_events(),
    instances=400,
    min_points=2,
    proof_effort=1,
)
def no_small_cover(U: Family, A: tuple[Event, ...]) -> Assertions:
    r"""For disjoint $A_1, \ldots, A_K$ with $\mu_U(A_i) \ge \epsilon$, every $\epsilon/2$-uniform
    cover of the unions $\bigcup_{j \ge i} A_j$ contains the last of them, $A_K$."""
    F, epsilon = _tails(U, A)
    others = [f for f in F if f != F[-1]]
    return gt(covering_radius(others, F, U, per_member=True), epsilon / 2, "the rest do not cover")


RESULT = Result(
    "proposition-4",
    "Uniform covers and generalized smoothness",
    [statement, transfer, packing, no_small_cover],
    # The proof borrows the disjoint sets that open the proof of Lemma 1, but not that lemma.
    uses=["lemma-2"],
    limits="The step from a packing to “no finite cover” was checked with our own argument, and "
    "not as printed.",
    remarks=[
        "ρ⁻¹ is never defined; Proposition 4 needs any z > 0 with ρ(z) ≤ ε.",
        "Under Definition 7 as worded, a packing does not by itself rule out a small cover. In "
        "Proposition 4, add that one μ keeps a later member far from a whole finite cover.",
    ],
    also_numbered="Proposition 11",
)
