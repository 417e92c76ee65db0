"""Rationals and integers that raise on contact with a float.

Plain Python lets floats in silently: ``1/n``, ``2**-k``, ``math.log(x)``. Running a computation
again on these types finds the line where it happens.
"""

import numbers
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from functools import lru_cache
from typing import Any

from constructions.errors import FloatError
from constructions.exact.rationals import brief, exact_spelling

_STRICT = ContextVar("strict arithmetic", default=False)
_OBSERVER: ContextVar[Callable[[Any, Any], None] | None] = ContextVar("observer", default=None)

CONVERSION_ADVICE = (
    "use log, exp, sqrt and power from constructions in place of those of math or numpy"
)


@contextmanager
def strict_arithmetic(observer: Callable[[Any, Any], None] | None = None) -> Iterator[None]:
    """While this is active, every distribution gives strict masses.

    `observer` is shown both sides of each comparison of a strict number.
    """
    token, observer_token = _STRICT.set(True), _OBSERVER.set(observer)
    try:
        yield
    finally:
        _OBSERVER.reset(observer_token)
        _STRICT.reset(token)


is_strict = _STRICT.get


def report_comparison(left: Any, right: Any) -> None:
    """Show both sides to the observer of `strict_arithmetic`, if there is one."""
    if observer := _OBSERVER.get():
        observer(left, right)


def ratio(numerator: int, denominator: int) -> Fraction:
    """How a kernel hands back a scaled integer: strict under `strict_arithmetic`."""
    if is_strict():
        return StrictFraction(numerator, denominator)
    is_small_mass = 0 <= numerator <= denominator <= 1024
    return (_shared_fraction if is_small_mass else Fraction)(numerator, denominator)


_shared_fraction = lru_cache(maxsize=4096, typed=True)(Fraction)


class StrictFraction(Fraction):
    """A Fraction that refuses floats, as does every result computed from it."""

    __slots__ = ()

    def __repr__(self) -> str:
        return repr(_plain(self))


class StrictInt(int):
    """An int that refuses floats, and the divisions and powers that would give one."""

    __slots__ = ()


def strict(value: Any) -> Any:
    """`value` with its integers and Fractions made strict, through tuples, lists and dicts."""
    kind = type(value)
    if kind is int:
        return StrictInt(value)
    if kind is Fraction:
        return StrictFraction(int(value.numerator), int(value.denominator))
    if kind in (tuple, list):
        return kind(map(strict, value))
    if kind is dict:
        return {key: strict(item) for key, item in value.items()}
    return value


def _plain(value: Any) -> Any:
    if isinstance(value, StrictInt):
        return int(value)
    if isinstance(value, StrictFraction):
        return Fraction(value.numerator, value.denominator)
    return value


def _guarded(operation: Callable[[Any, Any], Any], reflected: bool) -> Callable[..., Any]:
    def method(self: Any, other: Any, *modulus: int) -> Any:
        if not isinstance(other, int | Fraction):
            if isinstance(other, numbers.Real) and not isinstance(other, numbers.Rational):
                raise FloatError(_contact_message(operation, float(other)))
            return NotImplemented
        left, right = _plain(self), _plain(other)
        if reflected:
            left, right = right, left
        if operation is operator.truediv and type(left) is type(right) is int and not left % right:
            # Exact, and left plain, because numpy's arange divides its bounds.
            return Fraction(left, right)
        result = operation(left, right, *modulus)
        if isinstance(result, float | complex):
            raise FloatError(_leak_message(operation, left, right))
        if isinstance(result, bool):
            report_comparison(left, right)
        return strict(result)

    return method


def _contact_message(operation: object, value: float) -> str:
    if operation is pow:
        return (
            f"a power with the float {value} is inexact; write sqrt(x), or power(x, Fraction(a, b))"
        )
    return f"the float {value} met an exact number; {exact_spelling(value)}"


def _leak_message(operation: object, left: Any, right: Any) -> str:
    is_integer, left, right = right.denominator == 1, brief(left), brief(right)
    if operation is operator.truediv:
        return f"{left}/{right} between integers is a float; write Fraction(a, b) for a/b"
    if is_integer:
        return f"{left}**{right} between integers is a float; write Fraction({left})**k"
    return f"x**({right}) is a float; write sqrt(x), or power(x, Fraction(a, b))"


def _refuse_conversion(self: object) -> float:
    raise FloatError(f"an exact number was converted to a float; {CONVERSION_ADVICE}")


def _unary(operation: Callable[[Any], Any]) -> Callable[[Any], Any]:
    return lambda self: strict(operation(_plain(self)))


def _install(kind: type) -> None:
    for name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
        operation = pow if name == "pow" else getattr(operator, name)
        setattr(kind, f"__{name}__", _guarded(operation, reflected=False))
        setattr(kind, f"__r{name}__", _guarded(operation, reflected=True))
    # Set after the class body, so __eq__ leaves the inherited __hash__ in place.
    for name in ("lt", "le", "gt", "ge", "eq", "ne"):
        setattr(kind, f"__{name}__", _guarded(getattr(operator, name), reflected=False))
    for name in ("neg", "pos", "abs"):
        setattr(kind, f"__{name}__", _unary(getattr(operator, name)))
    kind.__float__ = _refuse_conversion  # type: ignore[attr-defined]


_install(StrictFraction)
_install(StrictInt)
