"""Splitting the points that one row was given into that row's covers."""

from collections.abc import Iterator, Sequence

from constructions.measures.space import set_bits
from constructions.smoothness.packing.problem import Budget

_LARGEST_DEMAND = 1 << 15
_BITS_PER_WORK = 4000


class Splitter:
    """One row with its demand. A large demand is scaled down, and the masses are rounded down.

    What it finds are then still covers, but it may miss some: `is_exact` says whether it cannot.
    """

    def __init__(self, row: Sequence[int], demand: int) -> None:
        self.demand = min(demand, _LARGEST_DEMAND)
        self.is_exact = self.demand == demand
        self.masses = [min(mass, demand) * self.demand // demand for mass in row]
        self._impossible: set[tuple[int, int]] = set()

    def split(self, free: int, count: int, budget: Budget) -> list[int] | None:
        """`count` disjoint covers inside `free`, if there are so many. Raises OutOfWorkError."""
        if (free, count) in self._impossible:
            return None
        points = sorted(set_bits(free), key=self.masses.__getitem__, reverse=True)
        budget.spend(10 + len(points) * (3 + self.demand / _BITS_PER_WORK))
        slack = sum(map(self.masses.__getitem__, points)) - count * self.demand
        if slack < 0:
            return None
        if count <= 1:
            return [free] * count
        # The heaviest point is in some cover, since it could stand in for any other.
        for cover in self._covers_through_first(points, slack, slack // count, budget):
            if (rest := self.split(free ^ cover, count - 1, budget)) is not None:
                return [*rest, cover]
        self._impossible.add((free, count))
        return None

    def _covers_through_first(
        self, points: list[int], slack: int, fair_waste: int, budget: Budget
    ) -> Iterator[int]:
        """Minimal covers that waste at most `slack`: first those that waste only their share."""
        masses = [self.masses[point] for point in points]
        slack, fair_waste = min(slack, masses[0]), min(fair_waste, masses[0])
        # Bit s of sums[i] says whether some of the points from i onwards have mass s.
        sums, useful = [1], (2 << self.demand + slack) - 1
        for mass in reversed(masses):
            sums.append((sums[-1] | sums[-1] << mass) & useful)
        sums.reverse()
        for least, most in ((0, fair_waste), (fair_waste + 1, slack)):
            window = (1 << most + 1) - (1 << least)
            stack = [(1, self.demand - masses[0], 1 << points[0])]
            while stack and window:
                i, missing, cover = stack.pop()
                budget.spend(3)
                if missing <= 0:
                    if least <= -missing <= most:
                        yield cover
                elif sums[i] >> missing & window:
                    other = i + 1
                    while other < len(masses) and masses[other] == masses[i]:
                        other += 1
                    stack.append((other, missing, cover))
                    stack.append((i + 1, missing - masses[i], cover | 1 << points[i]))
