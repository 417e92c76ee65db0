"""Branch and price: dives through the LP find covers, and its dual weights rule more out."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from constructions.smoothness.packing.bounds import PackingBounds
from constructions.smoothness.packing.greedy import greedy_covers
from constructions.smoothness.packing.knapsack import Knapsack
from constructions.smoothness.packing.pool import CoverPool
from constructions.smoothness.packing.problem import UNIT, Budget, OutOfWorkError
from constructions.smoothness.packing.proofs import Cases, Proof, Quotas, Weights
from constructions.smoothness.packing.relaxation import TOLERANCE, Column, Fractional, Relaxation
from constructions.smoothness.packing.search import CoverSearch

_ENDGAME_POINTS = 24
_ENDGAME_WORK = 100_000
_SEARCH_WORK = 2_000_000
_POOL_WORK = 1_000_000
_POOL_POINTS_PER_COVER = 6
_MAX_DEPTH = 150
_SURPLUS_AFTER_A_FAILURE = 0.05


class BranchAndPrice:
    """Tightens `bounds` in place, until they meet or the budget raises OutOfWorkError."""

    def __init__(self, bounds: PackingBounds, budget: Budget) -> None:
        self.bounds, self.problem, self.budget = bounds, bounds.problem, budget
        problem = self.problem
        self.knapsacks = list(map(Knapsack, problem.rows, problem.demands))
        self.surplus = 0.0
        self.open_cases: list[Quotas] = []
        """The cases of the last split that neither a proof nor a search has settled."""
        self.everything = (1 << problem.size) - 1
        columns = [(problem.row_of(cover), cover) for cover in bounds.covers]
        shares = np.array(problem.shares) / UNIT
        self.root = Relaxation(problem, self.knapsacks, self.everything, columns, shares, budget)

    def close_gap(self) -> None:
        bounds = self.bounds
        self._lower_the_weights_bound(bounds.lower)
        for count in range(bounds.upper, bounds.lower, -1):
            if count > bounds.lower:
                self._dive(self.root, self.everything, [], count, self._unlimited(count), 0)
        # The first dives stop pricing once the LP is feasible. A tight problem needs more care.
        self.surplus = _SURPLUS_AFTER_A_FAILURE
        while not bounds.closed:
            count, self.open_cases = bounds.upper, []
            proof = self._split(count, self._unlimited(count), dive=True)
            if proof is not None:
                bounds.exclude(count, proof)
            elif not bounds.closed:
                self._persist(count)

    def prove_upper(self) -> None:
        """Look for a proof of an upper bound that only an exhaustive search has shown."""
        count = self.bounds.upper + 1
        self._lower_the_weights_bound(count - 1)
        if self.bounds.proved >= count:
            proof = self._split(count, self._unlimited(count), dive=False)
            if proof is not None:
                self.bounds.exclude(count, proof)

    def _unlimited(self, count: int) -> Quotas:
        return Quotas.unlimited(len(self.knapsacks), count)

    def _lower_the_weights_bound(self, floor: int) -> None:
        while (count := self.bounds.weights.bound) > floor:
            outcome = self.root.reach(count, self._unlimited(count), prove=True)
            if not isinstance(outcome, Weights):
                return
            self.bounds.exclude(count, outcome)

    def _split(self, count: int, quotas: Quotas, dive: bool, depth: int = 0) -> Proof | None:
        """A proof that `count` covers do not fit the quotas, by cases on how many each row has."""
        outcome = self.root.reach(count, quotas, prove=True)
        if not isinstance(outcome, Fractional):
            return outcome
        totals = [TOLERANCE] * len(self.knapsacks)
        for (row, _), amount in outcome.amounts.items():
            totals[row] += amount
        splittable = [
            j for j, total in enumerate(totals) if quotas.low[j] <= total < quotas.high[j]
        ]
        if sum(map(int, totals)) >= count or not splittable or depth == _MAX_DEPTH:
            if dive and not self._is_settled_by_pool(count, quotas, _POOL_WORK):
                self.open_cases.append(quotas)
                self._dive(self.root, self.everything, [], count, quotas, 1)
            return None
        row = max(splittable, key=lambda j: totals[j] % 1)
        at_most = int(totals[row])
        more = quotas.with_range(row, at_most + 1, quotas.high[row])
        if_not = self._split(count, more, dive, depth + 1)
        if if_not is None and (self.bounds.closed or not dive):
            return None
        if_so = self._split(
            count, quotas.with_range(row, quotas.low[row], at_most), dive, depth + 1
        )
        return None if if_so is None or if_not is None else Cases(row, at_most, if_so, if_not)

    def _is_settled_by_pool(self, count: int, quotas: Quotas, work: float) -> bool:
        """Whether a search through all the light covers finds `count`, or shows them too many."""
        if self.problem.size > _POOL_POINTS_PER_COVER * count:
            return False
        # The best weights leave the least slack.
        self.root.reach(count, quotas, prove=False, surplus=1)
        weights = self.root.integer_weights(self.root.least)
        with suppress(OutOfWorkError), self.budget.share(work) as share:
            self.bounds.offer(CoverPool(self.problem, weights, count, quotas, share).find() or [])
            return True
        return False

    def _settles_open_cases(self, count: int, work: float) -> bool:
        for quotas in self.open_cases.copy():
            if self._is_settled_by_pool(count, quotas, work):
                if self.bounds.closed:
                    return True
                self.open_cases.remove(quotas)
        if not self.open_cases:
            self.bounds.settle(count, None)
        return not self.open_cases

    def _persist(self, count: int) -> None:
        """Alternate ever longer searches and ever wider dives, until `count` is settled."""
        bounds = self.bounds
        self.root.reach(count + 1, self._unlimited(count + 1), prove=False)
        weights = self.root.integer_weights([1.0] * len(self.knapsacks))
        search = CoverSearch(self.problem, weights.weights, min(weights.least))
        detours = 0
        while bounds.lower < count == bounds.upper:
            detours += 1
            if self._settles_open_cases(count, _POOL_WORK * 4**detours):
                return
            with suppress(OutOfWorkError), self.budget.share(_SEARCH_WORK * detours) as share:
                bounds.settle(count, search.find(count, share))
                return
            self._dive(self.root, self.everything, [], count, self._unlimited(count), detours)

    def _dive(
        self, lp: Relaxation, free: int, fixed: list[int], count: int, quotas: Quotas, detours: int
    ) -> bool:
        """Fix the covers that the LP likes best and solve again, until `count` more are found."""
        self.budget.spend(free.bit_count())
        if count <= 1 or free.bit_count() <= _ENDGAME_POINTS:
            with suppress(OutOfWorkError), self.budget.share(_ENDGAME_WORK) as share:
                search = CoverSearch(self.problem, self.problem.shares, UNIT)
                found = search.find(max(count, 0), share, free)
                self.bounds.offer(fixed + (found or greedy_covers(self.problem, free)))
                return found is not None
        outcome = lp.reach(count, quotas, prove=False, surplus=self.surplus)
        if not isinstance(outcome, Fractional):
            self.bounds.offer(fixed + greedy_covers(self.problem, free))
            return False
        for detour, columns in zip(range(detours + 1), _choices(outcome), strict=False):
            left, narrowed = free, quotas
            for row, cover in columns:
                left ^= cover
                narrowed = narrowed.with_one_taken(row)
            child = Relaxation(
                self.problem, self.knapsacks, left, lp.columns, lp.prices, self.budget
            )
            covers = fixed + [cover for _, cover in columns]
            if self._dive(child, left, covers, count - len(columns), narrowed, detours - detour):
                return True
        return False


def _choices(solution: Fractional) -> Iterator[list[Column]]:
    """What to fix next, best first: the covers that the LP nearly takes whole, then each other."""
    ranked = sorted(solution.amounts, key=solution.amounts.__getitem__, reverse=True)
    whole = [column for column in ranked if solution.amounts[column] > 0.9]
    masks = [cover for _, cover in whole]
    # They overlap only if the LP's floats went wrong, and then their sum has fewer bits.
    if whole and sum(masks).bit_count() == sum(map(int.bit_count, masks)):
        yield whole
    for column in ranked[len(whole) :]:
        yield [column]
