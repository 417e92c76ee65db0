"""Theorem 12: private learning under generalized smoothness."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from constructions import (
    Distribution,
    Family,
    HypothesisClass,
    exp,
    exponential_learner,
    log,
    minimum_uniform_cover,
    vc_dimension,
)
from verify import (
    Assertions,
    Finding,
    Result,
    Unbounded,
    claim,
    distributions,
    hypothesis_classes,
    integers,
    lesssim,
    note,
    require,
)
from verify.paper import theorem_12_steps as steps
from verify.paper.support import private_runs as runs
from verify.paper.support.private_samples import (
    INVERSE_READING,
    LOWER_BOUND_READING,
    OPEN_UNIT,
    TOLERANCES,
    ToleranceOf,
    every_learner_needs,
    families_over,
    high_confidence,
    symbolic_log,
    two_constants,
)

SETTING: dict[str, Any] = {
    "source": "Section 6, Theorem 12",
    "F": hypothesis_classes(min_functions=2),
    "U": families_over,
    "mu0": distributions(),
    "rho": TOLERANCES,
    "epsilon": OPEN_UNIT,
    "alpha": OPEN_UNIT,
    "L": integers(1),
}


def _high_confidence(points: int, scale: Fraction) -> Unbounded:
    """m is at least L(L − 1), while a bound with the factor log(`scale`) is linear in L."""
    return Unbounded(
        lambda L: {**two_constants(points), **high_confidence(L)},
        lambda L: L * (L - 1) / (16 * (symbolic_log(4) + L) + 4 * L * symbolic_log(scale)),
        start=2,
    )


def _dimension(F: HypothesisClass) -> int:
    d = note("d", vc_dimension(F))
    require("d ≥ 1", d >= 1)
    return d


@claim(
    id="theorem-12.statement",
    reading=f"{INVERSE_READING} {LOWER_BOUND_READING}",
    uses=["lemma-20.statement", "theorem-21.statement", "theorem-12.two-epsilon"],
    unbounded=[_high_confidence(points, Fraction(1, 4)) for points in (1, 2)],
    instances=100,
    max_points=4,
    **SETTING,
)
def statement(
    F: HypothesisClass,
    U: Family,
    mu0: Distribution,
    rho: ToleranceOf,
    epsilon: Fraction,
    alpha: Fraction,
    L: int,
) -> Assertions:
    r"""If $U$ is $(\mu_0, \rho)$-generalized smooth, $F$ has VC dimension $d \ge 1$ and
    $\epsilon, \delta, \alpha \in (0, 1)$, then some $(\alpha, 0)$-private learner is
    $(\epsilon, \delta)$-accurate with $m \lesssim \frac{d \log(1/\epsilon) + \log(1/\delta)}
    {\epsilon^2} + \frac{d \log(\rho^{-1}(\epsilon))}{\alpha \epsilon}$."""
    d, delta = _dimension(F), note("δ", exp(-L))
    m = every_learner_needs(F, U, epsilon, alpha, delta)
    inverse = note("ρ⁻¹(ε)", rho(U, mu0).inverse(epsilon))
    for_accuracy = (d * log(1 / epsilon) + log(1 / delta)) / epsilon**2
    return lesssim(m, for_accuracy + d * log(inverse) / (alpha * epsilon), "m ≲ the bound")


@claim(
    id="theorem-12.sign-only",
    ours=True,
    role="statement",
    reading=f"{INVERSE_READING} {LOWER_BOUND_READING}",
    unbounded=[_high_confidence(points, Fraction(4)) for points in (1, 2)],
    instances=100,
    max_points=4,
    **SETTING,
)
def sign_only(
    F: HypothesisClass,
    U: Family,
    mu0: Distribution,
    rho: ToleranceOf,
    epsilon: Fraction,
    alpha: Fraction,
    L: int,
) -> Assertions:
    r"""Theorem 12 with $\log(1/\rho^{-1}(\epsilon))$ in place of $\log(\rho^{-1}(\epsilon))$, and
    no other change."""
    d, delta = _dimension(F), note("δ", exp(-L))
    m = every_learner_needs(F, U, epsilon, alpha, delta)
    inverse = note("ρ⁻¹(ε)", rho(U, mu0).inverse(epsilon))
    for_accuracy = (d * log(1 / epsilon) + log(1 / delta)) / epsilon**2
    return lesssim(m, for_accuracy + d * log(1 / inverse) / (alpha * epsilon), "m ≲ the bound")


@claim(
    id="theorem-12.statement.repaired",
    repairs="theorem-12.statement",
    reading=f"{INVERSE_READING} {runs.RUN_READING}",
    uses=["lemma-20.statement.repaired", "theorem-21.statement.repaired"],
    examples=[{**two_constants(1), **high_confidence(L)} for L in (2, 4, 8, 16, 32)],
    instances=150,
    max_points=4,
    mutants=[{"learner": runs.with_few_examples}],
    **SETTING,
)
def repaired(
    F: HypothesisClass,
    U: Family,
    mu0: Distribution,
    rho: ToleranceOf,
    epsilon: Fraction,
    alpha: Fraction,
    L: int,
    learner: runs.Learner = exponential_learner,
) -> Iterator[Assertions]:
    r"""The exponential mechanism over an $(\epsilon/2)$-uniform cover is
    $(\epsilon, \delta)$-accurate with $m \lesssim \frac{d \log(1/\epsilon) + \log(1/\delta)}
    {\epsilon^2} + \frac{d \log(2/\rho^{-1}(\epsilon/2)) + \log(1/\delta)}{\alpha \epsilon}$."""
    d, inverse = _dimension(F), note("ρ⁻¹(ε/2)", rho(U, mu0).inverse(epsilon / 2))
    H = note("the cover", minimum_uniform_cover(F, U, epsilon / 2))
    for_accuracy = (d * log(1 / epsilon) + L) / epsilon**2
    bound = for_accuracy + (d * log(2 / inverse) + L) / (alpha * epsilon)
    return runs.learns_within(bound, H, F, U, epsilon=epsilon, alpha=alpha, L=L, learner=learner)


RESULT = Result(
    "theorem-12",
    "Private learnability under generalized smoothness",
    [
        statement,
        repaired,
        sign_only,
        repaired.variant(
            id="theorem-12.sign-only.repaired",
            repairs="theorem-12.sign-only",
            ours=True,
            instances=100,
        ),
        *steps.CLAIMS,
    ],
    uses=["lemma-20", "theorem-21"],
    findings=[
        Finding(
            "The sample size in Theorem 12 lacks a term log(1/δ)/(αε)",
            ["theorem-12.statement", "theorem-12.sign-only", "theorem-21.statement"],
            severity="statement",
            stakes="result",
            priority=80,
            quote=r"there exists an $(\alpha, 0)$-differentially private algorithm … with sample "
            r"complexity $m \lesssim \frac{d \log(1/\epsilon) + \log(1/\delta)}{\epsilon^2} + "
            r"\frac{d \log(\rho^{-1}(\epsilon))}{\alpha \epsilon}$",
            witness={
                "theorem-12.statement": "As printed the bound can be negative, by a slip that it "
                "takes from Lemma 20. The separate finding on that has a witness, with "
                "ε = <<epsilon>>.",
                "theorem-12.sign-only": "With log(1/ρ⁻¹(ε)) as the last logarithm, take one point, "
                "the two constant functions, ρ(z) = z, ε = <<epsilon>>, α = <<alpha>> and "
                "δ = e^(−L). Then m ≥ L(L − 1), while the bound is O(L).<<?F = {∅, {0}}>>",
                "theorem-21.statement": "The same term is missing here, if the learner is read as "
                "(α, 0)-private, as the next sentence uses it. Again take ε = <<epsilon>>, "
                "α = <<alpha>> and δ = e^(−L).",
            },
            cause="The term is missing even once that slip is corrected. "
            "On one point, the all-0 and all-1 samples differ in m entries. So group privacy "
            "forces e^(αm) ≥ (1 − δ)/δ, and m must grow like log(1/δ)/α.",
            repair="Add log(1/δ)/(αε), and cover at scale ε/2, as the proof ends with accuracy 2ε: "
            r"$m \lesssim \frac{d \log(1/\epsilon) + \log(1/\delta)}{\epsilon^2} + "
            r"\frac{d \log(2/\rho^{-1}(\epsilon/2)) + \log(1/\delta)}{\alpha \epsilon}$.",
            consequence="The term matters only for α < ε and small δ. Learnability is unaffected.",
            limits="With ε fixed, this family shows only that log(1/δ)/α is needed. The factor 1/ε "
            "comes from labellings that differ on mass 3ε, by a written argument whose algebra is "
            "proved. Nothing is shown for (α, β)-privacy with β > 0, which Theorem 21 prints. The "
            "repair was run on classes of at most 8 functions, too few to test its factor d.",
        )
    ],
    also_numbered="Theorem 21",
)
