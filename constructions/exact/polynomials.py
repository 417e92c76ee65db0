"""Polynomials with rational exponents in logs, roots and exponentials, and their signs.

Every rewriting here is an identity between real numbers, so a sign that is found is right. When
none is found, `NoNormalForm` is raised.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from constructions.exact.coprime_base import CoprimeBase
from constructions.exact.expressions import Ball, ball_sign, flint

Rational: TypeAlias = Fraction | int
# Pairs of an atom's position and its non-zero exponent, in order of position.
Monomial: TypeAlias = tuple[tuple[int, Rational], ...]
Polynomial: TypeAlias = dict[Monomial, Rational]
Exponents: TypeAlias = dict[int, Rational]

MAX_PRODUCT_TERMS = 20_000
MAX_WORK = 100_000
MAX_COEFFICIENT_BITS = 1 << 18


class NoNormalForm(Exception):
    """The rewriting would be too large, or needs a sign that is not known."""


class _Exponent(Fraction):
    """A Fraction that remembers its hash, as monomials are hashed all the time."""

    __slots__ = ("known_hash",)

    known_hash: int

    def __hash__(self) -> int:
        return self.known_hash


@lru_cache(maxsize=1 << 12)
def _exponent(numerator: int, denominator: int) -> Rational:
    if denominator == 1:
        return numerator
    exponent = _Exponent(numerator, denominator)
    exponent.known_hash = Fraction.__hash__(exponent)
    return exponent


class Atom(NamedTuple):
    """A number treated as an unknown. Only one that is `positive` takes arbitrary exponents.

    Its `argument` is an integer of the coprime base; the atom whose log it is; the monomial whose
    exp it is; the terms of a positive sum; or a function from a precision to a ball.
    """

    kind: Literal["integer", "log", "exp", "sum", "opaque"]
    argument: Any
    positive: bool


class Ring:
    """The atoms met so far, and arithmetic on polynomials in them. An atom uses only older ones."""

    def __init__(self, base: CoprimeBase, precisions: Sequence[int]) -> None:
        self.base = base
        self.precisions = precisions
        self.atoms: list[Atom] = []
        self._positions: dict[Hashable, int] = {}
        self._work = 0

    def atom(self, kind: Any, argument: Any, positive: bool = True) -> int:
        position = self._positions.setdefault((kind, argument), len(self.atoms))
        if position == len(self.atoms):
            self.atoms.append(Atom(kind, argument, positive))
        return position

    def spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise NoNormalForm

    def term(self, exponents: Exponents, coefficient: Rational = 1) -> Polynomial:
        """One term. Whole powers of integers move into the coefficient, unless they are huge."""
        monomial = []
        parts = [1, 1]
        for position, exponent in sorted(exponents.items()):
            kind, argument, _ = self.atoms[position]
            numerator, denominator = exponent.as_integer_ratio()
            if kind == "integer" and (whole := numerator // denominator):
                bits = abs(whole) * argument.bit_length()
                if bits <= MAX_COEFFICIENT_BITS:
                    self.spend(bits >> 9)
                    parts[whole < 0] *= argument ** abs(whole)
                    numerator %= denominator
            if numerator:
                monomial.append((position, _exponent(numerator, denominator)))
        return {tuple(monomial): coefficient if parts == [1, 1] else coefficient * Fraction(*parts)}

    def multiply(self, left: Polynomial, right: Polynomial) -> Polynomial:
        size, bits = len(left) * len(right), _bits(left) + _bits(right)
        if size > MAX_PRODUCT_TERMS or bits > 4 * MAX_COEFFICIENT_BITS:
            raise NoNormalForm
        self.spend(size * (1 + (bits >> 10)))
        product: Polynomial = {}
        for first, a in left.items():
            for second, b in right.items():
                if first and second:
                    add_into(product, self.term(add_into(dict(first), dict(second)), a * b))
                else:
                    add_into(product, {first or second: a * b})
        return product

    def power(self, polynomial: Polynomial, exponent: int) -> Polynomial:
        result: Polynomial = {(): 1}
        for bit in f"{exponent:b}":
            result = self.multiply(result, result)
            if bit == "1":
                result = self.multiply(result, polynomial)
        return result

    def factor_rational(self, value: Rational) -> Exponents:
        """|value| as a product of atoms."""
        return {
            self.atom("integer", factor): side * exponent
            for side, part in ((1, abs(value.numerator)), (-1, value.denominator))
            for factor, exponent in self.base.factor(part).items()
        }

    def factor(self, polynomial: Polynomial) -> tuple[int, Exponents]:
        """The sign of a polynomial, and its absolute value as a product of positive atoms."""
        single = len(polynomial) == 1 and self._is_positive(next(iter(polynomial)))
        exponents, rest = ({}, polynomial) if single else self.split(polynomial)
        sign = self.sign(rest)
        if sign == 0:
            return 0, {}
        rest = add_into({}, rest, sign)
        if len(rest) > 1 or not self._is_positive(next(iter(rest))):
            position, rest = self._sum_atom(rest)
            add_into(exponents, {position: 1})
        [(monomial, coefficient)] = rest.items()
        return sign, add_into(
            add_into(exponents, dict(monomial)), self.factor_rational(coefficient)
        )

    def _sum_atom(self, polynomial: Polynomial) -> tuple[int, Polynomial]:
        """An atom and a positive term whose product is this positive polynomial."""
        first, a = next(iter(polynomial.items()))
        for position, (kind, terms, _) in enumerate(self.atoms):
            if kind != "sum" or len(terms) != len(polynomial):
                continue
            self.spend(len(terms))
            for second, b in terms:
                exponents = add_into(dict(first), dict(second), -1)
                if (a > 0) == (b > 0) and self._is_positive(exponents.items()):
                    quotient = self.term(exponents, Fraction(a) / b)
                    if self.multiply(dict(terms), quotient) == polynomial:
                        return position, quotient
        return self.atom("sum", tuple(polynomial.items())), {(): 1}

    def _is_positive(self, monomial: Iterable[tuple[int, Rational]]) -> bool:
        return all(self.atoms[position].positive for position, _ in monomial)

    def split(self, polynomial: Polynomial) -> tuple[Exponents, Polynomial]:
        """A positive common factor, and the rest: no denominators, and sums multiplied out."""
        common: Exponents = {}
        newest = len(self.atoms)
        while sums := [p for p in _atoms_in(polynomial) if p < newest and self._is(p, "sum")]:
            newest = max(sums)
            polynomial = self._expand(self._divide_out(polynomial, [newest], common), newest)
        shared = [p for p in _atoms_in(polynomial) if self.atoms[p].positive]
        return common, self._divide_out(polynomial, shared, common)

    def _is(self, position: int, kind: str) -> bool:
        return self.atoms[position].kind == kind

    def _divide_out(
        self, polynomial: Polynomial, atoms: list[int], common: Exponents
    ) -> Polynomial:
        seen: dict[int, list[Rational]] = {position: [] for position in atoms}
        for monomial in polynomial:
            for position, exponent in monomial:
                if position in seen:
                    seen[position].append(exponent)
        least = {p: min(e) if len(e) == len(polynomial) else min(0, *e) for p, e in seen.items()}
        inverse = tuple((position, -exponent) for position, exponent in least.items() if exponent)
        if not inverse:
            return polynomial
        add_into(common, least)
        return self.multiply(polynomial, {tuple(sorted(inverse)): 1})

    def _by_exponent(self, polynomial: Polynomial, position: int) -> dict[Rational, Polynomial]:
        groups: dict[Rational, Polynomial] = {}
        for monomial, coefficient in polynomial.items():
            exponents = dict(monomial)
            groups.setdefault(exponents.pop(position, 0), {})[tuple(exponents.items())] = (
                coefficient
            )
        return groups

    def _expand(self, polynomial: Polynomial, position: int) -> Polynomial:
        terms = dict(self.atoms[position].argument)
        result: Polynomial = {}
        for exponent, group in self._by_exponent(polynomial, position).items():
            whole, part = divmod(exponent, 1)
            expanded = self.multiply(group, self.power(terms, whole))
            add_into(result, self.multiply(expanded, self.term({position: part})))
        return result

    def log(self, exponents: Exponents) -> Polynomial:
        """The log of a product of positive atoms."""
        result: Polynomial = {}
        for position, exponent in exponents.items():
            kind, argument, _ = self.atoms[position]
            if kind != "exp":
                argument = ((self.atom("log", position, positive=kind == "integer"), 1),)
            add_into(result, {argument: exponent})
        return result

    def exp(self, polynomial: Polynomial) -> Polynomial:
        exponents: Exponents = {}
        for monomial, coefficient in polynomial.items():
            if len(monomial) == 1 and monomial[0][1] == 1 and self._is(monomial[0][0], "log"):
                exponents[self.atoms[monomial[0][0]].argument] = coefficient
            else:
                exponents[self.atom("exp", monomial)] = coefficient
        return self.term(exponents)

    def sign(self, polynomial: Polynomial, may_exponentiate: bool = True) -> int:
        """−1, 0 or 1."""
        if (sign := self._evident_sign(polynomial, ())) is not None:
            return sign
        polynomial = self.split(polynomial)[1]
        if (sign := self._evident_sign(polynomial, self.precisions[:1])) is not None:
            return sign
        with suppress(NoNormalForm):
            return self._sign_by_eliminating(polynomial, may_exponentiate)
        if (sign := self._evident_sign(polynomial, self.precisions[1:])) is not None:
            return sign
        raise NoNormalForm

    def _sign_by_eliminating(self, polynomial: Polynomial, may_exponentiate: bool) -> int:
        atoms = _atoms_in(polynomial)
        logs = {p for p in atoms if self._is(p, "log") and not self.atoms[p].positive}
        if may_exponentiate and logs:
            return self._sign_by_exponentiating(polynomial, logs)
        if roots := [position for position in atoms if self._is(position, "sum")]:
            return self._sign_by_raising(polynomial, max(roots))
        raise NoNormalForm

    def _evident_sign(self, polynomial: Polynomial, precisions: Sequence[int]) -> int | None:
        if not polynomial:
            return 0
        signs = {coefficient > 0 for coefficient in polynomial.values()}
        if len(signs) == 1 and all(map(self._is_positive, polynomial)):
            return 1 if signs.pop() else -1
        for precision in precisions:
            self.spend(len(polynomial) + len(self.atoms))
            if (sign := ball_sign(self._enclose(polynomial, precision))) is not None:
                return sign
        return None

    def _sign_by_exponentiating(self, polynomial: Polynomial, logs: set[int]) -> int:
        """Compare exp of the positive terms with exp of the others, so that logs of sums merge."""
        weights = [c for m, c in polynomial.items() if not logs.isdisjoint(dict(m))]
        scale = Fraction(
            math.lcm(*(c.denominator for c in weights)),
            math.gcd(*(c.numerator for c in weights)),
        )
        above = self.exp({m: c * scale for m, c in polynomial.items() if c > 0})
        below = self.exp({m: -c * scale for m, c in polynomial.items() if c < 0})
        return self.sign(add_into(above, below, -1), may_exponentiate=False)

    def _sign_by_raising(self, polynomial: Polynomial, position: int) -> int:
        """The sign of a + b·s^(k/n), from those of a, b and |a|^n − |b|^n·s^k."""
        groups = self._by_exponent(polynomial, position)
        if len(groups) != 2:
            raise NoNormalForm
        (low, a), (high, b) = groups.items()
        sign_a, sign_b = self.sign(a, False), self.sign(b, False)
        if sign_a * sign_b >= 0:
            return sign_a or sign_b
        k, n = (high - low).as_integer_ratio()
        left = self.power(add_into({}, a, sign_a), n)
        right = self.multiply(self.power(add_into({}, b, sign_b), n), self.term({position: k}))
        return sign_a * self.sign(add_into(left, right, -1), False)

    def _enclose(self, polynomial: Polynomial, precision: int) -> Ball:
        arb = flint().arb
        balls: list[Ball] = []

        def ball(value: Rational) -> Ball:
            return arb(value.numerator) / value.denominator

        @cache
        def raised(position: int, exponent: Rational) -> Ball:
            return balls[position] ** ball(exponent)

        def total(terms: Iterable[tuple[Monomial, Rational]]) -> Ball:
            products = (math.prod((raised(p, e) for p, e in m), start=ball(c)) for m, c in terms)
            return sum(products, arb(0))

        with flint().ctx.workprec(precision):
            for kind, argument, _ in self.atoms:
                if kind == "integer":
                    balls.append(arb(argument))
                elif kind == "log":
                    balls.append(balls[argument].log())
                elif kind == "exp":
                    balls.append(total([(argument, 1)]).exp())
                else:
                    balls.append(total(argument) if kind == "sum" else argument(precision))
            return total(polynomial.items())


def add_into(
    total: dict[Any, Rational], other: dict[Any, Rational], factor: Rational = 1
) -> dict[Any, Rational]:
    """Add `factor` times `other` to `total` in place, dropping zeros, and return it."""
    for key, value in other.items():
        if factor != 1:
            value *= factor
        if key in total:
            value += total[key]
        if value:
            total[key] = value
        else:
            total.pop(key, None)
    return total


def _atoms_in(polynomial: Polynomial) -> set[int]:
    return {position for monomial in polynomial for position, _ in monomial}


def _bits(polynomial: Polynomial) -> int:
    sizes = (c.numerator.bit_length() + c.denominator.bit_length() for c in polynomial.values())
    return max(sizes, default=0)
