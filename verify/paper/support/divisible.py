"""Domains for the claims on spaces with divisible cells."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

from constructions import DivisibleSpace, InputError, Portion, Space
from verify import Domain, DomainOnSpace, Merge, Scope, Size, Source, Symbols, rationals, sequences

_SHARES = sequences(rationals(0, 1))


def _atoms_first(space: Space, atoms: int) -> DivisibleSpace:
    return DivisibleSpace(space, space.points[atoms:])


class DivisibleSpaces(DomainOnSpace[DivisibleSpace]):
    """The claim's space, with its first points as atoms and the others as cells."""

    def draw(self, source: Source) -> DivisibleSpace:
        space = self.space(source)
        return _atoms_first(space, source.integer(0, len(space)))

    def to_json(self, value: DivisibleSpace) -> Any:
        return ["cell" if x in value.cells else "atom" for x in value.space]

    def from_json(self, data: Any, scope: Scope) -> DivisibleSpace:
        for option in self.enumerate(scope):
            if self.to_json(option) == data:
                return option
        raise InputError(f'each point is an "atom" or a "cell", atoms first, not {data!r:.60}')

    def enumerate(self, scope: Scope) -> list[DivisibleSpace]:
        space = self.space(scope)
        return [_atoms_first(space, atoms) for atoms in range(len(space), -1, -1)]

    def extent(self, scope: Scope) -> str:
        return ""

    def simpler(self, value: DivisibleSpace) -> Iterator[DivisibleSpace]:
        more = range(len(value.space), len(value.atoms), -1)
        return (_atoms_first(value.space, atoms) for atoms in more)

    def merged(self, value: DivisibleSpace, merge: Merge) -> DivisibleSpace:
        cells = merge.event(value.cells)
        return DivisibleSpace(cells.space, cells)

    def size(self, value: DivisibleSpace) -> Size:
        return Size(detail=len(value.cells))

    def symbolic(self, symbols: Symbols) -> DivisibleSpace:
        symbols.covers("each point an atom or a divisible cell")
        return symbols.choice(self.enumerate(symbols))


class Portions(Domain[Portion]):
    """The events of a divisible space, which may cut its cells."""

    def __init__(self, ambient: DivisibleSpace) -> None:
        self._ambient = ambient

    def _share(self, position: int, source: Source) -> Fraction:
        if self._ambient.space[position] in self._ambient.cells and source.chance(1, 2):
            return source.rational(Fraction(0), Fraction(1))
        return Fraction(source.chance(3, 4))

    def _with(self, value: Portion, position: int, share: Fraction) -> Portion:
        before, after = value.fractions[:position], value.fractions[position + 1 :]
        return Portion(self._ambient, (*before, share, *after))

    def draw(self, source: Source) -> Portion:
        shares = (self._share(i, source) for i in range(len(self._ambient.space)))
        return Portion(self._ambient, tuple(shares))

    def to_json(self, value: Portion) -> Any:
        return _SHARES.to_json(value.fractions)

    def from_json(self, data: Any, scope: Scope) -> Portion:
        return self._ambient.portion(_SHARES.from_json(data, scope))

    def enumerate(self, scope: Scope) -> Iterator[Portion]:
        cuts, whole = list(rationals(0, 1).enumerate(scope) or ()), [Fraction(0), Fraction(1)]
        options = (cuts if x in self._ambient.cells else whole for x in self._ambient.space)
        return (Portion(self._ambient, shares) for shares in product(*options))

    def simpler(self, value: Portion) -> Iterator[Portion]:
        for position, halves in product(range(len(value.fractions)), (0, 2, 1)):
            yield self._with(value, position, Fraction(halves, 2))

    def merged(self, value: Portion, merge: Merge) -> Portion:
        ambient = DivisibleSpaces().merged(value.ambient, merge)
        return Portion(ambient, tuple(merge.without_lost(value.fractions)))

    def nearby(self, value: Portion, source: Source) -> Portion:
        position = source.integer(0, len(value.fractions) - 1)
        return self._with(value, position, self._share(position, source))

    def symbolic(self, symbols: Symbols) -> Portion:
        shares = (
            rationals(0, 1).symbolic(symbols)
            if x in self._ambient.cells
            else symbols.choice([Fraction(0), Fraction(1)])
            for x in self._ambient.space
        )
        return Portion(self._ambient, tuple(shares))
