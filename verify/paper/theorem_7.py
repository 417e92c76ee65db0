"""Theorem 7: the regret of R-Cover under generalized smoothness, on any labels."""

from collections.abc import Iterator
from fractions import Fraction

from constructions.exact.reals.functions import exp, log, power, sqrt
from constructions.learning.classes import HypothesisClass
from constructions.learning.covers import minimum_uniform_cover
from constructions.learning.dimensions import vc_dimension
from constructions.learning.game.exact_regret import worst_case_regret
from constructions.learning.game.minimax import minimax_regret
from constructions.learning.recursive_cover import ReconstructedRCover
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, Family
from constructions.measures.operations import binomial
from constructions.measures.space import Event
from constructions.smoothness.ladders import LADDERS
from constructions.smoothness.tolerance.bounds import smoothest_base
from verify import (
    Assertions,
    Result,
    boundary_case,
    claim,
    distributions,
    events,
    families,
    hypothesis_classes,
    integers,
    le,
    lesssim,
    note,
    rationals,
    require,
    sampled_from,
    sequences,
    step,
    unchecked,
)
from verify.claims.relations import Statement
from verify.paper.support.optimized_rates import cover_linear, cover_power
from verify.paper.support.regret_bounds import (
    ALONG_LADDERS,
    BASES,
    CLASSES,
    INFIMUM_READING,
    LARGE_BOUND_READING,
    BaseOf,
    Regret,
    deciding_scales,
    threshold_regret,
)
from verify.paper.support.truncated_sequences import (
    PATHWISE_READING,
    Bits,
    Points,
    bits_for,
    disagreements,
    loss,
    members,
    points_for,
    truncated,
)

SOURCE = "Appendix C, proof of Theorem 7"
BOUND = r"""R-Cover's regret is at most $C \ln^{3/2} T \cdot \inf_\epsilon
\{\sqrt{(\rho(\epsilon)/\epsilon) d T} \ln T + \rho(\epsilon) T \sqrt d\}$."""
READING = f"The adversary is U-constrained. {INFIMUM_READING} {LARGE_BOUND_READING}"
EVERY_LEARNER = "The regret is the minimax value, which bounds every learner's from below."
PATHWISE = {"source": SOURCE, "F": CLASSES, "x": points_for, "dummies": bits_for, "instances": 400}


def _bound(
    regret: Fraction, U: DistributionClass, mu0: Distribution, d: int, T: int
) -> Iterator[Statement]:
    boundary_case("T = 1", T == 1)
    for slope, rho in deciding_scales(U, mu0):
        bound = power(log(T), Fraction(3, 2)) * (sqrt(slope * d * T) * log(T) + rho * T * sqrt(d))
        yield lesssim(regret, bound, "regret ≤ C ln^(3/2)T · inf{…}", trivial=T)


def _reconstruction(F: HypothesisClass, U: DistributionClass, T: int) -> Fraction:
    return worst_case_regret(ReconstructedRCover(F, T), F, U, T)


@claim(
    id="theorem-7.statement",
    source="Section 4, Theorem 7",
    statement=rf"For well-behaved $\rho \le 1$ and any labels, {BOUND}",
    reading=f"{EVERY_LEARNER} {READING}",
    uses=["lemma-5.statement", "theorem-7.eq-8", "theorem-7.eq-9", "theorem-7.eq-10"],
    U=families(max_members=3),
    base=BASES,
    F=CLASSES,
    T=integers(1, search_to=6),
    instances=100,
    max_points=4,
)
def statement(
    U: Family, base: BaseOf, F: HypothesisClass, T: int, regret: Regret = minimax_regret
) -> Iterator[Statement]:
    yield from _bound(regret(F, U, T), U, base(U), note("d", vc_dimension(F)), T)


repaired = statement.repaired(
    regret=_reconstruction,
    T=integers(2, search_to=4),
    instances=24,
    max_points=3,
    statement=rf"For $T \ge 2$, well-behaved $\rho \le 1$ and any labels, {BOUND}",
    reading="The learner is our reconstruction of R-Cover, against its worst adversary, so the "
    f"constant is the reconstruction's. {READING}",
    mutants=[{"T": integers(1, search_to=4), "regret": minimax_regret}],
)


