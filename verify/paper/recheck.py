"""Recompute the witnesses against arXiv:2602.20585v1, without the tool that found them.

    python recheck.py [FOLDER or FILES]      by default, the folder of this script

It needs Python 3.10 and its standard library. Each function below is one line of the paper. From
a witness it reads the inputs, the free choices, the number of points and the constant. It checks
the hypotheses, then that each choice is one that the proof allows, and then that the line fails.
All arithmetic is on fractions; a logarithm is enclosed between two of them.

Points are 0, 1, 2, … A distribution is the list of their masses, and a set or a function is the
list of the points where it is 1. Theorem 11 and the other disputes need an infinite space, so they
have no witness and are not rechecked here.

The exit status is 0 if some witness was confirmed and none was rejected.
"""

from __future__ import annotations

import io
import json
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import ceil, prod
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
Set = frozenset[int]
Law = tuple[Fraction, ...]
Check = Callable[["Witness"], str]

CHECKS: dict[str, tuple[Check, str]] = {}


def checks(claim: str, leans_on: str = "") -> Callable[[Check], Check]:
    """`leans_on` is any argument that the check takes on trust. It is printed with the result."""

    def register(check: Check) -> Check:
        CHECKS[claim] = check, leans_on
        return check

    return register


# ---- Definitions 1, 7 and 8, and the little else that is shared --------------------------------


def subsets(items: Iterable[T]) -> list[frozenset[T]]:
    """Smallest first."""
    pool = list(items)
    within_reach(len(pool), 16)
    return [frozenset(part) for k in range(len(pool) + 1) for part in combinations(pool, k)]


def union(sets: Iterable[Set]) -> Set:
    return frozenset(x for A in sets for x in A)


def disjoint(sets: Sequence[Set]) -> bool:
    return len(union(sets)) == sum(map(len, sets))


def mass(mu: Law, A: Iterable[int]) -> Fraction:
    return sum((mu[x] for x in A), Fraction(0))


def envelope(U: Sequence[Law], A: Set) -> Fraction:
    return max(mass(mu, A) for mu in U)


def vc_dimension(F: Sequence[Set]) -> int:
    return max(len(S) for S in subsets(union(F)) if len({f & S for f in F}) == 2 ** len(S))


def covering_scale(cover: Iterable[Set], F: Sequence[Set], U: Sequence[Law]) -> Fraction:
    """The least ε such that, for any μ and f, some function of the cover is within ε of f."""
    return max(min(mass(mu, f ^ g) for g in cover) for mu in U for f in F)


def fragmentation(U: Sequence[Law], epsilon: Fraction) -> int:
    """N(ε): the most disjoint sets of envelope at least ε."""
    X = range(within_reach(len(U[0]), 12))
    heavy = [A for A in subsets(X) if envelope(U, A) >= epsilon]

    @cache
    def most(free: Set) -> int:
        return max((1 + most(free - A) for A in heavy if free >= A), default=0)

    return most(union(heavy))


def ln_above(x: Fraction | int) -> Fraction:
    """A fraction just above ln x. It is exact at 1."""
    return ln_between(Fraction(x))[1]


def ln_between(x: Fraction) -> tuple[Fraction, Fraction]:
    """ln x = 2 Σ u^k/k over odd k, for u = (x − 1)/(x + 1). The tail is below a geometric one."""
    if x < 1:
        low, high = ln_between(1 / x)
        return -high, -low
    if x > 2:
        k = (ceil(x) - 1).bit_length() - 1
        (low, high), (low_2, high_2) = ln_between(x / 2**k), ln_between(Fraction(2))
        return low + k * low_2, high + k * high_2
    u = (x - 1) / (x + 1)
    head = 2 * sum(u**k / k for k in range(1, 41, 2))
    return Fraction(head), head + 2 * u**41 / (1 - u * u)


# ---- Section 3 and Appendix A ------------------------------------------------------------------


@checks("definition-5.proof-classes")
def thresholds_of_lemma_18(w: Witness) -> str:
    """Definition 5 and Appendix F.1: {∪_{j≥i} A_j : i ∈ [K+1]} is a generalized threshold class."""
    A = w.sets("A")
    need(all(A) and disjoint(A), "the A_j are disjoint and not empty")
    F = {union(A[i:]) for i in range(len(A) + 1)}
    within_reach(len(w.X), 6)
    ranks = list(product(w.X, repeat=len(w.X)))  # Every total preorder compares some ranks.
    fitting = sum(
        {frozenset(x for x in w.X if rank[x] <= rank[x0]) for x0 in w.X} >= F for rank in ranks
    )
    return fails("preorders whose sets {x ⪯ x0} include F, and so ∅", fitting, "≥", 1)


Position = Fraction | None  # The rational q of a point of A_φ(q), or None outside all these sets.
Past = Sequence[tuple[Position, int]]


def nearest_label(past: Past, x: Position) -> int:
    seen = [(abs(q - x), y) for q, y in past if q is not None and x is not None]
    return min(seen, key=lambda pair: pair[0])[1] if seen else 0


# Each gives the probability of predicting 1. The proof must work against any learner.
LEARNERS: dict[str, Callable[[Past, Position], Fraction | int]] = {
    "always 1": lambda past, x: 1,
    "always 0": lambda past, x: 0,
    "a fair coin on the sets": lambda past, x: Fraction(1, 2),
    "the last label": lambda past, x: past[-1][1] if past else 0,
    "the parity of the labels": lambda past, x: sum(y for _, y in past) % 2,
    "the label of the nearest point": nearest_label,
    "1 with the smoothed frequency of 1": lambda past, x: Fraction(
        1 + sum(y for _, y in past), 2 + len(past)
    ),
}


