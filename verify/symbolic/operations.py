"""Operations on unknowns: their terms, their types and their side conditions."""

from typing import TypeAlias

from verify.symbolic.paths import SymbolicPath
from verify.symbolic.python_types import (
    EXTENDED,
    FRACTION,
    INT,
    INTEGRAL,
    REAL,
    PythonTypes,
    combined,
)
from verify.symbolic.terms import ONE, ZERO, Term, constant

Typed: TypeAlias = tuple[Term, PythonTypes]

_BOUNDED_EVERYWHERE = ("normal_cdf", "erf")


def subtract(path: SymbolicPath, left: Typed, right: Typed) -> Typed:
    term = Term("-", left[0], right[0])
    if "infinite" in left[1] and "infinite" in right[1]:
        path.computed(term)
    return term, combined(left[1], right[1])


def multiply(path: SymbolicPath, left: Typed, right: Typed) -> Typed:
    (x, ours), (y, theirs) = left, right
    return y if x is ONE else x if y is ONE else Term("*", x, y), combined(ours, theirs)


def _quotient(path: SymbolicPath, top: Term, bottom: Term) -> Term:
    if bottom is ONE:
        return top
    term, divisor = Term("/", top, bottom), constant(bottom)
    if divisor == 0:
        path.refuse_inside_quantifier("may divide by zero")
        raise ZeroDivisionError("division by zero")
    if divisor is None:
        path.computed(term)
    return term


def divide(path: SymbolicPath, top: Typed, bottom: Typed) -> Typed:
    if "int" in top[1] and "int" in bottom[1]:
        what = "it may divide two integers, which gives a float; write Fraction(a, b) for a/b"
        path.refuse(what, top[0], bottom[0])
    return _quotient(path, top[0], bottom[0]), combined(combined(top[1], bottom[1]), FRACTION)


def floor(path: SymbolicPath, value: Typed) -> Typed:
    if value[1] <= INTEGRAL:
        return value
    path.computed(term := Term("floor", value[0]), is_partial="infinite" in value[1])
    return term, INT


def floor_divide(path: SymbolicPath, top: Typed, bottom: Typed) -> Typed:
    types = combined(combined(top[1], bottom[1]), FRACTION)
    return floor(path, (_quotient(path, top[0], bottom[0]), types))


def remainder(path: SymbolicPath, top: Typed, bottom: Typed) -> Typed:
    types = combined(top[1], bottom[1])
    if "real" in types:
        path.refuse("it takes a remainder of a number that may be irrational", top[0], bottom[0])
    whole, _ = floor_divide(path, top, bottom)
    return Term("-", top[0], Term("*", whole, bottom[0])), types


def _is_whole(exponent: Typed) -> bool:
    fixed = constant(exponent[0])
    return exponent[1] <= INTEGRAL or (fixed is not None and fixed.denominator == 1)


def power(path: SymbolicPath, base: Typed, exponent: Typed) -> Typed:
    """``power(base, exponent)``, which is exact for all types."""
    term, fixed = Term("power", base[0], exponent[0]), constant(exponent[0])
    is_natural = fixed is not None and fixed.denominator == 1 and fixed >= 0
    path.computed(term, is_partial=not is_natural)
    if "real" in exponent[1] and (constant(base[0]) or 0) <= 0:
        # A Real is never taken for an integer, so the base must not be negative.
        path.computed(Term("log", base[0]))
    return term, combined(base[1], FRACTION if _is_whole(exponent) else REAL | exponent[1])


def raise_to(path: SymbolicPath, base: Typed, exponent: Typed) -> Typed:
    """``base ** exponent``."""
    (x, types), y = base, exponent[0]
    fixed = constant(y)
    if not _is_whole(exponent):
        what = "takes a root" if fixed is not None else "may have a fraction as an exponent"
        path.refuse(f"it {what} with **, which gives a float; write power(x, y)", y)
    if types & INTEGRAL and (fixed < 0 if fixed is not None else path.branch(Term("<", y, ZERO))):
        path.refuse("it may take a negative power of an integer, which gives a float", x, y)
    return power(path, base, exponent)[0], combined(types, INT)


def log(path: SymbolicPath, value: Typed, base: Typed | None = None) -> Typed:
    path.computed(term := Term("log", value[0]), is_partial=(constant(value[0]) or 0) <= 0)
    if base is None:
        return term, EXTENDED
    divisor, _ = log(path, base)
    if (constant(base[0]) or 1) == 1 or base[0].operands[0] < 0:
        # The base must be neither 0 nor ∞, though a quotient by ±∞ would be defined.
        path.computed(Term("/", divisor, divisor))
        return _quotient(path, term, divisor), EXTENDED
    return Term("/", term, divisor), EXTENDED


def exp(path: SymbolicPath, value: Typed) -> Typed:
    path.computed(term := Term("exp", value[0]), is_partial=False)
    return term, combined(value[1], REAL)


def call(path: SymbolicPath, name: str, *arguments: Typed) -> Typed:
    term = Term("call", name, *(argument for argument, _ in arguments))
    path.computed(term, is_partial=name not in _BOUNDED_EVERYWHERE)
    return term, REAL if name in _BOUNDED_EVERYWHERE else EXTENDED
