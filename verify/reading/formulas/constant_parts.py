"""The parts of a formula that hold no variable: how large they are, and whether rational."""

import math
import operator
from fractions import Fraction
from functools import reduce

import flint

from verify.reading.formulas.expressions import BIG, Part

MAX_DIGITS = 100_000
MIRRORED = {"≤": "≥", "<": ">", "≥": "≤", ">": "<"}
_LARGEST_FOLDED_POWER = 1000
_LARGEST_ARGUMENT = {"exp": 2 * MAX_DIGITS, "factorial": 25_000, "Gamma": 25_000, "binom": 300_000}
_LARGEST_ARGUMENT |= dict.fromkeys(("sinh", "cosh"), _LARGEST_ARGUMENT["exp"])
_TOO_LARGE = f"this is too large to compute with: it would have over {MAX_DIGITS:,} digits"


def refuse_huge(part: Part) -> flint.arb | None:
    """Roughly the part's value, if it is constant. Raises InputError before a huge one is made."""
    rough = [refuse_huge(inner) for inner in part.parts]
    if part.kind == "^" and rough[1] is not None:
        base = rough[0]
        digits = abs(abs(base).log()) / flint.arb(10).log() if base is not None else 1
        if abs(rough[1]) * digits > MAX_DIGITS:
            raise part.place.mistake(_TOO_LARGE)
    if part.kind in BIG and rough[2] is not None and rough[2] > MAX_DIGITS:
        raise part.place.mistake(f"a sum or product may have up to {MAX_DIGITS:,} terms")
    known = [value for value in rough if value is not None]
    if len(known) < len(rough):
        return None
    match part.kind, part.value:
        case "number", value:
            return flint.arb(flint.fmpq(value.numerator, value.denominator))
        case "constant", "e" | "pi":
            return flint.arb.pi() if part.value == "pi" else flint.arb.const_e()
        case "negative", _:
            return -known[0]
        case "+" | "*" | "/" | "^", _:
            operation = {"+": operator.add, "*": operator.mul, "/": operator.truediv}
            return reduce(operation.get(part.kind, operator.pow), known)
        case "call", name:
            if name in _LARGEST_ARGUMENT and abs(known[0]) > _LARGEST_ARGUMENT[name]:
                raise part.place.mistake(_TOO_LARGE)
            return _rough_call(name, known)
    return None


def _rough_call(name: str, arguments: list[flint.arb]) -> flint.arb | None:
    first = arguments[0]
    if name in ("factorial", "Gamma"):
        return (first + (name == "factorial")).gamma()
    if name in ("exp", "sqrt", "sinh", "cosh", "log"):
        return flint.arb(getattr(first, name)())
    if name in ("abs", "floor", "ceil", "min", "max"):
        return flint.arb((min if name == "min" else max)(map(abs, arguments), key=flint.arb.mid))
    return flint.arb(2) ** first if name == "binom" else None


def rational_value(part: Part) -> Fraction | None:
    """The value of plain arithmetic on numbers, and None for anything else."""
    if part.kind == "number":
        return Fraction(part.value)
    values = [value for inner in part.parts if (value := rational_value(inner)) is not None]
    if len(values) < len(part.parts):
        return None
    match part.kind, values:
        case "negative", [value]:
            return -value
        case "+", _:
            return sum(values, Fraction(0))
        case "*", _:
            return math.prod(values, start=Fraction(1))
        case "/", [above, below] if below:
            return above / below
        case "^", [base, k] if base and k.denominator == 1 and abs(k) <= _LARGEST_FOLDED_POWER:
            return base ** int(k)
    return None


def _line(part: Part, name: Part) -> tuple[Fraction, Fraction] | None:
    """(a, b) if the part is written as a·name + b."""
    if (value := rational_value(part)) is not None:
        return Fraction(0), value
    lines = [line for inner in part.parts if (line := _line(inner, name)) is not None]
    if part == name or len(lines) < len(part.parts):
        return (Fraction(1), Fraction(0)) if part == name else None
    match part.kind, lines:
        case "negative", [(a, b)]:
            return -a, -b
        case "+", _:
            return sum((a for a, _ in lines), Fraction(0)), sum((b for _, b in lines), Fraction(0))
        case ("*", [(0, c), (a, b)]) | ("*", [(a, b), (0, c)]):
            return a * c, b * c
        case "/", [(a, b), (0, c)] if c:
            return a / c, b / c
    return None


def solved(link: Part) -> Part:
    """A relation that is linear in its one variable, with that variable alone on the left."""
    names = {part for part in link.walk() if part.kind == "name" and not part.parts}
    if link.kind != "chain" or link.value[0] not in {*MIRRORED, "≠"} or len(names) != 1:
        return link
    name = names.pop()
    left, right = (_line(side, name) for side in link.parts)
    if left is None or right is None or not (slope := left[0] - right[0]):
        return link
    relation = MIRRORED.get(link.value[0], "≠") if slope < 0 else link.value[0]
    end = (right[1] - left[1]) / slope
    side = Part("number", link.place._replace(end=link.place.start), (), abs(end))
    side = Part("negative", side.place, (side,)) if end < 0 else side
    return Part("chain", link.place, (name, side), (relation,))
