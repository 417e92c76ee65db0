"""A quick first packing, for the exact methods to improve on."""

from bisect import bisect_left
from itertools import filterfalse

from constructions.measures.space import mask_of, set_bits
from constructions.smoothness.packing.problem import UNIT, Covering

_FINISHERS_TRIED = 32
_REMOVED_SINGLY = 8


class _Stock:
    """The free points of one row."""

    def __init__(self, problem: Covering, row: int, free: set[int]) -> None:
        masses, demand, shares = problem.rows[row], problem.demands[row], problem.shares
        self.masses, self.demand, self.shares = masses, demand, shares
        points = [point for point in problem.orders[row] if point in free]
        self.lightest_first = points[::-1]
        # First the points that no other row has a better use for.
        self.queue = sorted(points, key=lambda x: (-masses[x] * UNIT // demand) / shares[x])

    def remove(self, points: list[int]) -> None:
        if len(points) > _REMOVED_SINGLY:
            gone = set(points).__contains__
            self.queue = list(filterfalse(gone, self.queue))
            self.lightest_first = list(filterfalse(gone, self.lightest_first))
            return
        for point in points:
            if self.masses[point]:
                self.queue.remove(point)
                self.lightest_first.remove(point)

    def offer(self) -> tuple[int, int] | None:
        """A cover with its weight: the head of the queue, and a light point that completes it."""
        masses, missing = self.masses, self.demand
        weight = 0
        taken: set[int] = set()
        for point in self.queue:
            if masses[point] >= missing:
                start = bisect_left(self.lightest_first, missing, key=masses.__getitem__)
                for other in self.lightest_first[start : start + _FINISHERS_TRIED]:
                    if self.shares[other] < self.shares[point] and other not in taken:
                        point = other
                return weight + self.shares[point], mask_of([*taken, point])
            missing -= masses[point]
            weight += self.shares[point]
            taken.add(point)
        return None


def greedy_covers(problem: Covering, free: int | None = None) -> list[int]:
    """Disjoint covers inside `free`, taking each time the lightest that some row offers."""
    available = set(range(problem.size) if free is None else set_bits(free))
    stocks = (_Stock(problem, row, available) for row in range(len(problem.rows)))
    offers = {stock: offer for stock in stocks if (offer := stock.offer())}
    covers = []
    while offers:
        cover = min(offers.values())[1]
        covers.append(cover)
        points = list(set_bits(cover))
        for stock, (_, offered) in list(offers.items()):
            stock.remove(points)
            if offered & cover:
                if offer := stock.offer():
                    offers[stock] = offer
                else:
                    del offers[stock]
    return covers
