"""Polynomials with rational exponents in logs, roots and exponentials.

Every rewriting is an identity between real numbers. One that would be too large raises
`NoNormalForm`.
"""

from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from constructions.exact.reals.coprime_base import CoprimeBase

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

    def __hash__(self) -> int:  # type: ignore[override]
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
    exp it is; the terms of a positive sum; the data of a "root" step, with the sign that makes it
    positive; or a function from a precision to a ball.
    """

    kind: Literal["integer", "log", "exp", "sum", "root", "opaque"]
    argument: Any
    positive: bool


class Ring:
    """The atoms met so far, and arithmetic on polynomials in them. An atom uses only older ones."""

    def __init__(self, base: CoprimeBase) -> None:
        self.base = base
        self.atoms: list[Atom] = []
        self._positions: dict[Hashable, int] = {}
        self._work = 0
        # For an atom that is |W(x)|, with W Lambert's function: the sign of x, and |x|.
        self.lambert: dict[int, tuple[int, Exponents]] = {}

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

    def _is_positive(self, monomial: Iterable[tuple[int, Rational]]) -> bool:
        return all(self.atoms[position].positive for position, _ in monomial)

    def split(self, polynomial: Polynomial) -> tuple[Exponents, Polynomial]:
        """A positive common factor, and the rest: no denominators, and sums multiplied out."""
        common: Exponents = {}
        newest = len(self.atoms)
        while sums := [p for p in atoms_in(polynomial) if p < newest and self._is(p, "sum")]:
            newest = max(sums)
            polynomial = self._expand(self._divide_out(polynomial, [newest], common), newest)
        shared = [p for p in atoms_in(polynomial) if self.atoms[p].positive]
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
            if position in self.lambert:
                sign, size = self.lambert[position]
                add_into(result, add_into(self.log(size), {((position, 1),): -sign}), exponent)
                continue
            if kind != "exp":
                argument = ((self.atom("log", position, positive=kind == "integer"), 1),)
            add_into(result, {argument: exponent})
        return result

    def exp(self, polynomial: Polynomial) -> Polynomial:
        exponents: Exponents = {}
        for monomial, coefficient in polynomial.items():
            alone = monomial[0][0] if len(monomial) == 1 and monomial[0][1] == 1 else None
            if alone is not None and self._is(alone, "log"):
                add_into(exponents, {self.atoms[alone].argument: coefficient})
            elif alone is not None and alone in self.lambert:
                sign, size = self.lambert[alone]
                add_into(exponents, {**size, alone: -1}, sign * coefficient)
            else:
                add_into(exponents, {self.atom("exp", monomial): coefficient})
        return self.term(exponents)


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


def atoms_in(polynomial: Polynomial) -> set[int]:
    return {position for monomial in polynomial for position, _ in monomial}


def _bits(polynomial: Polynomial) -> int:
    sizes = (c.numerator.bit_length() + c.denominator.bit_length() for c in polynomial.values())
    return max(sizes, default=0)
