"""Lemma 18: a private learner under a convex family gives a private learner of thresholds.

Here privacy is (ε, δ) and accuracy is (α, β), the reverse of Definition 9.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from constructions import (
    Distribution,
    Event,
    Family,
    Space,
    ThresholdReduction,
    audit_privacy,
    audit_pure_privacy,
    ceil,
    dirac,
    exponential_learner,
    floor,
    for_all,
    implies,
    labelled,
    mixture,
    separated_sets,
    sqrt,
    suffix_unions,
    threshold_reduction,
)
from verify import (
    Assertions,
    Finding,
    Result,
    chain,
    claim,
    eq,
    events,
    ge,
    integers,
    le,
    note,
    rationals,
    require,
    sampled_from,
    step,
    there_is,
)
from verify.paper import lemma_18_infinite as second_part
from verify.paper.support import reduction_runs as runs
from verify.paper.support.private_samples import BASES, SCALES
from verify.paper.support.reduction_pairs import Pairs, PairsDomain

_PROOF = "Appendix F.1, proof of Lemma 18"
_PAIRS = (
    "The proof writes A_i, with the example's position i, where the set A_a of its index is meant. "
    "The pairs are any K with Lemma 17's two properties; further members raise N(η) as needed."
)


def _thresholds_needed(beta: Fraction, N: int, m: int) -> int:
    """K = ⌊Nγ/2⌋ at γ = √(2β/(mN))."""
    return floor(N * sqrt(2 * beta / (m * N)) / 2)


@claim(
    id="lemma-18.statement",
    source="Appendix F.1, Lemma 18, first part",
    reading="U is the convex hull of η·δ_i + (1 − η)·π over N points, so N(η) = N; π is "
    "uniform on the first `shared` points. The inner learner is the exponential mechanism, and α "
    "is its least error at confidence 1 − β on the one distribution that the proof runs it on. "
    "Only K = 2 is within reach, which tells no rate: that is proved as lemma-18.gamma.",
    uses=["lemma-17.statement", "lemma-18.privacy", "lemma-18.failure", "lemma-18.gamma"],
    m=integers(1, 2),
    beta=sampled_from([Fraction(2, 5), Fraction(4, 9)]),
    N=lambda m, beta: integers(ceil(8 * m / beta), 42),
    eta=rationals("3/4", 1),
    shared=lambda N: integers(1, N),
    nu=lambda beta, N, m: runs.laws_on_indices(_thresholds_needed(beta, N, m)),
    threshold=lambda nu: runs.ThresholdsOnIndices(len(nu)),
    r=BASES,
    instances=16,
    proof_effort=0,
    mutants=[{"outer": runs.reusing_one_example}],
)
def statement(
    m: int,
    beta: Fraction,
    N: int,
    eta: Fraction,
    shared: int,
    nu: Distribution,
    threshold: Event,
    r: Fraction,
    outer: runs.Outer = ThresholdReduction.learner,
) -> Iterator[Assertions]:
    r"""For convex $U$, an $(\epsilon, \delta)$-private, $(\alpha, \beta)$-accurate learner with $m$
    examples for every generalized threshold class gives an $(\epsilon, \delta)$-private,
    $(2\alpha/\eta, 2\beta)$-accurate learner with $m$ examples for thresholds on $[K]$, where
    $K = \Omega(\sqrt{\beta N(\eta)/m})$."""
    K, X = note("K", _thresholds_needed(beta, N, m)), Space(N)
    pi = Distribution.normalized([int(x < shared) for x in X], X)
    U = Family(mixture([dirac(x, X), pi], [eta, 1 - eta]) for x in X)
    # 2K/N is rational and at most γ, and Lemma 17 still gives K pairs for it.
    found = separated_sets(U, eta, Fraction(2 * K, N), [[x] for x in X])
    reduction = threshold_reduction(found.sets[:K], found.members[:K])
    inner = exponential_learner(reduction.functions, m, r)
    learner = outer(reduction, inner)
    data = labelled(reduction.marginal(nu), reduction.lift(threshold))
    alpha = note("α", runs.least_error(inner, data, beta))
    require("the promised error 2α/η is below 1", 2 * alpha < eta)
    yield ge(K, sqrt(beta * N / (8 * m)), "the number of thresholds")
    yield le(audit_pure_privacy(learner).ratio, audit_pure_privacy(inner).ratio, "privacy")
    fails = runs.outer_failure(learner, nu, threshold, 2 * alpha / eta)
    yield le(fails, 2 * beta, "accuracy", trivial=1)


@claim(
    id="lemma-18.privacy",
    source=_PROOF,
    reading=f"{_PAIRS} The inner learner is the exponential mechanism, audited at any e^ε.",
    pairs=PairsDomain(most=2),
    m=integers(1, 2),
    r=BASES,
    ratio=lambda r: rationals(1, r),
    instances=100,
    mutants=[{"outer": runs.reusing_one_example}],
)
def privacy(
    pairs: Pairs,
    m: int,
    r: Fraction,
    ratio: Fraction,
    outer: runs.Outer = ThresholdReduction.learner,
) -> Assertions:
    r"""If the inner learner is $(\epsilon, \delta)$-private, so is the outer one."""
    reduction = threshold_reduction(pairs.sets, pairs.members)
    inner = exponential_learner(reduction.functions, m, r)
    delta = note("the inner learner's δ", audit_privacy(inner, ratio).beta)
    return le(audit_privacy(outer(reduction, inner), ratio).beta, delta, "δ is kept", trivial=1)


@claim(
    id="lemma-18.labels",
    source=_PROOF,
    reading=_PAIRS,
    pairs=PairsDomain(),
    threshold=lambda pairs: runs.ThresholdsOnIndices(len(pairs)),
    instances=400,
    proof_effort=Fraction(1, 4),
    mutants=[{"outside_E": lambda reduction, a: reduction.always_one}],
)
def labels(
    pairs: Pairs,
    threshold: Event,
    outside_E: Callable[[ThresholdReduction, int], Event] = ThresholdReduction.collisions,
) -> Iterator[Assertions]:
    r"""On the event $E$ that no point falls in another index's set, the new labels
    $y \cdot 1[x \in A_a]$ are those of the lift $g \in F$ of the threshold $g'$."""
    reduction = threshold_reduction(pairs.sets, pairs.members)
    g = note("g", reduction.lift(threshold))
    yield there_is("g ∈ F", suffix_unions(pairs.sets), lambda f: f == g)
    for a in reduction.indices:
        for x in ~outside_E(reduction, a):
            yield eq(reduction.label(a, int(a in threshold), x), int(x in g), "the label is g(x)")


