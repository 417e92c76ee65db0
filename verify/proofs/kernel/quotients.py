"""Quotients of polynomials in variables and in atoms such as log(1 + x).

A quotient is only ever used on a box where all its atoms are defined and its denominator is
nowhere zero. Whoever divides must have shown that first. Each factor of such a denominator is
nowhere zero too, so cancelling it changes no value, whatever identities hold between the atoms.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import combinations
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mpoly_ctx

from verify.proofs.kernel.errors import need
from verify.proofs.kernel.work import remembered, spend

MAX_TERMS = 1_500
MAX_DEGREE = 64
MAX_BITS = 8_192
MAX_ATOMS = 40
MAX_KEY = 4_000
MAX_INDEX = 12
# Of monomials that a factor could have: sparse polynomials can have dense factors.
MAX_DENSE = 3_000_000

Polynomial: TypeAlias = Any  # flint's fmpq_mpoly
Operand: TypeAlias = "Quotient | Fraction | int"


class Indeterminate:
    """An atom: a variable, pi, or the log, exp, normal_cdf or `index`-th root of a quotient.

    The argument of a log or a root is a polynomial, and is positive wherever the atom is used.
    """

    def __init__(
        self, kind: str, argument: Quotient | None = None, index: int = 1, name: str = ""
    ) -> None:
        self.kind, self.index, self.name = kind, index, name
        self.argument = ZERO if argument is None else argument
        self.variables: frozenset[str] = frozenset([name]) if name else self.argument.variables
        self.depth: int = max((atom.depth + 1 for atom in self.argument.atoms), default=0)
        self.key: str = f"{kind}{index}{name!r}({self.argument.key})"
        need(len(self.key) <= MAX_KEY, "a function's argument is too large")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Indeterminate) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)


class Quotient:
    """top/bottom in lowest terms. The atoms are sorted by their text, never by their age."""

    def __init__(self, atoms: tuple[Indeterminate, ...], top: Polynomial, bottom: Polynomial):
        self.atoms, self.top, self.bottom = atoms, top, bottom

    @cached_property
    def key(self) -> str:
        return f"{self.top}|{self.bottom}|{','.join(atom.key for atom in self.atoms)}"

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(atom.variables for atom in self.atoms))

    @cached_property
    def rational(self) -> Fraction | None:
        return None if self.atoms else sum(map(fraction, self.top.coeffs()), Fraction(0))

    @cached_property
    def numerator(self) -> Quotient:
        return self if self.bottom.is_one() else polynomial(self.atoms, self.top)

    @cached_property
    def denominator(self) -> Quotient:
        return ONE if self.bottom.is_one() else polynomial(self.atoms, self.bottom)

    @property
    def atom(self) -> Indeterminate | None:
        """The atom that this is, if it is nothing more."""
        is_atom = len(self.atoms) == 1 and self.bottom.is_one() and self.top == ring(1).gen(0)
        return self.atoms[0] if is_atom else None

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Quotient) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __neg__(self) -> Quotient:
        return Quotient(self.atoms, -self.top, self.bottom)

    def __add__(self, other: Operand) -> Quotient:
        other = constant(other)
        if not self or not other:
            return self or other
        atoms, (a, b), (c, d) = _together(self, other)
        if b == d:
            return _lowest_terms(atoms, a + c, b)
        return _lowest_terms(atoms, _times(a, d) + _times(c, b), _times(b, d))

    def __sub__(self, other: Operand) -> Quotient:
        return self + -other

    def __mul__(self, other: Operand) -> Quotient:
        other = constant(other)
        if self is ONE or other is ONE:
            return other if self is ONE else self
        atoms, (a, b), (c, d) = _together(self, other)
        return _lowest_terms(atoms, _times(a, c), _times(b, d))

    def __truediv__(self, other: Operand) -> Quotient:
        atoms, (a, b), (c, d) = _together(self, constant(other))
        return _lowest_terms(atoms, _times(a, d), _times(b, c))

    def __pow__(self, exponent: int) -> Quotient:
        if exponent < 0:
            return ONE / self**-exponent
        if exponent <= 1:
            return self if exponent else ONE
        need(exponent <= MAX_BITS, "a power is too large")
        half = self ** (exponent // 2)
        return half * half * self ** (exponent % 2)


@cache
def ring(size: int) -> Any:
    return fmpq_mpoly_ctx.get(("g", size), "lex")


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def constant(value: Operand) -> Quotient:
    if isinstance(value, Quotient):
        return value
    return Quotient((), ring(0).constant(fmpq(value.numerator, value.denominator)), _UNIT)


_UNIT = ring(0).constant(1)
ZERO, ONE = constant(0), constant(1)


def of_atom(atom: Indeterminate) -> Quotient:
    return Quotient((atom,), ring(1).gen(0), ring(1).constant(1))


def unknown(name: str) -> Quotient:
    need(name, "a variable needs a name")
    return of_atom(Indeterminate("variable", name=name))


def polynomial(atoms: tuple[Indeterminate, ...], top: Polynomial) -> Quotient:
    return _trimmed(atoms, top, ring(len(atoms)).constant(1))


def total(parts: Iterable[Quotient]) -> Quotient:
    return sum(parts, ZERO)


def product(parts: Iterable[Quotient]) -> Quotient:
    return math.prod(parts, start=ONE)


@remembered
def factors(f: Quotient) -> tuple[Fraction, tuple[tuple[Quotient, int], ...]]:
    """A polynomial as a rational times powers of irreducible polynomials."""
    if f.rational is not None:
        return f.rational, ()
    spend(10 + len(f.top) * (2 + len(f.top) // 50) + int(f.top.total_degree()) ** 2 // 4)
    scale, powers = f.top.factor()
    found = [(polynomial(f.atoms, factor), int(power)) for factor, power in powers]
    return fraction(scale), tuple(sorted(found, key=lambda pair: pair[0].key))


def coefficients(f: Quotient, chosen: Sequence[Indeterminate]) -> dict[tuple[int, ...], Quotient]:
    """A polynomial's coefficient of each monomial in the chosen atoms."""
    spend(1 + len(f.top))
    places = [f.atoms.index(atom) if atom in f.atoms else None for atom in chosen]
    groups: dict[tuple[int, ...], dict[tuple[int, ...], fmpq]] = {}
    for powers, scale in f.top.terms():
        monomial = tuple(0 if place is None else int(powers[place]) for place in places)
        rest = tuple(0 if place in places else power for place, power in enumerate(powers))
        groups.setdefault(monomial, {})[rest] = scale
    context = ring(len(f.atoms))
    return {key: polynomial(f.atoms, context.from_dict(terms)) for key, terms in groups.items()}


