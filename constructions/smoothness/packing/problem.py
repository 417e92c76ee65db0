"""The problem: as many disjoint sets of points as possible, each meeting some row's demand."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from constructions.measures.space import set_bits

# Weights on the points are integers, on a scale where a set that just meets a demand weighs this.
UNIT = 1 << 16


class OutOfWorkError(Exception):
    """A search used up its budget. It never leaves this package."""


class Budget:
    """Counts work, not seconds, so that every machine gets the same answer."""

    def __init__(self, work: float) -> None:
        self.left = work

    def spend(self, work: float) -> None:
        self.left -= work
        if self.left < 0:
            raise OutOfWorkError

    @contextmanager
    def share(self, work: float) -> Iterator["Budget"]:
        """A smaller budget, whose spending counts against this one too."""
        granted = min(work, self.left)
        share = Budget(granted)
        try:
            yield share
        finally:
            self.left -= granted - share.left


@dataclass(frozen=True)
class Covering:
    """A set of points, as a mask, is a cover if its sum in some row meets that row's demand."""

    rows: Sequence[Sequence[int]]
    demands: Sequence[int]

    @property
    def size(self) -> int:
        return len(self.rows[0])

    def row_of(self, cover: int) -> int:
        """The first row whose demand the cover meets."""
        points = list(set_bits(cover))
        sums = (sum(map(row.__getitem__, points)) for row in self.rows)
        return next(j for j, total in enumerate(sums) if total >= self.demands[j])

    @cached_property
    def orders(self) -> list[list[int]]:
        """For each row, the points of positive mass, heaviest first."""
        return [
            sorted(filter(row.__getitem__, range(len(row))), key=row.__getitem__, reverse=True)
            for row in self.rows
        ]

    @cached_property
    def shares(self) -> list[int]:
        """The largest share of a demand that each point meets: a cover weighs at least UNIT."""
        scaled = [
            [-(-mass * UNIT // demand) for mass in row]
            for row, demand in zip(self.rows, self.demands, strict=True)
        ]
        return [min(max(column), UNIT) for column in zip(*scaled, strict=True)]

    @cached_property
    def fewest_points(self) -> int:
        """The size of the smallest cover, or one more than all the points if there is none."""
        fewest = self.size + 1
        for row, demand, order in zip(self.rows, self.demands, self.orders, strict=True):
            for count, point in enumerate(order[: fewest - 1], 1):
                demand -= row[point]
                if demand <= 0:
                    fewest = count
                    break
        return fewest

    def restricted(self, rows: Sequence[int], points: Sequence[int]) -> "Covering":
        """The problem on these rows and points alone, numbered in the order given."""
        masses = [[self.rows[row][point] for point in points] for row in rows]
        return Covering(masses, [self.demands[row] for row in rows])


def lifted(mask: int, points: Sequence[int]) -> int:
    """A set of a restricted problem, in the numbering of the whole one."""
    return sum(1 << points[i] for i in set_bits(mask))