def member_at(w: Witness, c: Fraction, t: int) -> dict[Position, Fraction]:
    """μ_t. U has a member with ε on c = n/d, which spills a share of the rest evenly on the
    positions (n + offset)/d. For ε < 1 it has a second one, with half of those masses."""
    U, law = w.inputs["U"], dict[Position, Fraction]()
    epsilon, spilled = scale(U["epsilon"]), number(U["spilled"])
    kind = integer(w.pick(f"member {t}"), least=0) if epsilon < 1 else 0
    need(kind <= 1 and 0 <= spilled <= 1, "μ_t is a member of U")
    spills = [c + number(offset) / c.denominator for offset in U["offsets"]]
    for q, p in [(c, epsilon), *((q, (1 - epsilon) * spilled / len(spills)) for q in spills)]:
        law[q] = law.get(q, 0) + p / (1 + kind)
    law[None] = Fraction(1) - sum(law.values())
    need(law[c] >= epsilon / 2, "Eq. (5)")
    return law


@dataclass(frozen=True)
class Round:
    c: Fraction
    z: int
    laws: list[dict[Position, Fraction]]  # μ_1 … μ_t


def predicts(w: Witness, z: int, now: Round, r: Fraction) -> Fraction:
    """P(the prediction is z, x_t ∈ {c_t}), when the earlier points are labelled by f_r."""
    learner, one = LEARNERS[w.inputs["learner"]], Fraction(0)
    for draws in product(*(law.items() for law in now.laws[:-1])):
        past = [(q, int(q is not None and q <= r)) for q, _ in draws]
        one += prod(p for _, p in draws) * learner(past, now.c)
    return now.laws[-1][now.c] * (one if z else 1 - one)


def bisection(w: Witness) -> tuple[list[Round], Fraction]:
    """The rounds of the adversary of Appendix A, and r*, which may be any point left after T."""
    a, b, rounds, laws = Fraction(0), Fraction(1), [], list[dict[Position, Fraction]]()
    for t in range(1, within_reach(w.integer("T"), 6) + 1):
        c, z = (a + b) / 2, integer(w.pick(f"z_{t}"), least=0)
        laws = [*laws, member_at(w, c, t)]
        rounds.append(now := Round(c, z, laws))
        need(z <= 1 and predicts(w, z, now, c) <= predicts(w, 1 - z, now, c), "Eq. (6)")
        end = number(w.pick(f"b_{t}" if z else f"a_{t}"))
        need(c < end < b if z else a < end < c, "the new end lies on its side of c_t")
        a, b = (c, end) if z else (end, c)
        inside = (sum(p for q, p in mu.items() if q is not None and a < q < b) for mu in laws)
        need(1 - prod(1 - p for p in inside) <= scale(w.inputs["U"]["epsilon"]) / 8, "Eq. (7)")
    r = number(w.pick("r*"))
    need(a < r < b, "r* lies in the last interval")
    return rounds, r


@checks("lemma-1.label")
def label_of_the_midpoint(w: Witness) -> str:
    """Appendix A: f* has the value 1 − z_t on {c_t}."""
    rounds, r = bisection(w)
    return one_fails(
        (f"f*(c_t) against 1 − z_t, at c_t = {now.c}", int(now.c <= r), "=", 1 - now.z)
        for now in rounds
    )


@checks("lemma-1.half")
def half_of_the_midpoint(w: Witness) -> str:
    """Appendix A, (i) in the last display: P(ŷ_t^(t) = z_t, x_t ∈ {c_t}) ≥ P(x_t ∈ {c_t})/2."""
    return one_fails(
        (f"at c_t = {now.c}", predicts(w, now.z, now, now.c), "≥", now.laws[-1][now.c] / 2)
        for now in bisection(w)[0]
    )


@checks("lemma-1.round")
def mistake_in_each_round(w: Witness) -> str:
    """Appendix A, the last display: P(ŷ_t = z_t, x_t ∈ {c_t}) ≥ ε/8."""
    (rounds, r), epsilon = bisection(w), scale(w.inputs["U"]["epsilon"])
    return one_fails(
        (f"at c_t = {now.c}", predicts(w, now.z, now, r), "≥", epsilon / 8) for now in rounds
    )


Run = list[tuple[Set, Law]]
ANY_RUN = "the proof derives this from the rule for each pick, so the run need not be endless"


def lemma_2_bar(earlier: Run, A: Set, epsilon: Fraction, sign: int = 1) -> Fraction:
    """(2/ε) Σ_{j<i} 2^(j−i) μ_j(A), for the step i that follows the `earlier` ones."""
    i = len(earlier) + 1
    terms = (Fraction(2) ** (sign * (j - i)) * mass(mu, A) for j, (_, mu) in enumerate(earlier, 1))
    return 2 / epsilon * sum(terms)


def lemma_2_run(w: Witness, sign: int = 1) -> tuple[Run, Fraction]:
    run, epsilon = w.run(), w.scale("epsilon")
    for i, (A, mu) in enumerate(run):
        bar = max(epsilon, lemma_2_bar(run[:i], A, epsilon, sign))
        need(mass(mu, A) >= bar, f"the rule allows step {i + 1}")
    return run, epsilon


