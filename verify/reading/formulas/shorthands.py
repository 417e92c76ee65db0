"""Single relations from "a, b > 0", "0 < a, b < 1", "x_1, …, x_n ∈ [0, 1]" and "X ⊥ Y | Z"."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from verify.reading.formulas import sets
from verify.reading.formulas.expressions import Part, link
from verify.reading.formulas.functions import random_variables
from verify.reading.formulas.grammar import Branch
from verify.reading.formulas.operations import Reader


def relations_in(clauses: Sequence[tuple[str, Branch]], reader: Reader) -> list[Part]:
    """Each clause comes with the separator before it."""
    found: list[Part] = []
    rest = deque(clauses)
    while rest:
        before = _values(rest, reader)
        if not rest:
            _refuse_unless_names(before)
            break
        _, branch = rest.popleft()
        for constant in (value for value in before if value.kind == "number"):
            raise constant.place.mistake("a number stands alone here; a decimal takes a point")
        if sets.is_membership(branch):
            subjects, span = _subjects([*before, *reader.members(branch)])
            for group in [subjects] if not before else ([subject] for subject in subjects):
                found += sets.memberships(group, branch.children[2], reader.value)
            found += span
            continue
        chain = reader.clause(branch)
        subjects, span = _subjects([*before, chain.parts[0]])
        for subject in subjects:
            found += _opened_by(replace(chain, parts=(subject, *chain.parts[1:])), rest, reader)
        found += span
    return found


def _values(rest: deque[tuple[str, Branch]], reader: Reader) -> list[Part]:
    """The lone values that come next, taken off `rest`."""
    values = []
    while rest and len(rest[0][1].children) == 1:
        values.append(reader.value(rest.popleft()[1]))
    return values


def _refuse_unless_names(values: Sequence[Part]) -> None:
    """Those of "for all x, y" say nothing, which is right."""
    for value in values:
        if value.kind != "name":
            raise value.place.mistake("a condition needs a relation, as in x > 0")


def _subjects(listed: list[Part]) -> tuple[list[Part], list[Part]]:
    """The list with x_ι for each x_1, …, x_n, and the range of ι."""
    kinds = [item.kind for item in listed]
    if "dots" not in kinds:
        return listed, []
    start = dots = kinds.index("dots")
    last = listed[min(dots + 1, len(listed) - 1)]
    while start and listed[start - 1].value == last.value:
        start -= 1
    entry, span = sets.every_entry(listed[start : dots + 2], listed[start].place.to(last.place))
    later, later_span = _subjects(listed[dots + 2 :])
    return [*listed[:start], entry, *later], [*span, *later_span]


def _opened_by(chain: Part, rest: deque[tuple[str, Branch]], reader: Reader) -> Iterator[Part]:
    """The chain's relations, with those of the clauses after it that carry it on."""
    separator = rest[0][0] if rest else ""
    following = [branch.place.typed for _, branch in list(rest)[:3]]
    if chain.value == ("⊥",) and separator == "|":
        given = _values(rest, reader)
        together = Part("*", chain.place, tuple(v for g in given for v in random_variables(g)))
        yield from _links(replace(chain, parts=(*chain.parts, together)))
    elif chain.value == ("=",) and any(map(sets.are_dots, following)):
        items = [reader.value(rest.popleft()[1]) for _ in range(_length_of_list(following))]
        yield from sets.dotted_list(items, chain)
    elif separator == "," and _is_a_bound_first(chain):
        yield from _shared_bounds(chain, rest, reader)
    else:
        yield from _links(chain)


def _length_of_list(following: Sequence[str]) -> int:
    return min(len(following), [*map(sets.are_dots, following)].index(True) + 2)


def _is_a_bound_first(chain: Part) -> bool:
    bound, *others = chain.parts
    is_order = chain.value[0] in "≤<≥>"
    return is_order and not bound.names() and [side.kind for side in others] == ["name"]


def _shared_bounds(chain: Part, rest: deque[tuple[str, Branch]], reader: Reader) -> Iterator[Part]:
    """0 < a, b < 1 bounds both on both sides, and 0 < a, b both from below."""
    ahead = deque(rest)
    listed = [chain.parts[1], *_values(ahead, reader)]
    closing = None
    if ahead and ahead[0][0] == "," and not sets.is_membership(ahead[0][1]):
        closing = reader.clause(ahead.popleft()[1])
        same_way = "≤<" if chain.value[0] in "≤<" else "≥>"
        subject, *ends = closing.parts
        closes = len(ends) == 1 and closing.value[0] in same_way and subject.kind == "name"
        # In "0 < x, y < x" the second is a condition of its own.
        if not closes or subject in listed or ends[0].names() & {item.value for item in listed}:
            yield chain
            return
        listed.append(subject)
    elif ahead:
        yield chain
        return
    rest.clear()
    rest.extend(ahead)
    subjects, span = _subjects(listed)
    _refuse_unless_names(subjects)
    for subject in subjects:
        yield link(chain.parts[0], chain.value[0], subject, chain.place)
        if closing is not None:
            yield link(subject, closing.value[0], closing.parts[1], closing.place)
    yield from span


def _links(chain: Part) -> Iterator[Part]:
    """Relations of two sides each. Independence has a third, for what is given."""
    if {"→", "⊥"} & set(chain.value):
        yield from _independences(chain)
    elif any(side.kind == "dots" for side in chain.parts):
        yield from sets.dotted_chain(chain)
    else:
        for (left, right), relation in zip(pairwise(chain.parts), chain.value, strict=True):
            if relation == "=" and (right.kind, right.value) == ("call", "Theta"):
                relation, right = "≍", right.parts[0]
            for symbol in "≲≳" if relation == "≍" else relation:
                yield link(left, symbol, right, chain.place)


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
