"""Polynomials and propositions in normal form, each built once and then shared.

A polynomial is a sum of monomials in *atoms*: unknowns, and the results of the operations that
are not polynomial. An atom has a negative exponent only on paths where it is positive, so a
comparison can be multiplied out, and z3 never meets a zero divisor.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, Literal, TypeAlias

from verify.symbolic.obstacles import Refusal, WorkBudget

SolverKind: TypeAlias = Literal[
    "real",  # (input, the variable's name)
    "integer",  # the same
    "group",  # (polynomial,): a divisor, kept whole
    "if",  # (proposition, polynomial, polynomial)
    "root",  # (polynomial, degree)
    "floor",  # (polynomial,)
    "power",  # (rational base above 1, polynomial with integer values)
    "sum",  # (denominator, ((monomial, integer coefficient), ...))
    "<=",  # (polynomial,), compared with 0, as are the next three
    "<",
    "=",
    "distinct",
    "and",  # propositions; with none, true
    "or",  # propositions; with none, false
]
Monomial: TypeAlias = tuple[tuple[int, int], ...]
"""Pairs of an atom's index and its exponent, in order."""

UNKNOWNS = ("real", "integer")
DECLARED = (*UNKNOWNS, "root", "floor", "power")
"""The atoms that z3 sees as variables."""

MAX_DEGREE = 32
_NODE_COST = 25
_MONOMIAL_COST = 3


class SolverTerm:
    """An atom, a polynomial or a proposition. Equal terms of one attempt are one object."""

    __slots__ = ("index", "is_linear", "is_whole", "kind", "operands", "parts", "variables")

    index: int
    kind: SolverKind
    operands: tuple[Any, ...]
    parts: tuple[SolverTerm, ...]
    variables: frozenset[SolverTerm]
    is_linear: bool
    is_whole: bool

    @property
    def inputs(self) -> frozenset[str]:
        """The claim's inputs that it depends on."""
        return frozenset(v.operands[0] for v in self.variables if v.kind in UNKNOWNS)

    @property
    def constant(self) -> Fraction | None:
        """A polynomial's value, if it has no atoms."""
        if self.parts:
            return None
        denominator, monomials = self.operands
        return Fraction(monomials[0][1] if monomials else 0, denominator)


def _times(left: Monomial, right: Monomial) -> Monomial:
    if not (left and right):
        return left or right
    exponents = dict(left)
    for atom, exponent in right:
        exponents[atom] = exponents.get(atom, 0) + exponent
        if abs(exponents[atom]) > MAX_DEGREE:
            raise Refusal(f"it raises an unknown to a power above {MAX_DEGREE}")
    return tuple(sorted(item for item in exponents.items() if item[1]))


