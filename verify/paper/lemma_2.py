"""Lemma 2: a family whose envelope is a continuous submeasure is generalized smooth."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, pairwise

from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import are_disjoint
from constructions.smoothness.base_measures import mix_scales
from constructions.smoothness.greedy_cover import CoverRule, greedy_cover
from constructions.smoothness.packing.fragmentation import fragmentation_number
from verify import (
    Assertions,
    Finding,
    Result,
    chain,
    claim,
    distributions,
    eq,
    ge,
    integers,
    le,
    note,
    rationals,
    require,
    sequences,
    step,
    unchecked,
)
from verify.claims.relations import Statement
from verify.paper.support.concentrated_families import OftenConcentrated, free_picks, is_small

SOURCE = "Section 3, proof of Lemma 2"
SCALES = rationals(0, 1, open_low=True)
SMALL_SCALES = rationals(0, Fraction(1, 2), open_low=True)
FINITE_RUNS = (
    "The proof states this for an endless run, but derives it from the rule for each pick alone. "
    "It is checked on the first steps of any run. It also fails on every endless run that picks "
    "a set twice, such as the witness of lemma-2.terminates."
)
PRINTED_RULE = [{"rule": "printed"}]

statement = unchecked(
    "lemma-2.statement",
    r"If $\mu_U$ is a continuous submeasure, then $U$ is $(\mu_0, \rho)$-generalized smooth for "
    r"some distribution $\mu_0$ and some $\rho$.",
    "On a finite space every family is generalized smooth. The steps of the construction are "
    "checked in its place.",
    source="Section 3, Lemma 2",
)


@claim(
    id="lemma-2.overlap",
    source=SOURCE,
    reading=FINITE_RUNS,
    U=OftenConcentrated(),
    epsilon=SCALES,
    steps=integers(2, 4),
    instances=400,
    max_points=4,
    proof_effort=4,
)
def overlap(
    U: Family, epsilon: Fraction, steps: int, rule: CoverRule = "printed"
) -> Iterator[Statement]:
    r"""In a run whose step $i$ has the weights $2^{j-i}$,
    $\mu_i(A_j) \le \frac{\epsilon}{2^{j-i+1}} \mu_j(A_j)$ whenever $j > i$."""
    run = greedy_cover(U, epsilon, rule, pick=free_picks(U), max_steps=steps, stop_at_cycle=False)
    A, mu = run.sets, run.members
    for i, j in combinations(range(len(run)), 2):
        mass = note(f"μ_{i + 1}(A_{j + 1})", mu[i](A[j]))
        yield le(mass, epsilon / 2 ** (j - i + 1) * mu[j](A[j]), "μ_i(A_j) ≤ ε μ_j(A_j)/2^(j−i+1)")


@claim(
    id="lemma-2.half-mass",
    source=SOURCE,
    reading=FINITE_RUNS,
    uses=["lemma-2.overlap", "lemma-2.geometric-sums"],
    U=OftenConcentrated(),
    epsilon=SCALES,
    steps=integers(2, 4),
    instances=400,
    max_points=4,
    proof_effort=4,
)
def half_mass(
    U: Family, epsilon: Fraction, steps: int, rule: CoverRule = "printed"
) -> Iterator[Statement]:
    r"""In a run whose step $i$ has the weights $2^{j-i}$, the sets
    $B_i = A_i \setminus \bigcup_{j>i} A_j$ are disjoint, and $\mu_i(B_i) \ge \epsilon/2$."""
    run = greedy_cover(U, epsilon, rule, pick=free_picks(U), max_steps=steps, stop_at_cycle=False)
    if len(run) == 1:
        return
    A, mu, B = run.sets, run.members, note("B_1, B_2, …", run.remainders)
    yield step("the B_i are disjoint", are_disjoint(B))
    for i in range(len(run)):
        kept = note(f"μ_{i + 1}(B_{i + 1})", mu[i](B[i]))
        yield ge(kept, mu[i](A[i]) - sum(map(mu[i], A[i + 1 :])), "union bound")
        yield ge(kept, epsilon / 2, "μ_i(B_i) ≥ ε/2")


@claim(
    id="lemma-2.terminates",
    source=SOURCE,
    reading="A run is infinite if its last picks stay admissible when repeated for ever. The "
    "weights form a geometric series, so the next lap and the limit decide this exactly.",
    uses=["lemma-2.half-mass"],
    U=OftenConcentrated(),
    epsilon=SCALES,
    instances=400,
    max_points=4,
)
def terminates(U: Family, epsilon: Fraction, rule: CoverRule = "printed") -> Iterator[Statement]:
    r"""Picking any $\mu_i \in U$ and $A_i$ with $\mu_i(A_i) \ge \epsilon$ and
    $\mu_i(A_i) \ge \frac{2}{\epsilon} \sum_{j<i} 2^{j-i} \mu_j(A_i)$ must come to an end."""
    run = greedy_cover(U, epsilon, rule, pick=free_picks(U))
    if run.cycle:
        note("the last picks can repeat for ever, with a period that is", run.cycle)
    if run.stopped or run.cycle:
        yield step("the run ends", run.stopped)
    if rule != "printed":
        yield le(len(run), fragmentation_number(U, epsilon / 2), "at most N(ε/2) steps")


@claim(
    id="lemma-2.eq-2",
    source=f"{SOURCE}, Eq. (2)",
    reading="Events whose bound is at least 1 are left out, as no mass exceeds 1.",
    U=OftenConcentrated(max_members=3),
    epsilon=SCALES,
    instances=300,
    max_points=3,
    mutants=[{"rule": "sign-only", "epsilon": SMALL_SCALES, "instances": 1200}],
)
def eq_2(U: Family, epsilon: Fraction, rule: CoverRule = "printed") -> Iterator[Statement]:
    r"""After a run that ends at step $n$, $\mu^\epsilon = \frac{2}{\epsilon} \sum_{j \le n} \mu_j$
    has $\mu_U(A) \le \epsilon + \mu^\epsilon(A)$ for all $A$."""
    run = greedy_cover(
        U, epsilon, rule, pick=free_picks(U), max_steps=len(U.space) + 3, stop_at_cycle=False
    )
    require("the run has ended", run.stopped)
    note("μ^ε", run.masses)
    X = U.space
    # A member exceeds μ^ε most on the points where it is the larger.
    worst = (X.event(x for x, mass in zip(X, run.masses, strict=True) if mu[x] > mass) for mu in U)
    for A in filter(None, X.events() if is_small(U) else worst):
        if (bound := epsilon + run.mass(A)) < 1:
            yield le(note(f"μ_U({A})", U.envelope(A)), bound, "μ_U(A) ≤ ε + μ^ε(A)")


sign_only = eq_2.variant(
    id="lemma-2.eq-2.sign-only",
    ours=True,
    rule="sign-only",
    statement=r"Eq. (2) holds for the printed $\mu^\epsilon$, after a run with weights $2^{i-j}$.",
    epsilon=SMALL_SCALES,
    instances=1200,
    mutants=(),
)


@claim(
    id="lemma-2.mixture",
    source=SOURCE,
    reading="The ν_i are arbitrary, and C_i is the least number from 1 up that gives Eq. (2). The "
    "last scale is below the envelope of every point that has mass, and its ν takes the "
    "remaining weight.",
    uses=["lemma-2.eq-2", "lemma-2.tolerance-chain"],
    U=OftenConcentrated(max_members=2, takes_family=False),
    scales=sequences(SCALES, min_length=0, max_length=3),
    last=lambda U: rationals(0, _least_envelope(U), open_low=True, open_high=True),
    nu=sequences(distributions(), max_length=3),
    instances=300,
    max_points=3,
    mutants=[{"factor": Fraction(1, 2)}],
)
def mixture(
    U: Family,
    scales: tuple[Fraction, ...],
    last: Fraction,
    nu: tuple[Distribution, ...],
    factor: Fraction = Fraction(1),
) -> Iterator[Statement]:
    r"""Given Eq. (2) at each scale, $\mu_0 = \sum_i 2^{-i} \nu_i$ is a distribution, the $\delta_i$
    do not increase, $\rho$ does not decrease, and $\mu_U(A) \le \rho(\mu_0(A))$ for all $A$."""
    envelopes = [(A, U.envelope(A)) for A in U.space.events()]
    measures = []
    for i, epsilon in enumerate(sorted({last, *(e for e in scales if e > last)}, reverse=True)):
        law = nu[min(i, len(nu) - 1)]
        excess = [(mass - epsilon, law(A)) for A, mass in envelopes if mass > epsilon]
        require("Eq. (2) holds for some C_i", all(mass > 0 for _, mass in excess))
        measures.append((epsilon, max([Fraction(1), *(a / b for a, b in excess)]), law))
    base = mix_scales(measures)
    mu_0, rho = note("μ0", base.measure), note("ρ", base.tolerance)
    yield eq(sum(level.weight for level in base.levels), 1, "the weights sum to 1")
    for coarser, finer in pairwise(base.levels):
        yield le(finer.delta, coarser.delta, "δ_{i+1} ≤ δ_i")
    for (_, below), (_, above) in pairwise(rho.corners):
        yield le(below, above, "ρ does not decrease")
    for A, mass in envelopes:
        yield le(mass, factor * rho(mu_0(A)), "μ_U(A) ≤ ρ(μ0(A))", trivial=1)


def _least_envelope(U: Family) -> Fraction:
    return min(mass for x in U.space if (mass := U.envelope([x])) > 0)


@claim(
    id="lemma-2.geometric-sums",
    source=SOURCE,
    reading="By induction on the number k of terms, through the closed form of each partial sum.",
    epsilon=SCALES,
    k=integers(0),
    instances=100,
)
def geometric_sums(epsilon: Fraction, k: int) -> Iterator[Statement]:
    r"""$\sum_{j>i} \epsilon/2^{j-i+1} \le \epsilon/2$, and $\sum_{i \ge 1} 2^{-i} = 1$."""

    def weights(terms: int) -> Fraction:
        return 1 - Fraction(1, 2) ** terms

    def overlaps(terms: int) -> Fraction:
        return epsilon / 2 * weights(terms)

    yield eq(weights(0), 0, "the empty sum")
    yield eq(weights(k) + Fraction(1) / 2 ** (k + 1), weights(k + 1), "one more weight 2^(−i)")
    yield eq(overlaps(k) + epsilon / 2 ** (k + 2), overlaps(k + 1), "one more term ε/2^(j−i+1)")
    yield ge(epsilon - overlaps(k), epsilon / 2, "ε − Σ ε/2^(j−i+1) ≥ ε/2")


@claim(
    id="lemma-2.tolerance-chain",
    source=SOURCE,
    reading="C_i is 1/`inverse_total`, which covers every C_i ≥ 1, and μ0(A) is `share`·δ_i.",
    epsilon=SCALES,
    inverse_total=SCALES,
    share=rationals(0, 1),
    i=integers(1),
    instances=100,
)
def tolerance_chain(
    epsilon: Fraction, inverse_total: Fraction, share: Fraction, i: int
) -> Assertions:
    r"""If $\mu_0(A) \le \delta_i = \epsilon_i/(2^i C_i)$, then
    $\epsilon_i + C_i 2^i \mu_0(A) \le \epsilon_i + C_i 2^i \delta_i \le 2\epsilon_i$."""
    C = note("C_i", 1 / inverse_total)
    delta = note("δ_i", epsilon / (2**i * C))
    return (
        chain(epsilon + C * 2**i * share * delta)
        .le(epsilon + C * 2**i * delta, "μ0(A) ≤ δ_i")
        .le(2 * epsilon, "ε_i + C_i 2^i δ_i ≤ 2ε_i")
    )


RESULT = Result(
    "lemma-2",
    "A continuous envelope gives generalized smoothness",
    [
        statement,
        *(
            twin
            for printed in (overlap, half_mass, terminates)
            for twin in (
                printed,
                printed.repaired(
                    rule="repaired",
                    statement=printed.statement.replace("2^{j-i}", "2^{i-j}"),
                    mutants=PRINTED_RULE,
                ),
            )
        ),
        eq_2,
        sign_only,
        sign_only.repaired(
            rule="repaired",
            statement=r"After a run with weights $2^{i-j}$ that ends at step $n$, Eq. (2) holds "
            r"for $\mu^\epsilon = \frac{2}{\epsilon} \sum_{j \le n} 2^{n+1-j} \mu_j$.",
            epsilon=SCALES,
            instances=400,
            mutants=eq_2.mutants,
        ),
        mixture,
        geometric_sums,
        tolerance_chain,
    ],
    uses=["definition-6"],
    findings=[
        Finding(
            "The exponent in the greedy rule of Lemma 2 has the wrong sign",
            [
                "lemma-2.terminates",
                "lemma-2.overlap",
                "lemma-2.half-mass",
                "lemma-2.eq-2.sign-only",
            ],
            severity="typo",
            priority=1,
            cause="The weights 2^(j−i) fade, so a set can be picked again: when two point masses "
            "alternate at ε = 1, the right side stays below 2(1/4 + 1/16 + …) = 2/3.",
            repair="Use 2^(i−j), and after n steps take μ^ε = (2/ε) Σ_j 2^(n+1−j) μ_j. With the "
            "first change alone, Eq. (2) can fail.",
            consequence="The lemma stands.",
        )
    ],
    remarks=[
        "The contradiction with continuity writes ∩_{j≥i} B_j twice where ∪_{j≥i} B_j is meant.",
        "For z > δ_1 the proof writes 1 = ρ(μ0(A)), where it has defined ρ to be 2.",
    ],
    also_numbered="Lemma 8",
)
