from dataclasses import dataclass
from constructions.smoothness.covering.problem import UNIT, Budget, Covering, OutOfWorkError, lifted
from constructions.smoothness.covering.search import CoverSearch

EXACT_POINTS = 20


@dataclass(frozen=True)
class Solution:
    covers: list[int]
    upper: int


def solve(problem: Covering) -> Solution:
    alone = 0
    for row, demand in zip(problem.rows, problem.demands, strict=True):
        for point, mass in enumerate(row):
            if mass >= demand:
                alone |= 1 << point
    covers = [1 << point for point in range(problem.size) if alone >> point & 1]
    points = [point for point in range(problem.size) if not alone >> point & 1]
    if len(points) < 2:
        return Solution(covers, len(covers))
    core = problem.restricted(points)
    upper = min(sum(core.shares) // UNIT, core.size // core.fewest_points)
    search, budget = CoverSearch(core, core.shares, UNIT), Budget(300_000)
    best: list[int] = []
    try:
        while len(best) < upper:
            found = search.find(len(best) + 1, budget)
            if found is None:
                upper = len(best)
            else:
                best = found
    except OutOfWorkError:
        if core.size <= EXACT_POINTS:
            from constructions.smoothness.covering.subsets import most_covers

            best = most_covers(core, upper)
            upper = len(best)
    return Solution(covers + [lifted(c, points) for c in best], len(covers) + upper)
