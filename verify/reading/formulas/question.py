"""What is being asked: the goals, the premises, and what each variable ranges over."""

import math
from dataclasses import dataclass, field
from fractions import Fraction

from verify.reading.formulas.expressions import Doubt, Part
from verify.reading.formulas.indices import Positions, entries, free_names, offset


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

    def running_range(self, premise: Part) -> tuple[int, int]:
        """The first value of that index, and how far its last lies from the length."""
        assert self.positions is not None
        index = self.running_index(premise)
        offsets = [offset(entry.parts[0]) for entry in entries(premise)]
        shifts = [shift for name, shift in offsets if name == index]
        return self.positions.first - min(shifts), self.positions.last.shift - max(shifts)
