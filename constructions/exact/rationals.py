"""Reading, writing and scaling rationals of any size."""

import math
import numbers
import re
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias, cast

from constructions.errors import FloatError, InputError

RationalLike: TypeAlias = Fraction | int | str

MAX_DIGITS = 200_000
MAX_EXPONENT = 10_000

_FRACTION = re.compile(r"([+-]?[0-9]+)\s*/\s*([0-9]+)")
_DECIMAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE](?P<exponent>[+-]?[0-9]+))?")


class NonRational:
    """The base of the exact numbers that are not Fractions: reals and solver symbols."""

    __slots__ = ()

    def _approximate(self) -> float:
        return float(cast(float, self))


def rational(value: object, name: str = "the value") -> Fraction:
    """`value` as a plain Fraction of Python integers.

    Raises FloatError for a float, and InputError for anything else that is not rational.

    >>> rational("0.1"), rational(3)
    (Fraction(1, 10), Fraction(3, 1))
    """
    if type(value) is Fraction:
        top, bottom = value.as_integer_ratio()
        if type(top) is type(bottom) is int:
            return value
    if isinstance(value, numbers.Rational):
        # numpy integers overflow inside a Fraction, so both parts become Python's.
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str | Decimal):
        return parse_rational(str(value))
    if isinstance(value, numbers.Real):
        raise FloatError(f"{name} is the float {value}; {exact_spelling(float(value))}")
    raise InputError(f"{name} must be a rational number, not {type(value).__name__}")


def number(value: object, name: str = "the value") -> Fraction:
    """Like `rational`, but exact reals and solver symbols pass through unchanged."""
    if type(value) is not Fraction and isinstance(value, NonRational):
        return cast(Fraction, value)
    return rational(value, name)


def as_quotient(value: Fraction) -> tuple[Any, Any]:
    """A top and a positive bottom. For a Fraction they are integers, which compare much faster."""
    return value.as_integer_ratio() if type(value) is Fraction else (value, 1)


def unit_scale(value: object, name: str) -> Fraction:
    """`number(value)`, checked to lie in (0, 1], as every scale ε, δ or σ must."""
    scale = number(value, name)
    top, bottom = as_quotient(scale)
    if not 0 < top <= bottom:
        raise InputError(f"{name} must lie in (0, 1], not {brief(scale)}")
    return scale


def exact_spelling(value: float) -> str:
    """Advice on how to write `value` without a float."""
    if not math.isfinite(value):
        return "use constructions.INFINITY for ∞"
    near = Fraction(value).limit_denominator(10_000)
    if float(near) != value:
        return "use Fraction(a, b) for a/b, and log, exp, sqrt and power from constructions"
    if near.denominator == 1:
        return f"write {near}, and Fraction(a, b) for a/b"
    return f"write Fraction({near.numerator}, {near.denominator}), and Fraction(a, b) for any a/b"


def parse_rational(text: str) -> Fraction:
    """Read "2/3", "0.25" or "1e-3" exactly. Raises InputError, also past the size limits."""
    text = text.strip()
    shown = repr(text if len(text) <= 40 else text[:37] + "...")
    if len(text) > MAX_DIGITS:
        raise InputError(f"{shown} has more than {MAX_DIGITS:,} digits")
    # Decimal has no cap on digits, unlike int(str).
    if parts := _FRACTION.fullmatch(text):
        numerator, denominator = (int(Decimal(part)) for part in parts.groups())
        if denominator == 0:
            raise InputError(f"{shown} divides by zero")
        return Fraction(numerator, denominator)
    if parts := _DECIMAL.fullmatch(text):
        if Decimal(parts["exponent"] or 0).copy_abs() > MAX_EXPONENT:
            raise InputError(f"{shown} has an exponent beyond ±{MAX_EXPONENT:,}")
        return Fraction(Decimal(text))
    raise InputError(f"{shown} is not a number; write it like 1/3, 0.25 or 1e-3")


def format_rational(value: Fraction | int) -> str:
    """The text "a/b", or "a" for an integer, with no cap on digits."""
    numerator, denominator = _digits(int(value.numerator)), _digits(int(value.denominator))
    return numerator if denominator == "1" else f"{numerator}/{denominator}"


def _digits(integer: int) -> str:
    # Python caps the length of str(integer), at no less than 640 digits.
    return str(integer) if integer.bit_length() < 2000 else f"{Decimal(integer):f}"


def format_number(value: object) -> str:
    """Any exact number as text, with no cap on digits."""
    return format_rational(value) if isinstance(value, Fraction | int) else str(value)


def brief(value: object, width: int = 60) -> str:
    """An exact number for a message, with its middle left out if it is long."""
    text = format_number(value)
    return text if len(text) <= width else f"{text[: width // 2]}…{text[-width // 2 :]}"


def scale_to_integers(values: Iterable[Fraction]) -> tuple[tuple[int, ...], int]:
    """The numerators of `values` over their least common denominator, and that denominator."""
    parts = [(int(value.numerator), int(value.denominator)) for value in values]
    common = math.lcm(*(denominator for _, denominator in parts))
    return tuple(numerator * (common // denominator) for numerator, denominator in parts), common


def approximate(value: object) -> float:
    """A float near an exact number, for display and for heuristics. It never decides anything."""
    if type(value) is Fraction:
        numerator, denominator = value.as_integer_ratio()
    elif isinstance(value, NonRational):
        return value._approximate()
    elif isinstance(value, numbers.Rational):
        numerator, denominator = int(value.numerator), int(value.denominator)
    else:
        return float(cast(float, value))
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf if numerator > 0 else -math.inf
