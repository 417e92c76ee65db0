"""The steps in the proof of Theorem 12, and the lower bound that refutes its sample size."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from constructions import (
    Distribution,
    Event,
    HypothesisClass,
    Mechanism,
    audit_pure_privacy,
    exp,
    expectation,
    exponential_learner,
    failure_probability,
    greedy_packing,
    labelled,
    log,
    maximum,
    private_sample_lower_bound,
    risk,
    total_variation,
)
from verify import (
    Assertions,
    Function,
    claim,
    distributions,
    events,
    functions,
    ge,
    hint,
    hypothesis_classes,
    integers,
    le,
    note,
    rationals,
    require,
    sequences,
)
from verify.paper.support.private_runs import Learner
from verify.paper.support.private_samples import BASES, SCALES, no_output_serves, noisily_labelled

_LAST_SENTENCE = "Appendix F.2, last sentence"
_LOWER_BOUND = "Not in the paper: the lower bound that refutes Theorems 12 and 21"


@claim(
    id="theorem-12.privacy",
    source="Appendix F.2",
    reading="The mechanism's weights are r^(−mistakes) for a rational r, so e^α = r². It is "
    "audited over any class, as any class can be a cover.",
    cover=hypothesis_classes(min_functions=2, max_functions=3),
    m=integers(1, 4),
    r=BASES,
    instances=150,
    proof_effort=0,
    mutants=[{"learner": lambda H, m, r: exponential_learner(H, m, r * r)}],
)
def privacy(
    cover: HypothesisClass, m: int, r: Fraction, learner: Learner = exponential_learner
) -> Assertions:
    r"""The exponential mechanism over a uniform cover is $(\alpha, 0)$-private."""
    audit = audit_pure_privacy(learner(cover, m, r))
    note("the worst S, S′ and event", (audit.first, audit.second, audit.event))
    return le(audit.ratio, r**2, "P(A(S) ∈ E) / P(A(S′) ∈ E) ≤ e^α")


@claim(
    id="theorem-12.risk",
    source=_LAST_SENTENCE,
    reading="The sentence gives no argument. This is the one that we supply, for every learner: "
    "the cover's f̂ is at most ε worse than f. D is its marginal μ and P(y = 1 | x).",
    mu=distributions(),
    chance_of_one=functions(rationals(0, 1)),
    f=events(),
    f_hat=events(),
    instances=300,
)
def risk_of_a_neighbour(
    mu: Distribution, chance_of_one: Function[Fraction], f: Event, f_hat: Event
) -> Assertions:
    r"""$L_D(\hat f) \le L_D(f) + \mu(f \ne \hat f)$, for the marginal $\mu$ of $D$."""

    def loss(h: Event) -> Fraction:
        return expectation(mu, lambda x: 1 - chance_of_one(x) if x in h else chance_of_one(x))

    return le(loss(f_hat), loss(f) + mu(f ^ f_hat), "L_D(f̂) ≤ L_D(f) + μ(f ≠ f̂)", trivial=1)


@claim(
    id="theorem-12.two-epsilon",
    source=_LAST_SENTENCE,
    reading="The learner is the exponential mechanism, and δ is its exact failure probability "
    "for the cover. F_ε is a maximal packing under the marginal of D, so it covers under that "
    "marginal, which is all that Definition 7 gives as it is worded.",
    uses=["theorem-12.risk"],
    F=hypothesis_classes(min_functions=2),
    mu=distributions(),
    chance_of_one=functions(rationals(0, 1)),
    epsilon=rationals(0, "1/2"),
    m=integers(1, 3),
    r=BASES,
    instances=200,
    mutants=[{"cover": lambda F, mu, epsilon: greedy_packing(F, mu, 2 * epsilon)}],
)
def two_epsilon(
    F: HypothesisClass,
    mu: Distribution,
    chance_of_one: Function[Fraction],
    epsilon: Fraction,
    m: int,
    r: Fraction,
    cover: Callable[[HypothesisClass, Distribution, Fraction], HypothesisClass] = greedy_packing,
) -> Iterator[Assertions]:
    r"""A learner that is $(\epsilon, \delta)$-accurate for an $\epsilon$-uniform cover $F_\epsilon$
    is $(2\epsilon, \delta)$-accurate for $F$."""
    D, F_epsilon = labelled(mu, chance_of_one), note("F_ε", cover(F, mu, epsilon))
    require("F_ε is smaller than F", len(F_epsilon) < len(F))
    best, best_in_cover = (min(risk(f, D) for f in each) for each in (F, F_epsilon))
    yield le(best_in_cover, best + epsilon, "the cover loses at most ε", trivial=1)
    learner = exponential_learner(F_epsilon, m, r)
    delta = note("δ", failure_probability(learner, F_epsilon, D, epsilon))
    yield le(failure_probability(learner, F, D, 2 * epsilon), delta, "accuracy", trivial=1)


@claim(
    id="theorem-12.group-privacy",
    ours=True,
    source=_LOWER_BOUND,
    reading="The argument covers every learner. It is tested on the exponential mechanism, at its "
    "exact e^α and δ, with the labels of two functions each flipped with probability `noise`.",
    f=events(),
    g=events(),
    mu=distributions(),
    noise=rationals(0, "1/4"),
    epsilon=rationals(0, "1/4"),
    m=integers(1, 6),
    r=BASES,
    instances=120,
    max_points=4,
    mutants=[{"audit": lambda learner: Fraction(101, 100)}],
)
def group_privacy(
    f: Event,
    g: Event,
    mu: Distribution,
    noise: Fraction,
    epsilon: Fraction,
    m: int,
    r: Fraction,
    audit: Callable[[Mechanism], Fraction] = lambda learner: audit_pure_privacy(learner).ratio,
) -> Iterator[Assertions]:
    r"""If no function has excess risk at most $\epsilon$ under both of two laws that are $\tau$
    apart, an $(\alpha, 0)$-private learner that is $(\epsilon, \delta)$-accurate on both has
    $(1 + \tau(e^\alpha - 1))^m \ge (1 - \delta)/\delta$."""
    H = HypothesisClass([f, g])
    first, second = (noisily_labelled(mu, each, noise) for each in (f, g))
    conflict = no_output_serves(H, first, second, epsilon)
    require("no output serves both laws", conflict)
    learner, tau = exponential_learner(H, m, r), total_variation(first, second)
    ratio = note("e^α", audit(learner))
    delta = note("δ", maximum(failure_probability(learner, H, D, epsilon) for D in (first, second)))
    factor = (1 + tau * (ratio - 1)) ** m
    yield ge(factor * delta, 1 - delta, "the odds of success", trivial=Fraction(1, 2))
    if conflict:
        bound = private_sample_lower_bound(H, first, second, epsilon, log(ratio), delta)
        yield ge(m, bound.samples, "the bound on m", trivial=0)


@claim(
    id="theorem-12.every-learner",
    ours=True,
    source=_LOWER_BOUND,
    reading="X is one point, and P_k is the probability that the learner outputs 1 there when k of "
    "its m labels are 1. The premises are Definition 9 for β = 0 and ε < 1.",
    P=sequences(rationals(0, 1), min_length=2),
    ratio=rationals(1, None),
    delta=SCALES,
    instances=300,
)
def every_learner(P: tuple[Fraction, ...], ratio: Fraction, delta: Fraction) -> Assertions:
    r"""If $P_{k+1} \le e^\alpha P_k$ for all $k$, $P_0 \le \delta$ and $P_m \ge 1 - \delta$, then
    $e^{\alpha m} \delta \ge 1 - \delta$."""
    m = len(P) - 1
    require("it is private", (P[k + 1] <= ratio * P[k] for k in range(m)))
    require("it is accurate on the labels 0", P[0] <= delta)
    require("it is accurate on the labels 1", P[m] >= 1 - delta)
    hint(le(P[k], ratio**k * delta) for k in range(m + 1))
    hint(le(P[m], ratio**m * delta))
    return ge(ratio**m * delta, 1 - delta, "e^(αm)·δ ≥ 1 − δ")


@claim(
    id="theorem-12.missing-term",
    ours=True,
    source=_LOWER_BOUND,
    reading="Two labellings that differ on mass τ = 3ε have no accurate output in common. The left "
    "side is what theorem-12.group-privacy then gives for m. δ is e^(−L).",
    uses=["theorem-12.group-privacy"],
    epsilon=rationals(0, "1/3", open_low=True),
    alpha=SCALES,
    L=rationals(1, None),
    instances=100,
)
def missing_term(epsilon: Fraction, alpha: Fraction, L: Fraction) -> Assertions:
    r"""For $\delta \le 1/e$ and $\alpha \le 1$,
    $\frac{\log((1 - \delta)/\delta)}{\log(1 + 3\epsilon(e^\alpha - 1))} \ge
    \frac{\log(1/\delta)}{12 \alpha \epsilon}$."""
    samples = log(exp(L) - 1) / log(1 + 3 * epsilon * (exp(alpha) - 1))
    return ge(samples, L / (12 * alpha * epsilon), "m ≥ log(1/δ)/(12αε)")


CLAIMS = (privacy, risk_of_a_neighbour, two_epsilon, group_privacy, every_learner, missing_term)