@checks("lemma-2.terminates")
def greedy_run_ends(w: Witness) -> str:
    """Section 3, proof of Lemma 2: the construction terminates."""
    run, epsilon = lemma_2_run(w)
    for p in range(1, len(run) + 1):
        # When the last p picks repeat, a pick's bar goes from b to b/2^p + constant in each lap.
        # It is monotone, so it never passes the larger of its first value and its limit.
        longer, sides = run + run[-p:] * 2, []
        for i in range(len(run), len(run) + p):
            A, mu = longer[i]
            first, second = (lemma_2_bar(longer[:k], A, epsilon) for k in (i, i + p))
            sides.append((mass(mu, A), max(first, (2**p * second - first) / (2**p - 1))))
        if all(own >= bar for own, bar in sides):
            shown = " and ".join(f"{own} ≥ {bar}" for own, bar in sides)
            return f"the last {p} picks repeat for ever, as μ(A) ≥ its highest bar: {shown}"
    raise Rejected("no last picks can be repeated for ever")


@checks("lemma-2.overlap", ANY_RUN)
def overlap_with_later_sets(w: Witness) -> str:
    """Section 3, proof of Lemma 2: μ_i(A_j) ≤ ε μ_j(A_j)/2^(j−i+1) for j > i."""
    run, epsilon = lemma_2_run(w)
    return one_fails(
        (f"i = {i}, j = {j}", mass(mu_i, A), "≤", epsilon * mass(mu_j, A) / 2 ** (j - i + 1))
        for (i, (_, mu_i)), (j, (A, mu_j)) in combinations(enumerate(run, 1), 2)
    )


@checks("lemma-2.half-mass", ANY_RUN)
def half_the_mass_remains(w: Witness) -> str:
    """Section 3, proof of Lemma 2: μ_i(B_i) ≥ ε/2, for B_i = A_i ∖ ∪_{j>i} A_j."""
    run, epsilon = lemma_2_run(w)
    return one_fails(
        (f"i = {i}", mass(mu, A - union(later for later, _ in run[i:])), "≥", epsilon / 2)
        for i, (A, mu) in enumerate(run, 1)
    )


@checks("lemma-2.eq-2.sign-only")
def equation_2_with_the_other_sign(w: Witness) -> str:
    """Not in the paper: Eq. (2), μ_U(A) ≤ ε + (2/ε) Σ_j μ_j(A), after weights 2^(i−j)."""
    (run, epsilon), U = lemma_2_run(w, sign=-1), w.laws("U")
    for A in subsets(w.X):
        need(envelope(U, A) < max(epsilon, lemma_2_bar(run, A, epsilon, -1)), "the run has ended")
    return one_fails(
        (
            f"A = {sorted(A)}",
            envelope(U, A),
            "≤",
            epsilon + 2 / epsilon * sum(mass(mu, A) for _, mu in run),
        )
        for A in subsets(w.X)
    )


HEDGE = (
    "at any fixed rate, Hedge loses at least as much as its best expert (Jensen's inequality). "
    "A failure at ε = 0 is strict, so it holds for small ε > 0"
)


def hedge_bound(w: Witness, epsilon: Fraction) -> str:
    """The adversary repeats a cycle of members, each with a function that gives the labels."""
    F, cover, repeats = w.sets("F"), w.sets("cover"), w.integer("repeats")
    cycle = list(zip(w.laws("mu"), w.sets("labels"), strict=True))
    need(set(cover) <= set(F), "the cover is part of F")
    need(all(mu in w.laws("U") for mu, _ in cycle), "the adversary plays members of U")
    horizon = len(cycle) * repeats

    def best_loss(functions: Sequence[Set], rounds: Sequence[tuple[Law, Set]]) -> Fraction:
        """E min_f Σ_t 1[f(x_t) ≠ y_t]."""
        total = Fraction(0)
        within_reach(len(w.X) ** len(rounds), 50_000)
        for xs in product(w.X, repeat=len(rounds)):
            drawn = list(zip(xs, rounds, strict=True))
            loss = min(sum(x in f ^ labels for x, (_, labels) in drawn) for f in functions)
            total += prod(mu[x] for x, (mu, _) in drawn) * loss
        return total

    if horizon <= 6:
        regret = best_loss(cover, cycle * repeats) - best_loss(F, cycle * repeats)
    else:  # Less still: the cover may choose anew in each cycle, and F must choose in advance.
        regret = repeats * (best_loss(cover, cycle) - min(best_loss([f], cycle) for f in F))
    excess, square = regret - epsilon * horizon, horizon * ln_above(len(set(cover)))
    need(excess > 0, "the regret exceeds εT")
    what = f"T = {horizon}, ε = {epsilon}, regret ≥ {regret}; (regret − εT)² against C² T ln|F_ε|"
    return fails(what, excess**2, "≤", w.times_constant(square, power=2))


@checks("definition-7.hedge", HEDGE)
def hedge_over_a_cover(w: Witness) -> str:
    """Section 3.1: Hedge over an ε-uniform cover has regret at most εT + C √(T log|F_ε|)."""
    return hedge_bound(w, covering_scale(w.sets("cover"), w.sets("F"), w.laws("U")))


