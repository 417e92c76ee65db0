"""The type of exact reals, with its arithmetic and its order."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any, TypeAlias, cast

from constructions.errors import FloatError, InputError, UndecidedError
from constructions.exact.rationals import NonRational, brief, exact_spelling, rational
from constructions.exact.reals.expressions import (
    BALL_OPERATIONS,
    LEAVES,
    Program,
    ball_sign,
    compile_program,
)
from constructions.exact.reals.formulas import format_program
from constructions.exact.reals.rational_powers import rational_power
from constructions.exact.reals.rounding import Roundable
from constructions.exact.reals.signs import (
    nearest_float,
    rational_candidate,
    sign_of,
)
from constructions.exact.reals.symbols import symbol_among
from constructions.exact.strict import ratio, report_comparison

_LARGEST_UNSIGNED_POWER = 64


def _arithmetic(
    operation: Callable[[Real, Real], Real], reflected: bool = False
) -> Callable[[Real, RealLike], ExactReal]:
    def method(self: Real, other: RealLike) -> Any:
        operand = as_operand(other)
        if operand is None:
            return NotImplemented
        return simplest(operation(operand, self) if reflected else operation(self, operand))

    return method


def _comparison(holds: Callable[[int, int], bool]) -> Callable[[Real, object], bool]:
    def method(self: Real, other: object) -> Any:
        operand = as_operand(other)
        if operand is None:
            return NotImplemented
        report_comparison(self, other)
        return holds(compare(self, operand), 0)

    return method


def _add(left: Real, right: Real) -> Real:
    if left._ball is None or right._ball is None:
        if left._ball is right._ball and left is not right:
            raise InputError("∞ − ∞ is undefined; move one side's term to the other side")
        return left if left._ball is None else right
    if _is_integer(left, 0):
        return right
    return left if _is_integer(right, 0) else _node("+", (left, right), left._ball + right._ball)


def _subtract(left: Real, right: Real) -> Real:
    if left._ball is None or right._ball is None or _is_integer(left, 0):
        return _add(left, -right)
    if (tail := _tail(right)) is not None:
        # A far tail stays itself: 1 − (1 − t) is t, and (1 − s) − (1 − t) is t − s.
        if _is_integer(left, 1):
            return tail
        if (other := _tail(left)) is not None:
            left, right = tail, other
    return left if _is_integer(right, 0) else _node("-", (left, right), left._ball - right._ball)


def _tail(node: Real) -> Real | None:
    """t, if the node is written as 1 − t."""
    return (
        node._operands[1] if node._operation == "-" and _is_integer(node._operands[0], 1) else None
    )


def _multiply(left: Real, right: Real) -> Real:
    if left._ball is None or right._ball is None:
        return _signed_infinity(sign(left) * sign(right))
    if _is_integer(left, 0) or _is_integer(right, 1):
        return left
    if _is_integer(right, 0) or _is_integer(left, 1):
        return right
    return _node("*", (left, right), left._ball * right._ball)


def _divide(left: Real, right: Real) -> Real:
    if right._ball is None:
        if left._ball is None:
            raise InputError("∞/∞ is undefined")
        return leaf("rational", 0, 1)
    divisor_sign = sign(right)
    if divisor_sign == 0:
        raise ZeroDivisionError("an exact real was divided by zero")
    if left._ball is None:
        return _signed_infinity(sign(left) * divisor_sign)
    if _is_integer(left, 0) or _is_integer(right, 1):
        return left
    return _node("/", (left, right), left._ball / right._ball)


class Real(Roundable):
    """An exact real number or ±∞, as made by `log`, `exp`, `sqrt`, `power` and their kin.

    It mixes with integers and Fractions, and raises FloatError on contact with a float. A
    comparison is certified: it is right, or it raises UndecidedError. By convention 0·∞ = 0 and
    x/∞ = 0, while ∞ − ∞ and ∞/∞ raise InputError. ``float(x)`` is for display only.

    >>> from constructions.exact.reals.functions import log, sqrt
    >>> log(6) == log(2) + log(3), sqrt(2) + sqrt(3) < sqrt(10)
    (True, True)
    >>> 1 - log(3) / 2
    1 - log(3)/2
    """

    __slots__ = ()

    def __init__(self, *_: object) -> None:
        raise InputError("a Real comes from log, exp, sqrt or power; a rational is a Fraction")

    __add__, __radd__ = _arithmetic(_add), _arithmetic(_add, reflected=True)
    __sub__, __rsub__ = _arithmetic(_subtract), _arithmetic(_subtract, reflected=True)
    __mul__, __rmul__ = _arithmetic(_multiply), _arithmetic(_multiply, reflected=True)
    __truediv__, __rtruediv__ = _arithmetic(_divide), _arithmetic(_divide, reflected=True)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)

    def __pow__(self, exponent: RealLike) -> ExactReal:
        return raise_to(self, exponent)

    def __rpow__(self, base: RealLike) -> ExactReal:
        if isinstance(base, float):
            raise FloatError(
                f"the base of x**y is the float {base} (Python turns a Fraction into one there); "
                "write power(x, y), with a Fraction for x"
            )
        return raise_to(base, self)

    def __neg__(self) -> Real:
        if self._ball is None:
            return _signed_infinity(-sign(self))
        if self._operation == "rational":
            return leaf("rational", -self._operands[0], self._operands[1])
        return self._operands[0] if self._operation == "neg" else apply("neg", self)

    def __pos__(self) -> Real:
        return self

    def __abs__(self) -> Real:
        return -self if sign(self) < 0 else self

    def __bool__(self) -> bool:
        return sign(self) != 0

    def __hash__(self) -> int:
        if self._ball is None:
            return hash(self._approximate())
        # Equal numbers must hash alike, however they are written.
        value = rational_value(self)
        return hash(nearest_float(compile_program(self)) if value is None else value)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._ball is None:
            return _signed_infinity, (sign(self),)
        return _from_program, (compile_program(self),)

    @property
    def is_infinite(self) -> bool:
        """Whether this is ∞ or −∞."""
        return self._ball is None

    def __repr__(self) -> str:
        return self._operation if self._ball is None else format_program(compile_program(self))

    def latex(self) -> str:
        """The formula in LaTeX, without dollar signs."""
        if self._ball is None:
            return self._operation.replace("∞", r"\infty")
        return format_program(compile_program(self), latex=True)

    def _repr_latex_(self) -> str:
        return f"${self.latex()}$"


RealLike: TypeAlias = Real | Fraction | int
ExactReal: TypeAlias = Real | Fraction


def _node(operation: str, operands: tuple[Any, ...], ball: Any) -> Real:
    node = object.__new__(Real)
    node._operation, node._operands, node._ball = operation, operands, ball
    return node


# The only two Reals without a ball.
INFINITY = _node("∞", (), None)
_MINUS_INFINITY = _node("-∞", (), None)


def _signed_infinity(direction: int) -> Real:
    return (INFINITY if direction > 0 else _MINUS_INFINITY) if direction else leaf("rational", 0, 1)


def leaf(operation: str, *data: Any) -> Real:
    """A "rational", a sum of "logs" or a "root", as laid out in `expressions`."""
    return _node(operation, data, BALL_OPERATIONS[operation](*data))


def apply(operation: str, *operands: Real) -> Real:
    """An operation on finite operands that are known to lie in its domain."""
    return _node(operation, operands, BALL_OPERATIONS[operation](*[x._ball for x in operands]))


def _from_program(program: Program) -> Real:
    nodes: list[Real] = []
    for operation, *operands in program:
        if operation in LEAVES:
            nodes.append(leaf(operation, *operands))
        else:
            nodes.append(apply(operation, *(nodes[position] for position in operands)))
    return nodes[-1]


def _is_integer(node: Real, integer: int) -> bool:
    return node._operation == "rational" and node._operands == (integer, 1)


def as_operand(value: object) -> Real | None:
    """An exact number as a node, or None for anything else. Raises FloatError for a float."""
    if type(value) is Real:
        return value
    if isinstance(value, (int, Fraction, numbers.Rational)):
        return leaf("rational", int(value.numerator), int(value.denominator))
    if isinstance(value, numbers.Real):
        raise FloatError(f"the float {value} met an exact real; {exact_spelling(float(value))}")
    return None


def as_real(value: object, name: str) -> Real:
    """An argument as a node. Raises FloatError for a float, and InputError for a non-number."""
    if isinstance(value, Real):
        return value
    if isinstance(value, NonRational):
        raise TypeError(f"{name} must be a number: logs, roots and exp do not run on symbols")
    return leaf("rational", *rational(value, name).as_integer_ratio())


def as_fraction(node: Real) -> Fraction | None:
    """The node's value, if it is written as a rational."""
    return Fraction(*node._operands) if node._operation == "rational" else None


