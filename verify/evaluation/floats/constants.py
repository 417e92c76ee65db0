"""Floats that no check can see being made: before a claim runs, or in code without a source."""

import ast
import dis
import math
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from constructions.errors import FloatError
from constructions.exact.rationals import exact_spelling
from verify.evaluation.floats.advice import replacement
from verify.evaluation.floats.sources import file_of, nested
from verify.evaluation.places import SourceLine, placed
from verify.evaluation.reach import Found

_ADVICE = 'write Fraction(1, 3) for 1/3, and Fraction("0.1") for 0.1'
_WHOLE_FUNCTIONS = frozenset(
    {
        "ceil",
        "comb",
        "factorial",
        "floor",
        "gcd",
        "isqrt",
        "lcm",
        "perm",
        "prod",
        "sumprod",
        "trunc",
    }
)
_IRRATIONALS = {
    math.pi: "PI",
    math.e: "exp(1)",
    **{math.log(n): f"log({n})" for n in range(2, 11)},
    **{math.sqrt(n): f"sqrt({n})" for n in (2, 3, 5, 6, 7, 8, 10)},
}
_SHORTEST_ROUNDED_NUMERATOR = 2**40
_LONGEST_TYPED_DECIMAL = 8


def refuse_fractions_of_floats(source: bytes, path: Path) -> None:
    """A constant such as ``Fraction(1 / 3)`` is made before any claim runs, and looks exact."""
    statements = (s for s in ast.parse(source).body if not isinstance(s, ast.FunctionDef))
    for node in (node for statement in statements for node in ast.walk(statement)):
        match node:
            case ast.Call(
                ast.Name("Fraction" | "F") | ast.Attribute(attr="Fraction"),
                [ast.Constant(float()) | ast.BinOp(ast.Constant(), ast.Div(), ast.Constant())],
            ):
                raise FloatError(
                    f"{path.name}, line {node.lineno}: {ast.unparse(node)} takes a rounded float; "
                    + _ADVICE
                )


def rounded_fraction(found: Found) -> FloatError | None:
    """The error for a Fraction that is a simple number rounded to a float."""
    value: Fraction = found.value
    has_a_floats_digits = _SHORTEST_ROUNDED_NUMERATOR < abs(value.numerator) < 2**53
    if not has_a_floats_digits or value.denominator.bit_count() != 1 or value.denominator == 1:
        return None
    rounded = float(value)
    if name := _IRRATIONALS.get(abs(rounded) if rounded == value else 0):
        message = f"{found.name} holds a Fraction of the float {rounded}; write {name}"
        return placed(FloatError(f"{message}, from constructions"), found.place)
    is_short = len(Decimal(repr(rounded)).as_tuple().digits) <= _LONGEST_TYPED_DECIMAL
    meant = Fraction(repr(rounded)) if is_short else value.limit_denominator(10_000)
    if rounded != value or meant == value or float(meant) != rounded:
        return None
    message = f"{found.name} holds a Fraction of the float {rounded}, which is not {meant}"
    return placed(FloatError(f"{message}; {_ADVICE}"), found.place)


def float_constant(function: FunctionType) -> FloatError | None:
    """The error for the first float that a function names, where it cannot be guarded."""
    for text, value, line in _loaded(function):
        if isinstance(value, float | complex):
            advice = replacement(text if "." in text else "") or exact_spelling(value.real)
            message = f"{text} is a float; {advice}"
        elif callable(value) and getattr(value, "__self__", None) is math:
            if value.__name__ in _WHOLE_FUNCTIONS:
                continue
            message = f"{text} works in floats; {replacement(value.__name__) or _ADVICE}"
        else:
            continue
        return placed(FloatError(message), SourceLine(file_of(function), line))
    return None


def _loaded(function: FunctionType) -> Iterator[tuple[str, Any, int]]:
    for code in nested(function.__code__):
        text, value = "", None
        for step in dis.get_instructions(code):
            line = (step.positions and step.positions.lineno) or code.co_firstlineno
            if step.opcode in dis.hasconst:
                is_several = isinstance(step.argval, tuple | frozenset)
                for part in step.argval if is_several else [step.argval]:
                    if isinstance(part, float | complex):
                        yield repr(part), part, line
            if step.opname == "LOAD_GLOBAL":
                text, value = step.argval, function.__globals__.get(step.argval)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
                text, value = f"{text}.{step.argval}", vars(value).get(step.argval)
            else:
                value = None
            yield text, value, line
