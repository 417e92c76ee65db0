"""Theorem 6: the mistakes of ERM under generalized smoothness, on realizable labels."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any

from constructions import (
    LADDERS,
    DistributionClass,
    Event,
    Family,
    HypothesisClass,
    log,
    maximum,
    power,
    smoothest_base,
    sqrt,
    thresholds,
    vc_dimension,
    worst_erm_mistakes,
)
from verify import (
    Assertions,
    Finding,
    Result,
    Statement,
    boundary_case,
    claim,
    families,
    integers,
    le,
    lesssim,
    note,
    require,
    sampled_from,
    unchecked,
)
from verify.paper.support.optimized_rates import erm_linear, erm_power
from verify.paper.support.regret_bounds import (
    BASES,
    CLASSES,
    INFIMUM_READING,
    LARGE_BOUND_READING,
    BaseOf,
    deciding_scales,
)
from verify.paper.support.truncated_sequences import ROUNDS, on_rounds

SOURCE = "Appendix C, proof of Theorem 6"
READING = (
    "The mistakes are exact, for the worst adaptive adversary and the worst way to break ties. "
    f"{INFIMUM_READING} {LARGE_BOUND_READING}"
)


BOUND = "mistakes ≤ C√((ρ(ε)/ε) d T ln⁵T) + ρ(ε)T"


@claim(
    id="theorem-6.statement",
    source="Section 4, Theorem 6",
    reading=READING,
    uses=["lemma-5.statement", "theorem-6.erm-transfer", "theorem-6.decomposition"],
    U=families(max_members=3),
    base=BASES,
    F=CLASSES,
    target=lambda F: sampled_from(F.members),
    T=integers(1, search_to=12),
    instances=100,
    max_points=4,
)
def statement(
    U: Family, base: BaseOf, F: HypothesisClass, target: Event, T: int
) -> Iterator[Statement]:
    r"""For well-behaved $\rho$ and labels from $f^\star \in F$, ERM's expected mistakes are at most
    $\inf_\epsilon \{C \sqrt{(\rho(\epsilon)/\epsilon) d T \ln^5 T} + \rho(\epsilon) T\}$."""
    boundary_case("T = 1", T == 1)
    mistakes, d = worst_erm_mistakes(F, U, T, target), note("d", vc_dimension(F))
    for slope, rho in deciding_scales(U, base(U)):
        yield lesssim(mistakes, sqrt(slope * d * T * log(T) ** 5), BOUND, plus=rho * T, trivial=T)


def spike_mistakes(n: int, k: int) -> Any:
    """ERM errs once on each of the n points that it meets in that point's k rounds."""
    return n * (1 - power(1 - Fraction(1, k), k))


def spike_slope(n: int, k: int) -> Fraction:
    """ρ(ε)/ε for ε ≤ 1/(2n), when μ0 has mass 1/2 on the point 0 and the rest spread evenly."""
    return maximum([Fraction(2 * n, k), 2 - Fraction(2, k), Fraction(2 * n, n + 1)])


@claim(
    id="theorem-6.statement.repaired",
    repairs="theorem-6.statement",
    source="Section 4, Theorem 6",
    reading="One extremal ladder, with exact mistakes at any horizon T = nk. F is f* = 0 and n "
    "singletons, so d = 1. For k rounds each, the adversary puts mass 1/k on the point i and the "
    "rest on a point 0, and ERM predicts {i} until it is seen. Only ε → 0 is compared, as "
    "ρ(ε)T ≥ n once ρ stops being linear. The mistakes are of order √((ρ(ε)/ε) T), so the ladder "
    "tells the powers of T and of ρ(ε)/ε from smaller ones. It does not test d, or the power of "
    "ln T.",
    n=integers(1),
    k=integers(1),
    instances=100,
)
def repaired(n: int, k: int) -> Assertions:
    r"""For $T \ge 2$, well-behaved $\rho$ and labels from $f^\star \in F$, ERM's expected mistakes
    are at most $\inf_\epsilon \{C \sqrt{(\rho(\epsilon)/\epsilon) d T \ln^5 T}
    + \rho(\epsilon) T\}$."""
    T = note("T", n * k)
    require("T ≥ 2", T >= 2)
    return lesssim(
        spike_mistakes(n, k), sqrt(spike_slope(n, k) * T * log(T) ** 5), BOUND, trivial=T
    )


