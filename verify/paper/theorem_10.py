"""Theorem 10: an upper bound on the regret, from the fragmentation number."""

from collections.abc import Iterator
from fractions import Fraction

from constructions.errors import UndecidedError
from constructions.exact.reals.functions import log, sqrt
from constructions.learning.classes import HypothesisClass
from constructions.learning.covers import greedy_uniform_cover
from constructions.learning.dimensions import vc_dimension
from constructions.learning.game.exact_regret import worst_case_regret
from constructions.learning.game.minimax import minimax_regret
from constructions.learning.learners import Hedge
from constructions.measures.family import DistributionClass, Family
from constructions.measures.processes import AdaptiveProcess
from constructions.measures.space import Event
from constructions.smoothness.base_measures import scale_base_measure
from constructions.smoothness.couplings import light_point_coupling
from constructions.smoothness.ladders import LADDERS
from constructions.smoothness.packing.breakpoints import fragmentation_breakpoints
from verify import (
    Assertions,
    Result,
    adaptive_processes,
    boundary_case,
    claim,
    families,
    integers,
    le,
    lesssim,
    note,
    pick,
    rationals,
    sampled_from,
    sequences,
)
from verify.claims.relations import Statement
from verify.paper.support.coupled_rounds import smooth_with_few_dummies
from verify.paper.support.regret_bounds import ALONG_LADDERS, CLASSES, threshold_regret
from verify.paper.support.truncated_sequences import (
    PATHWISE_READING,
    Bits,
    Points,
    bits_for,
    disagreements,
    loss,
    members,
    points_for,
    truncated,
)

SOURCE = "Appendix D, proof of Theorem 10"
BOUND = r"""some learner has $\mathrm{Reg}_T \lesssim \inf_\epsilon
\{\sqrt{d T \ln(T N(\epsilon))} + \epsilon T\}$."""
READING = (
    "The regret is the exact minimax value, so the best learner is tested. N is a step function, "
    "so the infimum is a limit at the lower end of one of its steps, and each of these is compared."
)
SMALL_SCALES = rationals(0, "1/2", open_low=True)


def _steps(U: DistributionClass) -> tuple[tuple[int, Fraction], ...]:
    """Each value of N, with the infimum of the scales at which it is taken."""
    found = fragmentation_breakpoints(U)
    if not all(each.is_exact for each in found):
        raise UndecidedError("N(ε) is known only within an interval")
    lower_ends = [*(each.epsilon for each in found[1:]), Fraction(0)]
    return tuple((each.lower, end) for each, end in zip(found, lower_ends, strict=True))


def _bound(regret: Fraction, U: DistributionClass, d: int, T: int) -> Iterator[Statement]:
    boundary_case("T = 1", T == 1)
    for N, epsilon in note("the values of N, each with its least ε, are", _steps(U)):
        bound = sqrt(d * T * log(T * N)) + epsilon * T
        yield lesssim(regret, bound, "Reg_T ≲ √(dT ln(T·N(ε))) + εT", trivial=T)


@claim(
    id="theorem-10.statement",
    source="Section 5, Theorem 10",
    statement=rf"For $T \ge 1$ and $F$ of VC dimension $d \ge 1$, {BOUND}",
    reading=READING,
    uses=["theorem-10.coupling", "theorem-10.decomposition"],
    U=families(max_members=3),
    F=CLASSES,
    T=integers(1, search_to=8),
    instances=200,
    max_points=4,
)
def statement(U: Family, F: HypothesisClass, T: int) -> Iterator[Statement]:
    yield from _bound(minimax_regret(F, U, T), U, note("d", vc_dimension(F)), T)


@claim(
    id="theorem-10.ladders",
    reading=READING,
    n=sampled_from([3, 5, 7]),
    T=sampled_from([4, 7, 10]),
    mutants=[{"n": sampled_from([1]), "T": sampled_from([1])}],
    **ALONG_LADDERS,
)
def ladders(ladder: str, n: int, T: int) -> Iterator[Statement]:
    """The bound of Theorem 10 for thresholds on $n$ points, along ladders of families."""
    yield from _bound(threshold_regret(ladder, n, T), LADDERS[ladder](n), 1, T)


