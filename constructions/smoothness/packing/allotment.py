"""Covers of many points each: share the points out among the rows, and then split each share.

A row with k covers needs k times its demand. Where points are small that is nearly all it needs,
and the LP that says so has one column for each row and point, so it solves in a millisecond. It
only suggests a rate for each row. Whatever the search leaves out, it leaves out in integers.
"""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import Any, NamedTuple

import highspy
import numpy as np
from numpy.typing import NDArray

from constructions.measures.space import mask_of
from constructions.smoothness.packing.problem import Budget, Covering, OutOfWorkError
from constructions.smoothness.packing.proofs import Quotas
from constructions.smoothness.packing.relaxation import TOLERANCE
from constructions.smoothness.packing.shares import Sharing
from constructions.smoothness.packing.splitting import Splitter

# Masses as shares of a demand, and the rows' rates, are integers on this scale.
_SCALE = 1 << 20
_MOST_RIVALS = 250
_SHARINGS_PER_WIDTH = 50
_SPLITTING_WORK = 20_000
# This also bounds the depth of a splitter's recursion.
_MOST_WORK = 300_000


class _Optimum(NamedTuple):
    margin: float
    counts: list[float]
    rates: NDArray[Any]


class _Rates:
    """The LP that gives each row its covers' demand, with as large a margin as it can."""

    def __init__(self, masses: NDArray[Any]) -> None:
        self.rows, self.size = rows, size = masses.shape
        self._solved: dict[tuple[int, Quotas], _Optimum] = {}
        self.lp = lp = highspy.Highs()
        lp.setOptionValue("output_flag", False)
        lp.setOptionValue("presolve", "off")
        total = size + rows
        lp.addRows(total + 1, np.full(total + 1, -np.inf), np.ones(total + 1), 0, [], [], [])
        for row in range(rows):
            lp.addCol(0, 0, 0, 2, [size + row, total], [-1, 1])
        lp.addCol(-1, -np.inf, np.inf, rows, np.arange(size, total), -np.ones(rows))
        owners, points = np.nonzero(masses)
        zeros, self.entries = np.zeros(len(points)), len(points)
        lp.addCols(
            len(points),
            zeros,
            zeros,
            zeros + np.inf,
            2 * len(points),
            2 * np.arange(len(points)),
            np.column_stack([points, size + owners]).ravel(),
            np.column_stack([zeros + 1, masses[owners, points] / _SCALE]).ravel(),
        )

    def solve(self, count: int, quotas: Quotas, budget: Budget) -> _Optimum:
        if (count, quotas) not in self._solved:
            self._solved[count, quotas] = self._solve(count, quotas, budget)
        budget.spend(100 + self.entries / 20)
        return self._solved[count, quotas]

    def _solve(self, count: int, quotas: Quotas, budget: Budget) -> _Optimum:
        lp, rows, size = self.lp, self.rows, self.size
        is_open = np.array(quotas.high) > 0
        lp.changeColsBounds(rows, np.arange(rows), np.array(quotas.low), np.array(quotas.high))
        lp.changeRowsBounds(
            size + rows + 1,
            np.arange(size + rows + 1),
            np.concatenate([np.full(size, -np.inf), np.where(is_open, 0, -np.inf), [count]]),
            np.concatenate([np.ones(size), np.full(rows, np.inf), [count]]),
        )
        per_step = 30 + self.entries / 15
        lp.setOptionValue("simplex_iteration_limit", int(min(budget.left / per_step + 1, 1 << 30)))
        lp.run()
        steps = max(lp.getInfo().simplex_iteration_count, 0)
        budget.spend(1500 + (30 + steps) * per_step)
        solution = lp.getSolution()
        values = solution.col_value[: rows + 1]
        rates = np.clip(solution.row_dual[size : size + rows], 0, 1) * is_open
        return _Optimum(values[rows], values[:rows], np.rint(rates * _SCALE).astype(np.int64))