@lru_cache(maxsize=128)
def _threshold_game(ladder: str, n: int) -> tuple[DistributionClass, Fraction]:
    U, F = LADDERS[ladder](n), thresholds(n)
    return U, worst_erm_mistakes(F, U, 2 * n, F[n // 2])


@claim(
    id="theorem-6.ladders",
    ours=True,
    reading=f"{READING} So these games tell it only from a bound that does not grow.",
    ladder=sampled_from(["diracs", "spike", "smooth", "single"]),
    n=integers(2, search_to=16),
    growth=[("ladder", "n")],
    instances=60,
)
def ladders(ladder: str, n: int) -> Iterator[Statement]:
    r"""The bound of Theorem 6 for thresholds on $n$ points, with the middle one as $f^\star$ and
    $T = 2n$, along ladders of families."""
    (U, mistakes), T = _threshold_game(ladder, n), 2 * n
    for slope, rho in deciding_scales(U, smoothest_base(U)):
        yield lesssim(mistakes, sqrt(slope * T * log(T) ** 5), BOUND, plus=rho * T, trivial=T)


@claim(
    id="theorem-6.erm-transfer",
    source=SOURCE,
    reading=f"{ROUNDS} f is the ERM, and g any other function of F.",
    **on_rounds("f", "g", "target"),
)
def erm_transfer(f: Event, g: Event, target: Event, dummies: Event) -> Assertions:
    r"""An ERM on the $(x_s, f^\star(x_s))$ is an ERM on the
    $(\tilde x_s, f^\star(\tilde x_s))$."""
    require("on x, f does as well as f*", len(f ^ target) <= 0)
    labels = target - dummies
    return le(len((f - dummies) ^ labels), len((g - dummies) ^ labels), "no g beats f on x̃")


@claim(
    id="theorem-6.decomposition",
    source=SOURCE,
    reading=f"{ROUNDS} f holds the rounds with f_t(x_t) = 1, for any f_t.",
    **on_rounds("f", "target"),
)
def decomposition(f: Event, target: Event, dummies: Event) -> Assertions:
    r"""$\sum_t 1[f_t(x_t) \ne f^\star(x_t)] \le \sum_t 1[f_t(\tilde x_t) \ne f^\star(\tilde x_t)]
    + \sum_t 1[\tilde x_t = x_\emptyset]$."""
    return le(len(f ^ target), len((f - dummies) ^ (target - dummies)) + len(dummies))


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
    [statement, repaired, ladders, erm_transfer, decomposition, cited_bound, erm_linear, erm_power],
    uses=["lemma-5"],
    limits="With C = 1 the bound exceeds T at every T from 4 to 300,000. Longer horizons were "
    "reached on one family only, with d = 1. The cited bound on ERM was not examined.",
    findings=[
        Finding(
            "The regret bounds of Theorems 6, 7 and 10 are 0 at T = 1 (in Theorem 10, if N = 1)",
            ["theorem-10.statement", "theorem-6.statement", "theorem-7.statement"],
            severity="boundary",
            stakes="trifle",
            priority=10,
            cause="The logarithm is 0, and the infimum removes the other term. One round can cost "
            "every learner 1/2.",
            repair="Assume T ≥ 2, or write ln(eT).",
        )
    ],
    remarks=[
        "The proofs of Theorems 6 and 7 call the cited regret bounds lower bounds; they are upper "
        "bounds.",
    ],
    also_numbered="Theorem 13",
)
