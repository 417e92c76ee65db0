"""The domain of listed values."""

from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any, TypeVar

from constructions.errors import InputError
from constructions.exact.rationals import rational
from verify.claims.domains.base import Domain, EmptyDomainError, Size
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import Source
from verify.claims.values import Json, abridged, plain, show

T = TypeVar("T")


class SampledFrom(Domain[T]):
    def __init__(self, values: list[T], names: list[str] | None) -> None:
        self._values = values
        self._names = names
        self._are_numbers = not names and all(type(value) in (int, Fraction) for value in values)
        self._forms = names or [plain(value) for value in values]

    def _position(self, value: T) -> int:
        for position, option in enumerate(self._values):
            if option is value:
                return position
        try:
            return self._values.index(value)
        except ValueError:
            raise InputError(f"{show(value)} is not one of the listed values") from None

    def draw(self, source: Source) -> T:
        return source.choice(self._values)

    def to_json(self, value: T) -> Json:
        return self._forms[self._position(value)]

    def from_json(self, data: Json, scope: Scope) -> T:
        if data not in self._forms:
            raise InputError(f"{abridged(data)} is not one of {abridged(self._forms, 200)}")
        return self._values[self._forms.index(data)]

    def show(self, value: T) -> str:
        return self._names[self._position(value)] if self._names else show(value)

    def enumerate(self, scope: Scope) -> list[T]:
        return self._values

    def extent(self, scope: Scope) -> str:
        return ""

    def simpler(self, value: T) -> list[T]:
        return self._values[: self._position(value)]

    def size(self, value: T) -> Size:
        return Size(detail=self._position(value))

    def measure(self, value: T) -> tuple[int | Fraction, str]:
        if self._are_numbers:
            return super().measure(value)
        return self._position(value) + 1, "in its list"

    def symbolic(self, symbols: Symbols) -> T:
        return symbols.choice(self._values)


def sampled_from(values: Iterable[T] | Mapping[str, T]) -> Domain[T]:
    """The listed values, simplest first. Given a dict, a witness records the value's key."""
    names: Any = None
    if isinstance(values, Mapping):
        names, listed = [str(key) for key in values], list(values.values())
    else:
        listed = sorted(values, key=show) if type(values) in (set, frozenset) else list(values)
    if not listed:
        raise EmptyDomainError("sampled_from needs at least one value")
    for value in listed:
        if isinstance(value, float):
            rational(value, "a listed value")
    domain = SampledFrom(listed, names)
    read_back = ((value, domain.from_json(domain.to_json(value), Scope({}))) for value in listed)
    if any(back is not value and back != value for value, back in read_back):
        raise InputError("a witness could not tell these values apart; give them names in a dict")
    return domain
