"""Lemma 2, second half: from the finished runs to Eq. (2), and from there to μ0 and ρ."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise
from typing import Any, Literal, TypeAlias

from constructions import Distribution, Event, Family, greedy_cover, mixture, tightest_tolerance
from verify import (
    Assertions,
    Statement,
    chain,
    claim,
    distributions,
    eq,
    families,
    integers,
    le,
    note,
    rationals,
    require,
    sequences,
)
from verify.paper.support.greedy_runs import free_picks, is_small

Measure: TypeAlias = Callable[[Event], Fraction]

SOURCE = "Section 3, proof of Lemma 2"
SCALES = rationals(0, 1, open_low=True)
EQUATION_2: dict[str, Any] = {
    "source": f"{SOURCE}, Eq. (2)",
    "reading": "Events whose bound is at least 1 are left out, as no mass exceeds 1.",
    "U": families(max_members=3),
}


def _finished_run(
    U: Family, epsilon: Fraction, rule: Literal["printed", "repaired"]
) -> tuple[Distribution, ...]:
    """The μ_j. The printed rule has the weights 2^(j−i), and the repaired one 2^(i−j)."""
    longest = len(U.space) + 3
    run = greedy_cover(U, epsilon, rule, pick=free_picks(U), max_steps=longest, stop_at_cycle=False)
    require("the run has ended", run.stopped)
    return run.members


def _equation_2(U: Family, epsilon: Fraction, mu_eps: Measure) -> Iterator[Statement]:
    X = U.space
    masses = dict(zip(X, note("μ^ε", tuple(mu_eps(X.event([x])) for x in X)), strict=True))
    # A member exceeds μ^ε most on the points where it is the larger.
    worst = (X.event(x for x in X if mu[x] > masses[x]) for mu in U)
    for A in filter(None, X.events() if is_small(U) else worst):
        if (bound := epsilon + sum(masses[x] for x in A)) < 1:
            yield le(note(f"μ_U({A})", U.envelope(A)), bound, "μ_U(A) ≤ ε + μ^ε(A)")


@claim(
    id="lemma-2.eq-2",
    epsilon=SCALES,
    instances=300,
    mutants=[{"weight": Fraction(1, 4)}],
    **EQUATION_2,
)
def eq_2(U: Family, epsilon: Fraction, weight: Fraction | int = 2) -> Iterator[Statement]:
    r"""After a run that ends at step $n$, $\mu^\epsilon = \frac{2}{\epsilon} \sum_{j \le n} \mu_j$
    has $\mu_U(A) \le \epsilon + \mu^\epsilon(A)$ for all $A$."""
    mu = _finished_run(U, epsilon, "printed")
    return _equation_2(U, epsilon, lambda A: weight / epsilon * sum(mu_j(A) for mu_j in mu))


@claim(
    id="lemma-2.eq-2.sign-only",
    ours=True,
    epsilon=rationals(0, "1/2", open_low=True),
    instances=3000,
    max_points=3,
    **EQUATION_2,
)
def sign_only(U: Family, epsilon: Fraction) -> Iterator[Statement]:
    r"""Eq. (2) holds for the printed $\mu^\epsilon$, after a run with weights $2^{i-j}$."""
    mu = _finished_run(U, epsilon, "repaired")
    return _equation_2(U, epsilon, lambda A: 2 / epsilon * sum(mu_j(A) for mu_j in mu))


@claim(
    id="lemma-2.eq-2.sign-only.repaired",
    repairs="lemma-2.eq-2.sign-only",
    ours=True,
    epsilon=SCALES,
    instances=400,
    **EQUATION_2,
)
def reweighted(U: Family, epsilon: Fraction) -> Iterator[Statement]:
    r"""After a run with weights $2^{i-j}$ that ends at step $n$, Eq. (2) holds for
    $\mu^\epsilon = \frac{2}{\epsilon} \sum_{j \le n} 2^{n+1-j} \mu_j$."""
    mu = _finished_run(U, epsilon, "repaired")
    n = len(mu)

    def mu_eps(A: Event) -> Fraction:
        terms = (Fraction(2) ** (n + 1 - j) * mu_j(A) for j, mu_j in enumerate(mu, 1))
        return 2 / epsilon * sum(terms)

    return _equation_2(U, epsilon, mu_eps)


def _least_envelope(U: Family) -> Fraction:
    return min(mass for x in U.space if (mass := U.envelope([x])) > 0)


def _least_total(U: Family, epsilon: Fraction, nu: Distribution) -> Fraction:
    """The least C ≥ 1 with μ_U ≤ ε + Cν. Each member's best ratio is on its densest points."""
    totals = [Fraction(1)]
    for mu in U:
        null = ~nu.support
        require("Eq. (2) holds for some C_i", mu(null) <= epsilon)
        densest = sorted(nu.support, key=lambda x: mu[x] / nu[x], reverse=True)
        sets = (null | densest[:k] for k in range(1, len(densest) + 1))
        totals += [(mu(A) - epsilon) / nu(A) for A in sets]
    return max(totals)


