"""Lemma 18: a private learner under a convex family gives a private learner of thresholds.

Here privacy is (ε, δ) and accuracy is (α, β), the reverse of Definition 9. Indices a start at 0.
"""

from collections.abc import Iterator
from fractions import Fraction

from constructions.exact.logic import for_all, implies
from constructions.exact.reals.functions import ceil, floor, sqrt
from constructions.learning.classes import suffix_unions
from constructions.measures.distribution import Distribution, dirac, mixture
from constructions.measures.family import Family
from constructions.measures.space import Event, Space
from constructions.privacy.accuracy import labelled
from constructions.privacy.audits import audit_privacy, audit_pure_privacy
from constructions.privacy.exponential import exponential_learner
from constructions.privacy.reduction import ThresholdReduction, threshold_reduction
from constructions.smoothness.conflict_graph import separated_sets
from verify import (
    Assertions,
    Finding,
    Result,
    chain,
    claim,
    eq,
    events,
    gtrsim,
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
    "Only K ≥ 2 is tried.",
    uses=["lemma-17.statement", "lemma-18.privacy", "lemma-18.failure", "lemma-18.gamma"],
    m=integers(1, 2),
    beta=sampled_from([Fraction(2, 5), Fraction(4, 9)]),
    N=lambda m, beta: integers(ceil(8 * m / beta), 42),
    eta=rationals("3/4", 1),
    shared=lambda N: integers(1, N),
    nu=lambda beta, N, m: runs.laws_on_indices(_thresholds_needed(beta, N, m)),
    threshold=lambda nu: runs.thresholds_on_indices(len(nu)),
    r=BASES,
    growth=["m"],
    instances=16,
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
    yield gtrsim(K, sqrt(beta * N / m), "the number of thresholds")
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
    instances=60,
    max_points=4,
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
    threshold=lambda pairs: runs.thresholds_on_indices(len(pairs)),
    instances=400,
    mutants=[{"only_on_E": False}],
)
def labels(pairs: Pairs, threshold: Event, only_on_E: bool = True) -> Iterator[Assertions]:
    r"""On the event $E$ that no point falls in another index's set, the new labels
    $y \cdot 1[x \in A_a]$ are those of the lift $g \in F$ of the threshold $g'$."""
    reduction = threshold_reduction(pairs.sets, pairs.members)
    g = note("g", reduction.lift(threshold))
    yield there_is("g ∈ F", suffix_unions(pairs.sets), lambda f: f == g)
    for a in reduction.indices:
        for x in ~reduction.collisions(a) if only_on_E else g.space:
            yield eq(reduction.label(a, int(a in threshold), x), int(x in g), "the label is g(x)")


@claim(
    id="lemma-18.collision",
    source=_PROOF,
    reading=_PAIRS,
    pairs=PairsDomain(),
    nu=lambda pairs: runs.laws_on_indices(len(pairs)),
    gamma=lambda pairs: rationals(pairs.spill, 1, open_low=not pairs.spill > 0),
    m=integers(1, 5),
    instances=500,
)
def collision(
    pairs: Pairs, nu: Distribution, gamma: Fraction, m: int, complement: bool = False
) -> Assertions:
    r"""$P(E) \le mK\gamma$, where $E$ is the event that no point falls in another index's set."""
    reduction, K = threshold_reduction(pairs.sets, pairs.members), note("K", len(pairs))
    on_E = note("P(E)", 1 - reduction.collision_probability(nu, m))
    name, value = ("P(Eᶜ)", 1 - on_E) if complement else ("P(E)", on_E)
    return le(value, m * K * gamma, f"{name} ≤ mKγ", trivial=1)


