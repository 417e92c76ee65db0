"""Inputs for Lemma 1: learners on the rational-indexed sets, and one game against each."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from itertools import count
from typing import Any, TypeAlias

from constructions import Distribution, bisection_adversary, rational_at, spilling_family
from verify import integers, note, pick, sampled_from
from verify.paper.support.spill_patterns import SpillPattern, SpillPatterns

History: TypeAlias = tuple[tuple[int, int], ...]
Predictor: TypeAlias = Callable[[History, int], Fraction | int]
"""A learner: its chance of predicting 1 at a point, after a history."""

OUTSIDE = 0
"""The point that lies in no set, as `rational_index` counts the sets from 1."""
DIRACS = spilling_family()


def _nearest_label(history: History, x: int) -> int:
    seen = [(rational_at(point), label) for point, label in history if point != OUTSIDE]
    if x == OUTSIDE or not seen:
        return 0
    return min(seen, key=lambda example: abs(example[0] - rational_at(x)))[1]


def _label_frequency(history: History, x: int) -> Fraction:
    return Fraction(1 + sum(label for _, label in history), 2 + len(history)) * (x != OUTSIDE)


LEARNERS: dict[str, Predictor] = {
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
    "reading": "Each A_i is one point. The set at position n/d has a member that puts ε on it, "
    "splits the share `spilled` of the rest over the positions (n + offset)/d, and puts what is "
    "left outside all the sets. For ε < 1 a second member moves half of each mass outside. After "
    "T rounds, r* is a point of (a_T, b_T). The proof's ε is at most 1/2, but the game uses only "
    "μ_U(A_i) ≥ ε, so we allow any ε ≤ 1.",
    "learner": sampled_from(LEARNERS),
    "U": SpillPatterns(),
    "T": integers(1, 3),
    "instances": 100,
}
"""The keywords that the claims about the adversary share."""


def play(learner: Predictor, U: SpillPattern, T: int, side: Any = min) -> Any:
    """The adversary's game, with its free choices left to the search and its rounds noted."""
    game = bisection_adversary(U.family(), learner, U.epsilon, T, pick=pick, side=side)
    for t, step in enumerate(game.rounds, 1):
        note(f"c_{t}", step.midpoint)
        note(f"the masses of μ_{t} by position are", by_position(step.member))
        note(f"the chances of the predictions 0 and 1 with x_{t} ∈ {{c_{t}}} are", step.rehearsed)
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
