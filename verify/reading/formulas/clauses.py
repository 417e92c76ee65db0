"""A formula and its conditions, as a list of goals and a list of single relations."""

import dataclasses
from collections.abc import Iterator, Sequence
from itertools import pairwise

from verify.reading.formulas.constant_parts import refuse_huge
from verify.reading.formulas.expressions import Part, Place
from verify.reading.formulas.functions import random_variables
from verify.reading.formulas.grammar import parse
from verify.reading.formulas.phrases import Reader
from verify.reading.formulas.tokens import Token, tokens

Clause = tuple[str, Part]
"""A chain or a lone value, with the separator before it."""


def _clauses(text: str, reader: Reader) -> list[Clause]:
    found = tokens(text)
    separator = ""
    while found and found[0].value == "for":
        separator = found.pop(0).value
    if not found:
        raise Place(text, 0, 0).mistake("there is no formula here")
    clauses = []
    for child in parse(found, text).children:
        if isinstance(child, Token):
            is_and = child.value == "," and child.place.typed != ","
            separator = separator if separator == "for" else "and" if is_and else child.value
        else:
            clause = reader.clause(child)
            refuse_huge(clause)
            clauses.append((separator, clause))
            separator = ""
    return clauses


def read_clauses(
    formula: str, given: Sequence[str], reader: Reader
) -> tuple[list[Part], list[Part]]:
    """The goals, and the conditions. A formula may carry its own: "… for x > 0", "x > 0 ⟹ …"."""
    clauses = _clauses(formula, reader)
    separators = [separator for separator, _ in clauses]
    first = len(clauses) - 1 if separators[0] == "for" else 0
    first = separators.index("⟹") if "⟹" in separators else first
    if separators.count("⟹") > 1:
        raise clauses[-1][1].place.mistake("only one implication can be read")
    last = first + 1
    while last < len(clauses) and separators[last] == "and":
        last += 1
    goals = [clause for _, clause in clauses[first:last]]
    for goal in goals:
        if goal.kind != "chain":
            end = goal.place._replace(start=goal.place.end)
            raise end.mistake("a relation is missing, such as ≤, <, ≥, > or =")
    groups = [clauses[:first], clauses[last:], *(_clauses(text, reader) for text in given)]
    return (
        [link for goal in goals for link in _links(goal)],
        [link for group in groups for chain in _spread(group) for link in _links(chain)],
    )


def _spread(clauses: list[Clause]) -> Iterator[Part]:
    """Whole chains from the shorthands "a, b > 0", "0 < a, b < 1" and "X ⊥ Y | Z"."""
    waiting: list[Part] = []
    opening: Part | None = None
    for (_, clause), (separator, following) in pairwise([*clauses, ("", None)]):
        if clause.kind != "chain":
            waiting.append(clause)
            continue
        if clause.value == ("⊥",) and separator == "|" and following is not None:
            yield dataclasses.replace(clause, parts=(*clause.parts, following))
            opening = clause
            continue
        if opening is not None and opening.value == ("⊥",):
            waiting, opening = waiting[1:], None
        yield clause
        shares = opening is not None and _closes(opening, clause)
        for name in [*waiting, *([opening.parts[1]] if shares and opening else [])]:
            yield dataclasses.replace(clause, parts=(name, *clause.parts[1:]))
        if shares and opening is not None:
            for name in [*waiting, clause.parts[0]]:
                yield dataclasses.replace(opening, parts=(opening.parts[0], name))
        waiting, opening = [], clause if separator == "," else None
    if opening is not None and opening.value == ("⊥",):
        waiting = waiting[1:]
    for name in waiting:
        if name.kind != "name" or opening is not None:
            raise name.place.mistake("a condition needs a relation, as in x > 0")


def _closes(opening: Part, clause: Part) -> bool:
    (low, *first), (second, *high) = opening.parts, clause.parts
    relations = {*opening.value, *clause.value}
    return (
        len(first) == len(high) == 1
        and relations <= {"≤", "<"}
        and first[0].kind == second.kind == "name"
        and first[0] != second
        and not (low.names() or high[0].names())
    )


def _links(chain: Part) -> Iterator[Part]:
    """Relations of two sides each. Independence has a third, for what is given."""

    def link(relation: str, *sides: Part) -> Part:
        return Part("chain", chain.place, sides, (relation,))

    if {"→", "⊥"} & set(chain.value):
        yield from _independences(chain)
        return
    for (left, right), relation in zip(pairwise(chain.parts), chain.value, strict=True):
        if right.kind == "interval":
            yield link("<" if right.value[0] else "≤", right.parts[0], left)
            yield link("<" if right.value[1] else "≤", left, right.parts[1])
        elif left.kind in ("interval", "set"):
            raise left.place.mistake("nothing may follow a set")
        else:
            yield link(relation, left, right)


def _independences(chain: Part) -> Iterator[Part]:
    groups = [random_variables(part) for part in chain.parts]
    if chain.value == ("⊥",):
        triples = [(*groups, ())[:3]]
    elif set(chain.value) == {"→"} and len(groups) > 2:
        triples = [
            (sum(groups[: k - 1], ()), groups[k], groups[k - 1]) for k in range(2, len(groups))
        ]
    else:
        raise chain.place.mistake("write X ⊥ Y, X ⊥ Y | Z, or a Markov chain X → Y → Z")
    for triple in triples:
        yield Part("information", chain.place, sum(triple, ()), ("⊥", *map(len, triple)))
