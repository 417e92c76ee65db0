"""Spaces of atoms and divisible cells, whose events take a fraction of each cell.

A cell stands for a copy of [0, 1] on which every distribution has a constant density. So an
ordinary `Distribution` describes a measure here too, and is non-atomic if it lives on the cells.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from constructions.display import html_table
from constructions.errors import InputError, SpaceMismatchError
from constructions.exact.logic import for_all
from constructions.exact.rationals import number
from constructions.exact.strict import ratio
from constructions.measures.distribution import Distribution
from constructions.measures.space import Event, Point, Space, SpaceLike, as_space, same_space


@dataclass(frozen=True, init=False)
class DivisibleSpace:
    """A finite space whose `cells` can be cut, and whose other points are atoms.

    By default every point is a cell.

    >>> X = DivisibleSpace("ab", cells="b")
    >>> X.portion({"a": 1, "b": "1/3"}).mass(Distribution({"a": "1/4", "b": "3/4"}))
    Fraction(1, 2)
    """

    space: Space
    cells: Event

    def __init__(self, points: SpaceLike, cells: Iterable[Point] | None = None) -> None:
        space = as_space(points)
        object.__setattr__(self, "space", space)
        object.__setattr__(self, "cells", space.whole if cells is None else space.event(cells))

    @property
    def atoms(self) -> Event:
        """The points that cannot be cut."""
        return ~self.cells

    @property
    def whole(self) -> Portion:
        """The event that takes all of every atom and cell."""
        return self.event(self.space)

    def event(self, points: Iterable[Point] = ()) -> Portion:
        """The event that takes all of these atoms and cells, and nothing else."""
        taken = self.space.event(points)
        return Portion(self, tuple(Fraction(x in taken) for x in self.space))

    def portion(self, fractions: Iterable[object] | Mapping[Any, object]) -> Portion:
        """The event that takes these fractions, listed in point order or mapped from points.

        Raises InputError unless each lies in [0, 1], and is 0 or 1 on an atom.
        """
        if isinstance(fractions, Mapping):
            self.space.mask(fractions.keys())
            fractions = [fractions.get(x, 0) for x in self.space]
        shares = tuple(number(share, "a fraction of a cell") for share in fractions)
        if len(shares) != len(self.space):
            raise InputError(f"there are {len(shares)} fractions for {len(self.space)} points")
        for x, share in zip(self.space, shares, strict=True):
            if not 0 <= share <= 1:
                raise InputError(f"the fraction of {x!r} must lie in [0, 1], not {share}")
            if x not in self.cells and 0 < share < 1:
                raise InputError(f"{x!r} is an atom, so an event cannot take {share} of it")
        return Portion(self, shares)

    def is_non_atomic(self, measure: Distribution) -> bool:
        """Whether the measure gives no mass to any atom."""
        return measure(self.atoms) == 0

    def __str__(self) -> str:
        return f"atoms {self.atoms}, divisible cells {self.cells}"


@dataclass(frozen=True)
class Portion:
    """An event of a `DivisibleSpace`, which builds it: the first `fractions[i]` of the i-th point.

    ``B <= A`` says that B lies inside A.

    >>> DivisibleSpace(2).portion(["1/2", 1]).mass(Distribution(["1/2", "1/2"]))
    Fraction(3, 4)
    """

    ambient: DivisibleSpace
    fractions: tuple[Fraction, ...]

    @property
    def space(self) -> Space:
        """The atoms and cells, as the points of an ordinary space."""
        return self.ambient.space

    @property
    def atoms(self) -> Event:
        """The atoms that it holds."""
        return self.space.event(x for x in self.ambient.atoms if self[x] == 1)

    def masses(self, measure: Distribution) -> tuple[Fraction, ...]:
        """The mass that it takes from each atom and cell."""
        same_space(self, measure)
        return tuple(mass * share for mass, share in zip(measure, self.fractions, strict=True))

    def mass(self, measure: Distribution) -> Fraction:
        """μ(A)."""
        return sum(self.masses(measure), ratio(0, 1))

    def __getitem__(self, point: Point) -> Fraction:
        return self.fractions[self.space.index(point)]

    def __le__(self, other: Portion) -> bool:
        if self.ambient != other.ambient:
            raise SpaceMismatchError(
                f"two different spaces were mixed: {self.ambient} and {other.ambient}"
            )
        return for_all(self[x] <= other[x] for x in self.space)

    def __str__(self) -> str:
        parts = [
            f"{share} of cell {x!r}" if x in self.ambient.cells else f"atom {x!r}"
            for x, share in zip(self.space, self.fractions, strict=True)
            if share != 0
        ]
        return "{" + ", ".join(parts) + "}" if parts else "∅"

    def _repr_html_(self) -> str:
        kinds = ["cell" if x in self.ambient.cells else "atom" for x in self.space]
        return html_table(["point", *self.space], [["kind", *kinds], ["taken", *self.fractions]])
