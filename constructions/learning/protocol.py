"""The online game, and the two kinds of player.

In each round the adversary names a distribution, a point x is drawn from it, the learner
predicts 1 with some probability, and the adversary reveals a label. Both players see the
*history*, the earlier pairs (x, y). Neither sees the other's coins, and the learner does not see
the distribution. Regret is the learner's mistakes less those of the best member of a class.

The simplest learner is a function ``learner(history, x)`` that returns P(predict 1). A subclass
of `Learner` keeps a summary of the history in its place, so that long games stay fast.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, TypeAlias

from constructions.arguments import as_pairs
from constructions.errors import InputError
from constructions.exact.ranges import check_probability
from constructions.exact.rationals import approximate
from constructions.learning.classes import HypothesisClass, as_class
from constructions.measures.distribution import Distribution
from constructions.measures.family import DistributionClass, as_family
from constructions.measures.space import Event, Point, same_space

Example: TypeAlias = tuple[Point, int]
History: TypeAlias = tuple[Example, ...]
Probability: TypeAlias = Fraction | int
LearnerLike: TypeAlias = Callable[[History, Point], Probability]
State: TypeAlias = Any


class Player(ABC):
    """One side of the game, with a state that sums up the history.

    A state is hashable and is never changed in place. The exact computations merge histories
    that lead to equal states, so the less a state holds, the further they reach.
    """

    @abstractmethod
    def start(self) -> State:
        """The state before the first round."""

    @abstractmethod
    def update(self, state: State, point: Point, label: int) -> State:
        """The state after one more round."""

    def state_after(self, history: Iterable[Example]) -> State:
        """The state that a history leads to."""
        state = self.start()
        for point, label in history:
            state = self.update(state, point, check_label(label))
        return state


class Learner(Player):
    """A learner in incremental form. It can be called on a history and a point too.

    >>> class RepeatLastLabel(Learner):
    ...     def start(self): return 0
    ...     def predict(self, state, point): return state
    ...     def update(self, state, point, label): return label
    >>> RepeatLastLabel()([("a", 0), ("b", 1)], "c")
    Fraction(1, 1)
    """

    @abstractmethod
    def predict(self, state: State, point: Point) -> Probability:
        """The exact probability of predicting 1."""

    def estimate(self, state: State, point: Point) -> float:
        """`predict` as a float, for simulations. Override it where floats are faster."""
        return approximate(self.predict(state, point))

    def __call__(self, history: Iterable[Example], point: Point) -> Fraction:
        return check_probability(self.predict(self.state_after(history), point), "the prediction")


class Adversary(Player):
    """An adversary in incremental form. `adaptive_adversary` makes one from two functions.

    >>> class RepeatLastPoint(Adversary):
    ...     def start(self): return Distribution(["1/2", "1/2"])
    ...     def distribution(self, state): return state
    ...     def label(self, state, point): return point
    ...     def update(self, state, point, label): return Distribution([1 - point, point])
    >>> print(RepeatLastPoint().state_after([(1, 1)]))
    (0, 1)
    """

    @abstractmethod
    def distribution(self, state: State) -> Distribution:
        """The law of the next point."""

    @abstractmethod
    def label(self, state: State, point: Point) -> Probability:
        """The probability that this point gets the label 1."""


class RemembersHistory(Player):
    """A player whose state is the whole history."""

    def start(self) -> History:
        return ()

    def update(self, state: History, point: Point, label: int) -> History:
        return (*state, (point, label))


class _FunctionLearner(RemembersHistory, Learner):
    def __init__(self, function: LearnerLike) -> None:
        self.function = function

    def predict(self, state: History, point: Point) -> Probability:
        return self.function(state, point)


def as_learner(learner: LearnerLike) -> Learner:
    """The incremental form of a learner, which may be a plain function of (history, point)."""
    if isinstance(learner, Learner):
        return learner
    if isinstance(learner, type | Distribution) or not callable(learner):
        raise InputError(
            "a learner is a function of (history, point) that returns P(predict 1), "
            f"or an instance of Learner, not {learner!r}"
        )
    return _FunctionLearner(learner)


def check_label(label: object) -> int:
    """The label as 0 or 1. Raises InputError for anything else."""
    if label not in (0, 1):
        raise InputError(f"a label must be 0 or 1, not {label!r}")
    return 1 if label else 0


def check_game(functions: HypothesisClass, family: DistributionClass) -> None:
    """Raises InputError unless these are a class and a family on one space."""
    same_space(as_class(functions), as_family(family))


def check_adversary(adversary: object) -> None:
    """Raises InputError unless this is an Adversary."""
    if not isinstance(adversary, Adversary):
        raise InputError(f"{adversary!r} is not an Adversary; see adaptive_adversary")


def next_distribution(
    adversary: Adversary, state: State, functions: HypothesisClass
) -> Distribution:
    """The adversary's move. Raises InputError unless it is a distribution on the class's space."""
    law = adversary.distribution(state)
    if not isinstance(law, Distribution):
        raise InputError(f"an adversary must play a Distribution, not {type(law).__name__}")
    same_space(functions, law)
    return law


def mistakes(function: Event, history: Iterable[Example]) -> int:
    """The number of examples whose label differs from the function's value."""
    return sum(function.mask >> function.space.index(x) & 1 != check_label(y) for x, y in history)


def expected_mistakes_on(learner: LearnerLike, history: Iterable[Example]) -> Fraction:
    """The learner's expected mistakes on one sequence of examples, over its own coins."""
    player = as_learner(learner)
    state, total = player.start(), Fraction(0)
    for point, given in history:
        label = check_label(given)
        total += abs(label - check_probability(player.predict(state, point), "the prediction"))
        state = player.update(state, point, label)
    return total


def regret_on(
    learner: LearnerLike, history: Iterable[Example], functions: HypothesisClass
) -> Fraction:
    """The learner's expected mistakes on one sequence, less those of the best function on it.

    >>> from constructions.learning.classes import thresholds
    >>> regret_on(lambda history, x: Fraction(1, 2), [(0, 0), (1, 1), (1, 1)], thresholds(2))
    Fraction(3, 2)
    """
    examples = as_pairs(history, "(point, label)")
    fewest = min(mistakes(f, examples) for f in as_class(functions))
    return expected_mistakes_on(learner, examples) - fewest
