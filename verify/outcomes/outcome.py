"""What checking a claim found. These are plain data, and their JSON form is the stored format."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from constructions.display import html_table
from verify.claims.claim import Role
from verify.outcomes.caution import Caution, caution_rows
from verify.outcomes.coq import CoqExport, coq_rows
from verify.outcomes.error import ErrorReport, error_rows
from verify.outcomes.hidden_constant import ConstantReport, constant_rows
from verify.outcomes.proof import ProofReport, proof_rows
from verify.outcomes.reach import Reached, SearchReport, reach_rows
from verify.outcomes.repair import Repair, Shortfall, repair_rows
from verify.outcomes.rows import (
    NOT_MACHINE_CHECKED,
    Row,
    listed_rows,
    rows_as_text,
)
from verify.outcomes.witness import Witness, witness_rows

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
    "no-longer-fails",
]
PASSES: tuple[Verdict, ...] = ("proved", "proved-bounded", "tested", "no-longer-fails")


@dataclass(frozen=True)
class StepReport:
    name: str
    evaluated: int
    tightness: float | None = None
    witness: Witness | None = None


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
    """The verdict on one claim, and how much it is worth. It prints and displays itself.

    `passed` is true for "proved", "proved-bounded" and "tested". A refutation has a `witness`, an
    `interior_witness` if that one is a boundary case, and `steps` with their own. A pass has its
    `proof`, or the obstacle to one; the `instances` tried, of which `applicable` met the premises;
    the sizes and values `reached`; and its `tightness`. `constant` is about a "≲", `error` about
    a crash, and `cautions` are warnings. `repairs` is filled by `repair`.
    """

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
    cautions: tuple[Caution, ...] = ()
    reached: Reached = field(default_factory=dict)
    search: SearchReport = field(default_factory=SearchReport)
    repairs: tuple[Repair, ...] = ()
    repair_shortfalls: tuple[Shortfall, ...] = ()
    coq: tuple[CoqExport, ...] = ()

    @property
    def passed(self) -> bool:
        return self.verdict in PASSES

    def __bool__(self) -> bool:
        raise TypeError("an outcome is neither true nor false; use .passed or .verdict")

    def __str__(self) -> str:
        return rows_as_text(f"{self.id}: {self.verdict}", rows(self))

    def __repr__(self) -> str:
        return f"<{self.id}: {self.verdict}>"

    def _repr_html_(self) -> str:
        return html_table([self.id, self.verdict], rows(self))


def evidence_rows(outcome: Outcome) -> Iterator[Row]:
    """How much the search is worth."""
    if not outcome.instances:
        return
    sizes = f", on up to {outcome.max_points} points" if outcome.max_points else ""
    if (distinct := outcome.search.distinct) and distinct < outcome.instances:
        sizes = f" ({distinct:,} distinct){sizes}"
    yield (
        "searched",
        f"{outcome.instances:,} instance{'s' * (outcome.instances != 1)}{sizes}; "
        f"{outcome.applicable:,} met the premises, of which {outcome.trivial:,} were trivial",
    )
    yield from reach_rows(outcome.reached, outcome.search)
    if outcome.verdict != "proved":
        yield from listed_rows("enumerated", outcome.enumerated)
    if outcome.tightness is not None:
        yield "tightness", f"{outcome.tightness:.4g} (the largest ratio of smaller to larger side)"


def _refutation_rows(outcome: Outcome, witness: Witness) -> Iterator[Row]:
    yield from witness_rows(witness)
    if outcome.interior_witness is not None:
        yield "boundary", f"That is a boundary case ({witness.boundary}). It also fails here:"
        yield from witness_rows(outcome.interior_witness)
    elif outcome.boundary_only:
        yield "boundary", f"Only boundary failures were found ({witness.boundary})."
    elif witness.boundary:
        yield "boundary", f"That is a boundary case ({witness.boundary})."
    failed_here = {failure.name or "" for failure in witness.worked.failures}
    for step in outcome.steps:
        if step.witness is not None and step.name not in failed_here:
            yield (
                "step",
                f'"{step.name}" fails too:' if step.name else "One with no name fails too:",
            )
            yield from witness_rows(step.witness)
    standing = (step for step in outcome.steps if step.witness is None)
    yield from listed_rows("no fault in", (f"{s.name} ({s.evaluated:,} tries)" for s in standing))


def rows(outcome: Outcome) -> Iterator[Row]:
    """All that there is to say of an outcome, after its verdict."""
    about = outcome.about
    if about.statement:
        yield "statement", " ".join(about.statement.split())
    if about.ours:
        yield "note", "This is the reviewer's own reading or variant, not a line of the paper."
    if outcome.reason:
        yield "reason", outcome.reason
    yield from caution_rows(outcome.cautions)
    if about.argument and outcome.verdict == "disputed":
        yield "argument", f"({NOT_MACHINE_CHECKED}) {about.argument}"
        yield "support", "The computation below supports the argument, but does not settle it."
    if outcome.witness is not None:
        yield from _refutation_rows(outcome, outcome.witness)
        if outcome.error is not None:
            yield "crash", "On another instance the claim crashes; mend that before you rely on it."
    if outcome.error is not None:
        yield from error_rows(outcome.error)
    if outcome.witness is None and outcome.verdict != "error":
        yield from evidence_rows(outcome)
    if outcome.proof is not None:
        yield from proof_rows(outcome.proof)
    if outcome.constant is not None and (outcome.witness is None or outcome.constant.unbounded):
        yield from constant_rows(outcome.constant)
    yield from repair_rows(outcome.repairs, outcome.repair_shortfalls)
    yield from coq_rows(outcome.coq)
