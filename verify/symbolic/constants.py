"""Exact reals, such as log(2), as terms."""

from fractions import Fraction
from typing import cast

from constructions.exact.reals.expressions import LEAVES, compile_program
from constructions.exact.reals.functions import INFINITY, Real
from verify.symbolic.terms import INFINITE, ONE, ZERO, Operation, Term, number

MINUS_INFINITE = Term("-", ZERO, INFINITE)

_SAME = ("+", "-", "*", "/", "log", "exp")


def term_of_real(value: Real) -> Term | None:
    """None for a number that no term spells, such as an eigenvalue."""
    if value.is_infinite:
        return INFINITE if value is INFINITY else MINUS_INFINITE
    terms: list[Term] = []
    for operation, *operands in compile_program(value):
        if operation == "rational":
            terms.append(number(Fraction(*operands)))
        elif operation == "logs":
            terms.append(_sum_of_logs(*operands))
        elif operation in LEAVES and operands:
            return None
        else:
            terms.append(_applied(operation, [terms[position] for position in operands]))
    return terms[-1]


def _applied(operation: str, parts: list[Term]) -> Term:
    if operation in _SAME:
        return Term(cast(Operation, operation), *parts)
    if operation == "chi_squared_tail":
        return Term("-", ONE, Term("call", "chi_squared_cdf", *parts))
    if operation == "neg":
        return Term("-", ZERO, *parts)
    return Term("power", *parts) if operation == "^" else Term("call", operation, *parts)


def _sum_of_logs(logs: tuple[tuple[int, int, int], ...], scale: int) -> Term:
    summands = []
    for weight, numerator, denominator in logs:
        log = Term("log", number(Fraction(numerator, denominator)))
        summands.append(log if weight == scale else Term("*", number(Fraction(weight, scale)), log))
    return summands[0] if len(summands) == 1 else Term("+", *summands)
