"""Lemma 9: a base measure for one scale, with constants from the fragmentation number."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, TypeAlias

from constructions import (
    Distribution,
    Event,
    Family,
    fragmentation_number,
    scale_base_measure,
    tightest_tolerance,
)
from verify import (
    Assertions,
    Finding,
    Result,
    Statement,
    chain,
    claim,
    constructed,
    distributions,
    events,
    families,
    ge,
    integers,
    le,
    note,
    rationals,
    require,
    sequences,
    step,
)
from verify.paper.support.greedy_runs import are_disjoint, free_picks, is_small, without_later

Construction: TypeAlias = Callable[[Family, Fraction], Distribution]

SOURCE = "Appendix D, proof of Lemma 9"
SCALES = rationals(0, 1, open_low=True)
SCALES_WITH_STEPS = rationals(0, Fraction(1, 2), open_low=True)
ONLY_SMALL_SCALES = "Only ε ≤ 1/2 is searched, as the run is empty for larger ε."


def _run(U: Family, epsilon: Fraction) -> Any:
    N = note("N", fragmentation_number(U, epsilon))
    return scale_base_measure(U, epsilon, fragments=N, pick=free_picks(U))


def _largest_envelope(U: Family, mu_eps: Distribution, threshold: Fraction) -> Fraction:
    """The largest μ_U(A), over the events with μ_ε(A) ≤ threshold."""
    if is_small(U):
        return max(U.envelope(A) for A in U.space.events() if mu_eps(A) <= threshold)
    return tightest_tolerance(U, mu_eps)(threshold)


def _greedy_mixture(U: Family, epsilon: Fraction) -> Distribution:
    return scale_base_measure(U, epsilon).measure


def _first_member(U: Family, epsilon: Fraction) -> Distribution:
    return U[0]


@claim(
    id="lemma-9.statement",
    source="Section 5, Lemma 9",
    reading="μ_ε is built as in the proof. Only ε ≤ 1/2 is searched, as 2ε ≥ 1 from there on.",
    uses=["lemma-9.measure"],
    U=families(),
    epsilon=SCALES_WITH_STEPS,
    instances=400,
    mutants=[{"build": _first_member}],
)
def statement(
    U: Family, epsilon: Fraction, build: Construction = _greedy_mixture
) -> Iterator[Statement]:
    r"""For $N = N(\epsilon) < \infty$, some distribution $\mu_\epsilon$ has
    $\mu_\epsilon(A) \le \epsilon/N^2 \Rightarrow \mu_U(A) \le 2\epsilon$."""
    N = note("N", fragmentation_number(U, epsilon))
    mu_eps = build(U, epsilon)
    largest = note("the largest such μ_U(A)", _largest_envelope(U, mu_eps, epsilon / N**2))
    if largest > 0 and 2 * epsilon < 1:
        yield constructed("μ_ε", mu_eps, lambda _: largest <= 2 * epsilon)


@claim(
    id="lemma-9.remaining-mass",
    source=SOURCE,
    reading=ONLY_SMALL_SCALES,
    U=families(),
    epsilon=SCALES_WITH_STEPS,
    instances=2000,
    max_points=4,
)
def remaining_mass(U: Family, epsilon: Fraction) -> Iterator[Statement]:
    r"""If $\mu_i(A_i) \ge 2\epsilon$ and $\sum_{j<i} \mu_j(A_i) \le \epsilon/N$ in each step, then
    $\mu_i(B_i) \ge \mu_i(A_i) - \sum_{j>i} \mu_i(A_j) \ge 2\epsilon - (i-1)\epsilon/N
    \ge \epsilon$ for $i \le N + 1$."""
    run = _run(U, epsilon)
    N = run.fragments
    A = run.sets[: N + 1]
    if len(A) < 2:
        return
    B = without_later(A)
    yield step("the B_i are disjoint", are_disjoint(B))
    for i, mu in enumerate(run.members[: N + 1], 1):
        lost = note(f"Σ_{{j>{i}}} μ_{i}(A_j)", sum(map(mu, A[i:]), Fraction(0)))
        yield from (
            chain(mu(B[i - 1]))
            .ge(mu(A[i - 1]) - lost, "union bound")
            .ge(
                2 * epsilon - (i - 1) * epsilon / N, "μ_i(A_i) − Σ_{j>i} μ_i(A_j) ≥ 2ε − (i − 1)ε/N"
            )
            .ge(epsilon, "2ε − (i − 1)ε/N ≥ ε")
        )


@claim(
    id="lemma-9.remaining-mass.repaired",
    repairs="lemma-9.remaining-mass",
    source=SOURCE,
    reading="Any run, on any space. `own` is μ_i(A_i), and `later` holds the μ_i(A_j) for "
    "i < j ≤ n. Each is a term of the sum that step j keeps below ε/N.",
    epsilon=SCALES_WITH_STEPS,
    N=integers(1),
    own=lambda epsilon: rationals(2 * epsilon, 1),
    later=lambda epsilon, N: sequences(rationals(0, epsilon / N)),
    instances=300,
)
def remaining_mass_repaired(
    epsilon: Fraction, N: int, own: Fraction, later: tuple[Fraction, ...]
) -> Assertions:
    r"""Among the first $n \le N + 1$ steps, $\mu_i(A_i) - \sum_{i<j \le n} \mu_i(A_j)
    \ge 2\epsilon - (n-i)\epsilon/N \ge \epsilon$."""
    require("n − i ≤ N", len(later) <= N)
    return (
        chain(own - sum(later))
        .ge(2 * epsilon - len(later) * epsilon / N, "μ_i(A_i) − Σ μ_i(A_j) ≥ 2ε − (n − i)ε/N")
        .ge(epsilon, "2ε − (n − i)ε/N ≥ ε")
    )


@claim(
    id="lemma-9.length",
    source=SOURCE,
    reading=ONLY_SMALL_SCALES,
    uses=["lemma-9.remaining-mass"],
    U=families(),
    epsilon=SCALES_WITH_STEPS,
    instances=300,
)
def length(U: Family, epsilon: Fraction) -> Assertions:
    r"""The construction ends at some $i_{\max} \le N$."""
    run = _run(U, epsilon)
    return le(len(run), run.fragments, "i_max ≤ N")


@claim(
    id="lemma-9.defined",
    source=SOURCE,
    reading="The proof does not say that i_max ≥ 1. We infer it from the division.",
    U=families(),
    epsilon=SCALES,
    instances=150,
    max_points=4,
)
def defined(U: Family, epsilon: Fraction) -> Assertions:
    r"""For $\epsilon \in (0, 1]$, the proof poses
    $\mu_\epsilon = \frac{1}{i_{\max}} \sum_{j=1}^{i_{\max}} \mu_j$."""
    return ge(len(_run(U, epsilon)), 1, "i_max ≥ 1")


@claim(
    id="lemma-9.defined.repaired",
    repairs="lemma-9.defined",
    source=SOURCE,
    reading="In step 1 the sum over j < i is empty, so any A and μ with μ(A) ≥ 2ε serve.",
    mu=distributions(),
    A=events(),
    epsilon=SCALES,
    instances=300,
)
def defined_repaired(mu: Distribution, A: Event, epsilon: Fraction) -> Assertions:
    r"""For $\epsilon \le 1/2$ the whole space can be $A_1$, so $i_{\max} \ge 1$. For larger
    $\epsilon$, $\mu_U(A) \le 2\epsilon$ for every $A$, so any $\mu_\epsilon$ serves."""
    if 2 * epsilon <= 1:
        return ge(mu(mu.space.whole), 2 * epsilon, "μ(X) ≥ 2ε")
    return le(mu(A), 2 * epsilon, "μ(A) ≤ 2ε")


@claim(
    id="lemma-9.measure",
    source=SOURCE,
    reading=ONLY_SMALL_SCALES,
    uses=["lemma-9.length"],
    U=families(),
    epsilon=SCALES_WITH_STEPS,
    instances=500,
)
def measure(U: Family, epsilon: Fraction) -> Iterator[Statement]:
    r"""For $\mu_\epsilon = \frac{1}{i_{\max}} \sum_j \mu_j$,
    $\mu_\epsilon(A) \le \epsilon/N^2$ implies $\mu_U(A) \le 2\epsilon$."""
    run = _run(U, epsilon)
    note("μ_ε", run.measure)
    if largest := _largest_envelope(U, run.measure, epsilon / run.fragments**2):
        yield le(largest, 2 * epsilon, "μ_U(A) ≤ 2ε", trivial=1)


RESULT = Result(
    "lemma-9",
    "A base measure for one scale",
    [
        *(statement, remaining_mass, remaining_mass_repaired, length),
        *(defined, defined_repaired, measure),
    ],
    findings=[
        Finding(
            "The proof of Lemma 9 counts the earlier steps in a sum over the later ones",
            ["lemma-9.remaining-mass"],
            severity="typo",
            stakes="local",
            priority=40,
            quote=r"$\mu_i(A_i) - \sum_{j>i} \mu_i(A_j) \ge 2\epsilon - (i-1) "
            r"\frac{\epsilon}{N_{\mathcal{U}}(\epsilon)}$",
            witness="For U = <<U>> and ε = <<epsilon>>, N = <<N>>. The picks A_1 = <<A_1>>, "
            "μ_1 = <<μ_1>> and A_2 = <<A_2>> are admissible, and at i = 1 the two sides are "
            "<<left>> and <<right>>.<<?points = 2>>",
            cause="The sum has one term, at most ε/N, for each later step.",
            repair="Define the B_i from the first n ≤ N + 1 steps, and write n − i for i − 1.",
            consequence="The lemma stands.",
        ),
        Finding(
            "For ε > 1/2, the proof of Lemma 9 divides by i_max = 0",
            ["lemma-9.defined"],
            severity="boundary",
            stakes="trifle",
            repair="Say that any μ_ε serves there.",
        ),
    ],
    also_numbered="Lemma 17",
)
