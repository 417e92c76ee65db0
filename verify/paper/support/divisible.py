"""Domains for the claims on spaces with divisible cells."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product

from constructions.errors import InputError
from constructions.measures.distribution import Distribution
from constructions.measures.divisible import DivisibleSpace, Portion
from constructions.measures.space import Event, Space
from verify import Domain, DomainOnSpace, Merge, Scope, Size, Source, Symbols, rationals
from verify.claims.domains.measures import Distributions, Events
from verify.claims.domains.scalars import Rationals, rational_from_json
from verify.claims.domains.scope import DIVISIBLE_CELLS
from verify.claims.values import Json, abridged, json_list, plain


def _atoms_first(space: Space, atoms: int) -> DivisibleSpace:
    return DivisibleSpace(space, space.points[atoms:])


class DivisibleSpaces(DomainOnSpace[DivisibleSpace]):
    """The claim's space, with its first points as atoms and the others as cells."""

    def draw(self, source: Source) -> DivisibleSpace:
        space = self.space(source)
        return _atoms_first(space, source.integer(0, len(space)))

    def to_json(self, value: DivisibleSpace) -> Json:
        return ["cell" if x in value.cells else "atom" for x in value.space]

    def from_json(self, data: Json, scope: Scope) -> DivisibleSpace:
        for option in self.enumerate(scope):
            if self.to_json(option) == data:
                return option
        raise InputError(f'each point is an "atom" or a "cell", atoms first, not {abridged(data)}')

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
        symbols.covers(DIVISIBLE_CELLS)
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

    def to_json(self, value: Portion) -> Json:
        return plain(value.fractions)

    def from_json(self, data: Json, scope: Scope) -> Portion:
        return self._ambient.portion(map(rational_from_json, json_list(data, "an event")))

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


class LawsMostlyOn(Distributions):
    """All distributions, but most draws live on one event, so that a premise is often met."""

    def __init__(self, event: Event) -> None:
        super().__init__(space=event.space)
        self._event = event

    def _restricted(self, law: Distribution, source: Source) -> Distribution:
        weights = [w * (x in self._event) for x, w in zip(law.space, law.scaled()[0], strict=True)]
        restrict = any(weights) and source.chance(5, 6)
        return Distribution.from_integers(weights, law.space) if restrict else law

    def draw(self, source: Source) -> Distribution:
        return self._restricted(super().draw(source), source)

    def nearby(self, value: Distribution, source: Source) -> Distribution:
        return self._restricted(super().nearby(value, source), source)


class MostlyWhole(Events):
    """All events, but half of the draws are the whole space, which has the most atoms."""

    def draw(self, source: Source) -> Event:
        return self.space(source).whole if source.chance(1, 2) else super().draw(source)


class MostlyAboveAtoms(Rationals):
    """All ε in (0, 1), but most draws lie between twice the heaviest atom of A and μ(A)."""

    def __init__(self, mu: Distribution, ambient: DivisibleSpace, event: Event) -> None:
        super().__init__(Fraction(0), Fraction(1), open_low=True, open_high=True)
        self._mu, self._event, self._atoms = mu, event, event & ambient.atoms

    def draw(self, source: Source) -> Fraction:
        low = 2 * max((self._mu[x] for x in self._atoms), default=Fraction(0))
        high = self._mu(self._event)
        if low < high and source.chance(5, 6):
            value = low if source.chance(1, 6) else source.rational(low, high)
            if value in self:
                return value
        return super().draw(source)