@checks("definition-7.hedge.order-only", HEDGE)
def hedge_over_a_stronger_cover(w: Witness) -> str:
    """Not in the paper: the same bound, if one function near f must serve every μ."""
    U, cover = w.laws("U"), w.sets("cover")
    return hedge_bound(w, max(min(envelope(U, f ^ g) for g in cover) for f in w.sets("F")))


# ---- Sections 4 and 5, and Appendices C to E ---------------------------------------------------


@checks("lemma-5.strict")
def strict_inequality(w: Witness) -> str:
    """Appendix C, proof of Lemma 5: η μ0(A_t) < μ_t(A_t), for A_t = {dμ_t/dμ0 > η}."""
    mu, mu0, epsilon = w.law("mu"), w.law("mu0"), w.scale("epsilon")
    rises = [number(rise) for rise in w.inputs["rises"]]
    n = len(rises)

    def rho(z: Fraction) -> Fraction:
        """The broken line that climbs by `rises` over n equal parts of [0, 1]."""
        k = min(int(n * z), n - 1)
        return sum(rises[:k]) + rises[k] * (n * z - k)

    slopes = [rho(Fraction(k, n)) * n / k for k in range(1, n + 1)]
    need(min(rises) >= 0 and slopes == sorted(slopes, reverse=True), "ρ is well-behaved")
    need(all(mass(mu, A) <= rho(mass(mu0, A)) for A in subsets(w.X)), "μ(A) ≤ ρ(μ0(A))")
    eta = rho(epsilon) / epsilon
    A = [x for x in w.X if mu[x] > eta * mu0[x]]
    return fails(f"η = {eta}, A_t = {A}", eta * mass(mu0, A), "<", mass(mu, A))


ANY_BASE = "any U on n points is generalized smooth, for the uniform μ0 and ρ(z) = min(1, nz)"


@checks("theorem-6.statement", f"{ANY_BASE}; with no data, every f ∈ F is an ERM")
def erm_in_one_round(w: Witness) -> str:
    """Section 4, Theorem 6, at T = 1. There ln T = 0, and the bound is inf ρ(ε) = 0."""
    F, U, target = w.sets("F"), w.laws("U"), w.set("target")
    need(w.integer("T") == 1 and target in F, "T = 1 and f* ∈ F")
    return fails("expected mistakes", max(envelope(U, f ^ target) for f in F), "≤", 0)


def regret_in_one_round(w: Witness) -> Fraction:
    """On a fair label every learner errs half the time, and F never does where it has a choice."""
    F = w.sets("F")
    need(w.integer("T") == 1 and vc_dimension(F) >= 1, "T = 1 and d ≥ 1")
    return envelope(w.laws("U"), union(f ^ F[0] for f in F)) / 2


@checks("theorem-7.statement", ANY_BASE)
def r_cover_in_one_round(w: Witness) -> str:
    """Section 4, Theorem 7, at T = 1. There the factor ln^(3/2) T is 0."""
    return fails("every learner's regret", regret_in_one_round(w), "≤", 0)


@checks("theorem-10.statement")
def best_learner_in_one_round(w: Witness) -> str:
    """Section 5, Theorem 10, at T = 1. If N(ε) = 1 for all ε, the bound is inf ε = 0."""
    U = w.laws("U")
    least_mass = min(p for mu in U for p in mu if p > 0)
    need(fragmentation(U, least_mass) == 1, "N(ε) = 1 for all ε")
    return fails("every learner's regret", regret_in_one_round(w), "≤", 0)


def blocks(w: Witness) -> list[list[int]]:
    """I_j = {i ∈ [N] : i ∈ [(j − 1)N/d, jN/d]}."""
    N, d = within_reach(w.integer("N"), 1000), w.integer("d")
    need(3 * d <= N, "3d ≤ N")
    return [[i for i in range(1, N + 1) if (j - 1) * N <= i * d <= j * N] for j in range(1, d + 1)]


@checks("theorem-8.blocks")
def blocks_are_disjoint(w: Witness) -> str:
    """Appendix D, proof of Theorem 8: the union I_1 ⊔ … ⊔ I_d is disjoint."""
    return one_fails(
        (f"indices in both {a} and {b}", len(set(a) & set(b)), "=", 0)
        for a, b in combinations(blocks(w), 2)
    )


@checks("theorem-8.eq-11", "a shattered tree of depth L needs 2^L functions")
def littlestone_dimension_of_the_product(w: Witness) -> str:
    """Appendix D, Eq. (11): LD(F) ≥ Σ_j ⌈log₂(|I_j| + 1)⌉."""
    sizes = [len(block) for block in blocks(w)]
    functions = prod(size + 1 for size in sizes)
    claimed = sum(size.bit_length() for size in sizes)  # ⌈log₂(n + 1)⌉ counts the digits of n.
    what = f"|F| ≤ {functions}; LD(F) is at most the left side"
    return fails(what, functions.bit_length() - 1, "≥", claimed)


