"""Covers of few points each: list all that the LP's weights leave room for, and search the list."""

from bisect import bisect_right
from collections.abc import Iterator

from constructions.measures.space import mask_of, set_bits
from constructions.smoothness.packing.knapsack import Completions
from constructions.smoothness.packing.problem import Budget, Covering, OutOfWorkError
from constructions.smoothness.packing.proofs import Quotas, Weights

_MOST_COVERS = 20_000
# The search recurses once for each point at most.
_MOST_POINTS = 400
_COVERS_PER_WORK = 4000


class CoverPool:
    """An exhaustive search for `count` disjoint covers within the quotas, in integers.

    The points weigh only a little more than so many covers must: that is the slack. A cover whose
    weight passes its row's least by more than the slack is in no packing. The rest are numbered by
    that excess, and a set of them is a mask. Raises OutOfWorkError if they are too many.
    """

    def __init__(
        self, problem: Covering, weights: Weights, count: int, quotas: Quotas, budget: Budget
    ) -> None:
        self.weights, self.count, self.quotas, self.budget = weights, count, quotas, budget
        self.size = problem.size
        if self.size > _MOST_POINTS:
            raise OutOfWorkError
        self.covers: list[tuple[int, int, int]] = []
        """Each cover's excess, row and points."""
        for row in range(len(problem.rows)):
            rest = quotas.with_one_taken(row).least_total(count - 1, weights.least)
            if quotas.high[row] and rest is not None:
                for weight, cover in self._light_covers(problem, row, sum(weights.weights) - rest):
                    self.covers.append((weight - weights.least[row], row, cover))
                    if len(self.covers) > _MOST_COVERS:
                        raise OutOfWorkError
        self.covers.sort()
        self.excesses = [excess for excess, _, _ in self.covers]
        through: list[list[int]] = [[] for _ in range(self.size)]
        of_row: list[list[int]] = [[] for _ in problem.rows]
        for number, (_, row, cover) in enumerate(self.covers):
            budget.spend(10 + 3 * cover.bit_count())
            of_row[row].append(number)
            for point in set_bits(cover):
                through[point].append(number)
        self.through, self.of_row = list(map(mask_of, through)), list(map(mask_of, of_row))

    def _light_covers(self, problem: Covering, row: int, most: int) -> Iterator[tuple[int, int]]:
        """The row's minimal covers that weigh at most `most`, each after its weight."""
        order = problem.orders[row]
        masses = [problem.rows[row][point] for point in order]
        weights = [self.weights.weights[point] for point in order]
        rest = Completions(masses, weights, problem.demands[row], self.budget)
        # What is missing is counted twice: exactly, and on the scale of the tables.
        stack = [(0, problem.demands[row], rest.need, 0, 0)]
        while stack:
            i, missing, need, weight, cover = stack.pop()
            self.budget.spend(4)
            if missing <= 0:
                if weight <= most:
                    yield weight, cover
            elif i < len(order) and weight + rest.tables[i].item(need) <= most:
                stack.append((i + 1, missing, need, weight, cover))
                missing, need = missing - masses[i], max(need - rest.masses[i], 0)
                stack.append((i + 1, missing, need, weight + weights[i], cover | 1 << order[i]))

    def find(self) -> list[int] | None:
        """The covers, or None if there are not so many. Raises OutOfWorkError."""
        everything = (1 << len(self.covers)) - 1
        return self._find(self.count, self.quotas, list(range(self.size)), everything)

    def _find(self, count: int, quotas: Quotas, free: list[int], alive: int) -> list[int] | None:
        if count == 0:
            return []
        self.budget.spend(80 + len(free) * (2 + alive.bit_length() / _COVERS_PER_WORK))
        weights, through = self.weights.weights, self.through
        if (needed := quotas.least_total(count, self.weights.least)) is None:
            return None
        slack = sum(map(weights.__getitem__, free)) - needed
        alive &= (1 << bisect_right(self.excesses, slack)) - 1
        options = [((through[x] & alive).bit_count(), x) for x in free]
        slack -= sum(weights[x] for choices, x in options if not choices)
        options = [option for option in options if option[0]]
        if slack < 0 or not options:
            return None
        free = [x for _, x in options]
        # A point that outweighs the slack must be in a cover. Take the one with the fewest.
        point = min([each for each in options if weights[each[1]] > slack] or options)[1]
        for number in set_bits(through[point] & alive):
            excess, row, cover = self.covers[number]
            if excess > slack:
                break
            narrowed = quotas.with_one_taken(row)
            clashes = 0 if narrowed.high[row] else self.of_row[row]
            for x in set_bits(cover):
                clashes |= through[x]
            left = [x for x in free if not cover >> x & 1]
            if (rest := self._find(count - 1, narrowed, left, alive & ~clashes)) is not None:
                return [*rest, cover]
        if weights[point] > slack:
            return None
        return self._find(count, quotas, [x for x in free if x != point], alive & ~through[point])
