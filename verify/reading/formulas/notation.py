"""A formula written out again, with every bracket that its reading needs."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from verify.reading.formulas.expressions import Part
from verify.reading.formulas.functions import DIVERGENCES, MEANINGS
from verify.reading.formulas.question import Question, Range

SUM, PRODUCT, POWER, ATOM = range(4)
"""How tightly a piece of text holds together."""

_CONSTANTS = {"e": "e", "pi": "π", "infinity": "∞"}
_SIGNS = {"sum": "Σ", "product": "Π"}
_BRACKETS = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}


def groups_of(part: Part) -> list[list[str]]:
    """The random variables of an entropy, an information or an independence, group by group."""
    ends = accumulate(part.value[1:], initial=0)
    return [[name.value for name in part.parts[start:end]] for start, end in pairwise(ends)]


def shown(part: Part, at_least: int = SUM) -> str:
    text, strength = _shown(part)
    return text if strength >= at_least else f"({text})"


def _shown(part: Part) -> tuple[str, int]:
    first, second, third = (*part.parts, part, part, part)[:3]
    match part.kind:
        case "number":
            if re.fullmatch(r"[0-9]*\.[0-9]+", typed := part.place.typed.strip("(){}[] ")):
                return typed, ATOM
            return str(part.value), ATOM if part.value.denominator == 1 else PRODUCT
        case "constant":
            return _CONSTANTS[part.value], ATOM
        case "name":
            return part.value + (f"_{shown(first, ATOM)}" if part.parts else ""), ATOM
        case "negative":
            return f"−{shown(first, PRODUCT)}", SUM
        case "+":
            rest = (
                f" − {shown(p.parts[0], PRODUCT)}" if p.kind == "negative" else f" + {shown(p)}"
                for p in part.parts[1:]
            )
            return shown(first) + "".join(rest), SUM
        case "*":
            return "·".join(
                shown(p, PRODUCT if p.kind == "*" else POWER) for p in part.parts
            ), PRODUCT
        case "/":
            return f"{shown(first, PRODUCT)}/{shown(second, POWER)}", PRODUCT
        case "^":
            base = f"({shown(first)})" if first.value == "log" else shown(first, ATOM)
            return f"{base}^{shown(second, ATOM)}", POWER
        case "sum" | "product" | "max" | "min":
            limits = f"_({part.value}={shown(second)})^{shown(third, ATOM)}"
            return f"{_SIGNS.get(part.kind, part.kind)}{limits} [{shown(first)}]", PRODUCT
        case "information":
            return _information(part), ATOM
        case "chain":
            return f"{shown(first)} {part.value[0]} {shown(second)}", SUM
        case "call":
            return _call(part), ATOM
    return part.place.typed, ATOM


def _call(part: Part) -> str:
    arguments = [shown(argument) for argument in part.parts]
    if part.value in _BRACKETS:
        return arguments[0].join(_BRACKETS[part.value])
    if part.value == "factorial":
        return f"{shown(part.parts[0], ATOM)}!"
    if part.value == "log" and len(arguments) == 2:
        return f"log_{shown(part.parts[1], ATOM)}({arguments[0]})"
    separator = " ‖ " if part.value in DIVERGENCES and part.value.lower() in "kl chi2" else ", "
    return f"{MEANINGS[part.value].shown}({separator.join(arguments)})"


def _information(part: Part) -> str:
    name, groups = part.value[0], [", ".join(group) for group in groups_of(part)]
    count = 1 if name == "H" else 2
    given = "".join(f" | {group}" for group in groups[count:] if group)
    if name == "⊥":
        return " ⊥ ".join(groups[:count]) + given
    return f"{name}({'; '.join(groups[:count])}{given})"


def _range(name: str, span: Range) -> str:
    kind = "integer" if span.is_integer else "real"
    if span.low is None and span.high is None:
        return f"{name} is any {kind}"
    below, above = "≤<"[span.open_low], "≤<"[span.open_high]
    if span.high is None:
        return f"{name} {'≥>'[span.open_low]} {span.low}, {kind}"
    return f"{f'{span.low} {below} ' * (span.low is not None)}{name} {above} {span.high}, {kind}"


def _variables(question: Question) -> Iterator[str]:
    yield from (_range(name, span) for name, span in question.scalars.items())
    if question.sequences and (positions := question.positions):
        name, shift = positions.last
        last = f"{name}{f'{shift:+}' if shift else ''}" if name else str(shift)
        for sequence, span in question.sequences.items():
            yield f"{_range(f'{sequence}_i', span)}, for i from {positions.first} to {last}"
        if name:
            yield f"{name} ≥ {positions.shortest + positions.first - 1 - shift}, integer"
    if question.laws:
        size = f", of {question.length} points" if question.length else ""
        yield f"{', '.join(question.laws)}: any distributions on one finite space{size}"
    if question.random_variables:
        yield f"{', '.join(question.random_variables)}: any finite random variables"
    yield from (f"{name} = {shown(value)}" for name, value in question.definitions.items())


def statement(question: Question) -> str:
    """The whole question in one sentence."""
    conditions = [*_variables(question), *map(shown, question.premises)]
    where = f", where {'; '.join(conditions)}" if conditions else ""
    return f"{' and '.join(map(shown, question.goals))}{where}."


def _notes(question: Question) -> Iterator[str]:
    called = {part.value for part in question.parts() if part.kind == "call"}
    if question.random_variables or called & {"h", "entropy", "KL", "kl"}:
        yield "entropies and divergences are in nats"
    for doubt in question.doubts:
        taken = doubt.taken if isinstance(doubt.taken, str) else shown(doubt.taken)
        yield f'"{" ".join(doubt.typed.split())}" is read as {taken}{doubt.advice}'
    used = {part.value for part in question.parts() if part.kind == "name"}
    for name in (name for name in question.scalars if name not in used):
        yield f"{name} has a condition, but is not in the formula"


def reading_rows(question: Question) -> Iterator[tuple[str, str]]:
    """How the formula was read."""
    sections = {
        "read as": [shown(goal) for goal in question.goals],
        "for": list(_variables(question)),
        "given": [shown(premise) for premise in question.premises],
        "note": list(dict.fromkeys(_notes(question))),
    }
    for label, texts in sections.items():
        yield from (("" if position else label, text) for position, text in enumerate(texts))
