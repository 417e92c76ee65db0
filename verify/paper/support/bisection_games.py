"""Inputs for Lemma 1: learners on the rational-indexed sets, and one game against each."""

from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any

from constructions.learning.bisection import Bisection, bisection_adversary
from constructions.learning.protocol import History, LearnerLike
from constructions.learning.rational_thresholds import (
    OUTSIDE,
    IndexedFamily,
    rational_at,
    spilling_family,
)
from constructions.measures.distribution import Distribution
from verify import integers, note, pick, rationals, sampled_from, sequences

DIRACS = spilling_family()


def _nearest_label(history: History, x: int) -> int:
    seen = [(rational_at(point), label) for point, label in history if point != OUTSIDE]
    if x == OUTSIDE or not seen:
        return 0
    return min(seen, key=lambda example: abs(example[0] - rational_at(x)))[1]


def _label_frequency(history: History, x: int) -> Fraction:
    return Fraction(1 + sum(label for _, label in history), 2 + len(history)) * (x != OUTSIDE)


LEARNERS: dict[str, LearnerLike] = {
    "always 1": lambda history, x: 1,
    "always 0": lambda history, x: 0,
    "a fair coin on the sets": lambda history, x: Fraction(x != OUTSIDE, 2),
    "the last label": lambda history, x: history[-1][1] if history else 0,
    "the parity of the labels": lambda history, x: sum(label for _, label in history) % 2,
    "the label of the nearest point": _nearest_label,
    "1 with the smoothed frequency of 1": _label_frequency,
}

GAMES: dict[str, Any] = {
    "source": "Appendix A, proof of Lemma 1",
    "reading": "Each A_i is one point. The set at position n/d has two members. Member 0 puts ε "
    "on it, splits the share `spilled` of the rest over the positions (n + offset)/d, and puts "
    "what is left outside all the sets. Member 1, present for ε < 1, moves half of each mass "
    "outside. After T rounds, r* is a point of (a_T, b_T).",
    "learner": sampled_from(LEARNERS),
    "epsilon": rationals(0, 1, open_low=True),
    "offsets": sequences(rationals(-1, 1), min_length=0, max_length=2),
    "spilled": rationals(0, 1),
    "T": integers(1, 3),
    "instances": 100,
}
"""The keywords that the claims about the adversary share."""


def play(
    learner: LearnerLike,
    epsilon: Fraction,
    offsets: tuple[Fraction, ...],
    spilled: Fraction,
    T: int,
    side: Any = min,
) -> Bisection:
    """The adversary's game, with its free choices left to the search and its rounds noted."""
    spills = [(offset, (1 - epsilon) * spilled / len(offsets)) for offset in offsets]
    full = spilling_family(epsilon, spills)
    half = spilling_family(epsilon / 2, [(offset, share / 2) for offset, share in spills])
    both = IndexedFamily(lambda i: [*full.members(i), *half.members(i)])
    family = DIRACS if epsilon == 1 else both
    game = bisection_adversary(family, learner, epsilon, T, pick=pick, side=side)
    for t, step in enumerate(game.rounds, 1):
        note(f"c_{t}", step.midpoint)
        note(f"μ_{t}, by position", by_position(step.member))
        note(f"P(ŷ′ = z, x_{t} ∈ {{c_{t}}}) for z = 0, 1", step.rehearsed)
        note(f"(a_{t}, b_{t})", step.interval)
    return game


def by_position(member: Distribution) -> dict[Fraction, Fraction]:
    """The member's mass on the set at each position."""
    return {rational_at(x): mass for x, mass in member.items() if x != OUTSIDE}


def first_consistent(history: History, x: int) -> int:
    """Predict with the first of f_q, for q = φ⁻¹(1), φ⁻¹(2), …, that fits the history."""
    return int(rational_at(x) <= _first_fit(history))


@lru_cache(maxsize=1024)
def _first_fit(history: History) -> Fraction:
    seen = [(rational_at(point), label) for point, label in history]
    return next(r for r in map(rational_at, count(1)) if all((q <= r) == y for q, y in seen))