@claim(
    id="lemma-18.accuracy",
    source=f"{_PROOF}, the display",
    reading=f"{_PAIRS} η is the largest that they allow.",
    pairs=PairsDomain(),
    nu=lambda pairs: runs.laws_on_indices(len(pairs)),
    threshold=lambda pairs: runs.thresholds_on_indices(len(pairs)),
    h=events(),
    instances=600,
    mutants=[{"share": 1}],
)
def accuracy(
    pairs: Pairs, nu: Distribution, threshold: Event, h: Event, share: Fraction = Fraction(1, 2)
) -> Assertions:
    r"""$P_\mu(h \ne g) \ge E_{i \sim \nu}[\mu_i(A_i) P_{\mu_i}(h \ne g'(i) \mid A_i)] \ge
    \frac{\eta}{2} P_\nu(h' \ne g')$, for $\mu = \sum_i \nu_i \mu_i$ and the lift $g$ of $g'$."""
    reduction, eta = threshold_reduction(pairs.sets, pairs.members), note("η", pairs.own_mass)
    wrong, rounded = h ^ note("g", reduction.lift(threshold)), note("h′", reduction.rounded(h))
    on_own_sets = sum(nu[i] * pairs.members[i](wrong & pairs.sets[i]) for i in reduction.indices)
    return (
        chain(reduction.marginal(nu)(wrong))
        .ge(on_own_sets, "only the own sets", trivial=0)
        .ge(share * eta * nu(rounded ^ threshold), "rounding", trivial=0)
    )


@claim(
    id="lemma-18.failure",
    source=f"{_PROOF}, after the display",
    reading=f"{_PAIRS} η and γ are the best that they allow. The inner learner is the exponential "
    "mechanism, and β is its exact failure probability on μ labelled by g.",
    uses=["lemma-18.labels", "lemma-18.collision.repaired", "lemma-18.accuracy"],
    pairs=PairsDomain(),
    nu=lambda pairs: runs.laws_on_indices(len(pairs)),
    threshold=lambda pairs: runs.thresholds_on_indices(len(pairs)),
    error=rationals(0, 1, open_high=True),
    m=integers(1, 4),
    r=BASES,
    instances=100,
    max_points=4,
    mutants=[{"collisions": 0}],
)
def failure(
    pairs: Pairs,
    nu: Distribution,
    threshold: Event,
    error: Fraction,
    m: int,
    r: Fraction,
    collisions: int = 1,
) -> Assertions:
    r"""If the inner learner is $(\alpha, \beta)$-accurate, the outer one is
    $(2\alpha/\eta, \beta + mK\gamma)$-accurate."""
    reduction = threshold_reduction(pairs.sets, pairs.members)
    K, gamma, alpha = len(pairs), note("γ", pairs.spill), note("α", error * pairs.own_mass / 2)
    inner = exponential_learner(reduction.functions, m, r)
    beta = runs.inner_failure(inner, reduction.functions, reduction, nu, threshold, alpha)
    fails = runs.outer_failure(reduction.learner(inner), nu, threshold, error)
    return le(fails, beta + collisions * m * K * gamma, "the failure probability", trivial=1)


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
    mutants=[{"divisor": 4}],
)
def gamma(m: int, N: int, K: int, gamma: Fraction, divisor: int = 2) -> Iterator[Assertions]:
    r"""With $K = \lfloor N\gamma/2 \rfloor$ and $\gamma = \sqrt{2\beta/(mN)}$,
    $mK\gamma \le mN\gamma^2/2 = \beta$."""
    require("K ≤ Nγ/2", N * gamma >= 2 * K)
    beta = note("β", gamma * gamma * (m * N) / 2)
    yield from (
        chain(m * K * gamma).le(m * N * gamma**2 / divisor, "mKγ ≤ mNγ²/2").eq(beta, "mNγ²/2 = β")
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
        collision.repaired(
            complement=True,
            statement=r"$P(E^c) \le mK\gamma$.",
            mutants=[{"complement": False}],
        ),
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
            cause="E is the good event; mKγ bounds the probability that it fails.",
            repair="Write P(Eᶜ) ≤ mKγ.",
            consequence="None: the next line already uses the bound in this form.",
        ),
        *second_part.FINDINGS,
    ],
    remarks=[
        "Privacy is (ε, δ) and accuracy is (α, β) here, the reverse of Definition 9.",
        "The proof writes A_i and j ≠ i, with i the example's position, for A_{a_i} and j ≠ a_i. "
        "It also writes “g′ ∈ F” for g′ ∈ F′, and D′ for D where the sample is said to be i.i.d.",
        "The privacy argument fixes one draw from μ_i for each i ∈ [K]. As examples are replaced "
        "independently, it needs one draw for each position and each index.",
        "The proof assumes that K ≥ 1, which needs βN(η) ≥ 2m. Below that the lemma says nothing.",
    ],
    also_numbered="Lemma 28",
)
