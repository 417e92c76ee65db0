"""Lemma 15: the coupling of Lemma 5, from a guarantee at one scale only."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from constructions import (
    AdaptiveProcess,
    Distribution,
    DivisibleSpace,
    Event,
    Family,
    heaviest_subset,
    light_point_coupling,
    light_point_truncation,
    medium_subset,
    small_sets_stay_small,
)
from verify import (
    Assertions,
    Finding,
    Result,
    Statement,
    adaptive_processes,
    chain,
    claim,
    distributions,
    eq,
    events,
    families,
    ge,
    gt,
    hint,
    le,
    note,
    pick,
    rationals,
    require,
)
from verify.paper.support.coupled_rounds import (
    ALL_ROUNDS,
    HALF,
    ONE_ROUND,
    SCALES,
    density_at_most,
    smooth_with_few_dummies,
)
from verify.paper.support.divisible import DivisibleSpaces

PROOF = "Appendix E, proof of Lemma 15"
SMALL_SETS = "μ0(A) ≤ ε implies μ_U(A) ≤ η"
WITH_CELLS = "The space may have divisible cells, whose single points have no mass."

ROUND: dict[str, Any] = {
    "source": PROOF,
    "mu0": distributions(),
    "mu": distributions(),
    "epsilon": SCALES,
    "eta": SCALES,
}


def _replaced(mu: Distribution, mu0: Distribution, epsilon: Fraction, eta: Fraction) -> Event:
    X, sigma = mu.space, eta / epsilon
    dense = X.event(x for x in X if mu[x] > 2 * sigma * mu0[x])
    return note("A_t", dense & X.event(x for x in X if mu0[x] <= epsilon))


@claim(
    id="lemma-15.statement",
    source="Appendix E, Lemma 15",
    reading=ALL_ROUNDS,
    uses=["lemma-15.density", "lemma-15.dummy"],
    mu0=distributions(),
    U=families(max_members=3),
    epsilon=SCALES,
    eta=SCALES,
    x=lambda U: adaptive_processes(U),
    instances=200,
)
def statement(
    mu0: Distribution, U: Family, epsilon: Fraction, eta: Fraction, x: AdaptiveProcess
) -> Iterator[Statement]:
    r"""Let $\mu_0(A) \le \epsilon$ imply $\mu_U(A) \le \eta$. Every adaptive $U$-constrained
    sequence couples with an $(\epsilon/4)$-smooth sequence $\tilde x_t \in \{x_t, x_\emptyset\}$
    with $P(\tilde x_t = x_\emptyset \mid \tilde x_{<t}, x_{<t}) \le \eta$."""
    require(SMALL_SETS, small_sets_stay_small(U, mu0, epsilon, eta))
    coupling = light_point_coupling(x, mu0, epsilon, eta)
    yield from smooth_with_few_dummies(coupling, epsilon / 4, eta)


@claim(
    id="lemma-15.density-exists",
    reading="The proof does not say that μ_t ≪ μ0. We infer it from the notation. On a finite "
    "space U is generalized smooth, for another base measure. We leave out η = 1, at which the "
    "premise says nothing.",
    instances=400,
    max_points=3,
    **{**ROUND, "eta": rationals(0, 1, open_low=True, open_high=True)},
)
def density_exists(
    mu0: Distribution, mu: Distribution, epsilon: Fraction, eta: Fraction
) -> Assertions:
    r"""Under the lemma's premise, the proof defines $\tilde x_t$ through $d\mu_t/d\mu_0$."""
    require(SMALL_SETS, small_sets_stay_small(Family([mu]), mu0, epsilon, eta))
    return eq(mu(note("the null set of μ0", ~mu0.support)), 0, "μ_t ≪ μ0")


@claim(
    id="lemma-15.density-exists.repaired",
    repairs="lemma-15.density-exists",
    reading="The other steps of the proof are checked with the density read in this way.",
    instances=400,
    mutants=[{"replaced": lambda mu, mu0, *scales: _replaced(mu, mu0, *scales) & mu0.support}],
    **ROUND,
)
def singular_part(
    mu0: Distribution,
    mu: Distribution,
    epsilon: Fraction,
    eta: Fraction,
    replaced: Callable[..., Event] = _replaced,
) -> Assertions:
    r"""Read $d\mu_t/d\mu_0$ as $+\infty$ on the singular part of $\mu_t$. Then $A_t$ holds that
    part, so $\tilde\mu_t$ has a density."""
    null = ~mu0.support
    return ge(mu(null & replaced(mu, mu0, epsilon, eta)), mu(null), "A_t holds the singular part")


@claim(
    id="lemma-15.density",
    reading=f"{ONE_ROUND} This bound needs no premise.",
    instances=1000,
    **ROUND,
)
def density(
    mu0: Distribution, mu: Distribution, epsilon: Fraction, eta: Fraction
) -> Iterator[Statement]:
    r"""$d\tilde\mu_t / d\tilde\mu_0 \le 4/\epsilon$, where
    $\tilde\mu_0 = \frac12 \mu_0 + \frac12 \delta_{x_\emptyset}$."""
    A = _replaced(mu, mu0, epsilon, eta)
    for x in ~A:
        yield le(mu[x], 4 / epsilon * (mu0[x] / 2), "μ̃_t ≤ (4/ε) μ̃0, on X")
    yield le(mu(A), 4 / epsilon * HALF, "μ̃_t ≤ (4/ε) μ̃0, at x_∅")