COLLISIONS: dict[str, Any] = {
    "source": _PROOF,
    "reading": _PAIRS,
    "pairs": PairsDomain(),
    "nu": lambda pairs: runs.laws_on_indices(len(pairs)),
    "gamma": lambda pairs: rationals(pairs.spill, 1, open_low=not pairs.spill > 0),
    "m": integers(1, 5),
    "instances": 500,
}


@claim(id="lemma-18.collision", **COLLISIONS)
def collision(pairs: Pairs, nu: Distribution, gamma: Fraction, m: int) -> Assertions:
    r"""$P(E) \le mK\gamma$, where $E$ is the event that no point falls in another index's set."""
    reduction, K = threshold_reduction(pairs.sets, pairs.members), note("K", len(pairs))
    on_E = note("P(E)", 1 - reduction.collision_probability(nu, m))
    return le(on_E, m * K * gamma, "P(E) ≤ mKγ", trivial=1)


@claim(id="lemma-18.collision.repaired", repairs="lemma-18.collision", proof_effort=1, **COLLISIONS)
def some_collision(pairs: Pairs, nu: Distribution, gamma: Fraction, m: int) -> Assertions:
    r"""$P(E^c) \le mK\gamma$."""
    reduction, K = threshold_reduction(pairs.sets, pairs.members), note("K", len(pairs))
    return le(reduction.collision_probability(nu, m), m * K * gamma, "P(Eᶜ) ≤ mKγ", trivial=1)


@claim(
    id="lemma-18.accuracy",
    source=f"{_PROOF}, the display",
    reading=f"{_PAIRS} η is the largest that they allow.",
    pairs=PairsDomain(),
    nu=lambda pairs: runs.laws_on_indices(len(pairs)),
    threshold=lambda pairs: runs.ThresholdsOnIndices(len(pairs)),
    h=events(),
    instances=600,
    proof_effort=2,
)
def accuracy(pairs: Pairs, nu: Distribution, threshold: Event, h: Event) -> Assertions:
    r"""$P_\mu(h \ne g) \ge E_{i \sim \nu}[\mu_i(A_i) P_{\mu_i}(h \ne g'(i) \mid A_i)] \ge
    \frac{\eta}{2} P_\nu(h' \ne g')$, for $\mu = \sum_i \nu_i \mu_i$ and the lift $g$ of $g'$."""
    reduction, eta = threshold_reduction(pairs.sets, pairs.members), note("η", pairs.own_mass)
    wrong, rounded = h ^ note("g", reduction.lift(threshold)), note("h′", reduction.rounded(h))
    on_own_sets = sum(nu[i] * pairs.members[i](wrong & pairs.sets[i]) for i in reduction.indices)
    return (
        chain(reduction.marginal(nu)(wrong))
        .ge(on_own_sets, "only the own sets", trivial=0)
        .ge(eta / 2 * nu(rounded ^ threshold), "rounding", trivial=0)
    )


