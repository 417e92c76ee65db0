"""A formula once it has been read, with the place in the text that each part came from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, Literal, NamedTuple, TypeAlias

from constructions.errors import InputError

_SHOWN_AROUND = 45

Kind: TypeAlias = Literal[
    "number",  # value: a Fraction
    "constant",  # value: "e", "pi" or "infinity"
    "name",  # value: the name; parts: its subscript, if it has one
    "application",  # p(x), until it is known to be an entry; value: the name; parts: the position
    "dots",
    "unstated",  # the end of a sum that gives none; value: the set that it runs over, if named
    "+",
    "negative",
    "*",
    "/",
    "^",
    "call",  # value: the function
    "sum",  # value: the index; parts: summand, first, last
    "product",
    "max",
    "min",
    "information",  # value: "H" or "I", the groups of random variables, and the given ones
    "chain",  # value: the relations between the parts
    "interval",  # value: whether each end is open
    "set",  # value: "N", "Z", "R", or "Δ" for the distributions
]
BIG = ("sum", "product", "max", "min")
"""The kinds that run over an index."""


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

    def with_parts(self, change: Callable[[Part], Part]) -> Part:
        return replace(self, parts=tuple(map(change, self.parts)))

    @property
    def is_variable(self) -> bool:
        return self.kind == "name" and not self.parts

    @property
    def is_entry(self) -> bool:
        return self.kind in ("name", "application") and bool(self.parts)


@dataclass(frozen=True)
class Doubt:
    """A place that could be read in two ways, and the reading that was taken."""

    typed: str
    taken: Part | str
    advice: str = "; brackets would change that"


def number(value: Fraction | int, place: Place) -> Part:
    unsigned = Part("number", place, (), abs(Fraction(value)))
    return Part("negative", place, (unsigned,)) if value < 0 else unsigned


def variable(name: str, place: Place, *subscript: Part) -> Part:
    return Part("name", place, subscript, name)


def shifted(part: Part, shift: int) -> Part:
    return Part("+", part.place, (part, number(shift, part.place)))


def link(left: Part, relation: str, right: Part, place: Place) -> Part:
    return Part("chain", place, (left, right), (relation,))
