"""Spaces of unknown size, with the laws, events and functions on them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from constructions.exact.logic import maximum
from verify.symbolic.general.general_paths import GeneralPath, debts, merged
from verify.symbolic.general.positions import Extent, substituted
from verify.symbolic.general.rows import (
    LEFT_OUT,
    GenericPoint,
    OneShot,
    Rows,
    Unlisted,
    all_of,
    choose_truth,
    condition_of,
    owe,
    position_in,
    sum_of,
    truth_of,
    zipped,
)
from verify.symbolic.obligations import Hint
from verify.symbolic.terms import FALSE, TRUE, Term, joined, negated, variable

_ZERO = Fraction(0)


class GeneralSpace(Rows):
    noun = "a space of unknown size"
    attributes = frozenset({"event", "whole", "points"})

    def __init__(self, path: GeneralPath, label: str, is_named: bool) -> None:
        super().__init__(path, Extent(label), lambda position: GenericPoint(path, position))
        path.spaces[label], self.is_named = self, is_named
        self._size = sum_of(self.mapped(lambda _: 1))
        path.hints.append(Hint("name", (self._size.term, variable(f"|{label}|"))))

    def size(self) -> Any:
        return self._size

    @property
    def points(self) -> Rows:
        return self.mapped(lambda point: point)

    @property
    def whole(self) -> GeneralEvent:
        return GeneralEvent(self, lambda _: TRUE)

    def event(self, points: Any = ()) -> GeneralEvent:
        if type(points) in (tuple, list) and not points:
            return GeneralEvent(self, lambda _: FALSE)
        if not isinstance(points, Rows) or points.extent != self.extent:
            self.refuse("names particular points of")
        if type(points) is GeneralEvent:
            return points
        path, rows = self.path, points.opened()
        generic = path.generic(self.extent)

        def is_member() -> Term:
            if (item := rows.item(generic)) is LEFT_OUT:
                return FALSE
            if type(item) is not GenericPoint or item.term is not generic:
                self.refuse("moves the points of")
            return TRUE

        cases = path.explore(is_member)
        owe(path, generic, self.extent, debts(cases, lambda _: []))
        member = merged(cases, lambda case: case.value, choose_truth)
        return GeneralEvent(self, lambda position: substituted(member, {generic: position}))


class GeneralEvent(Rows):
    noun = "an event of a space of unknown size"
    attributes = frozenset(
        {"space", "union", "intersection", "difference", "issubset", "isdisjoint"}
    )

    def __init__(self, space: GeneralSpace, member: Callable[[Term], Term]) -> None:
        def item(position: Term) -> Any:
            return space.item(position) if self._holds(member(position)) else LEFT_OUT

        super().__init__(space.path, space.extent, item, is_filtered=True)
        self.space, self._member = space, member

    def _holds(self, condition: Term) -> bool:
        return bool(truth_of(self.path, condition))

    def contains(self, point: Any) -> Any:
        return truth_of(self.path, self._member(position_in(self.path, self.extent, point)))

    def _is_empty(self) -> Any:
        return truth_of(
            self.path, all_of(self.space, lambda point: negated(self._member(point.term)))
        )

    def __bool__(self) -> bool:
        return not self._is_empty()

    def _joined(self, kind: Any, other: Any) -> GeneralEvent:
        members = self._member, self.space.event(other)._member
        return GeneralEvent(self.space, lambda x: joined(kind, [member(x) for member in members]))

    def __or__(self, other: Any) -> GeneralEvent:
        return self._joined("or", other)

    def __and__(self, other: Any) -> GeneralEvent:
        return self._joined("and", other)

    def __invert__(self) -> GeneralEvent:
        return GeneralEvent(self.space, lambda position: negated(self._member(position)))

    def __sub__(self, other: Any) -> GeneralEvent:
        return self & ~self.space.event(other)

    def __xor__(self, other: Any) -> GeneralEvent:
        event = self.space.event(other)
        return (self - event) | (event - self)

    def _comparable(self, other: Any) -> GeneralEvent:
        return other if type(other) is GeneralEvent else self.refuse("compares something else with")

    def __le__(self, other: Any) -> Any:
        return (self - self._comparable(other))._is_empty()

    def __eq__(self, other: object) -> Any:
        return (self ^ self._comparable(other))._is_empty()

    def isdisjoint(self, other: Any) -> Any:
        return (self & other)._is_empty()

    __hash__ = Unlisted.__hash__
    union, intersection, difference, issubset = __or__, __and__, __sub__, __le__


class GeneralFunction(Rows):
    noun = "a function on a space of unknown size"
    attributes = frozenset({"space", "values"})

    def __init__(self, space: GeneralSpace, value: Callable[[Term], Any]) -> None:
        super().__init__(space.path, space.extent, value)
        self.space = space

    @property
    def values(self) -> Rows:
        return self.mapped(lambda value: value)

    def __call__(self, point: Any) -> Any:
        return self.at(point)


class GeneralLaw(Rows):
    noun = "a distribution on a space of unknown size"
    attributes = frozenset({"space", "masses", "items", "support"})

    def __init__(self, space: GeneralSpace, mass: Callable[[Term], Any], name: str = "") -> None:
        super().__init__(space.path, space.extent, mass)
        self.space, self.name = space, name

    @property
    def masses(self) -> Rows:
        return self.mapped(lambda mass: mass)

    def items(self) -> Rows:
        return OneShot(zipped(self.path, [self.space, self]))

    @property
    def support(self) -> GeneralEvent:
        return GeneralEvent(self.space, lambda x: condition_of(self.path, self.item(x) > 0))

    def __call__(self, event: Any) -> Any:
        return sum_of(self.space.event(event).mapped(self.at), _ZERO)

    def __eq__(self, other: object) -> Any:
        pairs = masses_of(self, other)
        return truth_of(self.path, all_of(pairs, lambda m: condition_of(self.path, m[0] == m[1])))

    __hash__ = Unlisted.__hash__


class GeneralFamily(Unlisted):
    """A known number of laws."""

    noun = "a family on a space of unknown size"
    attributes = frozenset({"space", "members", "envelope"})

    def __init__(self, members: Sequence[GeneralLaw]) -> None:
        super().__init__(members[0].path)
        self._members, self.space = tuple(members), members[0].space
        masses_of(*members)
        self._events: dict[int, GeneralEvent] | None = {}

    @property
    def members(self) -> tuple[GeneralLaw, ...]:
        self._events = None
        return self._members

    @property
    def envelopes_read(self) -> int | None:
        """On how many events the envelope was read, or None if more of the family was."""
        return None if self._events is None else len(self._events)

    def envelope(self, event: Any) -> Any:
        points = self.space.event(event)
        if self.path.cases or self._events is None:
            self._events = None
        else:
            self._events[id(points)] = points
        return maximum(member(points) for member in self._members)

    def __iter__(self) -> Iterator[GeneralLaw]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, position: int) -> GeneralLaw:
        return self.members[position]


def mixture_of(laws: Sequence[GeneralLaw], weights: Sequence[Any]) -> GeneralLaw:
    masses = masses_of(*laws)

    def mass(position: Term) -> Any:
        return sum(w * m for w, m in zip(weights, masses.item(position), strict=True))

    return GeneralLaw(laws[0].space, mass)


def masses_of(*laws: Any) -> Rows:
    if not all(type(law) is GeneralLaw for law in laws):
        raise TypeError("expected distributions on one space")
    return zipped(laws[0].path, laws)
