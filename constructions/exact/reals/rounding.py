"""Exact reals as integers, and as floats for display."""

import math
from fractions import Fraction
from typing import Any, cast

from constructions.errors import FloatError, InputError
from constructions.exact.reals.expressions import RealExpression, compile_program
from constructions.exact.reals.signs import nearest_float, nearest_integer
from constructions.exact.strict import CONVERSION_ADVICE, is_strict, ratio


class Roundable(RealExpression):
    """The conversions of `Real`, which brings the arithmetic and the order that they use."""

    __slots__ = ()

    def __floor__(self: Any) -> int:
        if self._ball is None:
            raise InputError(f"{self} cannot be rounded to an integer")
        near = nearest_integer(compile_program(self))
        return near if self >= near else near - 1

    def __ceil__(self: Any) -> int:
        return int(-math.floor(-self) if self._ball is not None else math.floor(self))

    def __trunc__(self: Any) -> int:
        return int(math.floor(self) if self >= 0 else math.ceil(self))

    __int__ = __trunc__

    def __round__(self: Any, digits: int | None = None) -> int | Fraction:
        if digits is not None:
            scale = Fraction(10) ** int(digits)
            return ratio(1, 1) * cast(int, round(self * scale)) / scale
        shifted = self + Fraction(1, 2)
        above: int = math.floor(shifted)
        return above - 1 if above % 2 and shifted == above else above

    def __floordiv__(self: Any, other: Any) -> int:
        return cast(int, math.floor(self / other))

    def __rfloordiv__(self: Any, other: Any) -> int:
        return cast(int, math.floor(other / self))

    def __float__(self) -> float:
        if is_strict():
            raise FloatError(f"an exact real was converted to a float; {CONVERSION_ADVICE}")
        return self._approximate()

    def _approximate(self) -> float:
        if self._ball is None:
            return math.inf if self._operation == "∞" else -math.inf
        if self._ball.is_finite() and self._ball.rel_accuracy_bits() >= 42:
            return float(self._ball.mid())
        return nearest_float(compile_program(self))

    def __format__(self, spec: str) -> str:
        return (
            format(self._approximate(), spec)
            if spec[-1:] in tuple("eEfFgG%")
            else format(str(self), spec)
        )
