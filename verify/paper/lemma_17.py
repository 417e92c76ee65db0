"""Lemma 17: many disjoint sets whose members put little mass on one another's sets."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import permutations
from typing import Any

from constructions import (
    Distribution,
    Event,
    Family,
    dirac,
    fragmentation,
    mixture,
    separated_sets,
)
from verify import (
    Finding,
    Result,
    Statement,
    claim,
    constructed,
    families,
    ge,
    gt,
    lt,
    note,
    rationals,
    require,
    sampled_from,
    step,
)
from verify.paper import lemma_17_graph as first_part
from verify.paper import lemma_17_infinite as second_part
from verify.paper.support.private_conflicts import SpillingMembers
from verify.paper.support.private_samples import SCALES

SOURCE = "Appendix F.1, Lemma 17"
_SMALL = Fraction(1, 10**6)


@claim(
    id="lemma-17.statement",
    source=SOURCE,
    disputed="Let U be all laws of full support on three points, and ε = δ = 1. Each point has "
    "μ_U = 1, as a supremum, so N(1) = 3, and the lemma promises two disjoint sets with "
    "μ_i(A_i) = 1. But only the whole space has mass 1 under a member.",
    reading="The family in the argument is infinite. The computation runs on a few of its members "
    "at a time.",
    uses=["lemma-17.independent-set"],
    U=families(3),
    epsilon=sampled_from([Fraction(1)]),
    delta=sampled_from([Fraction(1)]),
    instances=100,
)
def statement(U: Family, epsilon: Fraction, delta: Fraction) -> Iterator[Statement]:
    r"""If $N(\epsilon) \ge N$, there are $k \ge N\delta/2$ disjoint sets $A_i$ and members $\mu_i$
    with $\mu_i(A_i) \ge \epsilon$, and $\mu_i(A_j) \le \delta$ for $i \ne j$."""
    X = U.space
    require("the members have full support", (mu.support == X.whole for mu in U))
    yield gt(len(X) * delta / 2, 1, "the lemma promises two sets")
    for x in X:
        near = mixture([dirac(x, X), U[0]], [1 - _SMALL, _SMALL])
        is_near = near.support == X.whole and near[x] > epsilon - _SMALL
        yield step("a member comes within 10⁻⁶ of ε on each point", is_near)
        yield lt(U.envelope(X.whole - [x]), epsilon, "no member reaches ε on a proper subset")


@claim(
    id="lemma-17.statement.repaired",
    repairs="lemma-17.statement",
    source=SOURCE,
    reading="Only finite U are tried, where the supremum is attained. The sets are built from "
    "maximizing members and the graph of masses above δ. Instances with Nδ/2 ≤ 1 count as "
    "trivial, as any one set serves.",
    uses=["lemma-17.turan", "lemma-17.recovery"],
    U=SpillingMembers(),
    epsilon=rationals(0, Fraction(1, 2), open_low=True),
    delta=SCALES,
    instances=400,
    min_points=3,
    proof_effort=0,
    mutants=[{"select": lambda U, epsilon, delta, B: separated_sets(U, epsilon, 1, B)}],
)
def attained(
    U: Family, epsilon: Fraction, delta: Fraction, select: Callable[..., Any] = separated_sets
) -> Iterator[Statement]:
    r"""If $N(\epsilon) \ge N$ and the supremum in $\mu_U$ is attained, there are $k \ge N\delta/2$
    disjoint sets $A_i$ and members $\mu_i$ with $\mu_i(A_i) \ge \epsilon$, and
    $\mu_i(A_j) \le \delta$ for $i \ne j$. Otherwise this holds with any $\epsilon' < \epsilon$."""
    B = note("B", fragmentation(U, epsilon).sets)
    if (least := note("Nδ/2", len(B) * delta / 2)) > 1:
        found = select(U, epsilon, delta, B)
        yield constructed("A", found.sets, lambda A: _serve(A, found.members, epsilon, delta))
        yield ge(len(found), least, "k ≥ Nδ/2")


