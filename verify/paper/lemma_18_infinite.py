"""The second part of Lemma 18, where N(η) = ∞ and one sample size serves every K."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from constructions import (
    Distribution,
    Event,
    ThresholdReduction,
    exponential_learner,
    suffix_unions,
)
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

Side: TypeAlias = Callable[[Pairs, int, int], list[Event]]

_PROOF = "Appendix F.1, proof of Lemma 18, second part"
_WINDOW = (
    "A finite list of sets stands for the infinite one. E excludes only the window's other sets, "
    "as Lemma 17 bounds μ_i(A_j) only inside a block. K_n is any size that fits the block."
)

infinite = unchecked(
    "lemma-18.infinite",
    r"""If $N(\eta) = \infty$, the learners may use $m(F)$ examples, and one finite $m$ then serves
    the thresholds on $[K]$ for every $K$.""",
    "It needs N(η) = ∞, which no finite space has. The steps of this second part are checked "
    "on finite lists of sets. Where Lemma 17 gives the infinite list only at a scale η′ < η, the "
    "proof gives the error 2α/η′.",
    source="Appendix F.1, Lemma 18, second part",
    role="statement",
    uses=["lemma-17.infinite", "lemma-18.failure-budget", "lemma-18.relabel"],
)


BUDGET: dict[str, Any] = {
    "source": _PROOF,
    "reading": "Only β < 1/2 is tried, as 2β bounds a probability.",
    "n": integers(1, search_to=12),
    "m": integers(1),
    "beta": rationals(0, "1/2", open_low=True, open_high=True),
    "instances": 500,
}
LABELS: dict[str, Any] = {
    "source": _PROOF,
    "reading": _WINDOW,
    "pairs": PairsDomain(least=2, most=6),
    "n": windows.blocks,
    "K": windows.window_sizes,
    "threshold": lambda K: runs.ThresholdsOnIndices(K),
    "instances": 300,
    "min_points": 2,
}


@claim(id="lemma-18.failure-budget", **BUDGET)
def failure_budget(n: int, m: int, beta: Fraction) -> Iterator[Assertions]:
    r"""With $\gamma_n = 2^{-n}$ and $K_n = \lfloor 2^n/m \rfloor$,
    $\beta + m K_n \gamma_n \le 2\beta$."""
    gamma, K = note("γ_n", Fraction(1, 2**n)), note("K_n", 2**n // m)
    require("K_n ≥ 1", K >= 1)
    yield le(K, 2**n, "the window fits in its block")
    yield le(beta + m * K * gamma, 2 * beta, "β + m K_n γ_n ≤ 2β")


@claim(id="lemma-18.failure-budget.repaired", repairs="lemma-18.failure-budget", **BUDGET)
def smaller_windows(n: int, m: int, beta: Fraction) -> Iterator[Assertions]:
    r"""With $\gamma_n = 2^{-n}$ and $K_n = \lfloor \beta 2^n/m \rfloor$,
    $\beta + m K_n \gamma_n \le 2\beta$."""
    gamma, K = note("γ_n", Fraction(1, 2**n)), note("K_n", beta * 2**n // m)
    require("K_n ≥ 1", K >= 1)
    yield le(K, 2**n, "the window fits in its block")
    yield le(beta + m * K * gamma, 2 * beta, "β + m K_n γ_n ≤ 2β")


def _stay_realizable(pairs: Pairs, reduction: ThresholdReduction, threshold: Event) -> Assertions:
    examples = [
        (x, reduction.label(a, int(a in threshold), x))
        for a in reduction.indices
        for x in reduction.members[a].support - reduction.collisions(a)
    ]
    for label in (0, 1):
        points = [x for x, y in examples if y == label]
        met = {j for j, A in windows.numbered(pairs) if not A.isdisjoint(points)}
        note(f"the j for which a point of A_j gets the label {label}", met)
    F = suffix_unions(pairs.sets)
    return there_is("some f ∈ F fits them", F, lambda f: all((x in f) == y for x, y in examples))


@claim(id="lemma-18.relabel", **LABELS)
def relabel(pairs: Pairs, n: int, K: int, threshold: Event) -> Assertions:
    r"""On $E$, also labelling 1 on $\bigcup_{j < 2^n} A_j$ keeps the examples consistent with a
    member of $F = \{\bigcup_{j \ge i} A_j : i \ge 1\}$."""
    ones = (A for j, A in windows.numbered(pairs) if j < 2**n)
    _, reduction = windows.window_reduction(pairs, n, K, ones)
    return _stay_realizable(pairs, reduction, threshold)


def _after_the_window(pairs: Pairs, n: int, K: int) -> list[Event]:
    return [A for j, A in windows.numbered(pairs) if j >= 2**n + K]


@claim(
    id="lemma-18.relabel.repaired",
    repairs="lemma-18.relabel",
    proof_effort=1,
    mutants=[{"ones": lambda pairs, n, K: []}],
    **LABELS,
)
def relabel_later_sets(
    pairs: Pairs, n: int, K: int, threshold: Event, ones: Side = _after_the_window
) -> Assertions:
    r"""On $E$, also labelling 1 on $\bigcup_{j \ge 2^n + K_n} A_j$ keeps the examples consistent
    with a member of $F$."""
    _, reduction = windows.window_reduction(pairs, n, K, ones(pairs, n, K))
    return _stay_realizable(pairs, reduction, threshold)


@claim(
    id="lemma-18.window",
    ours=True,
    source="Not in the paper: the second part run end to end, with the repaired labels",
    reading=f"{_WINDOW} The inner learner is the exponential mechanism over all of F.",
    uses=["lemma-18.relabel.repaired"],
    pairs=PairsDomain(least=3, most=4),
    K=lambda pairs: windows.window_sizes(pairs, 1),
    nu=lambda K: runs.laws_on_indices(K),
    threshold=lambda K: runs.ThresholdsOnIndices(K),
    error=rationals(0, 1, open_high=True),
    m=integers(1, 3),
    r=BASES,
    instances=100,
    min_points=3,
    mutants=[{"ones": lambda pairs, n, K: [pairs.sets[0]]}, {"ones": lambda pairs, n, K: []}],
)
def window(
    pairs: Pairs,
    K: int,
    nu: Distribution,
    threshold: Event,
    error: Fraction,
    m: int,
    r: Fraction,
    ones: Side = _after_the_window,
) -> Assertions:
    r"""Labelling 1 on the sets after the window, an $(\alpha, \beta)$-accurate learner of $F$ gives
    a $(2\alpha/\eta, \beta + m K_n \gamma_n)$-accurate learner of the thresholds on $[K_n]$."""
    inside, reduction = windows.window_reduction(pairs, 1, K, ones(pairs, 1, K))
    F, alpha = suffix_unions(pairs.sets), note("α", error * inside.own_mass / 2)
    inner = exponential_learner(F, m, r)
    beta = runs.inner_failure(inner, F, reduction, nu, threshold, alpha)
    fails = runs.outer_failure(reduction.learner(inner), nu, threshold, error)
    return le(fails, beta + m * K * inside.spill, "the failure probability", trivial=1)


CLAIMS = (infinite, failure_budget, smaller_windows, relabel, relabel_later_sets, window)

FINDINGS = [
    Finding(
        "K_n, in the second part of Lemma 18, lacks a factor β",
        ["lemma-18.failure-budget"],
        severity="typo",
        stakes="local",
        priority=40,
        quote=r"$K_n := \lfloor 2^n/m \rfloor$ … $\beta + mK_n\gamma_n \le 2\beta$",
        witness="At n = <<n>>, m = <<m>> and β = <<beta>>, the sides are <<left>> and <<right>>.",
        cause="As γ_n = 2^(−n), the term mK_nγ_n tends to 1, where it must be at most β.",
        repair="Take K_n = ⌊β·2^n/m⌋.",
        consequence="K_n still tends to ∞, so every K is reached.",
    ),
    Finding(
        "The second part of Lemma 18 puts its extra labels on the wrong side",
        ["lemma-18.relabel"],
        severity="typo",
        stakes="local",
        priority=35,
        quote=r"we additionally always label $y_i' = 1$ if $x_i \in \bigcup_{j < 2^n} A_j$, to "
        r"preserve realizability in that case",
        witness="Take n = <<n>>, K_n = <<K>> and the threshold <<threshold>> on [K_n]. A draw can "
        "get the label 1 in A_j for j ∈ <<the j for which a point of A_j gets the label 1>>, and 0 "
        "for j ∈ <<the j for which a point of A_j gets the label 0>>. No member of F fits that.",
        cause="The thresholds in F_n are 0 on the sets before the window, and 1 on those after it.",
        repair="Always label 1 on the A_j with j ≥ 2^n + K_n instead.",
        consequence="The rest of the argument is unchanged.",
    ),
]
