"""The signs of polynomials in logs, roots and exponentials. A sign that is found is right."""

import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache

from constructions.exact.reals.algebraic import vanishes
from constructions.exact.reals.coprime_base import CoprimeBase
from constructions.exact.reals.expressions import (
    Ball,
    ball_sign,
    flint,
    root_ball,
    working_precision,
)
from constructions.exact.reals.polynomials import (
    Exponents,
    Monomial,
    NoNormalForm,
    Polynomial,
    Rational,
    Ring,
    add_into,
    atoms_in,
)


class OrderedRing(Ring):
    """A `Ring` that also finds signs, or raises NoNormalForm, and so can take roots and logs."""

    def __init__(self, base: CoprimeBase, precisions: Sequence[int]) -> None:
        super().__init__(base)
        self.precisions = precisions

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

    def sign(self, polynomial: Polynomial, may_exponentiate: bool = True) -> int:
        """−1, 0 or 1."""
        if (sign := self._evident_sign(polynomial, ())) is not None:
            return sign
        polynomial = self.split(polynomial)[1]
        if (sign := self._evident_sign(polynomial, self.precisions[:1])) is not None:
            return sign
        if self._is_tie_of_roots(polynomial):
            return 0
        with suppress(NoNormalForm):
            return self._sign_by_eliminating(polynomial, may_exponentiate)
        if (sign := self._evident_sign(polynomial, self.precisions[1:])) is not None:
            return sign
        raise NoNormalForm

    def _is_tie_of_roots(self, polynomial: Polynomial) -> bool:
        exponents = [e for monomial in polynomial for p, e in monomial if self._is(p, "root")]
        if not exponents:
            return False
        if len(polynomial) == 2 and all(map(self._is_positive, polynomial)):
            # Two terms of opposite signs, as in a product of singular values: clear the roots.
            degree = math.lcm(*(exponent.denominator for exponent in exponents))
            left, right = (self.power({m: max(c, -c)}, degree) for m, c in polynomial.items())
            polynomial = self.split(add_into(left, right, -1))[1]
        return not polynomial or vanishes(polynomial, self.atoms)

    def _sign_by_eliminating(self, polynomial: Polynomial, may_exponentiate: bool) -> int:
        atoms = atoms_in(polynomial)
        logs = {p for p in atoms if self._is(p, "log") and not self.atoms[p].positive}
        if may_exponentiate and logs:
            return self._sign_by_exponentiating(polynomial, logs)
        if roots := [position for position in atoms if self._is(position, "sum")]:
            return self._sign_by_raising(polynomial, max(roots))
        if len(polynomial) == 2 and any(self._is(position, "exp") for position in atoms):
            return self._sign_by_logs(polynomial)
        raise NoNormalForm

    def _sign_by_logs(self, polynomial: Polynomial) -> int:
        """The sign of a − b for two positive terms that are too large for balls."""
        if not all(map(self._is_positive, polynomial)):
            raise NoNormalForm
        difference: Polynomial = {}
        for monomial, coefficient in polynomial.items():
            sign, exponents = self.factor({monomial: coefficient})
            add_into(difference, self.log(exponents), sign)
        return self.sign(difference, False)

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

        with working_precision(precision):
            for kind, argument, _ in self.atoms:
                if kind == "integer":
                    balls.append(arb(argument))
                elif kind == "log":
                    balls.append(balls[argument].log())
                elif kind == "exp":
                    balls.append(total([(argument, 1)]).exp())
                elif kind == "root":
                    balls.append(root_ball(*argument[:2]) * argument[2])
                else:
                    balls.append(total(argument) if kind == "sum" else argument(precision))
            return total(polynomial.items())
