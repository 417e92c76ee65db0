"""Lemma 18 at N(η) = ∞, where the reduction uses a window of a longer list of sets.

The window is A_i for 2^n ≤ i < 2^n + K_n. A finite list stands for the infinite one.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import TypeAlias

from constructions.measures.space import Event
from constructions.privacy.reduction import ThresholdReduction, threshold_reduction
from verify import Domain, integers, note, require
from verify.paper.support.reduction_pairs import Pairs

Side: TypeAlias = Callable[[Pairs, slice], tuple[Event, ...]]


def earlier_sets(pairs: Pairs, window: slice) -> tuple[Event, ...]:
    return pairs.sets[: window.start]


def later_sets(pairs: Pairs, window: slice) -> tuple[Event, ...]:
    return pairs.sets[window.stop :]


def no_sets(pairs: Pairs, window: slice) -> tuple[Event, ...]:
    return ()


def blocks(pairs: Pairs) -> Domain[int]:
    """The n ≥ 1 for which the list reaches A_{2^n}."""
    return integers(1, len(pairs).bit_length() - 1)


def window_sizes(pairs: Pairs, n: int) -> Domain[int]:
    """The K_n for which the window lies inside both the block and the list."""
    return integers(1, min(2**n, len(pairs) + 1 - 2**n))


def window_reduction(pairs: Pairs, n: int, K: int, ones: Side) -> tuple[Pairs, ThresholdReduction]:
    """The pairs of the window, and the reduction that always labels 1 on the sets `ones`."""
    start = 2**n - 1
    block, window = pairs[start : 2 * start + 1], slice(start, start + K)
    require("μ_i(A_j) ≤ 2^(−n) inside the block", block.spill <= Fraction(1, 2**n))
    inside = pairs[window]
    note("the window is", inside.sets)
    always_one = pairs.sets[0].space.event().union(*ones(pairs, window))
    note("the points always labelled 1 are", always_one)
    return inside, threshold_reduction(inside.sets, inside.members, always_one)
