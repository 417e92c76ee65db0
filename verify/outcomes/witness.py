"""An instance that fails, by its values, with its worked example."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from verify.outcomes.origin import Origin
from verify.outcomes.reach import Listing, SpaceSize, listing_text
from verify.outcomes.rows import (
    Row,
    Shown,
    assignment_rows,
    listed_rows,
    value_text,
)

FORMAT = 1


@dataclass(frozen=True)
class Boundary:
    """Why an instance is a boundary case. `name` is the input's, or that of a declared case."""

    kind: Literal["one-point", "one-dimension", "zero-mass", "extreme", "declared"]
    name: str = ""


@dataclass(frozen=True)
class Minimality:
    """How small a witness is known to be. "scope" says that nothing smaller in `scope` fails."""

    kind: Literal["scope", "local", "effort"]
    scope: Listing | None = None


@dataclass(frozen=True)
class Choice:
    """A free choice, stored by value."""

    name: str
    value: Any


@dataclass(frozen=True)
class ShownRelation:
    """One thing that the claim asserted. A bare condition has no sides."""

    name: str | None
    holds: bool
    left: Shown | None = None
    symbol: str = ""
    right: Shown | None = None


@dataclass(frozen=True)
class WorkedExample:
    inputs: tuple[Shown, ...] = ()
    picks: tuple[Shown, ...] = ()
    notes: tuple[Shown, ...] = ()
    premises: tuple[str, ...] = ()
    relations: tuple[ShownRelation, ...] = ()

    @property
    def failures(self) -> tuple[ShownRelation, ...]:
        return tuple(relation for relation in self.relations if not relation.holds)


@dataclass(frozen=True)
class Witness:
    """An instance, by its values. Replay reads the fields up to `constant`, and no others."""

    claim: str
    inputs: dict[str, Any]
    spaces: tuple[SpaceSize, ...] = ()
    picks: tuple[Choice, ...] = ()
    constant: str | None = None
    worked: WorkedExample = WorkedExample()
    minimality: str = ""
    boundary: str | None = None
    constructed: bool = False
    refutes: Literal["claim", "construction"] = "claim"
    format: int = FORMAT
    origin: Origin | None = None
    boundary_case: Boundary | None = None
    """What `boundary` says in words. Witnesses from the first release lack it."""
    minimal: Minimality | None = None
    """What `minimality` says in words."""


def boundary_text(boundary: Boundary) -> str:
    return {
        "one-point": "a space of one point",
        "one-dimension": "the dimension is 1",
        "zero-mass": f"{boundary.name} has a zero mass",
        "extreme": f"{boundary.name} is at an extreme",
        "declared": boundary.name,
    }[boundary.kind]


def minimality_text(minimality: Minimality) -> str:
    if minimality.scope is not None:
        return f"the smallest in the scope: {listing_text(minimality.scope)}"
    if minimality.kind == "effort":
        return "shrunk as far as the effort allowed; a smaller one may exist"
    return "locally minimal: no simplification that was tried still fails"


def relation_text(relation: ShownRelation) -> str:
    if relation.left is None or relation.right is None:
        return (
            relation.name
            or "the claim gave False (with le, lt, ge, gt or eq, both sides are shown)"
        )
    sides = f"{value_text(relation.left)}  {relation.symbol}  {value_text(relation.right)}"
    return f"{relation.name}:  {sides}" if relation.name else sides


def instance_rows(witness: Witness) -> Iterator[Row]:
    """The inputs, picks and intermediate values."""
    worked = witness.worked
    yield from assignment_rows("inputs", worked.inputs)
    if witness.constant is not None:
        yield "constant", f"C = {witness.constant}"
    yield from assignment_rows("picks", worked.picks)
    yield from assignment_rows("values", worked.notes)


def witness_rows(witness: Witness) -> Iterator[Row]:
    """The worked example."""
    yield from instance_rows(witness)
    yield from listed_rows("fails", map(relation_text, witness.worked.failures))
    if witness.refutes == "construction":
        yield "note", "This refutes only the construction; the statement may still hold."
    if witness.constructed:
        yield "witness", "constructed, not found by search; then evaluated exactly"
    elif witness.minimality:
        yield "witness", witness.minimality
