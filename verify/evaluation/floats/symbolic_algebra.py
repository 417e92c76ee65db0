"""sympy's ``==`` compares forms, and its order rounds. Only what algebra settles is let through."""

from collections.abc import Callable
from typing import Any, NoReturn

from verify.evaluation.floats.advice import GENERAL


class ByValue:
    """Stands for a sympy expression that is not a rational number, in one comparison."""

    def __init__(self, expression: Any, refuse: Callable[[str], NoReturn]) -> None:
        self._expression, self._refuse = expression, refuse

    def __eq__(self, other: Any) -> bool:
        import sympy

        own, other = self._expression, other._expression if type(other) is ByValue else other
        if own == other:
            return True
        if other is None or isinstance(other, str):
            return False
        difference = sympy.expand(own - other)
        entries = list(difference) if difference.is_Matrix else [difference]
        if not all(entry.is_Rational or _is_polynomial(entry) for entry in entries):
            self._refuse(
                f"sympy's == compares forms, and cannot tell if these are equal; {GENERAL}"
            )
        return all(entry == 0 for entry in entries)

    def _unordered(self, *_: object) -> NoReturn:
        self._refuse(f"sympy compares {self._expression} by its form, or by rounding; {GENERAL}")

    __lt__ = __le__ = __gt__ = __ge__ = __hash__ = _unordered


def _is_polynomial(expression: Any) -> bool:
    """With rational coefficients, so that its expanded form is unique."""
    symbols = expression.free_symbols
    polynomial = expression.as_poly(*symbols) if symbols else None
    return polynomial is not None and (polynomial.domain.is_ZZ or polynomial.domain.is_QQ)
