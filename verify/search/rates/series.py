"""Exact asymptotic expansions in a parameter L that tends to ∞.

A series is a few terms c·m and a remainder O(m′), and it is a true statement about all large L.
Whatever its terms cannot settle raises `Unsettled`: nothing is guessed.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cmp_to_key
from typing import Any, TypeAlias

from constructions.exact.reals.functions import exp, floor, log, power

Scale: TypeAlias = tuple[Fraction | int, ...]
"""L^a·(log L)^b·(log log L)^c…, which tends to ∞, by its exponents. Tuples order as scales do."""
Monomial: TypeAlias = tuple[tuple[Scale, Any], ...]
"""exp(Σ c·scale), by its scales and their exact coefficients, from the largest. () is 1."""

_DEPTH = 8
_MOST_TERMS = 4
_ORDER = 3
_LARGEST_EXPANDED_POWER = 4
_LOGS = [tuple(int(i == depth) for i in range(_DEPTH)) for depth in range(_DEPTH)]


class Unsettled(ArithmeticError):
    """The expansion does not show this value or sign."""


def _sign(number: Any) -> int:
    return 1 if number > 0 else -1 if number < 0 else 0


def _times(first: Monomial, second: Monomial, exponent: Any = 1) -> Monomial:
    """first · second^exponent."""
    merged = dict(first)
    for scale, coefficient in second:
        added = coefficient if type(exponent) is int and exponent == 1 else exponent * coefficient
        merged[scale] = merged[scale] + added if scale in merged else added
    return tuple((s, merged[s]) for s in sorted(merged, reverse=True) if merged[s] != 0)


def _compare(first: Monomial, second: Monomial) -> int:
    """The sign of log(first/second) for large L."""
    quotient = _times(first, second, -1) if second else first
    return _sign(quotient[0][1]) if quotient else 0


_BY_SIZE = cmp_to_key(_compare)


def _as_monomial(scale: Scale) -> Monomial:
    if scale[-1]:
        raise Unsettled
    return tuple((_LOGS[depth + 1], a) for depth, a in enumerate(scale) if a)


def _as_scale(monomial: Monomial) -> Scale:
    exponents = dict(monomial)
    scale = (*(exponents.pop(unit, 0) for unit in _LOGS[1:]), 0)
    if exponents or not all(isinstance(a, int | Fraction) for a in scale):
        raise Unsettled
    return scale


@dataclass(frozen=True, eq=False)
class Series:
    """The terms decrease, have coefficients other than 0, and are all larger than `rest`."""

    terms: tuple[tuple[Monomial, Any], ...] = ()
    rest: Monomial | None = None

    @classmethod
    def of(cls, terms: Iterable[tuple[Monomial, Any]], *rests: Monomial | None) -> Series:
        rest = max((r for r in rests if r is not None), key=_BY_SIZE, default=None)
        merged: list[tuple[Monomial, Any]] = []
        for monomial, coefficient in sorted(terms, key=lambda t: _BY_SIZE(t[0]), reverse=True):
            if rest is not None and _compare(monomial, rest) <= 0:
                break
            if merged and _compare(monomial, merged[-1][0]) == 0:
                coefficient += merged.pop()[1]
            merged.append((monomial, coefficient))
        merged = [term for term in merged if term[1] != 0]
        if len(merged) > _MOST_TERMS:
            rest = merged[_MOST_TERMS][0]
        return cls(tuple(merged[:_MOST_TERMS]), rest)

    @classmethod
    def constant(cls, value: Any) -> Series:
        return cls.of([((), Fraction(value) if isinstance(value, int) else value)])

    @classmethod
    def iterated_log(cls, depth: int) -> Series:
        """L itself at depth 0, log L at 1, and so on."""
        return cls(((_as_monomial(_LOGS[depth]), Fraction(1)),))

    @property
    def size(self) -> Monomial | None:
        """The value is O of this. None for an exact 0."""
        return self.terms[0][0] if self.terms else self.rest

    def sign(self) -> int:
        """The sign for all large L."""
        if not self.terms and self.rest is not None:
            raise Unsettled
        return _sign(self.terms[0][1]) if self.terms else 0

    def __add__(self, other: Series) -> Series:
        return Series.of(self.terms + other.terms, self.rest, other.rest)

    def __neg__(self) -> Series:
        return Series(tuple((monomial, -c) for monomial, c in self.terms), self.rest)

    def __sub__(self, other: Series) -> Series:
        return self + -other

    def __mul__(self, other: Series) -> Series:
        terms = [(_times(m, n), c * d) for m, c in self.terms for n, d in other.terms]
        pairs = ((self.rest, other.size), (self.size, other.rest))
        return Series.of(terms, *(_times(a, b) for a, b in pairs if None not in (a, b)))  # type: ignore[arg-type]

    def __truediv__(self, other: Series) -> Series:
        return self * other._to_the(Fraction(-1))

    def __abs__(self) -> Series:
        return -self if self.terms and self.sign() < 0 else self

    def __pow__(self, exponent: Series) -> Series:
        if exponent.rest is None and not any(monomial for monomial, _ in exponent.terms):
            return self._to_the(exponent.terms[0][1] if exponent.terms else Fraction(0))
        return (exponent * self.log()).exp()

    def _to_the(self, exponent: Any) -> Series:
        if isinstance(exponent, Fraction) and exponent in range(_LARGEST_EXPANDED_POWER + 1):
            return math.prod([self] * int(exponent), start=Series.constant(1))
        if self.size is None and exponent > 0:
            return self
        monomial, coefficient, small = self._factored()
        binomials = [Fraction(1)]
        for k in range(1, _ORDER):
            binomials.append(binomials[-1] * (exponent - k + 1) / k)
        leading = Series(((_times((), monomial, exponent), power(coefficient, exponent)),))
        return leading * small._taylor(binomials)

    def log(self) -> Series:
        if self.sign() <= 0:
            raise Unsettled
        monomial, coefficient, small = self._factored()
        logs = [(_as_monomial(scale), c) for scale, c in monomial]
        tail = small._taylor([0, *(Fraction((-1) ** (k + 1), k) for k in range(1, _ORDER))])
        return Series.of([*logs, ((), log(coefficient))]) + tail

    def exp(self) -> Series:
        large, constant, small = self._split()
        monomial = tuple((_as_scale(m), c) for m, c in large)
        tail = small._taylor([Fraction(1, math.factorial(k)) for k in range(_ORDER)])
        return Series(((monomial, exp(constant)),)) * tail

    def floor(self) -> Series:
        if self.size is not None and _compare(self.size, ()) > 0:
            return Series.of(self.terms, self.rest, ())
        _, constant, small = self._split()
        whole = floor(constant)
        return Series.constant(whole - (whole == constant and small.sign() < 0))

    def _factored(self) -> tuple[Monomial, Any, Series]:
        """(m, c, ε), where this is c·m·(1 + ε) and ε tends to 0."""
        if not self.terms:
            raise Unsettled
        (monomial, coefficient), *others = self.terms
        terms = tuple((_times(m, monomial, -1), c / coefficient) for m, c in others)
        rest = None if self.rest is None else _times(self.rest, monomial, -1)
        return monomial, coefficient, Series(terms, rest)

    def _split(self) -> tuple[list[tuple[Monomial, Any]], Any, Series]:
        """The terms that tend to ±∞, the constant, and what tends to 0."""
        if self.rest is not None and _compare(self.rest, ()) >= 0:
            raise Unsettled
        large = [term for term in self.terms if _compare(term[0], ()) > 0]
        constant = next((c for monomial, c in self.terms if not monomial), Fraction(0))
        small = tuple(term for term in self.terms if _compare(term[0], ()) < 0)
        return large, constant, Series(small, self.rest)

    def _taylor(self, coefficients: Sequence[Any]) -> Series:
        """A function that is analytic at 0, from its first coefficients, at this small argument."""
        if self.size is None:
            return Series.constant(coefficients[0])
        total = Series((), _times((), self.size, len(coefficients)))
        raised = Series.constant(1)
        for coefficient in coefficients:
            total += Series.constant(coefficient) * raised
            raised *= self
        return total

    def powers_of_logs(self) -> Scale | None:
        """The leading term's exponents of L, log L and so on, if it is such a product."""
        try:
            return _as_scale(self._factored()[0])
        except Unsettled:
            return None
