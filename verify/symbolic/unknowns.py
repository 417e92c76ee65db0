"""The `Symbols` that domains are given: first to make unknowns, then to give them values."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from typing import Any, TypeVar, cast

from constructions.exact.logic import truth
from constructions.exact.reals.functions import Real
from constructions.measures.distribution import Distribution
from constructions.measures.space import Space
from verify.claims.domains.base import Domain, EmptyDomainError
from verify.claims.domains.measures import Distributions
from verify.claims.domains.scalars import Integers, Rationals, SampledFrom
from verify.claims.domains.scope import Points, SpaceName, Symbols
from verify.claims.values import show
from verify.symbolic.coverage import Coverage, ListedValues
from verify.symbolic.obligations import Kind, Variable
from verify.symbolic.obstacles import Obstacle
from verify.symbolic.paths import NOT_REPEATABLE, SymbolicPath
from verify.symbolic.python_types import FRACTION, INT
from verify.symbolic.symbols import Symbol, proposition, term_of
from verify.symbolic.terms import ONE, ZERO, Term, variable

T = TypeVar("T")

# Where the values of a grid lie in a range. A closed upper end is added.
_GRID = (Fraction(1, 8), Fraction(1, 3), Fraction(3, 4))
_MOST_SHOWN_VALUES = 8


class Unknowns(Symbols):
    """`listed` names the scalar inputs that take a few values in turn.

    `answers` logs what each input's domain was told: a number, or the term of a variable.
    """

    def __init__(
        self,
        path: SymbolicPath,
        spaces: Mapping[SpaceName, Space],
        length: int,
        listed: Set[str],
        coverage: Coverage,
    ) -> None:
        super().__init__(spaces, length=length)
        self.path, self.coverage, self._listed = path, coverage, listed
        self._input, self._is_scalar, self._is_law = "", False, False
        self._serials: Counter[str] = Counter()
        self.answers: dict[str, list[Any]] = {}
        self.scalars: dict[str, Variable] = {}
        """The inputs that are a single unknown."""

    @property
    def length(self) -> int:
        """A domain that reads this bounds something by it, so the proof's scope must say so."""
        self.coverage.is_cut = True
        self._record_count("parts", 1, self._length)
        return self._length

    @length.setter
    def length(self, value: int) -> None:
        self._length = value

    @property
    def denominator(self) -> int:
        self.path.refuse(f"the symbolic form of {self._input} lists only some denominators")

    @denominator.setter
    def denominator(self, value: int) -> None:
        """Masses are unknown reals here, and have no denominator."""

    def value_of(self, name: str, domain: Domain[Any]) -> Any:
        if type(domain).symbolic is Domain.symbolic:
            self.path.refuse(f"the domain of {name} has no symbolic form")
        self._input, self.answers[name] = name, []
        self._is_scalar = isinstance(domain, Rationals | Integers)
        self._is_law = isinstance(domain, Distributions)
        if isinstance(domain, SampledFrom):
            values = domain.enumerate(self)
            shown = [domain.show(value) for value in values[:_MOST_SHOWN_VALUES]]
            self._record_range(ListedValues("options", (*shown, len(values) - len(shown))))
        return domain.symbolic(self)

    def replayed(self, value: Callable[[Term], Any]) -> "Answers":
        """Symbols that give the same answers, with these values for the variables."""
        numbers = {
            name: [value(answer) if type(answer) is Term else answer for answer in answers]
            for name, answers in self.answers.items()
        }
        return Answers(self.spaces, self._length, numbers)

    def space(self, name: SpaceName | Space = None, points: Points = None) -> Space:
        self.coverage.has_space = True
        return super().space(name, points)

    def _log(self, value: T) -> T:
        answer: Any = value
        self.answers[self._input].append(answer.term if type(answer) is Symbol else answer)
        return value

    def _choose(self, count: int) -> int:
        return self.path.choose(count)

    def _next_name(self, is_whole_input: bool) -> str:
        serial = self._serials[self._input]
        self._serials[self._input] += 1
        return self._input if is_whole_input and not serial else f"{self._input}[{serial}]"

    def _unused(self, name: str) -> str:
        while name in self.path.input_of:
            name += "′"
        self.path.input_of[name] = self._input
        return name

    def _symbol(self, unknown: Variable) -> Any:
        self.coverage.has_unknowns = True
        types = INT if unknown.kind == "integer" else FRACTION
        return self._log(Symbol(self.path, variable(unknown.name), types))

    def _ranging(self, kind: Kind, low: Any, high: Any, open_low: bool, open_high: bool) -> Any:
        path, name = self.path, self._unused(self._next_name(self._is_scalar))
        first, last = (None if end is None else term_of(path, end) for end in (low, high))
        unknown = Variable(
            name, kind, first, last, open_low and bool(first), open_high and bool(last)
        )
        if self._is_scalar:
            self.scalars[self._input] = unknown
            self._record_range(unknown)
        if not (path.defined and Symbol in (type(low), type(high))):
            path.declare(unknown)
            return self._symbol(unknown)
        # What was computed so far must be defined even where this range is empty.
        path.declare(dataclasses.replace(unknown, low=None, high=None))
        value = self._symbol(unknown)
        self._assume_within(value, low, high, open_low, open_high)
        return value

    def _assume_within(
        self, value: Any, low: Any, high: Any, open_low: bool = False, open_high: bool = False
    ) -> None:
        self.assume(low is None or (low < value if open_low else low <= value))
        self.assume(high is None or (value < high if open_high else value <= high))

    def real(self) -> Fraction:
        self.path.declare(unknown := Variable(self._unused(self._next_name(self._is_scalar))))
        return cast(Fraction, self._symbol(unknown))

    def assume(self, condition: object) -> None:
        self.path.assume(proposition(truth(condition)))

    def choice(self, options: Sequence[T]) -> T:
        return options[self._log(self._choose(len(options)))]

    def count(self, what: str, least: int, most: int | None) -> int:
        reach = max(least, self._length if most is None else min(most, self._length))
        self.coverage.is_cut |= most is None or reach < most
        self._record_count(what, least, reach)
        return self._log(least + self._choose(reach - least + 1))

    def _record_count(self, what: str, least: int, most: int) -> None:
        low, high = self.coverage.counts.get((self._input, what), (least, most))
        self.coverage.counts[self._input, what] = min(low, least), max(high, most)

    def _record_range(self, case: Variable | ListedValues) -> None:
        self.coverage.ranges.setdefault(self._input, {})[case] = None

    def _record_listing(self, listing: ListedValues) -> None:
        self.coverage.listed.setdefault(self._input, {})[listing] = None

    def covers(self, remark: str) -> None:
        self.coverage.remarks[remark] = None

    def distribution(self, space: Space) -> Distribution:
        self.coverage.has_space = self.coverage.has_masses = True
        law = self._next_name(self._is_law)
        labels = (", ".join(map(show, x)) if type(x) is tuple else show(x) for x in space)
        masses = [Variable(self._unused(f"{law}[{x}]"), "mass", ZERO, ONE, law=law) for x in labels]
        self.path.declare(*masses)
        return Distribution.unchecked([self._symbol(mass) for mass in masses], space)

    def parameter(
        self, low: Fraction | None, high: Fraction | None, open_low: bool, open_high: bool
    ) -> Fraction:
        low, high = _finite(low), _finite(high)
        if self._input not in self._listed:
            return cast(Fraction, self._ranging("real", low, high, open_low, open_high))
        if low is None or high is None:
            self.path.halt(Obstacle(f"{self._input} would have to be listed, but it has no end"))
        value = self._grid_value(low, high, open_high)
        self._assume_within(value, low, high, open_low, open_high)
        return self._log(value)

    def _grid_value(self, low: Fraction, high: Fraction, open_high: bool) -> Fraction:
        shares = _GRID if open_high else (*_GRID, Fraction(1))
        values = tuple(low + share * (high - low) for share in shares)
        self.coverage.is_sampled = True
        relative = ListedValues("shares", shares)
        listing = relative if Symbol in map(type, values) else ListedValues("values", values)
        differs = self.coverage.listed.get(self._input, {}).keys() - {listing}
        self.coverage.listed[self._input] = {relative if differs else listing: None}
        return values[self._choose(len(values))]

    def integer(self, low: int | None, high: int | None) -> int:
        low, high = _finite(low), _finite(high)
        if any(type(end) is Symbol and not end.is_an_int for end in cast(Any, (low, high))):
            self.path.refuse(f"the range of {self._input} has an end that is no integer")
        if self._input not in self._listed:
            return cast(int, self._ranging("integer", low, high, False, False))
        if low is None:
            self.path.halt(Obstacle(f"{self._input} would have to be listed, but it has no end"))
        value = low + self._choose(self._listed_integers(low, high))
        self._assume_within(value, low, high)
        return self._log(value)

    def _most_listed(self) -> int:
        return self._length

    def _listed_integers(self, low: int, high: int | None) -> int:
        count = self._most_listed()
        if any(isinstance(end, Symbol) for end in cast(Any, (low, high))):
            self._record_listing(ListedValues("first", (count,)))
        else:
            if high is not None and high - low < count:
                self._record_listing(ListedValues("span", (low, high)))
                return high - low + 1
            self._record_listing(ListedValues("span", (low, low + count - 1)))
        self.coverage.is_cut = True
        self.coverage.is_sampled |= high is None
        return count


