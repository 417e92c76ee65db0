"""Lemma 9: a base measure for one scale, with constants from the fragmentation number."""

from collections.abc import Callable, Iterator
from fractions import Fraction

from constructions.measures.family import Family
from constructions.measures.space import are_disjoint
from constructions.smoothness.affordable_events import heaviest_affordable
from constructions.smoothness.base_measures import ScaleBaseMeasure, scale_base_measure
from constructions.smoothness.greedy_cover import remainders
from constructions.smoothness.packing.fragmentation import fragmentation_number
from verify import (
    Assertions,
    Finding,
    Result,
    chain,
    claim,
    constructed,
    ge,
    le,
    note,
    rationals,
    require,
    step,
)
from verify.claims.relations import Statement
from verify.paper.support.concentrated_families import OftenConcentrated, free_picks, is_small

SOURCE = "Appendix D, proof of Lemma 9"
SCALES = rationals(0, 1, open_low=True)
SCALES_WITH_STEPS = rationals(0, Fraction(1, 2), open_low=True)
ONLY_SMALL_SCALES = "Only ε ≤ 1/2 is searched, as the run is empty for larger ε."


def _run(U: Family, epsilon: Fraction) -> ScaleBaseMeasure:
    N = note("N", fragmentation_number(U, epsilon))
    return scale_base_measure(U, epsilon, fragments=N, pick=free_picks(U))


def _largest_envelope(U: Family, base: ScaleBaseMeasure, power: int) -> Fraction:
    """The largest μ_U(A), over the events with μ_ε(A) ≤ ε/N^power."""
    threshold = base.epsilon / base.fragments**power
    if is_small(U):
        return max(U.envelope(A) for A in U.space.events() if base.measure(A) <= threshold)
    least_mass = Fraction(1, U.scaled()[1])
    return U.envelope(heaviest_affordable(U, base.measure.masses, threshold, least_mass) or ())


@claim(
    id="lemma-9.statement",
    source="Section 5, Lemma 9",
    reading="μ_ε is built as in the proof. Only ε ≤ 1/2 is searched, as 2ε ≥ 1 from there on.",
    uses=["lemma-9.measure"],
    U=OftenConcentrated(),
    epsilon=SCALES_WITH_STEPS,
    instances=500,
    max_points=5,
    mutants=[{"power": 0}],
)
def statement(U: Family, epsilon: Fraction, power: int = 2) -> Iterator[Statement]:
    r"""For $N = N(\epsilon) < \infty$, some distribution $\mu_\epsilon$ has
    $\mu_\epsilon(A) \le \epsilon/N^2 \Rightarrow \mu_U(A) \le 2\epsilon$."""
    base = scale_base_measure(U, epsilon, fragments=note("N", fragmentation_number(U, epsilon)))
    largest = note("the largest such μ_U(A)", _largest_envelope(U, base, power))
    if largest > 0 and 2 * epsilon < 1:
        yield constructed("μ_ε", base.measure, lambda _: largest <= 2 * epsilon)


def _earlier_steps(i: int, n: int) -> int:
    return i - 1


def _later_steps(i: int, n: int) -> int:
    return n - i


@claim(
    id="lemma-9.remaining-mass",
    source=SOURCE,
    reading=ONLY_SMALL_SCALES,
    U=OftenConcentrated(),
    epsilon=SCALES_WITH_STEPS,
    instances=700,
    max_points=4,
)
def remaining_mass(
    U: Family, epsilon: Fraction, terms: Callable[[int, int], int] = _earlier_steps
) -> Iterator[Statement]:
    r"""If $\mu_i(A_i) \ge 2\epsilon$ and $\sum_{j<i} \mu_j(A_i) \le \epsilon/N$ in each step, then
    $\mu_i(B_i) \ge \mu_i(A_i) - \sum_{j>i} \mu_i(A_j) \ge 2\epsilon - (i-1)\epsilon/N
    \ge \epsilon$ for $i \le N + 1$."""
    run = _run(U, epsilon)
    N = run.fragments
    A = run.sets[: N + 1]
    if len(A) < 2:
        return
    B = note("B_1, B_2, …", remainders(A))
    yield step("the B_i are disjoint", are_disjoint(B))
    bound = "2ε − (i − 1)ε/N" if terms is _earlier_steps else "2ε − (n − i)ε/N"
    for i, mu in enumerate(run.members[: N + 1], 1):
        lost = note(f"Σ_{{j>{i}}} μ_{i}(A_j)", sum(map(mu, A[i:]), Fraction(0)))
        yield from (
            chain(mu(B[i - 1]))
            .ge(mu(A[i - 1]) - lost, "union bound")
            .ge(
                2 * epsilon - terms(i, len(A)) * epsilon / N,
                f"μ_i(A_i) − Σ_{{j>i}} μ_i(A_j) ≥ {bound}",
            )
            .ge(epsilon, f"{bound} ≥ ε")
        )