@checks(
    "theorem-8.oblivious",
    "whatever its coins, the classical adversary shows the root of a shattered tree for "
    "⌊T′/min(LD, T′)⌋ steps, and then another point",
)
def adversary_is_oblivious(w: Witness) -> str:
    """Section 5, Theorem 8: the adversary is oblivious, so μ_t does not depend on the samples."""
    N, horizon, epsilon = within_reach(w.integer("N", 3), 10), w.integer("T"), w.scale("epsilon")
    U = [tuple(epsilon if x == i else (1 - epsilon) / (N - 1) for x in range(N)) for i in range(N)]
    need(fragmentation(U, epsilon) == N, "N(ε) = N, so each A_i is one point")
    need(U[0][1] < epsilon, "only the i-th member has mass ε on A_i")
    steps, depth = ceil(epsilon * horizon / 2), (N + 1).bit_length() - 1
    need(all(w.pick(f"coin {s}") in (0, 1) for s in range(1, steps + 1)), "the coins are bits")
    k = steps // min(depth, steps)
    need(k < steps, "the classical adversary leaves the root within T′ = ⌈εT/2⌉ steps")
    moved = epsilon**k
    need(moved < 1, "a sample can miss A_i")
    return f"given the coins, μ_{k + 1} ≠ μ_1 with probability {moved}, which is neither 0 nor 1"


@checks("lemma-9.remaining-mass")
def mass_left_by_later_steps(w: Witness) -> str:
    """Appendix D, Lemma 9: μ_i(A_i) − Σ_{j>i} μ_i(A_j) ≥ 2ε − (i − 1)ε/N for i ≤ N + 1."""
    run, epsilon = w.run(), w.scale("epsilon")
    N = fragmentation(w.laws("U"), epsilon)
    for i, (A, mu) in enumerate(run):
        is_fresh = sum(mass(earlier, A) for _, earlier in run[:i]) <= epsilon / N
        need(is_fresh and mass(mu, A) >= 2 * epsilon, f"the rule allows step {i + 1}")
    return one_fails(
        (
            f"N = {N}, i = {i}",
            mass(mu, A) - sum(mass(mu, later) for later, _ in run[i:]),
            "≥",
            2 * epsilon - (i - 1) * epsilon / N,
        )
        for i, (A, mu) in enumerate(run[: N + 1], 1)
    )


@checks("lemma-9.defined")
def construction_has_a_step(w: Witness) -> str:
    """Appendix D, Lemma 9: dividing by i_max needs a first step, so a set with μ(A) ≥ 2ε."""
    return fails("μ_U(X) against 2ε", envelope(w.laws("U"), w.X), "≥", 2 * w.scale("epsilon"))


@checks("lemma-15.density-exists", "on a finite space, U = {μ} is generalized smooth")
def density_of_a_member(w: Witness) -> str:
    """Appendix E, Lemma 15: writing dμ_t/dμ0 needs μ_t to vanish where μ0 does."""
    mu0, mu, epsilon, eta = w.law("mu0"), w.law("mu"), w.scale("epsilon"), w.scale("eta")
    small = (A for A in subsets(w.X) if mass(mu0, A) <= epsilon)
    need(all(mass(mu, A) <= eta for A in small), "μ0(A) ≤ ε implies μ(A) ≤ η")
    return fails("μ on the null set of μ0", mass(mu, (x for x in w.X if mu0[x] == 0)), "=", 0)


def small_atoms(w: Witness) -> tuple[Set, Fraction, Fraction]:
    """The atoms of A, their mass m, and ε. A "cell" is a non-atomic part of the space."""
    mu, A, epsilon, kinds = w.law("mu"), w.set("A"), w.scale("epsilon"), w.inputs["X"]
    need(len(kinds) == len(w.X) and set(kinds) <= {"atom", "cell"}, "X has atoms and cells")
    atoms = frozenset(x for x in A if kinds[x] == "atom")
    need(mass(mu, A) > epsilon, "μ(A) > ε")
    need(all(mu[x] <= epsilon / 2 for x in atoms), "no atom of A has mass above ε/2")
    return atoms, mass(mu, atoms), epsilon


@checks("lemma-16.atomic-case")
def adding_atoms(w: Witness) -> str:
    """Appendix E, Lemma 16: if m ≥ ε/2, adding atoms makes the sum exceed ε/2."""
    (atoms, m, epsilon), added = small_atoms(w), [value for _, value in w.picks]
    need(m >= epsilon / 2, "m ≥ ε/2")
    need(len(set(added)) == len(added) and set(added) <= atoms, "each pick is a new atom of A")
    return fails("all the atoms together, against ε/2", m, ">", epsilon / 2)


@checks("lemma-16.diffuse-case")
def adding_a_diffuse_piece(w: Witness) -> str:
    """Appendix E, Lemma 16: if m < ε/2, then μ(B) = m + ε/2 lies in (ε/2, ε]."""
    _, m, epsilon = small_atoms(w)
    need(m < epsilon / 2, "m < ε/2")
    return fails("μ(B) against ε/2", m + epsilon / 2, ">", epsilon / 2)


# ---- Section 6 and Appendix F ------------------------------------------------------------------


def conflict_graph(w: Witness) -> tuple[int, set[Set], Fraction]:
    """N, the edges and δ. B_i is the point i. Loops are left out, which favours the paper."""
    nu, epsilon, delta = w.laws("nu")[: len(w.X)], w.scale("epsilon"), w.scale("delta")
    need(all(law[i] >= epsilon for i, law in enumerate(nu)), "ν_i(B_i) ≥ ε")
    pairs = permutations(range(len(nu)), 2)
    return len(nu), {frozenset((i, j)) for i, j in pairs if nu[i][j] >= delta}, delta


@checks("lemma-17.average-degree")
def average_degree(w: Witness) -> str:
    """Appendix F.1, proof of Lemma 17: the graph has average degree at most 1/δ."""
    N, edges, delta = conflict_graph(w)
    return fails(f"{len(edges)} edges on {N} nodes", Fraction(2 * len(edges), N), "≤", 1 / delta)


