"""Ties between roots of polynomials, such as eigenvalues. A zero that is found is a zero."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from typing import Any

from constructions.exact.reals.expressions import Ball, flint, root_ball, working_precision
from constructions.exact.reals.polynomials import (
    Atom,
    Monomial,
    NoNormalForm,
    Polynomial,
    Rational,
)

_MOST_CONJUGATES = 12
_LARGEST_DEGREE = 256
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


def _fmpq(value: Rational) -> Any:
    return flint().fmpq(value.numerator, value.denominator)


def _vanishes_by_symmetry(polynomial: Polynomial, atoms: Sequence[Atom]) -> bool:
    """Reduce by the relations that distinct roots of one polynomial always satisfy.

    These are Cauchy's modules: each root is a zero of what is left after dividing out those before.
    """
    roots = sorted({p for monomial in polynomial for p, _ in monomial if atoms[p].kind == "root"})
    conjugates: dict[tuple[int, ...], list[int]] = {}
    for column, position in enumerate(roots):
        conjugates.setdefault(atoms[position].argument[0], []).append(column)
    if max(map(len, conjugates.values())) > _MOST_CONJUGATES:
        return False
    ring = flint().fmpq_mpoly_ctx.get(("x", len(roots)), "lex")
    relations = []
    for coefficients, columns in conjugates.items():
        rest = [ring.constant(c) for c in reversed(coefficients)]
        for column in reversed(columns):
            root = atoms[roots[column]].argument[2] * ring.gen(column)
            for i in range(1, len(rest)):
                rest[i] = rest[i] + rest[i - 1] * root
            relations.append(rest.pop())
    # Whatever is not a whole power of a root is set apart, as a coefficient.
    groups: dict[Monomial, dict[tuple[int, ...], Any]] = {}
    for monomial, coefficient in polynomial.items():
        exponents = dict(monomial)
        wholes = tuple(int(max(exponents.get(p, 0), 0) // 1) for p in roots)
        if max(wholes) > _LARGEST_EXPONENT:
            return False
        taken = dict(zip(roots, wholes, strict=True))
        others = tuple((p, e - taken.get(p, 0)) for p, e in monomial if e != taken.get(p, 0))
        groups.setdefault(others, {})[wholes] = _fmpq(coefficient)
    return all(
        reduce(lambda rest, relation: rest % relation, reversed(relations), ring.from_dict(group))
        == 0
        for group in groups.values()
    )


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
        if degree * self.minimal.degree() > _LARGEST_DEGREE:
            raise NoNormalForm
        terms = _at(self.minimal, _plane()[1]).resultant(relation, "y").to_dict()
        coefficients = [terms.get((i, 0), 0) for i in range(max(terms, default=(0,))[0] + 1)]
        return self.among(flint().fmpq_poly(coefficients), ball)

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

    groups: dict[Monomial, Polynomial] = {}
    for monomial, coefficient in polynomial.items():
        others = tuple(part for part in monomial if not is_algebraic(part[0]))
        algebraic = tuple(part for part in monomial if is_algebraic(part[0]))
        groups.setdefault(others, {})[algebraic] = coefficient
    # An irreducible polynomial with no constant term is a multiple of x.
    return all(total(group).minimal[0] == 0 for group in groups.values())
