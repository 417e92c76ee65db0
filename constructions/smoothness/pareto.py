"""Pareto fronts of events: those that no other event beats with less cost and more value.

Points are added one at a time, and beaten events dropped (Nemhauser and Ullmann's method). A front
has at most one event per cost and per value, so small denominators keep it short.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from constructions.errors import TooLargeError

# Events kept, summed over the points added. One of Python's own integers counts several times.
MAX_FRONT_WORK = 24_000_000
MAX_FRONT_LENGTH = 1 << 20
_BIG_INTEGER_WORK = 6
_PLAIN_POINTS = 8
_THINNED_LENGTH = 1 << 15


@dataclass(frozen=True)
class Front:
    """Increasing costs and values, and the mask of the event at each index."""

    costs: list[int]
    values: list[int]
    mask: Callable[[int], int]


def _small_front(costs: Sequence[int], values: Sequence[int]) -> Front:
    front = [(0, 0, 0)]
    for position, (cost, value) in enumerate(zip(costs, values, strict=True)):
        bit = 1 << position
        merged = sorted(front + [(c + cost, loss - value, mask | bit) for c, loss, mask in front])
        front = merged[:1]
        for entry in merged:
            if entry[1] < front[-1][1]:
                front.append(entry)
    return Front([c for c, _, _ in front], [-loss for _, loss, _ in front], lambda i: front[i][2])


def exact_front(costs: Sequence[int], values: Sequence[int], budget: int | None = None) -> Front:
    """The front of the events that cost at most `budget`. Raises TooLargeError if it is long."""
    if len(costs) <= _PLAIN_POINTS and budget is None:
        return _small_front(costs, values)
    return _front(costs, values, budget, None)


def thinned_front(costs: Sequence[int], values: Sequence[int], optimistic: bool) -> Front:
    """A short front, for sums that fit 63 bits.

    Its entries are real events. If `optimistic` they are not, but every event is matched or beaten
    by one of them.
    """
    return _front(costs, values, None, optimistic)


def _front(
    point_costs: Sequence[int],
    point_values: Sequence[int],
    budget: int | None,
    optimistic: bool | None,
) -> Front:
    import numpy as np

    big = max(sum(point_costs), sum(point_values)) >= 1 << 63
    costs, values = (np.zeros(1, dtype=object if big else np.int64) for _ in range(2))
    history: list[tuple[int, int, Any]] = []
    work = 0
    # Small points first: the front stays short for longer.
    for position in sorted(range(len(point_costs)), key=point_values.__getitem__):
        cost, value = point_costs[position], point_values[position]
        if value == 0 or (budget is not None and cost > budget):
            continue
        before = len(costs)
        fitting = before if budget is None else np.searchsorted(costs, budget - cost, "right")
        costs = np.concatenate((costs, costs[:fitting] + cost))
        values = np.concatenate((values, values[:fitting] + value))
        origins = np.argsort(costs, kind="stable")
        ordered = values[origins]
        origins = origins[np.append(True, ordered[1:] > np.maximum.accumulate(ordered)[:-1])]
        ordered = costs[origins]
        origins = origins[np.append(ordered[:-1] != ordered[1:], True)]
        costs, values = costs[origins], values[origins]
        while optimistic is not None and len(costs) > _THINNED_LENGTH:
            gaps = values[2::2] - values[1:-1:2]
            close = 2 + 2 * np.flatnonzero(gaps <= np.quantile(gaps, 0.5, method="lower"))
            if optimistic:
                values[close - 1] = values[close]
            costs, values, origins = (np.delete(a, close) for a in (costs, values, origins))
        history.append((position, before, origins.astype(np.int32)))
        work += len(costs) * (_BIG_INTEGER_WORK if big else 1)
        if optimistic is None and (work > MAX_FRONT_WORK or len(costs) > MAX_FRONT_LENGTH):
            raise TooLargeError(
                f"too many events on these {len(point_costs)} points would have to be compared "
                f"(the limit is {MAX_FRONT_LENGTH:,} at once, and {MAX_FRONT_WORK:,} in all); use "
                "tolerance_bounds, or round the masses to a common denominator such as 10,000"
            )

    def mask(index: int) -> int:
        bits = 0
        for position, before, origins in reversed(history):
            index = int(origins[index])
            if index >= before:
                index -= before
                bits |= 1 << position
        return bits

    return Front(costs.tolist(), values.tolist(), mask)
