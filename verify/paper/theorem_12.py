"""Theorem 12: private learning under generalized smoothness."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from constructions.exact.logic import maximum
from constructions.exact.reals.functions import exp, log
from constructions.learning.classes import HypothesisClass
from constructions.learning.covers import greedy_packing, minimum_uniform_cover
from constructions.learning.dimensions import vc_dimension
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Event
from constructions.privacy.accuracy import failure_probability, labelled, risk
from constructions.privacy.audits import audit_pure_privacy
from constructions.privacy.exponential import exponential_learner
from constructions.privacy.group_privacy import (
    are_conflicting,
    group_privacy_ratio,
    private_sample_lower_bound,
)
from verify import (
    Assertions,
    Finding,
    Result,
    Unbounded,
    claim,
    distributions,
    events,
    functions,
    ge,
    hypothesis_classes,
    integers,
    le,
    lesssim,
    note,
    rationals,
    require,
)
from verify.claims.domains.containers import Function
from verify.paper.support.private_samples import (
    BASES,
    INVERSE_READING,
    LOWER_BOUND_READING,
    OPEN_UNIT,
    PRIVACY_LEVELS,
    TOLERANCES,
    UPPER_BOUND_READING,
    Samples,
    ToleranceOf,
    every_learner_needs,
    exponential_mechanism_needs,
    families_over,
    noisily_labelled,
    symbolic_log,
    two_constants,
)


def _high_confidence(points: int, sign: int) -> Unbounded:
    """At ε = 1/4, α = 1/L and δ = e^(−L), m is at least L(L − 1); the bound is linear in L."""
    return Unbounded(
        lambda L: {
            **two_constants(points),
            "epsilon": Fraction(1, 4),
            "alpha": Fraction(1, L),
            "L": L,
        },
        lambda L: L * (L - 1) / (16 * (symbolic_log(4) + L) - sign * 4 * L * symbolic_log(4)),
        start=2,
    )


def _mechanism_over_a_cover_needs(
    F: HypothesisClass, U: Family, epsilon: Fraction, alpha: Fraction, delta: Any
) -> Any:
    cover = note(
        "an (ε/2)-uniform cover", minimum_uniform_cover(F, U, epsilon / 2, per_member=True)
    )
    return exponential_mechanism_needs(cover, U, epsilon / 2, alpha, delta)


@claim(
    id="theorem-12.statement",
    source="Section 6, Theorem 12",
    reading=f"{INVERSE_READING} {LOWER_BOUND_READING}",
    uses=["lemma-20.statement", "theorem-21.statement", "theorem-12.two-epsilon"],
    F=hypothesis_classes(min_functions=2),
    U=families_over,
    mu0=distributions(),
    rho=TOLERANCES,
    epsilon=OPEN_UNIT,
    alpha=PRIVACY_LEVELS,
    L=integers(1),
    growth=["L"],
    unbounded=[_high_confidence(points, sign=1) for points in (1, 2)],
    instances=64,
    max_points=4,
)
def statement(
    F: HypothesisClass,
    U: Family,
    mu0: Distribution,
    rho: ToleranceOf,
    epsilon: Fraction,
    alpha: Fraction,
    L: int,
    samples: Samples = every_learner_needs,
    sign: int = 1,
    completed: bool = False,
) -> Assertions:
    r"""If $U$ is $(\mu_0, \rho)$-generalized smooth, $F$ has VC dimension $d \ge 1$ and
    $\epsilon, \delta, \alpha \in (0, 1)$, then some $(\alpha, 0)$-private learner is
    $(\epsilon, \delta)$-accurate with $m \lesssim \frac{d \log(1/\epsilon) + \log(1/\delta)}
    {\epsilon^2} + \frac{d \log(\rho^{-1}(\epsilon))}{\alpha \epsilon}$."""
    inverse = rho(U, mu0).inverse
    d, delta = note("d", vc_dimension(F)), note("δ", exp(-L))
    require("d ≥ 1", d >= 1)
    m = samples(F, U, epsilon, alpha, delta)
    if completed:
        for_privacy = d * log(2 / note("ρ⁻¹(ε/2)", inverse(epsilon / 2))) + L
    else:
        for_privacy = d * sign * log(note("ρ⁻¹(ε)", inverse(epsilon)))
    bound = (d * log(1 / epsilon) + L) / epsilon**2 + for_privacy / (alpha * epsilon)
    return lesssim(m, bound, "m ≲ the bound")


sign_only = statement.variant(
    id="theorem-12.sign-only",
    ours=True,
    sign=-1,
    statement=r"""Theorem 12 with $\log(1/\rho^{-1}(\epsilon))$ in place of
    $\log(\rho^{-1}(\epsilon))$, and no other change.""",
    unbounded=[_high_confidence(points, sign=-1) for points in (1, 2)],
)

_REPAIR: dict[str, Any] = {
    "samples": _mechanism_over_a_cover_needs,
    "completed": True,
    "instances": 200,
    "reading": f"{INVERSE_READING} {UPPER_BOUND_READING}",
    "statement": r"""The exponential mechanism over an $(\epsilon/2)$-uniform cover is
    $(\epsilon, \delta)$-accurate with $m \lesssim \frac{d \log(1/\epsilon) + \log(1/\delta)}
    {\epsilon^2} + \frac{d \log(2/\rho^{-1}(\epsilon/2)) + \log(1/\delta)}{\alpha \epsilon}$.""",
    "uses": ["lemma-20.statement.repaired", "theorem-21.statement.repaired"],
    "mutants": [{"completed": False, "sign": 1, "samples": every_learner_needs, "instances": 32}],
}


@claim(
    id="theorem-12.privacy",
    source="Appendix F.2",
    reading="The mechanism's weights are r^(−mistakes) for a rational r, so e^α = r². It is "
    "audited over any class, as any class can be a cover.",
    cover=hypothesis_classes(min_functions=2, max_functions=3),
    m=integers(1, 4),
    r=BASES,
    instances=150,
    max_points=3,
    mutants=[{"sensitivity": 1}],
)
def privacy(cover: HypothesisClass, m: int, r: Fraction, sensitivity: int = 2) -> Assertions:
    r"""The exponential mechanism over a uniform cover is $(\alpha, 0)$-private."""
    audit = audit_pure_privacy(exponential_learner(cover, m, r))
    note("the worst S, S′ and event", (audit.first, audit.second, audit.event))
    return le(audit.ratio, r**sensitivity, "P(A(S) ∈ E) / P(A(S′) ∈ E) ≤ e^α")


@claim(
    id="theorem-12.two-epsilon",
    source="Appendix F.2, last sentence",
    reading="The learner is the exponential mechanism, and δ is its exact failure probability "
    "for the cover. F_ε is a maximal packing under the marginal of D, so it covers under that "
    "marginal, which is all that Definition 7 gives as it is worded.",
    F=hypothesis_classes(min_functions=2),
    mu=distributions(),
    chance_of_one=functions(rationals(0, 1)),
    epsilon=rationals(0, "1/2"),
    m=integers(1, 3),
    r=BASES,
    instances=200,
    max_points=4,
    mutants=[{"factor": 1}],
)
def two_epsilon(
    F: HypothesisClass,
    mu: Distribution,
    chance_of_one: Function[Fraction],
    epsilon: Fraction,
    m: int,
    r: Fraction,
    factor: int = 2,
) -> Iterator[Assertions]:
    r"""A learner that is $(\epsilon, \delta)$-accurate for an $\epsilon$-uniform cover $F_\epsilon$
    is $(2\epsilon, \delta)$-accurate for $F$."""
    D = labelled(mu, chance_of_one)
    F_epsilon = note("F_ε", greedy_packing(F, mu, epsilon))
    require("F_ε is smaller than F", len(F_epsilon) < len(F))
    best, best_in_cover = (min(risk(f, D) for f in each) for each in (F, F_epsilon))
    yield le(best_in_cover, best + epsilon, "the cover loses at most ε", trivial=1)
    learner = exponential_learner(F_epsilon, m, r)
    delta = note("δ", failure_probability(learner, F_epsilon, D, epsilon))
    yield le(failure_probability(learner, F, D, factor * epsilon), delta, "accuracy", trivial=1)


@claim(
    id="theorem-12.group-privacy",
    ours=True,
    source="Not in the paper: the lower bound that the refutations of Theorems 12 and 21 use",
    reading="The argument covers every learner. It is tested on the exponential mechanism, at its "
    "exact e^α and δ, with the labels of two functions each flipped with probability `noise`.",
    f=events(),
    g=events(),
    mu=distributions(),
    noise=rationals(0, "1/4"),
    epsilon=rationals(0, "1/4"),
    m=integers(1, 6),
    r=BASES,
    instances=120,
    max_points=3,
    mutants=[{"entries": lambda m: 1}],
)
def group_privacy(
    f: Event,
    g: Event,
    mu: Distribution,
    noise: Fraction,
    epsilon: Fraction,
    m: int,
    r: Fraction,
    entries: Callable[[int], int] = lambda m: m,
) -> Iterator[Assertions]:
    r"""If no function has excess risk at most $\epsilon$ under both of two laws that are $\tau$
    apart, an $(\alpha, 0)$-private learner that is $(\epsilon, \delta)$-accurate on both has
    $(1 + \tau(e^\alpha - 1))^m \ge (1 - \delta)/\delta$."""
    H = HypothesisClass([f, g])
    first, second = (noisily_labelled(mu, each, noise) for each in (f, g))
    conflict = are_conflicting(H, first, second, epsilon)
    require("no output serves both laws", conflict)
    learner = exponential_learner(H, m, r)
    ratio = note("e^α", audit_pure_privacy(learner).ratio)
    delta = note("δ", maximum(failure_probability(learner, H, D, epsilon) for D in (first, second)))
    factor = group_privacy_ratio(first, second, entries(m), ratio)
    yield ge(factor * delta, 1 - delta, "the odds of success", trivial=Fraction(1, 2))
    if conflict:
        bound = private_sample_lower_bound(H, first, second, epsilon, log(ratio), delta)
        yield ge(m, bound.samples, "the bound on m", trivial=0)


RESULT = Result(
    "theorem-12",
    "Private learnability under generalized smoothness",
    [
        statement,
        statement.repaired(**_REPAIR),
        sign_only,
        sign_only.repaired(**_REPAIR),
        privacy,
        two_epsilon,
        group_privacy,
    ],
    uses=["lemma-20", "theorem-21"],
    findings=[
        Finding(
            "The private sample sizes of Theorems 12 and 21 lack a term log(1/δ)/(αε)",
            ["theorem-21.statement", "theorem-12.sign-only"],
            severity="statement",
            priority=3,
            cause="Privacy between the two labellings forces e^(αm) ≥ (1 − δ)/δ, so m grows like "
            "L², and either bound at most like L.",
            repair="Add log(1/δ)/(αε) to both; in Theorem 12, also cover at scale ε/2.",
            consequence="It matters only for small δ and α < ε. Learnability is unaffected.",
        )
    ],
    remarks=[
        "The proof ends with accuracy 2ε where the statement has ε. Halving ε changes ρ⁻¹(ε) to "
        "ρ⁻¹(ε/2), which for a general ρ is more than a constant factor in the bound."
    ],
    also_numbered="Theorem 21",
)
