"""The solvers in order of cost: greedy, depth-first search, allotment, the LP, and all subsets."""

from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import TypeAlias

from constructions.errors import TooLargeError
from constructions.smoothness.packing.bounds import PackingBounds
from constructions.smoothness.packing.greedy import greedy_covers
from constructions.smoothness.packing.problem import UNIT, Budget, Covering, OutOfWorkError, lifted
from constructions.smoothness.packing.search import CoverSearch

Progress: TypeAlias = Callable[[int, int], object]

EXACT_POINTS = 20
# Even the greedy packing takes time quadratic in the points that are too light to stand alone.
MAX_LIGHT_POINTS = 30_000
# A unit of work is about one step of the depth-first search's inner loop.
FULL_WORK = 30_000_000
_SEARCH_WORK = 60_000
_SEARCH_POINTS = 28
_ALLOTMENT_SHARE = 5
_ALLOTMENT_WIDTHS = (1, 4, 16, 64)
_ALLOTTED_POINTS_PER_COVER = 3.5
_LP_POINTS = 17
_LP_WORK_BEFORE_SUBSETS = 1_000_000


@dataclass(frozen=True)
class Solution:
    """The points that are covers `alone`, and bounds for the `core` problem that remains.

    Some best packing uses each of the former by itself. The core has the other `points` of
    positive mass, and the `rows` that can still meet their demand; it is None if no row can.
    """

    alone: list[int]
    points: list[int]
    rows: list[int]
    core: PackingBounds | None

    @property
    def covers(self) -> list[int]:
        found = self.core.covers if self.core else []
        return [1 << x for x in self.alone] + [lifted(cover, self.points) for cover in found]

    @property
    def upper(self) -> int:
        return len(self.alone) + (self.core.upper if self.core else 0)


def solve(problem: Covering, budget: Budget, progress: Progress | None = None) -> Solution:
    """The most disjoint covers: exactly up to 20 points, and beyond as far as the budget goes."""
    pairs = list(zip(problem.rows, problem.demands, strict=True))
    single = {x for row, demand in pairs for x, mass in enumerate(row) if mass >= demand}
    alone = sorted(single)
    rest = [x for x in range(problem.size) if x not in single]
    rows = [j for j, (row, demand) in enumerate(pairs) if sum([row[x] for x in rest]) >= demand]
    if not rows:
        return Solution(alone, [], [], None)
    points = [x for x in rest if any(problem.rows[j][x] for j in rows)]
    if len(points) > MAX_LIGHT_POINTS:
        raise TooLargeError(
            f"N(ε) is computed with up to {MAX_LIGHT_POINTS:,} points of envelope below ε, not "
            f"{len(points):,}; merging points gives a lower bound"
        )
    bounds = PackingBounds(problem.restricted(rows, points))
    if progress is not None:
        bounds.report = lambda lower, upper: progress(len(alone) + lower, len(alone) + upper)
    _close(bounds, budget)
    # A result must not keep the caller's callback alive, or fail to pickle for its sake.
    bounds.report = None
    return Solution(alone, points, rows, bounds)


def _close(bounds: PackingBounds, budget: Budget) -> None:
    problem = bounds.problem
    bounds.offer(greedy_covers(problem))
    if not bounds.closed and problem.size <= _SEARCH_POINTS:
        search, brief = CoverSearch(problem, problem.shares, UNIT), Budget(_SEARCH_WORK)
        with suppress(OutOfWorkError):
            while not bounds.closed:
                bounds.settle(bounds.lower + 1, search.find(bounds.lower + 1, brief))
    small = problem.size <= EXACT_POINTS
    if not bounds.closed and not small:
        with suppress(OutOfWorkError), budget.share(budget.left / _ALLOTMENT_SHARE) as share:
            _allot(bounds, share)
    if not bounds.closed and problem.size >= _LP_POINTS:
        from constructions.smoothness.packing.pricing import BranchAndPrice

        with suppress(OutOfWorkError):
            BranchAndPrice(bounds, Budget(_LP_WORK_BEFORE_SUBSETS) if small else budget).close_gap()
    if not bounds.closed and small:
        from constructions.smoothness.packing.subsets import most_covers

        bounds.offer(most_covers(problem, bounds.upper))
        bounds.settle(bounds.lower + 1, None)


def _allot(bounds: PackingBounds, budget: Budget) -> None:
    """Ever wider allotments, which settle most problems whose covers have many points."""
    if bounds.problem.size < _ALLOTTED_POINTS_PER_COVER * bounds.upper:
        return
    budget.spend(bounds.problem.size * len(bounds.problem.rows))
    from constructions.smoothness.packing.allotment import Allotment

    allotment = Allotment(bounds.problem)
    for width in _ALLOTMENT_WIDTHS:
        count = bounds.upper
        while count > bounds.lower:
            found = allotment.find(count, width, budget)
            if found is not None or allotment.was_exhaustive:
                bounds.settle(count, found)
            count -= 1


def with_best_proof(bounds: PackingBounds) -> PackingBounds:
    """The same bounds, with as much as possible of the upper one resting on a checkable proof."""
    if bounds.proved > bounds.upper:
        from constructions.smoothness.packing.pricing import BranchAndPrice

        bounds = copy(bounds)
        with suppress(OutOfWorkError):
            BranchAndPrice(bounds, Budget(FULL_WORK)).prove_upper()
    return bounds
