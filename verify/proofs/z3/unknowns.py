"""The `Symbols` that domains are given: first to make unknowns, then to make a model's values."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from fractions import Fraction
from typing import Any, TypeVar, cast

from constructions.exact.logic import truth
from constructions.measures.distribution import Distribution
from constructions.measures.space import Space
from verify.claims.domains.base import Domain
from verify.claims.domains.scalars import Integers, Rationals, SampledFrom
from verify.claims.domains.scope import Points, SpaceName, Symbols
from verify.proofs.z3.coverage import Coverage, one_of, span
from verify.proofs.z3.models import Model
from verify.proofs.z3.obstacles import Obstacle
from verify.proofs.z3.paths import NOT_REPEATABLE, Path
from verify.proofs.z3.symbols import Symbol, proposition
from verify.proofs.z3.terms import Kind
from verify.proofs.z3.wording import formula

T = TypeVar("T")

# Where the values of a grid lie in a range. A closed upper end is added.
_GRID = (Fraction(1, 8), Fraction(1, 3), Fraction(3, 4))
_MOST_SHOWN_VALUES = 8


class Unknowns(Symbols):
    """`listed` names the scalar inputs that take a few values in turn. `made` logs each answer."""

    def __init__(
        self,
        path: Path,
        spaces: Mapping[SpaceName, Space],
        length: int,
        listed: Set[str],
        coverage: Coverage,
    ) -> None:
        super().__init__(spaces, length=length)
        self._path, self._listed, self._coverage = path, listed, coverage
        self._input, self._is_scalar = "", False
        self._serials: Counter[str] = Counter()
        self.made: list[Any] = []
        self.scalars: dict[str, Kind] = {}
        """The inputs that are a single unknown."""

    @property
    def length(self) -> int:
        """A domain that reads this bounds something by it, so the proof's scope must say so."""
        self._coverage.is_cut = True
        self._record_count("parts", 1, self._length)
        return self._length

    @length.setter
    def length(self, value: int) -> None:
        self._length = value

    @property
    def denominator(self) -> int:
        self._path.refuse(f"the symbolic form of {self._input} lists only some denominators")

    @denominator.setter
    def denominator(self, value: int) -> None:
        """Masses are unknown reals here, and have no denominator."""

    def value_of(self, name: str, domain: Domain[Any]) -> Any:
        if type(domain).symbolic is Domain.symbolic:
            self._path.refuse(f"the domain of {name} has no symbolic form")
        self._input, self._is_scalar = name, isinstance(domain, Rationals | Integers)
        if isinstance(domain, SampledFrom):
            values = domain.enumerate(self)
            shown = [domain.show(value) for value in values[:_MOST_SHOWN_VALUES]]
            rest = len(values) - len(shown)
            self._record_range(one_of(name, [*shown, f"{rest} more"] if rest else shown))
        return domain.symbolic(self)

    def space(self, name: SpaceName | Space = None, points: Points = None) -> Space:
        self._coverage.has_space = True
        return super().space(name, points)

    def _log(self, value: T) -> T:
        self.made.append(value)
        return value

    def _unknown(self, kind: Kind) -> Any:
        self._coverage.has_unknowns = True
        serial = self._serials[self._input]
        self._serials[self._input] += 1
        is_whole_input = self._is_scalar and not serial
        term = self._path.terms.atom(kind, self._input, None if is_whole_input else serial)
        return Symbol(self._path, term, "int" if kind == "integer" else "fraction")

    def real(self) -> Fraction:
        return cast(Fraction, self._log(self._unknown("real")))

    def assume(self, condition: object) -> None:
        self._path.assume(proposition(self._path, truth(condition)))

    def choice(self, options: Sequence[T]) -> T:
        return options[self._log(self._path.choose(len(options)))]

    def count(self, what: str, least: int, most: int) -> int:
        reach = max(least, min(most, self._length))
        self._coverage.is_cut |= reach < most
        self._record_count(what, least, reach)
        return self._log(least + self._path.choose(reach - least + 1))

    def _record_count(self, what: str, least: int, most: int) -> None:
        low, high = self._coverage.counts.get((self._input, what), (least, most))
        self._coverage.counts[self._input, what] = min(low, least), max(high, most)

    def _record_range(self, text: str) -> None:
        self._coverage.ranges.setdefault(self._input, {})[text] = None

    def _record_listing(self, text: str) -> None:
        self._coverage.listed.setdefault(self._input, {})[text] = None

    def covers(self, remark: str) -> None:
        self._coverage.remarks[remark] = None

    def distribution(self, space: Space) -> Distribution:
        self._coverage.has_space = self._coverage.has_masses = self._coverage.has_unknowns = True
        free = [self._unknown("real") for _ in range(len(space) - 1)]
        masses = [*free, Symbol(self._path, self._path.terms.one, "fraction") - sum(free)]
        for mass in masses:
            self.assume(self._log(mass) >= 0)
        return Distribution.unchecked(masses, space)

    def parameter(self, low: Fraction, high: Fraction, open_low: bool, open_high: bool) -> Fraction:
        if self._input in self._listed:
            value = self._grid_value(low, high, open_high)
        else:
            value = self._unknown("real")
            if self._is_scalar:
                self.scalars[self._input] = "real"
                below, above = "≤<"[open_low], "≤<"[open_high]
                ends = self._text(low), self._text(high)
                self._record_range(f"{ends[0]} {below} {self._input} {above} {ends[1]}")
        self.assume(low < value if open_low else low <= value)
        self.assume(value < high if open_high else value <= high)
        return self._log(value)

    def _grid_value(self, low: Fraction, high: Fraction, open_high: bool) -> Fraction:
        shares = _GRID if open_high else (*_GRID, Fraction(1))
        values = [low + share * (high - low) for share in shares]
        self._coverage.is_sampled = True
        earlier = self._coverage.listed.get(self._input, {})
        relative = f"{self._input} at {', '.join(map(str, shares))} of its range"
        text = relative if Symbol in map(type, values) else one_of(self._input, values)
        self._coverage.listed[self._input] = {relative if earlier.keys() - {text} else text: None}
        return values[self._path.choose(len(values))]

    def integer(self, low: int, high: int | None) -> int:
        if self._input in self._listed:
            value = low + self._path.choose(self._listed_integers(low, high))
        else:
            value = self._unknown("integer")
            if self._is_scalar:
                self.scalars[self._input] = "integer"
                end = "" if high is None else f" ≤ {self._text(high)}"
                self._record_range(f"{self._text(low)} ≤ {self._input}{end}, an integer")
        if any(type(end) is Symbol and not end.is_an_int for end in cast(Any, (low, high))):
            self._path.refuse(f"the range of {self._input} has an end that is no integer")
        self.assume(low <= value)
        self.assume(high is None or value <= high)
        return self._log(value)

    def _listed_integers(self, low: int, high: int | None) -> int:
        count = self._length
        if any(isinstance(end, Symbol) for end in cast(Any, (low, high))):
            self._record_listing(f"the first {count} values of {self._input}")
        else:
            if high is not None and high - low < count:
                self._record_listing(f"{self._input} = {span(low, high)}")
                return high - low + 1
            self._record_listing(f"{self._input} = {span(low, low + count - 1)}")
        self._coverage.is_cut = True
        self._coverage.is_sampled |= high is None
        return count

    def _text(self, end: Any) -> str:
        terms = self._path.terms
        return formula(terms, end.term if type(end) is Symbol else terms.number(end))


