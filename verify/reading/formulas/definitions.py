"""Equations among the conditions. Random values would never meet them, so they are solved."""

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from verify.reading.formulas.constant_parts import rational_value
from verify.reading.formulas.expressions import Part, link, number, variable
from verify.reading.formulas.phrases import joined
from verify.reading.formulas.question import Question, Range


class _Solution(NamedTuple):
    """The equation holds just when no divisor is 0 and the variable has this value."""

    value: Part
    divisors: tuple[Part, ...] = ()


def take_definitions(question: Question) -> None:
    """q = 1 − p, p + q = 1 and 1/p + 1/q = 1 each define q, whose range becomes a premise."""
    for premise in list(question.premises):
        if premise.value != ("=",) or question.running_index(premise):
            continue
        used = {name for value in question.definitions.values() for name in value.names()}
        for name, (value, divisors) in _solutions(premise, question):
            if name in used or (divisors and premise.names() & question.definitions.keys()):
                continue
            zero, place = number(0, premise.place), premise.place
            at = question.premises.index(premise)
            question.premises[at : at + 1] = [link(d, "≠", zero, place) for d in divisors]
            question.premises[:0] = _bounds(variable(name, place), question.scalars.pop(name))
            question.definitions[name] = value
            break


def _solutions(equation: Part, question: Question) -> Iterator[tuple[str, _Solution]]:
    """For each real variable that occurs once. One that stands alone is first, then the last."""
    names = [part.value for part in equation.walk() if part.is_variable]
    alone = [side.value for side in equation.parts if side.is_variable]
    for name in (*alone, *reversed(names)):
        span = question.scalars.get(name)
        if span is not None and not span.is_integer and names.count(name) == 1:
            side, other = equation.parts[:: 1 if name in equation.parts[0].names() else -1]
            if (solution := _solved(side, _Solution(other), name)) is not None:
                yield name, solution


def _solved(side: Part, so_far: _Solution, name: str) -> _Solution | None:
    """Undoes the operations around the variable, where that loses no solution."""
    if side.is_variable:
        return so_far
    if side.kind not in ("+", "negative", "*", "/"):
        return None
    value, divisors = so_far
    inner = next(part for part in side.parts if name in part.names())
    others = [part for part in side.parts if part is not inner]
    if side.kind == "negative":
        value = _negated(value)
    elif side.kind == "+":
        value = Part("+", side.place, (value, *map(_negated, others)))
    elif side.kind == "*":
        divisor = joined("*", others)
        if not (rational_value(divisor) or rational_value(value)):
            return None
        value = Part("/", side.place, (value, divisor))
        divisors += (divisor,) * (not rational_value(divisor))
    elif inner is side.parts[0] and rational_value(others[0]):
        value = Part("*", side.place, (others[0], value))
    elif inner is side.parts[1] and rational_value(others[0]):
        divisors += (value,) * (not rational_value(value))
        value = Part("/", side.place, (others[0], value))
    else:
        return None
    return _solved(inner, _Solution(value, divisors), name)


def _negated(part: Part) -> Part:
    return part.parts[0] if part.kind == "negative" else Part("negative", part.place, (part,))


def _bounds(name: Part, span: Range) -> Iterator[Part]:
    ends: list[tuple[str, Fraction | None]] = [
        ("≥>"[span.open_low], span.low),
        ("≤<"[span.open_high], span.high),
    ]
    for relation, end in ends:
        if end is not None:
            yield link(name, relation, number(end, name.place), name.place)
