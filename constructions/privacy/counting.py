"""Mechanisms that ignore the order of their entries, which keeps large data sets within reach."""

import itertools
import math
import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any

from constructions.measures.distribution import Distribution
from constructions.measures.space import Point, Space, SpaceLike
from constructions.privacy.mechanisms import DataSet, Mechanism, View


class CountingMechanism(Mechanism):
    """A mechanism that sees only how many entries there are of each kind.

    `kind` maps a record to its kind; by default each record is its own. `law` maps a Counter of
    kinds to the law of the output. Data sets with equal counts have the same law by construction,
    so an audit of all counts is an audit of all data sets.

    >>> any_odd = CountingMechanism(
    ...     lambda counts: {counts[1] > 0: 1}, 10, 100, [False, True], kind=lambda x: x % 2
    ... )
    >>> any_odd([4] * 99 + [7])[True]
    Fraction(1, 1)
    """

    _CHEAPER = "use a smaller size, or fewer kinds of record"

    def __init__(
        self,
        law: Callable[[Counter[Any]], Any],
        records: SpaceLike,
        size: int,
        outputs: SpaceLike,
        kind: Callable[[Point], Hashable] | None = None,
    ) -> None:
        super().__init__(law, records, size, outputs)
        kinds = list(self.records if kind is None else map(kind, self.records))
        self._kinds = Space(dict.fromkeys(kinds))
        self._kind_at = list(map(self._kinds.index, kinds))
        first = dict(zip(reversed(kinds), reversed(self.records.points), strict=True))
        self._first_of_kind = [first[each] for each in self._kinds]
        # The digits of a mass grow with the size, and the work with them.
        self._steps_per_law = len(self._kinds) + len(self.outputs) * (1 + self.size // 20)

    def _of_same_sort(
        self, law: Callable[[Iterable[Point]], Distribution], records: Space, outputs: Space
    ) -> Mechanism:
        return CountingMechanism(lambda counts: law(counts.elements()), records, self.size, outputs)

    def _view(self, positions: tuple[int, ...]) -> View:
        counts = Counter(self._kind_at[position] for position in positions)
        return tuple(counts[kind] for kind in range(len(self._kinds)))

    def _dataset(self, view: View) -> DataSet:
        return tuple(Counter(dict(zip(self._first_of_kind, view, strict=True))).elements())

    def _pair(self, view: View, neighbour: View) -> tuple[DataSet, DataSet]:
        shared = tuple(map(min, view, neighbour))
        first, second = (tuple(map(operator.sub, each, shared)) for each in (view, neighbour))
        common = self._dataset(shared)
        return common + self._dataset(first), common + self._dataset(second)

    def _argument(self, view: View) -> Any:
        return Counter({kind: n for kind, n in zip(self._kinds, view, strict=True) if n})

    def _count_views(self) -> int:
        return _count_tallies(self.size, len(self._kinds))

    def _views(self) -> Iterator[View]:
        return _tallies(self.size, len(self._kinds))

    def _count_neighbours(self) -> int:
        return min(self.size, len(self._kinds)) * (len(self._kinds) - 1)

    def _neighbours(self, view: View) -> Iterator[View]:
        for old in itertools.compress(range(len(view)), view):
            for new in range(len(view)):
                if new != old:
                    moved = list(view)
                    moved[old] -= 1
                    moved[new] += 1
                    yield tuple(moved)

    def _view_weights(self, runs: list[tuple[Distribution, int]]) -> Iterable[tuple[View, int]]:
        draws = [(self._kind_weights(source), length) for source, length in runs]
        possible = sum(map(any, zip(*(weights for weights, _ in draws), strict=True)))
        steps, views, drawn = 0, 1, 0
        for weights, length in draws:
            views *= _count_tallies(length, sum(map(bool, weights)))
            steps += views
            drawn += length
            views = min(views, _count_tallies(drawn, possible))
        self._afford(steps + views * self._steps_per_law)

        total: dict[View, int] = {(0,) * len(self._kinds): 1}
        for weights, length in draws:
            extended: dict[View, int] = defaultdict(int)
            for tally, weight in _multinomial_weights(length, weights):
                for earlier, earlier_weight in total.items():
                    extended[tuple(map(operator.add, earlier, tally))] += earlier_weight * weight
            total = extended
        return total.items()

    def _kind_weights(self, source: Distribution) -> list[int]:
        weights = [0] * len(self._kinds)
        for kind, weight in zip(self._kind_at, source.scaled()[0], strict=True):
            weights[kind] += weight
        return weights


def _count_tallies(total: int, kinds: int) -> int:
    return math.comb(total + kinds - 1, kinds - 1)


def _tallies(total: int, kinds: int) -> Iterator[View]:
    """Every way to share `total` entries among the kinds, by where the dividers fall."""
    for dividers in itertools.combinations_with_replacement(range(total, -1, -1), kinds - 1):
        bounds = (0, *reversed(dividers), total)
        yield tuple(map(operator.sub, bounds[1:], bounds))


def _multinomial_weights(draws: int, weights: Sequence[int]) -> Iterator[tuple[View, int]]:
    """Each possible tally of independent draws, with a weight proportional to its probability."""
    possible = [kind for kind, weight in enumerate(weights) if weight]
    common = math.gcd(*weights)
    for counts in _tallies(draws, len(possible)):
        tally, weight, left = [0] * len(weights), 1, draws
        for kind, count in zip(possible, counts, strict=True):
            tally[kind] = count
            weight *= math.comb(left, count) * (weights[kind] // common) ** count
            left -= count
        yield tuple(tally), weight
