"""π, the normal and χ² laws, Γ, Lambert's W and the hyperbolic functions, as exact reals.

Each value is written in one way, so that ties are seen: Φ(x) + Φ(−x) = 1, Γ(x + 1) = x·Γ(x).
A tail is held as itself, since 1 − Φ(100) would cancel at any precision.
"""

import math
from contextlib import suppress
from typing import cast

from constructions.errors import InputError, UndecidedError
from constructions.exact.rationals import brief, number
from constructions.exact.reals.expressions import compile_program
from constructions.exact.reals.functions import exp, sqrt
from constructions.exact.reals.number import (
    INFINITY,
    ExactReal,
    Real,
    RealLike,
    apply,
    as_fraction,
    as_real,
    sign,
    simplest,
)
from constructions.exact.reals.signs import rational_candidate
from constructions.exact.reals.symbols import symbol_among
from constructions.exact.strict import ratio

PI = apply("pi")

# Up to here Γ of a rational is reduced to Γ on (0, 1], and Γ of an integer is multiplied out.
_MOST_GAMMA_FACTORS = 256
_LARGEST_FACTORIAL = 10_000


def normal_cdf(x: RealLike) -> ExactReal:
    """Φ(x), the probability that a standard normal variable is at most x.

    >>> normal_cdf(0), 0 < 1 - normal_cdf(100) < exp(-5000)
    (Fraction(1, 2), True)
    """
    if (symbol := symbol_among(x)) is not None:
        return cast(Real, symbol.evaluate("normal_cdf", x))
    node = as_real(x, "the argument of normal_cdf")
    direction = sign(node)
    if direction == 0 or node.is_infinite:
        return ratio(1 + direction, 2)
    return apply("normal_cdf", node) if direction < 0 else 1 - apply("normal_cdf", -node)


def erf(x: RealLike) -> ExactReal:
    """The error function, 2·Φ(√2·x) − 1. Its complement ``1 - erf(x)`` loses nothing.

    >>> erf(1 / sqrt(2)) == 2 * normal_cdf(1) - 1
    True
    """
    if (symbol := symbol_among(x)) is not None:
        return cast(Real, symbol.evaluate("erf", x))
    node = as_real(x, "the argument of erf")
    return -erf(-node) if sign(node) < 0 else 1 - 2 * normal_cdf(-sqrt(2) * node)


def chi_squared_cdf(x: RealLike, k: RealLike) -> ExactReal:
    """The probability that a χ² variable with k degrees of freedom is at most x.

    Raises InputError unless k is positive and finite. It need not be an integer.

    >>> chi_squared_cdf(3, 2), 100 * chi_squared_cdf(11, 5) < 95
    (1 - exp(-3/2), True)
    """
    if (symbol := symbol_among(x, k)) is not None:
        return cast(Real, symbol.evaluate("chi_squared_cdf", x, k))
    point = as_real(x, "the argument of chi_squared_cdf")
    degrees = as_real(k, "the degrees of freedom")
    if degrees.is_infinite or sign(degrees) <= 0:
        raise InputError(f"the degrees of freedom must be positive and finite, not {brief(k)}")
    if sign(point) <= 0 or point.is_infinite:
        return ratio(int(sign(point) > 0), 1)
    if as_fraction(degrees) == 1:
        return 1 - 2 * normal_cdf(-sqrt(point))
    if as_fraction(degrees) == 2:
        return 1 - exp(-point / 2)
    if point <= degrees:
        return apply("chi_squared_cdf", point, degrees)
    return 1 - apply("chi_squared_tail", point, degrees)


def gamma(x: RealLike) -> ExactReal:
    """Γ(x), so that ``gamma(n + 1)`` is n!, for n of any size.

    Raises InputError at the poles 0, −1, −2, … and at −∞.

    >>> from fractions import Fraction
    >>> gamma(5), gamma(Fraction(3, 2))
    (Fraction(24, 1), sqrt(PI)/2)
    """
    if (symbol := symbol_among(x)) is not None:
        return cast(Real, symbol.evaluate("gamma", x))
    node = as_real(x, "the argument of gamma")
    if node is INFINITY:
        return node
    if sign(node) <= 0 and (node.is_infinite or node == math.floor(node)):
        raise InputError(f"gamma is undefined at {brief(node)}")
    value = as_fraction(node)
    if value is not None and value.denominator == 1 and value <= _LARGEST_FACTORIAL:
        return ratio(math.factorial(value.numerator - 1), 1)
    if value is None or abs(value) > _MOST_GAMMA_FACTORS:
        return apply("gamma", node)
    whole, part = divmod(value, 1)
    start = sqrt(PI) if part.denominator == 2 else apply("gamma", as_real(part, "x"))
    factors = [part + k if whole > 0 else 1 / (part + k) for k in range(*sorted((0, whole)))]
    top, bottom = math.prod(factors).as_integer_ratio()
    return top * start / bottom


def lambert_w(x: RealLike, branch: int = 0) -> ExactReal:
    """The w with w·eʷ = x: the one from −1 up, or with ``branch=-1`` the one from −1 down.

    Raises InputError if x < −1/e, or if x ≥ 0 on the lower branch.

    >>> lambert_w(exp(1)), lambert_w(3) * exp(lambert_w(3)) == 3
    (Fraction(1, 1), True)
    """
    if branch not in (0, -1):
        raise InputError(f"the real branches of lambert_w are 0 and -1, not {branch!r}")
    lower = [-1] if branch else []
    if (symbol := symbol_among(x)) is not None:
        return cast(Real, symbol.evaluate("lambert_w", x, *lower))
    node = as_real(x, "the argument of lambert_w")
    if node < -exp(-1) or (lower and sign(node) >= 0):
        where = "[−1/e, 0) on the branch -1" if lower else "[−1/e, ∞]"
        raise InputError(f"lambert_w is defined on {where}, not at {brief(node)}")
    if node.is_infinite or sign(node) == 0:
        return simplest(node)
    if node == -exp(-1):
        return ratio(-1, 1)
    w = apply("lambert_w", node, *(as_real(k, "the branch") for k in lower))
    if as_fraction(node) is None and (guess := rational_candidate(compile_program(w))):
        with suppress(UndecidedError):
            if (guess < -1) == bool(lower) and guess * exp(guess) == node:
                return ratio(guess.numerator, guess.denominator)
    return w


def sinh(x: RealLike) -> ExactReal:
    """(eˣ − e⁻ˣ)/2.

    >>> cosh(3) ** 2 - sinh(3) ** 2 == 1
    True
    """
    return (exp(x) - exp(-number(x, "the argument of sinh"))) / 2


def cosh(x: RealLike) -> ExactReal:
    """(eˣ + e⁻ˣ)/2.

    >>> cosh(0)
    Fraction(1, 1)
    """
    return (exp(x) + exp(-number(x, "the argument of cosh"))) / 2


def tanh(x: RealLike) -> ExactReal:
    """sinh x / cosh x, which is ±1 at ±∞.

    >>> tanh(2) == sinh(2) / cosh(2)
    True
    """
    return 1 - 2 / (exp(2 * number(x, "the argument of tanh")) + 1)
