"""What it takes for each part of a formula to be defined."""

import dataclasses
from dataclasses import dataclass

from verify.reading.formulas.constant_parts import rational_value, solved
from verify.reading.formulas.expressions import Part, number
from verify.reading.formulas.indices import entries, free_names
from verify.reading.formulas.question import Question


@dataclass(frozen=True)
class Need:
    """`question` asks whether the condition always holds. Within a sum there is none."""

    part: Part
    condition: Part
    question: Question | None


def _operand_and_sign(part: Part) -> tuple[Part, str] | None:
    match part:
        case Part("/", _, (_, below)):
            return below, "≠"
        case Part("call", _, (value, *_), "log" | "Gamma"):
            return value, ">"
        case Part("call", _, (value, *_), "sqrt" | "factorial"):
            return value, "≥"
        case Part("^", _, (base, exponent)):
            power = rational_value(exponent)
            if power is None or power.denominator > 1:
                return base, "≥" if power is not None and power > 0 else ">"
            return (base, "≠") if power < 0 else None
    return None


def needs_of(question: Question) -> list[Need]:
    """The needs of the premises, each under those before it, and then of the goals."""
    clauses = [*question.premises, *question.definitions.values(), *question.goals]
    known = {*question.scalars, *question.definitions, question.length}
    known |= {*question.laws, *question.random_variables}
    needs: dict[Part, Need] = {}
    for position, clause in enumerate(clauses):
        for part in clause.walk():
            found = _operand_and_sign(part)
            if found is None or (found[0].kind in ("number", "constant") and found[0].value):
                continue
            operand, sign = found
            is_in_sum = not known.issuperset(free_names(operand))
            if is_in_sum and entries(operand):
                operand, sign = entries(operand)[0], ">"
            condition = Part("chain", part.place, (operand, number(0, part.place)), (sign,))
            earlier = question.premises[:position]
            asked = dataclasses.replace(question, goals=[condition], premises=earlier)
            needs.setdefault(condition, Need(part, solved(condition), None if is_in_sum else asked))
    return list(needs.values())
