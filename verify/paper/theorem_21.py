"""Theorem 21: private learning of a finite class, which the paper quotes from the literature."""

from fractions import Fraction

from constructions.exact.reals.functions import exp, log
from constructions.learning.classes import HypothesisClass
from constructions.learning.dimensions import vc_dimension
from constructions.measures.distribution import Distribution, uniform
from constructions.measures.family import Family
from constructions.measures.space import Event
from constructions.privacy.accuracy import failure_probability
from constructions.privacy.exponential import exponential_failure_bound, exponential_learner
from verify import (
    Assertions,
    Result,
    Unbounded,
    claim,
    distributions,
    events,
    hypothesis_classes,
    integers,
    le,
    lesssim,
    note,
    rationals,
    require,
    sampled_from,
)
from verify.paper.support.private_samples import (
    LOWER_BOUND_READING,
    PRIVACY_LEVELS,
    SCALES,
    UPPER_BOUND_READING,
    Samples,
    every_learner_needs,
    exponential_mechanism_needs,
    noisily_labelled,
    symbolic_log,
    two_constants,
)

_READING = (
    'The paper prints "(α, β)" for both privacy and accuracy, and "m =". This is read as the next '
    "sentence uses it: (α, 0)-private and (ε, δ)-accurate, up to a constant, with d the VC "
    "dimension. It concerns the result as quoted, and not its source."
)


def _high_confidence(points: int) -> Unbounded:
    """At ε = 1/4, α = 1/L and δ = e^(−L), m is at least L(L − 1); the bound is linear in L."""
    return Unbounded(
        lambda L: {
            "F": two_constants(points)["F"],
            "mu": uniform(points),
            "epsilon": Fraction(1, 4),
            "alpha": Fraction(1, L),
            "L": L,
        },
        lambda L: L * (L - 1) / (16 * (1 + L) + 4 * L * symbolic_log(2)),
        start=2,
    )


_FAMILIES = (_high_confidence(1), _high_confidence(2))


@claim(
    id="theorem-21.statement",
    source="Appendix F.2, Theorem 21",
    reading=f"{_READING} {LOWER_BOUND_READING}",
    F=hypothesis_classes(min_functions=2),
    mu=distributions(),
    epsilon=SCALES,
    alpha=PRIVACY_LEVELS,
    L=integers(1),
    growth=["L"],
    unbounded=_FAMILIES,
    instances=200,
    max_points=4,
)
def statement(
    F: HypothesisClass,
    mu: Distribution,
    epsilon: Fraction,
    alpha: Fraction,
    L: int,
    samples: Samples = every_learner_needs,
    completed: bool = False,
) -> Assertions:
    r"""As the next sentence uses it, a finite class $F$ has an $(\alpha, 0)$-private,
    $(\epsilon, \delta)$-accurate learner with
    $m \lesssim \frac{d + \log(1/\delta)}{\epsilon^2} + \frac{\log|F|}{\alpha \epsilon}$."""
    d, delta = note("d", vc_dimension(F)), note("δ", exp(-L))
    # The learner must serve every marginal, so any one μ bounds it from below.
    m = samples(F, Family([mu]), epsilon, alpha, delta)
    for_privacy = log(len(F)) + (L if completed else 0)
    return lesssim(m, (d + L) / epsilon**2 + for_privacy / (alpha * epsilon), "m ≲ the bound")


repaired = statement.repaired(
    samples=exponential_mechanism_needs,
    completed=True,
    reading=UPPER_BOUND_READING,
    statement=r"""The exponential mechanism over a finite class $F$ is
    $(\epsilon, \delta)$-accurate with $m \lesssim \frac{d + \log(1/\delta)}{\epsilon^2} +
    \frac{\log|F| + \log(1/\delta)}{\alpha \epsilon}$.""",
    uses=["theorem-21.exponential-bound"],
    mutants=[{"completed": False, "samples": every_learner_needs, "unbounded": _FAMILIES}],
)


@claim(
    id="theorem-21.exponential-bound",
    ours=True,
    source="Not in the paper: the guarantee that the repairs of Theorems 12 and 21 use",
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
    max_points=3,
    mutants=[{"claimed_size": 20}],
)
def exponential_bound(
    f: Event,
    g: Event,
    mu: Distribution,
    noise: Fraction,
    epsilon: Fraction,
    m: int,
    r: Fraction,
    claimed_size: int = 1,
) -> Assertions:
    r"""The exponential mechanism over $H$ has excess risk above $\epsilon$ with probability at most
    $2|H| \exp(-2m\epsilon^2/9) + |H| \exp(-\alpha \epsilon m/6)$."""
    require("g is more than ε worse than f", mu(f ^ g) * (1 - 2 * noise) > epsilon)
    H, D = HypothesisClass([f, g]), noisily_labelled(mu, f, noise)
    failure = failure_probability(exponential_learner(H, m, r), H, D, epsilon)
    bound = exponential_failure_bound(len(H), claimed_size * m, epsilon, 2 * log(r))
    return le(failure, bound, "the failure probability", trivial=1)


RESULT = Result(
    "theorem-21",
    "Private learning of finite classes, as quoted",
    [statement, repaired, exponential_bound],
    remarks=[
        'The statement has "(α, β)" for both privacy and accuracy, where the sentence after it '
        'has (α, 0) and (ε, δ). It does not introduce α, β or d, and its "m =" hides a constant.'
    ],
    also_numbered="Theorem 31",
)