def simplest(node: Real) -> ExactReal:
    """A rational node as a Fraction, and any other as it is."""
    return ratio(*node._operands) if node._operation == "rational" else node


def sign(value: Real) -> int:
    """−1, 0 or 1. Raises UndecidedError rather than guess."""
    if value._ball is None:
        return 1 if value is INFINITY else -1
    quick = ball_sign(value._ball)
    return sign_of(compile_program(value)) if quick is None else quick


def compare(left: Real, right: Real) -> int:
    """The sign of left − right, where ∞ equals ∞."""
    if left is right:
        return 0
    if left._ball is None:
        return sign(left)
    if right._ball is None:
        return -sign(right)
    if left._ball < right._ball:
        return -1
    return 1 if left._ball > right._ball else sign(_subtract(left, right))


def rational_value(value: Real) -> Fraction | None:
    """The rational that a finite Real can be shown to equal, if any."""
    candidate = rational_candidate(compile_program(value))
    with suppress(UndecidedError):
        if candidate is not None and value == candidate:
            return candidate
    return None


def raise_to(x: RealLike, exponent: RealLike) -> ExactReal:
    """``x ** exponent``, with the conventions of `power`."""
    if isinstance(exponent, numbers.Real) and not isinstance(exponent, numbers.Rational):
        raise FloatError(
            f"a power with the float {exponent} is inexact; "
            "write sqrt(x), or power(x, Fraction(a, b))"
        )
    if (symbol := symbol_among(x, exponent)) is not None:
        return cast(Real, symbol.evaluate("power", x, exponent))
    return _power(as_real(x, "the base of a power"), as_real(exponent, "the exponent"))


