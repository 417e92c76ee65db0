"""The reverse of `Domain.symbolic`: the answers from which it would build a given value."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeVar

from constructions.errors import InputError
from constructions.exact.rationals import parse_rational
from constructions.measures.channels import Channel
from constructions.measures.distribution import Distribution
from constructions.measures.family import Family
from constructions.measures.space import Event, Space
from verify.claims.domains.base import Domain
from verify.claims.domains.scope import SpaceName, Symbols
from verify.claims.values import Json

T = TypeVar("T")

_ANY_LENGTH = 64


def answers_for(domain: Domain[T], value: T, spaces: Mapping[SpaceName, Space]) -> list[Any] | None:
    """None if they cannot be read off the value's parts, in their order."""
    stored = domain.to_json(value)
    # A domain whose unknowns are no parts of its values, such as a matrix's factors, lists them.
    parts = getattr(domain, "symbolic_parts", None)
    for whole in [parts(value)] if parts else _views(value, stored):
        reader = _PartReader(spaces, whole)
        try:
            if domain.to_json(domain.symbolic(reader)) == stored:
                return reader.answers
        except Exception:
            # The domain was given answers that were read wrongly, and may raise anything.
            continue
    return None


def _views(value: Any, stored: Json) -> Iterator[Any]:
    """A derived value stores what it is made from, and a symmetric table is one triangle."""
    yield value
    yield (numbers := _with_numbers(stored))
    yield from _triangles(numbers)


def _with_numbers(data: Json) -> Any:
    if isinstance(data, list | dict):
        return list(map(_with_numbers, _parts(data)))
    if isinstance(data, str):
        with suppress(InputError):
            return parse_rational(data)
    return data


def _is_law(part: Any) -> bool:
    is_row = isinstance(part, list) and all(isinstance(mass, Fraction | int) for mass in part)
    return is_row or (isinstance(part, Distribution) and part.is_rational)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, str | Space | Event):
        return []
    if isinstance(value, Channel):
        return list(value.rows)
    if isinstance(value, Mapping):
        return list(value.values())
    if isinstance(value, Iterable):
        return list(value)
    if dataclasses.is_dataclass(value):
        return [getattr(value, field.name) for field in dataclasses.fields(value)]
    return []


def _triangles(value: Any) -> Iterable[list[list[Any]]]:
    rows = [_parts(row) for row in _parts(value)]
    if rows and all(len(row) == len(rows) for row in rows):
        yield [row[i:] for i, row in enumerate(rows)]
        yield [row[: i + 1] for i, row in enumerate(rows)]


class _PartReader(Symbols):
    """Answers each question from the next part of the value that is of the right kind."""

    def __init__(self, spaces: Mapping[SpaceName, Space], value: object) -> None:
        super().__init__(spaces, length=_ANY_LENGTH)
        self._unread = [value]
        self.answers: list[Any] = []

    def _take(self, fits: Callable[[Any], object]) -> Any:
        while not fits(part := self._unread.pop()):
            self._unread.extend(reversed(_parts(part)))
        return part

    def _log(self, answer: T) -> T:
        self.answers.append(answer)
        return answer

    def real(self) -> Fraction:
        return self._log(Fraction(self._take(lambda part: isinstance(part, Fraction | int))))

    def assume(self, condition: object) -> None:
        if not condition:
            raise LookupError("the value is not one that the symbolic form has")

    def choice(self, options: Sequence[T]) -> T:
        return options[self._log(options.index(self._take(options.__contains__)))]

    def count(self, what: str, least: int, most: int | None) -> int:
        items = list(self._take(lambda part: isinstance(part, tuple | list | Family)))
        self._unread.extend(reversed(items))
        self.assume(least <= len(items))
        return self._log(len(items))

    def covers(self, remark: str) -> None:
        """No scope is recorded."""

    def distribution(self, space: Space) -> Distribution:
        masses = [self._log(Fraction(mass)) for mass in self._take(_is_law)]
        return Distribution(masses, space)

    def parameter(
        self, low: Fraction | None, high: Fraction | None, open_low: bool, open_high: bool
    ) -> Fraction:
        value = self.real()
        self.assume(low is None or (low < value if open_low else low <= value))
        self.assume(high is None or (value < high if open_high else value <= high))
        return value

    def integer(self, low: int | None, high: int | None) -> int:
        value = self._take(lambda part: isinstance(part, Fraction | int))
        self.assume(value.denominator == 1)
        self.assume((low is None or low <= value) and (high is None or value <= high))
        return self._log(int(value))
