"""Channels: a distribution of outputs for each input."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from constructions.arguments import expect
from constructions.display import html_table
from constructions.errors import InputError
from constructions.exact.logic import for_all, negation
from constructions.measures.distribution import Distribution, as_distribution, mixture
from constructions.measures.family import Family
from constructions.measures.general import answered_generally
from constructions.measures.operations import product_space, values_on
from constructions.measures.space import Point, SpaceLike, as_space, same_space


class Channel:
    """A Markov kernel from the space `source` to the space `target`.

    `rows` lists a distribution, or its masses, for each point of the source, or maps the points
    to them. ``K[x]`` is the law of the output on input x, and ``K(p)`` its law when the input is
    drawn from p.

    >>> K = Channel([["3/4", "1/4"], [0, 1]])
    >>> print(K(Distribution(["2/3", "1/3"])))
    (1/2, 1/2)
    """

    def __init__(
        self,
        rows: Iterable[Any] | Mapping[Any, Any],
        source: SpaceLike | None = None,
        target: SpaceLike | None = None,
    ) -> None:
        if isinstance(rows, Mapping):
            source = as_space(rows.keys() if source is None else source)
            rows = values_on(source, rows)
        self._family = Family(rows, target)
        self.rows = self._family.members
        self.source = as_space(len(self.rows) if source is None else source)
        self.target = self._family.space
        if len(self.rows) != len(self.source):
            raise InputError(f"there are {len(self.rows)} rows for {len(self.source)} inputs")

    def __getitem__(self, point: Point) -> Distribution:
        return self.rows[self.source.index(point)]

    def __iter__(self) -> Iterator[Distribution]:
        return iter(self.rows)

    def __call__(self, p: Distribution) -> Distribution:
        same_space(self.source, as_distribution(p))
        if p.is_rational and self._family.is_rational:
            weights, (rows, _) = p.scaled()[0], self._family.scaled()
            totals = (sum(map(operator.mul, weights, column)) for column in zip(*rows, strict=True))
            return Distribution.from_integers(totals, self.target)
        return mixture(self.rows, p)

    def joint(self, p: Distribution) -> Distribution:
        """The law of the pair (input, output), when the input is drawn from p."""
        return markov_chain(p, self)

    def then(self, following: Channel) -> Channel:
        """The channel that feeds this one's output to `following`."""
        return Channel(map(following, self.rows), self.source)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Channel) or self.source != other.source:
            return False
        return for_all(map(operator.eq, self.rows, other.rows))

    def __ne__(self, other: object) -> bool:
        return negation(self == other)

    def __hash__(self) -> int:
        return hash(self.rows)

    def __str__(self) -> str:
        return "{" + ", ".join(f"{x!r} ↦ {self[x]}" for x in self.source) + "}"

    def __repr__(self) -> str:
        return f"Channel({list(self.rows)}, {self.source})"

    def _repr_html_(self) -> str:
        return html_table(["input", *self.target], ([x, *self[x]] for x in self.source))


@answered_generally
def markov_chain(p: Distribution, *channels: Channel) -> Distribution:
    """The joint law of X₀ → X₁ → …, where X₀ is drawn from p and each channel makes one step.

    >>> flip = Channel([["3/4", "1/4"], ["1/4", "3/4"]])
    >>> markov_chain(Distribution([1, 0]), flip, flip)[0, 1, 0]
    Fraction(1, 16)
    """
    spaces = [as_distribution(p).space]
    for channel in channels:
        expect(channel, Channel, "a Channel")
        same_space(spaces[-1], channel.source)
        spaces.append(channel.target)
    space = product_space(*spaces)
    is_rational = p.is_rational and all(channel._family.is_rational for channel in channels)
    weights: list[Any] = list(p.scaled()[0] if is_rational else p.masses)
    for channel in channels:
        rows = channel._family.scaled()[0] if is_rational else channel.rows
        weights = [w * k for i, w in enumerate(weights) for k in rows[i % len(rows)]]
    return (Distribution.from_integers if is_rational else Distribution.unchecked)(weights, space)
