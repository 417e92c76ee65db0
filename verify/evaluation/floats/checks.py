"""The checks that `verify.evaluation.floats.recompiling` puts around a claim's arithmetic.

Outside a running claim they change nothing. They go by a value's class, and ask nothing of the
value, which may be an unknown.
"""

import numbers
import sys
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import repeat
from types import GeneratorType
from typing import Any, NoReturn

from constructions.errors import FloatError, InputError
from constructions.exact.rationals import NonRational, brief, exact_spelling
from verify.claims.relations import Chain, Statement
from verify.claims.run import CURRENT_RUN
from verify.evaluation.floats.advice import GENERAL, replacement
from verify.evaluation.floats.symbolic_algebra import ByValue
from verify.evaluation.state.contents import entries, is_iterator, iterator_error
from verify.evaluation.state.snapshots import snapshot
from verify.evaluation.trust import is_array, is_our_class, library_of

_POWER_ADVICE = "write sqrt(x), or power(x, y), from constructions"
_NUMERICAL = frozenset({"flint", "mpmath", "numpy", "pandas", "scipy", "sympy"})
_DECIDED_IN_FLOATS = frozenset({"isclose", "allclose", "approx", "matrix_rank"})
# A decimal this long was rounded by a computation, and not typed.
_LONGEST_TYPED_DECIMAL = 15

_exact: set[type] = {int, Fraction, bool, tuple, str}
"""The classes that are known to need no check. It grows as others are met."""
_exact_to_compare = _exact - {tuple}


def _refuse(error: Exception) -> NoReturn:
    run = CURRENT_RUN.get()
    assert run is not None
    run.abort(error)


def _refuse_float(message: str) -> NoReturn:
    _refuse(FloatError(message))


def _needs_check(value: object) -> bool:
    kind = type(value)
    is_number = issubclass(kind, numbers.Number) and not issubclass(kind, int | Fraction)
    if not issubclass(kind, NonRational) and (is_number or library_of(value) in _NUMERICAL):
        if not issubclass(kind, type(sys)):
            return CURRENT_RUN.get() is not None
    else:
        _exact.add(kind)
        if kind not in (list, tuple):
            _exact_to_compare.add(kind)
    return False


def _inexact(value: Any) -> str | None:
    """What the value is, if it is rounded."""
    library, name = library_of(value), type(value).__name__
    if isinstance(value, float | complex):
        return "a float"
    if library == "sympy":
        is_expression = getattr(value, "is_Matrix", False) or hasattr(type(value), "is_Float")
        return "a sympy float" if is_expression and value.has(sys.modules["sympy"].Float) else None
    if library == "mpmath":
        return "an mpmath float" if name == "matrix" or hasattr(value, "__float__") else None
    if library == "flint":
        return "a ball of floats" if name.startswith(("arb", "acb", "arf")) else None
    if isinstance(value, numbers.Number):
        return None if isinstance(value, numbers.Rational | Decimal) else "a float"
    if name in ("Series", "DataFrame"):
        value = value.to_numpy()
    code = getattr(getattr(value, "dtype", None), "kind", None)
    has_floats = code in ("f", "c") or (
        code == "O" and is_array(value) and any(isinstance(x, float | complex) for x in value.flat)
    )
    return "an array of floats" if has_floats and value.size else None


def _advice(text: str, value: object) -> str:
    if isinstance(value, float | complex):
        return replacement(text) or exact_spelling(value.real)
    if is_array(value):
        return replacement(text) or "use Fractions, in a list or in an array with dtype=object"
    return replacement(text) or GENERAL


def argument(value: Any, text: str) -> Any:
    """A value that is passed on as it is."""
    if type(value) not in _exact and _needs_check(value) and (what := _inexact(value)):
        # A variable of the user's may be called gamma, or e.
        _refuse_float(f"{text} is {what}; {_advice(text if '.' in text else '', value)}")
    return value


