"""A given learner's exact expected regret: against one adversary, and against the worst."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from constructions.errors import InputError, TooLargeError
from constructions.exact.ranges import check_count, check_probability
from constructions.learning.classes import HypothesisClass
from constructions.learning.game.best_means import best_member, mean_under
from constructions.learning.learners import Scoreboard
from constructions.learning.protocol import (
    Adversary,
    LearnerLike,
    State,
    as_learner,
    check_adversary,
    check_game,
    next_distribution,
)
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass
from constructions.measures.space import Event, Point

MAX_BRANCHES = 400_000

# The rounds played, the learner's state, and the scores of the functions.
_Position: TypeAlias = tuple[int, State, bytes]


def expected_regret(
    learner: LearnerLike, adversary: Adversary, functions: HypothesisClass, horizon: int
) -> Fraction:
    """E[the learner's mistakes − the fewest mistakes of a member], over `horizon` rounds.

    Raises TooLargeError past 400,000 branches, counted after equal states are merged. The limit
    is lower for long games and large classes.

    >>> from constructions.learning.adversaries import iid_adversary
    >>> from constructions.learning.classes import thresholds
    >>> from constructions.learning.learners import ERM
    >>> F, p = thresholds(2), Distribution(["1/2", "1/2"])
    >>> expected_regret(ERM(F), iid_adversary(p, F[1]), F, 3)
    Fraction(7, 8)
    """
    player, board = as_learner(learner), Scoreboard(functions)
    rounds = check_count(horizon, "the horizon")
    budget = _Budget(functions, rounds)
    check_adversary(adversary)
    reached = {(player.start(), adversary.start(), board.level): Fraction(1)}
    regret = Fraction(0)
    for played in range(rounds):
        budget.spend(len(reached) * len(functions.space), played)
        following: dict[tuple[State, State, bytes], Fraction] = defaultdict(Fraction)
        for (ours, theirs, scores), chance in reached.items():
            law = next_distribution(adversary, theirs, functions)
            for x in law.support:
                guess = check_probability(player.predict(ours, x), "the prediction")
                one = check_probability(adversary.label(theirs, x), "a label")
                for y, odds in ((0, 1 - one), (1, one)):
                    if odds > 0:
                        weight = chance * law[x] * odds
                        after, rise = board.after(scores, x, y)
                        regret += weight * (abs(y - guess) - rise)
                        if played + 1 < rounds:
                            states = player.update(ours, x, y), adversary.update(theirs, x, y)
                            following[*states, after] += weight
        reached = following
    return regret


class _WorstAdversary(Adversary):
    """The best reply to one learner, by backward induction over the positions that it reaches."""

    def __init__(
        self,
        learner: LearnerLike,
        functions: HypothesisClass,
        family: DistributionClass,
        horizon: int,
        target: Event | None,
    ) -> None:
        self.horizon = horizon
        self.replies: dict[_Position, tuple[Distribution, dict[Point, int]]] = {}
        self.moves: dict[_Position, dict[tuple[Point, int], tuple[_Position, Fraction]]] = {}
        player, board = as_learner(learner), Scoreboard(functions)
        labels = {
            x: (0, 1) if target is None else (int(x in target),)
            for x, peak in zip(family.space, family.point_envelopes(), strict=True)
            if peak > 0
        }
        budget = _Budget(functions, horizon)
        self.root: _Position = (0, player.start(), board.level)
        layer = [self.root]
        for played in range(horizon):
            budget.spend(len(layer) * sum(map(len, labels.values())), played)
            following: dict[_Position, _Position] = {}
            for position in layer:
                _, state, scores = position
                self.moves[position] = moves = {}
                for x, allowed in labels.items():
                    guess = check_probability(player.predict(state, x), "the prediction")
                    for y in allowed:
                        after, rise = board.after(scores, x, y)
                        reached: _Position = (horizon, None, b"")
                        if played + 1 < horizon:
                            reached = played + 1, player.update(state, x, y), after
                        moves[x, y] = following.setdefault(reached, reached), abs(y - guess) - rise
            layer = list(following)
        self.value = self._solve(family, layer)

    def _solve(self, family: DistributionClass, ends: list[_Position]) -> Fraction:
        values = dict.fromkeys(ends, Fraction(0))
        for position, moves in reversed(self.moves.items()):
            worth: dict[Point, Fraction] = {}
            labels: dict[Point, int] = {}
            for (x, y), (reached, gain) in moves.items():
                total = gain + values[reached]
                if x not in worth or total > worth[x]:
                    worth[x], labels[x] = total, y
            listed = [worth.get(x, Fraction(0)) for x in family.space]
            law = best_member(family, listed)
            values[position] = mean_under(law, listed)
            self.replies[position] = law, labels
        return values[self.root]

    def start(self) -> _Position:
        return self.root

    def update(self, state: _Position, point: Point, label: int) -> _Position:
        self._reply(state)
        if (point, label) not in self.moves[state]:
            raise InputError(f"the example {(point, label)} cannot occur in this game")
        return self.moves[state][point, label][0]

    def distribution(self, state: _Position) -> Distribution:
        return self._reply(state)[0]

    def label(self, state: _Position, point: Point) -> int:
        return self._reply(state)[1].get(point, 0)

    def _reply(self, state: _Position) -> tuple[Distribution, dict[Point, int]]:
        if state[0] == self.horizon:
            raise InputError(f"this strategy was solved for {self.horizon} rounds, and no more")
        return self.replies[state]


@dataclass(frozen=True)
class WorstCase:
    """A learner's largest expected regret, and an adversary that attains it."""

    value: Fraction
    adversary: Adversary


def worst_case(
    learner: LearnerLike,
    functions: HypothesisClass,
    family: DistributionClass,
    horizon: int,
    *,
    target: Iterable[Point] | None = None,
) -> WorstCase:
    """The adaptive adversary within the family that gives this learner the most expected regret.

    With a `target`, the labels are that function's. Raises TooLargeError as `expected_regret` does.
    """
    check_game(functions, family)
    truth = None if target is None else functions.space.event(target)
    rounds = check_count(horizon, "the horizon")
    adversary = _WorstAdversary(learner, functions, family, rounds, truth)
    return WorstCase(adversary.value, adversary)


def worst_case_regret(
    learner: LearnerLike,
    functions: HypothesisClass,
    family: DistributionClass,
    horizon: int,
    *,
    target: Iterable[Point] | None = None,
) -> Fraction:
    """The most expected regret that an adaptive adversary within the family gives this learner.

    With a `target`, the labels are that function's; without one, the value is never below the
    minimax regret. Raises TooLargeError as `expected_regret` does.

    >>> from constructions.learning.classes import thresholds
    >>> from constructions.learning.learners import ERM
    >>> from constructions.measures.named import diracs
    >>> worst_case_regret(ERM(thresholds(3)), thresholds(3), diracs(3), 3)
    Fraction(3, 1)
    """
    return worst_case(learner, functions, family, horizon, target=target).value


class _Budget:
    """Refuses a game as soon as the rounds left, each as wide as this one, would pass the limit."""

    def __init__(self, functions: HypothesisClass, horizon: int) -> None:
        self.horizon = horizon
        # Long games have long fractions, and large classes have long scores.
        self.limit = MAX_BRANCHES // (1 + horizon // 200 + len(functions) // 128)
        self.spent = 0

    def spend(self, branches: int, played: int) -> None:
        if self.spent + branches * (self.horizon - played) > self.limit:
            raise TooLargeError(
                f"the exact regret over {self.horizon:,} rounds would take more than "
                f"{self.limit:,} branches, the limit for this horizon and class. Use a shorter "
                "horizon, or estimate it with simulate"
            )
        self.spent += branches
