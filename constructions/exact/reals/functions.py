"""Exact log, exp, sqrt and powers. Each returns a Fraction when the value is plainly rational."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import cast

from constructions.errors import InputError
from constructions.exact.rationals import brief
from constructions.exact.reals.number import (
    INFINITY,
    ExactReal,
    Real,
    RealLike,
    apply,
    as_fraction,
    as_real,
    leaf,
    raise_to,
    sign,
    simplest,
)
from constructions.exact.reals.symbols import Symbolic, symbol_among
from constructions.exact.strict import ratio

__all__ = [
    "INFINITY",
    "ExactReal",
    "Real",
    "RealLike",
    "Symbolic",
    "ceil",
    "exp",
    "floor",
    "is_infinite",
    "log",
    "log_of_base",
    "log_sum",
    "power",
    "sqrt",
]


def is_infinite(value: object) -> bool:
    """Whether a number of any exact type is ∞ or −∞."""
    if (symbol := symbol_among(value)) is not None:
        return cast(bool, symbol.evaluate("is_infinite", value))
    return isinstance(value, Real) and value.is_infinite


def log(x: RealLike, base: RealLike | None = None) -> ExactReal:
    """The natural logarithm, or the one to `base`. log 0 = −∞ and log ∞ = ∞.

    Raises InputError if x < 0, or unless the base is finite, positive and not 1.

    >>> log(Fraction(4, 3)), log(8, 2), log(0)
    (log(4/3), Fraction(3, 1), -∞)
    """
    if (symbol := symbol_among(x, base)) is not None:
        return cast(Real, symbol.evaluate("log", *([x] if base is None else [x, base])))
    node = as_real(x, "the argument of log")
    if base is not None:
        return _log_to_base(node, as_real(base, "the base of log"))
    direction = sign(node)
    if direction < 0:
        raise InputError(f"log is undefined at the negative number {brief(node)}")
    if direction == 0:
        return -INFINITY
    if node._operation == "rational":
        numerator, denominator = node._operands
        return log_sum([(1, numerator, denominator)])
    if node._operation == "exp":
        return simplest(node._operands[0])
    return node if node.is_infinite else apply("log", node)


def log_of_base(base: RealLike) -> ExactReal:
    """log(base). Raises InputError unless it is a base: finite, positive and not 1."""
    node = as_real(base, "the base of log")
    if node.is_infinite or sign(node) <= 0 or node == 1:
        raise InputError(
            f"the base of log must be finite, positive and not 1, but is {brief(node)}"
        )
    return log(node)


def _log_to_base(x: Real, base: Real) -> ExactReal:
    quotient = log(x) / log_of_base(base)
    if isinstance(quotient, Real) and as_fraction(x) and as_fraction(base):
        whole = quotient._ball.unique_fmpz() if quotient._ball.is_finite() else None
        if whole is not None and power(base, int(whole)) == x:
            return ratio(int(whole), 1)
    return quotient


def log_sum(terms: Iterable[tuple[int, int, int]], scale: int = 1) -> ExactReal:
    """Σ w·log(n/d) / scale over the terms (w, n, d): the quick route for integer kernels.

    All are Python integers, and n, d and `scale` are positive. Nothing is checked.
    """
    kept = tuple([term for term in terms if term[0] and term[1] != term[2]])
    return leaf("logs", kept, scale) if kept else ratio(0, 1)


def exp(x: RealLike) -> ExactReal:
    """e to the power x. exp(−∞) = 0 and exp(∞) = ∞.

    >>> exp(log(3)), exp(1) * exp(2) == exp(3)
    (Fraction(3, 1), True)
    """
    if (symbol := symbol_among(x)) is not None:
        return cast(Real, symbol.evaluate("exp", x))
    node = as_real(x, "the argument of exp")
    if node.is_infinite:
        return node if node is INFINITY else ratio(0, 1)
    if as_fraction(node) == 0:
        return ratio(1, 1)
    if node._operation == "log":
        return simplest(node._operands[0])
    if (multiple := _multiple_of_one_log(node)) is not None:
        return power(*multiple)
    return apply("exp", node)


def _multiple_of_one_log(node: Real) -> tuple[Fraction, Fraction] | None:
    """(r, c) if the node is written as c·log(r), so that e^(2ε) is rational when e^ε is."""
    multiple = Fraction(1)
    while node._operation in ("neg", "*", "/"):
        first, last = node._operands[0], node._operands[-1]
        if node._operation == "neg":
            node, multiple = first, -multiple
        elif (factor := as_fraction(last)) is not None:
            node, multiple = (
                first,
                multiple * factor if node._operation == "*" else multiple / factor,
            )
        elif node._operation == "*" and (factor := as_fraction(first)) is not None:
            node, multiple = last, multiple * factor
        else:
            return None
    if node._operation != "logs" or len(node._operands[0]) != 1:
        return None
    [(weight, numerator, denominator)], scale = node._operands
    return Fraction(numerator, denominator), multiple * weight / scale


def sqrt(x: RealLike) -> ExactReal:
    """The non-negative square root; sqrt ∞ = ∞. Raises InputError if x < 0.

    >>> sqrt(Fraction(9, 4)), sqrt(8) == 2 * sqrt(2)
    (Fraction(3, 2), True)
    """
    if (symbol := symbol_among(x)) is not None:
        return cast(Real, symbol.evaluate("power", x, Fraction(1, 2)))
    return raise_to(as_real(x, "the argument of sqrt"), leaf("rational", 1, 2))


def power(x: RealLike, exponent: RealLike) -> ExactReal:
    """x to a rational or real power, with x⁰ = 1 for every x, and limits at ±∞ (1^∞ = 1).

    Raises InputError if x < 0 and the exponent is not an integer, and ZeroDivisionError for a
    negative power of 0.

    >>> power(8, Fraction(-2, 3)), power(2, Fraction(1, 3))
    (Fraction(1, 4), 2**(1/3))
    """
    return raise_to(x, exponent)


def floor(x: RealLike) -> int:
    """The largest integer that is at most x. Raises InputError at ±∞.

    >>> floor(log(1000) / log(10)), ceil(sqrt(2))
    (3, 2)
    """
    if (symbol := symbol_among(x)) is not None:
        return cast(int, symbol.evaluate("floor", x))
    return math.floor(simplest(as_real(x, "the argument of floor")))


def ceil(x: RealLike) -> int:
    """The smallest integer that is at least x. Raises InputError at ±∞.

    >>> ceil(log(1000))
    7
    """
    if (symbol := symbol_among(x)) is not None:
        return cast(int, symbol.evaluate("ceil", x))
    return math.ceil(simplest(as_real(x, "the argument of ceil")))