class ModelValues(Symbols):
    """Gives the answers that an `Unknowns` gave, with a model's numbers for its symbols."""

    def __init__(self, unknowns: Unknowns, length: int, model: Model) -> None:
        super().__init__(unknowns.spaces, length=length)
        self._made: Iterator[Any] = iter(unknowns.made)
        self._model = model

    def _next(self, kind: Callable[[Any], T]) -> T:
        for value in self._made:
            return kind(self._model.value(value.term) if type(value) is Symbol else value)
        raise Obstacle(NOT_REPEATABLE)

    def real(self) -> Fraction:
        return self._next(Fraction)

    def assume(self, condition: object) -> None:
        if not truth(condition):
            raise Obstacle("a domain's condition holds on symbols, but not on their values")

    def choice(self, options: Sequence[T]) -> T:
        return options[self._next(int)]

    def count(self, what: str, least: int, most: int) -> int:
        return self._next(int)

    def covers(self, remark: str) -> None:
        """The scope has been recorded already."""

    def distribution(self, space: Space) -> Distribution:
        return Distribution.unchecked([self._next(Fraction) for _ in space], space)

    def parameter(self, low: Fraction, high: Fraction, open_low: bool, open_high: bool) -> Fraction:
        return self._next(Fraction)

    def integer(self, low: int, high: int | None) -> int:
        return self._next(int)
