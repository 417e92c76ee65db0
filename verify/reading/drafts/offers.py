"""The claim that a statement's formulas suggest."""

import re
from contextlib import suppress

from constructions.errors import InputError
from verify.reading.drafts.prose import formulas_in
from verify.reading.formulas.expressions import Part
from verify.reading.formulas.python_source import claim_source
from verify.reading.formulas.reading import read_question

_MOST_FORMULAS = 30
_INEQUALITY = re.compile(r"[<>≤≥]|\\([lg]eq?(slant)?|lesssim|gtrsim)(?![A-Za-z])")
_KIND_BEFORE = re.compile(r"((?:(?:positive|non-?negative|integer|real|natural|number)s?\s+)+)\$")


def _is_a_condition(link: Part) -> bool:
    """Whether it is like x > 0 or n = 2m, which a statement assumes and does not assert."""
    lone = [side for side in link.parts if side.kind == "name"]
    is_plain = all(side in lone or not side.names() for side in link.parts)
    return bool(lone) and (is_plain or link.value in (("=",), ("∈",)))


def _assertion(formulas: list[str]) -> str:
    """The last that is no condition. If that cannot be read, those before it are hypotheses."""
    for formula in reversed(formulas):
        try:
            question = read_question(formula)
            claim_source(question)
        except InputError:
            if _INEQUALITY.search(formula):
                break
        else:
            if not all(map(_is_a_condition, question.goals)):
                return formula
    return ""


def offered_claim(statement: str, claim_id: str, name: str) -> str:
    """Its source, with the other formulas as conditions. Empty if `ask` can read none."""
    worded = _KIND_BEFORE.sub(r"$for \1", statement)
    formulas = list(formulas_in(worded))[-_MOST_FORMULAS:]
    if not (formula := _assertion(formulas)):
        return ""
    variables = read_question(formula).scalars.keys()
    given: list[str] = []
    left_out = []
    for condition in (other for other in formulas if other != formula):
        with suppress(InputError):
            wider = read_question(formula, [*given, condition])
            claim_source(wider)
            if wider.scalars.keys() <= variables:
                given.append(condition)
        if condition not in given and _INEQUALITY.search(condition):
            left_out.append(f"# It leaves out ${condition}$\n")
    return claim_source(read_question(formula, given), name, claim_id) + "".join(left_out)
