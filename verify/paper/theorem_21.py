"""Theorem 21: private learning of a finite class, which the paper quotes from the literature."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from constructions import (
    Distribution,
    Event,
    Family,
    HypothesisClass,
    exp,
    exponential_learner,
    failure_probability,
    log,
    minimum,
    uniform,
    vc_dimension,
)
from verify import (
    Assertions,
    Result,
    Unbounded,
    claim,
    distributions,
    events,
    ge,
    hypothesis_classes,
    integers,
    le,
    lesssim,
    note,
    rationals,
    require,
    sampled_from,
)
from verify.paper.support import private_runs as runs
from verify.paper.support.private_samples import (
    LOWER_BOUND_READING,
    OPEN_UNIT,
    SCALES,
    every_learner_needs,
    high_confidence,
    noisily_labelled,
    symbolic_log,
    two_constants,
)

SOURCE = "Appendix F.2, Theorem 21"
INPUTS: dict[str, Any] = {
    "F": hypothesis_classes(min_functions=2),
    "mu": distributions(),
    "epsilon": SCALES,
    "alpha": OPEN_UNIT,
    "L": integers(1),
}


def _two_constants(points: int, L: int) -> dict[str, Any]:
    return {"F": two_constants(points)["F"], "mu": uniform(points), **high_confidence(L)}


def _high_confidence(points: int) -> Unbounded:
    return Unbounded(
        lambda L: _two_constants(points, L),
        lambda L: L * (L - 1) / (16 * (1 + L) + 4 * L * symbolic_log(2)),
        start=2,
    )


@claim(
    id="theorem-21.statement",
    source=SOURCE,
    reading='The paper prints "(α, β)" for both privacy and accuracy, and "m =". This is read as '
    "the next sentence uses it: (α, 0)-private and (ε, δ)-accurate, up to a constant, with d the "
    "VC dimension. It says nothing about β > 0, nor about the source that is quoted. "
    f"{LOWER_BOUND_READING}",
    unbounded=[_high_confidence(1), _high_confidence(2)],
    instances=100,
    max_points=4,
    **INPUTS,
)
def statement(
    F: HypothesisClass, mu: Distribution, epsilon: Fraction, alpha: Fraction, L: int
) -> Assertions:
    r"""As the next sentence uses it, a finite class $F$ has an $(\alpha, 0)$-private,
    $(\epsilon, \delta)$-accurate learner with
    $m \lesssim \frac{d + \log(1/\delta)}{\epsilon^2} + \frac{\log|F|}{\alpha \epsilon}$."""
    d, delta = note("d", vc_dimension(F)), note("δ", exp(-L))
    # The learner must serve every marginal, so any one μ bounds it from below.
    m = every_learner_needs(F, Family([mu]), epsilon, alpha, delta)
    bound = (d + log(1 / delta)) / epsilon**2 + log(len(F)) / (alpha * epsilon)
    return lesssim(m, bound, "m ≲ the bound")


@claim(
    id="theorem-21.statement.repaired",
    repairs="theorem-21.statement",
    source=SOURCE,
    reading=runs.RUN_READING,
    uses=["theorem-21.moment", "theorem-21.exponential-bound"],
    examples=[_two_constants(1, L) for L in (2, 4, 8, 16, 32)],
    instances=200,
    max_points=5,
    mutants=[{"learner": runs.with_few_examples}],
    **INPUTS,
)
def repaired(
    F: HypothesisClass,
    mu: Distribution,
    epsilon: Fraction,
    alpha: Fraction,
    L: int,
    learner: runs.Learner = exponential_learner,
) -> Iterator[Assertions]:
    r"""The exponential mechanism over a finite class $F$ is $(\epsilon, \delta)$-accurate with
    $m \lesssim \frac{d + \log(1/\delta)}{\epsilon^2} +
    \frac{\log|F| + \log(1/\delta)}{\alpha \epsilon}$."""
    d = note("d", vc_dimension(F))
    bound = (d + L) / epsilon**2 + (log(len(F)) + L) / (alpha * epsilon)
    U = Family([mu])
    return runs.learns_within(bound, F, F, U, epsilon=epsilon, alpha=alpha, L=L, learner=learner)


@claim(
    id="theorem-21.moment",
    ours=True,
    source="Not in the paper: the rate behind the repairs of Theorems 12 and 21",
    reading="On one example, h alone errs with probability p, and the best function alone with "
    "probability q. After m examples the mechanism outputs h with probability at most the m-th "
    "power of this mean. A union bound then gives the repaired size, with log|F| in place of d.",
    p=SCALES,
    q=rationals(0, 1),
    epsilon=SCALES,
    alpha=SCALES,
    instances=300,
    mutants=[{"share": Fraction(1)}],
)
def moment(
    p: Fraction, q: Fraction, epsilon: Fraction, alpha: Fraction, share: Fraction = Fraction(1, 2)
) -> Assertions:
    r"""If $p - q \ge \epsilon$, some $t \in [1, 1 + \alpha/2]$ has
    $1 - p - q + p/t + qt \le 1 - \min(\alpha\epsilon/4, \epsilon^2/2)$."""
    require("p + q ≤ 1", p + q <= 1)
    require("h is worse by at least ε", p - q >= epsilon)
    gain = runs.gain_per_example(p, q, 1 + alpha / 2)
    return ge(gain, share * epsilon * minimum([alpha / 2, epsilon]), "the gain per example")


@claim(
    id="theorem-21.exponential-bound",
    ours=True,
    source="Not in the paper: the usual guarantee of the exponential mechanism",
    reading="The failure probability is exact, for two functions and e^(α/2) = r. The labels are "
    "those of the first, each flipped with probability `noise`.",
    f=events(),
    g=events(),
    mu=distributions(),
    noise=sampled_from([Fraction(0), Fraction(1, 10), Fraction(1, 5)]),
    epsilon=rationals("1/2", "3/4"),
    m=integers(20, 45),
    r=sampled_from([Fraction(2), Fraction(3, 2)]),
    instances=120,
    mutants=[{"learner": lambda H, m, r: exponential_learner(H, 1, r)}],
)
def exponential_bound(
    f: Event,
    g: Event,
    mu: Distribution,
    noise: Fraction,
    epsilon: Fraction,
    m: int,
    r: Fraction,
    learner: runs.Learner = exponential_learner,
) -> Assertions:
    r"""The exponential mechanism over $H$ has excess risk above $\epsilon$ with probability at most
    $2|H| \exp(-2m\epsilon^2/9) + |H| \exp(-\alpha \epsilon m/6)$."""
    require("g is more than ε worse than f", mu(f ^ g) * (1 - 2 * noise) > epsilon)
    H, D, alpha = HypothesisClass([f, g]), noisily_labelled(mu, f, noise), 2 * log(r)
    failure = failure_probability(learner(H, m, r), H, D, epsilon)
    bound = 2 * len(H) * exp(-2 * m * epsilon**2 / 9) + len(H) * exp(-alpha * epsilon * m / 6)
    return le(failure, bound, "the failure probability", trivial=1)


RESULT = Result(
    "theorem-21",
    "Private learning of finite classes, as quoted",
    [statement, repaired, moment, exponential_bound],
    remarks=[
        "It has “(α, β)” for both privacy and accuracy, where the next sentence has (α, 0) "
        "and (ε, δ), and its “m =” hides a constant."
    ],
    also_numbered="Theorem 31",
)
