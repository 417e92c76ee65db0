"""The ways to share points out among the rows, so that each row gets the mass that it needs."""

from collections.abc import Iterator, Sequence

import numpy as np

from constructions.smoothness.packing.knapsack import Completions
from constructions.smoothness.packing.problem import Budget

_STATES_PER_WORK = 8


class Sharing:
    """Hands out the points in order, and follows many partial sharings at once.

    `masses[x]` has the mass of point x in each row that may take it. Under any `weights`, the rows
    can get what they still need only if the lightest sets that would give it, each found on its
    own, weigh no more than the points that are left.
    """

    def __init__(
        self,
        masses: Sequence[dict[int, int]],
        needs: Sequence[int],
        weights: Sequence[int],
        budget: Budget,
    ) -> None:
        self.rows = [
            Completions([point.get(row, 0) for point in masses], weights, need, budget)
            for row, need in enumerate(needs)
        ]
        self.masses = [
            {row: self.rows[row].masses[place] for row in point}
            for place, point in enumerate(masses)
        ]
        self.weights = weights
        self.is_complete = True
        """Whether `sharings` has left none out."""

    def sharings(self, width: int, budget: Budget) -> Iterator[list[int]]:
        """For each point, its row. Only the `width` with the most weight to spare are followed."""
        needs, left = np.array([[row.need] for row in self.rows]), sum(self.weights)
        steps = []
        for place, masses in enumerate(self.masses, 1):
            count = needs.shape[1]
            budget.spend((len(needs) + 3 * len(masses)) * (25 + count / _STATES_PER_WORK))
            left -= self.weights[place - 1]
            tables = [row.tables[place] for row in self.rows]
            costs = np.array(list(map(np.take, tables, needs)), dtype=np.int64)
            lessened = [np.maximum(needs[row] - mass, 0) for row, mass in masses.items()]
            savings = [
                costs[row] - tables[row][need] for row, need in zip(masses, lessened, strict=True)
            ]
            spare = (left - costs.sum(axis=0) + savings).ravel()
            kept = np.flatnonzero(spare >= 0)
            if not len(kept):
                return
            if len(kept) > width:
                self.is_complete = False
                kept = kept[np.argsort(-spare[kept], kind="stable")[:width]]
            takers, parents = np.array(list(masses))[kept // count], kept % count
            needs = needs[:, parents]
            needs[takers, np.arange(len(kept))] = np.concatenate(lessened)[kept]
            steps.append((takers, parents))
        states = np.flatnonzero(~needs.any(axis=0))
        history = np.empty((len(states), len(steps)), dtype=np.int32)
        for place, (takers, parents) in reversed(list(enumerate(steps))):
            history[:, place], states = takers[states], parents[states]
        for sharing in history:
            yield sharing.tolist()
