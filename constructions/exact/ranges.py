"""Checks that an argument lies in its range. Each returns the value, or raises InputError."""

import operator
from fractions import Fraction
from typing import Any

from constructions.errors import InputError
from constructions.exact.rationals import as_quotient, brief, number


def check_non_negative(value: object, name: str) -> Fraction:
    """An exact number that is at least 0."""
    amount = number(value, name)
    if as_quotient(amount)[0] < 0:
        raise InputError(f"{name} must not be negative, but is {brief(amount)}")
    return amount


def check_positive(value: object, name: str) -> Fraction:
    """An exact number above 0."""
    amount = number(value, name)
    if not as_quotient(amount)[0] > 0:
        raise InputError(f"{name} must be positive, not {brief(amount)}")
    return amount


def check_probability(value: object, name: str) -> Fraction:
    """An exact number in [0, 1]."""
    chance = number(value, name)
    top, bottom = as_quotient(chance)
    if not 0 <= top <= bottom:
        raise InputError(f"{name} must be a probability, in [0, 1], not {brief(chance)}")
    return chance


def check_count(value: Any, name: str, least: int = 0) -> int:
    """A plain integer that is at least `least`."""
    if not hasattr(value, "__index__") or value < least:
        kind = f"an integer, at least {least}" if least else "a non-negative integer"
        raise InputError(f"{name} must be {kind}, not {value!r}")
    return int(operator.index(value))
