"""Conditions that need not be premises: ranges, and the reach of an index."""

from fractions import Fraction

from constructions.errors import InputError
from verify.reading.formulas.constant_parts import MIRRORED, rational_value, solved
from verify.reading.formulas.expressions import BIG, Part
from verify.reading.formulas.indices import entries, free_names, offset
from verify.reading.formulas.question import Question


def take_index_ranges(question: Question) -> None:
    """The "for t ∈ [T]" of a_t ≥ 0 is dropped. It must not leave out any entry."""
    in_goals = {name for goal in question.goals for name in free_names(goal)}
    running = [(question.running_index(premise), premise) for premise in question.premises]
    for _, condition in running:
        for index in {index for index, _ in running} - in_goals:
            if entries(condition) or index not in free_names(condition):
                continue
            spans = [question.running_range(p) for other, p in running if other == index]
            if not any(_leaves_all(condition, index, *span, question.length) for span in spans):
                raise condition.place.mistake("a condition on entries must hold for all of them")
            question.premises.remove(condition)
            break


def _leaves_all(condition: Part, index: str, first: int, last_shift: int, length: str) -> bool:
    (left, right), (relation,) = condition.parts, condition.value
    if relation not in MIRRORED:
        return bool(relation == "∈")
    if left.value != index:
        left, right, relation = right, left, MIRRORED[relation]
    if left.value != index:
        return False
    name, shift = offset(right)
    if relation in "≥>":
        return not name and shift + (relation == ">") <= first
    return name == length and shift - (relation == "<") >= last_shift


def _implied_ranges(question: Question) -> list[tuple[str, str, Fraction]]:
    """Mark what must be an integer. Gives the bounds that hold where none are given."""
    bounds = []
    for part in question.parts():
        function = part.value if part.kind == "call" else ""
        is_count = function in ("factorial", "binom")
        if is_count or part.kind in BIG:
            whole = part.parts if is_count else part.parts[1:]
            for name in set().union(*map(_whole_names, whole)) & question.scalars.keys():
                question.scalars[name].is_integer = True
                bounds.append((name, "≥", Fraction(0) if is_count else _least_end(part)))
        elif function in ("bernoulli", "h") and part.parts[0].kind == "name":
            name = part.parts[0].value
            bounds += [(name, "≥", Fraction(0)), (name, "≤", Fraction(1))]
    return bounds


def _least_end(big: Part) -> Fraction:
    """A sum from 2 to T is meant for T ≥ 2."""
    start = rational_value(big.parts[1]) if big.parts[2].is_variable else None
    return max(start or Fraction(1), Fraction(1))


def _whole_names(part: Part) -> set[str]:
    if part.kind == "call" and part.value in ("floor", "ceil"):
        return set()
    return {part.value} if part.kind == "name" else set().union(*map(_whole_names, part.parts))


def take_ranges(question: Question) -> None:
    """Bounds by numbers become ranges, within which the search then stays."""
    ranges = question.scalars | question.sequences
    bounds, implied, others = [], _implied_ranges(question), []
    for premise in map(solved, question.premises):
        if premise.kind != "chain":
            others.append(premise)
            continue
        (left, right), (relation,) = premise.parts, premise.value
        if left.kind != "name" and relation in MIRRORED:
            left, right, relation = right, left, MIRRORED[relation]
        is_one_entry = left.parts and not question.running_index(premise)
        name = left.value if left.kind == "name" and not is_one_entry else ""
        if right.kind == "set":
            if name not in {*ranges, question.length} or not name:
                raise left.place.mistake("only a variable can be said to lie in a set")
            if name in ranges:
                ranges[name].is_integer |= right.value != "R"
                implied += [(name, "≥", Fraction(1))] * (right.value == "N")
        elif name in ranges and relation in MIRRORED and (end := rational_value(right)) is not None:
            bounds.append((name, relation, end))
        elif not _is_no_bound(right, relation):
            others.append(premise)
    given = {(name, relation in "≥>") for name, relation, _ in bounds}
    bounds += [b for b in implied if b[0] in ranges and (b[0], b[1] == "≥") not in given]
    for name, relation, end in bounds:
        ranges[name].narrow(relation, end)
        if ranges[name].is_empty:
            raise InputError(f"the conditions leave no value for {name}")
    question.premises = others


def refuse_runaway_counts(question: Question) -> None:
    """(n!)! and a sum to 2^n could not be computed at the values that are searched."""
    unbounded = {name for name, span in question.scalars.items() if span.high is None}
    unbounded -= {name for premise in question.premises for name in premise.names()}
    for part in question.parts():
        if part.kind in BIG or (part.kind, part.value) == ("call", "factorial"):
            for inner in part.parts[-1].walk():
                called = inner.value if inner.kind == "call" else ""
                is_fast = inner.kind == "^" or called in ("factorial", "exp")
                if is_fast and (names := inner.parts[-1].names() & unbounded):
                    raise inner.place.mistake(
                        f"this count grows too fast; add a bound, as in --given '{min(names)} ≤ 6'"
                    )


def _is_no_bound(end: Part, relation: str) -> bool:
    """Whether it is < ∞ or > −∞."""
    if end.kind == "negative" and relation in MIRRORED:
        return _is_no_bound(end.parts[0], MIRRORED[relation])
    return end.kind == "constant" and end.value == "infinity" and relation in "≤<"
