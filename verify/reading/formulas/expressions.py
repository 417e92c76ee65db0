"""A formula once it has been read, with the place in the text that each part came from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from constructions.errors import InputError

_SHOWN_AROUND = 45

Kind: TypeAlias = Literal[
    "number",  # value: a Fraction
    "constant",  # value: "e", "pi" or "infinity"
    "name",  # value: the name; parts: its subscript, if it has one
    "+",
    "negative",
    "*",
    "/",
    "^",
    "call",  # value: the function
    "sum",  # value: the index; parts: summand, first, last
    "product",
    "information",  # value: "H" or "I", the groups of random variables, and the given ones
    "chain",  # value: the relations between the parts
    "interval",  # value: whether each end is open
    "set",  # value: "N", "Z", "R" or "R+"
]


class Place(NamedTuple):
    text: str
    start: int
    end: int

    def to(self, last: Place) -> Place:
        return Place(self.text, self.start, last.end)

    @property
    def typed(self) -> str:
        return self.text[self.start : self.end]

    def marked(self) -> str:
        """The text around this place, over a line of carets."""
        line = "".join(c if c.isprintable() else " " for c in self.text)
        first = max(0, self.start - _SHOWN_AROUND)
        end = min(self.end, self.start + _SHOWN_AROUND)
        before = "…" * (first > 0) + line[first : self.start]
        after = line[self.start : end + _SHOWN_AROUND] + "…" * (end + _SHOWN_AROUND < len(line))
        return f"  {before}{after}\n  {' ' * len(before)}{'^' * max(1, end - self.start)}"

    def mistake(self, problem: str) -> InputError:
        return InputError(f"{problem}\n{self.marked()}")


@dataclass(frozen=True)
class Part:
    kind: Kind
    place: Place = field(compare=False)
    parts: tuple[Part, ...] = ()
    value: Any = None

    def walk(self) -> Iterator[Part]:
        """Each part before the whole."""
        for part in self.parts:
            yield from part.walk()
        yield self

    def names(self) -> set[str]:
        return {part.value for part in self.walk() if part.kind == "name"}


@dataclass(frozen=True)
class Doubt:
    """A place that could be read in two ways, and the reading that was taken."""

    typed: str
    taken: Part
    advice: str = ""
