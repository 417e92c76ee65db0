"""The checks that `verify.evaluation.floats.recompiling` puts around a claim's arithmetic.

Outside a running claim they change nothing.
"""

import numbers
from fractions import Fraction
from typing import Any, NoReturn

from constructions.errors import FloatError, InputError
from constructions.exact.rationals import exact_spelling
from verify.claims.relations import Chain, Statement
from verify.claims.run import CURRENT_RUN

_POWER_ADVICE = "write sqrt(x), or power(x, y), from constructions"
_EXACT_FORMS = {
    "log": "log(x)",
    "log2": "log(x, 2)",
    "log10": "log(x, 10)",
    "log1p": "log(1 + x)",
    "exp": "exp(x)",
    "expm1": "exp(x) - 1",
    "sqrt": "sqrt(x)",
    "pow": "power(x, y)",
    "power": "power(x, y)",
    "e": "exp(1)",
}
_PLAIN = frozenset({int, Fraction, bool, tuple, str})
_INEXACT = (float, complex)


def _refuse(error: Exception) -> NoReturn:
    run = CURRENT_RUN.get()
    assert run is not None
    run.abort(error)


def _is_inexact(value: object) -> bool:
    return issubclass(type(value), _INEXACT) and CURRENT_RUN.get() is not None


def _advice(text: str, value: complex) -> str:
    if form := _EXACT_FORMS.get(text.rpartition(".")[2] if "." in text else text):
        return f"write {form} with constructions.{form.partition('(')[0]}"
    return exact_spelling(value.real)


def operand(value: Any, text: str) -> Any:
    """A value to compute with. A numpy integer becomes Python's, which cannot overflow."""
    kind = type(value)
    if kind in _PLAIN:
        return value
    if _is_inexact(value):
        _refuse(FloatError(f"{text} is a float; {_advice(text, value)}"))
    if kind.__module__ == "numpy" and issubclass(kind, numbers.Integral) and CURRENT_RUN.get():
        return int(value)
    return value


def returned(value: Any, callee: str) -> Any:
    if issubclass(type(value), _INEXACT) and CURRENT_RUN.get() is not None:
        _refuse(FloatError(f"{callee} gives a float; {_advice(callee, value)}"))
    return value


def discarded(value: Any) -> None:
    if issubclass(type(value), Statement | Chain) and CURRENT_RUN.get() is not None:
        _refuse(InputError("this relation is made and then dropped; return it, or yield it"))


def divide(top: Any, bottom: Any) -> Any:
    if issubclass(type(top), int) and issubclass(type(bottom), int) and CURRENT_RUN.get():
        # An empty sum is the integer 0, and halving it is no mistake.
        if top % bottom == 0:
            return Fraction(int(top), int(bottom))
        exact = f"Fraction({top}, {bottom}), and Fraction(a, b) for a/b"
        _refuse(FloatError(f"{top}/{bottom} between integers is a float; write {exact}"))
    return top / bottom


def raise_to(base: Any, exponent: Any) -> Any:
    is_rational = issubclass(type(base), int | Fraction) and issubclass(
        type(exponent), Fraction | int
    )
    if CURRENT_RUN.get() is None:
        return base**exponent
    if _is_inexact(exponent) or (is_rational and exponent.denominator != 1):
        _refuse(FloatError(f"a power with the exponent {exponent} is a float; {_POWER_ADVICE}"))
    if (
        is_rational
        and issubclass(type(base), int)
        and issubclass(type(exponent), int)
        and exponent < 0
    ):
        exact = f"Fraction({base})**k for {base}**k"
        _refuse(FloatError(f"{base}**{exponent} between integers is a float; write {exact}"))
    return returned(base**exponent, "a power")
