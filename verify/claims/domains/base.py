"""The one class that a domain of inputs derives from."""

from __future__ import annotations

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from constructions.errors import InputError
from constructions.exact.rationals import parse_rational
from constructions.measures.distribution import Distribution
from constructions.measures.space import Event, Space
from verify.claims.domains.scope import Points, Scope, SpaceName, Symbols, fixed_space
from verify.claims.domains.source import DEFAULT_MAX_POINTS, Source
from verify.claims.values import Json, plain, show

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")
S = TypeVar("S")

_MOST_LEVELS = 4
_QUOTED_FRACTION = re.compile(r'"(-?\d+/\d+)"')


class EmptyDomainError(InputError):
    """A domain has no values. For a dependent input, this sets the instance aside."""


class Size(NamedTuple):
    """How large a value is. Witnesses are ordered by points, and then by these fields."""

    members: int = 0
    steps: int = 0
    denominator: int = 1
    detail: int = 0

    @classmethod
    def total(cls, sizes: Iterable[Size]) -> Size:
        members, steps, denominators, details = zip(cls(), *sizes, strict=True)
        return cls(sum(members), sum(steps), max(denominators), sum(details))


@dataclass(frozen=True)
class Merge:
    """The map from `old` onto `new` that joins the point at `lost` to the one at `kept`.

    With `drops`, a law loses that point's mass and is scaled up, which keeps its proportions.
    """

    old: Space
    new: Space
    lost: int
    kept: int
    drops: bool = False

    def position(self, old_position: int) -> int:
        """Where the point at that position goes."""
        target = self.kept if old_position == self.lost else old_position
        return target - (target > self.lost)

    def distribution(self, law: Distribution) -> Distribution:
        """The law pushed forward; unchanged if it lies on another space."""
        if law.space != self.old:
            return law
        weights = list(law.scaled()[0])
        if not self.drops or weights[self.lost] == law.scaled()[1]:
            weights[self.kept] += weights[self.lost]
        return Distribution.from_integers(self.without_lost(weights), self.new)

    def event(self, event: Event) -> Event:
        """The event without the lost point; unchanged if it lies on another space."""
        if event.space != self.old:
            return event
        return Event(
            self.new, sum(1 << self.position(i) for i in event.positions() if i != self.lost)
        )

    def without_lost(self, per_point: Sequence[S]) -> list[S]:
        """A list with one entry for each old point, less the lost point's."""
        return [entry for position, entry in enumerate(per_point) if position != self.lost]


class Domain(ABC, Generic[T]):
    """A set of values for one input. Only `draw` and `from_json` must be defined."""

    takes_family = False
    """Whether a user's own family may stand in for this input."""

    @abstractmethod
    def draw(self, source: Source) -> T:
        """A random value."""

    @abstractmethod
    def from_json(self, data: Json, scope: Scope) -> T:
        """The value that `to_json` wrote. Raises InputError if it is not in this domain."""

    def to_json(self, value: T) -> Json:
        return plain(value)

    def show(self, value: T) -> str:
        """The value as it appears in a worked example."""
        return show(value)

    def enumerate(self, scope: Scope) -> Iterable[T] | None:
        """Every value within the scope's limits, once each; None if they cannot be listed."""
        return None

    def extent(self, scope: Scope) -> str:
        """What `enumerate` covers, in words; empty if it covers the whole domain."""
        return f"denominators ≤ {scope.denominator}"

    def simpler(self, value: T) -> Iterable[T]:
        """Smaller values to try, boldest first. Any outside the domain are discarded."""
        return ()

    def rounded(self, value: T, denominator: int) -> T:
        """The nearest value with that denominator."""
        return value

    def merged(self, value: T, merge: Merge) -> T:
        """The value after two points of a space have been joined."""
        return value

    def nearby(self, value: T, source: Source) -> T:
        """A random value of this domain near the given one."""
        return self.draw(source)

    def row(self, source: Source, count: int) -> list[T]:
        """Many values with a pattern, for a long sequence or a function on a large space."""
        pool = [self.draw(source) for _ in range(min(count, _MOST_LEVELS))]
        weights = source.shape(count)
        rank = {weight: i for i, weight in enumerate(sorted(set(weights)))}
        return [pool[rank[weight] * len(pool) // len(rank)] for weight in weights]

    def fit(self, value: T, scope: Scope) -> T | None:
        """The value if it is in this domain; otherwise one like it that is, or None."""
        try:
            return self.from_json(self.to_json(value), scope)
        except InputError:
            return None

    def size(self, value: T) -> Size:
        text = json.dumps(self.to_json(value))
        fractions = map(parse_rational, _QUOTED_FRACTION.findall(text))
        return Size(
            denominator=max((q.denominator for q in fractions), default=1), detail=len(text)
        )

    def measure(self, value: T) -> tuple[int | Fraction, str]:
        """What a search reports of a value: its size and what that counts, or a number itself."""
        if isinstance(value, int | Fraction):
            return value + 0, ""
        if isinstance(space := getattr(value, "space", None), Space):
            return len(space), "points"
        return (len(value), "entries") if isinstance(value, Sized) else (1, "value")

    def on_boundary(self, value: T) -> bool:
        """Whether the value is degenerate, like a zero mass or the end of a range."""
        return False

    def symbolic(self, symbols: Symbols) -> T:
        """A value with unknown parts, that covers the domain as far as `symbols` reaches."""
        raise NotImplementedError(f"the domain {type(self).__name__} has no symbolic form")

    def strategy(self, max_points: int = DEFAULT_MAX_POINTS) -> SearchStrategy[T]:
        """This domain as a Hypothesis strategy."""
        from verify.claims.domains.strategies import strategy_for

        return strategy_for(self.draw, max_points)


class DomainOnSpace(Domain[T]):
    """A domain whose values lie on one space: the claim's shared one, unless told otherwise."""

    def __init__(self, points: Points = None, space: SpaceName | Space = None) -> None:
        self._name = space
        self._points = None if points is None else fixed_space(points, space)

    def space(self, scope: Scope) -> Space:
        return scope.space(self._name, self._points)
