"""Ties between roots of polynomials, such as eigenvalues. A zero that is found is a zero."""

import math
import operator
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, reduce
from itertools import groupby, pairwise
from typing import Any

from constructions.exact.rationals import scale_to_integers
from constructions.exact.reals.expressions import Ball, flint, root_ball, working_precision
from constructions.exact.reals.polynomials import (
    Atom,
    Monomial,
    NoNormalForm,
    Polynomial,
    Rational,
    add_into,
)

_MOST_CONJUGATES = 12
# Reducing a long product of n conjugates passes through some n! terms.
_MOST_MULTIPLIED = 8
_LARGEST_DEGREE = 150
_MOST_BITS = 1 << 19
_LARGEST_EXPONENT = 64
_PRECISION = 1024


def vanishes(polynomial: Polynomial, atoms: Sequence[Atom]) -> bool:
    """Whether a polynomial in atoms, some of them roots, can be shown to be 0."""
    if _vanishes_by_symmetry(polynomial, atoms):
        return True
    with working_precision(_PRECISION):
        try:
            return _vanishes_by_degrees(polynomial, atoms)
        except NoNormalForm:
            return False


@lru_cache(maxsize=1024)
def standard_root(
    coefficients: tuple[int, ...], index: int, shift: bool
) -> tuple[tuple[int, ...], int, Fraction, Fraction]:
    """Another root r, by its data, and the offset and scale for which this is offset + scale·r.

    Multiples of one root give one r; with `shift`, so do their translates. All roots must be real.
    """
    degree = len(coefficients) - 1
    offset = Fraction(-coefficients[-2], degree * coefficients[-1]) if shift else Fraction(0)
    moved = flint().fmpq_poly(list(coefficients))(flint().fmpq_poly([_fmpq(offset), 1]))
    falling = [Fraction(int(c.p), int(c.q)) for c in reversed(moved.coeffs())]
    # The quotient of two neighbouring coefficients scales as the roots do.
    scale = next((b / a for a, b in pairwise(falling) if a and b), Fraction(1))
    integers, _ = scale_to_integers(c / falling[0] / scale**i for i, c in enumerate(falling))
    return integers[::-1], index if scale > 0 else degree - 1 - index, offset, scale


def _fmpq(value: Rational) -> Any:
    return flint().fmpq(value.numerator, value.denominator)