def whole(value: Any, text: str) -> Any:
    """The same, but that a numpy integer becomes Python's, which cannot overflow."""
    if type(value) in _exact or not _needs_check(argument(value, text)):
        return value
    if isinstance(value, Decimal) and len(value.as_tuple().digits) > _LONGEST_TYPED_DECIMAL:
        _refuse_float(f"{text} is a rounded Decimal; {GENERAL}")
    is_fixed_width = library_of(value) == "numpy" and isinstance(value, numbers.Integral)
    return int(value) if is_fixed_width else value


def operand(value: Any, text: str) -> Any:
    """A value to compute with."""
    if type(value) in _exact or not _needs_check(value):
        return value
    if isinstance(value, Decimal):
        _refuse_float(f"{text} is a Decimal, whose arithmetic rounds; write Fraction for Decimal")
    value = whole(value, text)
    if type(value).__name__ in ("Series", "DataFrame") and value.to_numpy().dtype.kind in "iu":
        return value.astype(object)
    return target(value)


def target(value: Any) -> Any:
    """A container that is written to."""
    if type(value).__name__ == "ndarray" and value.dtype.kind in "iu" and CURRENT_RUN.get():
        from verify.evaluation.floats.arrays import CheckedArray

        return value.view(CheckedArray)
    return value


def compared(value: Any, text: str) -> Any:
    """A side of a comparison."""
    kind = type(value)
    if kind in _exact_to_compare:
        return value
    if kind in (list, tuple):
        if _exact_to_compare.issuperset(map(type, value)) or CURRENT_RUN.get() is None:
            return value
        return kind([compared(entry, f"an entry of {text}") for entry in value])
    if not _needs_check(value):
        return value
    value = whole(value, text)
    if kind.__name__ in ("fmpq", "fmpz"):
        # They are unequal to every Fraction.
        return Fraction(int(value.numerator), int(value.denominator))
    if library_of(value) == "sympy" and hasattr(kind, "expand") and not _is_rational(value):
        return ByValue(value, _refuse_float)
    return value


def ordered(value: Any, text: str) -> Any:
    """The left side of <, ≤, > or ≥. Tuples, and lists of integers, are often keys to sort by."""
    if type(value) in _exact_to_compare:
        return value
    is_list = type(value) is list and CURRENT_RUN.get() is not None
    if is_list and any(issubclass(type(entry), Fraction | NonRational) for entry in value):
        _refuse(
            InputError(
                f"{text} is a list, which Python compares in dictionary order; compare the "
                "entries with for_all, or write tuple(...) if that order is meant"
            )
        )
    return compared(value, text)


def _is_rational(expression: Any) -> bool:
    parts = expression if getattr(expression, "is_Matrix", False) else [expression]
    return all(getattr(part, "is_Rational", True) for part in parts)


def returned(value: Any, callee: str) -> Any:
    if type(value) in _exact or not _needs_check(value):
        return value
    # numpy's decompositions come as tuples of arrays.
    for part in value if isinstance(value, tuple) else (value,):
        if what := _inexact(part):
            _refuse_float(f"{callee} gives {what}; {_advice(callee, part)}")
    if isinstance(value, Decimal) and callee.rpartition(".")[2] not in ("Decimal", "D"):
        _refuse_float(f"{callee} gives a rounded Decimal; {replacement(callee) or GENERAL}")
    return value


def each_returned(values: Iterable[Any], callee: str) -> Iterator[Any]:
    """The results of a `map`."""
    return map(returned, values, repeat(callee))


def each_whole(values: Iterable[Any], text: str) -> Iterator[Any]:
    return map(whole, values, repeat(f"an entry of {text}"))


