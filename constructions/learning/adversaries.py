"""Adversaries: i.i.d., oblivious and adaptive.

A *labelling* is an event, for the labels of that function; a probability of the label 1, the same
at every point; or a function from a point to that probability.
"""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import TypeAlias

from constructions.arguments import as_pairs
from constructions.errors import InputError
from constructions.exact.ranges import check_probability
from constructions.exact.rationals import RationalLike
from constructions.learning.protocol import (
    Adversary,
    Example,
    History,
    Probability,
    RemembersHistory,
    check_label,
)
from constructions.measures.distribution import Distribution, dirac
from constructions.measures.family import DistributionClass
from constructions.measures.space import Event, Point, SpaceLike, as_space, same_space

Labelling: TypeAlias = Event | RationalLike | Callable[[Point], Probability]


class _Schedule(Adversary):
    def __init__(self, rounds: Iterable[tuple[Distribution, Labelling]], noise: object) -> None:
        self.rounds = [(law, _tabulate(law, labels, noise)) for law, labels in rounds]
        if not self.rounds:
            raise InputError("an oblivious adversary needs at least one round")
        self.space = same_space(*(law for law, _ in self.rounds))

    def start(self) -> int:
        return 0

    def update(self, state: int, point: Point, label: int) -> int:
        return (state + 1) % len(self.rounds)

    def distribution(self, state: int) -> Distribution:
        return self.rounds[state][0]

    def label(self, state: int, point: Point) -> Fraction:
        return self.rounds[state][1](point)


def _tabulate(law: Distribution, labels: Labelling, noise: object) -> Callable[[Point], Fraction]:
    flip = check_probability(noise, "the noise")
    if not isinstance(law, Distribution):
        raise InputError(f"each round needs a Distribution, not {type(law).__name__}")
    if isinstance(labels, Event):
        same_space(law, labels)

    def chance(point: Point) -> Fraction:
        if isinstance(labels, Event):
            return 1 - flip if point in labels else flip
        clean = check_probability(labels(point) if callable(labels) else labels, "a label")
        return clean + flip * (1 - 2 * clean)

    return chance


def iid_adversary(
    distribution: Distribution, labels: Labelling, noise: RationalLike = 0
) -> Adversary:
    """Draws each point from one distribution, and flips each label with probability `noise`.

    >>> p = Distribution(["1/2", "1/2"])
    >>> adversary = iid_adversary(p, p.space.event([1]), noise="1/10")
    >>> adversary.label(adversary.start(), 1)
    Fraction(9, 10)
    """
    return _Schedule([(distribution, labels)], noise)


def oblivious_adversary(
    rounds: Iterable[tuple[Distribution, Labelling]], noise: RationalLike = 0
) -> Adversary:
    """Plays pairs (distribution, labelling) fixed in advance, and starts again when they end.

    >>> adversary = oblivious_adversary([(dirac(0, 2), 1), (dirac(1, 2), "1/2")])
    >>> print(adversary.distribution(adversary.state_after([(0, 1)])))
    (0, 1)
    """
    return _Schedule(as_pairs(rounds, "(distribution, labelling)"), noise)


def sequence_adversary(examples: Iterable[Example], space: SpaceLike) -> Adversary:
    """Shows exactly these pairs (point, label), and starts again when they end.

    >>> adversary = sequence_adversary([("b", 1), ("a", 0)], "ab")
    >>> print(adversary.distribution(adversary.start()), adversary.label(adversary.start(), "b"))
    (0, 1) 1
    """
    points, pairs = as_space(space), as_pairs(examples, "(point, label)")
    return _Schedule(((dirac(x, points), check_label(y)) for x, y in pairs), 0)


class _FunctionAdversary(RemembersHistory, Adversary):
    def __init__(
        self,
        choose: Callable[[History], Distribution],
        labels: Callable[[History, Point], Probability],
        family: DistributionClass | None,
    ) -> None:
        self.choose, self.labels, self.family = choose, labels, family

    def distribution(self, state: History) -> Distribution:
        law = self.choose(state)
        if self.family is not None and law not in self.family:
            raise InputError(f"in round {len(state) + 1} the adversary left its family, with {law}")
        return law

    def label(self, state: History, point: Point) -> Probability:
        return self.labels(state, point)


def adaptive_adversary(
    distribution: Callable[[History], Distribution],
    label: Callable[[History, Point], Probability],
    family: DistributionClass | None = None,
) -> Adversary:
    """The adversary that draws from ``distribution(history)``, and gives the label 1 with
    probability ``label(history, point)``.

    With a `family`, a distribution outside it raises InputError when it is played.

    >>> alternate = adaptive_adversary(lambda past: dirac(len(past) % 2, 2), lambda past, x: x)
    >>> print(alternate.distribution(alternate.state_after([(0, 0)])))
    (0, 1)
    """
    if not callable(distribution) or not callable(label):
        raise InputError("give two functions: distribution(history), and label(history, point)")
    return _FunctionAdversary(distribution, label, family)
