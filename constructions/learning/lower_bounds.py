"""Adversaries that force regret on every learner."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from constructions.arguments import as_tuple
from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.ranges import check_count
from constructions.exact.rationals import RationalLike, rational, unit_scale
from constructions.learning.classes import HypothesisClass, product_of_thresholds
from constructions.learning.dimensions import deepest_shattered_tree
from constructions.learning.protocol import Adversary, Probability, State, check_label
from constructions.measures.distribution import Distribution, dirac
from constructions.measures.family import DistributionClass, as_family
from constructions.measures.space import Event, Point, are_disjoint, same_space

FAIR = Fraction(1, 2)

# The rounds played, the labels of the edges taken, and the ones less the zeros at this node.
_Descent: TypeAlias = tuple[int, tuple[int, ...], int]


class TreeAdversary(Adversary):
    """The classical lower bound: random labels along a deepest shattered tree of the class.

    The horizon is cut into one run of rounds per level, or per round if there are fewer. A run
    shows one node's point with fair random labels, and then follows the majority label down.
    With L levels and runs of equal length, every learner's expected regret is at least √(LT/8).
    `coins` fixes the T labels in advance. Later rounds repeat the last point, with fair labels.

    >>> from constructions.learning.classes import thresholds
    >>> adversary = TreeAdversary(thresholds(3), horizon=2)
    >>> [adversary.point(adversary.state_after(past)) for past in ([], [(1, 0)], [(1, 1)])]
    [1, 2, 0]
    """

    def __init__(
        self, functions: HypothesisClass, horizon: int, coins: Sequence[int] | None = None
    ) -> None:
        self.space = functions.space
        self.horizon = check_count(horizon, "the horizon", least=1)
        self.tree = deepest_shattered_tree(functions)
        if not self.tree.children:
            raise InputError("a class of one function shatters no tree")
        self.coins = None if coins is None else tuple(map(check_label, coins))
        if self.coins is not None and len(self.coins) != self.horizon:
            raise InputError(f"there are {len(self.coins)} coins for {self.horizon} rounds")
        levels = min(self.tree.depth, self.horizon)
        self._descents = {level * self.horizon // levels for level in range(1, levels)}

    def start(self) -> _Descent:
        return 0, (), 0

    def update(self, state: _Descent, point: Point, label: int) -> _Descent:
        played, path, lead = state
        if played == self.horizon:
            return state
        lead += 2 * label - 1
        if played + 1 in self._descents:
            return played + 1, (*path, int(lead > 0)), 0
        return played + 1, path, lead

    def point(self, state: _Descent) -> Point:
        """The point that it shows next."""
        node = self.tree
        for label in state[1]:
            node = node.children[label]
        return node.point

    def distribution(self, state: _Descent) -> Distribution:
        return dirac(self.point(state), self.space)

    def label(self, state: _Descent, point: Point) -> Probability:
        return FAIR if self.coins is None or state[0] == self.horizon else self.coins[state[0]]


class EmulatingAdversary(Adversary):
    """Runs a `TreeAdversary` inside a family, with the set ``sets[i]`` standing for its point i.

    It plays the member that puts the most mass on the set that is due. A point in that set gets
    the inner label and moves the inner adversary on. Any other point gets a fair random label.
    """

    def __init__(
        self, inner: TreeAdversary, family: DistributionClass, sets: Sequence[Event]
    ) -> None:
        same_space(family, *sets)
        if len(sets) != len(inner.space) or not are_disjoint(sets):
            raise InputError(f"the inner adversary needs {len(inner.space)} disjoint sets")
        self.inner = inner
        self.sets = dict(zip(inner.space, sets, strict=True))
        self.members = {i: family.maximizer(A) for i, A in self.sets.items()}

    def start(self) -> State:
        return self.inner.start()

    def update(self, state: State, point: Point, label: int) -> State:
        due = self.inner.point(state)
        return self.inner.update(state, due, label) if point in self.sets[due] else state

    def distribution(self, state: State) -> Distribution:
        return self.members[self.inner.point(state)]

    def label(self, state: State, point: Point) -> Probability:
        due = self.inner.point(state)
        return self.inner.label(state, due) if point in self.sets[due] else FAIR


@dataclass(frozen=True)
class HardInstance:
    """A class, and an adversary that makes it hard to learn within a family."""

    functions: HypothesisClass
    adversary: EmulatingAdversary

    def _repr_html_(self) -> str:
        inner = self.adversary.inner
        header = ["disjoint sets", "functions", "Littlestone dimension", "emulated steps"]
        row = [len(self.adversary.sets), len(self.functions), inner.tree.depth, inner.horizon]
        return html_table(header, [row], "A hard instance")


def hard_instance(
    family: DistributionClass,
    sets: Iterable[Iterable[Point]],
    dimension: int,
    epsilon: RationalLike,
    horizon: int,
    *,
    coins: Sequence[int] | None = None,
) -> HardInstance:
    """A product of `dimension` thresholds over disjoint sets of envelope at least ε, with the
    adversary that emulates ⌈εT/2⌉ steps of a `TreeAdversary` on it.

    ``fragmentation(family, epsilon).sets`` gives the most such sets. `coins` fixes the labels of
    the emulated steps.

    >>> from constructions.measures.family import Family
    >>> U = Family([["1/2", "1/2", 0], [0, "1/2", "1/2"]])
    >>> print(hard_instance(U, [[0], [1], [2]], 1, "1/2", horizon=8).functions)
    {{0, 1, 2}, {1, 2}, {2}, ∅}
    """
    events = tuple(map(as_family(family).space.event, as_tuple(sets, "sets")))
    scale = unit_scale(rational(epsilon, "ε"), "ε")
    for A in events:
        if family.envelope(A) < scale:
            raise InputError(f"the envelope of {A} is {family.envelope(A)}, less than {scale}")
    indexed = product_of_thresholds(len(events), check_count(dimension, "the dimension", least=1))
    steps = -(-scale * check_count(horizon, "the horizon", least=1) // 2)
    adversary = EmulatingAdversary(TreeAdversary(indexed, steps, coins), family, events)
    lifted = (family.space.event().union(*(events[i] for i in f)) for f in indexed)
    return HardInstance(HypothesisClass(lifted), adversary)
