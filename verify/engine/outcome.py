"""What checking a claim found. These are plain data, and their JSON form is the stored format."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from verify.claims.claim import Role

FORMAT = 1

Verdict: TypeAlias = Literal[
    "proved",
    "proved-bounded",
    "tested",
    "refuted",
    "disputed",
    "unchecked",
    "vacuous",
    "undecided",
    "error",
]
PASSES: tuple[Verdict, ...] = ("proved", "proved-bounded", "tested")


@dataclass(frozen=True)
class SpaceSize:
    points: int
    name: str | None = None


@dataclass(frozen=True)
class Choice:
    """A free choice, stored by value."""

    name: str
    value: Any


@dataclass(frozen=True)
class Shown:
    """A value for people: exact as `text`, and rounded as `decimal` where that helps."""

    name: str
    text: str
    decimal: str = ""
    latex: str = ""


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


@dataclass(frozen=True)
class ErrorReport:
    """What went wrong in a claim, at which of its lines, and on which input."""

    message: str
    location: str = ""
    line: str = ""
    inputs: tuple[Shown, ...] = ()


@dataclass(frozen=True)
class StepReport:
    name: str
    evaluated: int
    tightness: float | None = None
    witness: Witness | None = None


@dataclass(frozen=True)
class Growth:
    """The largest constant needed at each value of an input."""

    along: str
    needed: tuple[tuple[str, float | None], ...]


@dataclass(frozen=True)
class ConstantReport:
    """The hidden constant of a "≲". `needed` is None where no constant was seen to serve."""

    needed: float | None
    growth: tuple[Growth, ...] = ()
    always_trivial: bool = False
    unbounded: str = ""


@dataclass(frozen=True)
class ProofReport:
    """What the solver or the algebra did: the `scope` of its proof, or the `obstacle` to one."""

    scope: str = ""
    method: str = ""
    paths: int = 0
    conditions: tuple[str, ...] = ()
    obstacle: str = ""


@dataclass(frozen=True)
class Description:
    """What the claim's writer said of it, and the Python that was evaluated."""

    statement: str = ""
    source: str = ""
    reading: str = ""
    role: Role = "statement"
    ours: bool = False
    uses: tuple[str, ...] = ()
    repairs: str | None = None
    argument: str = ""
    code: str = ""
    settings: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Outcome:
    """The verdict on one claim, and how much it is worth."""

    id: str
    verdict: Verdict
    about: Description = field(default_factory=Description)
    reason: str = ""
    instances: int = 0
    applicable: int = 0
    trivial: int = 0
    undecided: int = 0
    unmet_premises: dict[str, int] = field(default_factory=dict)
    enumerated: tuple[str, ...] = ()
    max_points: int = 0
    tightness: float | None = None
    steps: tuple[StepReport, ...] = ()
    witness: Witness | None = None
    interior_witness: Witness | None = None
    boundary_only: bool = False
    constant: ConstantReport | None = None
    proof: ProofReport | None = None
    error: ErrorReport | None = None
    cut_short: bool = False

    @property
    def passed(self) -> bool:
        return self.verdict in PASSES

    def __bool__(self) -> bool:
        raise TypeError("an outcome is neither true nor false; use .passed or .verdict")

    def __str__(self) -> str:
        from verify.engine.explain import as_text

        return as_text(self)

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}>"

    def _repr_html_(self) -> str:
        from verify.engine.explain import as_html

        return as_html(self)
