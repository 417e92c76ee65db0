"""What a domain is told when it lists, reads or symbolises its values."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias, TypeVar

from constructions.errors import InputError
from constructions.measures.distribution import Distribution
from constructions.measures.space import Space

T = TypeVar("T")

SpaceName: TypeAlias = str | None
Points: TypeAlias = int | Space | Iterable[Hashable] | None

DIVISIBLE_CELLS = "each point an atom or a divisible cell"


@lru_cache(maxsize=256)
def numbered_space(points: int, name: SpaceName = None) -> Space:
    """One shared object for each size, so that checking two spaces for equality is instant."""
    return Space(points, name)


def fixed_space(points: Points, name: SpaceName | Space = None) -> Space | None:
    """The space that the arguments `points` and `space` of a domain fix, if they fix one."""
    if isinstance(name, Space):
        return name
    if points is None or isinstance(points, Space):
        return points
    if isinstance(points, int):
        return numbered_space(int(points), name)
    if not isinstance(points, Iterable):
        raise InputError(f"points must be a number of points or their labels, not {points!r}")
    return Space(points, name)


class Scope:
    """The spaces of an instance by name, and how far an enumeration goes.

    Rationals are listed up to `denominator`; members and steps up to `length`.
    """

    def __init__(
        self, spaces: Mapping[SpaceName, Space], denominator: int = 1, length: int = 1
    ) -> None:
        self.spaces = dict(spaces)
        self.denominator = denominator
        self.length = length

    def space(self, name: SpaceName | Space = None, points: Points = None) -> Space:
        """The claim's shared space, or the one of that name. `points` fixes its points."""
        if points is not None or isinstance(name, Space):
            return self._fixed(name, points)
        if name not in self.spaces:
            self.spaces[name] = self._new_space(name)
        return self.spaces[name]

    def _fixed(self, name: SpaceName | Space, points: Points) -> Space:
        space = fixed_space(points, name)
        assert space is not None
        return space

    def _new_space(self, name: SpaceName) -> Space:
        raise InputError(f"the size of the space{'' if name is None else ' ' + name} is not given")


class Symbols(Scope, ABC):
    """Makes the solver's unknowns. They are typed as the numbers that they stand for."""

    @abstractmethod
    def real(self) -> Fraction:
        """A new unknown real."""

    @abstractmethod
    def assume(self, condition: object) -> None:
        """Restrict the unknowns."""

    @abstractmethod
    def choice(self, options: Sequence[T]) -> T:
        """One of the options. The solver covers each in turn."""

    @abstractmethod
    def count(self, what: str, least: int, most: int | None) -> int:
        """A number of members, rounds or the like: each in turn, as far as the scope reaches."""

    @abstractmethod
    def covers(self, remark: str) -> None:
        """Add a few words to the proof's scope, such as `DIVISIBLE_CELLS` or a restriction."""

    @abstractmethod
    def parameter(
        self, low: Fraction | None, high: Fraction | None, open_low: bool, open_high: bool
    ) -> Fraction:
        """A scalar in a range, where None is no end: an unknown, or each value of a grid."""

    @abstractmethod
    def integer(self, low: int | None, high: int | None) -> int:
        """An integer in a range: an unknown, or each of its first values in turn."""

    @abstractmethod
    def distribution(self, space: Space) -> Distribution:
        """A distribution with unknown masses."""