@claim(
    id="theorem-10.coupling",
    source=SOURCE,
    reading="ε ≤ 1/2, as Lemma 15 needs η = 2ε ≤ 1. The coupling is run for up to two rounds.",
    uses=["lemma-9.statement", "lemma-15.statement"],
    U=families(max_members=3),
    epsilon=SMALL_SCALES,
    x=lambda U: adaptive_processes(U, max_horizon=2),
    instances=150,
    max_points=4,
    mutants=[{"dummy_share": Fraction(1, 2)}],
)
def coupling(
    U: Family, epsilon: Fraction, x: AdaptiveProcess, dummy_share: Fraction = Fraction(2)
) -> Iterator[Statement]:
    r"""Lemma 15, applied to the $\mu_\epsilon$ of Lemma 9, couples a $U$-constrained sequence with
    an $\epsilon/(4N^2)$-smooth one, with $P(\tilde x_t \ne x_t \mid \text{past}) \le 2\epsilon$."""
    base = scale_base_measure(U, epsilon, pick=pick)
    N, mu_eps = note("N", base.fragments), note("μ_ε", base.measure)
    coupled = light_point_coupling(x, mu_eps, epsilon / N**2, 2 * epsilon)
    yield from smooth_with_few_dummies(coupled, epsilon / (4 * N**2), dummy_share * epsilon)


@claim(
    id="theorem-10.decomposition",
    source=SOURCE,
    reading=f"{PATHWISE_READING} Any members of F may form the cover.",
    F=CLASSES,
    cover=lambda F: sequences(members(F), max_length=3),
    x=points_for,
    y=bits_for,
    dummies=bits_for,
    instances=400,
)
def decomposition(
    F: HypothesisClass, cover: tuple[Event, ...], x: Points, y: Bits, dummies: Bits
) -> Iterator[Statement]:
    r"""The cover's least loss exceeds that of $F$ by at most $\max_f \min_{g \in F(\alpha)} \sum_t
    1[f(x_t) \ne g(x_t)]$. That is at most the same on $\tilde x$, plus the number of dummies."""

    def gap(points: Points) -> int:
        return max(min(disagreements(f, g, points) for g in cover) for f in F)

    excess = min(loss(g, x, y) for g in cover) - min(loss(f, x, y) for f in F)
    yield le(excess, gap(x), "the cover's excess loss ≤ max min on x", trivial=len(x))
    bound = gap(truncated(x, dummies)) + sum(dummies)
    yield le(gap(x), bound, "max min on x ≤ max min on x̃ + dummies", trivial=len(x))


@claim(
    id="theorem-10.hedge",
    source=SOURCE,
    ours=True,
    reading="The proof leaves α open; we take α = ε/(4N²T), the smoothness over T. The regret is "
    "exact, against the worst adaptive adversary.",
    U=families(max_members=3),
    F=CLASSES,
    epsilon=SMALL_SCALES,
    T=integers(2, search_to=5),
    instances=40,
    max_points=3,
    mutants=[{"T": integers(1, search_to=5), "slack": 0}],
)
def hedge(U: Family, F: HypothesisClass, epsilon: Fraction, T: int, slack: int = 1) -> Assertions:
    r"""For $T \ge 2$, Hedge over an $\alpha$-cover of $F$ under $\frac12 \mu_\epsilon + \frac12
    \delta_{x_\emptyset}$ has regret $\lesssim \sqrt{d T \ln(T N(\epsilon))} + \epsilon T$."""
    base = scale_base_measure(U, epsilon)
    N, d = note("N", base.fragments), note("d", vc_dimension(F))
    alpha = note("α", epsilon / (4 * N**2 * T))
    cover = note("F(α)", greedy_uniform_cover(F, note("μ_ε", base.measure), 2 * alpha))
    regret = worst_case_regret(Hedge(cover, T), F, U, T)
    return lesssim(regret, sqrt(d * T * log(T * N)) + slack * epsilon * T, trivial=T)


RESULT = Result(
    "theorem-10",
    "The upper bound from fragmentation",
    [
        statement,
        statement.repaired(
            T=integers(2, search_to=8),
            statement=rf"For $T \ge 2$ and $F$ of VC dimension $d \ge 1$, {BOUND}",
            mutants=[{"T": integers(1, search_to=8)}],
        ),
        ladders,
        coupling,
        decomposition,
        hedge,
    ],
    uses=["lemma-9", "lemma-15"],
    remarks=[
        "The infimum is over ε > 0, but N(ε) is defined on (0, 1]. Lemma 15 needs 2ε ≤ 1; for "
        "larger ε the term εT alone gives the bound.",
        "Lemma 15 is stated for generalized smooth U, which this theorem does not assume. The "
        "lemma's proof does not use that hypothesis.",
        "The proof writes both H(α) and F(α) for the cover.",
        "The logarithm ln(4TN²/(dε)) in the proof is negative once d > 4TN²/ε. The display needs "
        "d ≤ T; for larger d the theorem's bound exceeds a constant times T.",
    ],
    also_numbered="Theorem 18",
)
