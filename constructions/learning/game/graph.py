"""The positions of the online game, one numpy layer per round.

A position is the vector of each function's mistakes so far, less the smallest. An entry is capped
at the number of rounds left, because a function that far behind can no longer change the regret.
Entries are packed side by side into 64-bit words, so that one operation moves many of them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from constructions.errors import TooLargeError

# A unit of work is about one word of one move from one position, and some 5 bytes that are kept.
MAX_WORK = 80_000_000
MAX_LAYER_WORDS = 8_000_000
WORK_PER_LAYER = 2_000


@dataclass(frozen=True)
class Layer:
    """One round. Both arrays are indexed by move, and then by position."""

    successor: NDArray[np.int32]
    # Whether the move is a mistake for every leader, which raises the least loss by 1.
    leaders_err: NDArray[np.bool_]


def game_layers(moves: Sequence[int], count: int, horizon: int, upkeep: int) -> list[Layer]:
    """The rounds of a game among `count` functions. Bit j of a move is a mistake for function j.

    `upkeep` is the work that the caller will spend on each position. Raises TooLargeError as soon
    as the work that is certain to come exceeds the limit.
    """
    packing = _Packing(count, largest=horizon // 2 + 1)
    cost = len(moves) * packing.words + upkeep
    _check_work(horizon * (cost + WORK_PER_LAYER), len(moves) * packing.words, horizon)
    losses = np.stack([packing.pack(move) for move in moves], axis=1)[:, :, None]
    positions = np.zeros((packing.words, 1), dtype=np.int64)
    layers: list[Layer] = []
    work, previous = horizon * WORK_PER_LAYER, 1
    for played in range(horizon):
        size = positions.shape[1]
        work += size * cost
        # Until half time, a position comes back two rounds later: show a point with both labels.
        certain = min(size, previous) * max(0, horizon // 2 - played) * cost
        _check_work(work + certain, size * len(moves) * packing.words, horizon)
        moved = positions[:, None, :] + losses
        leaders_err = packing.lower_to_zero(moved)
        packing.cap(moved, horizon - played - 1)
        positions, successor = _distinct(moved.reshape(packing.words, -1))
        layers.append(Layer(successor.reshape(len(moves), size), leaders_err))
        previous = size
    return layers


def _check_work(work: int, layer_words: int, horizon: int) -> None:
    if work > MAX_WORK or layer_words > MAX_LAYER_WORDS:
        raise TooLargeError(
            f"the exact game over {horizon:,} rounds is too large: the limit is {MAX_WORK:,} "
            f"steps, and {MAX_LAYER_WORDS:,} in one round. Use a shorter horizon or fewer points, "
            "or estimate a learner's regret with simulate"
        )


class _Packing:
    """Fields wide enough for `largest`, each with a spare top bit that comparisons carry into."""

    def __init__(self, count: int, largest: int) -> None:
        self.largest = largest
        self.bits = largest.bit_length()
        self.per_word = 63 // (self.bits + 1)
        self.words = -(-count // self.per_word)
        self.ones = self.pack((1 << count) - 1)[:, None, None]
        self.spare = self.ones << self.bits

    def pack(self, members: int) -> NDArray[np.int64]:
        words = [0] * self.words
        for j, digit in enumerate(reversed(f"{members:b}")):
            word, field = divmod(j, self.per_word)
            words[word] |= int(digit) << field * (self.bits + 1)
        return np.array(words, dtype=np.int64)

    def _above(self, packed: NDArray[np.int64], level: int) -> NDArray[np.int64]:
        """The spare bits of the fields that exceed `level`."""
        carried: NDArray[np.int64] = packed + (self.spare - self.ones * (level + 1))
        carried &= self.spare
        return carried

    def lower_to_zero(self, packed: NDArray[np.int64]) -> Any:
        """Subtract 1 from each vector whose entries are all positive, and say which those are."""
        positive = (self._above(packed, 0) == self.spare).all(axis=0)
        packed -= positive * self.ones
        return positive

    def cap(self, packed: NDArray[np.int64], level: int) -> None:
        """Cap the entries, which exceed `level` by at most 2."""
        for excess in (1, 0):
            if level + excess < self.largest:
                over = self._above(packed, level + excess)
                over >>= self.bits
                packed -= over


def _distinct(packed: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int32]]:
    """The distinct columns, and the index of each column among them."""
    size = packed.shape[1]
    # Each move keeps the sorted positions nearly in order, and a stable sort just merges such runs.
    order = packed[0].argsort(kind="stable") if len(packed) == 1 else np.lexsort(packed)
    ordered = packed.take(order, axis=1)
    is_new = np.ones(size, dtype=bool)
    is_new[1:] = (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)
    index = np.empty(size, dtype=np.int32)
    index[order] = np.cumsum(is_new, dtype=np.int32) - 1
    return ordered.compress(is_new, axis=1), index
