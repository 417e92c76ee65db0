"""What is known of the optimum so far, and the evidence for it."""

from collections.abc import Callable

from constructions.smoothness.packing.problem import UNIT, Covering
from constructions.smoothness.packing.proofs import Cases, Proof, Weights


class PackingBounds:
    """Covers from below. From above: weights, then a proof by cases, then an exhaustive search."""

    def __init__(self, problem: Covering) -> None:
        self.problem = problem
        self.report: Callable[[int, int], object] | None = None
        rows, size = len(problem.rows), problem.size
        self.weights = Weights(tuple(problem.shares), (UNIT,) * rows)
        if size // problem.fewest_points < self.weights.bound:
            self.weights = Weights((1,) * size, (problem.fewest_points,) * rows)
        self.cases: Cases | None = None
        self.covers: list[int] = []
        # `proved` rests on the weights or the cases; `upper` may rest on a search as well.
        self.proved = self.upper = self.weights.bound

    @property
    def lower(self) -> int:
        return len(self.covers)

    @property
    def closed(self) -> bool:
        return len(self.covers) == self.upper

    def offer(self, covers: list[int]) -> None:
        """Keep these disjoint covers if they are the most so far."""
        if len(covers) > self.lower:
            self.covers = covers
            self._changed()

    def exclude(self, count: int, proof: Proof) -> None:
        """Record a proof that there are fewer than `count` covers."""
        if isinstance(proof, Weights):
            self.weights = proof
            count = proof.bound + 1
        if count <= self.proved:
            self.cases = proof if isinstance(proof, Cases) else None
            self.proved = count - 1
        self.settle(count, None)

    def settle(self, count: int, covers: list[int] | None) -> None:
        """Record the end of an exhaustive search for `count` covers."""
        if covers is not None:
            self.offer(covers)
        elif count <= self.upper:
            self.upper = count - 1
            self._changed()

    def _changed(self) -> None:
        if self.report is not None:
            self.report(self.lower, self.upper)
