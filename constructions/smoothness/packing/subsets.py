"""The exact optimum by dynamic programming over all subsets of at most 20 points."""

from collections.abc import Iterator, Sequence
from itertools import chain, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from constructions.measures.event_tables import integer_dtype, subset_sums
from constructions.measures.space import set_bits
from constructions.smoothness.packing.problem import Covering

# At 8 bytes each. The tables of further rows are built again whenever they are needed.
_TABLE_ENTRIES_KEPT = 48 << 20


def most_covers(problem: Covering, at_most: int) -> list[int]:
    """As many disjoint covers as there are, up to `at_most`.

    Layer k marks the sets that hold k covers. A set S holds one more if, in some row, its lightest
    subset in layer k leaves the demand over. That minimum is taken for all S at once.
    """
    rows = list(zip(problem.rows, problem.demands, strict=True))
    kept = [_tables(*row) for row in rows[: _TABLE_ENTRIES_KEPT >> problem.size]]

    def tables() -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
        return chain(kept, starmap(_tables, rows[len(kept) :]))

    layers = [np.ones(1 << problem.size, dtype=bool)]
    while len(layers) <= at_most:
        layer = np.zeros_like(layers[0])
        for sums, allowed in tables():
            lightest = np.where(layers[-1], sums, sums[-1])
            layer |= _minimum_over_subsets(lightest, problem.size) <= allowed
        if not layer[-1]:
            break
        layers.append(layer)
    covers = []
    free = (1 << problem.size) - 1
    for layer in reversed(layers[:-1]):
        inside = subset_sums([1 << point for point in set_bits(free)], np.int32)
        inside = inside[layer[inside]]
        for sums, allowed in tables():
            rest = int(inside[np.argmin(sums[inside])])
            if sums[rest] <= allowed[free]:
                break
        covers.append(free ^ rest)
        free = rest
    return covers


def _tables(row: Sequence[int], demand: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """Each set's sum, and the largest sum of a subset that leaves the demand over."""
    sums = subset_sums(row, integer_dtype(max(sum(row), demand)))
    if sums.dtype.itemsize <= 4:
        return sums, sums - demand
    # Ranks compare as the sums do, and are narrow however large the denominators.
    order = np.zeros(1, dtype=np.int32)
    for point in range(len(row)):
        order = np.concatenate((order, order + (1 << point)))
        order = order[np.argsort(sums[order], kind="stable")]
    ordered = sums[order]
    ranks, allowed = np.empty_like(order), np.empty_like(order)
    ranks[order] = np.arange(len(order))
    allowed[order] = np.searchsorted(ordered, ordered - demand, "right") - 1
    return ranks, allowed


def _minimum_over_subsets(values: NDArray[Any], size: int) -> NDArray[Any]:
    # numpy is slow on short runs, so each half of the bits is handled while it is the high half.
    for high in (size // 2, size - size // 2):
        for bit in range(size - high, size):
            halves = values.reshape(-1, 2, 1 << bit)
            np.minimum(halves[:, 1], halves[:, 0], out=halves[:, 1])
        values = values.reshape(1 << high, -1).T.ravel()
    return values
