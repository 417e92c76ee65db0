"""The lightest cover of one row, by dynamic programming over its weight."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from constructions.smoothness.packing.problem import Budget

_MASS_BITS = 44
_CELLS_PER_WORK = 400
_WORK_PER_POINT = 20
_LARGEST_NEED = 1 << 13
_OUT_OF_REACH = 1 << 30


class Knapsack:
    """One row with its demand.

    Masses too fine for machine integers are rounded up. Every cover then stays one, so
    `least_weight` is still a true lower bound. `light_cover` checks its set on the exact masses.
    """

    def __init__(self, row: Sequence[int], demand: int) -> None:
        self.exact_row, self.exact_demand = row, demand
        self.demand = min(demand, 1 << _MASS_BITS)
        masses = [min(-(-mass * self.demand // demand), self.demand) for mass in row]
        self.dtype = np.int32 if sum(masses) < 1 << 31 else np.int64
        self.masses = np.array(masses, dtype=np.int64)

    def least_weight(self, weights: Sequence[int], at_most: int, budget: Budget) -> int:
        """The weight of the lightest cover, or `at_most` if that is less. Integers only."""
        most = np.zeros(at_most, dtype=self.dtype)
        budget.spend(len(weights) * (_WORK_PER_POINT + at_most / _CELLS_PER_WORK))
        for weight, mass in zip(weights, self.masses.tolist(), strict=True):
            if mass and weight < at_most:
                np.maximum(most[weight:], most[: at_most - weight] + mass, out=most[weight:])
        return int(np.searchsorted(most, self.demand))

    def light_cover(
        self, prices: NDArray[Any], free: NDArray[Any], grid: int, budget: Budget
    ) -> list[int] | None:
        """A minimal cover among the free points, the cheapest up to rounding of the prices."""
        budget.spend(400 + len(prices) / 4)
        points = np.flatnonzero(free & (self.masses > 0))
        points = points[np.argsort(prices[points] / self.masses[points], kind="stable")]
        masses, costs = self.masses[points], prices[points]
        reached = np.cumsum(masses)
        last = int(np.searchsorted(reached, self.demand))
        if last == len(points):
            return None
        chosen = points[: last + 1]
        ceiling = costs[: last + 1].sum()
        if ceiling > 1e-12:
            rate = costs[last] / masses[last]
            # A point whose reduced cost passes the gap to the fractional optimum cannot help.
            useful = costs - rate * masses <= rate * (reached[last] - self.demand) + 1e-12
            rounded = np.rint(costs[useful] * (grid / ceiling)).astype(np.int64)
            cheapest = self._cheapest(
                points[useful], rounded, int(rounded[: last + 1].sum()), budget
            )
            chosen = np.array(cheapest)
        return self._minimal(chosen[np.argsort(-prices[chosen], kind="stable")].tolist())

    def _cheapest(
        self, points: NDArray[Any], weights: NDArray[Any], enough: int, budget: Budget
    ) -> list[int]:
        budget.spend(len(points) * (_WORK_PER_POINT + enough / _CELLS_PER_WORK))
        items = zip(points.tolist(), weights.tolist(), self.masses[points].tolist(), strict=True)
        most = np.zeros(enough + 1, dtype=self.dtype)
        stages = []
        for point, weight, mass in items:
            if weight <= enough:
                with_point = most[: enough + 1 - weight] + mass
                stages.append((point, weight, with_point > most[weight:]))
                np.maximum(most[weight:], with_point, out=most[weight:])
        total = int(np.searchsorted(most, self.demand))
        chosen = []
        for point, weight, taken in reversed(stages):
            if total >= weight and taken[total - weight]:
                chosen.append(point)
                total -= weight
        return chosen

    def _minimal(self, points: list[int]) -> list[int] | None:
        surplus = sum(self.exact_row[point] for point in points) - self.exact_demand
        if surplus < 0:
            return None
        kept = []
        for point in points:
            if self.exact_row[point] <= surplus:
                surplus -= self.exact_row[point]
            else:
                kept.append(point)
        return kept


class Completions:
    """`tables[i][need]`: the least weight of points from place i onwards that have that mass.

    A large need is scaled down, and the masses with it. They are rounded up, so that every set
    that meets it still does. Each weight must be below 2^30, which stands for "none".
    """

    def __init__(
        self, masses: Sequence[int], weights: Sequence[int], need: int, budget: Budget
    ) -> None:
        unit = max(1, -(-need // _LARGEST_NEED))
        self.need = max(0, -(-need // unit))
        self.masses = [min(-(-mass // unit), self.need) for mass in masses]
        table = np.full(self.need + 1, _OUT_OF_REACH, dtype=np.int32)
        table[0] = 0
        self.tables = [table]
        for mass, weight in zip(reversed(self.masses), reversed(weights), strict=True):
            if mass:
                budget.spend(2 * (_WORK_PER_POINT + self.need / _CELLS_PER_WORK))
                rest = np.concatenate([np.zeros(mass, dtype=np.int32), table[:-mass]])
                table = np.minimum(table, rest + weight)
            self.tables.append(table)
        self.tables.reverse()
