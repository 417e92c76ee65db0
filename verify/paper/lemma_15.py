"""Lemma 15: the coupling of Lemma 5, from a guarantee at one scale only."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from constructions.measures.distribution import Distribution
from constructions.measures.divisible import DivisibleSpace
from constructions.measures.family import Family
from constructions.measures.processes import AdaptiveProcess
from constructions.measures.subdivision import heaviest_subset, medium_subset
from constructions.smoothness.couplings import (
    Truncation,
    light_point_coupling,
    light_point_truncation,
)
from constructions.smoothness.tolerance.bounds import small_sets_stay_small
from verify import (
    Assertions,
    Result,
    adaptive_processes,
    chain,
    claim,
    distributions,
    families,
    gt,
    le,
    note,
    pick,
    require,
)
from verify.claims.relations import Statement
from verify.paper.support.coupled_rounds import (
    ALL_ROUNDS,
    ONE_ROUND,
    SCALES,
    density_at_most,
    smooth_with_few_dummies,
)
from verify.paper.support.divisible import DivisibleSpaces

PROOF = "Appendix E, proof of Lemma 15"
SMALL_SETS = "μ0(A) ≤ ε implies μ_U(A) ≤ η"
WITH_CELLS = "The space may have divisible cells, whose single points have no mass."

Rule = Callable[..., Truncation]


def _cut_at_sigma(
    mu: Distribution, mu0: Distribution, epsilon: Fraction, eta: Fraction, *cells: tuple[int, ...]
) -> Truncation:
    return light_point_truncation(mu, mu0, epsilon, eta / 2, *cells)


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
    instances=800,
    max_points=4,
    mutants=[{"factor": 2}],
)
def statement(
    mu0: Distribution,
    U: Family,
    epsilon: Fraction,
    eta: Fraction,
    x: AdaptiveProcess,
    factor: int = 4,
) -> Iterator[Statement]:
    r"""Let $\mu_0(A) \le \epsilon$ imply $\mu_U(A) \le \eta$. Every adaptive $U$-constrained
    sequence couples with an $(\epsilon/4)$-smooth sequence $\tilde x_t \in \{x_t, x_\emptyset\}$
    with $P(\tilde x_t = x_\emptyset \mid \tilde x_{<t}, x_{<t}) \le \eta$."""
    require(SMALL_SETS, small_sets_stay_small(U, mu0, epsilon, eta))
    coupling = light_point_coupling(x, mu0, epsilon, eta)
    yield from smooth_with_few_dummies(coupling, epsilon / factor, eta)


@claim(
    id="lemma-15.density",
    source=PROOF,
    reading=ONE_ROUND,
    mu0=distributions(),
    mu=distributions(),
    epsilon=SCALES,
    eta=SCALES,
    instances=1200,
    mutants=[{"factor": 2}],
    proof_effort=1,
)
def density(
    mu0: Distribution, mu: Distribution, epsilon: Fraction, eta: Fraction, factor: int = 4
) -> Iterator[Statement]:
    r"""$d\tilde\mu_t / d\tilde\mu_0 \le 4/\epsilon$, where
    $\tilde\mu_0 = \frac12 \mu_0 + \frac12 \delta_{x_\emptyset}$."""
    require(SMALL_SETS, small_sets_stay_small(Family([mu]), mu0, epsilon, eta))
    truncation = note("A_t", light_point_truncation(mu, mu0, epsilon, eta))
    law, base = note("μ̃_t", truncation.truncated_law), note("μ̃0", truncation.truncated_base)
    yield from density_at_most(law, base, factor / epsilon, "μ̃_t ≤ (4/ε) μ̃0")


@claim(
    id="lemma-15.dummy",
    source=PROOF,
    reading=ONE_ROUND,
    uses=["lemma-15.large-set"],
    mu0=distributions(),
    mu=distributions(),
    epsilon=SCALES,
    eta=SCALES,
    mutants=[{"rule": _cut_at_sigma}],
    proof_effort=1,
)
def dummy(
    mu0: Distribution,
    mu: Distribution,
    epsilon: Fraction,
    eta: Fraction,
    rule: Rule = light_point_truncation,
) -> Assertions:
    r"""With $\sigma = \eta/\epsilon$ and
    $A_t = \{x : d\mu_t/d\mu_0(x) > 2\sigma, \mu_0(\{x\}) \le \epsilon\}$: $\mu_t(A_t) \le \eta$."""
    require(SMALL_SETS, small_sets_stay_small(Family([mu]), mu0, epsilon, eta))
    A = note("A_t", rule(mu, mu0, epsilon, eta))
    return le(A.dummy_probability, eta, "μ_t(A_t) ≤ η", trivial=1)


@claim(
    id="lemma-15.divisible",
    source=PROOF,
    reading=f"{ONE_ROUND} {WITH_CELLS}",
    uses=["lemma-15.large-set"],
    mu0=distributions(),
    mu=distributions(),
    X=DivisibleSpaces(),
    epsilon=SCALES,
    eta=SCALES,
    instances=600,
    max_points=4,
    mutants=[{"factor": 2}],
)
def divisible(
    mu0: Distribution,
    mu: Distribution,
    X: DivisibleSpace,
    epsilon: Fraction,
    eta: Fraction,
    factor: int = 4,
) -> Iterator[Statement]:
    r"""$\mu_t(A_t) \le \eta$ and $d\tilde\mu_t / d\tilde\mu_0 \le 4/\epsilon$, on a space that is
    not purely atomic."""
    require(SMALL_SETS, le(heaviest_subset(mu, mu0, X.whole, epsilon).mass(mu), eta))
    A = note("A_t", light_point_truncation(mu, mu0, epsilon, eta, X.cells))
    yield le(A.dummy_probability, eta, "μ_t(A_t) ≤ η", trivial=1)
    yield from density_at_most(
        A.truncated_law, A.truncated_base, factor / epsilon, "μ̃_t ≤ (4/ε) μ̃0"
    )


@claim(
    id="lemma-15.large-set",
    source=PROOF,
    reading=(
        "This case ends in a contradiction with the lemma's premise, so it is checked without "
        f"that premise. {WITH_CELLS}"
    ),
    uses=["lemma-16.statement"],
    mu0=distributions(),
    mu=distributions(),
    X=DivisibleSpaces(),
    epsilon=SCALES,
    eta=SCALES,
    instances=1000,
    mutants=[{"rule": _cut_at_sigma}],
)
def large_set(
    mu0: Distribution,
    mu: Distribution,
    X: DivisibleSpace,
    epsilon: Fraction,
    eta: Fraction,
    rule: Rule = light_point_truncation,
) -> Iterator[Statement]:
    r"""If $\mu_0(A_t) > \epsilon$, Lemma 16 gives $B \subseteq A_t$ with
    $\mu_0(B) \le \epsilon$ and $\mu_t(B) \ge 2\sigma \mu_0(B) > \sigma\epsilon = \eta$."""
    sigma = note("σ", eta / epsilon)
    A = note("A_t", rule(mu, mu0, epsilon, eta, X.cells).removed)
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
    [statement, density, dummy, divisible, large_set],
    uses=["lemma-16"],
    remarks=[
        "The lemma's μ0 need not dominate the members of U, so dμ_t/dμ0 may not exist. The proof "
        "goes through with the density read as +∞ on the singular part.",
        "σ = η/ε is a bound on a density here, the reciprocal of its role in “σ-smooth”.",
    ],
    also_numbered="Lemma 25",
)
