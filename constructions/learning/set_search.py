"""Set cover and independent sets, by branch and bound on sets written as bits."""

import operator
from functools import reduce

from constructions.errors import TooLargeError
from constructions.measures.space import set_bits

MAX_STEPS = 10_000_000


def greedy_set_cover(sets: list[int]) -> list[int]:
    """The indices of sets with the same union as all, each the one that adds the most."""
    chosen, left = [], reduce(operator.or_, sets)
    while left:
        gains = [(members & left).bit_count() for members in sets]
        chosen.append(gains.index(max(gains)))
        left &= ~sets[chosen[-1]]
    return chosen


def smallest_set_cover(sets: list[int]) -> list[int]:
    """The indices of the fewest sets with the same union as all.

    >>> sorted(smallest_set_cover([0b011110, 0b000111, 0b111000]))
    [1, 2]
    """
    everything = reduce(operator.or_, sets)
    holders = {
        element: [j for j, members in enumerate(sets) if members >> element & 1]
        for element in set_bits(everything)
    }
    rarest_first = sorted(holders, key=lambda element: len(holders[element]))
    reach = {e: reduce(operator.or_, (sets[j] for j in holders[e])) for e in holders}
    best = greedy_set_cover(sets)
    fewest_used: dict[int, int] = {}
    stack: list[tuple[int, list[int]]] = [(everything, [])]
    steps = 0
    while stack:
        left, chosen = stack.pop()
        if not left:
            best = min(best, chosen, key=len)
            continue
        if fewest_used.get(left, len(best)) <= len(chosen):
            continue
        fewest_used[left] = len(chosen)
        steps = _counted(steps + len(holders), "greedy_uniform_cover")
        # Elements of which no two share a set need one set each.
        apart, free = [], left
        for element in rarest_first:
            if free >> element & 1:
                apart.append(element)
                free &= ~reach[element]
        by_size = -(-left.bit_count() // max((members & left).bit_count() for members in sets))
        if len(chosen) + max(len(apart), by_size) < len(best):
            options = sorted(holders[apart[0]], key=lambda j: (sets[j] & left).bit_count())
            stack += [(left & ~sets[j], [*chosen, j]) for j in options]
            steps += 10 * len(options)
    return best


def largest_independent_set(neighbours: list[int]) -> list[int]:
    """The most vertices with no edge among them. Each vertex is among its own neighbours.

    >>> sorted(largest_independent_set([0b111, 0b011, 0b101]))
    [1, 2]
    """
    best: list[int] = []
    stack: list[tuple[int, list[int]]] = [((1 << len(neighbours)) - 1, [])]
    steps = 0
    while stack:
        free, chosen = stack.pop()
        if not free:
            best = max(best, chosen, key=len)
            continue
        steps = _counted(steps + 3 * free.bit_count(), "greedy_packing")
        if len(chosen) + _clique_count(free, neighbours) > len(best):
            # A largest set holds a neighbour of any given vertex; take one that has few.
            around = min((neighbours[v] & free for v in set_bits(free)), key=int.bit_count)
            options = sorted(set_bits(around), key=lambda v: (neighbours[v] & free).bit_count())
            branches = []
            for v in options:
                branches.append((free & ~neighbours[v], [*chosen, v]))
                free &= ~(1 << v)
            stack += reversed(branches)
    return best


def _clique_count(vertices: int, neighbours: list[int]) -> int:
    """The size of a greedy partition into cliques, which no independent set exceeds."""
    count = 0
    while vertices:
        count += 1
        joinable = vertices
        while joinable:
            lowest = joinable & -joinable
            vertices ^= lowest
            joinable &= neighbours[lowest.bit_length() - 1] & ~lowest
    return count


def _counted(steps: int, cheaper: str) -> int:
    if steps > MAX_STEPS:
        raise TooLargeError(
            f"the exact search needs more than {MAX_STEPS:,} steps, the limit; use {cheaper}"
        )
    return steps
