"""Certified answers about a finite formula: its sign, its floor, and nearby rationals."""

import math
from fractions import Fraction

from constructions.errors import TooLargeError, UndecidedError
from constructions.exact.reals.expressions import Ball, Program, ball_sign, enclose, precisions
from constructions.exact.reals.formulas import format_program
from constructions.exact.reals.normal_form import constant_value, exact_sign

MAX_INTEGER_BITS = 1 << 18


def sign_of(program: Program) -> int:
    """−1, 0 or 1. Raises UndecidedError if neither balls nor rewriting settle it."""
    first, *higher = precisions(program)
    if (sign := ball_sign(enclose(program, first)[-1])) is not None:
        return sign
    if (sign := exact_sign(program)) is not None:
        return sign
    for precision in higher:
        if (sign := ball_sign(enclose(program, precision)[-1])) is not None:
            return sign
    raise UndecidedError(
        f"the sign of {_excerpt(program)} is undecided: {higher[-1]:,} bits do not separate it "
        "from 0, and no exact rule shows that it is 0"
    )


def nearest_integer(program: Program) -> int:
    """An integer less than 1 away from the value. Raises TooLargeError for a huge value."""
    for precision in (192, 4096, 1 << 15, 2 * MAX_INTEGER_BITS):
        ball = enclose(program, precision)[-1]
        if abs(ball) > 1 << MAX_INTEGER_BITS:
            break
        if ball.rad() < 0.25:
            return round(_midpoint(ball, 8))
    raise TooLargeError(
        f"rounding {_excerpt(program)} needs more than {MAX_INTEGER_BITS:,} bits; "
        "compare the number itself, or its log"
    )


def nearest_float(program: Program) -> float:
    """A float for display: ±inf or 0.0 beyond the range of floats."""
    for precision in precisions(program):
        ball = enclose(program, precision)[-1]
        if ball.is_finite() and ball.rel_accuracy_bits() >= 100:
            return float(ball.mid())
        if abs(ball) * (1 << 1100) < 1 or (precision < 1100 and exact_sign(program) == 0):
            return 0.0
    return 0.0 if (sign := sign_of(program)) == 0 or abs(ball) < 1 else sign * math.inf


def rational_candidate(program: Program) -> Fraction | None:
    """The only rational that the value could be shown to equal, if there is one."""
    ball = enclose(program, 320)[-1]
    if abs(ball) < 1 << 64:
        simple = _midpoint(ball, 256).limit_denominator(1 << 64)
        if (ball * simple.denominator).contains(simple.numerator):
            return simple
    return constant_value(program)


def _midpoint(ball: Ball, bits: int) -> Fraction:
    """The midpoint, rounded down to `bits` binary places."""
    mantissa, exponent = map(int, ball.mid().man_exp())
    shift = exponent + bits
    scaled = mantissa << shift if shift >= 0 else mantissa >> min(-shift, mantissa.bit_length())
    return Fraction(scaled, 1 << bits)


def _excerpt(program: Program) -> str:
    text = format_program(program)
    return text if len(text) <= 200 else text[:197] + "..."
