"""Theorem 7: the regret of R-Cover under generalized smoothness, on any labels."""

from collections.abc import Iterator
from fractions import Fraction

from constructions import (
    Family,
    HypothesisClass,
    ReconstructedRCover,
    log,
    minimax_regret,
    power,
    regret_on,
    sqrt,
    thresholds,
    vc_dimension,
)
from verify import (
    Assertions,
    Result,
    Statement,
    boundary_case,
    claim,
    families,
    integers,
    lesssim,
    note,
    unchecked,
)
from verify.paper import theorem_7_steps
from verify.paper.support.optimized_rates import cover_linear, cover_power
from verify.paper.support.regret_bounds import (
    BASES,
    CLASSES,
    INFIMUM_READING,
    LARGE_BOUND_READING,
    BaseOf,
    deciding_scales,
)

BOUND = r"""R-Cover's regret is at most $C \ln^{3/2} T \cdot \inf_\epsilon
\{\sqrt{(\rho(\epsilon)/\epsilon) d T} \ln T + \rho(\epsilon) T \sqrt d\}$."""


@claim(
    id="theorem-7.statement",
    source="Section 4, Theorem 7",
    statement=rf"For well-behaved $\rho \le 1$ and any labels, {BOUND}",
    reading="The adversary is U-constrained, and the regret is the minimax value, which bounds "
    f"every learner's from below. {INFIMUM_READING} {LARGE_BOUND_READING}",
    uses=["lemma-5.statement", "theorem-7.eq-8", "theorem-7.eq-9", "theorem-7.eq-10"],
    U=families(max_members=3),
    base=BASES,
    F=CLASSES,
    T=integers(1, search_to=6),
    instances=100,
    max_points=4,
)
def statement(U: Family, base: BaseOf, F: HypothesisClass, T: int) -> Iterator[Statement]:
    boundary_case("T = 1", T == 1)
    regret, d = minimax_regret(F, U, T), note("d", vc_dimension(F))
    for slope, rho in deciding_scales(U, base(U)):
        bound = power(log(T), Fraction(3, 2)) * (sqrt(slope * d * T) * log(T) + rho * T * sqrt(d))
        yield lesssim(regret, bound, "regret ≤ C ln^(3/2)T · inf{…}", trivial=T)


repaired = unchecked(
    "theorem-7.statement.repaired",
    rf"For $T \ge 2$, well-behaved $\rho \le 1$ and any labels, {BOUND}",
    f"{LARGE_BOUND_READING} At the horizons that we can play, a learner with regret T/2 would "
    "therefore pass. We also have only a reconstruction of R-Cover, which was tested "
    "against a smaller bound.",
    repairs="theorem-7.statement",
    source="Section 4, Theorem 7",
)


@claim(
    id="theorem-7.ladders",
    ours=True,
    reading="The learner is our reconstruction of R-Cover, made without its original text, so this "
    "says nothing against R-Cover. The labels of one point alternate, and the regret is "
    "exact. The bound implies the theorem's on two points. The games tell it from T^(1/4), and "
    "would expose a linear regret.",
    repeats=integers(1, search_to=256),
    growth=["T"],
    instances=6,
)
def ladders(repeats: int) -> Assertions:
    r"""On the thresholds of two points, the reconstruction of R-Cover has regret
    $\lesssim \sqrt{T \ln T}$."""
    F, T = thresholds(2), note("T", 2 * repeats)
    regret = regret_on(ReconstructedRCover(F, T), [(0, 0), (0, 1)] * repeats, F)
    return lesssim(regret, sqrt(T * log(T)), "regret ≲ √(T ln T)", trivial=T)


cited_bounds = unchecked(
    "theorem-7.cited-bounds",
    r"R-Cover's regret decomposition holds, and so do its bounds on $\bar\Delta$ and "
    r"$\tilde\Gamma$.",
    "They are taken from the paper on R-Cover, whose text was not examined.",
    source=theorem_7_steps.SOURCE,
)

RESULT = Result(
    "theorem-7",
    "R-Cover on any labels",
    [
        statement,
        repaired,
        ladders,
        *theorem_7_steps.CLAIMS,
        cited_bounds,
        cover_linear,
        cover_power,
    ],
    uses=["lemma-5", "theorem-13"],
    limits="The bound itself is unchecked: with C = 1 it exceeds T at every T from 4 to 300,000, "
    "and we ran only a reconstruction of R-Cover. The cited analysis was not examined.",
    remarks=[
        "The adversary in the statement should be U-constrained.",
        "The proof ends with a bound in high probability; δ = 1/T gives the stated expectation.",
        r"It writes $E_p^{(k)}$ and $R_k^{(p)}$ for $E_k^{(p)}$, and $\Lambda_k^{(p)}$ for "
        r"$\Lambda_k^{(p_0)}$ in the sums over $k \in [N_{p_0}]$.",
    ],
    also_numbered="Theorem 14",
)
