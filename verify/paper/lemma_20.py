"""Lemma 20: the size of a uniform cover under generalized smoothness."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

from constructions import (
    Distribution,
    Event,
    Family,
    HypothesisClass,
    diracs,
    if_else,
    log,
    maximum,
    minimum_uniform_cover,
    singletons,
    thresholds,
    uniform,
    vc_dimension,
)
from verify import (
    Assertions,
    Finding,
    Result,
    Unbounded,
    chain,
    claim,
    distributions,
    events,
    hypothesis_classes,
    lesssim,
    note,
    require,
)
from verify.paper.support.private_samples import (
    INVERSE_READING,
    SCALES,
    TOLERANCES,
    ToleranceOf,
    best_linear_tolerance,
    families_over,
    two_constants,
)

SETTING: dict[str, Any] = {
    "source": "Appendix F.2, Lemma 20",
    "F": hypothesis_classes(min_functions=2),
    "U": families_over,
    "mu0": distributions(),
    "rho": TOLERANCES,
    "epsilon": SCALES,
    "instances": 200,
}


def _small_scales(points: int) -> Unbounded:
    """At ε = 1/L both constants are needed, and log 2 ≤ log(C/L) asks for C ≥ 2L."""
    return Unbounded(
        lambda L: {**two_constants(points), "epsilon": Fraction(1, L)}, lambda L: 2 * L, start=2
    )


# The n singletons themselves, at ε = ρ⁻¹(ε) = 1, need C ≥ n.
_NO_COVER_IS_TAKEN = Unbounded(
    lambda n: {**two_constants(n), "F": singletons(n), "epsilon": Fraction(1)}, lambda n: n, start=2
)


def thresholds_under_point_masses(n: int) -> dict[str, Any]:
    """A cover needs all n + 1 thresholds, and ρ(z) = nz. So the repair is tight, at a fixed ε."""
    U, rho = Family(diracs(n)), best_linear_tolerance
    return {"F": thresholds(n), "U": U, "mu0": uniform(n), "rho": rho, "epsilon": Fraction(1, 2)}


@claim(
    id="lemma-20.statement",
    reading=f"{INVERSE_READING} F_ε is a smallest cover, by Definition 7 as it is worded.",
    uses=["lemma-20.base-cover"],
    unbounded=[_small_scales(1), _small_scales(2)],
    max_points=5,
    **SETTING,
)
def statement(
    F: HypothesisClass, U: Family, mu0: Distribution, rho: ToleranceOf, epsilon: Fraction
) -> Assertions:
    r"""If $U$ is $(\mu_0, \rho)$-generalized smooth and $F$ has VC dimension $d$, then some
    $\epsilon$-uniform cover has $\log|F_\epsilon| \le d \log(C \cdot \rho^{-1}(\epsilon))$, for a
    universal $C$."""
    inverse, d = note("ρ⁻¹(ε)", rho(U, mu0).inverse(epsilon)), note("d", vc_dimension(F))
    cover = note("a smallest cover is", minimum_uniform_cover(F, U, epsilon, per_member=True))
    return lesssim(log(len(cover)), lambda C: d * log(C * inverse), "log|F_ε| ≤ d log(C·ρ⁻¹(ε))")


@claim(
    id="lemma-20.statement.repaired",
    repairs="lemma-20.statement",
    reading=f"{INVERSE_READING} F_ε is a smallest cover in which one f̂ serves every μ. That is "
    "what the proof builds, and more than Definition 7 asks.",
    uses=["lemma-20.base-cover"],
    examples=[thresholds_under_point_masses(n) for n in (4, 8, 16, 32)],
    growth=["rho"],
    mutants=[{"cover_of": lambda F, U, epsilon: F, "unbounded": _NO_COVER_IS_TAKEN}],
    **SETTING,
)
def repaired(
    F: HypothesisClass,
    U: Family,
    mu0: Distribution,
    rho: ToleranceOf,
    epsilon: Fraction,
    cover_of: Callable[..., HypothesisClass] = minimum_uniform_cover,
) -> Assertions:
    r"""If $U$ is $(\mu_0, \rho)$-generalized smooth and $F$ has VC dimension $d$, then some
    $\epsilon$-uniform cover has $\log|F_\epsilon| \le d \log(C / \rho^{-1}(\epsilon))$."""
    inverse, d = note("ρ⁻¹(ε)", rho(U, mu0).inverse(epsilon)), note("d", vc_dimension(F))
    cover = note("a smallest cover is", cover_of(F, U, epsilon))
    return lesssim(log(len(cover)), lambda C: d * log(C / inverse), "log|F_ε| ≤ d log(C/ρ⁻¹(ε))")


@claim(
    id="lemma-20.base-cover",
    source="Appendix F.2, proof of Lemma 20",
    reading="ρ is the least tolerance function of μ. `differ` is the set where f and f′ differ.",
    mu=distributions(),
    mu0=distributions(),
    differ=events(),
    scale=SCALES,
    instances=200,
    proof_effort=Fraction(1, 2),
)
def base_cover(mu: Distribution, mu0: Distribution, differ: Event, scale: Fraction) -> Assertions:
    r"""If $\mu_0(f \ne f') \le \epsilon'$, then
    $\mu(f \ne f') \le \rho(\mu_0(f \ne f')) \le \rho(\epsilon')$."""

    def rho(z: Fraction) -> Fraction:
        return maximum(if_else(mu0(A) <= z, mu(A), Fraction(0)) for A in mu.space.events())

    require("μ0(f ≠ f′) ≤ ε′", mu0(differ) <= scale)
    return (
        chain(mu(differ))
        .le(rho(mu0(differ)), "generalized smoothness", trivial=1)
        .le(rho(scale), "ρ is non-decreasing", trivial=1)
    )


RESULT = Result(
    "lemma-20",
    "Uniform covers under generalized smoothness",
    [statement, repaired, base_cover],
    findings=[
        Finding(
            "Lemma 20 and Theorem 12 write ρ⁻¹(ε) for its reciprocal",
            ["lemma-20.statement", "theorem-12.statement"],
            severity="typo",
            stakes="local",
            priority=70,
            quote=r"$\log|\mathcal{F}_\epsilon| \le d \log(C \cdot \rho^{-1}(\epsilon))$ for some "
            r"universal constant $C > 0$",
            witness={
                "lemma-20.statement": "Take one point, the two constant functions, ρ(z) = z and "
                "ε = <<epsilon>>. A cover needs both functions, so C ≥ <<needed>>, for every "
                "L ≥ 2.<<?F = {∅, {0}}>>",
                "theorem-12.statement": "On one point, with the two constant functions, ρ(z) = z, "
                "ε = <<epsilon>>, α = <<alpha>> and δ = e^(−<<L>>), the bound of Theorem 12 is "
                "negative.<<?F = {∅, {0}}>><<?rho = z/σ, for the best σ>>",
            },
            cause="ρ⁻¹(ε) shrinks with ε, so the logarithm turns negative, whatever C is.",
            repair="Write log(C/ρ⁻¹(ε)) in both places, as the classical covering bound gives.",
            consequence="The proof of Lemma 20 needs no change.",
        )
    ],
    remarks=[
        "ρ⁻¹ is never defined, and ρ need not be invertible. The proof needs a scale ε′ > 0 with "
        "ρ(ε′) ≤ ε."
    ],
    also_numbered="Lemma 30",
)
