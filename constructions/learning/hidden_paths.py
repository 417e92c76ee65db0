"""An oblivious adversary that forces regret of order min(√(εLT), εT) within a family.

L is the Littlestone dimension of a class over disjoint sets of envelope at least ε.
"""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import accumulate

from constructions.arguments import expect
from constructions.errors import TooLargeError
from constructions.exact.ranges import check_count
from constructions.exact.strict import ratio
from constructions.learning.adversaries import Labelling, oblivious_adversary
from constructions.learning.dimensions import ShatteredTree
from constructions.learning.lower_bounds import FAIR, EmulatingAdversary
from constructions.learning.protocol import Adversary
from constructions.measures.distribution import Distribution
from constructions.measures.space import Event, Point

MAX_RUN = 1_000


@dataclass(frozen=True)
class HiddenPath:
    """One path of a shattered tree is drawn uniformly before the game, and fixes all of it.

    The horizon is cut into one run of rounds for each level, or each round if there are fewer.
    During a run, the member for that node's set is played. A point in the set gets the path's
    label with probability 1/2 + γ, and any other point a fair one. γ is the largest power of 1/2,
    at most 1/2, with 4γ² times the expected number of points in the set at most 1.
    """

    tree: ShatteredTree
    sets: dict[Point, Event]
    members: dict[Point, Distribution]
    runs: tuple[int, ...]

    def bias(self, node: Point, run: int) -> Fraction:
        """γ, for a run of this length at this node."""
        gamma, hits = FAIR, run * self._hit_chance(node)
        while 4 * gamma**2 * hits > 1:
            gamma /= 2
        return gamma

    def _hit_chance(self, node: Point) -> Fraction:
        return self.members[node](self.sets[node])

    def adversaries(self) -> Iterator[tuple[Event, Adversary]]:
        """For each path, the function at its leaf and the oblivious adversary that hides it."""
        for path, leaf in self.tree.paths():
            rounds: list[tuple[Distribution, Labelling]] = []
            for (node, label), run in zip(path, self.runs, strict=False):
                chance = FAIR + (2 * label - 1) * self.bias(node, run)
                rounds += [(self.members[node], partial(_leaning, self.sets[node], chance))] * run
            nothing = self.sets[self.tree.point].space.event()
            yield nothing.union(*(self.sets[i] for i in leaf)), oblivious_adversary(rounds)

    def forced_regret(self) -> Fraction:
        """The least regret of any learner against the hidden function, averaged over the paths.

        So each learner has at least this regret against one of `adversaries`. The best learner
        follows the majority of the labels seen in the current set. Raises TooLargeError for runs
        of more than 1,000 rounds.

        >>> from constructions.learning.lower_bounds import hard_instance
        >>> from constructions.measures.named import diracs
        >>> U = diracs(3)
        >>> hard = hard_instance(U, [[0], [1], [2]], 1, epsilon=1, horizon=2)
        >>> hidden_path(hard.adversary, 2).forced_regret()
        Fraction(1, 1)
        """
        if max(self.runs) > MAX_RUN:
            raise TooLargeError(
                f"the limit is {MAX_RUN:,} rounds for each level of the tree; "
                "simulate a learner against the adversaries instead"
            )
        total, level = Fraction(0), [self.tree]
        for run in self.runs:
            cases = [(self._hit_chance(n.point), self.bias(n.point, run)) for n in level]
            for case, count in Counter(cases).items():
                total += Fraction(count, len(level)) * _run_regret(run, *case)
            level = [child for node in level for child in node.children]
        return ratio(*total.as_integer_ratio())


def hidden_path(emulation: EmulatingAdversary, horizon: int) -> HiddenPath:
    """The oblivious counterpart of an emulating adversary: the same tree, sets and members.

    >>> from constructions.learning.lower_bounds import hard_instance
    >>> from constructions.measures.named import diracs
    >>> hard = hard_instance(diracs(3), [[0], [1], [2]], 1, epsilon=1, horizon=8)
    >>> hidden_path(hard.adversary, 8).runs
    (4, 4)
    """
    expect(emulation, EmulatingAdversary, "the adversary of a hard_instance")
    rounds = check_count(horizon, "the horizon", least=1)
    levels = min(emulation.inner.tree.depth, rounds)
    runs = tuple((j + 1) * rounds // levels - j * rounds // levels for j in range(levels))
    return HiddenPath(emulation.inner.tree, emulation.sets, emulation.members, runs)


def _leaning(event: Event, chance: Fraction, point: Point) -> Fraction:
    return chance if point in event else FAIR


def _run_regret(run: int, hit: Fraction, gamma: Fraction) -> Fraction:
    """Σ_h 2γ · P(more than h hits) · P(the majority of h labels misleads)."""
    a, b = hit.numerator, hit.denominator
    exactly = [math.comb(run, h) * a**h * (b - a) ** (run - h) for h in range(run, 0, -1)]
    more_than = reversed(list(accumulate(exactly)))
    both, misleads, total = Fraction(1, 4) - gamma**2, FAIR, Fraction(0)
    for h, weight in enumerate(more_than):
        total += weight * misleads
        # Only a label that breaks a tie makes the majority more reliable.
        if h % 2 == 0:
            misleads -= gamma * math.comb(h, h // 2) * both ** (h // 2)
    return 2 * gamma * total / int(b**run)
