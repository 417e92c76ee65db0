"""A reconstruction of R-Cover, the learner of Blanchard's *Agnostic Smoothed Online Learning*.

It was built from descriptions of the algorithm and not from the original text, so its behaviour
is no evidence against any statement about R-Cover.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from constructions.errors import InputError
from constructions.exact.ranges import check_count
from constructions.exact.strict import ratio
from constructions.learning.classes import HypothesisClass
from constructions.learning.learners import value_table
from constructions.learning.protocol import Learner
from constructions.measures.space import Point

RESOLUTION = 1 << 24


@dataclass(frozen=True, eq=False)
class _Tree:
    """Every node at once. A cell goes by the index of its first member, its anchor."""

    played: int
    # For each function, its anchor under all the points so far; and by layer, under the points
    # before that layer's epoch.
    cells: NDArray[np.intp]
    anchors: NDArray[np.intp]
    # Row p − 1 is layer p's Hedge: the node's loss less its anchor's, the same for each child,
    # and the variance so far with the budget at which it starts afresh.
    anchor_lead: NDArray[np.float64]
    child_lead: NDArray[np.float64]
    variance: NDArray[np.float64]
    budget: NDArray[np.float64]


class ReconstructedRCover(Learner):
    """Hedge over recursive empirical covers, which needs no knowledge of the distributions.

    The T rounds are halved ⌊log₂ T⌋ times into layers of epochs. A node stands for the functions
    that agree on the points before its epoch. In each half of that epoch it runs a fresh Hedge,
    tuned by doubling, over its first function and the nodes one layer down. A node passes up its
    weighted mean and not a random expert's vote. A round takes O(|F| log T) steps.

    The weights are floats, and the prediction is their mean rounded to a multiple of 2⁻²⁴.

    >>> from constructions.learning.classes import thresholds
    >>> learner = ReconstructedRCover(thresholds(4), horizon=64)
    >>> learner([], 1), learner([(1, 0), (2, 1)] * 30, 1) < 0.5
    (Fraction(1, 1), True)
    """

    def __init__(self, functions: HypothesisClass, horizon: int) -> None:
        self.functions = functions
        self.horizon = check_count(horizon, "the horizon", least=1)
        self._values = value_table(functions)
        self._depth = self.horizon.bit_length() - 1
        self._offsets = np.arange(self._depth)[:, None] * len(functions)

    def start(self) -> _Tree:
        anchors = np.zeros((self._depth + 1, len(self.functions)), dtype=np.intp)
        zeros = np.zeros(anchors[1:].shape)
        return _Tree(0, anchors[0], anchors, zeros, zeros, zeros, zeros + 1)

    def predict(self, state: _Tree, point: Point) -> Fraction:
        if state.played >= self.horizon:
            raise InputError(f"this learner was built for {self.horizon} rounds, and no more")
        means = self._means(state, point, *self._weights(state))
        return ratio(round(means[-1, 0] * RESOLUTION), RESOLUTION)

    def update(self, state: _Tree, point: Point, label: int) -> _Tree:
        values = self._values[self.functions.space.index(point)]
        own, child = self._weights(state)
        losses = np.abs(self._means(state, point, own, child) - label)
        parents = state.anchors[1:] + self._offsets
        anchor_gain = losses[1:] - losses[0]
        child_gain = losses[1:].take(parents) - losses[:-1]
        variance = state.variance + own * anchor_gain**2 + _sums(parents, child * child_gain**2)
        restart = variance > state.budget
        budget = np.where(restart, 2 * state.budget, state.budget)

        _, first, cell = np.unique(2 * state.cells + values, return_index=True, return_inverse=True)
        renewed = self._layers_renewed(state.played + 1)
        anchors = state.anchors.copy()
        anchors[:renewed] = first[cell]
        restart[:renewed], budget[:renewed] = True, 1
        return _Tree(
            state.played + 1,
            first[cell],
            anchors,
            np.where(restart, 0, state.anchor_lead + anchor_gain),
            np.where(restart.take(parents), 0, state.child_lead + child_gain),
            np.where(restart, 0, variance),
            budget,
        )

    def _layers_renewed(self, played: int) -> int:
        """How many layers, from the bottom, begin an epoch after this many rounds."""
        start, end = 0, self.horizon
        for layers in range(self._depth, 0, -1):
            middle = (start + end) // 2
            if played == middle:
                return layers
            start, end = (start, middle) if played < middle else (middle, end)
        return 0

    def _weights(self, state: _Tree) -> tuple[Any, Any]:
        """The weight that each node gives its anchor, and that each child gets from its parent."""
        parents = state.anchors[1:] + self._offsets
        is_child = state.anchors[:-1] == np.arange(len(self.functions))
        experts = 1 + _sums(parents, is_child)
        rate = np.minimum(1, np.sqrt(2 * np.log(experts) / (state.budget + 1)))
        own = np.exp(rate * state.anchor_lead)
        child = np.exp(rate.take(parents) * state.child_lead * is_child) * is_child
        total = own + _sums(parents, child)
        return own / total, child / total.take(parents)

    def _means(self, state: _Tree, point: Point, own: Any, child: Any) -> Any:
        """Each node's probability of predicting 1, by layer and anchor."""
        means = np.empty(state.anchors.shape)
        means[0] = self._values[self.functions.space.index(point)]
        means[1:] = own * means[0]
        for below in range(self._depth):
            means[below + 1] += _sums(state.anchors[below + 1], child[below] * means[below])
        return means


def _sums(groups: NDArray[np.intp], terms: NDArray[Any]) -> Any:
    return np.bincount(groups.ravel(), terms.ravel(), groups.size).reshape(groups.shape)
