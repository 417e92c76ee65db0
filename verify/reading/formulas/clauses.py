"""A formula and its conditions, as a list of goals and a list of single relations."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from verify.reading.formulas.arrangement import Token
from verify.reading.formulas.constant_parts import refuse_huge
from verify.reading.formulas.expressions import Doubt, Part, Place, variable
from verify.reading.formulas.grammar import Branch, brackets_of, innermost, parse
from verify.reading.formulas.operations import Reader
from verify.reading.formulas.shorthands import relations_in
from verify.reading.formulas.tokens import label_of, tokens


class SeparatedClause(NamedTuple):
    """A chain of relations or a lone value, with the separator before it."""

    separator: str
    branch: Branch


def _clauses(found: list[Token], text: str) -> list[SeparatedClause]:
    separator = ""
    while found and found[0].value in ("for", ":") and found[0].kind == "SEPARATOR":
        separator = found.pop(0).value
    if not found:
        raise Place(text, 0, 0).mistake("there is no formula here")
    return list(_separated(parse(found, text).children, separator))


def _is_a_relation(branch: Branch) -> bool:
    """Whether it is one, or holds one in brackets."""
    inner = innermost(branch)
    return len(branch.children) > 1 or (
        brackets_of(inner) in ("()", "{}") and any(map(_is_a_relation, inner.children[1::2]))
    )


def _separated(children: Sequence[Token | Branch], separator: str) -> Iterator[SeparatedClause]:
    for child in children:
        if isinstance(child, Token):
            is_and = child.value == "," and child.place.typed not in ",."
            separator = separator if separator == "for" else "and" if is_and else child.value
            continue
        if len(child.children) == 1 and _is_a_relation(child):
            yield from _separated(innermost(child).children[1:-1], separator)
        else:
            yield SeparatedClause(separator, child)
        separator = ""


def _first_goal(clauses: Sequence[SeparatedClause]) -> int:
    separators = [clause.separator for clause in clauses]
    if separators.count("⟹") > 1:
        raise clauses[-1].branch.place.mistake("only one implication can be read")
    for mark in ("⟹", ":"):
        if mark in separators and (mark == "⟹" or separators[0] == "for"):
            return separators.index(mark)
    if separators[0] != "for":
        return 0
    # In "for x > 0, … and …, where y > 0" the goals are in the middle.
    goal = len(clauses) - 1
    tail = goal - separators[::-1].index("for")
    if tail > 1 and all(_is_a_range(clause.branch) for clause in clauses[tail:]):
        goal = tail - 1
    while goal > 1 and separators[goal] == "and":
        goal -= 1
    return goal


def _is_a_range(branch: Branch) -> bool:
    """Such as x > 0, x ∈ ℕ, or the definition x = 2y."""
    is_bare = [not isinstance(innermost(side), Branch) for side in branch.children[::2]]
    defines = [relation.value in "=∈" for relation in branch.children[1::2]] == [True]
    return all(is_bare) or (defines and is_bare[0])


def read_clauses(
    formula: str, given: Sequence[str], reader: Reader
) -> tuple[list[Part], list[Part]]:
    """The goals, and the conditions. A formula may carry its own: "… for x > 0", "x > 0 ⟹ …"."""
    label = label_of(formula)
    found = [tokens(formula, label), *map(tokens, given)]
    reader.doubts += _merged_spellings([token for listed in found for token in listed])
    reader.doubts += (
        Doubt(token.place.typed, '"and"', "; for a minimum, add brackets")
        for listed in found
        for token in listed
        if token.kind == "SEPARATOR" and token.place.typed in ("∧", r"\wedge")
    )
    if label:
        reader.doubts.append(Doubt(label, "the formula's number", ", and left out"))
    clauses, *others = map(_clauses, found, (formula, *given))
    first = _first_goal(clauses)
    last = first + 1
    while last < len(clauses) and clauses[last].separator == "and":
        last += 1
    goals = []
    for clause in clauses[first:last]:
        if len(clause.branch.children) == 1:
            end = clause.branch.place._replace(start=clause.branch.place.end)
            raise end.mistake("a relation is missing, such as ≤, <, ≥, > or =")
        goals += relations_in([clause], reader)
    before, after = relations_in(clauses[:first], reader), relations_in(clauses[last:], reader)
    if after and clauses[last].separator in ",;":
        advice = ', a condition; join it by "and" to have it checked'
        reader.doubts += (Doubt(c.place.typed, c, advice) for c in after if _may_be_a_goal(c))
    conditions = [*before, *after, *(c for group in others for c in relations_in(group, reader))]
    for relation in (*goals, *conditions):
        refuse_huge(relation)
        for dots in (part for part in relation.walk() if part.kind == "dots"):
            raise dots.place.mistake("dots cannot be read here; write a sum or a product")
    return goals, conditions


def _may_be_a_goal(condition: Part) -> bool:
    return not any(side.kind == "name" for side in condition.parts)


def _merged_spellings(found: Sequence[Token]) -> Iterator[Doubt]:
    """Two forms of a letter, such as ϵ and ε or F and ℱ, are one name here."""
    names = sorted((token for token in found if token.kind == "NAME"), key=lambda t: t.value)
    for name, same in groupby(names, key=lambda token: token.value):
        # In |𝒳| the letter does stand for X's alphabet.
        typed = (t.place for t in same if not t.place.text.endswith("|", 0, t.place.start))
        places = {_font(place.typed): place for place in typed}
        if len(places) > 1:
            first, second, *_ = places.values()
            yield Doubt(second.typed, variable(name, second), f', the same as "{first.typed}"')


def _font(typed: str) -> str:
    return next((font for font in (r"\var", r"\mathcal", r"\mathbf") if font in typed), "")
