"""Sets of distributions on one space, and their envelope μ_U(A) = sup μ(A)."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import compress, starmap
from typing import Any

from constructions.arguments import as_tuple, expect
from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.logic import exists, maximum
from constructions.exact.strict import ratio
from constructions.measures.distribution import Distribution
from constructions.measures.space import Point, Space, SpaceLike, as_space, same_space


class DistributionClass(ABC):
    """A non-empty set U of distributions, listed or given by a constraint.

    >>> from constructions import SmoothFamily
    >>> U = SmoothFamily(["1/4", "3/4"], "1/2")
    >>> print(isinstance(U, DistributionClass), U.envelope([0]), U.maximizer([0]))
    True 1/2 (1/2, 1/2)
    """

    space: Space

    @abstractmethod
    def envelope(self, event: Iterable[Point]) -> Fraction:
        """μ_U(A): the most mass that a member puts on the event."""

    @abstractmethod
    def maximizer(self, event: Iterable[Point]) -> Distribution:
        """A member that attains the envelope of the event."""

    @abstractmethod
    def __contains__(self, distribution: object) -> bool: ...

    def point_envelopes(self) -> tuple[Fraction, ...]:
        """μ_U({x}) for each point, in point order."""
        return tuple(self.envelope([x]) for x in self.space)


class Family(DistributionClass):
    """Finitely many distributions, in order. Each is a `Distribution`, or its masses.

    >>> U = Family([["1/2", "1/2", 0], [0, "1/4", "3/4"]])
    >>> U.envelope([0, 2])
    Fraction(3, 4)
    """

    def __init__(
        self,
        members: Iterable[Distribution | Iterable[object] | Mapping[Any, object]],
        space: SpaceLike | None = None,
        names: Iterable[str] | None = None,
    ) -> None:
        if space is names is None and type(members) is list and members:
            # Claims make families of ready laws all the time, and those need no reading.
            for member in members:
                if type(member) is not Distribution or member.space is not members[0].space:
                    break
            else:
                self.members: tuple[Distribution, ...] = tuple(members)
                self.space, self.names = members[0].space, None
                return
        given = None if space is None else as_space(space)
        if isinstance(members, Mapping):
            names = map(str, members.keys()) if names is None else names
            members = members.values()
        rows = enumerate(as_tuple(members, "members"), 1)
        self.members = tuple(_member(row, masses, given) for row, masses in rows)
        if not self.members:
            raise InputError("a family needs at least one member")
        self.space = same_space(given or self.members[0], *self.members)
        self.names = None if names is None else as_tuple(names, "names")
        if self.names is not None and len(self.names) != len(self.members):
            raise InputError(f"there are {len(self.names)} names for {len(self.members)} members")

    def envelope(self, event: Iterable[Point]) -> Fraction:
        points = self.space.event(event)
        return maximum(member(points) for member in self.members)

    def maximizer(self, event: Iterable[Point]) -> Distribution:
        points = self.space.event(event)
        return max(self.members, key=lambda member: member(points))

    def point_envelopes(self) -> tuple[Fraction, ...]:
        if not self.is_rational:
            return super().point_envelopes()
        peaks = [(0, 1)] * len(self.space)
        for weights, total in map(Distribution.scaled, self.members):
            for i in compress(range(len(peaks)), weights):
                if weights[i] * peaks[i][1] > peaks[i][0] * total:
                    peaks[i] = weights[i], total
        return tuple(starmap(ratio, peaks))

    @property
    def is_rational(self) -> bool:
        """Whether `scaled` is available."""
        return all(member.is_rational for member in self.members)

    def scaled(self) -> tuple[tuple[tuple[int, ...], ...], int]:
        """The members as rows of integers over one common denominator, and that denominator."""
        scaled = [member.scaled() for member in self.members]
        common = math.lcm(*(denominator for _, denominator in scaled))
        return tuple(tuple(w * (common // d) for w in row) for row, d in scaled), common

    def __contains__(self, distribution: object) -> bool:
        return exists(member == distribution for member in self.members)

    def __iter__(self) -> Iterator[Distribution]:
        return iter(self.members)

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, position: int) -> Distribution:
        return self.members[position]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Family) and self.members == other.members

    def __hash__(self) -> int:
        return hash(self.members)

    def __str__(self) -> str:
        return "{" + ", ".join(map(str, self.members)) + "}"

    def __repr__(self) -> str:
        return f"Family({list(self.members)})"

    def _repr_html_(self) -> str:
        names = self.names or [f"μ{i}" for i in range(1, len(self) + 1)]
        rows = ([name, *member] for name, member in zip(names, self.members, strict=True))
        return html_table(["", *self.space], rows)


def as_family(family: DistributionClass) -> DistributionClass:
    """`family` itself. Raises InputError if it is not one."""
    expect(family, DistributionClass, "a family, such as Family([p])")
    return family


def _member(row: int, masses: Any, space: Space | None) -> Distribution:
    if isinstance(masses, Distribution):
        return masses
    try:
        return Distribution(masses, space)
    except InputError as error:
        raise type(error)(f"member {row}: {error}") from None
