"""Lemma 1: if thresholds are weakly learnable, the envelope is a continuous submeasure."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from constructions import (
    Event,
    Family,
    bisection_adversary,
    disjoint_sets,
    exists,
    if_else,
    implies,
    rational_at,
    rational_index,
)
from verify import (
    Assertions,
    Finding,
    Result,
    Statement,
    chain,
    claim,
    disjoint_events,
    eq,
    families,
    ge,
    integers,
    le,
    note,
    pick,
    rationals,
    require,
    sequences,
    step,
)
from verify.paper import lemma_1_fragmentation
from verify.paper.support.bisection_games import (
    DIRACS,
    GAMES,
    Predictor,
    by_position,
    first_consistent,
    play,
)
from verify.paper.support.greedy_runs import are_disjoint
from verify.paper.support.spill_patterns import SpillPattern

SOURCE = GAMES["source"]
CHANCES = rationals(0, 1)


@claim(
    id="lemma-1.statement",
    source="Section 3, Lemma 1",
    reading="Definition 5 is read literally. The computation plays the first consistent learner "
    "on X = ℕ, ordered by position, against any points.",
    disputed="Let U hold all distributions on ℕ. Every tail has envelope 1, so μ_U is not "
    "continuous. Yet each class of Definition 5 can be listed, and predicting with the first "
    "function that fits the past makes fewer than k mistakes against the k-th.",
    uses=["lemma-1.disjoint-sets", "lemma-1.chain", "lemma-1.mistakes"],
    T=integers(1, 8),
    instances=200,
)
def statement(T: int) -> Assertions:
    r"""If $U$ is weakly learnable for generalized thresholds, $\mu_U$ is a continuous
    submeasure."""
    k = pick("k", range(1, 9)) or 1
    target = DIRACS.threshold(note("the position of x0", rational_at(k)))
    points = [pick(f"x_{t}", range(1, 17)) or 1 for t in range(1, T + 1)]
    past = tuple((x, target(x)) for x in points)
    mistakes = sum(first_consistent(past[:t], x) != y for t, (x, y) in enumerate(past))
    return le(mistakes, k - 1, "fewer than k mistakes, whatever T is", trivial=T)


@claim(
    id="lemma-1.statement.repaired",
    repairs="lemma-1.statement",
    source="Section 3, Lemma 1",
    reading="Only the family that disputes the printed line is tested: with every cut allowed, the "
    "proof's adversary makes it unlearnable. Against Diracs a learner meets one history, so any "
    "learner is given by its chance of predicting 1 in each round.",
    chances=sequences(CHANCES, max_length=24),
    instances=100,
    proof_effort=0,
)
def any_chain(chances: tuple[Fraction, ...]) -> Assertions:
    r"""If $U$ is weakly learnable for every chain of sets, $\mu_U$ is a continuous submeasure."""
    T = note("T", len(chances))
    game = bisection_adversary(DIRACS, lambda past, x: chances[len(past)], 1, T, pick=pick)
    return ge(game.expected_mistakes, Fraction(T, 2), "every learner errs half the time")


@claim(
    id="lemma-1.disjoint-sets",
    source=SOURCE,
    reading="B_i is the union of the layers from the i-th on, so the chain ends with ∅.",
    U=families(),
    layers=disjoint_events(),
    epsilon=rationals(0, 1, open_low=True),
    instances=800,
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
    reading="On the set A_φ(q), f_r is 1[q ≤ r]. Outside all the sets, both functions are 0.",
    r=rationals(None, None),
    s=rationals(None, None),
    q=rationals(None, None),
    instances=300,
)
def increasing(r: Fraction, s: Fraction, q: Fraction) -> Assertions:
    r"""If $r \le s$, then $f_r \le f_s$."""
    require("r ≤ s", r <= s)
    return le(if_else(q <= r, 1, 0), if_else(q <= s, 1, 0), "f_r ≤ f_s on A_φ(q)")


@claim(id="lemma-1.eq-7", **GAMES)
def eq_7(learner: Predictor, U: SpillPattern, T: int) -> Iterator[Statement]:
    r"""Some $(a_t, b_t)$ has $P(\exists s \le t : x_s \in (a_t, b_t)) \le \epsilon/8$, and $c_t$
    and $r^\star$ lie in $(a_{t-1}, b_{t-1})$."""
    game = play(learner, U, T)
    a, b = Fraction(0), Fraction(1)
    for t, now in enumerate(game.rounds, 1):
        c, (low, high) = now.midpoint, now.interval
        yield step("the intervals are nested", a < low < high < b and c in (low, high))
        yield step("c_t and r* lie in (a_{t−1}, b_{t−1})", a < c < b and a < game.target.r < b)
        a, b = low, high
        laws = (by_position(earlier.member).items() for earlier in game.rounds[:t])
        missed = math.prod(1 - sum(mass for q, mass in law if a < q < b) for law in laws)
        yield le(1 - missed, U.epsilon / 8, "Eq. (7)")


@claim(id="lemma-1.label", **GAMES)
def label(learner: Predictor, U: SpillPattern, T: int) -> Iterator[Statement]:
    r"""With $b_t = c_t$ if $z_t = 0$, and $a_t = c_t$ if $z_t = 1$, $f^\star$ equals $1 - z_t$ on
    $A_{\phi(c_t)}$."""
    game = play(learner, U, T)
    for now in game.rounds:
        yield eq(game.target(rational_index(now.midpoint)), 1 - now.side, "f*(c_t) = 1 − z_t")


@claim(
    id="lemma-1.label.repaired",
    repairs="lemma-1.label",
    source=SOURCE,
    reading="One round, against any learner. r* lies in (a_t, b_t), by lemma-1.eq-7.",
    z=integers(0, 1),
    c=CHANCES,
    r=CHANCES,
    instances=300,
)
def label_repaired(z: int, c: Fraction, r: Fraction) -> Assertions:
    r"""$f^\star$ equals $z_t$ on $A_{\phi(c_t)}$."""
    require("r* < b_t = c_t if z_t = 0", implies(z == 0, r < c))
    require("r* > a_t = c_t if z_t = 1", implies(z == 1, r > c))
    return eq(if_else(c <= r, 1, 0), z, "f*(c_t) = z_t")


@claim(id="lemma-1.half", **GAMES)
def half(learner: Predictor, U: SpillPattern, T: int) -> Iterator[Statement]:
    r"""For the $z_t$ of Eq. (6), $P(\hat y_t^{(t)} = z_t, x_t \in \{c_t\})
    \ge P(x_t \in \{c_t\})/2$."""
    for now in play(learner, U, T).rounds:
        mass = by_position(now.member)[now.midpoint]
        yield ge(now.rehearsed[now.side], mass / 2, "P(ŷ_t^(t) = z_t, c_t) ≥ P(c_t)/2")


@claim(
    id="lemma-1.half.repaired",
    repairs="lemma-1.half",
    source=SOURCE,
    reading="One round, against any learner. `mass` is P(x_t ∈ {c_t}), of which the part "
    "`predicts_z` has the prediction z_t.",
    mass=CHANCES,
    predicts_z=lambda mass: rationals(0, mass),
    instances=300,
)
def half_repaired(mass: Fraction, predicts_z: Fraction) -> Assertions:
    r"""$P(\hat y_t^{(t)} = 1 - z_t, x_t \in \{c_t\}) \ge P(x_t \in \{c_t\})/2$."""
    predicts_other = mass - predicts_z
    require("z_t is the argmin of Eq. (6)", predicts_z <= predicts_other)
    return ge(predicts_other, mass / 2, "P(ŷ_t^(t) = 1 − z_t, c_t) ≥ P(c_t)/2")


@claim(id="lemma-1.transfer", uses=["lemma-1.eq-7"], **{**GAMES, "T": integers(2, 4)})
def transfer(learner: Predictor, U: SpillPattern, T: int) -> Iterator[Statement]:
    r"""For each $z$, $P(\hat y_t = z, x_t \in \{c_t\}) \ge P(\hat y_t^{(t)} = z, x_t \in \{c_t\}) -
    P(\exists s < t : x_s \in (a_{t-1}, b_{t-1}))$."""
    leak = Fraction(0)
    for now in play(learner, U, T).rounds:
        for z in (0, 1):
            name = "the labels of f* in place of f_{c_t}"
            yield ge(now.played[z], now.rehearsed[z] - leak, name, trivial=0)
        leak = now.leak


@claim(id="lemma-1.round", uses=["lemma-1.half", "lemma-1.transfer"], **GAMES)
def each_round(learner: Predictor, U: SpillPattern, T: int) -> Iterator[Statement]:
    r"""$P(\hat y_t = z_t, x_t \in \{c_t\}) \ge \epsilon/8$ in each round."""
    for now in play(learner, U, T).rounds:
        yield ge(now.played[now.side], U.epsilon / 8, "P(ŷ_t = z_t, c_t) ≥ ε/8")


@claim(
    id="lemma-1.round.repaired",
    repairs="lemma-1.round",
    source=SOURCE,
    reading="One round, against any learner. `mass` is P(x_t ∈ {c_t}), `rehearsed` is "
    "P(ŷ_t^(t) = 1 − z_t, x_t ∈ {c_t}), and `leak` is the probability in Eq. (7). Their ranges "
    "are Eq. (5), the repair of lemma-1.half, and Eq. (7). The chain starts from lemma-1.transfer.",
    uses=["lemma-1.half.repaired", "lemma-1.transfer"],
    epsilon=rationals(0, 1, open_low=True),
    mass=lambda epsilon: rationals(epsilon / 2, 1),
    rehearsed=lambda mass: rationals(mass / 2, mass),
    leak=lambda epsilon: rationals(0, epsilon / 8),
    instances=300,
)
def round_repaired(
    epsilon: Fraction, mass: Fraction, rehearsed: Fraction, leak: Fraction
) -> Assertions:
    r"""$P(\hat y_t = 1 - z_t, x_t \in \{c_t\}) \ge P(x_t \in \{c_t\})/2 - \epsilon/8
    \ge \epsilon/8$ in each round."""
    return chain(rehearsed - leak).ge(mass / 2 - epsilon / 8, "(i)").ge(epsilon / 8, "(ii)")


@claim(
    id="lemma-1.mistakes", uses=["lemma-1.label", "lemma-1.round"], mutants=[{"side": max}], **GAMES
)
def mistakes(learner: Predictor, U: SpillPattern, T: int, side: Any = min) -> Assertions:
    r"""The expected number of mistakes against $f^\star$ in $T$ rounds is at least
    $\epsilon T/8$."""
    game = play(learner, U, T, side)
    return ge(game.expected_mistakes, U.epsilon * T / 8, "εT/8 mistakes")


RESULT = Result(
    "lemma-1",
    "Learning thresholds needs a continuous envelope",
    [
        *(statement, any_chain, disjoint, increasing, eq_7, label, label_repaired),
        *(half, half_repaired, transfer, each_round, round_repaired, mistakes),
        *lemma_1_fragmentation.CLAIMS,
    ],
    uses=["definition-5", "definition-6"],
    findings=[
        Finding(
            "The proof of Lemma 1 exchanges z_t and 1 − z_t, in two places that cancel",
            ["lemma-1.label", "lemma-1.half", "lemma-1.round"],
            severity="typo",
            stakes="local",
            priority=55,
            quote=r"note that $f^\star$ has value $1 - z_t$ on the set $\{c_t\} = A_{\phi(c_t)}$",
            witness={
                "lemma-1.label": "Let U be the Diracs, and let the learner always predict 1. Then "
                "z_1 = <<z_1>>, so r* < b_1 = c_1, and f* is <<left>> on {c_1}."
                "<<?U = the Diracs, with ε = 1>><<?learner = always 1>><<?T = 1>>",
                "lemma-1.half": "For that learner, step (i) takes P(ŷ_1 = z_1, x_1 ∈ {c_1}), which "
                "is <<left>>, to be at least <<right>>.<<?learner = always 1>><<?T = 1>>",
                "lemma-1.round": "So the display with steps (i) and (ii) bounds <<left>> from "
                "below by ε/8.",
            },
            cause="f* equals z_t on {c_t}, and Eq. (6) makes 1 − z_t the likelier prediction.",
            repair="Keep Eq. (6), and count the predictions 1 − z_t. Writing argmax alone would "
            "break the construction.",
            consequence="The printed adversary still forces εT/8 mistakes.",
        )
    ],
    remarks=[
        "The proof defines f_r “for any rational r ∈ ℝ”, as a union over y ≤ x; it means any real "
        "r, and y ≤ r.",
        "The remark after Definition 8 cites this proof for an equivalence. It shows that finite "
        "fragmentation numbers give continuity; the converse follows from Lemma 2.",
    ],
    also_numbered="Lemma 7",
)
