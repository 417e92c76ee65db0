"""A domain that is another one seen through a map."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Generic, TypeVar

from constructions.errors import InputError
from verify.claims.domains.base import Domain, Merge, Size
from verify.claims.domains.scope import Scope, Symbols
from verify.claims.domains.source import Source
from verify.claims.values import Json

S = TypeVar("S")
T = TypeVar("T")


class Mapped(Domain[T], Generic[S, T]):
    """The images of a domain's values. Each method goes `back`, asks that domain, and returns."""

    def __init__(self, inner: Domain[S], forward: Callable[[S], T], back: Callable[[T], S]) -> None:
        self.inner, self.forward, self.back = inner, forward, back

    def draw(self, source: Source) -> T:
        return self.forward(self.inner.draw(source))

    def to_json(self, value: T) -> Json:
        return self.inner.to_json(self.back(value))

    def from_json(self, data: Json, scope: Scope) -> T:
        return self.forward(self.inner.from_json(data, scope))

    def enumerate(self, scope: Scope) -> Iterable[T] | None:
        listed = self.inner.enumerate(scope)
        return None if listed is None else map(self.forward, listed)

    def extent(self, scope: Scope) -> str:
        return self.inner.extent(scope)

    def simpler(self, value: T) -> Iterable[T]:
        # A simpler value may lie outside the inner domain, where the map need not be defined.
        for smaller in self.inner.simpler(self.back(value)):
            try:
                yield self.forward(smaller)
            except (ArithmeticError, ValueError, LookupError):
                continue

    def rounded(self, value: T, denominator: int) -> T:
        return self.forward(self.inner.rounded(self.back(value), denominator))

    def merged(self, value: T, merge: Merge) -> T:
        return self.forward(self.inner.merged(self.back(value), merge))

    def nearby(self, value: T, source: Source) -> T:
        return self.forward(self.inner.nearby(self.back(value), source))

    def fit(self, value: T, scope: Scope) -> T | None:
        fitted = self.inner.fit(self.back(value), scope)
        return None if fitted is None else self.forward(fitted)

    def size(self, value: T) -> Size:
        return self.inner.size(self.back(value))

    def measure(self, value: T) -> tuple[int | Fraction, str]:
        if isinstance(value, int | Fraction):
            return super().measure(value)
        return self.inner.measure(self.back(value))

    def on_boundary(self, value: T) -> bool:
        return self.inner.on_boundary(self.back(value))

    def symbolic(self, symbols: Symbols) -> T:
        return self.forward(self.inner.symbolic(symbols))


def mapped(domain: Domain[S], forward: Callable[[S], T], back: Callable[[T], S]) -> Domain[T]:
    """The values ``forward(x)`` for x in `domain`. `back` gives an x for each such value.

    A witness stores x. Listing, shrinking and proofs all carry over.

    >>> from verify import integers
    >>> even = mapped(integers(1), lambda k: 2 * k, lambda n: n // 2)
    """
    if not (isinstance(domain, Domain) and callable(forward) and callable(back)):
        raise InputError(
            "mapped takes a domain, a map and its inverse, as in "
            "mapped(integers(1), lambda k: 2 * k, lambda n: n // 2)"
        )
    return Mapped(domain, forward, back)
