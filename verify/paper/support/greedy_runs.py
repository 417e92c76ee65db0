"""What the constructions of Lemmas 1, 2 and 9 share."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any

from constructions import Event, Family
from verify import note, pick

_MAX_SCANNED_POINTS = 6


def is_small(U: Family) -> bool:
    """Whether every instance can afford to go through all events."""
    return len(U.space) <= _MAX_SCANNED_POINTS


def free_picks(U: Family) -> Callable[..., Any] | None:
    """The search plays the picks on a small space, and the construction's default on others."""
    return pick if is_small(U) else None


def are_disjoint(sets: Iterable[Event]) -> bool:
    return all(A.isdisjoint(B) for A, B in combinations(sets, 2))


def without_later(A: Sequence[Event]) -> tuple[Event, ...]:
    """B_i = A_i ∖ ∪_{j>i} A_j."""
    return note(
        "B_1, B_2, …", tuple(A_i - A_i.space.event().union(*A[i:]) for i, A_i in enumerate(A, 1))
    )
