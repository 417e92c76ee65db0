"""Domains that span several spaces: joint laws and channels."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeAlias

from constructions.errors import InputError
from constructions.exact.logic import for_all
from constructions.measures.channels import Channel
from constructions.measures.distribution import Distribution
from constructions.measures.information import are_independent
from constructions.measures.operations import (
    ProductSpace,
    marginal,
    product,
    product_space,
    push_forward,
)
from constructions.measures.space import Point, Space
from verify.claims.domains.base import Domain, Merge, Size
from verify.claims.domains.containers import Function, Functions
from verify.claims.domains.measures import Distributions
from verify.claims.domains.scope import Scope, SpaceName, Symbols, numbered_space
from verify.claims.domains.source import Source
from verify.claims.values import Json, plain, show

# A space by its name (None is the claim's shared one), by its number of points, or itself.
Factor: TypeAlias = SpaceName | int | Space


def _checked(factor: object) -> SpaceName | Space:
    if isinstance(factor, int):
        return numbered_space(int(factor))
    if factor is None or isinstance(factor, str | Space):
        return factor
    raise InputError(
        f'give a space as a name such as "X", a number of points or a Space, not {factor!r}'
    )


class JointLaws(Distributions):
    def __init__(self, factors: Sequence[SpaceName | Space]) -> None:
        super().__init__()
        self._factors = factors

    def space(self, scope: Scope) -> Space:
        return product_space(*map(scope.space, self._factors))

    def show(self, value: Distribution) -> str:
        return show({point: mass for point, mass in value.items() if mass})

    def merged(self, value: Distribution, merge: Merge) -> Distribution:
        assert isinstance(value.space, ProductSpace)
        joined = [factor == merge.old for factor in value.space.factors]
        factors = (merge.new if j else f for f, j in zip(value.space.factors, joined, strict=True))

        def image(point: Point) -> Point:
            return tuple(
                merge.new[merge.position(merge.old.index(x))] if j else x
                for x, j in zip(point, joined, strict=True)
            )

        return push_forward(value, image, product_space(*factors))


class PartlyIndependentLaws(JointLaws):
    def __init__(self, factors: Sequence[SpaceName | Space], independent: tuple[int, ...]) -> None:
        super().__init__(factors)
        self._independent = independent

    def _is_member(self, law: Distribution) -> bool:
        listed = self._independent
        return for_all(are_independent(law, listed[:i], listed[i]) for i in range(1, len(listed)))

    def _project(self, law: Distribution) -> Distribution:
        """Keep the single marginals, and the law of the other coordinates given these."""
        wanted = product(*(marginal(law, i) for i in self._independent)).scaled()[0]
        actual = marginal(law, self._independent)
        cells = [actual.space.index(tuple(x[i] for i in self._independent)) for x in law.space]
        weights, present = list(law.scaled()[0]), actual.scaled()[0]
        totals = [0] * len(present)
        for position, cell in enumerate(cells):
            if not present[cell] and not totals[cell]:
                weights[position] = 1
            totals[cell] += weights[position]
        common = math.lcm(*totals)
        return Distribution.from_integers(
            (w * wanted[c] * (common // totals[c]) for w, c in zip(weights, cells, strict=True)),
            law.space,
        )

    def draw(self, source: Source) -> Distribution:
        return self._project(super().draw(source))

    def from_json(self, data: Json, scope: Scope) -> Distribution:
        law = super().from_json(data, scope)
        if not self._is_member(law):
            raise InputError(f"the coordinates {self._independent} of {law} are not independent")
        return law

    def enumerate(self, scope: Scope) -> Iterator[Distribution] | None:
        laws = super().enumerate(scope)
        return None if laws is None else filter(self._is_member, laws)

    def nearby(self, value: Distribution, source: Source) -> Distribution:
        return self._project(super().nearby(value, source))

    def fit(self, value: Distribution, scope: Scope) -> Distribution | None:
        return self._project(value) if value.space == self.space(scope) else None

    def symbolic(self, symbols: Symbols) -> Distribution:
        law = super().symbolic(symbols)
        symbols.assume(self._is_member(law))
        return law


def joint_distributions(*spaces: Factor, independent: Iterable[int] = ()) -> Domain[Distribution]:
    """Distributions on a product of spaces, by default "X" and "Y". Their points are tuples.

    Each space is a name, whose size the search varies; a number of points; a `Space`; or None for
    the claim's shared one. The coordinates listed in `independent`, counted from 0, are mutually
    independent.
    """
    factors = [_checked(factor) for factor in spaces or ("X", "Y")]
    listed = tuple(independent) if isinstance(independent, Iterable) else (independent,)
    if not listed:
        return JointLaws(factors)
    if len(set(listed) & set(range(len(factors)))) < max(2, len(listed)):
        raise InputError(
            f"independent lists two or more different coordinates from 0 to {len(factors) - 1}, "
            f"not {independent!r}"
        )
    return PartlyIndependentLaws(factors, listed)


class Channels(Domain[Channel]):
    def __init__(self, source: SpaceName | Space, target: SpaceName | Space) -> None:
        self._row = Distributions(space=target)
        self._tables = Functions(self._row, None, source)

    def draw(self, source: Source) -> Channel:
        channel = _channel(self._tables.draw(source))
        if source.interior or not source.chance(1, 8):
            return channel
        # Deterministic channels are the extreme points, where convex quantities peak.
        return self.rounded(channel, 1)

    def to_json(self, value: Channel) -> Json:
        return plain(value.rows)

    def from_json(self, data: Json, scope: Scope) -> Channel:
        return _channel(self._tables.from_json(data, scope))

    def enumerate(self, scope: Scope) -> Iterator[Channel] | None:
        tables = self._tables.enumerate(scope)
        return None if tables is None else map(_channel, tables)

    def simpler(self, value: Channel) -> Iterator[Channel]:
        whole = (self.rounded(value, denominator) for denominator in (1, 2))
        return chain(whole, map(_channel, self._tables.simpler(_table(value))))

    def rounded(self, value: Channel, denominator: int) -> Channel:
        return _channel(self._tables.rounded(_table(value), denominator))

    def merged(self, value: Channel, merge: Merge) -> Channel:
        return _channel(self._tables.merged(_table(value), merge))

    def nearby(self, value: Channel, source: Source) -> Channel:
        return _channel(self._tables.nearby(_table(value), source))

    def size(self, value: Channel) -> Size:
        return self._tables.size(_table(value))

    def on_boundary(self, value: Channel) -> bool:
        return any(map(self._row.on_boundary, value))

    def symbolic(self, symbols: Symbols) -> Channel:
        return _channel(self._tables.symbolic(symbols))


def _channel(table: Function[Distribution]) -> Channel:
    return Channel(table.values, table.space)


def _table(channel: Channel) -> Function[Distribution]:
    return Function(channel.source, channel.rows)


def channels(source: Factor = None, target: Factor = "Y") -> Domain[Channel]:
    """All channels from one space to another; by default, from the claim's shared space to "Y".

    The spaces are given as for `joint_distributions`.
    """
    return Channels(_checked(source), _checked(target))
