"""Which names are distributions, and which are random variables."""

import dataclasses
from collections.abc import Sequence

from verify.reading.formulas.constant_parts import MIRRORED, rational_value
from verify.reading.formulas.expressions import Part
from verify.reading.formulas.functions import DIVERGENCES, USUAL_LAWS
from verify.reading.formulas.indices import Offset, Positions
from verify.reading.formulas.question import Question


def lettered_laws(clauses: Sequence[Part]) -> list[str]:
    """Those of p(x) and q(x)."""
    applied = (part for clause in clauses for part in clause.walk() if part.kind == "application")
    return [part.value for part in applied if part.value in USUAL_LAWS]


def take_stated_laws(question: Question) -> list[str]:
    """Those of p ∈ Δ, and of Σ p_i = 1 with p_i ≥ 0, which random numbers would never meet."""
    signs = {_sign_of_entries(premise): premise for premise in question.premises}
    laws = []
    for premise in list(question.premises):
        name = _normalised(premise)
        if premise.value == ("∈",) and premise.parts[1].value == "Δ":
            name = premise.parts[0].value
            if not premise.parts[0].is_variable:
                raise premise.place.mistake("a distribution must be a plain name")
            for size in premise.parts[1].parts:
                question.positions = question.positions or Positions(1, Offset(size.value, 0))
                if question.length != size.value:
                    raise premise.place.mistake(f"the sums run to {question.length}")
        elif (name, "≥") in signs:
            question.premises.remove(signs.pop((name, "≥")))
        elif (name, ">") not in signs:
            continue
        laws.append(name)
        question.premises.remove(premise)
    return laws


def _normalised(premise: Part) -> str:
    if premise.value == ("=",):
        for total, one in (premise.parts, premise.parts[::-1]):
            if total.kind == "sum" and rational_value(one) == 1:
                entry, low, high = total.parts
                is_of_all = rational_value(low) == 1 and high.is_variable
                if is_of_all and entry.is_entry and entry.parts[0].value == total.value:
                    return str(entry.value)
    return ""


def _sign_of_entries(premise: Part) -> tuple[str, str] | None:
    if premise.kind != "chain" or premise.value[0] not in MIRRORED:
        return None
    (left, right), (relation,) = premise.parts, premise.value
    if right.is_entry:
        left, right, relation = right, left, MIRRORED[relation]
    is_of_all = left.is_entry and left.parts[0].is_variable
    return (left.value, relation) if is_of_all and rational_value(right) == 0 else None


def _numbers_in(part: Part) -> set[str]:
    """The names that are used as numbers, and not only as the argument of a divergence."""
    if part.kind == "name" and not part.parts:
        return {part.value}
    takes_laws = part.kind == "information" or (
        part.kind == "call" and part.value in (*DIVERGENCES, "entropy", "abs")
    )
    inner = (p for p in part.parts if not (takes_laws and p.kind == "name"))
    return set().union(*map(_numbers_in, inner))


def sort_out_laws(question: Question, declared: Sequence[str]) -> None:
    """KL(p, q) is between laws, unless p or q is also a number: then between Bernoulli laws."""
    numbers = set().union(*map(_numbers_in, [*question.goals, *question.premises]))
    calls = [
        p for p in question.parts() if p.kind == "call" and p.value in (*DIVERGENCES, "entropy")
    ]
    for _ in calls:
        for call in calls:
            if any(p.kind != "name" or p.parts or p.value in numbers for p in call.parts):
                numbers |= call.names()
    laws = [p.value for c in calls for p in c.parts if p.kind == "name" and not p.parts]
    question.laws = list(dict.fromkeys(name for name in (*declared, *laws) if name not in numbers))

    def sorted_out(part: Part) -> Part:
        inner = tuple(map(sorted_out, part.parts))
        if part.kind == "information" and part.value == ("H", 1):
            if inner[0].value in question.laws:
                return Part("call", part.place, inner, "entropy")
        elif part in calls and not (inner[0].kind == "name" and inner[0].value in question.laws):
            if part.value == "entropy":
                return Part("call", part.place, inner, "h")
            inner = tuple(map(_as_bernoulli, inner))
        return dataclasses.replace(part, parts=inner)

    question.goals = [sorted_out(goal) for goal in question.goals]
    question.premises = [sorted_out(premise) for premise in question.premises]
    _find_random_variables(question, numbers)


def _as_bernoulli(part: Part) -> Part:
    is_one = part.kind == "call" and part.value == "bernoulli"
    return part if is_one else Part("call", part.place, (part,), "bernoulli")


def _find_random_variables(question: Question, numbers: set[str]) -> None:
    for part in question.parts():
        for name in part.parts if part.kind == "information" else ():
            if name.value in numbers or name.value in question.laws or name.parts:
                raise name.place.mistake(f"{name.value} cannot be a random variable here too")
            if name.value not in question.random_variables:
                question.random_variables.append(name.value)
    question.random_variables.sort(key=lambda name: (len(name), name))
