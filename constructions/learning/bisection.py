"""An oblivious adversary that hides a threshold by bisection, against a given learner.

"x lies in the interval I" means that x belongs to a set whose position is in I; see
`constructions.learning.rational_thresholds`. Every probability is exact, over the points and
over the learner's coins.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from constructions.arguments import expect
from constructions.display import html_table
from constructions.errors import InputError, TooLargeError
from constructions.exact.ranges import check_count, check_probability
from constructions.exact.rationals import RationalLike, unit_scale
from constructions.learning.protocol import Learner, LearnerLike, State, as_learner
from constructions.learning.rational_thresholds import IndexedFamily, RationalThreshold
from constructions.measures.distribution import Distribution
from constructions.measures.space import Point
from constructions.picks import Pick, first_admissible, pick_one

MAX_ROUNDS = 400
MAX_STATES = 30_000

Pair: TypeAlias = tuple[Fraction, Fraction]
# A member's support: each point, with its position and its mass.
_Support: TypeAlias = list[tuple[Point, Fraction | None, Fraction]]


@dataclass(frozen=True)
class BisectionRound:
    """Round t, with A the set at the midpoint c_t."""

    midpoint: Fraction
    member: Distribution
    #: P(ŷ′ = z, x_t ∈ A) for z = 0 and 1, where ŷ′ is predicted after labels from f_{c_t}.
    rehearsed: Pair
    #: z_t, the prediction that is the less likely in `rehearsed`.
    side: int
    #: (a_t, b_t).
    interval: Pair
    #: P(x_s lies in (a_t, b_t) for some s ≤ t).
    leak: Fraction
    #: P(ŷ_t = z, x_t ∈ A) for z = 0 and 1, where ŷ_t is predicted after labels from the target.
    played: Pair
    #: P(ŷ_t differs from the target on x_t).
    mistake: Fraction

    @property
    def mass(self) -> Fraction:
        """P(x_t ∈ A)."""
        return self.rehearsed[0] + self.rehearsed[1]


@dataclass(frozen=True)
class Bisection:
    """The members μ_1 … μ_T and the `target` f* that `bisection_adversary` chose."""

    epsilon: Fraction
    rounds: tuple[BisectionRound, ...]
    target: RationalThreshold

    @property
    def expected_mistakes(self) -> Fraction:
        """The learner's expected mistakes against the target. They are at least εT/8."""
        return sum((step.mistake for step in self.rounds), Fraction(0))

    def _repr_html_(self) -> str:
        header = ["t", "c_t", "P(ŷ′ = 0, c_t)", "P(ŷ′ = 1, c_t)", "z_t", "a_t", "b_t", "leak"]
        rows = (
            [t, step.midpoint, *step.rehearsed, step.side, *step.interval, step.leak, step.mistake]
            for t, step in enumerate(self.rounds, 1)
        )
        return html_table([*header, "P(mistake)"], rows, f"r* = {self.target.r}")


def bisection_adversary(
    family: IndexedFamily,
    learner: LearnerLike,
    epsilon: RationalLike,
    horizon: int,
    *,
    pick: Pick = first_admissible,
    side: Callable[[Pair], Fraction] = min,
) -> Bisection:
    """Choose members and a threshold on which the learner makes εT/8 mistakes in expectation.

    From (a_0, b_0) = (0, 1), round t takes the midpoint c_t and a member μ_t with mass at least
    ε/2 there. With the earlier points labelled by f_{c_t}, z_t is the learner's less likely
    prediction at c_t. The next interval ends at c_t if z_t = 0, and starts there if z_t = 1. It
    is so short that x_1 … x_t all miss it with probability at least 1 − ε/8. The target's
    threshold lies in the last interval, so it labels c_t with z_t.

    `learner` is a function of (history, point) that returns P(predict 1), or a `Learner`.
    ``side=max`` takes the more likely prediction for z_t, and loses the guarantee. `pick` chooses
    the member, a tied z_t, the free end of the interval (widest first) and the threshold.

    Raises InputError if no member is heavy enough at some midpoint. Raises TooLargeError past 400
    rounds, or once the learner can be in more than 30,000 states; a function has one state for
    each history.

    >>> from constructions.learning.rational_thresholds import spilling_family
    >>> U = spilling_family("1/2", [("-1/4", "1/4")])
    >>> play = bisection_adversary(U, lambda history, x: 1, "1/2", horizon=2)
    >>> print(*play.rounds[0].interval, play.expected_mistakes)
    3/8 1/2 3/2
    """
    expect(family, IndexedFamily, "an IndexedFamily, such as spilling_family()")
    scale = unit_scale(epsilon, "ε")
    if check_count(horizon, "the horizon", least=1) > MAX_ROUNDS:
        raise TooLargeError(f"a bisection is limited to {MAX_ROUNDS} rounds, not {horizon}")
    game = _Game(as_learner(learner))
    low, high = Fraction(0), Fraction(1)
    steps = []
    for t in range(1, horizon + 1):
        midpoint = (low + high) / 2
        member = _heavy_member(family, midpoint, scale, pick, t)
        game.supports.append([(x, family.position(x), p) for x, p in member.items() if p > 0])
        rehearsed = _at(midpoint, game.predictions(t, midpoint))
        z = pick_one(pick, f"z_{t}", [z for z in (0, 1) if rehearsed[z] == side(rehearsed)])
        end = _free_end(game, midpoint, high if z else low, scale, pick, f"{'ab'[z]}_{t}")
        low, high = (midpoint, end) if z else (end, midpoint)
        steps.append((midpoint, member, rehearsed, z, (low, high), game.leak(low, high)))
    r = pick_one(pick, "r*", [low + (high - low) * k / 4 for k in (2, 1, 3)])
    rounds = []
    for t, step in enumerate(steps, 1):
        predictions = game.predictions(t, r)
        mistake = sum((pair[1 - _label(q, r)] for q, pair in predictions), Fraction(0))
        rounds.append(BisectionRound(*step, _at(step[0], predictions), mistake))
    return Bisection(scale, tuple(rounds), family.threshold(r))


