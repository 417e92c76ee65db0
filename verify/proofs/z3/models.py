"""Rational values for the unknowns, and the exact value of any term at them."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from typing import Any

from constructions.errors import InputError, UndecidedError
from constructions.exact.reals.functions import power
from verify.proofs.z3.polynomials import UNKNOWNS, SolverTerm, SolverTerms
from verify.symbolic.obstacles import WorkBudget

MAX_EXPONENT = 10_000

_TERM_COST = 4
_RELATIONS: dict[str, Callable[[Any, int], bool]] = {
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
    "distinct": operator.ne,
}


class Model:
    """Unknowns that are not given are 0. Roots, floors and powers take their true values."""

    def __init__(
        self, terms: SolverTerms, budget: WorkBudget, unknowns: Mapping[SolverTerm, Fraction]
    ) -> None:
        self._terms, self._budget = terms, budget
        self._values: dict[SolverTerm, Any] = dict(unknowns)

    def satisfies(self, propositions: Iterable[SolverTerm]) -> bool:
        try:
            return all(map(self.value, propositions))
        except (ArithmeticError, InputError, UndecidedError):
            return False

    def value(self, term: SolverTerm) -> Any:
        """A bool, a Fraction or an exact real."""
        if (known := self._values.get(term)) is None:
            self._budget.spend(_TERM_COST * (1 + len(term.parts)))
            known = self._values[term] = self._compute(term)
        return known

    def _compute(self, term: SolverTerm) -> Any:
        kind, operands = term.kind, term.operands
        if kind == "sum":
            return self._polynomial(*operands)
        if kind in _RELATIONS:
            return _RELATIONS[kind](self.value(operands[0]), 0)
        if kind in ("and", "or"):
            return (all if kind == "and" else any)(map(self.value, operands))
        if kind in UNKNOWNS:
            return Fraction(0)
        if kind == "if":
            return self.value(operands[1] if self.value(operands[0]) else operands[2])
        if kind == "power":
            if abs(exponent := self.value(operands[1])) > MAX_EXPONENT:
                raise OverflowError
            return operands[0] ** exponent
        argument = self.value(operands[0])
        if kind == "root":
            return power(argument, Fraction(1, operands[1]))
        return Fraction(math.floor(argument)) if kind == "floor" else argument

    def _polynomial(self, denominator: int, monomials: Any) -> Any:
        total: Any = Fraction(0)
        for monomial, product in monomials:
            for atom, exponent in monomial:
                factor = self.value(self._terms[atom])
                product = (factor if exponent == 1 else factor**exponent) * product
            total += product
        return total / denominator
