"""Subscripts: which make a name, as in x_1, and which pick an entry of a sequence."""

import dataclasses
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from verify.reading.formulas.constant_parts import rational_value
from verify.reading.formulas.expressions import BIG, Part
from verify.reading.formulas.functions import undefined


class Offset(NamedTuple):
    """A variable plus an integer, or with no `name`, the integer."""

    name: str
    shift: int


@dataclass(frozen=True)
class Positions:
    """All sequences have the entries from `first` to `last`. The length is at least `shortest`."""

    first: int
    last: Offset
    shortest: int = 1


def offset(part: Part) -> Offset:
    names, shift = [], 0
    for term in part.parts if part.kind == "+" else (part,):
        value = rational_value(term)
        if term.kind == "name" and not term.parts:
            names.append(term.value)
        elif value is not None and value.denominator == 1:
            shift += int(value)
        else:
            names += ["", ""]
    if len(names) > 1:
        raise part.place.mistake("a position must be a variable plus or minus a whole number")
    return Offset("".join(names), shift)


def sequence_names(clauses: Sequence[Part]) -> set[str]:
    """The names that a sum subscripts with its index."""
    return {
        inner.value
        for clause in clauses
        for big in clause.walk()
        if big.kind in BIG
        for inner in big.parts[0].walk()
        if inner.is_entry and big.value in inner.parts[0].names()
    }


def flattened(part: Part, sequences: set[str]) -> Part:
    """The part, with every other subscript made a piece of its variable's name."""
    if part.kind == "application":
        if part.value not in sequences:
            raise undefined(part.value, part.place)
        part = dataclasses.replace(part, kind="name")
    if part.is_entry and part.value not in sequences:
        return Part("name", part.place, (), f"{part.value}_{_spelled(part.parts[0])}")
    return dataclasses.replace(part, parts=tuple(flattened(p, sequences) for p in part.parts))


def _spelled(subscript: Part) -> str:
    pieces = [_spelled(part) for part in subscript.parts]
    if subscript.kind == "negative":
        return f"minus_{pieces[0]}"
    if subscript.kind == "+":
        return "_plus_".join(pieces).replace("plus_minus", "minus")
    if subscript.kind not in ("name", "number", "constant", "*"):
        raise subscript.place.mistake("this cannot be read as a subscript")
    own = "" if subscript.kind == "*" else str(subscript.value)
    return re.sub(r"\W", "_", unicodedata.normalize("NFKC", own + "".join(pieces)))


def free_names(part: Part) -> list[str]:
    """Its variables, in order, without the indices of its sums and the names of its sequences."""
    inner = [free_names(p) for p in part.parts]
    if part.kind in BIG:
        inner[0] = [name for name in inner[0] if name != part.value]
    own = [part.value] if part.kind == "name" and not part.parts else []
    return list(dict.fromkeys([*own, *(name for names in inner for name in names)]))


def entries(part: Part) -> list[Part]:
    return [inner for inner in part.walk() if inner.is_entry]


def positions_in(clauses: Sequence[Part]) -> Positions:
    """The range that holds every entry that the clauses read."""
    firsts: list[int] = []
    lasts: dict[Offset, Part] = {}

    def span(position: Part, bound: Mapping[str, tuple[int, Offset]]) -> tuple[int, Offset]:
        name, shift = offset(position)
        least, most = bound.get(name, (int(bool(name)), Offset(name, 0)))
        return least + shift, Offset(most.name, most.shift + shift)

    def visit(part: Part, bound: Mapping[str, tuple[int, Offset]]) -> None:
        if part.kind == "name" and part.parts:
            least, most = span(part.parts[0], bound)
            firsts.append(least)
            lasts[most] = part
        elif part.kind in BIG and entries(part):
            reach = span(part.parts[1], bound)[0], span(part.parts[2], bound)[1]
            bound = {**bound, part.value: reach}
        for inner in part.parts:
            visit(inner, bound)

    for clause in clauses:
        visit(clause, {})
    lengths = list(dict.fromkeys(last.name for last in lasts if last.name))
    if len(lengths) > 1:
        stray = next(entry for last, entry in lasts.items() if last.name == lengths[1])
        raise stray.place.mistake(f"all sequences must run to one length, here {lengths[0]}")
    first, named = min(firsts), "".join(lengths)
    last = Offset(named, max(end.shift for end in lasts if end.name == named))
    fixed = [end.shift for end in lasts if not end.name]
    return Positions(first, last, max([1 + last.shift, *fixed, first]) - first + 1)
