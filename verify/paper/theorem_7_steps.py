"""Theorem 7: the steps by which its proof carries the analysis of R-Cover over the dummies."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TypeAlias

from constructions import (
    Distribution,
    Event,
    HypothesisClass,
    binomial,
    exp,
    log,
    maximum,
    minimum_uniform_cover,
    sqrt,
    vc_dimension,
)
from verify import (
    Assertions,
    Function,
    Statement,
    claim,
    distributions,
    functions,
    hypothesis_classes,
    integers,
    le,
    note,
    rationals,
    require,
)
from verify.paper.support.truncated_sequences import ROUNDS, on_rounds

Dimension: TypeAlias = Callable[[HypothesisClass], int]

SOURCE = "Appendix C, proof of Theorem 7"


@claim(
    id="theorem-7.eq-8",
    source=f"{SOURCE}, Eq. (8)",
    reading="The points of the space are the rounds of an epoch. Losses lie in [0, 1], so a "
    "round's term of Δ is any number in [0, 1].",
    term=functions(rationals(0, 1)),
    **on_rounds(),
)
def eq_8(term: Function[Fraction], dummies: Event) -> Assertions:
    r"""$\Delta \le \bar\Delta + \sum_t 1[\tilde x_t = x_\emptyset]$, where $\Delta = \sum_t
    E_{r \sim p_t} (\ell_t(\hat y_t) - \ell_t(A_r(t)))^2$ and $\bar\Delta$ keeps the rounds with
    $\tilde x_t = x_t$."""
    return le(sum(term), sum(term(t) for t in ~dummies) + len(dummies))


@claim(
    id="theorem-7.eq-9",
    source=f"{SOURCE}, Eq. (9)",
    reading=f"{ROUNDS} Λ̃ has the same anchor, f* and labels; R-Cover is not run again.",
    **on_rounds("anchor", "target", "y"),
)
def eq_9(anchor: Event, target: Event, y: Event, dummies: Event) -> Assertions:
    r"""$\Lambda \le \tilde\Lambda + \sum_t 1[\tilde x_t = x_\emptyset]$, where $\Lambda$ is the
    excess loss of an epoch's anchor over $f^\star$ on $x$, and $\tilde\Lambda$ that on
    $\tilde x$."""
    excess = note("Λ", len(anchor ^ y) - len(target ^ y))
    on_tilde = note("Λ̃", len((anchor - dummies) ^ y) - len((target - dummies) ^ y))
    return le(excess, on_tilde + len(dummies))


@claim(
    id="theorem-7.version-space",
    source=SOURCE,
    reading=f"{ROUNDS} A supremum over a larger class is larger, which gives the second sentence.",
    **on_rounds("f", "target"),
)
def version_space(f: Event, target: Event, dummies: Event) -> Assertions:
    r"""The functions that agree with $f^\star$ on $x_1, \ldots, x_t$ agree with it on
    $\tilde x_1, \ldots, \tilde x_t$. Hence $\bar\gamma(t) \le \tilde\gamma(t)$."""
    require("f agrees with f* on x", len(f ^ target) <= 0)
    return le(len((f - dummies) ^ (target - dummies)), 0, "f agrees with f* on x̃")


@claim(
    id="theorem-7.roots",
    source=SOURCE,
    a=rationals(0, None),
    b=rationals(0, None),
    k=integers(0),
    instances=300,
)
def roots(a: Fraction, b: Fraction, k: int) -> Iterator[Statement]:
    r"""$\sqrt{a + b} \le \sqrt a + \sqrt b$ for $a, b \ge 0$, and $\sqrt k \le k$ for integers
    $k \ge 0$."""
    yield le(sqrt(a + b), sqrt(a) + sqrt(b), "√(a + b) ≤ √a + √b")
    yield le(sqrt(k), k, "√k ≤ k")


@claim(
    id="theorem-7.inequality-i",
    source=f"{SOURCE}, inequality (i)",
    reading="One epoch, with k dummies, and L for ln(𝒩 + 1). The epochs of a layer partition the "
    "rounds and there are at most P layers, which gives the printed factor 12P√(2L).",
    uses=["theorem-7.eq-8", "theorem-7.roots"],
    kept=rationals(0, None),
    k=integers(0),
    Delta=lambda kept, k: rationals(0, kept + k),
    L=rationals(0, None),
    instances=300,
)
def inequality_i(kept: Fraction, k: int, Delta: Fraction, L: Fraction) -> Assertions:
    r"""If $\Delta \le \bar\Delta + k$ for an integer $k \ge 0$, then
    $\sqrt{2 \max(\Delta, 2) L} \le \sqrt{2 \max(\bar\Delta, 2) L} + k \sqrt{2L}$."""
    with_dummies, without = (sqrt(2 * maximum([D, Fraction(2)]) * L) for D in (Delta, kept))
    return le(with_dummies, without + k * sqrt(2 * L), "(i)")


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
    mutants=[{"logarithms": Fraction(1, 8)}],
)
def eq_10(T: int, rho: Fraction, k: int, logarithms: Fraction | int = 2) -> Assertions:
    r"""If each round is a dummy with conditional probability at most $\rho(\epsilon)$, then with
    probability at least $1 - \delta$ there are at most $2\rho(\epsilon) T + 2 \ln(1/\delta)$."""
    delta = note("δ", exp((2 * rho * T - k) / logarithms))
    return le(binomial(T, rho)(range(k, T + 1)), delta, "P(k dummies or more) ≤ δ", trivial=1)


@claim(
    id="theorem-7.cover-size",
    source=SOURCE,
    reading="H is a smallest cover. On X, an α-cover under μ̃0 is a 2α-cover under μ0.",
    F=hypothesis_classes(min_functions=2, max_functions=16),
    mu0=distributions(),
    alpha=rationals(0, "1/2", open_low=True),
    instances=150,
    mutants=[{"dimension": lambda F: Fraction(vc_dimension(F), 16)}],
)
def cover_size(
    F: HypothesisClass, mu0: Distribution, alpha: Fraction, dimension: Dimension = vc_dimension
) -> Assertions:
    r"""$F$ has an $\alpha$-cover $H$ under $\tilde\mu_0$ with $\ln|H| \le 2d \ln(e^2/\alpha)$."""
    H, d = note("H", minimum_uniform_cover(F, mu0, 2 * alpha)), note("d", dimension(F))
    require("one function is not enough", len(H) > 1)
    return le(log(len(H)), 2 * d * (2 - log(alpha)))


@claim(
    id="theorem-7.benchmark",
    source=SOURCE,
    reading=f"{ROUNDS} The line is checked for any one g, and passes to the supremum.",
    **on_rounds("g"),
)
def benchmark(g: Event, dummies: Event) -> Assertions:
    r"""For a class $G$ of indicators, $\sup_g \sum_t g(x_t) \le \sum_t 1[\tilde x_t = x_\emptyset]
    + \sup_g \sum_t g(\tilde x_t)$."""
    return le(len(g), len(dummies) + len(g - dummies))


@claim(
    id="theorem-7.expectation",
    source=SOURCE,
    ours=True,
    reading="The proof ends with a bound B that holds with probability 1 − 3δ, and the theorem "
    "bounds an expectation. This is our passage between them, at δ = 1/T. `failing` is the "
    "probability that the regret, which is at most T, exceeds B. The first line compares the "
    "bracket in B with the theorem's d ln²T.",
    T=integers(3),
    d=integers(1),
    B=rationals(1, None),
    failing=lambda T: rationals(0, Fraction(3) / T),
    instances=300,
)
def in_expectation(T: int, d: int, B: Fraction, failing: Fraction) -> Iterator[Statement]:
    r"""For $T \ge 3$ and $\delta = 1/T$, $d \ln^2 T + d \ln\ln\frac1\delta + \ln\frac1\delta
    \le 3 d \ln^2 T$. A regret that is at most $B \ge 1$ with probability $1 - 3\delta$ has
    expectation at most $4B$."""
    bracket = d * log(T) ** 2 + d * log(log(T)) + log(T)
    yield le(bracket, 3 * d * log(T) ** 2, "the bracket is at most 3d ln²T")
    yield le((1 - failing) * B + failing * T, 4 * B, "the expectation is at most 4B")


CLAIMS = (
    *(eq_8, eq_9, version_space, roots, inequality_i),
    *(eq_10, cover_size, benchmark, in_expectation),
)
