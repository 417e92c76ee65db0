"""Theorem 10: an upper bound on the regret, from the fragmentation number."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache

from constructions import (
    AdaptiveProcess,
    DistributionClass,
    Event,
    Family,
    Hedge,
    HypothesisClass,
    UndecidedError,
    diracs,
    fragmentation_breakpoints,
    greedy_uniform_cover,
    light_point_coupling,
    log,
    minimax_regret,
    scale_base_measure,
    sqrt,
    vc_dimension,
    worst_case_regret,
)
from verify import (
    Assertions,
    Result,
    Statement,
    adaptive_processes,
    boundary_case,
    chain,
    claim,
    families,
    hypothesis_classes,
    integers,
    lesssim,
    note,
    rationals,
    unchecked,
)
from verify.paper import theorem_10_tuning
from verify.paper.support.coupled_rounds import smooth_with_few_dummies
from verify.paper.support.greedy_runs import free_picks
from verify.paper.support.regret_bounds import CLASSES
from verify.paper.support.truncated_sequences import ROUNDS, on_rounds

SOURCE = "Appendix D, proof of Theorem 10"
BOUND = r"""some learner has $\mathrm{Reg}_T \lesssim \inf_\epsilon
\{\sqrt{d T \ln(T N(\epsilon))} + \epsilon T\}$."""
READING = (
    "The regret is the exact minimax value, so the best learner is tested. N is a step function, "
    "so the infimum is a limit at the lower end of one of its steps, and each of these is compared."
)
NAME = "Reg_T ≲ √(dT ln(T·N(ε))) + εT"
SMALL_SCALES = rationals(0, "1/2", open_low=True)


@lru_cache(maxsize=64)
def _steps(U: DistributionClass) -> tuple[tuple[int, Fraction], ...]:
    """Each value of N, with the infimum of the scales at which it is taken."""
    found = fragmentation_breakpoints(U)
    if not all(each.is_exact for each in found):
        raise UndecidedError("N(ε) is known only within an interval")
    lower_ends = [*(each.epsilon for each in found[1:]), Fraction(0)]
    return tuple((each.lower, end) for each, end in zip(found, lower_ends, strict=True))


@claim(
    id="theorem-10.statement",
    source="Section 5, Theorem 10",
    statement=rf"For $T \ge 1$ and $F$ of VC dimension $d \ge 1$, {BOUND}",
    reading=READING,
    uses=["theorem-10.coupling", "theorem-10.decomposition"],
    U=families(max_members=3),
    F=CLASSES,
    T=integers(1, search_to=8),
    instances=100,
    max_points=4,
)
def statement(U: Family, F: HypothesisClass, T: int) -> Iterator[Statement]:
    boundary_case("T = 1", T == 1)
    regret, d = minimax_regret(F, U, T), note("d", vc_dimension(F))
    for N, epsilon in _steps(U):
        yield lesssim(regret, sqrt(d * T * log(T * N)) + epsilon * T, NAME, trivial=T)


@claim(
    id="theorem-10.statement.repaired",
    repairs="theorem-10.statement",
    source="Section 5, Theorem 10",
    statement=rf"For $T \ge 2$ and $F$ of VC dimension $d \ge 1$, {BOUND}",
    reading=f"{READING} Classes have at most three functions, so that games can be long. They tell "
    "√T from T^(1/4). N and d are tested by theorem-10.ladders.",
    U=families(max_members=3),
    F=hypothesis_classes(min_functions=2, max_functions=3),
    T=integers(2, search_to=45),
    instances=60,
    max_points=4,
)
def repaired(U: Family, F: HypothesisClass, T: int) -> Iterator[Statement]:
    regret, d = minimax_regret(F, U, T), note("d", vc_dimension(F))
    for N, epsilon in _steps(U):
        yield lesssim(regret, sqrt(d * T * log(T * N)) + epsilon * T, NAME, trivial=T)


@claim(
    id="theorem-10.ladders",
    ours=True,
    reading="The minimax regret is exactly T/2: the class shatters a tree of depth T, and a coin "
    "does no worse. N(ε) is the number of points at every ε, so the infimum is at ε → 0. The "
    "ladder tells the bound from one without d, and from one with ln ln N for ln N.",
    d=integers(1),
    L=integers(2, search_to=4096),
    growth=["L"],
    instances=60,
)
def ladders(d: int, L: int) -> Assertions:
    """The bound of Theorem 10 for Diracs and a product of $d$ thresholds, each on $2^L - 1$
    points, at $T = dL$."""
    N, T = d * (2**L - 1), d * L
    return lesssim(Fraction(T, 2), sqrt(d * T * log(T * N)), NAME)


@claim(
    id="theorem-10.coupling",
    source=SOURCE,
    reading="ε ≤ 1/2, as Lemma 15 needs η = 2ε ≤ 1. The coupling is run for up to two rounds.",
    uses=["lemma-9.statement", "lemma-15.statement"],
    U=families(max_members=3),
    epsilon=SMALL_SCALES,
    x=lambda U: adaptive_processes(U, max_horizon=2),
    instances=150,
    mutants=[{"smoothness": lambda epsilon, N: Fraction(1)}],
)
def coupling(
    U: Family,
    epsilon: Fraction,
    x: AdaptiveProcess,
    smoothness: Callable[[Fraction, int], Fraction] = lambda epsilon, N: epsilon / (4 * N**2),
) -> Iterator[Statement]:
    r"""Lemma 15, applied to the $\mu_\epsilon$ of Lemma 9, couples a $U$-constrained sequence with
    an $\epsilon/(4N^2)$-smooth one, with $P(\tilde x_t \ne x_t \mid \text{past}) \le 2\epsilon$."""
    base = scale_base_measure(U, epsilon, pick=free_picks(U))
    N, mu_eps = note("N", base.fragments), note("μ_ε", base.measure)
    coupled = light_point_coupling(x, mu_eps, epsilon / N**2, 2 * epsilon)
    yield from smooth_with_few_dummies(coupled, smoothness(epsilon, N), 2 * epsilon)


@claim(
    id="theorem-10.decomposition",
    source=SOURCE,
    reading=f"{ROUNDS} Both lines are checked for any one f and g, and pass to the max and min.",
    **on_rounds("f", "g", "y"),
)
def decomposition(f: Event, g: Event, y: Event, dummies: Event) -> Assertions:
    r"""The cover's least loss exceeds that of $F$ by at most $\max_f \min_{g \in F(\alpha)} \sum_t
    1[f(x_t) \ne g(x_t)]$. That is at most the same on $\tilde x$, plus the number of dummies."""
    return (
        chain(len(g ^ y) - len(f ^ y))
        .le(len(f ^ g), "the excess loss ≤ the disagreements on x")
        .le(len((f - dummies) ^ (g - dummies)) + len(dummies), "≤ those on x̃ + the dummies")
    )


@claim(
    id="theorem-10.hedge",
    source=SOURCE,
    ours=True,
    reading="The proof leaves α open; we take ε = 1/T, and α = ε/(4N²T), the smoothness over T. U "
    "is the Diracs on two points, and F has two functions. The regret is exact, against the worst "
    "adaptive adversary. The games tell √T from T^(1/4), and do not test d or N.",
    T=integers(2, search_to=45),
    instances=6,
)
def hedge(T: int) -> Assertions:
    r"""For $T \ge 2$, Hedge over an $\alpha$-cover of $F$ under $\frac12 \mu_\epsilon + \frac12
    \delta_{x_\emptyset}$ has regret $\lesssim \sqrt{d T \ln(T N(\epsilon))} + \epsilon T$."""
    U, F, epsilon = diracs(2), HypothesisClass([[], [1]], 2), Fraction(1, T)
    base = scale_base_measure(U, epsilon)
    N, d = note("N", base.fragments), note("d", vc_dimension(F))
    alpha = note("α", epsilon / (4 * N**2 * T))
    cover = note("F(α)", greedy_uniform_cover(F, note("μ_ε", base.measure), 2 * alpha))
    regret = worst_case_regret(Hedge(cover, T), F, U, T)
    return lesssim(regret, sqrt(d * T * log(T * N)) + epsilon * T, NAME, trivial=T)


cited_bound = unchecked(
    "theorem-10.cited-bound",
    r"On a $\sigma$-smooth sequence, Hedge over a suitable cover has regret $\lesssim "
    r"\sqrt{T d \ln(T/(d\sigma))} + d \ln(T/(d\sigma))$.",
    "The paper takes this from “[21, Theorem 3.1]”, which was not examined. By its title and "
    "abstract, [22] treats adaptive adversaries, and may be the reference that is meant.",
    source=SOURCE,
)

RESULT = Result(
    "theorem-10",
    "The upper bound from fragmentation",
    [
        *(statement, repaired, ladders, coupling, decomposition, hedge, cited_bound),
        *theorem_10_tuning.CLAIMS,
    ],
    uses=["lemma-9", "lemma-15"],
    limits="The cited bound for smooth sequences was not examined.",
    remarks=[
        "Lemma 15 is applied without its hypothesis that U is generalized smooth, which its proof "
        "does not use.",
        "The proof writes both H(α) and F(α) for the cover. It cites [21, Theorem 3.1], where "
        "[22] may be meant; we have not read either.",
    ],
    also_numbered="Theorem 18",
)