@claim(
    id="lemma-15.dummy",
    reading=f"{ONE_ROUND} As in the proof, Lemma 16 is taken as given: if μ0(A_t) > ε, it "
    "supplies B. The premise is used for A_t and B alone.",
    uses=["lemma-16.statement"],
    B=events(),
    **ROUND,
)
def dummy(
    mu0: Distribution, mu: Distribution, epsilon: Fraction, eta: Fraction, B: Event
) -> Assertions:
    r"""With $\sigma = \eta/\epsilon$ and
    $A_t = \{x : d\mu_t/d\mu_0(x) > 2\sigma, \mu_0(\{x\}) \le \epsilon\}$: $\mu_t(A_t) \le \eta$."""
    A = _replaced(mu, mu0, epsilon, eta)
    if mu0(A) > epsilon:
        B = B & A
        require("B is a subset from Lemma 16", chain(epsilon / 2).lt(mu0(B)).le(epsilon))
        require(SMALL_SETS, mu(B) <= eta)
        hint(lambda: [ge(mu(B), 2 * eta / epsilon * mu0(B)), gt(mu(B), eta)])
    else:
        require(SMALL_SETS, mu(A) <= eta)
    return le(mu(A), eta, "μ_t(A_t) ≤ η", trivial=1)


@claim(
    id="lemma-15.divisible",
    reading=f"{ONE_ROUND} {WITH_CELLS} Lemma 16 is not assumed here.",
    uses=["lemma-15.large-set"],
    X=DivisibleSpaces(),
    instances=600,
    **ROUND,
)
def divisible(
    mu0: Distribution, mu: Distribution, X: DivisibleSpace, epsilon: Fraction, eta: Fraction
) -> Iterator[Statement]:
    r"""$\mu_t(A_t) \le \eta$ and $d\tilde\mu_t / d\tilde\mu_0 \le 4/\epsilon$, on a space that is
    not purely atomic."""
    require(SMALL_SETS, le(heaviest_subset(mu, mu0, X.whole, epsilon).mass(mu), eta))
    A = note("A_t", light_point_truncation(mu, mu0, epsilon, eta, X.cells))
    yield le(A.dummy_probability, eta, "μ_t(A_t) ≤ η", trivial=1)
    yield from density_at_most(A.truncated_law, A.truncated_base, 4 / epsilon, "μ̃_t ≤ (4/ε) μ̃0")


@claim(
    id="lemma-15.large-set",
    reading=(
        "This case ends in a contradiction with the lemma's premise, so it is checked without "
        f"that premise. {WITH_CELLS}"
    ),
    uses=["lemma-16.statement"],
    X=DivisibleSpaces(),
    instances=600,
    proof_effort=2,
    **ROUND,
)
def large_set(
    mu0: Distribution, mu: Distribution, X: DivisibleSpace, epsilon: Fraction, eta: Fraction
) -> Iterator[Statement]:
    r"""If $\mu_0(A_t) > \epsilon$, Lemma 16 gives $B \subseteq A_t$ with
    $\mu_0(B) \le \epsilon$ and $\mu_t(B) \ge 2\sigma \mu_0(B) > \sigma\epsilon = \eta$."""
    sigma = note("σ", eta / epsilon)
    A = note("A_t", light_point_truncation(mu, mu0, epsilon, eta, X.cells).removed)
    require("μ0(A_t) > ε", gt(mu0(A), epsilon))
    B = note("B", medium_subset(mu0, X.event(A), epsilon, pick=pick).portion)
    yield le(B.mass(mu0), epsilon, "μ0(B) ≤ ε")
    yield from (
        chain(B.mass(mu))
        .ge(2 * sigma * B.mass(mu0), "μ_t(B) ≥ 2σ μ0(B)")
        .gt(sigma * epsilon, "2σ μ0(B) > σε")
    )


RESULT = Result(
    "lemma-15",
    "Coupling at one scale",
    [statement, density_exists, singular_part, density, dummy, divisible, large_set],
    uses=["lemma-16"],
    findings=[
        Finding(
            "The density in the proof of Lemma 15 need not exist",
            ["lemma-15.density-exists"],
            severity="boundary",
            stakes="local",
            priority=20,
            quote=r"if $\frac{d\mu_t}{d\mu_0}(x_t) \le 2\sigma$ or $\mu_0(\{x_t\}) > \epsilon$",
            reading="The notation needs μ_t ≪ μ0. The lemma's μ0 need not be a base measure of U.",
            witness="Take μ0 = <<mu0>>, U = {μ} with μ = <<mu>>, ε = <<epsilon>> and η = <<eta>>. "
            "The premise holds, yet μ has mass <<left>> where μ0 has none.",
            cause="The premise lets a μ0-null set carry mass up to η.",
            repair="Read the density as +∞ on the singular part of μ_t, so that A_t includes it.",
            consequence="The lemma stands, with its constants.",
        )
    ],
    also_numbered="Lemma 25",
)
