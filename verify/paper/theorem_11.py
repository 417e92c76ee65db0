"""Theorem 11: private learnability implies generalized smoothness. It omits that U is convex."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache

from constructions import (
    Distribution,
    HypothesisClass,
    Space,
    audit_pure_privacy,
    dirac,
    diracs,
    exp,
    failure_probability,
    fragmentation_number,
    labelled,
    majority_learner,
    majority_worst_failure,
    uniform,
)
from verify import (
    Assertions,
    Finding,
    Function,
    Result,
    chain,
    claim,
    eq,
    functions,
    hypothesis_classes,
    integers,
    le,
    lt,
    pick,
    rationals,
    sampled_from,
    unchecked,
)
from verify.paper.support.private_runs import gain_per_example
from verify.paper.support.private_samples import OPEN_UNIT

_EPSILON, _SIZE, _BASE = Fraction(1, 4), 500, Fraction(21, 20)


@cache
def _worst_failure() -> Fraction:
    return majority_worst_failure(_SIZE, _EPSILON, _BASE)


@cache
def _privacy_ratio(points: int) -> Fraction:
    return audit_pure_privacy(majority_learner(points, _SIZE, _BASE)).ratio


@claim(
    id="theorem-11.statement",
    source="Section 6, Theorem 11",
    uses=["theorem-19.statement", "lemma-2.statement"],
    disputed="Let U be all point masses on ℕ. It is not generalized smooth, as μ0({n}) → 0. With k "
    "labels 1 among m, output the constant 1 with odds (21/20)^(2k−m), else the constant 0. This "
    "is (0.1, 0)-private, as (21/20)² ≤ e^0.1. Under a point mass the better constant is optimal, "
    "and the chance of missing it by more than ε vanishes as m grows, whatever the class.",
    reading="Computed exactly, at ε = 1/4 and m = 500: the learner is (0.1, 0)-private over all "
    "neighbouring data sets, and at P(y = 1) = 5/8 it outputs the worse constant with probability "
    "below 1/32. Argued: that this bounds every D, that the size of the space plays no part, and "
    "that for every ε the failure probability falls geometrically in m. theorem-11.majority tests "
    "the argued steps on finite spaces.",
    points=sampled_from([2, 16]),
    instances=16,
)
def statement(points: int) -> Iterator[Assertions]:
    r"""For some $c_0 > 0$: let $U$ be a distribution class under which every generalized threshold
    class is, for every $\epsilon > 0$, $(0.1, c_0/(m^2 \log m))$-privately
    $(\epsilon, 1/32)$-accurately learnable with some finite $m$. Then $U$ is generalized smooth."""
    yield eq(fragmentation_number(diracs(points), _EPSILON), points, "N(ε) grows with the space")
    yield le(_privacy_ratio(points), exp(Fraction(1, 10)), "the learner is (0.1, 0)-private")
    yield le(_worst_failure(), Fraction(1, 32), "it fails with probability at most 1/32")


repaired = unchecked(
    "theorem-11.statement.repaired",
    r"Theorem 11, for a convex distribution class $U$.",
    "Every family on a finite space is generalized smooth, so no finite instance can test it. It "
    "follows from Lemma 2 and Theorem 19, which rests on a quoted lower bound.",
    source="Section 6, Theorem 11",
    repairs="theorem-11.statement",
    uses=["theorem-19.statement", "lemma-2.statement"],
)


@claim(
    id="theorem-11.majority",
    ours=True,
    source="Not in the paper: the learner in the argument against Theorem 11",
    uses=["theorem-21.moment"],
    F=hypothesis_classes(max_functions=3),
    chance_of_one=functions(rationals(0, 1)),
    epsilon=OPEN_UNIT,
    m=integers(1, 16),
    instances=250,
    # On a mixture of point masses the learner fails: this is where convexity matters.
    mutants=[{"marginal": lambda x, space: uniform(space)}],
)
def majority(
    F: HypothesisClass,
    chance_of_one: Function[Fraction],
    epsilon: Fraction,
    m: int,
    marginal: Callable[[object, Space], Distribution] = dirac,
) -> Iterator[Assertions]:
    r"""For any class, and any $D$ whose marginal is a point mass, the private majority learner
    fails no more often than at $P(y = 1) = (1 + \epsilon)/2$. That is at most $q^m$, for a $q < 1$
    which depends on $\epsilon$ alone."""
    D = labelled(marginal(pick("the point", F.space), F.space), chance_of_one)
    q = 1 - gain_per_example((1 + epsilon) / 2, (1 - epsilon) / 2, _BASE)
    yield from (
        chain(failure_probability(majority_learner(F.space, m, _BASE), F, D, epsilon))
        .le(majority_worst_failure(m, epsilon, _BASE), "the worst D")
        .le(q**m, "geometric decay")
    )
    yield lt(q, 1, "q < 1")


RESULT = Result(
    "theorem-11",
    "Private learnability implies generalized smoothness",
    [statement, repaired, majority],
    uses=["theorem-19", "lemma-2"],
    findings=[
        Finding(
            "Theorem 11 omits the hypothesis that U is convex",
            ["theorem-11.statement"],
            severity="statement",
            stakes="result",
            priority=100,
            quote=r"Let $\mathcal{U}$ be a distribution class on $\mathcal{X}$ such that … Then, "
            r"$\mathcal{U}$ is a generalized smooth distribution class.",
            cause="The proof uses Theorem 19, which needs convexity.",
            repair="Assume that U is convex.",
            consequence="The example also contradicts Section 1.1, by which U “admits private "
            "learnability … if and only if U is generalized smooth”, and the like sentences of the "
            "abstract and Section 7. Theorem 12 needs no convexity.",
            corrected_in="part, reportedly, in Theorem 20 of the COLT 2026 version",
            limits="Of that version (PMLR 336:729–759) we read only the abstract, which does not "
            "mention convexity. Its Theorem 20 is cited at second hand.",
        )
    ],
    remarks=[
        "Here and in Theorem 19, c0/(m² log m) needs m ≥ 2.",
        "Definition 9 twice writes X^m for (X × {0, 1})^m, and does not introduce H.",
    ],
    also_numbered="Theorem 20",
)