@claim(
    id="lemma-9.length",
    source=SOURCE,
    reading=ONLY_SMALL_SCALES,
    uses=["lemma-9.remaining-mass"],
    U=OftenConcentrated(),
    epsilon=SCALES_WITH_STEPS,
    instances=300,
    max_points=5,
)
def length(U: Family, epsilon: Fraction) -> Assertions:
    r"""The construction ends at some $i_{\max} \le N$."""
    run = _run(U, epsilon)
    return le(len(run), run.fragments, "i_max ≤ N")


@claim(
    id="lemma-9.defined",
    source=SOURCE,
    reading="The proof does not assert this, but divides by i_max.",
    U=OftenConcentrated(),
    epsilon=SCALES,
    instances=150,
    max_points=4,
)
def defined(U: Family, epsilon: Fraction, largest_scale: Fraction = Fraction(1)) -> Assertions:
    r"""Implicitly, $i_{\max} \ge 1$, so that $\mu_\epsilon = \frac{1}{i_{\max}} \sum_j \mu_j$
    exists."""
    require("ε is in the range of the construction", epsilon <= largest_scale)
    return ge(len(_run(U, epsilon)), 1, "i_max ≥ 1")


@claim(
    id="lemma-9.measure",
    source=SOURCE,
    reading=ONLY_SMALL_SCALES,
    uses=["lemma-9.length"],
    U=OftenConcentrated(),
    epsilon=SCALES_WITH_STEPS,
    instances=500,
    max_points=4,
    mutants=[{"power": 0}],
)
def measure(U: Family, epsilon: Fraction, power: int = 2) -> Iterator[Statement]:
    r"""For $\mu_\epsilon = \frac{1}{i_{\max}} \sum_j \mu_j$,
    $\mu_\epsilon(A) \le \epsilon/N^2$ implies $\mu_U(A) \le 2\epsilon$."""
    run = _run(U, epsilon)
    note("μ_ε", run.measure)
    if largest := _largest_envelope(U, run, power):
        yield le(largest, 2 * epsilon, "μ_U(A) ≤ 2ε", trivial=1)


RESULT = Result(
    "lemma-9",
    "A base measure for one scale",
    [
        statement,
        remaining_mass,
        remaining_mass.repaired(
            terms=_later_steps,
            statement=r"Among the first $n \le N + 1$ steps, $\mu_i(B_i) \ge \mu_i(A_i) - "
            r"\sum_{i<j \le n} \mu_i(A_j) \ge 2\epsilon - (n-i)\epsilon/N \ge \epsilon$.",
            mutants=[{"terms": _earlier_steps}],
        ),
        length,
        defined,
        defined.repaired(
            largest_scale=Fraction(1, 2),
            statement=r"For $\epsilon \le 1/2$, $i_{\max} \ge 1$.",
        ),
        measure,
    ],
    findings=[
        Finding(
            "The proof of Lemma 9 counts the earlier steps in a sum over the later ones",
            ["lemma-9.remaining-mass"],
            severity="typo",
            cause="The sum has one term, at most ε/N, for each later step. The bound allows for i "
            "− 1 terms.",
            repair="Define the B_i from the first n ≤ N + 1 steps, and write n − i for i − 1.",
            consequence="The lemma stands.",
        ),
        Finding(
            "The measure of Lemma 9 is not defined for ε > 1/2",
            ["lemma-9.defined"],
            severity="boundary",
            cause="No set has mass 2ε > 1, so the construction has no step, and μ_ε divides by "
            "i_max = 0.",
            repair="Treat ε > 1/2 first: there μ_U(A) ≤ 2ε always holds, and any μ_ε serves.",
            consequence="The lemma stands.",
        ),
    ],
    also_numbered="Lemma 17",
)
