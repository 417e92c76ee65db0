"""What a run found in a paper. These are plain data, and their JSON form is ``report.json``."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from constructions.display import html_table
from verify.claims.paper import USUAL_STAKES, Severity, Stakes
from verify.outcomes.outcome import Outcome
from verify.outcomes.rows import Shown, fit_for_output
from verify.outcomes.witness import FORMAT

Status: TypeAlias = Literal[
    "statement-false",
    "statement-disputed",
    "step-false",
    "boundary-only",
    "no-fault-found",
    "unchecked",
]


@dataclass(frozen=True)
class ResultReport:
    id: str
    status: Status
    title: str = ""
    claims: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    also_numbered: str = ""
    limits: str = ""


@dataclass(frozen=True)
class Illustration:
    """How a finding shows one witness of a claim.

    `values` fill the blanks of the written `sentence`. Without one, they are the inputs of a family
    of witnesses. Those of a family are formulas in its `parameter`.
    """

    claim: str
    sentence: str = ""
    values: tuple[Shown, ...] = ()
    steps: tuple[str, ...] = ()
    """The named steps that it shows to fail."""
    parameter: str = ""
    needed: Shown | None = None
    """The constant that the family needs."""


@dataclass(frozen=True)
class FindingReport:
    """One cause of failure. `claims` were computed to fail; the rest is written, if `written`."""

    title: str
    severity: Severity
    claims: tuple[str, ...]
    results: tuple[str, ...] = ()
    reaches: tuple[str, ...] = ()
    """The other results whose proofs rest on those, directly or not."""
    repairs: tuple[str, ...] = ()
    cause: str = ""
    repair: str = ""
    consequence: str = ""
    corrected_in: str = ""
    written: bool = True
    stakes: Stakes | None = None
    """Reports from the first release lack it; see `at_stake`."""
    quote: str = ""
    quoted_from: str = ""
    reading: str = ""
    limits: str = ""
    illustrations: tuple[Illustration, ...] = ()
    errors: tuple[str, ...] = ()
    """Why a written witness could not be filled in. The computed one is shown in its place."""

    @property
    def at_stake(self) -> Stakes:
        return self.stakes or USUAL_STAKES[self.severity]


@dataclass(frozen=True)
class RunRecord:
    """What it takes to get the same report again."""

    seed: int = 0
    instances: int | None = None
    max_points: int | None = None
    thorough: bool = False
    solver: bool = True
    constant: str | None = None
    family: list[list[str]] | None = None
    versions: dict[str, str] = field(default_factory=dict)
    others: dict[str, Any] = field(default_factory=dict)
    """Any further option that was not left at its default."""


@dataclass(frozen=True)
class Review:
    """Everything that one run found. Its JSON form is ``report.json``."""

    title: str
    claims: tuple[Outcome, ...]
    results: tuple[ResultReport, ...] = ()
    findings: tuple[FindingReport, ...] = ()
    reference: str = ""
    authors: str = ""
    written_by: str = ""
    claims_files: tuple[str, ...] = ()
    """The names of the user's files that replay needs; none for the built-in paper."""
    run: RunRecord = RunRecord()
    not_reached: tuple[str, ...] = ()
    """The claims that an interruption left without a verdict."""
    format: int = FORMAT
    summary: str = ""

    def __getitem__(self, claim_id: str) -> Outcome:
        for outcome in self.claims:
            if outcome.id == claim_id:
                return outcome
        raise KeyError(claim_id)

    def __str__(self) -> str:
        results = (f"  {result.id}: {result.status}" for result in self.results)
        findings = (f"  {finding.severity}: {finding.title}" for finding in self.findings)
        heading = "Findings" if self.findings else "No findings"
        return fit_for_output("\n".join([self.title, *results, heading, *findings]))

    def __repr__(self) -> str:
        return f"<review of {self.title}>"

    def _repr_html_(self) -> str:
        results = ((result.id, result.status, result.title) for result in self.results)
        findings = ((f.severity, f.title, ", ".join(f.claims)) for f in self.findings)
        return html_table(["result", "status", ""], results, self.title) + html_table(
            ["kind", "finding", "claims"], findings
        )