def _power(base: Real, exponent: Real) -> ExactReal:
    x, y = as_fraction(base), as_fraction(exponent)
    if y == 0 or x == 1:
        return ratio(1, 1)
    if y == 1:
        return simplest(base)
    if y is not None and base._operation == "^":
        # The square of a norm is rational again.
        inner, first = map(as_fraction, base._operands)
        if inner is not None and first is not None and (first * y).denominator == 1:
            return raise_to(inner, first * y)
    is_integer = y is not None and y.denominator == 1
    if x is None and y and is_integer and 0 < y <= _LARGEST_UNSIGNED_POWER and not base.is_infinite:
        return apply("^", base, exponent)
    direction = sign(base)
    if direction < 0:
        if y is None or not is_integer:
            raise InputError(
                f"the negative number {brief(base)} has no real power {brief(exponent)}"
            )
        return -_power(-base, exponent) if y % 2 else _power(-base, exponent)
    if direction == 0:
        if sign(exponent) < 0:
            raise ZeroDivisionError("0 was raised to a negative power")
        return ratio(int(sign(exponent) == 0), 1)
    if base.is_infinite or exponent.is_infinite:
        growth = sign(exponent) * compare(base, leaf("rational", 1, 1))
        return INFINITY if growth > 0 else ratio(int(growth == 0), 1)
    if x is not None and y is not None and (exact := rational_power(x, y)) is not None:
        return ratio(exact.numerator, exact.denominator)
    return apply("^", base, exponent)
