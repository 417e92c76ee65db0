"""The configuration LP: covers may be taken in fractions, and are generated as they are needed.

Floats only guide the search here. What leaves this module is a set checked on the exact masses,
or integer weights checked by an integer knapsack.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import highspy
import numpy as np
from numpy.typing import NDArray

from constructions.measures.space import set_bits
from constructions.smoothness.packing.knapsack import Knapsack
from constructions.smoothness.packing.problem import UNIT, Budget, Covering
from constructions.smoothness.packing.proofs import Quotas, Weights

# A row, and the mask of one of its covers.
Column: TypeAlias = tuple[int, int]

TOLERANCE = 1e-6
_SHORTFALL_PENALTY = 4.0
_PRICE_GRIDS = (1 << 11, 1 << 15)
_SMOOTHING = (0.8, 0.4, 0.0)
_COLUMNS_PER_ROW = 4
_PRIMAL_SIMPLEX = 4


@dataclass(frozen=True)
class Fractional:
    """The covers that the LP uses, each with its amount."""

    amounts: dict[Column, float]


class Relaxation:
    """The LP on the `free` points. It keeps its columns and its basis from one call to the next."""

    def __init__(
        self,
        problem: Covering,
        knapsacks: list[Knapsack],
        free: int,
        columns: Iterable[Column],
        prices: NDArray[Any],
        budget: Budget,
    ) -> None:
        self.problem, self.knapsacks, self.budget = problem, knapsacks, budget
        self.free = np.zeros(problem.size, dtype=bool)
        self.free[list(set_bits(free))] = True
        # The prices with the best bound so far. Pricing stays near them, which damps the duals.
        self.prices = prices * self.free
        self.least = [1.0] * len(knapsacks)
        """About what each row's lightest cover costs at those prices."""
        self.columns: dict[Column, None] = {}
        size, rows = problem.size, len(knapsacks)
        self.lp = highspy.Highs()
        self.lp.setOptionValue("output_flag", False)
        self.lp.setOptionValue("presolve", "off")
        self.lp.setOptionValue("simplex_strategy", _PRIMAL_SIMPLEX)
        self.lp.addRows(
            size + rows, np.full(size + rows, -np.inf), np.ones(size + rows), 0, [], [], []
        )
        self._append([[size + row] for row in range(rows)], _SHORTFALL_PENALTY)
        self.add(column for column in columns if not column[1] & ~free)

    def _append(self, entries: list[list[int]], cost: float) -> None:
        flat = np.array([index for column in entries for index in column], dtype=np.int32)
        starts = np.cumsum([0, *map(len, entries)], dtype=np.int32)[:-1]
        zeros = np.zeros(len(entries))
        self.budget.spend(300 + 4 * len(flat))
        self.lp.addCols(
            len(entries),
            zeros + cost,
            zeros,
            zeros + np.inf,
            len(flat),
            starts,
            flat,
            np.ones(len(flat)),
        )

    def add(self, columns: Iterable[Column]) -> int:
        """Add the columns that are new, and say how many were."""
        new = [column for column in dict.fromkeys(columns) if column not in self.columns]
        self.columns.update(dict.fromkeys(new))
        if new:
            self._append([[*set_bits(mask), self.problem.size + row] for row, mask in new], -1.0)
        return len(new)

    def reach(
        self, count: int, quotas: Quotas, prove: bool, surplus: float = 0
    ) -> Fractional | Weights | None:
        """A fractional packing of about `count` covers within the quotas, if there is one.

        If there is none: weights that prove it, or None when no proof is asked for. With a
        `surplus`, the packing is improved until it has that much to spare, or is the best.
        """
        size, rows = self.problem.size, len(self.knapsacks)
        if quotas.least_total(count, quotas.low) is None:
            return Weights((0,) * size, (0,) * rows) if prove else None
        for row, (low, high) in enumerate(zip(quotas.low, quotas.high, strict=True)):
            self.lp.changeRowBounds(size + row, low or -np.inf, high if high < count else np.inf)
        best = 0.0
        while True:
            value, amounts, duals = self._solve()
            if value >= count + surplus - TOLERANCE and amounts[:rows].max() <= TOLERANCE:
                return self._fractional(amounts)
            current, worth = np.maximum(duals[:size], 0) * self.free, 1 - duals[size:]
            attempts = [(s, _PRICE_GRIDS[0]) for s in _SMOOTHING] + [(0.0, _PRICE_GRIDS[1])]
            for smoothing, grid in attempts:
                prices = smoothing * self.prices + (1 - smoothing) * current
                least, columns = self._price(prices, current, worth, quotas, grid)
                # Above 1, `count` covers weigh more than all the free points.
                load = (quotas.least_total(count, least) or 0) / max(prices.sum(), TOLERANCE)
                if load > best:
                    best, self.prices, self.least = load, prices, least
                    if load > 1 + TOLERANCE:
                        if not prove:
                            return None
                        weights = self.integer_weights(least)
                        if weights.excludes(count, quotas):
                            return weights
                if self.add(columns):
                    break
            else:
                return self._fractional(amounts)

    def _solve(self) -> tuple[float, NDArray[Any], NDArray[Any]]:
        entries = self.lp.getNumNz()
        per_step = 30 + entries / 60 + self.free.sum() ** 2 / 200
        steps = int(min(self.budget.left / per_step + 1, 1 << 30))
        self.lp.setOptionValue("simplex_iteration_limit", steps)
        self.lp.run()
        info, solution = self.lp.getInfo(), self.lp.getSolution()
        self.budget.spend(2000 + (20 + max(info.simplex_iteration_count, 0)) * per_step)
        return (
            -info.objective_function_value,
            np.array(solution.col_value),
            -np.array(solution.row_dual),
        )

    def _fractional(self, amounts: NDArray[Any]) -> Fractional:
        used = zip(self.columns, amounts[len(self.knapsacks) :].tolist(), strict=True)
        return Fractional({column: amount for column, amount in used if amount > TOLERANCE})

    def _price(
        self,
        prices: NDArray[Any],
        current: NDArray[Any],
        worth: NDArray[Any],
        quotas: Quotas,
        grid: int,
    ) -> tuple[list[float], list[Column]]:
        """Each row's cheapest cover under `prices`, and disjoint covers that improve the LP."""
        least, columns = [], []
        for row, knapsack in enumerate(self.knapsacks):
            free = self.free.copy()
            cheapest = float(prices.sum()) + 1
            for _ in range(_COLUMNS_PER_ROW if quotas.high[row] else 0):
                cover = knapsack.light_cover(prices, free, grid, self.budget)
                if cover is None:
                    break
                cheapest = min(cheapest, float(prices[cover].sum()))
                if current[cover].sum() >= worth[row] - TOLERANCE:
                    break
                columns.append((row, sum(1 << point for point in cover)))
                free[cover] = False
            least.append(cheapest)
        return least, columns

    def integer_weights(self, estimates: list[float]) -> Weights:
        """The best prices as integers, with each row's least weight computed exactly."""
        weights = np.rint(self.prices * UNIT).astype(np.int64).tolist()
        ceilings = (int(min(estimate, 8) * UNIT) + len(weights) for estimate in estimates)
        least = (
            knapsack.least_weight(weights, ceiling, self.budget)
            for knapsack, ceiling in zip(self.knapsacks, ceilings, strict=True)
        )
        return Weights(tuple(weights), tuple(least))