def _finite(end: T) -> T | None:
    return None if isinstance(end, Real) and end.is_infinite else end


class Answers(Symbols):
    """Tells each input's domain these numbers, in order."""

    def __init__(
        self, spaces: Mapping[SpaceName, Space], length: int, answers: Mapping[str, list[Any]]
    ) -> None:
        super().__init__(spaces, length=length)
        self._answers = answers
        self._remaining: Iterator[Any] = iter(())

    def value_of(self, name: str, domain: Domain[T]) -> T:
        """Raises EmptyDomainError if the numbers miss a condition of the domain."""
        self._remaining = iter(self._answers[name])
        return domain.symbolic(self)

    def _next(self, kind: Callable[[Any], T]) -> T:
        for value in self._remaining:
            return kind(value)
        raise Obstacle(NOT_REPEATABLE)

    def real(self) -> Fraction:
        return self._next(Fraction)

    def assume(self, condition: object) -> None:
        if not truth(condition):
            raise EmptyDomainError("a domain's condition holds on symbols, but not on their values")

    def choice(self, options: Sequence[T]) -> T:
        return options[self._next(int)]

    def count(self, what: str, least: int, most: int | None) -> int:
        return self._next(int)

    def covers(self, remark: str) -> None:
        """The scope has been recorded already."""

    def distribution(self, space: Space) -> Distribution:
        return Distribution.unchecked([self._next(Fraction) for _ in space], space)

    def parameter(
        self, low: Fraction | None, high: Fraction | None, open_low: bool, open_high: bool
    ) -> Fraction:
        return self._next(Fraction)

    def integer(self, low: int | None, high: int | None) -> int:
        return self._next(int)