@claim(
    id="theorem-7.ladders",
    reading=f"{EVERY_LEARNER} So R-Cover needs at least this constant. {READING}",
    n=sampled_from([3, 5, 7]),
    T=sampled_from([4, 7, 10]),
    mutants=[{"T": sampled_from([1])}],
    **ALONG_LADDERS,
)
def ladders(ladder: str, n: int, T: int) -> Iterator[Statement]:
    """The bound of Theorem 7 for thresholds on $n$ points, along ladders of families."""
    U = LADDERS[ladder](n)
    yield from _bound(threshold_regret(ladder, n, T), U, smoothest_base(U), 1, T)


@claim(
    id="theorem-7.eq-8",
    source=f"{SOURCE}, Eq. (8)",
    reading="The points of the space are the experts. Each round has the event of those that err, "
    "and the learner's own loss. Any weights and any dummy rounds are allowed.",
    p=sequences(distributions(), max_length=4),
    erring=lambda p: sequences(events(), length=len(p)),
    own=lambda p: bits_for(p),
    dummies=lambda p: bits_for(p),
    instances=400,
)
def eq_8(
    p: tuple[Distribution, ...], erring: tuple[Event, ...], own: Bits, dummies: Bits
) -> Assertions:
    r"""$\Delta \le \bar\Delta + \sum_t 1[\tilde x_t = x_\emptyset]$, where $\Delta = \sum_t
    E_{r \sim p_t} (\ell_t(\hat y_t) - \ell_t(A_r(t)))^2$ and $\bar\Delta$ keeps the rounds with
    $\tilde x_t = x_t$."""
    terms = [
        sum(p_t[r] * (loss_t - (r in wrong)) ** 2 for r in p_t.space)
        for p_t, wrong, loss_t in zip(p, erring, own, strict=True)
    ]
    kept = sum(term for term, gone in zip(terms, dummies, strict=True) if not gone)
    return le(note("Δ", sum(terms)), note("Δ̄", kept) + sum(dummies), trivial=len(p))


@claim(
    id="theorem-7.eq-9",
    reading=f"{PATHWISE_READING} Λ̃ has the same anchor, f* and labels; R-Cover is not run again.",
    anchor=members,
    target=members,
    y=bits_for,
    **{**PATHWISE, "source": f"{SOURCE}, Eq. (9)"},
)
def eq_9(
    F: HypothesisClass, anchor: Event, target: Event, x: Points, y: Bits, dummies: Bits
) -> Assertions:
    r"""$\Lambda \le \tilde\Lambda + \sum_t 1[\tilde x_t = x_\emptyset]$, where $\Lambda$ is the
    excess loss of an epoch's anchor over $f^\star$ on $x$, and $\tilde\Lambda$ that on
    $\tilde x$."""
    tilde = truncated(x, dummies)
    excess = note("Λ", loss(anchor, x, y) - loss(target, x, y))
    on_tilde = note("Λ̃", loss(anchor, tilde, y) - loss(target, tilde, y))
    return le(excess, on_tilde + sum(dummies), trivial=len(x))


@claim(
    id="theorem-7.version-space",
    reading=f"{PATHWISE_READING} In the next round, x has the law μ and is replaced on A.",
    target=members,
    mu=distributions(),
    A=events(),
    mutants=[{"converse": True}],
    **PATHWISE,
)
def version_space(
    F: HypothesisClass,
    target: Event,
    x: Points,
    dummies: Bits,
    mu: Distribution,
    A: Event,
    converse: bool = False,
) -> Iterator[Statement]:
    r"""The functions that agree with $f^\star$ on $x_1, \ldots, x_t$ agree with it on
    $\tilde x_1, \ldots, \tilde x_t$. Hence $\bar\gamma(t) \le \tilde\gamma(t)$."""
    P, P_tilde = (
        note(name, HypothesisClass(f for f in F if disagreements(f, target, points) == 0))
        for name, points in (("P", x), ("P̃", truncated(x, dummies)))
    )
    inner, outer = (P_tilde, P) if converse else (P, P_tilde)
    yield step("P ⊆ P̃", inner <= outer)
    gamma_bar, gamma_tilde = (max(mu((f ^ target) - A) for f in G) for G in (P, P_tilde))
    yield le(gamma_bar, gamma_tilde, "γ̄ ≤ γ̃")