def called(function: Any, text: str) -> Any:
    """A function with the name of one that could wrap round, or compare in floats."""
    if function is sum or CURRENT_RUN.get() is None:
        return function
    owner = getattr(function, "__self__", function)
    module = str(getattr(function, "__module__", None) or library_of(owner)).partition(".")[0]
    name = text.rpartition(".")[2]
    if name in _DECIDED_IN_FLOATS and module in ("math", "cmath", "numpy", "_pytest", "pytest"):
        _refuse_float(f"{text} works in floats; {replacement(name)}")
    if module == "numpy":
        from verify.evaluation.floats.arrays import call_exactly

        return partial(call_exactly, function)
    return function


def _holds_statements(value: object, depth: int = 3) -> bool:
    if issubclass(type(value), Statement | Chain):
        return True
    return depth > 0 and any(_holds_statements(part, depth - 1) for part in entries(value))


def discarded(value: Any, form: str) -> Any:
    """A value that nothing will read. See `unread_values` for the forms."""
    if value is None or CURRENT_RUN.get() is None:
        return value
    if form == "condition" or _holds_statements(value):
        what = "condition" if form == "condition" else "relation"
        _refuse(InputError(f"this {what} is made and then dropped; return it, or yield it"))
    if form == "statement" and type(value) in (GeneratorType, map):
        _refuse(InputError("this generator is made and then dropped; write `yield from` before it"))
    return value


def tested(value: Any) -> Any:
    """A value of which only the truth is asked."""
    kind = type(value)
    if kind is bool or issubclass(kind, Statement | Chain) or CURRENT_RUN.get() is None:
        return value
    if kind in (GeneratorType, map) or _holds_statements(value):
        _refuse(
            InputError(
                "a list or generator of conditions counts as true, whatever they say; "
                "write for_all(...) around it"
            )
        )
    return value


def each_tested(values: Any) -> Any:
    """The argument of `all` or `any`."""
    if type(values) in (list, tuple):
        for value in values:
            tested(value)
    return map(tested, values) if type(values) in (map, GeneratorType) else values


def kept(value: Any, function: str) -> Any:
    """A result that a cache will hand out again."""
    run = CURRENT_RUN.get()
    pending = [value] if run is not None else []
    while pending and run is not None:
        part = pending.pop()
        if is_our_class(type(part)):
            continue
        if is_iterator(part):
            _refuse(iterator_error(f"the cached result of {function}"))
        if saved := snapshot(part):
            run.cached.append((f"the cached result of {function}", saved))
        pending.extend(entries(part))
    return value


def divide(top: Any, bottom: Any) -> Any:
    if issubclass(type(top), int) and issubclass(type(bottom), int) and CURRENT_RUN.get():
        # An empty sum is the integer 0, and halving it is no mistake.
        if top % bottom == 0:
            return Fraction(int(top), int(bottom))
        top, bottom = brief(top), brief(bottom)
        exact = f"Fraction({top}, {bottom}), and Fraction(a, b) for a/b"
        _refuse_float(f"{top}/{bottom} between integers is a float; write {exact}")
    return returned(top / bottom, "a quotient")


def raise_to(base: Any, exponent: Any) -> Any:
    if CURRENT_RUN.get() is None:
        return base**exponent
    is_rational = issubclass(type(base), int | Fraction) and issubclass(
        type(exponent), Fraction | int
    )
    if issubclass(type(exponent), float | complex) or (is_rational and exponent.denominator != 1):
        _refuse_float(f"a power with the exponent {brief(exponent)} is a float; {_POWER_ADVICE}")
    if issubclass(type(base), int) and issubclass(type(exponent), int) and exponent < 0:
        base, exponent = brief(base), brief(exponent)
        exact = f"Fraction({base})**k for {base}**k"
        _refuse_float(f"{base}**{exponent} between integers is a float; write {exact}")
    return returned(base**exponent, "a power")


def overflowed(*_: object) -> None:
    """numpy's call when one of its scalars overflows, as inside the builtin `sum`."""
    module = sys._getframe(1).f_globals.get("__name__", "")
    if not module.startswith(("constructions.", "verify.")) and CURRENT_RUN.get() is not None:
        _refuse_float("a numpy integer overflowed; make the array with dtype=object")
