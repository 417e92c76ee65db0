"""Growing the scope of a proof, one size at a time, for as long as the budget lasts."""

import copy
from collections.abc import Iterator, Set
from dataclasses import dataclass
from itertools import product

from verify.claims.domains.scope import SpaceName
from verify.evaluation.instances import Inputs
from verify.proofs.z3.execution import Execution
from verify.symbolic.coverage import Coverage
from verify.symbolic.obstacles import Exhausted, WorkBudget

LEAST_POINTS = 2
LEAST_LENGTH = 2
LONGEST_WITHOUT_SPACE = 64

# Lengths grow only once a space has this many points, or can have no more.
_POINTS_BEFORE_LENGTH = 3
_LEAST_GROWTH = 2
_EARLY_GROWTH = 4
_GROWTH_WITH_LENGTH = 4


@dataclass(frozen=True)
class FinishedScope:
    """Every size up to `points`, with every count up to `length`, is finished."""

    points: int
    length: int
    coverage: Coverage
    costs: tuple[int, ...] = ()
    """What each number of points took, at this length."""


class ScopeGrowth:
    """One way to run a claim: with these scalars listed, and all else unknown."""

    def __init__(
        self, execution: Execution, inputs: Inputs, budget: WorkBudget, listed: Set[str], most: int
    ) -> None:
        self._execution, self._inputs, self._budget = execution, inputs, budget
        self._listed = listed
        self._least = inputs.points[0]
        self._most = most if inputs.free else self._least
        self._longest = max(most, LEAST_LENGTH)
        self._reach = FinishedScope(self._least - 1, LEAST_LENGTH, Coverage.of(inputs))
        self.obstacle: Exhausted | None = None

    def run(self) -> FinishedScope | None:
        """The largest scope finished, unless that is too small to say anything.

        Raises Counterexample, and any obstacle other than `Exhausted`.
        """
        try:
            while self._reach.points < min(self._most, max(self._least, LEAST_POINTS)):
                self._reach = self._wider(self._reach)
        except Exhausted as obstacle:
            self.obstacle = obstacle
            return None
        try:
            while (larger := self._next(self._reach)) is not None:
                self._reach = larger
        except Exhausted as obstacle:
            self.obstacle = obstacle
        return self._reach

    def _next(self, reach: FinishedScope) -> FinishedScope | None:
        has_space = reach.coverage.has_space
        wider = reach.points < self._most
        longer = reach.coverage.is_cut and reach.length < (
            self._longest if has_space else LONGEST_WITHOUT_SPACE
        )
        if not (wider or longer):
            return None
        # A step that cannot be finished is wasted, so one that plainly will not fit is left out.
        left, last = self._budget.left, reach.costs[-1]
        rate = max(
            _LEAST_GROWTH, last // reach.costs[-2] if len(reach.costs) > 2 else _EARLY_GROWTH
        )
        wider &= last * rate <= left
        longer &= sum(reach.costs) * _GROWTH_WITH_LENGTH <= left
        is_due = reach.points >= _POINTS_BEFORE_LENGTH and reach.length < reach.points
        if longer and (is_due or not wider):
            return self._longer(reach, reach.length + 1 if has_space else 2 * reach.length)
        if wider:
            return self._wider(reach)
        raise Exhausted("a larger scope would not fit in the solver's budget")

    def _wider(self, reach: FinishedScope) -> FinishedScope:
        points, coverage, before = (
            reach.points + 1,
            copy.deepcopy(reach.coverage),
            self._budget.spent,
        )
        for sizes in self._sizes(points):
            self._execution.cover(sizes, reach.length, self._listed, coverage)
        return FinishedScope(
            points, reach.length, coverage, (*reach.costs, self._budget.spent - before)
        )

    def _longer(self, reach: FinishedScope, length: int) -> FinishedScope:
        longer = FinishedScope(self._least - 1, length, Coverage.of(self._inputs))
        while longer.points < reach.points:
            longer = self._wider(longer)
        return longer

    def _sizes(self, points: int) -> Iterator[dict[SpaceName, int]]:
        """The sizes of the free spaces whose largest is `points`."""
        names = self._inputs.free
        for sizes in product(range(self._least, points + 1), repeat=len(names)):
            if max(sizes, default=points) == points:
                yield dict(zip(names, sizes, strict=True))
