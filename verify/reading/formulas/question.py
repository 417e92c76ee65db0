"""What is being asked: the goals, the premises, and what each variable ranges over."""

import dataclasses
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from constructions.errors import InputError
from verify.reading.formulas import indices
from verify.reading.formulas.clauses import read_clauses
from verify.reading.formulas.constant_parts import MIRRORED, rational_value, solved
from verify.reading.formulas.expressions import Doubt, Part
from verify.reading.formulas.functions import DIVERGENCES
from verify.reading.formulas.indices import Offset, Positions, entries, free_names
from verify.reading.formulas.phrases import Reader


@dataclass
class Range:
    low: Fraction | None = None
    high: Fraction | None = None
    open_low: bool = False
    open_high: bool = False
    is_integer: bool = False

    def narrow(self, relation: str, end: Fraction) -> None:
        is_strict = relation in "<>"
        if self.is_integer and relation in "≥>":
            end, is_strict = Fraction(math.floor(end) + 1 if is_strict else math.ceil(end)), False
        elif self.is_integer:
            end, is_strict = Fraction(math.ceil(end) - 1 if is_strict else math.floor(end)), False
        if relation in "≥>" and (self.low is None or (end, is_strict) > (self.low, self.open_low)):
            self.low, self.open_low = end, is_strict
        if relation in "≤<" and (
            self.high is None or (-end, is_strict) > (-self.high, self.open_high)
        ):
            self.high, self.open_high = end, is_strict

    @property
    def is_empty(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low > self.high or (self.low == self.high and (self.open_low or self.open_high))


@dataclass
class Question:
    """`positions.last.name`, if there is one, is the length of the sequences or the laws."""

    goals: list[Part]
    premises: list[Part]
    doubts: list[Doubt]
    scalars: dict[str, Range] = field(default_factory=dict)
    sequences: dict[str, Range] = field(default_factory=dict)
    laws: list[str] = field(default_factory=list)
    random_variables: list[str] = field(default_factory=list)
    definitions: dict[str, Part] = field(default_factory=dict)
    positions: Positions | None = None

    @property
    def length(self) -> str:
        return self.positions.last.name if self.positions else ""

    def parts(self) -> list[Part]:
        clauses = [*self.premises, *self.definitions.values(), *self.goals]
        return [part for clause in clauses for part in clause.walk()]

    def running_index(self, premise: Part) -> str:
        """The index of a premise such as a_t ≤ b_t, which is meant for every entry."""
        subscripts = {name for entry in entries(premise) for name in entry.parts[0].names()}
        running = [n for n in free_names(premise) if n in subscripts and n != self.length]
        if len(running) > 1:
            raise premise.place.mistake("a condition may run over one index only")
        return "".join(running)


def read_question(
    formula: str, given: Sequence[str] = (), integers: Sequence[str] = ()
) -> Question:
    """Raises InputError, with a caret under the place, for what cannot be read."""
    reader = Reader()
    goals, conditions = read_clauses(formula, given, reader)
    declared = [read_clauses(f"{name} ∈ Z", (), Reader())[0][0] for name in integers]
    sequences = indices.sequence_names([*goals, *conditions])
    goals, conditions, declared = (
        [indices.flattened(clause, sequences) for clause in clauses]
        for clauses in (goals, conditions, declared)
    )
    question = Question(goals, conditions, reader.doubts)
    _sort_out_laws(question)
    _find_variables(question, sequences)
    for name in (clause.parts[0] for clause in declared):
        if name.value not in {*question.scalars, *question.sequences, question.length}:
            raise InputError(
                f"{name.value} is to be an integer, but the formula has no such number"
            )
    question.premises = [*declared, *question.premises]
    _take_ranges(question)
    _take_definitions(question)
    return question


def _numbers_in(part: Part) -> set[str]:
    """The names that are used as numbers, and not only as the argument of a divergence."""
    if part.kind == "name" and not part.parts:
        return {part.value}
    takes_laws = part.kind == "information" or (
        part.kind == "call" and part.value in (*DIVERGENCES, "entropy", "abs")
    )
    inner = (p for p in part.parts if not (takes_laws and p.kind == "name"))
    return set().union(*map(_numbers_in, inner))


def _sort_out_laws(question: Question) -> None:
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
    question.laws = list(dict.fromkeys(name for name in laws if name not in numbers))

    def sorted_out(part: Part) -> Part:
        inner = tuple(map(sorted_out, part.parts))
        if part.kind == "information" and part.value == ("H", 1):
            if inner[0].value in question.laws:
                return Part("call", part.place, inner, "entropy")
        elif part in calls and not (inner[0].kind == "name" and inner[0].value in question.laws):
            if part.value == "entropy":
                return Part("call", part.place, inner, "h")
            inner = tuple(Part("call", p.place, (p,), "bernoulli") for p in inner)
        return dataclasses.replace(part, parts=inner)

    question.goals = [sorted_out(goal) for goal in question.goals]
    question.premises = [sorted_out(premise) for premise in question.premises]
    for part in question.parts():
        for name in part.parts if part.kind == "information" else ():
            if name.value in numbers or name.value in question.laws or name.parts:
                raise name.place.mistake(f"{name.value} cannot be a random variable here too")
            if name.value not in question.random_variables:
                question.random_variables.append(name.value)
    question.random_variables.sort(key=lambda name: (len(name), name))


def _find_variables(question: Question, sequences: set[str]) -> None:
    clauses = [*question.goals, *question.premises]
    if sequences:
        # A condition on a_t, with t free, is about every entry, and so says nothing of how many.
        placed = [c for c in clauses if c in question.goals or indices.sequence_names([c])]
        question.positions = indices.positions_in(placed)
    elif question.laws and "n" in set().union(*(goal.names() for goal in question.goals)):
        is_free = not any("n" in premise.names() for premise in question.premises)
        question.positions = Positions(1, Offset("n", 0)) if is_free else None
    if question.laws and not sequences <= set(question.laws):
        raise question.goals[0].place.mistake("sequences and distributions cannot be mixed")
    if question.laws and question.positions not in (None, Positions(1, Offset(question.length, 0))):
        raise question.goals[0].place.mistake("the masses of a distribution run from 1 to n")
    question.sequences = {name: Range() for name in sorted(sequences - set(question.laws))}
    taken = {*question.laws, *question.random_variables, question.length}
    for clause in clauses:
        running = "" if clause in question.goals else question.running_index(clause)
        for name in free_names(clause):
            if name in question.sequences:
                raise clause.place.mistake(f"{name} is a sequence, and needs its subscript")
            if name not in taken and name != running:
                question.scalars.setdefault(name, Range())


def _implied_ranges(question: Question) -> list[tuple[str, str, Fraction]]:
    """Mark what must be an integer. Gives the bounds that hold where none are given."""
    bounds = []
    for part in question.parts():
        is_count = part.kind == "call" and part.value in ("factorial", "binom")
        whole = (
            part.parts if is_count else part.parts[1:] if part.kind in ("sum", "product") else ()
        )
        for name in {n for p in whole for n in _whole_names(p)} & question.scalars.keys():
            question.scalars[name].is_integer = True
            bounds.append((name, "≥", Fraction(not is_count)))
        if (
            part.kind == "call"
            and part.value in ("bernoulli", "h")
            and part.parts[0].kind == "name"
        ):
            bounds += [
                (part.parts[0].value, "≥", Fraction(0)),
                (part.parts[0].value, "≤", Fraction(1)),
            ]
    return bounds


def _whole_names(part: Part) -> set[str]:
    if part.kind == "call" and part.value in ("floor", "ceil"):
        return set()
    return {part.value} if part.kind == "name" else set().union(*map(_whole_names, part.parts))


def _take_ranges(question: Question) -> None:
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


def _is_no_bound(end: Part, relation: str) -> bool:
    """Whether it is < ∞ or > −∞."""
    if end.kind == "negative" and relation in MIRRORED:
        return _is_no_bound(end.parts[0], MIRRORED[relation])
    return end.kind == "constant" and end.value == "infinity" and relation in "≤<"


def _take_definitions(question: Question) -> None:
    """A condition such as q = 1 − p is met by computing q, as random values would never meet it."""
    for premise in list(question.premises):
        if premise.value != ("=",) or question.running_index(premise):
            continue
        name, value = premise.parts
        used = set().union(value.names(), *(v.names() for v in question.definitions.values()))
        is_free = name.kind == "name" and question.scalars.get(name.value) == Range()
        if is_free and name.value not in used:
            question.definitions[name.value] = value
            question.premises.remove(premise)
            del question.scalars[name.value]