def _serve(
    sets: Sequence[Event], members: Sequence[Distribution], epsilon: Fraction, delta: Fraction
) -> bool:
    pairs = list(zip(members, sets, strict=True))
    return all(mu(A) >= epsilon for mu, A in pairs) and all(
        A.isdisjoint(other) and mu(other) <= delta for (mu, A), (_, other) in permutations(pairs, 2)
    )


RESULT = Result(
    "lemma-17",
    "Sets that are almost invisible to one another's members",
    [statement, attained, *first_part.CLAIMS, *second_part.CLAIMS],
    findings=[
        Finding(
            "Lemma 17 needs a slightly smaller scale, as both parts can fail at ε itself",
            ["lemma-17.statement", "lemma-17.infinite"],
            severity="statement",
            stakes="local",
            priority=65,
            quote=r"there exist $k \ge N\delta/2$ disjoint measurable sets $A_1, \ldots, A_k$ … "
            r"such that for all $i \in [k]$, $\mu_i(A_i) \ge \epsilon$",
            cause="The proof takes more from Definition 8 than it gives. The supremum μ_U need not "
            "be attained, and N(ε) = ∞ gives finite collections of every size, not an infinite "
            "one.",
            repair="Conclude at any ε′ < ε. For the second part, choose each set nearly null for "
            "the earlier members, and remove it from their sets.",
            consequence="The proofs of Lemma 18 and Theorem 19 then run at ε′. We have no "
            "objection to their statements, as a limit ε′ → ε should recover the printed "
            "constants. Theorem 11 is not affected by this.",
            limits="Both examples use ε = 1. The first goes if the supremum is taken as attained, "
            "as the words after Definition 8 have it; the second stays. The repair is a written "
            "argument, tested on finite families, and for the second part only on finite pieces of "
            "the example.",
        ),
        Finding(
            "The average degree in Lemma 17 is short by a factor of 2",
            [
                "lemma-17.average-degree",
                "lemma-17.independent-set",
                "lemma-17.block-indices",
                "lemma-17.block-size",
            ],
            severity="typo",
            stakes="local",
            priority=50,
            quote=r"$\mathcal{G}$ has at most $N/\delta$ edges … Therefore, $\mathcal{G}$ has "
            r"average node degree at most $1/\delta$.",
            witness={
                "lemma-17.average-degree": "Let the B_i be <<N>> points, with the members <<nu>>, "
                "and δ = <<delta>>. The average degree is <<left>>, while 1/δ = <<right>>.",
                "lemma-17.independent-set": "With the members <<nu>> and δ = <<delta>>, the "
                "largest independent set has size <<left>>, while N/(1 + 1/δ) = <<right>>.",
                "lemma-17.block-indices": "At n = <<n>>, take the first <<N>> sets of a sequence "
                "of rings of <<the size of a ring>>, where ν_j has mass ε = <<ε>> on B_j and 2ε on "
                "each of the next <<fan>> in its ring. A ring gives only one index: <<left>> in "
                "all, where <<right>> are needed.",
                "lemma-17.block-size": "Nδ/2 does not fill a block either. At n = <<n>> it gives "
                "<<left>>, where <<right>> are needed.",
            },
            cause="N/δ edges give an average degree of up to 2/δ.",
            repair="Use N/(1 + 2/δ) ≥ Nδ/3. In the second part take 2^(2n+1) sets per block, for "
            "which N/(1 + 2/δ) rounds up to 2^n.",
            consequence="Only constants change. At the smaller scale ε′ that the lemma needs, even "
            "Nδ/2 survives: join indices only for mass above δ, so that those with μ_U(B_j) ≤ δ "
            "are independent. For the others choose ν_j with ν_j(B_j) > δ, and keep the larger of "
            "the two independent sets.",
        ),
    ],
    also_numbered="Lemma 27",
)
