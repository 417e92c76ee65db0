"""Lemma 18 at N(η) = ∞, where the reduction uses a window of a longer list of sets.

The window is A_i for 2^n ≤ i < 2^n + K_n. A finite list stands for the infinite one.
"""

from collections.abc import Iterable
from fractions import Fraction

from constructions import Event, ThresholdReduction, threshold_reduction
from verify import Domain, integers, note, require
from verify.paper.support.reduction_pairs import Pairs


def numbered(pairs: Pairs) -> Iterable[tuple[int, Event]]:
    """The j and the A_j, counted from 1."""
    return enumerate(pairs.sets, 1)


def blocks(pairs: Pairs) -> Domain[int]:
    """The n ≥ 1 for which the list reaches A_{2^n}."""
    return integers(1, len(pairs).bit_length() - 1)


def window_sizes(pairs: Pairs, n: int) -> Domain[int]:
    """The K_n for which the window lies inside both the block and the list."""
    return integers(1, min(2**n, len(pairs) + 1 - 2**n))


def window_reduction(
    pairs: Pairs, n: int, K: int, ones: Iterable[Event]
) -> tuple[Pairs, ThresholdReduction]:
    """The pairs of the window, and the reduction that always labels 1 on the sets `ones`."""
    start = 2**n - 1
    block, inside = pairs[start : 2 * start + 1], pairs[start : start + K]
    require("μ_i(A_j) ≤ 2^(−n) inside the block", block.spill <= Fraction(1, 2**n))
    note("the window is", inside.sets)
    always_one = note("the points always labelled 1 are", pairs.sets[0].space.event().union(*ones))
    return inside, threshold_reduction(inside.sets, inside.members, always_one)
