"""The second part of Lemma 18, where N(η) = ∞ and one sample size serves every K."""

from collections.abc import Iterator
from fractions import Fraction

from constructions.learning.classes import suffix_unions
from constructions.measures.distribution import Distribution
from constructions.measures.space import Event
from constructions.privacy.exponential import exponential_learner
from verify import (
    Assertions,
    Finding,
    claim,
    integers,
    le,
    note,
    rationals,
    require,
    there_is,
    unchecked,
)
from verify.paper.support import reduction_runs as runs
from verify.paper.support import reduction_windows as windows
from verify.paper.support.private_samples import BASES
from verify.paper.support.reduction_pairs import Pairs, PairsDomain

_PROOF = "Appendix F.1, proof of Lemma 18, second part"
_WINDOW = (
    "A finite list of sets stands for the infinite one. E excludes only the window's other sets, "
    "as Lemma 17 bounds μ_i(A_j) only inside a block. K_n is any size that fits the block."
)

infinite = unchecked(
    "lemma-18.infinite",
    r"""If $N(\eta) = \infty$, the learners may use $m(F)$ examples, and one finite $m$ then serves
    the thresholds on $[K]$ for every $K$.""",
    "N(η) is finite on a finite space. The steps are checked as lemma-18.failure-budget, "
    "lemma-18.relabel and lemma-18.window. The infinite list of sets comes from lemma-17.infinite; "
    "where it exists only at a smaller scale η′, the proof gives the error 2α/η′.",
    source="Appendix F.1, Lemma 18, second part",
    role="statement",
    uses=["lemma-17.infinite", "lemma-18.failure-budget", "lemma-18.relabel"],
)


@claim(
    id="lemma-18.failure-budget",
    source=_PROOF,
    n=integers(1, search_to=12),
    m=integers(1),
    beta=rationals(0, "1/2", open_low=True, open_high=True),
    reading="Only β < 1/2 is tried, as 2β bounds a probability.",
    instances=500,
)
def failure_budget(n: int, m: int, beta: Fraction, scaled: bool = False) -> Iterator[Assertions]:
    r"""With $\gamma_n = 2^{-n}$ and $K_n = \lfloor 2^n/m \rfloor$,
    $\beta + m K_n \gamma_n \le 2\beta$."""
    gamma = note("γ_n", Fraction(1, 2**n))
    K = note("K_n", (beta if scaled else 1) * 2**n // m)
    require("K_n ≥ 1", K >= 1)
    yield le(K, 2**n, "the window fits in its block")
    yield le(beta + m * K * gamma, 2 * beta, "β + m K_n γ_n ≤ 2β")


@claim(
    id="lemma-18.relabel",
    source=_PROOF,
    reading=_WINDOW,
    pairs=PairsDomain(least=2, most=6),
    n=windows.blocks,
    K=windows.window_sizes,
    threshold=lambda K: runs.thresholds_on_indices(K),
    instances=300,
    min_points=2,
)
def relabel(
    pairs: Pairs, n: int, K: int, threshold: Event, ones: windows.Side = windows.earlier_sets
) -> Assertions:
    r"""On $E$, also labelling 1 on $\bigcup_{j < 2^n} A_j$ keeps the examples consistent with a
    member of $F = \{\bigcup_{j \ge i} A_j : i \ge 1\}$."""
    inside, reduction = windows.window_reduction(pairs, n, K, ones)
    examples = [
        (x, reduction.label(a, int(a in threshold), x))
        for a in reduction.indices
        for x in inside.members[a].support - reduction.collisions(a)
    ]
    note("the examples that can occur on E are", examples)
    F = note("F", suffix_unions(pairs.sets))
    return there_is("some f ∈ F fits them", F, lambda f: all((x in f) == y for x, y in examples))


@claim(
    id="lemma-18.window",
    ours=True,
    source="Not in the paper: the second part run end to end, with the repaired labels",
    reading=f"{_WINDOW} The inner learner is the exponential mechanism over all of F.",
    uses=["lemma-18.relabel.repaired"],
    pairs=PairsDomain(least=3, most=4),
    K=lambda pairs: windows.window_sizes(pairs, 1),
    nu=lambda K: runs.laws_on_indices(K),
    threshold=lambda K: runs.thresholds_on_indices(K),
    error=rationals(0, 1, open_high=True),
    m=integers(1, 3),
    r=BASES,
    instances=80,
    min_points=3,
    max_points=5,
    mutants=[{"ones": windows.earlier_sets}, {"ones": windows.no_sets}],
)
def window(
    pairs: Pairs,
    K: int,
    nu: Distribution,
    threshold: Event,
    error: Fraction,
    m: int,
    r: Fraction,
    ones: windows.Side = windows.later_sets,
) -> Assertions:
    r"""Labelling 1 on the sets after the window, an $(\alpha, \beta)$-accurate learner of $F$ gives
    a $(2\alpha/\eta, \beta + m K_n \gamma_n)$-accurate learner of the thresholds on $[K_n]$."""
    inside, reduction = windows.window_reduction(pairs, 1, K, ones)
    F, alpha = suffix_unions(pairs.sets), note("α", error * inside.own_mass / 2)
    inner = exponential_learner(F, m, r)
    beta = runs.inner_failure(inner, F, reduction, nu, threshold, alpha)
    fails = runs.outer_failure(reduction.learner(inner), nu, threshold, error)
    return le(fails, beta + m * K * inside.spill, "the failure probability", trivial=1)


CLAIMS = [
    infinite,
    failure_budget,
    failure_budget.repaired(
        scaled=True,
        statement=r"""With $\gamma_n = 2^{-n}$ and $K_n = \lfloor \beta 2^n/m \rfloor$,
            $\beta + m K_n \gamma_n \le 2\beta$.""",
        mutants=[{"scaled": False}],
    ),
    relabel,
    relabel.repaired(
        ones=windows.later_sets,
        statement=r"""On $E$, also labelling 1 on $\bigcup_{j \ge 2^n + K_n} A_j$ keeps the
            examples consistent with a member of $F$.""",
        mutants=[{"ones": windows.no_sets}],
    ),
    window,
]

FINDINGS = [
    Finding(
        "K_n, in the second part of Lemma 18, lacks a factor β",
        ["lemma-18.failure-budget"],
        severity="typo",
        cause="With K_n = ⌊2^n/m⌋ and γ_n = 2^(−n), the term mK_nγ_n tends to 1 as n grows, "
        "where the proof needs it to be at most β.",
        repair="Take K_n = ⌊β·2^n/m⌋.",
        consequence="None: K_n still tends to ∞, so every K is reached.",
    ),
    Finding(
        "The second part of Lemma 18 puts its extra labels on the wrong side",
        ["lemma-18.relabel"],
        severity="typo",
        cause="The thresholds in use are 0 on the sets before the window, and 1 on those after it.",
        repair="Always label 1 on ∪_{j≥2^n+K_n} A_j instead.",
        consequence="None: the rest of the argument is unchanged.",
    ),
]
