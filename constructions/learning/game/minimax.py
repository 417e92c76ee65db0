"""The exact value of the online game, with an optimal strategy for each side.

Let v0 and v1 be the regret still to come after the labels 0 and 1 at a point. One label moves
each loss by at most 1, so |v1 − v0| ≤ 1. The learner can therefore make both labels equally bad,
by predicting 1 with probability (1 + v1 − v0)/2, and the point is worth (1 + v0 + v1)/2. A fair
random label earns the adversary that much against any prediction, so it is left to choose the
member under which the points are worth the most.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.ranges import check_count
from constructions.exact.strict import ratio
from constructions.learning.classes import HypothesisClass
from constructions.learning.game.best_means import best_means, best_member
from constructions.learning.game.graph import game_layers
from constructions.learning.protocol import Adversary, Learner, Player, check_game
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass
from constructions.measures.space import Point

# The rounds played, and an index among that round's positions.
_Position: TypeAlias = tuple[int, int]

_INT64_MAX = 2**63 - 1


class _Table:
    """The regret still to come from each position, by backward induction in scaled integers."""

    def __init__(self, functions: HypothesisClass, family: DistributionClass, horizon: int) -> None:
        self.family, self.horizon = family, horizon
        everyone = (1 << len(functions)) - 1
        distinct: dict[int, int] = {}
        # The label 0 is a mistake for the functions that equal 1, and the label 1 for the rest.
        self.moves = np.array(
            [
                [distinct.setdefault(wrong, len(distinct)) for wrong in (ones, everyone ^ ones)]
                for ones in functions.columns()
            ]
        )
        kernel = best_means(family)
        self.growth = 2 * kernel.denominator
        upkeep = _upkeep(kernel.steps + 2 * self.moves.size, self.growth, horizon)
        self.layers = game_layers(list(distinct), len(functions), horizon, upkeep)

        # With r rounds left, values are kept times growth^r. They lie within ±r.
        values: NDArray[Any] = np.zeros(1, dtype=np.int64)
        self.values = [values]
        scale = 1
        for left, layer in enumerate(reversed(self.layers), 1):
            largest = scale * self.growth * (left + len(self.moves))
            dtype = np.int64 if kernel.is_integral and largest <= _INT64_MAX else object
            after = values.astype(dtype, copy=False).take(layer.successor)
            worth = after[self.moves[:, 0]] + after[self.moves[:, 1]]
            # Twice the worth is 1 + v0 + v1, and the leaders all err on at most one label.
            spared = ~(layer.leaders_err[self.moves[:, 0]] | layer.leaders_err[self.moves[:, 1]])
            np.add(worth, scale, out=worth, where=spared)
            values = kernel.apply(worth)
            self.values.append(values)
            scale *= self.growth

    def value(self, position: _Position) -> Fraction:
        played, index = position
        left = self.horizon - played
        scaled = self.values[left].item(index)
        return ratio(scaled.numerator, scaled.denominator * self.growth**left)

    def step(self, position: _Position, point: Point, label: int) -> tuple[_Position, int]:
        """The next position, and the rise of the least loss."""
        played, index = position
        if played == self.horizon:
            raise InputError(f"this strategy was solved for {self.horizon} rounds, and no more")
        layer, move = self.layers[played], self.moves[self.family.space.index(point), label]
        return (played + 1, int(layer.successor[move, index])), int(layer.leaders_err[move, index])

    def continuations(self, position: _Position, point: Point) -> list[Fraction]:
        """v0 and v1."""
        steps = (self.step(position, point, label) for label in (0, 1))
        return [self.value(after) - rise for after, rise in steps]


def _upkeep(steps: int, growth: int, horizon: int) -> int:
    """The work of valuing one position, which Python's long integers multiply."""
    bits = (growth - 1).bit_length() * horizon
    return steps // 8 if bits < 56 else steps * (1 + bits // 512) // 2 + bits // 40


class _Strategy(Player):
    def __init__(self, table: _Table) -> None:
        self.table = table

    def start(self) -> _Position:
        return 0, 0

    def update(self, state: _Position, point: Point, label: int) -> _Position:
        return self.table.step(state, point, label)[0]


class _MinimaxLearner(_Strategy, Learner):
    def predict(self, state: _Position, point: Point) -> Fraction:
        v0, v1 = self.table.continuations(state, point)
        return (1 + v1 - v0) / 2


class _MinimaxAdversary(_Strategy, Adversary):
    def distribution(self, state: _Position) -> Distribution:
        family = self.table.family
        pairs = (self.table.continuations(state, x) for x in family.space)
        return best_member(family, [v0 + v1 for v0, v1 in pairs])

    def label(self, state: _Position, point: Point) -> Fraction:
        return Fraction(1, 2)


@dataclass(frozen=True)
class GameSolution:
    """The minimax regret `value`, and two strategies that certify it.

    `learner` has regret at most the value against every adversary that stays in the family, and
    `adversary` forces exactly the value on every learner. `positions` counts those solved.
    """

    value: Fraction
    horizon: int
    learner: Learner
    adversary: Adversary
    positions: int

    def _repr_html_(self) -> str:
        title = f"Minimax regret {self.value} over {self.horizon} rounds"
        if not self.horizon:
            return html_table([], [], title)
        first = self.adversary.distribution(self.adversary.start())
        rows = [
            ["the adversary's mass", *first],
            ["the learner's P(predict 1)", *(self.learner((), x) for x in first.space)],
        ]
        return html_table(["round 1", *first.space], rows, title)


def solve_game(functions: HypothesisClass, family: DistributionClass, horizon: int) -> GameSolution:
    """Solve the game of `horizon` rounds against adaptive adversaries that stay in the family.

    The family is listed or constrained, as the σ-smooth one is. Labels are unrestricted.
    Raises TooLargeError, within seconds, if the game has too many positions.

    >>> from constructions.learning.classes import thresholds
    >>> from constructions.measures.named import diracs
    >>> solution = solve_game(thresholds(3), diracs(3), 2)
    >>> solution.value, solution.learner([(1, 0)], 0)
    (Fraction(1, 1), Fraction(0, 1))
    """
    check_game(functions, family)
    table = _Table(functions, family, check_count(horizon, "the horizon"))
    return GameSolution(
        table.value((0, 0)),
        table.horizon,
        _MinimaxLearner(table),
        _MinimaxAdversary(table),
        sum(map(len, table.values)),
    )


def minimax_regret(functions: HypothesisClass, family: DistributionClass, horizon: int) -> Fraction:
    """Reg_T(F, U): the least expected regret that a learner can guarantee. See `solve_game`.

    >>> from constructions.learning.classes import thresholds
    >>> from constructions.measures.named import diracs
    >>> print(*(minimax_regret(thresholds(3), diracs(3), T) for T in range(1, 7)))
    1/2 1 1 5/4 11/8 3/2
    """
    return solve_game(functions, family, horizon).value