@claim(
    id="lemma-2.mixture",
    source=SOURCE,
    reading="The ν_i are arbitrary, and C_i is the least number from 1 up that gives Eq. (2). The "
    "last scale is below the envelope of every point that has mass. Its ν takes the remaining "
    "weight, and its value of ρ reaches down to 0, where ρ is 0.",
    uses=["lemma-2.eq-2", "lemma-2.tolerance-chain"],
    U=families(max_members=2),
    scales=sequences(SCALES, min_length=0, max_length=3),
    last=lambda U: rationals(0, _least_envelope(U), open_low=True, open_high=True),
    nu=sequences(distributions(), max_length=3),
    instances=300,
)
def mixed_scales(
    U: Family, scales: tuple[Fraction, ...], last: Fraction, nu: tuple[Distribution, ...]
) -> Iterator[Statement]:
    r"""Given Eq. (2) at each scale, the $\delta_i = \epsilon_i/(2^i C_i)$ do not increase, and
    $\mu_0 = \sum_i 2^{-i} \nu_i$ has $\mu_U(A) \le \rho(\mu_0(A))$ for all $A$."""
    epsilon = note("ε_i", sorted({last, *(e for e in scales if e > last)}, reverse=True))
    L = len(epsilon)
    laws = [nu[min(i, len(nu) - 1)] for i in range(L)]
    C = note("C_i", list(accumulate(map(partial(_least_total, U), epsilon, laws), max)))
    delta = note("δ_i", [epsilon[i] / (2 ** (i + 1) * C[i]) for i in range(L)])
    mu0 = note("μ0", mixture(laws, [Fraction(1, 2 ** min(i, L - 1)) for i in range(1, L + 1)]))
    for coarser, finer in pairwise(delta):
        yield le(finer, coarser, "δ_{i+1} ≤ δ_i")
    # ρ is 2ε_i on (δ_{i+1}, δ_i], so the heaviest set of base mass at most δ_i decides.
    heaviest = tightest_tolerance(U, mu0)
    yield eq(heaviest(0), 0, "μ_U(A) = 0 = ρ(0) if μ0(A) = 0")
    for epsilon_i, delta_i in zip(epsilon, delta, strict=True):
        yield le(heaviest(delta_i), 2 * epsilon_i, "μ_U(A) ≤ ρ(μ0(A))", trivial=1)


@claim(
    id="lemma-2.tolerance-chain",
    source=SOURCE,
    reading="μ0(A) is `share`·δ_i.",
    epsilon=SCALES,
    C=rationals(0, None, open_low=True),
    share=rationals(0, 1),
    i=integers(1),
    instances=100,
)
def tolerance_chain(epsilon: Fraction, C: Fraction, share: Fraction, i: int) -> Assertions:
    r"""If $\mu_0(A) \le \delta_i = \epsilon_i/(2^i C_i)$, then
    $\epsilon_i + C_i 2^i \mu_0(A) \le \epsilon_i + C_i 2^i \delta_i \le 2\epsilon_i$."""
    delta = note("δ_i", epsilon / (2**i * C))
    return (
        chain(epsilon + C * 2**i * share * delta)
        .le(epsilon + C * 2**i * delta, "μ0(A) ≤ δ_i")
        .le(2 * epsilon, "ε_i + C_i 2^i δ_i ≤ 2ε_i")
    )


CLAIMS = (eq_2, sign_only, reweighted, tolerance_chain, mixed_scales)
