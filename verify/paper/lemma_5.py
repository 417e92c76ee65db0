"""Lemma 5: a generalized smooth process couples with a smooth one, up to a few dummy points."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any

from constructions.exact.logic import exists, for_all
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.processes import AdaptiveProcess
from constructions.smoothness.couplings import density_coupling, density_truncation
from constructions.smoothness.tolerance.bounds import (
    concave_majorant,
    piecewise_linear_tolerance,
    smoothness_violation,
    step_tolerance,
)
from constructions.smoothness.tolerance.functions import Corner, PiecewiseTolerance
from verify import (
    Assertions,
    Finding,
    Result,
    adaptive_processes,
    boundary_case,
    chain,
    claim,
    distributions,
    eq,
    families,
    le,
    note,
    rationals,
    require,
    sampled_from,
    sequences,
    step,
)
from verify.claims.relations import Statement
from verify.paper.support.coupled_rounds import (
    ALL_ROUNDS,
    ONE_ROUND,
    SCALES,
    density_at_most,
    smooth_with_few_dummies,
)

PROOF = "Appendix C, proof of Lemma 5"
SMOOTH = "generalized smooth with a well-behaved ρ"
RHO_AS_A_NUMBER = (
    "ρ enters only through the number ρ(ε). A well-behaved ρ lies below ρ(ε)·max(1, z/ε), so the "
    "premise is μ(A) ≤ ρ(ε)·max(1, μ0(A)/ε) for every A, which every instance of the lemma meets. "
    "ρ(ε) ranges up to 3/2."
)
TOLERATED = rationals(0, Fraction(3, 2), open_low=True)


def _tolerates(
    members: Iterable[Distribution], mu0: Distribution, epsilon: Fraction, rho_epsilon: Fraction
) -> bool:
    eta = rho_epsilon / epsilon
    return for_all(
        exists((mu(A) <= rho_epsilon, mu(A) <= eta * mu0(A)))
        for mu in members
        for A in mu0.space.events()
    )


def _evenly_spaced(rises: Sequence[Fraction]) -> list[Corner]:
    """The corners of a function that climbs by these amounts over equal parts of [0, 1]."""
    return [(Fraction(k, len(rises)), y) for k, y in enumerate(accumulate(rises), 1)]


@claim(
    id="lemma-5.statement",
    source="Section 4, Lemma 5",
    reading=f"{ALL_ROUNDS} {RHO_AS_A_NUMBER}",
    uses=["lemma-5.density", "lemma-5.dummy"],
    mu0=distributions(),
    U=families(max_members=3),
    epsilon=SCALES,
    rho_epsilon=TOLERATED,
    x=lambda U: adaptive_processes(U),
    instances=500,
    max_points=4,
    mutants=[{"factor": 1}],
)
def statement(
    mu0: Distribution,
    U: Family,
    epsilon: Fraction,
    rho_epsilon: Fraction,
    x: AdaptiveProcess,
    factor: int = 2,
) -> Iterator[Statement]:
    r"""Let $U$ be $(\mu_0, \rho)$-generalized smooth with $\rho$ well-behaved. Every adaptive
    $U$-constrained sequence couples with an $\epsilon / (2\rho(\epsilon))$-smooth sequence
    $\tilde x_t \in \{x_t, x_\emptyset\}$ with
    $P(\tilde x_t = x_\emptyset \mid \tilde x_{<t}, x_{<t}) \le \rho(\epsilon)$."""
    require(SMOOTH, _tolerates(U, mu0, epsilon, rho_epsilon))
    coupling = density_coupling(x, mu0, epsilon, rho_epsilon)
    sigma = note("σ", epsilon / (factor * rho_epsilon))
    yield from smooth_with_few_dummies(coupling, sigma, rho_epsilon)


@claim(
    id="lemma-5.density",
    source=PROOF,
    reading=f"{ONE_ROUND} {RHO_AS_A_NUMBER}",
    mu0=distributions(),
    mu=distributions(),
    epsilon=SCALES,
    rho_epsilon=TOLERATED,
    instances=800,
    mutants=[{"factor": 1}],
    proof_effort=1,
)
def density(
    mu0: Distribution, mu: Distribution, epsilon: Fraction, rho_epsilon: Fraction, factor: int = 2
) -> Iterator[Statement]:
    r"""With $\eta = \rho(\epsilon)/\epsilon$, $d\tilde\mu_t / d\tilde\mu_0 \le 2\eta$ everywhere,
    $x_\emptyset$ included."""
    require(SMOOTH, _tolerates([mu], mu0, epsilon, rho_epsilon))
    eta = note("η", rho_epsilon / epsilon)
    truncation = note("A_t", density_truncation(mu, mu0, epsilon, rho_epsilon))
    law, base = note("μ̃_t", truncation.truncated_law), note("μ̃0", truncation.truncated_base)
    yield from density_at_most(law, base, factor * eta, "μ̃_t ≤ 2η μ̃0")


@claim(
    id="lemma-5.strict",
    source=PROOF,
    reading="One round. ρ is the broken line that climbs by `rises` over equal parts of [0, 1].",
    mu0=distributions(),
    mu=distributions(),
    rises=sequences(rationals(0, 2), max_length=4),
    epsilon=SCALES,
    instances=1500,
)
def strict(
    mu0: Distribution,
    mu: Distribution,
    rises: Sequence[Fraction],
    epsilon: Fraction,
    only_if_non_empty: bool = False,
) -> Assertions:
    r"""For $(\mu_0, \rho)$-generalized smooth $\mu_t$, $\eta = \rho(\epsilon)/\epsilon$ and
    $A_t = \{d\mu_t/d\mu_0 > \eta\}$:
    $\eta \mu_0(A_t) < \mu_t(A_t) \le \rho(\mu_0(A_t))$."""
    rho = piecewise_linear_tolerance(_evenly_spaced(rises))
    note("the corners of ρ, which climbs by the rises, are", rho.corners)
    require("ρ is well-behaved", rho.is_well_behaved)
    require("μ(A) ≤ ρ(μ0(A)) for all A", smoothness_violation(Family([mu]), mu0, rho) is None)
    eta = note("η", rho(epsilon) / epsilon)
    A = note("A_t", density_truncation(mu, mu0, epsilon, rho(epsilon)).removed)
    if only_if_non_empty:
        require("A_t is not empty", len(A) > 0)
    boundary_case("A_t is empty", len(A) == 0)
    return (
        chain(eta * mu0(A))
        .lt(mu(A), "η μ0(A_t) < μ_t(A_t)")
        .le(rho(mu0(A)), "μ_t(A_t) ≤ ρ(μ0(A_t))", trivial=1)
    )


strict_repaired = strict.repaired(
    only_if_non_empty=True,
    statement=r"If $A_t$ is not empty, $\eta \mu_0(A_t) < \mu_t(A_t) \le \rho(\mu_0(A_t))$.",
)


@claim(
    id="lemma-5.dummy",
    source=PROOF,
    reading=f"{ONE_ROUND} {RHO_AS_A_NUMBER}",
    uses=["lemma-5.strict"],
    mu0=distributions(),
    mu=distributions(),
    epsilon=SCALES,
    rho_epsilon=TOLERATED,
    instances=2000,
    mutants=[{"cutoff": Fraction(9, 10)}],
    proof_effort=1,
)
def dummy(
    mu0: Distribution,
    mu: Distribution,
    epsilon: Fraction,
    rho_epsilon: Fraction,
    cutoff: Fraction | int = 1,
) -> Iterator[Statement]:
    r"""$\mu_0(A_t) \le \epsilon$ and $\mu_t(A_t) \le \rho(\epsilon)$."""
    require(SMOOTH, _tolerates([mu], mu0, epsilon, rho_epsilon))
    A = note("A_t", density_truncation(mu, mu0, epsilon, cutoff * rho_epsilon))
    yield le(A.removed_mass(mu0), epsilon, "μ0(A_t) ≤ ε", trivial=1)
    yield le(A.removed_mass(mu), rho_epsilon, "μ_t(A_t) ≤ ρ(ε)", trivial=1)


@claim(
    id="lemma-5.concave-envelope",
    source="Section 4, the remark after Lemma 5",
    reading="ρ climbs by `rises` over equal parts of [0, 1], along lines or in steps.",
    rises=sequences(rationals(0, 1), max_length=8),
    shape=sampled_from(
        {
            "broken line": piecewise_linear_tolerance,
            "steps, continuous from the right": step_tolerance,
            "steps, continuous from the left": lambda corners: step_tolerance(corners, "left"),
        }
    ),
    instances=500,
    mutants=[{"envelope": lambda rho: rho}],
)
def concave_envelope(
    rises: Sequence[Fraction],
    shape: Callable[[list[Corner]], PiecewiseTolerance],
    envelope: Callable[[PiecewiseTolerance], Any] = concave_majorant,
) -> Iterator[Statement]:
    r"""The least concave majorant $\tilde\rho$ of a tolerance function $\rho$ is a well-behaved
    tolerance function."""
    rho = note("tolerance", shape(_evenly_spaced(rises)))
    require("ρ tends to 0 at 0", rho.tends_to_zero)
    hull = note("concave majorant", envelope(rho))
    yield step("ρ̃ tends to 0 at 0", hull.tends_to_zero)
    yield eq(hull(0), 0, "ρ̃(0) = 0")
    # Both functions are straight between the corners of ρ, so these decide.
    yield from (le(y, hull(z), "ρ ≤ ρ̃") for z, y in rho.corners)
    for (z0, y0), (z1, y1) in pairwise(hull.corners):
        yield le(y0, y1, "ρ̃ does not decrease")
        yield le(y1 * z0, y0 * z1, "ρ̃(z)/z does not increase")


RESULT = Result(
    "lemma-5",
    "Coupling with a smooth process",
    [statement, density, strict, strict_repaired, dummy, concave_envelope],
    findings=[
        Finding(
            "A strict inequality in Lemma 5 fails when no point is replaced",
            ["lemma-5.strict"],
            severity="boundary",
            cause=(
                "The proof writes η μ0(A_t) < μ_t(A_t) without a condition. When the density of "
                "μ_t nowhere exceeds η, A_t is empty and both sides are 0."
            ),
            repair="Treat μ_t(A_t) = 0 first, where no dummy occurs; otherwise the line holds.",
            consequence="None: the lemma and its constants stand.",
        )
    ],
    remarks=[
        "In the definition of a well-behaved ρ, just before the lemma, the limit lacks “= 0”.",
        "The lemma takes any ε > 0, but ρ is defined on [0, 1]; ε ∈ (0, 1] is meant.",
        "At x_∅ the proof bounds the density by 2. That is at most 2η because η ≥ ρ(1) ≥ 1, "
        "which it leaves unsaid.",
    ],
    also_numbered="Lemma 12",
)
