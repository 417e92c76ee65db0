"""Domains that span several spaces: joint laws and channels."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import TypeAlias

from constructions.errors import InputError
from constructions.exact.logic import for_all
from constructions.measures.channels import Channel
from constructions.measures.distribution import Distribution
from constructions.measures.information import are_independent
from constructions.measures.operations import (
    Coordinates,
    ProductSpace,
    product_space,
    push_forward,
)
from constructions.measures.space import Point, Space
from verify.claims.domains.base import Domain, Merge
from verify.claims.domains.containers import Function, Functions
from verify.claims.domains.mapped import Mapped
from verify.claims.domains.measures import Distributions
from verify.claims.domains.scope import Scope, SpaceName, Symbols, numbered_space
from verify.claims.domains.source import Source
from verify.claims.values import Json, show

# A space by its name (None is the claim's shared one), by its number of points, or itself.
Factor: TypeAlias = SpaceName | int | Space
# Some coordinates, and their parents.
Group: TypeAlias = tuple[tuple[int, ...], tuple[int, ...]]


def _checked(factor: object) -> SpaceName | Space:
    if isinstance(factor, int):
        return numbered_space(int(factor))
    if factor is None or isinstance(factor, str | Space):
        return factor
    raise InputError(
        f'give a space as a name such as "X", a number of points or a Space, not {factor!r}'
    )


_MOST_CELLS = 512


class JointLaws(Distributions):
    independences: tuple[tuple[tuple[int, ...], ...], ...] = ()
    """Triples (first, second, given) of coordinates that are independent by construction."""

    def __init__(self, factors: Sequence[SpaceName | Space]) -> None:
        super().__init__()
        self._factors = factors

    def space(self, scope: Scope) -> Space:
        if isinstance(scope, Source):
            self._choose_sizes(scope)
        return product_space(*map(scope.space, self._factors))

    def _choose_sizes(self, source: Source) -> None:
        """Cut down the spaces that are still free, the largest first, until the cells are few."""
        free = [f for f in self._factors if not isinstance(f, Space) and f not in source.spaces]
        most = max(_MOST_CELLS, 4 * source.far.size if source.far else 0)
        while math.prod(len(source.space(factor)) for factor in self._factors) > most and free:
            name = max(free, key=lambda name: len(source.spaces[name]))
            size = len(source.spaces[name])
            if size <= max(2, source.points[0]):
                return
            source.spaces[name] = numbered_space(max(size * 3 // 4, source.points[0]), name)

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


class FactorizedLaws(JointLaws):
    """Products of conditional laws: each group of coordinates depends on its parents alone."""

    def __init__(self, factors: Sequence[SpaceName | Space], groups: Sequence[Group]) -> None:
        super().__init__(factors)
        self._groups = [(own, parents) for own, parents in groups if own]
        earlier: list[int] = []
        for own, parents in self._groups:
            if others := tuple(i for i in earlier if i not in parents):
                self.independences += ((others, own, parents),)
            earlier += own

    def _is_member(self, law: Distribution) -> bool:
        return for_all(are_independent(law, a, b, given=c) for a, b, c in self.independences)

    def _project(self, law: Distribution) -> Distribution:
        """Keep the law of each group given its parents; make it uniform where that is undefined."""
        assert isinstance(law.space, ProductSpace)
        weights = [1] * len(law)
        for own, parents in self._groups:
            cells = [tuple(tuple(x[i] for i in part) for part in (parents, own)) for x in law.space]
            joint: Counter[Point] = Counter()
            totals: Counter[Point] = Counter()
            for cell, weight in zip(cells, law.scaled()[0], strict=True):
                joint[cell] += weight
                totals[cell[0]] += weight
            options = math.prod(len(law.space.factors[i]) for i in own)
            common = math.lcm(*(total or options for total in totals.values()))
            for position, cell in enumerate(cells):
                total = totals[cell[0]]
                weights[position] *= joint[cell] * (common // total) if total else common // options
        return Distribution.from_integers(weights, law.space)

    def draw(self, source: Source) -> Distribution:
        return self._project(super().draw(source))

    def from_json(self, data: Json, scope: Scope) -> Distribution:
        law = super().from_json(data, scope)
        if not self._is_member(law):
            raise InputError(f"the coordinates of {law} are not independent as this domain asks")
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


def joint_distributions(
    *spaces: Factor,
    independent: Iterable[int] = (),
    given: Coordinates = (),
    parents: Mapping[int, Coordinates] | None = None,
) -> Domain[Distribution]:
    """Distributions on a product of spaces, by default "X" and "Y". Their points are tuples.

    Each space is a name, whose size the search varies; a number of points; a `Space`; or None for
    the claim's shared one. The coordinates listed in `independent`, counted from 0, are mutually
    independent, conditionally on those in `given`.

    `parents` states several such facts, as a Bayesian network: a coordinate that it lists depends
    on the earlier ones only through its parents. ``parents={2: 1, 3: 2}`` is a Markov chain.
    """
    factors = [_checked(factor) for factor in spaces or ("X", "Y")]
    every, listed, known = range(len(factors)), _listed(independent), _listed(given)
    if parents is not None:
        if listed or known:
            raise InputError("give parents or independent, and not both")
        return FactorizedLaws(factors, _network(parents, every))
    if not listed and not known:
        return JointLaws(factors)
    if len(set(listed) & set(every)) < max(2, len(listed)):
        raise InputError(
            f"independent lists two or more different coordinates from 0 to {len(factors) - 1}, "
            f"not {independent!r}"
        )
    if len(set(known) & set(every) - set(listed)) < len(known):
        raise InputError(f"given lists other coordinates than independent does, not {given!r}")
    rest = tuple(i for i in every if i not in known + listed)
    groups = [(known, ()), *(((i,), known) for i in listed), (rest, known + listed)]
    return FactorizedLaws(factors, groups)


def _listed(coordinates: Coordinates) -> tuple[int, ...]:
    return tuple(coordinates) if isinstance(coordinates, Iterable) else (coordinates,)


def _network(parents: Mapping[int, Coordinates], every: range) -> list[Group]:
    if not isinstance(parents, Mapping) or not all(
        child in every and all(i in range(child) for i in _listed(its))
        for child, its in parents.items()
    ):
        raise InputError(
            f"parents maps coordinates up to {len(every) - 1} to earlier ones, as in "
            f"{{2: 1, 3: (0, 2)}}, not {parents!r}"
        )
    return [((i,), _listed(parents.get(i, range(i)))) for i in every]


class Channels(Mapped[Function[Distribution], Channel]):
    def __init__(self, source: SpaceName | Space, target: SpaceName | Space) -> None:
        self._row = Distributions(space=target)
        super().__init__(Functions(self._row, None, source), _channel, _table)

    def draw(self, source: Source) -> Channel:
        channel = super().draw(source)
        if source.interior or not source.chance(1, 8):
            return channel
        # Deterministic channels are the extreme points, where convex quantities peak.
        return self.rounded(channel, 1)

    def simpler(self, value: Channel) -> Iterator[Channel]:
        whole = (self.rounded(value, denominator) for denominator in (1, 2))
        return chain(whole, super().simpler(value))

    def on_boundary(self, value: Channel) -> bool:
        return any(map(self._row.on_boundary, value))


def _channel(table: Function[Distribution]) -> Channel:
    return Channel(table.values, table.space)


def _table(channel: Channel) -> Function[Distribution]:
    return Function(channel.source, channel.rows)


def channels(source: Factor = None, target: Factor = "Y") -> Domain[Channel]:
    """All channels from one space to another; by default, from the claim's shared space to "Y".

    The spaces are given as for `joint_distributions`.
    """
    return Channels(_checked(source), _checked(target))
