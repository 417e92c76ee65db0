"""What a term is for all large L, where each variable is a series in L."""

import operator
from collections.abc import Callable, Mapping
from functools import cmp_to_key, reduce
from typing import Any

from verify.search.rates.series import Series, Unsettled
from verify.symbolic.terms import Term, in_order
from verify.symbolic.valuations import UNDEFINED, Valuation


def _larger(first: Series, second: Series) -> Series:
    difference = first - second
    if not difference.terms:
        return Series.of(first.terms, first.rest, difference.rest)
    return first if difference.sign() > 0 else second


def _order(left: Series, right: Series) -> int:
    return 0 if left is right else (left - right).sign()


def _comparison(holds: Callable[[int, int], bool]) -> Callable[[Series, Series], bool]:
    return lambda left, right: holds(_order(left, right), 0)


def _ranked(rank: int, *values: Series) -> Series:
    return sorted(values, key=cmp_to_key(_order))[rank]


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "number": Series.constant,
    "+": lambda *values: reduce(operator.add, values, Series()),
    "*": lambda *values: reduce(operator.mul, values, Series.constant(1)),
    "-": operator.sub,
    "/": operator.truediv,
    "power": operator.pow,
    "log": Series.log,
    "exp": Series.exp,
    "abs": abs,
    "floor": Series.floor,
    "max": lambda *values: reduce(_larger, values),
    "min": lambda *values: -reduce(_larger, (-value for value in values)),
    "ranked": _ranked,
    "<=": _comparison(operator.le),
    "<": _comparison(operator.lt),
    "=": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "and": lambda *values: all(values),
    "or": lambda *values: any(values),
}


class Limits:
    """Gives a series for a number, and for a proposition its truth at all large L.

    Raises Unsettled unless the term is shown to be defined and finite at all large L.
    """

    def __init__(self, variables: Mapping[str, Series]) -> None:
        self.variables = dict(variables)
        self._known: dict[Term, Any] = {}

    @property
    def work(self) -> int:
        return len(self._known)

    def __call__(self, root: Term) -> Any:
        for term in in_order([root], self._known):
            try:
                self._known[term] = self._compute(term)
            except UNDEFINED:
                # An "if" may never need this value.
                self._known[term] = None
        return self._value(root)

    def holds(self, proposition: Term) -> bool:
        try:
            return self(proposition) is True
        except Unsettled:
            return False

    def _value(self, operand: Any) -> Any:
        if type(operand) is not Term:
            return operand
        if self._known[operand] is None:
            raise Unsettled
        return self._known[operand]

    def _compute(self, term: Term) -> Any:
        operation, operands = term.operation, term.operands
        if operation == "variable":
            return self.variables[operands[0]]
        if operation == "if":
            return self._value(operands[1] if self._value(operands[0]) else operands[2])
        if operation == "call" and all(part.operation == "number" for part in term.parts):
            return Series.constant(Valuation({})(term))
        if operation not in _OPERATIONS:
            raise Unsettled
        return _OPERATIONS[operation](*map(self._value, operands))
