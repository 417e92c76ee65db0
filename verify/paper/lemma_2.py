"""Lemma 2: a family whose envelope is a continuous submeasure is generalized smooth."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations
from typing import Any, Literal, TypeAlias

from constructions import Distribution, Event, Family, fragmentation_number, greedy_cover
from verify import (
    Assertions,
    Finding,
    Result,
    Statement,
    claim,
    eq,
    families,
    ge,
    integers,
    le,
    note,
    rationals,
    require,
    step,
    unchecked,
)
from verify.paper import lemma_2_mixture
from verify.paper.support.greedy_runs import are_disjoint, free_picks, without_later

Rule: TypeAlias = Literal["printed", "repaired"]
Sets: TypeAlias = tuple[Event, ...]
Laws: TypeAlias = tuple[Distribution, ...]

SOURCE = "Section 3, proof of Lemma 2"
SCALES = rationals(0, 1, open_low=True)
FINITE_RUNS = (
    "The proof states this for an endless run, but derives it from the rule for each pick alone. "
    "It is checked on the first steps of any run. It also fails on every endless run that picks "
    "a set twice, such as the witness of lemma-2.terminates."
)
FIRST_STEPS: dict[str, Any] = {"U": families(), "epsilon": SCALES, "steps": integers(2, 4)}

statement = unchecked(
    "lemma-2.statement",
    r"If $\mu_U$ is a continuous submeasure, then $U$ is $(\mu_0, \rho)$-generalized smooth for "
    r"some distribution $\mu_0$ and some $\rho$.",
    "On a finite space every family is generalized smooth. The steps of the construction are "
    "checked in its place.",
    source="Section 3, Lemma 2",
)


def _first_steps(U: Family, epsilon: Fraction, steps: int, rule: Rule) -> tuple[Sets, Laws]:
    run = greedy_cover(U, epsilon, rule, pick=free_picks(U), max_steps=steps, stop_at_cycle=False)
    return run.sets, run.members


@claim(
    id="lemma-2.overlap",
    source=SOURCE,
    reading=FINITE_RUNS,
    instances=400,
    max_points=4,
    **FIRST_STEPS,
)
def overlap(U: Family, epsilon: Fraction, steps: int) -> Iterator[Statement]:
    r"""In a run whose step $i$ has the weights $2^{j-i}$,
    $\mu_i(A_j) \le \frac{\epsilon}{2^{j-i+1}} \mu_j(A_j)$ whenever $j > i$."""
    A, mu = _first_steps(U, epsilon, steps, "printed")
    for i, j in combinations(range(len(A)), 2):
        mass = note(f"μ_{i + 1}(A_{j + 1})", mu[i](A[j]))
        yield le(mass, epsilon / 2 ** (j - i + 1) * mu[j](A[j]), "μ_i(A_j) ≤ ε μ_j(A_j)/2^(j−i+1)")


@claim(
    id="lemma-2.overlap.repaired",
    repairs="lemma-2.overlap",
    source=SOURCE,
    reading="Any run, on any space. `gap` is j − i, `earlier` is μ_i(A_j), `own` is μ_j(A_j), and "
    "`others` is the rest of the weighted sum in step j.",
    epsilon=SCALES,
    gap=integers(1, search_to=6),
    earlier=rationals(0, 1),
    own=rationals(0, 1),
    others=rationals(0, None),
)
def overlap_repaired(
    epsilon: Fraction, gap: int, earlier: Fraction, own: Fraction, others: Fraction
) -> Assertions:
    r"""In a run whose step $i$ has the weights $2^{i-j}$,
    $\mu_i(A_j) \le \frac{\epsilon}{2^{j-i+1}} \mu_j(A_j)$ whenever $j > i$."""
    require("step j follows the rule", own >= 2 / epsilon * (2**gap * earlier + others))
    return le(earlier, epsilon / 2 ** (gap + 1) * own, "μ_i(A_j) ≤ ε μ_j(A_j)/2^(j−i+1)")


@claim(
    id="lemma-2.half-mass",
    source=SOURCE,
    reading=FINITE_RUNS,
    uses=["lemma-2.overlap", "lemma-2.geometric-sums"],
    instances=400,
    max_points=4,
    **FIRST_STEPS,
)
def half_mass(U: Family, epsilon: Fraction, steps: int) -> Iterator[Statement]:
    r"""In a run whose step $i$ has the weights $2^{j-i}$, the sets
    $B_i = A_i \setminus \bigcup_{j>i} A_j$ are disjoint, and $\mu_i(B_i) \ge \epsilon/2$."""
    A, mu = _first_steps(U, epsilon, steps, "printed")
    B = without_later(A)
    yield step("the B_i are disjoint", are_disjoint(B))
    for i in range(len(A)):
        kept = note(f"μ_{i + 1}(B_{i + 1})", mu[i](B[i]))
        yield ge(kept, mu[i](A[i]) - sum(map(mu[i], A[i + 1 :])), "union bound")
        yield ge(kept, epsilon / 2, "μ_i(B_i) ≥ ε/2")


@claim(
    id="lemma-2.half-mass.repaired",
    repairs="lemma-2.half-mass",
    source=SOURCE,
    reading="It is checked on the first steps of any run that has at least two.",
    uses=["lemma-2.overlap.repaired", "lemma-2.geometric-sums"],
    instances=400,
    proof_effort=4,
    **FIRST_STEPS,
)
def half_mass_repaired(U: Family, epsilon: Fraction, steps: int) -> Iterator[Statement]:
    r"""In a run whose step $i$ has the weights $2^{i-j}$, $\mu_i(B_i) \ge \epsilon/2$."""
    A, mu = _first_steps(U, epsilon, steps, "repaired")
    if len(A) > 1:
        for mu_i, B_i in zip(mu, without_later(A), strict=True):
            yield ge(mu_i(B_i), epsilon / 2, "μ_i(B_i) ≥ ε/2")


@claim(
    id="lemma-2.terminates",
    source=SOURCE,
    reading="A run is infinite if its last picks stay admissible when repeated for ever. The "
    "weights form a geometric series, so the next lap and the limit decide this exactly.",
    uses=["lemma-2.half-mass"],
    U=families(),
    epsilon=SCALES,
    instances=400,
    max_points=4,
)
def terminates(U: Family, epsilon: Fraction) -> Iterator[Statement]:
    r"""Picking any $\mu_i \in U$ and $A_i$ with $\mu_i(A_i) \ge \epsilon$ and
    $\mu_i(A_i) \ge \frac{2}{\epsilon} \sum_{j<i} 2^{j-i} \mu_j(A_i)$ must come to an end."""
    run = greedy_cover(U, epsilon, "printed", pick=free_picks(U))
    if run.cycle:
        note("the last picks can repeat for ever, with a period that is", run.cycle)
    if run.stopped or run.cycle:
        yield step("the run ends", run.stopped)


@claim(
    id="lemma-2.terminates.repaired",
    repairs="lemma-2.terminates",
    source=SOURCE,
    uses=["lemma-2.half-mass.repaired"],
    U=families(),
    epsilon=SCALES,
    instances=300,
)
def terminates_repaired(U: Family, epsilon: Fraction) -> Iterator[Statement]:
    r"""Picking any $\mu_i \in U$ and $A_i$ with $\mu_i(A_i) \ge \epsilon$ and
    $\mu_i(A_i) \ge \frac{2}{\epsilon} \sum_{j<i} 2^{i-j} \mu_j(A_i)$ ends within $N(\epsilon/2)$
    steps."""
    run = greedy_cover(U, epsilon, "repaired", pick=free_picks(U))
    yield step("the run ends", run.stopped)
    yield le(len(run), fragmentation_number(U, epsilon / 2), "at most N(ε/2) steps")


@claim(
    id="lemma-2.geometric-sums",
    source=SOURCE,
    reading="By induction on the number k of terms, through the closed form of each partial sum.",
    epsilon=SCALES,
    k=integers(0),
    instances=100,
)
def geometric_sums(epsilon: Fraction, k: int) -> Iterator[Statement]:
    r"""$\sum_{j>i} \epsilon/2^{j-i+1} \le \epsilon/2$, and $\sum_{i \ge 1} 2^{-i} = 1$."""

    def weights(terms: int) -> Fraction:
        return 1 - Fraction(1, 2) ** terms

    def overlaps(terms: int) -> Fraction:
        return epsilon / 2 * weights(terms)

    yield eq(weights(0), 0, "the empty sum")
    yield eq(weights(k) + Fraction(1) / 2 ** (k + 1), weights(k + 1), "one more weight 2^(−i)")
    yield eq(overlaps(k) + epsilon / 2 ** (k + 2), overlaps(k + 1), "one more term ε/2^(j−i+1)")
    yield ge(epsilon - overlaps(k), epsilon / 2, "ε − Σ ε/2^(j−i+1) ≥ ε/2")


RESULT = Result(
    "lemma-2",
    "A continuous envelope gives generalized smoothness",
    [
        *(statement, overlap, overlap_repaired, geometric_sums, half_mass, half_mass_repaired),
        *(terminates, terminates_repaired, *lemma_2_mixture.CLAIMS),
    ],
    uses=["definition-6"],
    findings=[
        Finding(
            "The exponent in the greedy rule of Lemma 2 has the wrong sign",
            [
                "lemma-2.terminates",
                "lemma-2.overlap",
                "lemma-2.half-mass",
                "lemma-2.eq-2.sign-only",
            ],
            severity="typo",
            stakes="proof",
            priority=80,
            quote=r"$\mu(A) \ge \frac{2}{\epsilon} \sum_{j<i} 2^{j-i} \mu_j^\epsilon(A)$",
            witness={
                "lemma-2.terminates": "Let U be two Diracs and ε = <<epsilon>>, and pick each with "
                "its own point in turn. The right side stays below 2(1/4 + 1/16 + …) = 2/3, so the "
                "construction never ends.<<?points = 2>><<?epsilon = 1>><<?U = {(0, 1), (1, 0)}>>",
                "lemma-2.overlap": "The next display uses μ_i(A_j) ≤ ε μ_j(A_j)/2^(j−i+1), which "
                "fails on that endless run, where A_3 = A_1. The rule for step j "
                "does not give it: for U = <<U>> and ε = <<epsilon>>, the first steps can have "
                "<<left>> on the left and <<right>> on the right.",
                "lemma-2.half-mass": "On the endless run every B_i is empty, so μ_i(B_i) = 0, "
                "below ε/2 = <<right>>.<<?epsilon = 1>><<?left = 0>>",
                "lemma-2.eq-2.sign-only": "Changing the sign alone breaks Eq. (2): for U = <<U>> "
                "and ε = <<epsilon>>, a finished run leaves a set with μ_U(A) = <<left>> and "
                "ε + μ^ε(A) = <<right>>.",
            },
            cause="The weights 2^(j−i) fade, so a set can be picked again.",
            repair="Use 2^(i−j), and after n steps take μ^ε = (2/ε) Σ_j 2^(n+1−j) μ_j.",
            consequence="The lemma stands. It is the main step of Theorem 3.",
        )
    ],
    remarks=[
        "The proof writes ∩_{j≥i} twice for ∪_{j≥i}, and 1 = ρ(μ0(A)) where ρ is 2.",
    ],
    also_numbered="Lemma 8",
)
