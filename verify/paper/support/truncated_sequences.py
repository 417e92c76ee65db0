"""Sequences x in which any rounds may be replaced by the dummy, for the pathwise steps."""

from collections.abc import Sequence, Sized
from typing import TypeAlias

from constructions.learning.classes import HypothesisClass
from constructions.measures.space import Event, Point
from constructions.smoothness.couplings import DUMMY
from verify import Domain, note, sampled_from, sequences

Points: TypeAlias = tuple[Point, ...]
Bits: TypeAlias = tuple[int, ...]

PATHWISE_READING = (
    "The step holds path by path, so it is tested on any points x and any set of rounds in which "
    "x̃ is the dummy. Every function is 0 at the dummy."
)


def points_for(F: HypothesisClass) -> Domain[Points]:
    return sequences(sampled_from(F.space), max_length=5)


def members(F: HypothesisClass) -> Domain[Event]:
    return sampled_from(F.members)


def bits_for(x: Sized) -> Domain[Bits]:
    return sequences(sampled_from([0, 1]), length=len(x))


def truncated(x: Points, dummies: Bits) -> Points:
    """x̃."""
    return note(
        "x̃", tuple(DUMMY if gone else point for point, gone in zip(x, dummies, strict=True))
    )


def disagreements(f: Event, g: Event, points: Sequence[Point]) -> int:
    """Σ_t 1[f(x_t) ≠ g(x_t)]."""
    return sum((point in f) != (point in g) for point in points)


def loss(f: Event, points: Points, labels: Bits) -> int:
    """Σ_t 1[f(x_t) ≠ y_t]."""
    return sum((point in f) != bool(y) for point, y in zip(points, labels, strict=True))
