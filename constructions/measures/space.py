"""Finite spaces with labelled points, and their events."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from typing import Any, Protocol, SupportsIndex, TypeAlias

from constructions.errors import InputError, SpaceMismatchError, TooLargeError

Point: TypeAlias = Any

MAX_POINTS = 10**7
MAX_POINTS_FOR_ALL_EVENTS = 22
# Each step on a mask copies it, so past this many bits a mask is read or written in one pass.
SHORT_MASK = 64


class Space:
    """A non-empty finite set of points, in a fixed order.

    ``Space(3)`` has the points 0, 1, 2. Two spaces are the same when their points and their
    `name` agree, so a name keeps apart two spaces that happen to have equal points.

    >>> list(Space("abc")), Space(3).event([2, 0])
    (['a', 'b', 'c'], {0, 2})
    """

    __slots__ = ("_positions", "name", "points")

    def __init__(self, points: SupportsIndex | Iterable[Hashable], name: str | None = None) -> None:
        labels = points if isinstance(points, Iterable) else _numbered(points)
        self.points: tuple[Point, ...] = tuple(labels)
        self.name = name
        try:
            self._positions = {point: position for position, point in enumerate(self.points)}
        except TypeError:
            raise InputError("a point must be hashable; use a tuple or a frozenset") from None
        if not self.points:
            raise InputError("a space needs at least one point")
        if len(self._positions) < len(self.points):
            twice = next(x for i, x in enumerate(self.points) if self._positions[x] != i)
            raise InputError(f"the point {twice!r} is listed twice")

    def __len__(self) -> int:
        return len(self.points)

    def __iter__(self) -> Iterator[Point]:
        return iter(self.points)

    def __getitem__(self, position: int) -> Point:
        return self.points[position]

    def __contains__(self, point: object) -> bool:
        return point in self._positions

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Space):
            return self is other or (self.points, self.name) == (other.points, other.name)
        # "A is the whole space" is naturally written A == X.
        return isinstance(other, Set) and self.whole == other

    def __hash__(self) -> int:
        return hash((self.points, self.name))

    def __repr__(self) -> str:
        numbered = self.points == tuple(range(len(self)))
        points = len(self) if numbered else list(self.points)
        return f"Space({points!r})" if self.name is None else f"Space({points!r}, {self.name!r})"

    def index(self, point: Point) -> int:
        """The position of a point. Raises SpaceMismatchError if it is not in this space."""
        try:
            return self._positions[point]
        except KeyError:
            raise SpaceMismatchError(f"{point!r} is not a point of {self}") from None
        except TypeError:
            raise InputError(f"{point!r} is not a point; write p(A) for an event's mass") from None

    def _indices(self, points: list[Point]) -> list[int]:
        try:
            return list(map(self._positions.__getitem__, points))
        except (KeyError, TypeError):
            return list(map(self.index, points))

    def mask(self, points: Iterable[Point]) -> int:
        """The set of points as bits: bit i stands for the point at position i."""
        if type(points) is Event:
            if points.space is not self:
                same_space(self, points.space)
            return points.mask
        if isinstance(points, Space):
            same_space(self, points)
        if not isinstance(points, Iterable):
            raise InputError(f"{points!r} is not an event; write p[x] for a point's mass")
        if len(self.points) > SHORT_MASK:
            return mask_of(map(self.index, points))
        bits = 0
        for point in points:
            bits |= 1 << self.index(point)
        return bits

    def event(self, points: Iterable[Point] = ()) -> Event:
        """The event of these points; by default, the empty one."""
        return Event(self, self.mask(points))

    @property
    def whole(self) -> Event:
        """The event of all points."""
        return Event(self, (1 << len(self.points)) - 1)

    def events(self) -> Iterator[Event]:
        """All 2^n events, in order of their masks. Raises TooLargeError past 22 points."""
        return self.whole.subsets()


SpaceLike: TypeAlias = Space | int | Iterable[Hashable]


def _numbered(count: SupportsIndex) -> range:
    try:
        size = operator.index(count)
    except TypeError:
        raise InputError(
            f"a space needs a number of points or their labels, not {count!r}"
        ) from None
    if size > MAX_POINTS:
        raise TooLargeError(f"a space has at most {MAX_POINTS:,} points")
    return range(size)


# The search lists the points of small events millions of times, so those lists are kept.
_SMALL_SET_BITS: list[tuple[int, ...]] = [()]
for _position in range(12):
    _SMALL_SET_BITS += [(*lower, _position) for lower in _SMALL_SET_BITS]


def set_bits(mask: int) -> Sequence[int]:
    """The positions of the bits that are 1, in increasing order."""
    if mask < len(_SMALL_SET_BITS):
        return _SMALL_SET_BITS[mask]
    if mask.bit_count() > SHORT_MASK:
        return [i for i, digit in enumerate(reversed(f"{mask:b}")) if digit == "1"]
    positions = []
    while mask:
        positions.append(mask.bit_length() - 1)
        mask ^= 1 << positions[-1]
    return positions[::-1]


def mask_of(positions: Iterable[int]) -> int:
    """The mask whose bits at these positions are 1."""
    distinct = set(positions)
    if len(distinct) <= SHORT_MASK:
        return sum(1 << position for position in distinct)
    digits = ("01"[position in distinct] for position in range(max(distinct), -1, -1))
    return int("".join(digits), 2)


class OnSpace(Protocol):
    @property
    def space(self) -> Space: ...


def as_space(points: SpaceLike) -> Space:
    """A space, from a space, a number of points, or the points themselves."""
    return points if isinstance(points, Space) else Space(points)


def same_space(first: Space | OnSpace, *others: Space | OnSpace) -> Space:
    """The one space that all the arguments lie on. Raises SpaceMismatchError if there are two."""
    try:
        space = first if isinstance(first, Space) else first.space
        for other in others:
            theirs = other if isinstance(other, Space) else other.space
            if theirs is not space and theirs != space:
                raise SpaceMismatchError(f"two different spaces were mixed: {space} and {theirs}")
    except AttributeError as error:
        raise InputError(
            f"a {type(error.obj).__name__} lies on no space; "
            "make it a Distribution, a Family or an event such as X.event([0])"
        ) from None
    return space


class Event(Set[Point]):
    """A set of points of one space. It iterates in point order; ``~A`` is its complement.

    >>> A = Space(4).event([0, 2])
    >>> ~A, A | [1], A - [0]
    ({1, 3}, {0, 1, 2}, {2})
    """

    __slots__ = ("mask", "space")

    def __init__(self, space: Space, mask: int) -> None:
        self.space = space
        self.mask = mask

    def positions(self) -> Iterator[int]:
        """The positions of its points in the space, in increasing order."""
        return iter(set_bits(self.mask))

    def subsets(self) -> Iterator[Event]:
        """Every event inside this one. Raises TooLargeError past 22 points."""
        if len(self) > MAX_POINTS_FOR_ALL_EVENTS:
            raise TooLargeError(
                f"{len(self)} points have too many events to list; "
                f"the limit is {MAX_POINTS_FOR_ALL_EVENTS} points"
            )
        return self._subsets()

    def _subsets(self) -> Iterator[Event]:
        subset = 0
        while True:
            yield Event(self.space, subset)
            if subset == self.mask:
                return
            subset = (subset - self.mask) & self.mask

    def __iter__(self) -> Iterator[Point]:
        return map(self.space.points.__getitem__, set_bits(self.mask))

    def __len__(self) -> int:
        return self.mask.bit_count()

    def __contains__(self, point: object) -> bool:
        position = self.space._positions.get(point)
        return position is not None and self.mask >> position & 1 == 1

    def __or__(self, other: Iterable[Point]) -> Event:
        return Event(self.space, self.mask | self.space.mask(other))

    def __and__(self, other: Iterable[Point]) -> Event:
        return Event(self.space, self.mask & self.space.mask(other))

    def __xor__(self, other: Iterable[Point]) -> Event:
        return Event(self.space, self.mask ^ self.space.mask(other))

    def __sub__(self, other: Iterable[Point]) -> Event:
        return Event(self.space, self.mask & ~self.space.mask(other))

    def __rsub__(self, other: Iterable[Point]) -> Event:
        return self.space.event(other) - self

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __invert__(self) -> Event:
        return self.space.whole - self

    def __le__(self, other: Set[Any]) -> bool:
        if isinstance(other, Event):
            return not self.mask & ~self.space.mask(other)
        return super().__le__(other)

    def __ge__(self, other: Set[Any]) -> bool:
        return other <= self if isinstance(other, Event) else super().__ge__(other)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Event):
            return self.mask == other.mask and self.space == other.space
        return super().__eq__(other)

    def __hash__(self) -> int:
        # An event equals the frozenset of its points, so it must hash like one.
        return hash(frozenset(self))

    def issubset(self, other: Iterable[Point]) -> bool:
        return not self - other

    def issuperset(self, other: Iterable[Point]) -> bool:
        return not self.space.mask(other) & ~self.mask

    intersection, difference, symmetric_difference = __and__, __sub__, __xor__

    def isdisjoint(self, other: Iterable[Point]) -> bool:
        return not self.mask & self.space.mask(other)

    def union(self, *others: Iterable[Point]) -> Event:
        """This event together with all the others."""
        mask = self.mask
        for other in others:
            mask |= self.space.mask(other)
        return Event(self.space, mask)

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}" if self.mask else "∅"


def are_disjoint(events: Iterable[Event]) -> bool:
    """Whether no point lies in two of the events."""
    seen = 0
    for event in events:
        if seen & event.mask:
            return False
        seen |= event.mask
    return True