@checks("lemma-17.independent-set")
def independent_set(w: Witness) -> str:
    """Appendix F.1, proof of Lemma 17: some independent set has size at least N/(1 + 1/δ)."""
    N, edges, delta = conflict_graph(w)
    largest = max(len(S) for S in subsets(range(N)) if not any(edge <= S for edge in edges))
    return fails("the largest one", largest, "≥", N / (1 + 1 / delta))


@checks("lemma-17.block-indices")
def indices_for_one_block(w: Witness) -> str:
    """Appendix F.1, Lemma 17: of 2^(2n) sets, 2^n have ν_i(B_j) ≤ 2^(−n) for all i ≠ j."""
    n, fan = within_reach(w.integer("n"), 10), within_reach(w.integer("fan"), 100)
    # The sets stand in rings. ν_i has 1/ring on its own set, and 2/ring on each of the next `fan`.
    ring = 2 * fan + 1
    for i, j in combinations(range(ring), 2):
        loaded = (j - i) % ring <= fan or (i - j) % ring <= fan
        need(loaded and Fraction(2, ring) > Fraction(1, 2**n), "any two sets of a ring conflict")
    return fails(f"one index from each ring of {ring}", ceil(Fraction(4**n, ring)), "≥", 2**n)


@checks("lemma-17.block-size")
def block_from_the_first_part(w: Witness) -> str:
    """Not in the paper: the bound Nδ/2 alone gives 2^n indices, at N = 2^(2n) and δ = 2^(−n)."""
    n = within_reach(w.integer("n"), 1000)
    return fails("Nδ/2 against 2^n", Fraction(4**n, 2**n) / 2, "≥", 2**n)


def pairs_of_lemma_17(w: Witness) -> tuple[list[Set], list[Law]]:
    A = [w.as_set(each) for each in w.inputs["pairs"]["sets"]]
    mu = [w.as_law(each) for each in w.inputs["pairs"]["members"]]
    need(disjoint(A), "the A_i are disjoint")
    need(all(mass(law, own) > 0 for law, own in zip(mu, A, strict=True)), "μ_i(A_i) ≥ η > 0")
    return A, mu


def need_little_spill(A: Sequence[Set], mu: Sequence[Law], gamma: Fraction) -> None:
    others = permutations(range(len(A)), 2)
    need(all(mass(mu[i], A[j]) <= gamma for i, j in others), f"μ_i(A_j) ≤ {gamma} for i ≠ j")


@checks("lemma-18.collision", "further points and members of U make K = ⌊N(η)γ/2⌋")
def probability_of_the_good_event(w: Witness) -> str:
    """Appendix F.1, Lemma 18: P(E) ≤ mKγ, where E says that no x_i is in another index's set."""
    (A, mu), gamma, m = pairs_of_lemma_17(w), w.scale("gamma"), within_reach(w.integer("m"), 1000)
    nu = distribution(w.inputs["nu"], len(A))
    need_little_spill(A, mu, gamma)
    one_example = sum(nu[a] * (1 - mass(mu[a], union(A) - A[a])) for a in range(len(A)))
    return fails("P(E) against mKγ", one_example**m, "≤", m * len(A) * gamma)


@checks("lemma-18.failure-budget")
def failure_budget(w: Witness) -> str:
    """Appendix F.1, Lemma 18: β + m K_n γ_n ≤ 2β, for K_n = ⌊2^n/m⌋ and γ_n = 2^(−n)."""
    n, m, beta = within_reach(w.integer("n"), 1000), w.integer("m"), w.scale("beta")
    K = 2**n // m
    return fails(f"K_n = {K}", beta + Fraction(m * K, 2**n), "≤", 2 * beta)


