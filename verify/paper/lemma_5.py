"""Lemma 5: a generalized smooth process couples with a smooth one, up to a few dummy points."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

from constructions import (
    AdaptiveProcess,
    Distribution,
    Event,
    Family,
    concave_majorant,
    density_coupling,
    exists,
    piecewise_linear_tolerance,
    smoothness_violation,
    step_tolerance,
)
from verify import (
    Assertions,
    Finding,
    Result,
    Statement,
    adaptive_processes,
    boundary_case,
    chain,
    claim,
    distributions,
    eq,
    families,
    hint,
    le,
    lt,
    note,
    rationals,
    require,
    sampled_from,
    sequences,
    step,
)
from verify.paper.support.coupled_rounds import (
    ALL_ROUNDS,
    HALF,
    ONE_ROUND,
    SCALES,
    smooth_with_few_dummies,
)

Corners: TypeAlias = list[tuple[Fraction, Fraction]]

PROOF = "Appendix C, proof of Lemma 5"
SMOOTH = "generalized smooth with a well-behaved ρ"
RHO_AS_A_NUMBER = (
    "ρ enters only through the number ρ(ε). A well-behaved ρ lies below ρ(ε)·max(1, z/ε), so the "
    "premise is μ(A) ≤ ρ(ε)·max(1, μ0(A)/ε) for every A, which every instance of the lemma meets."
)
ROUND: dict[str, Any] = {
    "source": PROOF,
    "reading": f"{ONE_ROUND} {RHO_AS_A_NUMBER} It is used only for the sets that the proof needs.",
    "mu0": distributions(),
    "mu": distributions(),
    "epsilon": SCALES,
    "eta": rationals(0, None, open_low=True),
    "instances": 1000,
}


def _tolerates(
    mu: Distribution, mu0: Distribution, A: Event, epsilon: Fraction, eta: Fraction
) -> bool:
    """μ(A) ≤ ρ(ε)·max(1, μ0(A)/ε), where ρ(ε) = ηε."""
    return exists((mu(A) <= eta * epsilon, mu(A) <= eta * mu0(A)))


def _denser_than(eta: Fraction, mu: Distribution, mu0: Distribution) -> Event:
    return note("A_t", mu.space.event(x for x in mu.space if mu[x] > eta * mu0[x]))


def _evenly_spaced(rises: Sequence[Fraction]) -> Corners:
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
    rho_epsilon=rationals(0, "3/2", open_low=True),
    x=lambda U: adaptive_processes(U),
    instances=200,
)
def statement(
    mu0: Distribution,
    U: Family,
    epsilon: Fraction,
    rho_epsilon: Fraction,
    x: AdaptiveProcess,
) -> Iterator[Statement]:
    r"""Let $U$ be $(\mu_0, \rho)$-generalized smooth with $\rho$ well-behaved. Every adaptive
    $U$-constrained sequence couples with an $\epsilon / (2\rho(\epsilon))$-smooth sequence
    $\tilde x_t \in \{x_t, x_\emptyset\}$ with
    $P(\tilde x_t = x_\emptyset \mid \tilde x_{<t}, x_{<t}) \le \rho(\epsilon)$."""
    eta, sets = rho_epsilon / epsilon, list(mu0.space.events())
    require(SMOOTH, (_tolerates(mu, mu0, A, epsilon, eta) for mu in U for A in sets))
    coupling = density_coupling(x, mu0, epsilon, rho_epsilon)
    sigma = note("σ", epsilon / (2 * rho_epsilon))
    yield from smooth_with_few_dummies(coupling, sigma, rho_epsilon)


@claim(id="lemma-5.density", **ROUND)
def density(
    mu0: Distribution, mu: Distribution, epsilon: Fraction, eta: Fraction
) -> Iterator[Statement]:
    r"""With $\eta = \rho(\epsilon)/\epsilon$, $d\tilde\mu_t / d\tilde\mu_0 \le 2\eta$ everywhere,
    $x_\emptyset$ included."""
    require(SMOOTH, _tolerates(mu, mu0, mu.space.whole, epsilon, eta))
    A = _denser_than(eta, mu, mu0)
    for x in ~A:
        yield le(mu[x], 2 * eta * (mu0[x] / 2), "μ̃_t ≤ 2η μ̃0, on X")
    yield le(mu(A), 2 * eta * HALF, "μ̃_t ≤ 2η μ̃0, at x_∅")


@claim(
    id="lemma-5.strict",
    source=PROOF,
    reading="One round. ρ is the broken line that climbs by `rises` over equal parts of [0, 1].",
    mu0=distributions(),
    mu=distributions(),
    rises=sequences(rationals(0, 2), max_length=4),
    epsilon=SCALES,
    instances=600,
)
def strict(
    mu0: Distribution, mu: Distribution, rises: Sequence[Fraction], epsilon: Fraction
) -> Assertions:
    r"""For $(\mu_0, \rho)$-generalized smooth $\mu_t$, $\eta = \rho(\epsilon)/\epsilon$ and
    $A_t = \{d\mu_t/d\mu_0 > \eta\}$:
    $\eta \mu_0(A_t) < \mu_t(A_t) \le \rho(\mu_0(A_t))$."""
    rho = piecewise_linear_tolerance(_evenly_spaced(rises))
    note("the corners of ρ, which climbs by the rises, are", rho.corners)
    require("ρ is well-behaved", rho.is_well_behaved)
    require("μ(A) ≤ ρ(μ0(A)) for all A", smoothness_violation(Family([mu]), mu0, rho) is None)
    eta = note("η", rho(epsilon) / epsilon)
    A = _denser_than(eta, mu, mu0)
    boundary_case("A_t is empty", len(A) == 0)
    return (
        chain(eta * mu0(A))
        .lt(mu(A), "η μ0(A_t) < μ_t(A_t)")
        .le(rho(mu0(A)), "μ_t(A_t) ≤ ρ(μ0(A_t))", trivial=1)
    )


@claim(
    id="lemma-5.strict.repaired",
    repairs="lemma-5.strict",
    source=PROOF,
    reading=ONE_ROUND,
    mu0=distributions(),
    mu=distributions(),
    eta=rationals(0, None),
    instances=600,
)
def strict_repaired(mu0: Distribution, mu: Distribution, eta: Fraction) -> Assertions:
    r"""If $A_t = \{d\mu_t/d\mu_0 > \eta\}$ is not empty, then
    $\eta \mu_0(A_t) < \mu_t(A_t)$."""
    A = _denser_than(eta, mu, mu0)
    require("A_t is not empty", bool(A))
    hint(le(mu[x] - eta * mu0[x], mu(A) - eta * mu0(A)) for x in A)
    return lt(eta * mu0(A), mu(A), "η μ0(A_t) < μ_t(A_t)")


@claim(id="lemma-5.dummy", uses=["lemma-5.strict"], **ROUND)
def dummy(
    mu0: Distribution, mu: Distribution, epsilon: Fraction, eta: Fraction
) -> Iterator[Statement]:
    r"""With $\eta = \rho(\epsilon)/\epsilon$, $\mu_0(A_t) \le \epsilon$ and
    $\mu_t(A_t) \le \rho(\epsilon)$."""
    rho_epsilon = note("ρ(ε)", eta * epsilon)
    A = _denser_than(eta, mu, mu0)
    require(SMOOTH, _tolerates(mu, mu0, A, epsilon, eta))
    if A:
        hint(le(mu[x] - eta * mu0[x], mu(A) - eta * mu0(A)) for x in A)
        hint(lt(eta * mu0(A), mu(A)))
    yield le(mu0(A), epsilon, "μ0(A_t) ≤ ε", trivial=1)
    yield le(mu(A), rho_epsilon, "μ_t(A_t) ≤ ρ(ε)", trivial=1)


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
    instances=300,
    proof_effort=1,
    mutants=[{"envelope": lambda rho: rho}],
)
def concave_envelope(
    rises: Sequence[Fraction],
    shape: Callable[[Corners], Any],
    envelope: Callable[[Any], Any] = concave_majorant,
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
            "A strict inequality in the proof of Lemma 5 reads 0 < 0 when μ0(A_t) = μ_t(A_t) = 0",
            ["lemma-5.strict"],
            severity="boundary",
            stakes="trifle",
            repair="Treat that case first.",
        )
    ],
    remarks=[
        "In the definition of a well-behaved ρ, the limit lacks “= 0”.",
        "Wherever ρ(ε) or N(ε) appears (Lemma 5, Theorems 6 to 10), “ε > 0” should be ε ∈ (0, 1].",
        "The bound 2 on the density at x_∅ is at most 2η because η ≥ ρ(1) ≥ 1, which is not said.",
    ],
    also_numbered="Lemma 12",
)
