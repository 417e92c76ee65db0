"""What the domains of numbers share: reading an end or a value, and smaller values to try."""

from collections.abc import Iterator
from fractions import Fraction

from constructions.errors import InputError
from constructions.exact.rationals import rational
from constructions.exact.reals.number import Real
from verify.claims.domains.base import EmptyDomainError
from verify.claims.values import Json, abridged

PLAIN_DENOMINATOR = 10**6
"""Past this, a round denominator is simpler than a slightly smaller one."""


def rational_from_json(data: Json, what: str = "a rational") -> Fraction:
    if isinstance(data, bool) or not isinstance(data, str | int):
        raise InputError(f'{what} must be a string such as "1/3", not {abridged(data)}')
    return rational(data)


def smaller_denominators(denominator: int) -> Iterator[int]:
    """Denominators to round to: all the small ones, then sparser ones, then powers of ten."""
    candidate = 1
    while candidate < min(denominator, PLAIN_DENOMINATOR):
        yield candidate
        candidate += 1 if candidate < 64 else candidate // 4
    digits = 6
    while denominator > PLAIN_DENOMINATOR and 10 ** (digits - 1) < denominator:
        yield 10**digits
        digits += 1 if digits < 80 else digits // 2


def is_missing(end: object, sign: int) -> bool:
    """Whether the end is None, or the infinity of this sign."""
    if isinstance(end, Real) and end.is_infinite:
        if (end > 0) != (sign > 0):
            raise EmptyDomainError(f"no range {'ends' if sign > 0 else 'starts'} at {end}")
        return True
    return end is None


def towards(goal: int, value: int) -> Iterator[int]:
    """Integers from `goal` up to just short of `value`, halving the distance."""
    distance = abs(value - goal)
    while distance:
        yield value - distance if value > goal else value + distance
        distance //= 2


def shorter_lengths(least: int, length: int) -> Iterator[int]:
    """Lengths to try below the given one, the shortest first."""
    return towards(max(1, least), length) if length > least else iter(())
