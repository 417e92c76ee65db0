"""Proofs, in integers, that there are not too many disjoint covers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

Number = TypeVar("Number", int, float)


@dataclass(frozen=True)
class Quotas:
    """For each row, the fewest and the most of the covers that may belong to it."""

    low: tuple[int, ...]
    high: tuple[int, ...]

    @classmethod
    def unlimited(cls, rows: int, count: int) -> Quotas:
        return cls((0,) * rows, (count,) * rows)

    def with_range(self, row: int, low: int, high: int) -> Quotas:
        return Quotas(
            (*self.low[:row], low, *self.low[row + 1 :]),
            (*self.high[:row], high, *self.high[row + 1 :]),
        )

    def with_one_taken(self, row: int) -> Quotas:
        """The quotas for the other covers, once the row has one."""
        return self.with_range(row, max(self.low[row] - 1, 0), self.high[row] - 1)

    def least_total(self, count: int, least: Sequence[Number]) -> Number | None:
        """The least that `count` covers weigh, if those of row j weigh `least[j]` or more.

        None if the quotas do not allow that many, or that few.
        """
        left = count - sum(self.low)
        if left < 0 or count > sum(self.high):
            return None
        terms = []
        for weight, low, high in sorted(zip(least, self.low, self.high, strict=True)):
            extra = min(left, high - low)
            terms.append(weight * (low + extra))
            left -= extra
        return sum(terms)


@dataclass(frozen=True)
class Weights:
    """Weights on the points, under which each cover of row j weighs at least `least[j]`."""

    weights: tuple[int, ...]
    least: tuple[int, ...]

    @property
    def bound(self) -> int:
        """No more disjoint covers than this exist."""
        return sum(self.weights) // min(self.least)

    def excludes(self, count: int, quotas: Quotas) -> bool:
        needed = quotas.least_total(count, self.least)
        return needed is None or needed > sum(self.weights)


@dataclass(frozen=True)
class Cases:
    """Either at most `at_most` of the covers belong to `row`, or more do: a proof for each."""

    row: int
    at_most: int
    if_so: Proof
    if_not: Proof


Proof: TypeAlias = Weights | Cases
