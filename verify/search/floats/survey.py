"""Where the effort goes: which size comes next, which draws are followed, and for how long."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from verify.evaluation.instances import Instance
from verify.evaluation.options import DEFAULT_INSTANCES
from verify.evaluation.task import Task
from verify.search.floats.charts import FARTHEST_INTEGER
from verify.search.floats.descent import Descent
from verify.search.floats.draws import draw_positions, jostled
from verify.search.floats.landscape import TOLERANCE, Landscape, SideValues
from verify.search.floats.operations import Floats
from verify.search.floats.rounding import exact_position
from verify.search.floats.sites import Site, Sites, TooLargeToTrace

_WORK = 400_000
_WORK_IF_CLOSE = 1_000_000
_WORK_AT_FEW_SIZES = 1_500_000
_WORK_FOR_THE_LADDER = 3_500_000
_WORK_IF_CLOSING = 6_000_000
_WORK_ON_MISSES = 60_000
_CLOSE = 0.05
_VERY_CLOSE = 0.01
_NEAR_TIE = 1e-5
_CHEAP_SIZE = 10
_FIRST_SKIPPED = 8
_GENTLE, _STEEPEST = 2.5, 30
_TIE = 1e-8
_REACHES = (300, FARTHEST_INTEGER, 10**4)
_MOST_MISSES = 3
_MOST_DEAD_ENDS = 2
_SCREENED_CELLS = 400_000
_DESCENDING_CELLS = 25_000
_DRAW_WORK = 600
_DRAWN_PER_UNIT = 15
_SHORTFALL_WEIGHT = 3


@dataclass(frozen=True)
class Shape:
    """Of the last site at one size, which is kept only if every instance there takes its path."""

    variables: int
    whole: Site | None

    @classmethod
    def of(cls, site: Site, is_whole: bool) -> "Shape":
        return cls(len(site.landscape.chart.names), site if is_whole else None)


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
        self._only: Site | None = None
        """The site that serves at every size, if the claim has one shape and one path."""
        self._best: dict[int, Floats] = {}
        self._visits: Counter[int] = Counter()
        self._too_large = np.inf
        self._dead_ends = 0

    def tour(self) -> Iterator[Site]:
        """Up the sizes once, and then again to those where the sides came closest."""
        yield from self._ascent()
        visits = 0
        while self.closest and self.ledger.spent < self.share * self._allowance():
            variables = max(shape.variables for shape in self._shapes.values())
            is_whole = all(shape.whole for shape in self._shapes.values())
            if is_whole and (visits := visits + 1) > self.share * 2 * variables:
                return
            if site := self.site(self._promising_size()):
                yield site

    def _ascent(self) -> Iterator[Site]:
        """While size brings the sides no closer, every other rung will do, and less work."""
        size = misses = 0
        costs = [0.0, 0.0]
        while higher := [rung for rung in self._sizes() if rung > size]:
            if size >= _FIRST_SKIPPED and not self.closest:
                return
            is_closing = self._is_closing()
            is_gentle = costs[-1] < _GENTLE * costs[-2]
            skips = size >= _FIRST_SKIPPED and is_gentle and not is_closing and len(higher) > 1
            size, before = higher[skips], self.ledger.spent
            allowance = self.share * (_WORK_FOR_THE_LADDER if is_closing else _WORK_IF_CLOSE)
            # Tracing may grow steeply with the size, as for a body that lists all events.
            if before + costs[-1] ** 2 / max(costs[-2], costs[-1] / _STEEPEST, 1) > allowance:
                return
            site = self.site(size)
            costs.append(self.ledger.spent - before)
            if site:
                yield site
            elif not self._shapes:
                misses += 1
                if misses >= _MOST_MISSES or self.ledger.spent > _WORK_ON_MISSES:
                    return

    def _sizes(self) -> list[int]:
        return [size for size in self.sites.sizes() if size < self._too_large]

    def _is_closing(self) -> bool:
        """Whether the gap shrinks as the size grows, and is no case of equality."""
        slacks = [self.closest[size] for size in sorted(self.closest)]
        half = len(slacks) // 2
        return _NEAR_TIE < min(slacks[half:], default=0) < 0.9 * min(slacks[:half], default=0)

    def _allowance(self) -> int:
        least = min(self.closest.values())
        if least < _VERY_CLOSE and self._is_closing():
            return _WORK_IF_CLOSING
        if least < _CLOSE and self.sites.sizes()[-1] <= _FIRST_SKIPPED * 2:
            return _WORK_AT_FEW_SIZES
        return _WORK_IF_CLOSE if least < _CLOSE else _WORK

    def _promising_size(self) -> int:
        sizes = sorted({*self.closest, *(s for s in self._sizes() if s < max(self.closest))})
        slacks = np.array([self.closest.get(size, min(self.closest.values())) for size in sizes])
        if not all(shape.whole for shape in self._shapes.values()):
            # One path says little about the others at its size.
            slacks = np.minimum(slacks, 2 * abs(slacks.min()))
        odds = 1 / (slacks.clip(3e-4, 1) * (np.array(sizes) + _CHEAP_SIZE))
        # A limit that the user declared is often just where a claim begins to fail.
        odds[-1] *= 4
        return sizes[self.random.choice(len(sizes), p=odds / odds.sum())]

    def site(self, size: int) -> Site | None:
        reach = _REACHES[self._visits.total() % len(_REACHES)]
        self._visits[size] += 1
        self.ledger.spent += _DRAW_WORK
        if self._only is not None:
            self._shapes[size] = Shape.of(replace(self._only, size=size), is_whole=True)
        if size in self._shapes and (known := self._shapes[size].whole):
            if not known.landscape.chart.integers.any():
                return known
            return self.sites.compiled(known.followed, known.start, size, reach)
        try:
            if (site := self.sites.at_size(size, reach)) is None:
                return None
            is_on_path, elsewhere = self._look_around(site)
            if elsewhere is not None and self._dead_ends < _MOST_DEAD_ENDS:
                site = self._traced(elsewhere, size, reach) or site
        except TooLargeToTrace:
            self._too_large = min(self._too_large, size)
            self.closest.pop(size, None)
            return None
        is_whole = is_on_path and site.followed.held <= self.sites.counts.keys()
        self._shapes[size] = Shape.of(site, is_whole)
        if site.followed.has_the_only_shape and not site.landscape.branches.any():
            self._only = site
        return site

    def _traced(self, elsewhere: Instance, size: int, reach: int) -> Site | None:
        """Draws in floats can be far more extreme than the body can bear."""
        site = None
        with suppress(TooLargeToTrace):
            site = self.sites.trace(elsewhere, size, reach)
        self._dead_ends += site is None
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
        with suppress(Exception):
            return False, site.followed.instance_at(values)
        return False, None

    def _screened(self, landscape: Landscape) -> tuple[Floats, SideValues]:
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
        if not to_the_end:
            landscape.set_aside_identities(reading)
        order = np.argsort(_scores(landscape, reading), kind="stable")
        count = int(np.clip(_DESCENDING_CELLS // landscape.program.cells, 6, 64))
        columns = order[np.union1d([0], self._ranks(len(order), count))]
        starts = positions[:, columns]
        best = self._best.get(site.size)
        if best is not None and len(best) == len(starts):
            hops = jostled(landscape.chart, best, self.random, count // 2)
            starts = np.concatenate([starts, hops], axis=1)
        by_ratio = self.random.random(starts.shape[1]) < (1 if to_the_end else 0.8)
        return Descent(landscape, starts, by_ratio, to_the_end)

    def note(self, size: int, slack: float = 1, position: Floats | None = None) -> None:
        if _NEAR_TIE < slack < self.closest.get(size, 1) and position is not None:
            self._best[size] = position
        self.closest[size] = min(self.closest.get(size, 1), slack)


def _scores(
    landscape: Landscape, reading: SideValues, premises: np.ndarray | None = None
) -> Floats:
    """Lower is more promising. Where the sides tie there is no slope to follow."""
    slack = np.where(np.abs(reading.slack) < _TIE, 2, reading.slack).min(axis=0)
    return slack + _SHORTFALL_WEIGHT * landscape.shortfall(reading, premises)