class SolverTerms:
    """Makes the terms of one attempt at a proof."""

    def __init__(self, budget: WorkBudget) -> None:
        self._budget = budget
        self._all: list[SolverTerm] = []
        self._shared: dict[tuple[Any, ...], SolverTerm] = {}
        self.true, self.false = self._make("and", (), ()), self._make("or", (), ())
        self.zero, self.one = self.number(0), self.number(1)

    def __getitem__(self, index: int) -> SolverTerm:
        return self._all[index]

    def _make(
        self, kind: SolverKind, operands: tuple[Any, ...], parts: Iterable[SolverTerm]
    ) -> SolverTerm:
        if (known := self._shared.get((kind, operands))) is not None:
            return known
        term = self._shared[kind, operands] = SolverTerm()
        term.index, term.kind, term.operands = len(self._all), kind, operands
        term.parts = tuple(parts)
        own = [term] if kind in DECLARED else []
        term.variables = frozenset(own).union(*[part.variables for part in term.parts])
        term.is_linear = kind != "root" and all(part.is_linear for part in term.parts)
        whole_parts = all(part.is_whole for part in term.parts if part.kind not in _PROPOSITIONS)
        term.is_whole = kind in ("integer", "floor") or (kind in ("if", "group") and whole_parts)
        if kind == "sum":
            monomials = [monomial for monomial, _ in operands[1]]
            term.is_linear &= not any(map(is_product, monomials))
            divides = any(exponent < 0 for monomial in monomials for _, exponent in monomial)
            term.is_whole = whole_parts and operands[0] == 1 and not divides
        self._all.append(term)
        self._budget.spend(_NODE_COST)
        return term

    def _once(self, build: Callable[..., SolverTerm], *arguments: Any) -> SolverTerm:
        """Every path runs the claim from its start, so most operations have been done before."""
        key = (build, *arguments)
        if (known := self._shared.get(key)) is None:
            known = self._shared[key] = build(self, *arguments)
        return known

    def _sum(self, coefficients: dict[Monomial, int], denominator: int) -> SolverTerm:
        common = math.gcd(denominator, *coefficients.values())
        monomials = tuple(sorted([(m, c // common) for m, c in coefficients.items() if c]))
        atoms = sorted({atom for monomial, _ in monomials for atom, _ in monomial})
        self._budget.spend(_MONOMIAL_COST * len(coefficients))
        return self._make("sum", (denominator // common, monomials), [self._all[i] for i in atoms])

    def number(self, value: Fraction | int) -> SolverTerm:
        return self._once(SolverTerms._number, int(value.numerator), int(value.denominator))

    def _number(self, numerator: int, denominator: int) -> SolverTerm:
        return self._sum({(): numerator}, denominator)

    def atom(self, kind: SolverKind, *operands: Any) -> SolverTerm:
        """The polynomial that consists of this one atom."""
        return self._once(SolverTerms._atom, kind, operands)

    def _atom(self, kind: SolverKind, operands: tuple[Any, ...]) -> SolverTerm:
        parts = [operand for operand in operands if isinstance(operand, SolverTerm)]
        return self.monomial(((self._make(kind, operands, parts).index, 1),))

    def monomial(self, monomial: Monomial) -> SolverTerm:
        return self._sum({monomial: 1}, 1)

    def add(self, left: SolverTerm, right: SolverTerm, sign: int = 1) -> SolverTerm:
        return self._once(SolverTerms._add, left, right, sign)

    def _add(self, left: SolverTerm, right: SolverTerm, sign: int) -> SolverTerm:
        (m, ours), (n, theirs) = left.operands, right.operands
        coefficients = {monomial: c * n for monomial, c in ours}
        for monomial, c in theirs:
            coefficients[monomial] = coefficients.get(monomial, 0) + sign * c * m
        return self._sum(coefficients, m * n)

    def multiply(self, left: SolverTerm, right: SolverTerm) -> SolverTerm:
        return self._once(SolverTerms._multiply, left, right)

    def _multiply(self, left: SolverTerm, right: SolverTerm) -> SolverTerm:
        (m, ours), (n, theirs) = left.operands, right.operands
        self._budget.spend(_MONOMIAL_COST * len(ours) * len(theirs))
        coefficients: dict[Monomial, int] = {}
        for first, a in ours:
            for second, b in theirs:
                monomial = _times(first, second)
                coefficients[monomial] = coefficients.get(monomial, 0) + a * b
        return self._sum(coefficients, m * n)

    def multiplier(self, polynomial: SolverTerm) -> SolverTerm:
        """The least monomial whose product with the polynomial has no negative exponent."""
        return self._once(SolverTerms._multiplier, polynomial)

    def _multiplier(self, polynomial: SolverTerm) -> SolverTerm:
        needed: dict[int, int] = {}
        for monomial, _ in polynomial.operands[1]:
            for atom, exponent in monomial:
                if -exponent > needed.get(atom, 0):
                    needed[atom] = -exponent
        return self.monomial(tuple(sorted(needed.items())))

    def compare(self, left: SolverTerm, relation: SolverKind, right: SolverTerm) -> SolverTerm:
        return self._once(SolverTerms._compare, left, relation, right)

    def _compare(self, left: SolverTerm, relation: SolverKind, right: SolverTerm) -> SolverTerm:
        difference = self.add(left, right, -1)
        if not difference.is_linear:
            difference = self.multiply(difference, self.multiplier(difference))
        coefficients: dict[Monomial, int] = dict(difference.operands[1])
        offset = coefficients.pop((), 0)
        if not coefficients:
            holds = {"<=": offset <= 0, "<": offset < 0, "=": offset == 0, "distinct": offset != 0}
            return self.true if holds[relation] else self.false
        if relation in ("<", "<=") and all(atom.is_whole for atom in difference.parts):
            # Rounding the bound keeps much of integer reasoning when z3 works over the reals.
            common = math.gcd(*coefficients.values())
            offset, relation = -(-(offset + (relation == "<")) // common) * common, "<="
        common = math.gcd(offset, *coefficients.values())
        if relation in ("=", "distinct") and next(iter(coefficients.values())) < 0:
            common = -common
        primitive = self._sum({m: c // common for m, c in {**coefficients, (): offset}.items()}, 1)
        return self._make(relation, (primitive,), (primitive,))

    def negate(self, proposition: SolverTerm) -> SolverTerm:
        return self._once(SolverTerms._negate, proposition)

    def _negate(self, proposition: SolverTerm) -> SolverTerm:
        kind, opposite = proposition.kind, _OPPOSITES[proposition.kind]
        if kind in ("and", "or"):
            return self.join(opposite, map(self.negate, proposition.parts))
        return self.compare(self.zero, opposite, proposition.parts[0])

    def join(self, kind: SolverKind, propositions: Iterable[SolverTerm]) -> SolverTerm:
        """The conjunction or the disjunction."""
        parts: dict[int, SolverTerm] = {}
        for proposition in propositions:
            for part in proposition.parts if proposition.kind == kind else (proposition,):
                parts[part.index] = part
        decisive = self._make(_OPPOSITES[kind], (), ())
        if decisive.index in parts:
            return decisive
        ordered = tuple([parts[index] for index in sorted(parts)])
        return ordered[0] if len(ordered) == 1 else self._make(kind, ordered, ordered)

    def choose(
        self, condition: SolverTerm, if_true: SolverTerm, if_false: SolverTerm
    ) -> SolverTerm:
        if condition is self.true or if_true is if_false:
            return if_true
        if condition is self.false:
            return if_false
        return self.atom("if", condition, if_true, if_false)


_OPPOSITES: dict[SolverKind, SolverKind] = {
    "<=": "<",
    "<": "<=",
    "=": "distinct",
    "distinct": "=",
    "and": "or",
    "or": "and",
}
_PROPOSITIONS = frozenset(_OPPOSITES)


def is_product(monomial: Monomial) -> bool:
    """Whether the monomial is more than a constant or a single atom."""
    return len(monomial) > 1 or (len(monomial) == 1 and monomial[0][1] != 1)