@claim(id="theorem-7.benchmark", reading=f"{PATHWISE_READING} F stands for G.", **PATHWISE)
def benchmark(F: HypothesisClass, x: Points, dummies: Bits) -> Assertions:
    r"""For a class $G$ of indicators, $\sup_g \sum_t g(x_t) \le \sum_t 1[\tilde x_t = x_\emptyset]
    + \sup_g \sum_t g(\tilde x_t)$."""

    def most_ones(points: Points) -> int:
        return max(sum(point in g for point in points) for g in F)

    return le(most_ones(x), sum(dummies) + most_ones(truncated(x, dummies)), trivial=len(x))


@claim(
    id="theorem-7.roots",
    source=SOURCE,
    reading="Scaling a and b scales both sides alike, so a, b ≤ 100 loses nothing.",
    a=rationals(0, 100),
    b=rationals(0, 100),
    k=integers(0),
    instances=300,
)
def roots(a: Fraction, b: Fraction, k: int) -> Iterator[Statement]:
    r"""$\sqrt{a + b} \le \sqrt a + \sqrt b$ for $a, b \ge 0$, and $\sqrt k \le k$ for integers
    $k \ge 0$."""
    yield le(sqrt(a + b), sqrt(a) + sqrt(b), "√(a + b) ≤ √a + √b")
    yield le(sqrt(k), k, "√k ≤ k")


@claim(
    id="theorem-7.eq-10",
    source=f"{SOURCE}, Eq. (10)",
    reading="The count is Binomial(T, ρ(ε)), which dominates every adaptive one. The hardest δ are "
    "those where the bound is just below an integer k, so each such limit is compared.",
    uses=["theorem-13.statement"],
    T=integers(1, search_to=60),
    rho=rationals(0, "1/2"),
    k=lambda T, rho: integers(2 * rho * T // 1 + 1, T),
    instances=300,
    mutants=[{"weight": Fraction(1, 4)}],
)
def eq_10(T: int, rho: Fraction, k: int, weight: Fraction = Fraction(2)) -> Assertions:
    r"""If each round is a dummy with conditional probability at most $\rho(\epsilon)$, then with
    probability at least $1 - \delta$ there are at most $2\rho(\epsilon) T + 2 \ln(1/\delta)$."""
    delta = note("δ", exp((2 * rho * T - k) / weight))
    return le(binomial(T, rho)(range(k, T + 1)), delta, "P(k dummies or more) ≤ δ", trivial=1)


@claim(
    id="theorem-7.cover-size",
    source=SOURCE,
    reading="H is a smallest cover. On X, an α-cover under μ̃0 is a 2α-cover under μ0.",
    F=hypothesis_classes(min_functions=2, max_functions=16),
    mu0=distributions(),
    alpha=rationals(0, "1/2", open_low=True),
    instances=150,
    mutants=[{"factor": Fraction(1, 8)}],
)
def cover_size(
    F: HypothesisClass, mu0: Distribution, alpha: Fraction, factor: Fraction = Fraction(2)
) -> Assertions:
    r"""$F$ has an $\alpha$-cover $H$ under $\tilde\mu_0$ with $\ln|H| \le 2d \ln(e^2/\alpha)$."""
    H, d = note("H", minimum_uniform_cover(F, mu0, 2 * alpha)), note("d", vc_dimension(F))
    require("one function is not enough", len(H) > 1)
    return le(log(len(H)), factor * d * (2 - log(alpha)))


cited_bounds = unchecked(
    "theorem-7.cited-bounds",
    r"R-Cover's regret decomposition holds, and so do its bounds on $\bar\Delta$ and "
    r"$\tilde\Gamma$.",
    "They are taken from the paper on R-Cover, whose text was not examined.",
    source=SOURCE,
)

RESULT = Result(
    "theorem-7",
    "R-Cover on any labels",
    [
        statement,
        repaired,
        ladders,
        eq_8,
        eq_9,
        version_space,
        roots,
        eq_10,
        cover_size,
        benchmark,
        cited_bounds,
        cover_linear,
        cover_power,
    ],
    uses=["lemma-5", "theorem-13"],
    remarks=[
        "“For any adaptive adversary” should say U-constrained, as Theorem 6 does. The infimum "
        "should be over ε ∈ (0, 1].",
    ],
    also_numbered="Theorem 14",
)
