"""The exact value of a term, at given values of the variables."""

import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

from constructions.errors import SmoothcheckError
from constructions.exact.reals import special
from constructions.exact.reals.functions import INFINITY, exp, floor, log, power
from verify.symbolic.terms import Term, in_order

UNDEFINED = (ArithmeticError, SmoothcheckError)
"""What a term raises where it has no value, or none that can be found."""


def _call(name: str, *arguments: Any) -> Any:
    if not arguments:
        return getattr(special, name.upper())
    whole = (int(x) if isinstance(x, Fraction) and x.denominator == 1 else x for x in arguments)
    return getattr(special, name)(*whole)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "number": lambda value: value,
    "infinity": lambda: INFINITY,
    "+": lambda *values: sum(values, Fraction(0)),
    "*": lambda *values: math.prod(values, start=Fraction(1)),
    "-": operator.sub,
    "/": operator.truediv,
    "power": power,
    "log": log,
    "exp": exp,
    "abs": abs,
    "floor": lambda value: Fraction(floor(value)),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "call": _call,
    "<=": operator.le,
    "<": operator.lt,
    "=": operator.eq,
    "!=": operator.ne,
    "and": lambda *values: all(values),
    "or": lambda *values: any(values),
}


class Valuation:
    """Gives a bool, a Fraction or an exact real, or raises one of `UNDEFINED`.

    Variables may be added to `variables` later, but not changed.
    """

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.variables = variables
        self._values: dict[Term, Any] = {}
        self._sorted: dict[tuple[Term, ...], list[Any]] = {}

    def __call__(self, root: Term) -> Any:
        for term in in_order([root], self._values):
            try:
                self._values[term] = self._compute(term)
            except UNDEFINED as error:
                # Kept, and not raised, since an "if" may never need this value.
                self._values[term] = error
        return self._known(root)

    def _known(self, operand: Any) -> Any:
        if type(operand) is not Term:
            return operand
        if isinstance(value := self._values[operand], Exception):
            raise value.with_traceback(None)
        return value

    def _compute(self, term: Term) -> Any:
        operation, operands = term.operation, term.operands
        if operation == "variable":
            value = self.variables[operands[0]]
            return Fraction(value) if isinstance(value, int) else value
        if operation == "if":
            return self._known(operands[1] if self._known(operands[0]) else operands[2])
        if operation == "ranked":
            if operands[1:] not in self._sorted:
                self._sorted[operands[1:]] = sorted(map(self._known, operands[1:]))
            return self._sorted[operands[1:]][operands[0]]
        return _OPERATIONS[operation](*map(self._known, operands))
