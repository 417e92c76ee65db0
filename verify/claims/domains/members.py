"""The members of a family, as a domain of distributions."""

from collections.abc import Iterator
from fractions import Fraction

from constructions.errors import InputError
from constructions.measures.constrained import ConstrainedFamily, SmoothFamily
from constructions.measures.distribution import Distribution, mixture
from constructions.measures.family import DistributionClass, Family
from verify.claims.domains.base import Domain
from verify.claims.domains.measures import Distributions, smooth
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import Source
from verify.claims.values import Json

_HALVINGS = 6


class _Members(Distributions):
    def __init__(self, family: DistributionClass) -> None:
        super().__init__(space=family.space)
        self._family = family

    def from_json(self, data: Json, scope: Scope) -> Distribution:
        law = super().from_json(data, scope)
        if law not in self._family:
            raise InputError(f"{law} is not a member of {self._family}")
        return law


class ListedMembers(_Members):
    _family: Family

    def draw(self, source: Source) -> Distribution:
        return source.choice(self._family.members)

    def enumerate(self, scope: Scope) -> Iterator[Distribution]:
        return iter(dict.fromkeys(self._family))

    def extent(self, scope: Scope) -> str:
        return ""

    def simpler(self, value: Distribution) -> Iterator[Distribution]:
        return iter(self._family)

    def nearby(self, value: Distribution, source: Source) -> Distribution:
        return self.draw(source)

    def fit(self, value: Distribution, scope: Scope) -> Distribution | None:
        """The nearest member, so that a law follows its member when the family moves."""
        if value.space != self._family.space:
            return None
        if value in self._family:
            return value
        return min(self._family, key=lambda mu: sum(abs(mu[x] - value[x]) for x in mu.space))

    def symbolic(self, symbols: Symbols) -> Distribution:
        return symbols.choice(self._family.members)


class ConstrainedMembers(_Members):
    _family: ConstrainedFamily

    def _pulled_in(self, law: Distribution) -> Distribution:
        for _ in range(_HALVINGS):
            if law in self._family:
                return law
            law = mixture([law, self._family.base])
        return self._family.base

    def draw(self, source: Source) -> Distribution:
        vertex = self._family.best_response(source.shuffled(range(len(self._family.space))))
        if not vertex.is_rational:
            return self._pulled_in(super().draw(source))
        if source.chance(1, 2):
            return vertex
        share = source.rational(Fraction(0), Fraction(1))
        return mixture([vertex, self._pulled_in(super().draw(source))], [share, 1 - share])

    def enumerate(self, scope: Scope) -> Iterator[Distribution] | None:
        laws = super().enumerate(scope)
        return None if laws is None else (law for law in laws if law in self._family)

    def simpler(self, value: Distribution) -> Iterator[Distribution]:
        yield self._family.base
        yield from super().simpler(value)

    def nearby(self, value: Distribution, source: Source) -> Distribution:
        moved = super().nearby(value, source)
        return moved if moved in self._family else value

    def fit(self, value: Distribution, scope: Scope) -> Distribution | None:
        return self._pulled_in(value) if value.space == self._family.space else None

    def symbolic(self, symbols: Symbols) -> Distribution:
        law = super().symbolic(symbols)
        for event in law.space.events():
            symbols.assume(law(event) <= self._family.envelope(event))
        return law


def members_of(family: DistributionClass) -> Domain[Distribution]:
    """The members of a listed or constrained family, as in ``mu=lambda U: members_of(U)``."""
    if isinstance(family, Family):
        return ListedMembers(family)
    if isinstance(family, SmoothFamily):
        return smooth(family.base, family.sigma)
    if isinstance(family, ConstrainedFamily):
        return ConstrainedMembers(family)
    raise InputError(
        f"members_of needs a listed or a constrained family, not {type(family).__name__}; "
        "write mu=lambda U: members_of(U)"
    )