def composed(f: Quotient, images: Mapping[Indeterminate, Quotient]) -> Quotient:
    """A polynomial with some of its atoms replaced, all at once."""
    chosen = [atom for atom in f.atoms if atom in images]
    if not chosen:
        return f
    return total(
        scale * product(_power(images[atom], k) for atom, k in zip(chosen, powers, strict=True))
        for powers, scale in coefficients(f, chosen).items()
    )


@remembered
def _power(f: Quotient, exponent: int) -> Quotient:
    return f**exponent


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    size = len(a) * len(b)
    need(size <= 50 * MAX_TERMS, "an expression is too large")
    spend(size // 40)
    return a * b


def _together(f: Quotient, g: Quotient) -> tuple[tuple[Indeterminate, ...], Any, Any]:
    """The atoms of both, and the top and bottom of each as polynomials in those."""
    if f.atoms == g.atoms:
        return f.atoms, (f.top, f.bottom), (g.top, g.bottom)
    atoms = tuple(sorted({*f.atoms, *g.atoms}, key=lambda atom: (-atom.depth, atom.key)))
    need(len(atoms) <= MAX_ATOMS, "an expression has too many atoms")
    return atoms, _moved(f.atoms, atoms, f.top, f.bottom), _moved(g.atoms, atoms, g.top, g.bottom)


def _moved(
    old: tuple[Indeterminate, ...], new: tuple[Indeterminate, ...], *parts: Polynomial
) -> Sequence[Polynomial]:
    """The same polynomials in another list of atoms, which has all those that occur in them."""
    if len(old) == len(new):
        return parts
    places = {atom.key: place for place, atom in enumerate(new)}
    mapping = {place: places[atom.key] for place, atom in enumerate(old) if atom.key in places}
    context = ring(len(new))
    return [part.project_to_context(context, mapping) for part in parts]


def _trimmed(atoms: tuple[Indeterminate, ...], top: Polynomial, bottom: Polynomial) -> Quotient:
    spend(2)
    degrees = zip(atoms, top.degrees(), bottom.degrees(), strict=True)
    used = tuple(atom for atom, above, below in degrees if above > 0 or below > 0)
    return Quotient(used, *_moved(atoms, used, top, bottom))


def _admit(part: Polynomial) -> None:
    degree = int(part.total_degree())
    need(len(part) <= MAX_TERMS and degree <= MAX_DEGREE, "an expression is too large")
    bits = max((scale.height_bits() for scale in part.coeffs()), default=0)
    need(bits <= MAX_BITS and len(part) * bits <= 50 * MAX_BITS, "a number is too large")
    spend(1 + len(part) * (64 + bits) // 512)
    if degree > 8:
        dense = math.prod(int(k) + 1 for k in part.degrees())
        need(dense <= MAX_DENSE, "an expression is too large")
        spend(dense // 2000)


def _lowest_terms(
    atoms: tuple[Indeterminate, ...], top: Polynomial, bottom: Polynomial
) -> Quotient:
    need(not bottom.is_zero(), "a division by zero")
    _admit(top)
    if not bottom.is_one():
        _admit(bottom)
        spend(2 + (len(top) + len(bottom)) // 2)
        common = top.gcd(bottom)
        common *= bottom.leading_coefficient() / common.leading_coefficient()
        top, bottom = top / common, bottom / common
        need(max(len(top), len(bottom)) <= MAX_TERMS, "an expression is too large")
    return _with_plain_roots(_trimmed(atoms, top, bottom))


def _with_plain_roots(f: Quotient) -> Quotient:
    """Two roots of one argument are powers of a third, and no root stands to its own index."""
    roots = [atom for atom in f.atoms if atom.kind == "root"]
    for first, second in combinations(roots, 2):
        index = math.lcm(first.index, second.index)
        if first.argument == second.argument and index <= MAX_INDEX:
            common = of_atom(Indeterminate("root", first.argument, index))
            images = {root: common ** (index // root.index) for root in (first, second)}
            return composed(f.numerator, images) / composed(f.denominator, images)
    for place, atom in enumerate(f.atoms):
        if atom.kind == "root" and (
            max(f.top.degrees()[place], f.bottom.degrees()[place]) >= atom.index
        ):
            return _without_powers(f.numerator, atom) / _without_powers(f.denominator, atom)
    return f


def _without_powers(f: Quotient, root: Indeterminate) -> Quotient:
    """Uses that the k-th power of a k-th root is its argument."""
    return total(
        scale * of_atom(root) ** (k % root.index) * root.argument ** (k // root.index)
        for (k,), scale in coefficients(f, [root]).items()
    )
