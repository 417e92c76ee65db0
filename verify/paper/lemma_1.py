"""Lemma 1: if thresholds are weakly learnable, the envelope is a continuous submeasure."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from constructions.exact.logic import exists
from constructions.learning.bisection import BisectionRound, bisection_adversary
from constructions.learning.protocol import LearnerLike, expected_mistakes_on
from constructions.learning.rational_thresholds import rational_at, rational_index
from constructions.measures.family import Family
from constructions.measures.space import Event, are_disjoint
from constructions.smoothness.disjoint_sets import disjoint_sets
from verify import (
    Assertions,
    Finding,
    Result,
    claim,
    eq,
    families,
    ge,
    integers,
    le,
    note,
    pick,
    rationals,
    require,
    step,
)
from verify.claims.domains.disjoint_events import disjoint_events
from verify.claims.relations import Statement
from verify.paper.support.bisection_games import DIRACS, GAMES, by_position, first_consistent, play
from verify.paper.support.spill_patterns import SpillPattern

SOURCE = GAMES["source"]


@claim(
    id="lemma-1.statement",
    source="Section 3, Lemma 1",
    reading="Definition 5 is read literally. The computation plays the first consistent learner "
    "on X = ℕ, ordered by position, against any points.",
    disputed="Let U hold all distributions on ℕ. Every tail has envelope 1, so μ_U is not "
    "continuous. Yet a class of Definition 5 has at most one function for each x0, so it can be "
    "listed. Predicting with the first function that fits the past makes fewer than k mistakes "
    "against the k-th. The proof's class escapes only through irrational cuts, which Definition 5 "
    "excludes.",
    uses=["lemma-1.disjoint-sets", "lemma-1.chain", "lemma-1.mistakes"],
    T=integers(1, 8),
    instances=200,
)
def statement(T: int, any_chain: bool = False, side: Any = min) -> Assertions:
    r"""If $U$ is weakly learnable for generalized thresholds, $\mu_U$ is a continuous
    submeasure."""
    if any_chain:
        game = bisection_adversary(DIRACS, first_consistent, 1, T, pick=pick, side=side)
        return ge(game.expected_mistakes, Fraction(T, 8), "the mistakes grow with T")
    k = pick("k", range(1, 9)) or 1
    target = DIRACS.threshold(note("the position of x0", rational_at(k)))
    points = [pick(f"x_{t}", range(1, 17)) for t in range(1, T + 1)]
    mistakes = expected_mistakes_on(first_consistent, [(x, target(x)) for x in points])
    return le(mistakes, k - 1, "fewer than k mistakes, whatever T is", trivial=T)


@claim(
    id="lemma-1.disjoint-sets",
    source=SOURCE,
    reading="B_i is the union of the layers from the i-th on, so the chain ends with ∅.",
    U=families(),
    layers=disjoint_events(),
    epsilon=rationals(0, 1, open_low=True),
    instances=800,
    max_points=5,
    proof_effort=1,
)
def disjoint(U: Family, layers: tuple[Event, ...], epsilon: Fraction) -> Iterator[Statement]:
    r"""If $B_i \downarrow \emptyset$ and $\mu_U(B_i) \ge 2\epsilon$, the sets
    $A_i = B_{j_i} \setminus B_{j_{i+1}}$ are disjoint and $\mu_U(A_i) \ge \epsilon$."""
    B = note("B", [layer.union(*layers[i:]) for i, layer in enumerate(layers)])
    require("μ_U(B_i) ≥ 2ε", (exists(mu(B_i) >= 2 * epsilon for mu in U) for B_i in B))
    A = note("A", disjoint_sets(U, B, epsilon, pick=pick).sets)
    yield step("the A_i are disjoint", are_disjoint(A))
    for A_i in A:
        yield ge(U.envelope(A_i), epsilon, "μ_U(A_i) ≥ ε")


@claim(
    id="lemma-1.chain",
    source=SOURCE,
    r=rationals(-2, 2),
    s=rationals(-2, 2),
    q=rationals(-2, 2),
    instances=300,
)
def increasing(r: Fraction, s: Fraction, q: Fraction) -> Assertions:
    r"""If $r \le s$, then $f_r \le f_s$."""
    require("r ≤ s", r <= s)
    x = note("φ(q)", rational_index(q))
    return le(DIRACS.threshold(r)(x), DIRACS.threshold(s)(x), "f_r ≤ f_s on A_φ(q)", trivial=1)


@claim(id="lemma-1.eq-7", mutants=[{"whole_half": True}], **GAMES)
def eq_7(
    learner: LearnerLike, U: SpillPattern, T: int, whole_half: bool = False
) -> Iterator[Statement]:
    r"""Some $(a_t, b_t)$ has $P(\exists s \le t : x_s \in (a_t, b_t)) \le \epsilon/8$, and $c_t$
    and $r^\star$ lie in $(a_{t-1}, b_{t-1})$."""
    game = play(learner, U, T)
    a, b = Fraction(0), Fraction(1)
    for t, now in enumerate(game.rounds, 1):
        c, (low, high) = now.midpoint, now.interval
        yield step("the intervals are nested", a < low < high < b and c in (low, high))
        yield step("c_t and r* lie in (a_{t−1}, b_{t−1})", a < c < b and a < game.target.r < b)
        a, b = ((c, b) if now.side else (a, c)) if whole_half else (low, high)
        laws = (by_position(earlier.member).items() for earlier in game.rounds[:t])
        missed = math.prod(1 - sum(mass for q, mass in law if a < q < b) for law in laws)
        yield le(1 - missed, U.epsilon / 8, "Eq. (7)")
        a, b = low, high


def _counted(now: BisectionRound, swapped: bool) -> int:
    """The prediction that the proof counts as a mistake on {c_t}."""
    return 1 - now.side if swapped else now.side


def _name(swapped: bool) -> str:
    return "1 − z_t" if swapped else "z_t"


@claim(id="lemma-1.label", **GAMES)
def label(
    learner: LearnerLike, U: SpillPattern, T: int, swapped: bool = False
) -> Iterator[Statement]:
    r"""With $b_t = c_t$ if $z_t = 0$, and $a_t = c_t$ if $z_t = 1$, $f^\star$ equals $1 - z_t$ on
    $A_{\phi(c_t)}$."""
    game = play(learner, U, T)
    for now in game.rounds:
        value = game.target(rational_index(now.midpoint))
        yield eq(value, 1 - _counted(now, swapped), f"f*(c_t) = {_name(not swapped)}")


@claim(id="lemma-1.half", **GAMES)
def half(
    learner: LearnerLike, U: SpillPattern, T: int, swapped: bool = False
) -> Iterator[Statement]:
    r"""For the $z_t$ of Eq. (6), $P(\hat y' = z_t, x_t \in \{c_t\})
    \ge P(x_t \in \{c_t\})/2$."""
    for now in play(learner, U, T).rounds:
        mass = by_position(now.member)[now.midpoint]
        name = f"P(ŷ′ = {_name(swapped)}, c_t) ≥ P(c_t)/2"
        yield ge(now.rehearsed[_counted(now, swapped)], mass / 2, name)


@claim(
    id="lemma-1.transfer",
    uses=["lemma-1.eq-7"],
    mutants=[{"leak_counts": 0, "instances": 3000}],
    **{**GAMES, "T": integers(2, 4)},
)
def transfer(
    learner: LearnerLike, U: SpillPattern, T: int, leak_counts: int = 1
) -> Iterator[Statement]:
    r"""For each $z$, $P(\hat y_t = z, x_t \in \{c_t\}) \ge P(\hat y' = z, x_t \in \{c_t\}) -
    P(\exists s < t : x_s \in (a_{t-1}, b_{t-1}))$."""
    leak = Fraction(0)
    for now in play(learner, U, T).rounds:
        for z in (0, 1):
            bound = now.rehearsed[z] - leak_counts * leak
            yield ge(now.played[z], bound, "the labels of f* in place of f_{c_t}", trivial=0)
        leak = now.leak


@claim(id="lemma-1.round", uses=["lemma-1.half", "lemma-1.transfer"], **GAMES)
def each_round(
    learner: LearnerLike, U: SpillPattern, T: int, swapped: bool = False
) -> Iterator[Statement]:
    r"""$P(\hat y_t = z_t, x_t \in \{c_t\}) \ge \epsilon/8$ in each round."""
    for now in play(learner, U, T).rounds:
        name = f"P(ŷ_t = {_name(swapped)}, c_t) ≥ ε/8"
        yield ge(now.played[_counted(now, swapped)], U.epsilon / 8, name)


@claim(
    id="lemma-1.mistakes", uses=["lemma-1.label", "lemma-1.round"], mutants=[{"side": max}], **GAMES
)
def mistakes(learner: LearnerLike, U: SpillPattern, T: int, side: Any = min) -> Assertions:
    r"""The expected number of mistakes against $f^\star$ in $T$ rounds is at least
    $\epsilon T/8$."""
    game = play(learner, U, T, side)
    return ge(game.expected_mistakes, U.epsilon * T / 8, "εT/8 mistakes")


UNSWAPPED = [{"swapped": False}]

RESULT = Result(
    "lemma-1",
    "Learning thresholds needs a continuous envelope",
    [
        statement,
        statement.repaired(
            proof_effort=0,
            any_chain=True,
            T=integers(1, 4),
            statement=r"If $U$ is weakly learnable for every chain of sets, $\mu_U$ is a "
            "continuous submeasure.",
            reading="Only the family that disputes the printed line is tested. With every cut "
            "allowed, the adversary of the proof defeats the first consistent learner.",
            mutants=[{"side": max}],
        ),
        disjoint,
        increasing,
        eq_7,
        label,
        label.repaired(
            swapped=True, statement=r"$f^\star$ equals $z_t$ on $A_{\phi(c_t)}$.", mutants=UNSWAPPED
        ),
        half,
        half.repaired(
            swapped=True,
            statement=r"$P(\hat y' = 1 - z_t, x_t \in \{c_t\}) \ge P(x_t \in \{c_t\})/2$.",
            mutants=UNSWAPPED,
        ),
        transfer,
        each_round,
        each_round.repaired(
            swapped=True,
            statement=r"$P(\hat y_t = 1 - z_t, x_t \in \{c_t\}) \ge \epsilon/8$ in each round.",
            mutants=UNSWAPPED,
        ),
        mistakes,
    ],
    uses=["definition-5", "definition-6"],
    findings=[
        Finding(
            "The proof of Lemma 1 exchanges z_t and 1 − z_t",
            ["lemma-1.label", "lemma-1.half", "lemma-1.round"],
            severity="typo",
            cause="If z_t = 0 then r* < c_t, so f* equals z_t there. Eq. (6) makes 1 − z_t the "
            "likelier prediction.",
            repair="Keep Eq. (6), and count the predictions 1 − z_t. Writing argmax alone would "
            "break the construction.",
            consequence="The slips cancel: the printed adversary forces εT/8 mistakes.",
        )
    ],
    remarks=[
        "The proof defines f_r “for any rational r ∈ ℝ”, as a union over y ≤ x. It means any real "
        "r, and y ≤ r."
    ],
    also_numbered="Lemma 7",
)
