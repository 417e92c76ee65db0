"""Lemma 20: the size of a uniform cover under generalized smoothness."""

from fractions import Fraction

from constructions.exact.reals.functions import log
from constructions.learning.classes import HypothesisClass
from constructions.learning.covers import minimum_uniform_cover
from constructions.learning.dimensions import vc_dimension
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from verify import (
    Assertions,
    Finding,
    Result,
    Unbounded,
    claim,
    distributions,
    hypothesis_classes,
    lesssim,
    note,
)
from verify.paper.support.private_samples import (
    INVERSE_READING,
    SCALES,
    TOLERANCES,
    ToleranceOf,
    families_over,
    two_constants,
)


def _small_scales(points: int) -> Unbounded:
    """At ε = 1/L both constants are needed, and log 2 ≤ log(C/L) asks for C ≥ 2L."""
    return Unbounded(
        lambda L: {**two_constants(points), "epsilon": Fraction(1, L)}, lambda L: 2 * L, start=2
    )


_FAMILIES = (_small_scales(1), _small_scales(2))


@claim(
    id="lemma-20.statement",
    source="Appendix F.2, Lemma 20",
    reading=f"{INVERSE_READING} F_ε is a smallest cover, by Definition 7 as it is worded.",
    F=hypothesis_classes(min_functions=2),
    U=families_over,
    mu0=distributions(),
    rho=TOLERANCES,
    epsilon=SCALES,
    growth=["rho"],
    unbounded=_FAMILIES,
    instances=200,
    max_points=5,
)
def statement(
    F: HypothesisClass,
    U: Family,
    mu0: Distribution,
    rho: ToleranceOf,
    epsilon: Fraction,
    power: int = 1,
) -> Assertions:
    r"""If $U$ is $(\mu_0, \rho)$-generalized smooth and $F$ has VC dimension $d$, then some
    $\epsilon$-uniform cover has $\log|F_\epsilon| \le d \log(C \cdot \rho^{-1}(\epsilon))$, for a
    universal $C$."""
    z = note("ρ⁻¹(ε)", rho(U, mu0).inverse(epsilon))
    d = note("d", vc_dimension(F))
    cover = note("a smallest cover is", minimum_uniform_cover(F, U, epsilon, per_member=True))
    name = "log|F_ε| ≤ d log(C·ρ⁻¹(ε))" if power == 1 else "log|F_ε| ≤ d log(C/ρ⁻¹(ε))"
    return lesssim(log(len(cover)), lambda C: d * log(C * z**power), name)


repaired = statement.repaired(
    power=-1,
    statement=r"""If $U$ is $(\mu_0, \rho)$-generalized smooth and $F$ has VC dimension $d$, then
    some $\epsilon$-uniform cover has $\log|F_\epsilon| \le d \log(C / \rho^{-1}(\epsilon))$.""",
    mutants=[{"power": 1, "unbounded": _FAMILIES}],
)

RESULT = Result(
    "lemma-20",
    "Uniform covers under generalized smoothness",
    [statement, repaired],
    findings=[
        Finding(
            "Lemma 20 and Theorem 12 write ρ⁻¹(ε) for its reciprocal",
            ["lemma-20.statement", "theorem-12.statement"],
            severity="typo",
            priority=2,
            cause="ρ⁻¹(ε) shrinks with ε, so the logarithm turns negative, whatever C is. So can "
            "the bound of Theorem 12.",
            repair="Write log(C/ρ⁻¹(ε)) in both places, as the quoted covering bound gives.",
            consequence="The proof of Lemma 20 needs no change.",
        )
    ],
    remarks=[
        "ρ⁻¹ is never defined, and ρ need not be invertible. The proof needs a scale ε′ > 0 with "
        "ρ(ε′) ≤ ε. Where ρ jumps, the supremum of such scales may not be one; half of it is, at "
        "the cost of doubling C.",
    ],
    also_numbered="Lemma 30",
)
