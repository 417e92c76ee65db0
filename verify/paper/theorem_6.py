"""Theorem 6: the mistakes of ERM under generalized smoothness, on realizable labels."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from constructions.exact.reals.functions import log, sqrt
from constructions.learning.classes import HypothesisClass, thresholds
from constructions.learning.dimensions import vc_dimension
from constructions.learning.game.worst_erm import worst_erm_mistakes
from constructions.learning.learners import risk_minimizers
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, Family
from constructions.measures.space import Event
from constructions.smoothness.ladders import LADDERS
from constructions.smoothness.tolerance.bounds import smoothest_base
from verify import (
    Assertions,
    Finding,
    Result,
    boundary_case,
    claim,
    families,
    integers,
    le,
    lesssim,
    note,
    pick,
    sampled_from,
    unchecked,
)
from verify.claims.relations import Statement
from verify.paper.support.optimized_rates import erm_linear, erm_power
from verify.paper.support.regret_bounds import (
    ALONG_LADDERS,
    BASES,
    CLASSES,
    INFIMUM_READING,
    LARGE_BOUND_READING,
    BaseOf,
    deciding_scales,
)
from verify.paper.support.truncated_sequences import (
    PATHWISE_READING,
    Bits,
    Points,
    bits_for,
    disagreements,
    members,
    points_for,
    truncated,
)

SOURCE = "Appendix C, proof of Theorem 6"
READING = (
    "The mistakes are exact, for the worst adaptive adversary and the worst way to break ties. "
    f"{INFIMUM_READING} {LARGE_BOUND_READING}"
)


def _bound(
    mistakes: Fraction, U: DistributionClass, mu0: Distribution, d: int, T: int
) -> Iterator[Statement]:
    boundary_case("T = 1", T == 1)
    for slope, rho in deciding_scales(U, mu0):
        root = sqrt(slope * d * T * log(T) ** 5)
        name = "mistakes ≤ C√((ρ(ε)/ε) d T ln⁵T) + ρ(ε)T"
        yield lesssim(mistakes, root, name, plus=rho * T, trivial=T)


@claim(
    id="theorem-6.statement",
    source="Section 4, Theorem 6",
    reading=READING,
    uses=["lemma-5.statement", "theorem-6.erm-transfer", "theorem-6.decomposition"],
    U=families(max_members=3),
    base=BASES,
    F=CLASSES,
    target=members,
    T=integers(1, search_to=12),
    instances=200,
    max_points=4,
)
def statement(
    U: Family, base: BaseOf, F: HypothesisClass, target: Event, T: int
) -> Iterator[Statement]:
    r"""For well-behaved $\rho$ and labels from $f^\star \in F$, ERM's expected mistakes are at most
    $\inf_\epsilon \{C \sqrt{(\rho(\epsilon)/\epsilon) d T \ln^5 T} + \rho(\epsilon) T\}$."""
    mistakes = worst_erm_mistakes(F, U, T, target)
    yield from _bound(mistakes, U, base(U), note("d", vc_dimension(F)), T)


@lru_cache(maxsize=256)
def _threshold_mistakes(ladder: str, n: int, T: int) -> Fraction:
    F = thresholds(n)
    return worst_erm_mistakes(F, LADDERS[ladder](n), T, F[n // 2])


@claim(
    id="theorem-6.ladders",
    reading=READING,
    n=sampled_from([4, 8, 16]),
    T=sampled_from([4, 16, 64]),
    mutants=[{"T": sampled_from([1])}],
    **ALONG_LADDERS,
)
def ladders(ladder: str, n: int, T: int) -> Iterator[Statement]:
    r"""The bound of Theorem 6 for thresholds on $n$ points, with the middle one as $f^\star$, along
    ladders of families."""
    U = LADDERS[ladder](n)
    yield from _bound(_threshold_mistakes(ladder, n, T), U, smoothest_base(U), 1, T)


def _an_erm(name: str, F: HypothesisClass, target: Event, points: Points) -> Event:
    minimizers = risk_minimizers(F, [(x, int(x in target)) for x in points if x in F.space])
    chosen = pick(name, minimizers.members)
    assert chosen is not None
    return chosen


@claim(
    id="theorem-6.erm-transfer",
    source=SOURCE,
    reading=PATHWISE_READING,
    F=CLASSES,
    target=members,
    x=points_for,
    dummies=bits_for,
    instances=400,
    mutants=[{"converse": True}],
)
def erm_transfer(
    F: HypothesisClass, target: Event, x: Points, dummies: Bits, converse: bool = False
) -> Assertions:
    r"""An ERM on the $(x_s, f^\star(x_s))$ is an ERM on the
    $(\tilde x_s, f^\star(\tilde x_s))$."""
    trained_on, judged_on = (truncated(x, dummies), x) if converse else (x, truncated(x, dummies))
    f = _an_erm("f", F, target, trained_on)
    least = min(disagreements(g, target, judged_on) for g in F)
    return le(disagreements(f, target, judged_on), least, "f has the fewest mistakes on x̃")


@claim(
    id="theorem-6.decomposition",
    source=SOURCE,
    reading=f"{PATHWISE_READING} Both sides use the same f_t, trained on x.",
    F=CLASSES,
    target=members,
    x=points_for,
    dummies=bits_for,
    instances=400,
)
def decomposition(F: HypothesisClass, target: Event, x: Points, dummies: Bits) -> Assertions:
    r"""$\sum_t 1[f_t(x_t) \ne f^\star(x_t)] \le \sum_t 1[f_t(\tilde x_t) \ne f^\star(\tilde x_t)]
    + \sum_t 1[\tilde x_t = x_\emptyset]$."""
    f = [_an_erm(f"f_{t + 1}", F, target, x[:t]) for t in range(len(x))]

    def mistakes(points: Points) -> int:
        return sum(disagreements(f_t, target, [x_t]) for f_t, x_t in zip(f, points, strict=True))

    return le(mistakes(x), mistakes(truncated(x, dummies)) + sum(dummies), trivial=len(x))


cited_bound = unchecked(
    "theorem-6.cited-bound",
    r"On a $\sigma$-smooth sequence, ERM's expected mistakes are at most "
    r"$C \sqrt{(d/\sigma) T \ln^5 T}$.",
    "The paper cites this, with 1/σ improved to 1/√σ on the strength of a second citation. "
    "The cited proofs were not examined.",
    source=SOURCE,
)

RESULT = Result(
    "theorem-6",
    "ERM on realizable labels",
    [
        statement,
        statement.repaired(
            T=integers(2, search_to=12),
            statement=r"""For $T \ge 2$, well-behaved $\rho$ and labels from $f^\star \in F$, ERM's
            expected mistakes are at most $\inf_\epsilon \{C \sqrt{(\rho(\epsilon)/\epsilon) d T
            \ln^5 T} + \rho(\epsilon) T\}$.""",
            mutants=[{"T": integers(1, search_to=12)}],
        ),
        ladders,
        erm_transfer,
        decomposition,
        cited_bound,
        erm_linear,
        erm_power,
    ],
    uses=["lemma-5"],
    findings=[
        Finding(
            "The regret bounds of Theorems 6, 7 and 10 vanish at T = 1",
            ["theorem-10.statement", "theorem-6.statement", "theorem-7.statement"],
            severity="boundary",
            cause="At T = 1 the logarithm is 0 (in Theorem 10, when N = 1), and the infimum "
            "removes the other term. One round costs every learner 1/2.",
            repair="Assume T ≥ 2, or write ln(eT).",
            consequence="None for the rates.",
        )
    ],
    remarks=[
        "The infimum is over ε > 0, but ρ is defined on [0, 1]; read ε ∈ (0, 1]. The statement "
        "does not introduce d, the VC dimension, or the constant C.",
        "The proofs of Theorems 6 and 7 say that the cited works give regret lower bounds; they "
        "are upper bounds.",
    ],
    also_numbered="Theorem 13",
)