@checks("lemma-18.relabel", "the list of sets goes on with sets that these members do not reach")
def labels_stay_realizable(w: Witness) -> str:
    """Appendix F.1, Lemma 18: on E, labelling 1 on ∪_{j<2^n} A_j preserves realizability."""
    (A, mu), n, K = pairs_of_lemma_17(w), within_reach(w.integer("n"), 10), w.integer("K")
    first = 2**n - 1  # The place of A_{2^n} in a list that starts with A_1.
    need(K in {2**n // m for m in range(1, 2**n + 1)} and first + K <= len(A), "K = ⌊2^n/m⌋")
    need_little_spill(A[first : 2 * first + 1], mu[first : 2 * first + 1], Fraction(1, 2**n))
    cut = {f"1[a ≥ {i}]": first + i for i in range(K + 1)}[w.inputs["threshold"]]
    examples = {
        (x, int(x in union(A[:first]) or (x in A[a] and a >= cut)))
        for a in range(first, first + K)
        for x in w.X - (union(A[first : first + K]) - A[a])
        if mu[a][x] > 0
    }
    F = [union(A[i:]) for i in range(len(A) + 1)]
    fitting = sum(all((x in f) == y for x, y in examples) for f in F)
    return fails(f"members of F that fit the examples {sorted(examples)}", fitting, "≥", 1)


INVERSE = "the paper does not define ρ⁻¹(ε), which is read as sup{z ≤ 1 : ρ(z) ≤ ε}"
GROUP_PRIVACY = (
    "group privacy: if no output is accurate for both of two laws, an (α, 0)-private, "
    "(ε, δ)-accurate learner has e^(αm) ≥ (1 − δ)/δ"
)


def inverse_tolerance(w: Witness) -> Fraction:
    """ρ⁻¹(ε). The witness names one of three ρ, each of which has μ_U(A) ≤ ρ(μ0(A)) by design."""
    U, mu0, epsilon = w.laws("U"), w.law("mu0"), w.scale("epsilon")
    masses = [(mass(mu0, A), envelope(U, A)) for A in subsets(w.X) if envelope(U, A) > 0]
    need(all(z > 0 for z, _ in masses), "μ0 vanishes only where U does")
    limits = {
        # ρ(z) = z · max_A μ_U(A)/μ0(A)
        "z/σ, for the best σ": [epsilon * z / top for z, top in masses],
        # ρ(z) = max_A μ_U(A) · min(1, z/μ0(A))
        "the least well-behaved one": [epsilon * z / top for z, top in masses if top > epsilon],
        # ρ(z) = max{μ_U(A) : μ0(A) ≤ z}
        "the tightest one": [z for z, top in masses if top > epsilon],
    }
    return min([Fraction(1), *limits[w.inputs["rho"]]])


@checks("lemma-20.statement", INVERSE)
def size_of_a_cover(w: Witness) -> str:
    """Appendix F.2, Lemma 20: some ε-uniform cover has |F_ε| ≤ (C ρ⁻¹(ε))^d."""
    F, U, epsilon, z = w.sets("F"), w.laws("U"), w.scale("epsilon"), inverse_tolerance(w)
    smallest = next(len(G) for G in subsets(F) if G and covering_scale(G, F, U) <= epsilon)
    d = vc_dimension(F)
    what = f"d = {d}, ρ⁻¹(ε) = {z}; the smallest cover"
    return fails(what, smallest, "≤", w.times_constant(z**d, power=d))


def sample_size_fails(w: Witness, U: Sequence[Law], bound: Fraction) -> str:
    """The two laws are one marginal with the labels of two functions. δ is e^(−L)."""
    F, epsilon, alpha, L = w.sets("F"), w.scale("epsilon"), w.scale("alpha"), w.integer("L")
    need(epsilon < 1 and alpha < 1, "ε and α are below 1")
    conflict = any(
        all(max(mass(mu, h ^ f), mass(mu, h ^ g)) > epsilon for h in subsets(w.X))
        for mu in U
        for f, g in combinations(F, 2)
    )
    need(conflict, "no output is accurate for both of two labellings")
    # ln((1 − δ)/δ) = ln(e^L − 1) ≥ L − 1/(e^L − 1), and e^L − 1 ≥ L + L²/2.
    m = (L - Fraction(2, L * (L + 2))) / alpha
    what = "a lower bound on every learner's m, against an upper bound on the formula"
    return fails(what, m, "≤", w.times_constant(bound))


def theorem_12(w: Witness, inside_the_logarithm: Fraction) -> str:
    d, epsilon, alpha = vc_dimension(w.sets("F")), w.scale("epsilon"), w.scale("alpha")
    bound = (d * ln_above(1 / epsilon) + w.integer("L")) / epsilon**2
    bound += d * ln_above(inside_the_logarithm) / (alpha * epsilon)
    return sample_size_fails(w, w.laws("U"), bound)


@checks("theorem-12.statement", f"{INVERSE}; {GROUP_PRIVACY}")
def private_sample_size(w: Witness) -> str:
    """Section 6, Theorem 12: m ≲ (d log(1/ε) + log(1/δ))/ε² + d log(ρ⁻¹(ε))/(αε)."""
    return theorem_12(w, inverse_tolerance(w))


@checks("theorem-12.sign-only", f"{INVERSE}; {GROUP_PRIVACY}")
def private_sample_size_with_the_other_sign(w: Witness) -> str:
    """Not in the paper: Theorem 12 with log(1/ρ⁻¹(ε))."""
    return theorem_12(w, 1 / inverse_tolerance(w))


@checks("theorem-21.statement", f"it is read as (α, 0)-private, (ε, δ)-accurate; {GROUP_PRIVACY}")
def private_sample_size_of_a_finite_class(w: Witness) -> str:
    """Appendix F.2, Theorem 21: m ≲ (d + log(1/δ))/ε² + log|F|/(αε)."""
    F, epsilon, alpha = w.sets("F"), w.scale("epsilon"), w.scale("alpha")
    bound = (vc_dimension(F) + w.integer("L")) / epsilon**2
    return sample_size_fails(w, [w.law("mu")], bound + ln_above(len(set(F))) / (alpha * epsilon))


# ---- Reading a witness, and saying what became of it -------------------------------------------


class Rejected(Exception):
    """The witness does not show what it is said to show."""


class Skipped(Exception):
    """This script cannot tell."""


def need(condition: object, what: str) -> None:
    if not condition:
        raise Rejected(f"this does not hold: {what}")


def within_reach(size: int, limit: int) -> int:
    if size > limit:
        raise Skipped(f"it has a size of {size} where this script, by brute force, handles {limit}")
    return size


Comparison = tuple[str, Fraction | int, str, Fraction | int]


def one_fails(comparisons: Iterable[Comparison]) -> str:
    """The first of the paper's comparisons that is false, in words."""
    for what, left, sign, right in comparisons:
        signs = {"<": (-1,), "≤": (-1, 0), "=": (0,), "≥": (0, 1), ">": (1,)}[sign]
        if (left > right) - (left < right) not in signs:
            return f"{what}: {shown(left)} {sign} {shown(right)} is false"
    raise Rejected("the line holds here")


def fails(what: str, left: Fraction | int, sign: str, right: Fraction | int) -> str:
    return one_fails([(what, left, sign, right)])


def shown(value: Fraction | int) -> str:
    if value.denominator == 1 or len(str(value)) <= 12:
        return str(value)
    whole, thousandths = divmod(int(abs(Fraction(value)) * 1000), 1000)
    return f"{'-' * (value < 0)}{whole}.{thousandths:03}…"


def number(data: Any) -> Fraction:
    need(re.fullmatch(r"-?\d+(/\d+)?", str(data)), f"{data!r} is a fraction")
    return Fraction(data)


def integer(data: Any, least: int) -> int:
    value = number(data)
    need(value.denominator == 1 and value >= least, f"{data} is an integer from {least} up")
    return int(value)


def scale(data: Any) -> Fraction:
    need(0 < number(data) <= 1, f"{data} lies in (0, 1]")
    return number(data)


def distribution(data: Any, points: int) -> Law:
    law = tuple(map(number, data))
    need(len(law) == points and min(law) >= 0 and sum(law) == 1, f"{data} is a distribution")
    return law


class Witness:
    """The inputs of a witness by name, each checked to be of its kind."""

    def __init__(self, document: dict[str, Any]) -> None:
        self.inputs: dict[str, Any] = document["inputs"]
        self.picks: list[tuple[str, Any]] = [(p["name"], p["value"]) for p in document["picks"]]
        self.constant = None if document["constant"] is None else number(document["constant"])
        points = sum(integer(space["points"], 1) for space in document["spaces"])
        self.X = frozenset(range(within_reach(points, 16)))

    def as_set(self, data: Any) -> Set:
        need(self.X.issuperset(data), f"{data} is a set of points")
        return frozenset(data)

    def as_law(self, data: Any) -> Law:
        return distribution(data, len(self.X))

    def integer(self, name: str, least: int = 1) -> int:
        return integer(self.inputs[name], least)

    def scale(self, name: str) -> Fraction:
        return scale(self.inputs[name])

    def set(self, name: str) -> Set:
        return self.as_set(self.inputs[name])

    def sets(self, name: str) -> list[Set]:
        need(self.inputs[name], f"{name} is not empty")
        return list(map(self.as_set, self.inputs[name]))

    def law(self, name: str) -> Law:
        return self.as_law(self.inputs[name])

    def laws(self, name: str) -> list[Law]:
        need(self.inputs[name], f"{name} is not empty")
        return list(map(self.as_law, self.inputs[name]))

    def pick(self, name: str) -> Any:
        return dict(self.picks)[name]

    def run(self) -> Run:
        """The picks A_1, μ_1, A_2, μ_2, … of a greedy construction."""
        steps = range(1, (len(self.picks) + 1) // 2 + 1)
        run = [(self.as_set(self.pick(f"A_{i}")), self.as_law(self.pick(f"μ_{i}"))) for i in steps]
        need(all(mu in self.laws("U") for _, mu in run), "each μ_i is a member of U")
        return run

    def times_constant(self, bound: Fraction, power: int = 1) -> Fraction:
        """C^power · bound. A witness without a constant is said to beat them all."""
        if self.constant is None:
            need(bound <= 0, "the bound is at most 0, so that no constant serves")
            return bound
        need(self.constant > 0, "the constant is positive")
        return self.constant**power * bound


def recheck(path: Path) -> tuple[str, list[str]]:
    """The word "confirmed", "rejected" or "skipped", and the lines that explain it."""
    try:
        document = json.loads(path.read_text(encoding="utf-8"))
        if document["format"] != 1 or document["claim"] not in CHECKS:
            raise Skipped(f"no check for {document['claim']} in format {document['format']}")
        (check, leans_on), witness = CHECKS[document["claim"]], Witness(document)
        lines = [check.__doc__ or "", check(witness)]
    except Skipped as reason:
        return "skipped", [str(reason)]
    except Rejected as reason:
        return "rejected", [str(reason)]
    except (OSError, ValueError, TypeError, LookupError, ZeroDivisionError) as error:
        return "rejected", [f"it cannot be read as a witness ({type(error).__name__}: {error})"]
    if witness.constant is not None:
        lines.append(f"This witness is for the constant C = {witness.constant} only.")
    return "confirmed", [*lines, f"Taken on trust: {leans_on}."] if leans_on else lines


def witness_files(places: Iterable[Path]) -> Iterator[Path]:
    for place in places:
        if not place.is_dir():
            yield place
            continue
        folder = place / "witnesses" if (place / "witnesses").is_dir() else place
        yield from sorted(path for path in folder.glob("*.json") if path.name != "report.json")


def main(arguments: Sequence[str]) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    if {"-h", "--help"} & set(arguments):
        print(__doc__)
        return 0
    counts = Counter[str]()
    for path in witness_files(map(Path, arguments) if arguments else [Path(__file__).parent]):
        result, lines = recheck(path)
        counts[result] += 1
        print(f"{result}: {path.name}", *lines, sep="\n    ")
    print(", ".join(f"{counts[word]} {word}" for word in ("confirmed", "rejected", "skipped")))
    return 0 if counts["confirmed"] and not counts["rejected"] else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
