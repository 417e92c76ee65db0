"""Where the effort goes: which size comes next, which draws are followed, and for how long."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

import numpy as np

from verify.evaluation.instances import Instance
from verify.evaluation.options import DEFAULT_INSTANCES
from verify.evaluation.task import Task
from verify.search.floats.charts import FARTHEST_INTEGER
from verify.search.floats.descent import Descent
from verify.search.floats.draws import draw_positions
from verify.search.floats.landscape import TOLERANCE, Landscape, Reading
from verify.search.floats.operations import Floats
from verify.search.floats.rounding import exact_position
from verify.search.floats.sites import Site, Sites, TooLargeToTrace

_WORK = 800_000
_WORK_IF_CLOSE = 2_400_000
_CLOSE = 0.05
_TIE = 1e-8
_REACHES = (300, FARTHEST_INTEGER, 10**4)
_MOST_MISSES = 3
_SCREENED_CELLS = 400_000
_DESCENDING_CELLS = 25_000
_DRAW_WORK = 600
_DRAWN_PER_UNIT = 15
_SHORTFALL_WEIGHT = 3


@dataclass(frozen=True)
class Shape:
    """The last site at one size, which serves again if every instance there takes its path."""

    site: Site
    is_whole: bool


class Survey:
    """Callers silence numpy's warnings."""

    def __init__(self, task: Task, part: str) -> None:
        self.sites = Sites(task, part)
        self.ledger = self.sites.ledger
        self.random = np.random.default_rng(Random(task.seed(part)).getrandbits(128))
        self.share = task.options.budget(task.claim) / DEFAULT_INSTANCES
        self.closest: dict[int, float] = {}
        """By size, the least slack that was seen."""
        self._shapes: dict[int, Shape] = {}
        self._visits: Counter[int] = Counter()
        self._too_large = np.inf

    def tour(self) -> Iterator[Site]:
        """Each size once from the smallest, and then again those where the sides came closest."""
        misses = position = 0
        while position < len(sizes := self.sites.sizes()) and sizes[position] < self._too_large:
            if self.ledger.spent > self.share * _WORK_IF_CLOSE:
                return
            if site := self.site(sizes[position]):
                yield site
            elif not self._shapes and (misses := misses + 1) >= _MOST_MISSES:
                return
            position += 1
        visits = 0
        while self.closest and self.ledger.spent < self.share * self._allowance():
            variables = max(len(s.site.landscape.chart.names) for s in self._shapes.values())
            is_whole = all(shape.is_whole for shape in self._shapes.values())
            if is_whole and (visits := visits + 1) > self.share * 2 * variables:
                return
            if site := self.site(self._promising_size()):
                yield site

    def _allowance(self) -> int:
        return _WORK_IF_CLOSE if min(self.closest.values()) < _CLOSE else _WORK

    def _promising_size(self) -> int:
        sizes = list(self.closest)
        slacks = np.clip([self.closest[size] for size in sizes], 1e-3, 1)
        costs = np.array([self._shapes[size].site.landscape.work(32) for size in sizes])
        odds = 1 / (slacks * costs)
        # A limit that the user declared is often just where a claim begins to fail.
        odds[np.argmax(sizes)] *= 4
        return sizes[self.random.choice(len(sizes), p=odds / odds.sum())]

    def site(self, size: int) -> Site | None:
        reach = _REACHES[self._visits.total() % len(_REACHES)]
        self._visits[size] += 1
        self.ledger.spent += _DRAW_WORK
        if (known := self._shapes.get(size)) and known.is_whole:
            if not known.site.landscape.chart.integers.any():
                return known.site
            return self.sites.compiled(known.site.followed, known.site.start, size, reach)
        try:
            if (site := self.sites.at_size(size, reach)) is None:
                return None
            is_on_path, elsewhere = self._look_around(site)
            if elsewhere is not None:
                site = self.sites.trace(elsewhere, size, reach) or site
        except TooLargeToTrace:
            self._too_large = min(self._too_large, size)
            self.closest.pop(size, None)
            return None
        is_whole = is_on_path and site.followed.held <= self.sites.counts.keys()
        self._shapes[size] = Shape(site, is_whole)
        return site

    def _look_around(self, site: Site) -> tuple[bool, Instance | None]:
        """Whether draws stay on the site's path, and a promising one that leaves it."""
        landscape = site.landscape
        if not landscape.branches.any():
            return True, None
        positions, reading = self._screened(landscape)
        leaves = landscape.shortfall(reading, landscape.branches) > TOLERANCE
        scores = _scores(landscape, reading, ~landscape.branches)
        column = np.argsort(scores, kind="stable")[self._ranks(len(scores), 1)[0]]
        if leaves.mean() < 0.1 or not leaves[column]:
            return bool(leaves.mean() < 0.1), None
        values = landscape.chart.exact_values(exact_position(positions[:, column]))
        return False, site.followed.instance_at(values)

    def _screened(self, landscape: Landscape) -> tuple[Floats, Reading]:
        count = int(np.clip(_SCREENED_CELLS // landscape.program.cells, 96, 1024))
        positions = landscape.chart.whole(draw_positions(landscape.chart, self.random, count))
        self.ledger.spent += _DRAW_WORK * len(landscape.chart.blocks)
        self.ledger.spent += positions.size / _DRAWN_PER_UNIT
        return positions, landscape.screen(positions)

    def _ranks(self, among: int, count: int) -> np.ndarray:
        """Mostly the first, but some from far down the list."""
        return np.unique((among ** self.random.random(count)).astype(int) - 1)

    def descent(self, site: Site, to_the_end: bool = False) -> Descent:
        """A descent that is ready to start, from the best of a batch of draws."""
        landscape = site.landscape
        positions, reading = self._screened(landscape)
        order = np.argsort(_scores(landscape, reading), kind="stable")
        count = int(np.clip(_DESCENDING_CELLS // landscape.program.cells, 6, 64))
        columns = order[np.union1d([0], self._ranks(len(order), count))]
        by_ratio = to_the_end | (self.random.random(len(columns)) < 0.8)
        return Descent(landscape, positions[:, columns], by_ratio, to_the_end)

    def note(self, size: int, slack: float) -> None:
        self.closest[size] = min(self.closest.get(size, 1), slack)


def _scores(landscape: Landscape, reading: Reading, premises: np.ndarray | None = None) -> Floats:
    """Lower is more promising. Where the sides tie there is no slope to follow."""
    slack = np.where(np.abs(reading.slack) < _TIE, 2, reading.slack).min(axis=0)
    return slack + _SHORTFALL_WEIGHT * landscape.shortfall(reading, premises)