class Allotment:
    """Fixes how many covers each row has, shares the points out, and splits each share."""

    def __init__(self, problem: Covering) -> None:
        self.problem = problem
        pairs = list(zip(problem.rows, problem.demands, strict=True))
        # Rounded up, so that every cover stays one.
        self.masses = np.array(
            [[min(-(-mass * _SCALE // demand), _SCALE) for mass in row] for row, demand in pairs],
            dtype=np.int64,
        )
        self.splitters = [Splitter(row, demand) for row, demand in pairs]
        self.rates = _Rates(self.masses)
        self._impossible: set[tuple[int, ...]] = set()
        self.was_exhaustive = False
        """Whether the last search left nothing out, so that finding nothing settles the count."""

    def find(self, count: int, width: int, budget: Budget) -> list[int] | None:
        """`count` disjoint covers. A wider search tries more. Raises OutOfWorkError."""
        still_open = 0
        for counts in self._counts(count, budget):
            if counts in self._impossible:
                continue
            self.was_exhaustive = still_open < width
            if not self.was_exhaustive:
                return None
            found = self._allot(counts, _SHARINGS_PER_WIDTH * width // (still_open + 1), budget)
            if found is not None:
                return found
            if self.was_exhaustive:
                self._impossible.add(counts)
            else:
                still_open += 1
        self.was_exhaustive = not still_open
        return None

    def _slack(self, count: int, quotas: Quotas, rates: NDArray[Any]) -> int:
        """What the points are worth at these rates, beyond the least that the covers cost."""
        needed = quotas.least_total(count, rates.tolist())
        worth = int((self.masses * rates[:, None]).max(axis=0).sum())
        return -1 if needed is None else worth - needed * _SCALE

    def _counts(self, count: int, budget: Budget) -> Iterator[tuple[int, ...]]:
        """The ways to deal `count` covers to the rows, those with the widest margin first."""
        rows = len(self.splitters)
        waiting: list[tuple[float, tuple[int, ...], tuple[int, ...], list[float]]] = []
        cases = [Quotas.unlimited(rows, count)]
        while True:
            for case in cases:
                if sum(case.low) <= count <= sum(case.high):
                    margin, amounts, rates = self.rates.solve(count, case, budget)
                    if self._slack(count, case, rates) >= 0:
                        heappush(waiting, (-margin, case.low, case.high, amounts))
            if not waiting:
                return
            _, low, high, amounts = heappop(waiting)
            if count in (sum(low), sum(high)):
                cases = []
                yield low if sum(low) == count else high
                continue
            undecided = (j for j in range(rows) if low[j] < high[j])
            row = max(undecided, key=lambda j: abs(amounts[j] - round(amounts[j])))
            cut = max(low[row], min(int(amounts[row] + TOLERANCE), high[row] - 1))
            halves = (low[row], cut), (cut + 1, high[row])
            cases = [Quotas(low, high).with_range(row, *half) for half in halves]

    def _allot(self, counts: Sequence[int], width: int, budget: Budget) -> list[int] | None:
        quotas = Quotas(tuple(counts), tuple(counts))
        rates = self.rates.solve(sum(counts), quotas, budget).rates
        slack = self._slack(sum(counts), quotas, rates)
        if slack < 0:
            return None
        may_take, prices, weights = self._claims(counts, rates, slack)
        rows, demands = self.problem.rows, self.problem.demands
        takers = may_take.sum(axis=0)
        certain = [np.flatnonzero(points & (takers == 1)).tolist() for points in may_take]
        # The clearest cases come first, so that few partial sharings are alive for most of the way.
        contested = [x for x in np.argsort(-prices, kind="stable").tolist() if takers[x] > 1]
        masses = [
            {j: rows[j][x] for j in np.flatnonzero(may_take[:, x]).tolist()} for x in contested
        ]
        needs = [
            count * demand - sum(map(row.__getitem__, points))
            for row, demand, count, points in zip(rows, demands, counts, certain, strict=True)
        ]
        sharing = Sharing(masses, needs, weights[contested].tolist(), budget)
        masks = list(map(mask_of, certain))
        order = [row for row, count in enumerate(counts) if count]
        for owners in sharing.sharings(width, budget):
            budget.spend(10 + len(contested))
            shares = masks.copy()
            for point, row in zip(contested, owners, strict=True):
                shares[row] |= 1 << point
            if (covers := self._split(order, shares, counts, budget)) is not None:
                return covers
        self.was_exhaustive &= sharing.is_complete
        return None

    def _claims(
        self, counts: Sequence[int], rates: NDArray[Any], slack: int
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
        """Which rows may take each point; what its second best use would lose; and its weight."""
        worth = self.masses * rates[:, None]
        has_use = (self.masses > 0) & (np.array(counts) > 0)[:, None]
        losses = worth.max(axis=0) - worth
        # Each point's best row comes first, and is the only one that is always kept.
        ranks = np.argsort(np.where(has_use, losses, 1 << 62), axis=0, kind="stable")
        is_best = np.arange(len(counts))[:, None] == ranks[0]
        rivals = np.flatnonzero(has_use & ~is_best & (losses <= slack))
        self.was_exhaustive &= len(rivals) <= _MOST_RIVALS
        may_take = has_use & is_best
        may_take.flat[rivals[np.argsort(losses.flat[rivals], kind="stable")[:_MOST_RIVALS]]] = True
        prices = np.where(may_take & ~is_best, losses, _SCALE**2).min(axis=0)
        # Halfway between its two best uses, so that both rows feel the cost of an exchange.
        return may_take, prices, np.maximum(worth.max(axis=0) - prices // 2, 0) // _SCALE

    def _split(
        self, order: list[int], shares: list[int], counts: Sequence[int], budget: Budget
    ) -> list[int] | None:
        """Each row's covers. A row that fails moves to the head of `order`, to fail sooner."""
        covers = []
        for row in order:
            splitter, found = self.splitters[row], None
            work = min(_SPLITTING_WORK + 10 * shares[row].bit_count() * counts[row], _MOST_WORK)
            try:
                with budget.share(work) as share:
                    found = splitter.split(shares[row], counts[row], share)
                self.was_exhaustive &= splitter.is_exact
            except OutOfWorkError:
                self.was_exhaustive = False
            if found is None:
                order.remove(row)
                order.insert(0, row)
                return None
            covers += found
        return covers