def _vanishes_by_symmetry(polynomial: Polynomial, atoms: Sequence[Atom]) -> bool:
    """Reduce by the relations that distinct roots of one polynomial always satisfy.

    These are Cauchy's modules: each root is a zero of what is left after dividing out those before.
    """
    roots = sorted({p for monomial in polynomial for p, _ in monomial if atoms[p].kind == "root"})
    if not roots:
        return False
    # Roots that differ by a rational shift, as for A and A + c·I, share an unknown.
    standard = [standard_root(*atoms[position].argument[:2], shift=True) for position in roots]
    unknowns = sorted({form[:2] for form in standard})
    ring = flint().fmpq_mpoly_ctx.get(("x", len(unknowns)), "lex")
    values = [
        atoms[position].argument[2]
        * (_fmpq(offset) + _fmpq(scale) * ring.gen(unknowns.index((c, k))))
        for position, (c, k, offset, scale) in zip(roots, standard, strict=True)
    ]
    most_conjugates = max(Counter(c for c, _ in unknowns).values())
    if most_conjugates > _MOST_CONJUGATES:
        return False
    relations = []
    for coefficients, group in groupby(reversed(range(len(unknowns))), lambda i: unknowns[i][0]):
        rest = [ring.constant(c) for c in reversed(coefficients)]
        for column in group:
            for i in range(1, len(rest)):
                rest[i] = rest[i] + rest[i - 1] * ring.gen(column)
            relations.append(rest.pop())
    # Whatever is not a whole power of a root is set apart, as a coefficient.
    groups: dict[Monomial, Any] = {}
    for monomial, coefficient in polynomial.items():
        exponents = dict(monomial)
        wholes = tuple(int(max(exponents.get(p, 0), 0) // 1) for p in roots)
        is_long = sum(map(bool, wholes)) > 2 and most_conjugates > _MOST_MULTIPLIED
        if is_long or max(wholes) > _LARGEST_EXPONENT:
            return False
        taken = dict(zip(roots, wholes, strict=True))
        others = tuple((p, e - taken.get(p, 0)) for p, e in monomial if e != taken.get(p, 0))
        term = math.prod(map(pow, values, wholes), start=_fmpq(coefficient))
        groups[others] = groups.get(others, 0) + term
    return all(reduce(operator.mod, reversed(relations), group) == 0 for group in groups.values())


@dataclass(frozen=True)
class _Algebraic:
    """A number with its minimal polynomial. The ball tells which factor of a resultant is its."""

    minimal: Any
    ball: Ball

    @classmethod
    def rational(cls, value: Rational) -> "_Algebraic":
        return cls(flint().fmpq_poly([-_fmpq(value), 1]), flint().arb(_fmpq(value)))

    @classmethod
    def among(cls, multiple: Any, ball: Ball) -> "_Algebraic":
        """The number in the ball, which is known to be a root of `multiple`."""
        factors = [f for f, _ in multiple.factor()[1] if _at(f, ball).contains(0)]
        if len(factors) != 1:
            raise NoNormalForm
        return cls(factors[0], ball)

    def _eliminated(self, relation: Any, degree: int, ball: Ball) -> "_Algebraic":
        """The x in the ball for which relation(x, y) = 0, where y is this number."""
        total = degree * self.minimal.degree()
        bits = total * min(degree, self.minimal.degree()) * self.minimal.numer().height_bits()
        if total > _LARGEST_DEGREE or bits > _MOST_BITS:
            raise NoNormalForm
        terms = _at(self.minimal, _plane()[1]).resultant(relation, "y").to_dict()
        coefficients = [terms.get((i, 0), 0) for i in range(max(terms, default=(0,))[0] + 1)]
        return self.among(flint().fmpq_poly(coefficients), ball)

    def equals(self, other: "_Algebraic") -> bool:
        """Both are roots of one polynomial, which is monotone between them."""
        between = self.ball.union(other.ball)
        is_shared = self.minimal % other.minimal == 0
        return is_shared and not _at(self.minimal.derivative(), between).contains(0)

    def __add__(self, other: "_Algebraic") -> "_Algebraic":
        x, y = _plane()
        relation = _at(other.minimal, x - y)
        return self._eliminated(relation, other.minimal.degree(), self.ball + other.ball)

    def __mul__(self, other: "_Algebraic") -> "_Algebraic":
        x, y = _plane()
        degree = other.minimal.degree()
        relation = sum(c * x**i * y ** (degree - i) for i, c in enumerate(other.minimal.coeffs()))
        return self._eliminated(relation, degree, self.ball * other.ball)

    def __pow__(self, exponent: Rational) -> "_Algebraic":
        if exponent == 1:
            return self
        top, bottom = exponent.numerator, exponent.denominator
        if max(abs(top), bottom) > _LARGEST_EXPONENT:
            raise NoNormalForm
        x, y = _plane()
        relation = x**bottom - y**top if top > 0 else x**bottom * y**-top - 1
        return self._eliminated(relation, bottom, self.ball ** _fmpq(exponent))


def _plane() -> Any:
    return flint().fmpq_mpoly_ctx.get(("x", "y"), "lex").gens()


def _at(polynomial: Any, point: Any) -> Any:
    return reduce(lambda total, c: total * point + c, reversed(polynomial.coeffs()), 0 * point)


def _vanishes_by_degrees(polynomial: Polynomial, atoms: Sequence[Atom]) -> bool:
    """Find the minimal polynomial of the algebraic factor before each product of other atoms."""

    @cache
    def is_algebraic(position: int) -> bool:
        kind, argument, _ = atoms[position]
        if kind == "sum":
            return all(is_algebraic(p) for monomial, _ in argument for p, _ in monomial)
        return kind in ("integer", "root")

    @cache
    def raised(position: int, exponent: Rational) -> _Algebraic:
        kind, argument, _ = atoms[position]
        if exponent != 1:
            return raised(position, 1) ** exponent
        if kind == "integer":
            return _Algebraic.rational(argument)
        if kind == "sum":
            return total(dict(argument))
        coefficients, index, sign = argument
        mirrored = flint().fmpq_poly([c * sign**i for i, c in enumerate(coefficients)])
        return _Algebraic(mirrored, sign * root_ball(coefficients, index))

    def total(terms: Mapping[Monomial, Rational]) -> _Algebraic:
        products = (
            reduce(_Algebraic.__mul__, (raised(p, e) for p, e in monomial), _Algebraic.rational(c))
            for monomial, c in terms.items()
        )
        return reduce(_Algebraic.__add__, products)

    def is_zero(terms: Polynomial) -> bool:
        if len(terms) != 2:
            return total(terms).equals(_Algebraic.rational(0))
        # With one atom alone on a side, the degree of a resultant is spared.
        (first, a), (second, b) = terms.items()
        alone, *others = add_into(dict(first), dict(second), -1).items()
        rest = tuple((position, -exponent) for position, exponent in others)
        return raised(*alone).equals(total({rest: -Fraction(b) / a}))

    groups: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in polynomial.items():
        others = tuple(part for part in monomial if not is_algebraic(part[0]))
        algebraic = tuple(part for part in monomial if is_algebraic(part[0]))
        groups.setdefault(others, {})[algebraic] = coefficient
    return all(map(is_zero, groups.values()))