@claim(
    id="lemma-18.failure",
    source=f"{_PROOF}, after the display",
    reading=f"{_PAIRS} η and γ are the best that they allow. The inner learner is the exponential "
    "mechanism, and β is its exact failure probability on μ labelled by g.",
    uses=["lemma-18.labels", "lemma-18.collision.repaired", "lemma-18.accuracy"],
    pairs=PairsDomain(),
    nu=lambda pairs: runs.laws_on_indices(len(pairs)),
    threshold=lambda pairs: runs.ThresholdsOnIndices(len(pairs)),
    error=rationals(0, 1, open_high=True),
    m=integers(1, 4),
    r=BASES,
    instances=100,
)
def failure(
    pairs: Pairs,
    nu: Distribution,
    threshold: Event,
    error: Fraction,
    m: int,
    r: Fraction,
) -> Assertions:
    r"""If the inner learner is $(\alpha, \beta)$-accurate, the outer one is
    $(2\alpha/\eta, \beta + mK\gamma)$-accurate."""
    reduction = threshold_reduction(pairs.sets, pairs.members)
    K, gamma, alpha = len(pairs), note("γ", pairs.spill), note("α", error * pairs.own_mass / 2)
    inner = exponential_learner(reduction.functions, m, r)
    beta = runs.inner_failure(inner, reduction.functions, reduction, nu, threshold, alpha)
    fails = runs.outer_failure(reduction.learner(inner), nu, threshold, error)
    return le(fails, beta + m * K * gamma, "the failure probability", trivial=1)


@claim(
    id="lemma-18.gamma",
    source=f"{_PROOF}, the choice of γ",
    reading="γ is the input and β is solved from γ = √(2β/(mN)), so that both are rational. K is "
    "any integer from 0 to Nγ/2, the floor included.",
    m=integers(1),
    N=integers(1, search_to=200),
    K=integers(0, search_to=8),
    gamma=SCALES,
    instances=500,
)
def gamma(m: int, N: int, K: int, gamma: Fraction) -> Iterator[Assertions]:
    r"""With $K = \lfloor N\gamma/2 \rfloor$ and $\gamma = \sqrt{2\beta/(mN)}$,
    $mK\gamma \le mN\gamma^2/2 = \beta$."""
    require("K ≤ Nγ/2", N * gamma >= 2 * K)
    beta = note("β", gamma * gamma * (m * N) / 2)
    yield from (
        chain(m * K * gamma).le(m * N * gamma**2 / 2, "mKγ ≤ mNγ²/2").eq(beta, "mNγ²/2 = β")
    )
    is_the_floor = for_all([K >= 1, N * gamma < 2 * (K + 1)])
    yield step("the floor has K² ≥ βN/(8m)", implies(is_the_floor, beta * N <= 8 * m * K * K))


RESULT = Result(
    "lemma-18",
    "From private learning under a convex family to private learning of thresholds",
    [
        statement,
        privacy,
        labels,
        collision,
        some_collision,
        accuracy,
        failure,
        gamma,
        *second_part.CLAIMS,
    ],
    uses=["lemma-17", "definition-5"],
    findings=[
        Finding(
            "The proof of Lemma 18 bounds P(E) where it means the complement",
            ["lemma-18.collision"],
            severity="typo",
            stakes="trifle",
            quote=r"$\mathbb{P}[\mathcal{E}] \le mK\gamma$",
            cause="E is the good event; mKγ bounds the probability that it fails.",
            repair="Write P(Eᶜ) ≤ mKγ, as the next line uses it.",
        ),
        *second_part.FINDINGS,
    ],
    remarks=[
        "Privacy is (ε, δ) and accuracy is (α, β), the reverse of Definition 9.",
        "The proof writes A_i and j ≠ i for A_{a_i} and j ≠ a_i, g′ ∈ F for g′ ∈ F′, "
        "and D′ for D where the sample is said to be i.i.d.",
        "The privacy argument fixes one draw for each index; it needs one for each "
        "index and position.",
    ],
    also_numbered="Lemma 28",
)
