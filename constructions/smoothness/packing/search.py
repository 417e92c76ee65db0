"""Depth-first search for a given number of disjoint covers."""

from collections.abc import Sequence
from itertools import accumulate

from constructions.measures.space import set_bits
from constructions.smoothness.packing.problem import Budget, Covering


class CoverSearch:
    """Takes the heaviest free point, and tries each cover through it, lightest first.

    Every cover must weigh at least `least` under `weights`. What the free points weigh beyond that
    is the slack, and a cover that wastes more than the slack is never tried.
    """

    def __init__(self, problem: Covering, weights: Sequence[int], least: int) -> None:
        self.problem, self.weights, self.least = problem, weights, least
        self.heaviest_first = sorted(range(problem.size), key=weights.__getitem__, reverse=True)
        self.impossible: dict[int, int] = {}

    def find(self, count: int, budget: Budget, free: int | None = None) -> list[int] | None:
        """`count` disjoint covers, or None if there are none. Raises OutOfWorkError."""
        free = (1 << self.problem.size) - 1 if free is None else free
        slack = sum(self.weights[point] for point in set_bits(free)) - count * self.least
        return self._find(count, free, slack, budget)

    def _find(self, count: int, free: int, slack: int, budget: Budget) -> list[int] | None:
        if count == 0:
            return []
        given = free
        for point in self.heaviest_first:
            if not free >> point & 1:
                continue
            spare = free.bit_count() - count * self.problem.fewest_points
            if slack < 0 or spare < 0 or self.impossible.get(free, count + 1) <= count:
                break
            free ^= 1 << point
            for weight, cover in self._covers(point, free, slack, spare, count == 1, budget):
                rest = self._find(count - 1, free & ~cover, slack + self.least - weight, budget)
                if rest is not None:
                    return [*rest, cover]
            slack -= self.weights[point]
        self.impossible[given] = min(count, self.impossible.get(given, count))
        return None

    def _covers(
        self, point: int, free: int, slack: int, spare: int, any_one: bool, budget: Budget
    ) -> list[tuple[int, int]]:
        """The covers through `point` that are minimal for their row, each with its weight."""
        problem, weights = self.problem, self.weights
        heaviest, most_points = self.least + slack, problem.fewest_points + spare
        found: dict[int, int] = {}
        for row, demand, order in zip(problem.rows, problem.demands, problem.orders, strict=True):
            own = row[point]
            if not own:
                continue
            if own >= demand:
                return [(weights[point], 1 << point)]
            others = [other for other in order if free >> other & 1]
            masses = [row[other] for other in others]
            beyond = [*accumulate(reversed(masses))][::-1]
            stack = [(0, demand - own, weights[point], 1 << point, most_points - 1)]
            while stack:
                start, missing, weight, cover, room = stack.pop()
                budget.spend(3 + len(others) - start)
                for i in range(start, len(others)):
                    mass = masses[i]
                    if beyond[i] < missing or mass * room < missing:
                        break
                    total = weight + weights[others[i]]
                    if total > heaviest:
                        continue
                    larger = cover | 1 << others[i]
                    if mass < missing:
                        stack.append((i + 1, missing - mass, total, larger, room - 1))
                    elif mass - missing < own:
                        if any_one:
                            return [(total, larger)]
                        found[larger] = total
        return sorted(zip(found.values(), found, strict=True))