def _heavy_member(
    family: IndexedFamily, midpoint: Fraction, scale: Fraction, pick: Pick, t: int
) -> Distribution:
    heavy = [mu for mu in family.members_at(midpoint) if family.mass_at(mu, midpoint) >= scale / 2]
    if not heavy:
        raise InputError(f"no member has mass ε/2 = {scale / 2} on the set at position {midpoint}")
    return heavy[pick_one(pick, f"member {t}", range(len(heavy)))] if heavy[1:] else heavy[0]


def _free_end(
    game: _Game, midpoint: Fraction, limit: Fraction, scale: Fraction, pick: Pick, name: str
) -> Fraction:
    """An end between the midpoint and `limit`: a position of the supports, or a halving."""
    low, high = sorted((midpoint, limit))
    ends = {q for row in game.supports for _, q, _ in row if q is not None and low < q < high}
    clear = min(abs(q - midpoint) for q in (*ends, limit))
    step = limit - midpoint
    while abs(step) >= clear:
        step /= 2
        ends.add(midpoint + step)
    options = sorted(ends, key=lambda q: -abs(q - midpoint))
    return pick_one(pick, name, options, lambda q: game.leak(*sorted((midpoint, q))) <= scale / 8)


def _label(position: Fraction | None, r: Fraction) -> int:
    return int(position is not None and position <= r)


def _at(midpoint: Fraction, predictions: list[tuple[Fraction | None, Pair]]) -> Pair:
    zero, one = (sum((p[z] for q, p in predictions if q == midpoint), Fraction(0)) for z in (0, 1))
    return zero, one


class _Game:
    """The law of the learner's state, when independent points get the labels of a threshold."""

    def __init__(self, learner: Learner) -> None:
        self.learner = learner
        self.supports: list[_Support] = []
        # The law after each round. It is kept until a threshold labels an earlier round otherwise.
        self._laws: list[dict[State, Fraction]] = [{learner.start(): Fraction(1)}]
        self._labels: list[list[int]] = []

    def leak(self, low: Fraction, high: Fraction) -> Fraction:
        """P(some point so far lies in the open interval)."""
        inside = (
            sum(p for _, q, p in row if q is not None and low < q < high) for row in self.supports
        )
        return Fraction(1) - math.prod(1 - mass for mass in inside)

    def predictions(self, t: int, r: Fraction) -> list[tuple[Fraction | None, Pair]]:
        """For each point of round t: its position, and P(x_t is it, ŷ = z) for z = 0 and 1."""
        law, result = self._law_after(t - 1, r), []
        for x, position, mass in self.supports[t - 1]:
            one = mass * sum(
                weight * check_probability(self.learner.predict(state, x), "the prediction")
                for state, weight in law.items()
            )
            result.append((position, (mass - one, one)))
        return result

    def _law_after(self, rounds: int, r: Fraction) -> dict[State, Fraction]:
        for s, support in enumerate(self.supports[:rounds]):
            labels = [_label(position, r) for _, position, _ in support]
            if self._labels[s : s + 1] != [labels]:
                del self._labels[s:], self._laws[s + 1 :]
                self._laws.append(self._advance(self._laws[s], support, labels))
                self._labels.append(labels)
        return self._laws[rounds]

    def _advance(
        self, law: dict[State, Fraction], support: _Support, labels: list[int]
    ) -> dict[State, Fraction]:
        after: dict[State, Fraction] = {}
        for (x, _, mass), label in zip(support, labels, strict=True):
            for state, weight in law.items():
                reached = self.learner.update(state, x, label)
                after[reached] = after.get(reached, 0) + weight * mass
            if len(after) > MAX_STATES:
                raise TooLargeError(
                    f"the learner can be in more than {MAX_STATES:,} states after "
                    f"{len(self._labels) + 1} rounds; shorten the horizon, or write it as a "
                    "Learner whose state is less than the whole history"
                )
        return after
