"""A paper's outcomes, drawn together: a status for each result, and the findings."""

import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Literal, TypeAlias

from constructions.exact.rationals import format_rational
from verify.claims.paper import SEVERITIES, Finding, Paper, Result, Severity
from verify.claims.values import plain
from verify.evaluation.options import Options
from verify.outcomes.outcome import Outcome
from verify.outcomes.witness import FORMAT

Status: TypeAlias = Literal[
    "statement-false",
    "statement-disputed",
    "step-false",
    "boundary-only",
    "no-fault-found",
    "unchecked",
]

_RECORDED_PACKAGES = ("smoothcheck", "python-flint", "sympy", "z3-solver")


@dataclass(frozen=True)
class ResultReport:
    id: str
    status: Status
    title: str = ""
    claims: tuple[str, ...] = ()
    uses: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    also_numbered: str = ""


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

    def __getitem__(self, claim_id: str) -> Outcome:
        for outcome in self.claims:
            if outcome.id == claim_id:
                return outcome
        raise KeyError(claim_id)

    def __str__(self) -> str:
        results = (f"  {result.id}: {result.status}" for result in self.results)
        findings = (f"  {finding.severity}: {finding.title}" for finding in self.findings)
        return "\n".join(
            [self.title, *results, "Findings" if self.findings else "No findings", *findings]
        )

    def __repr__(self) -> str:
        return f"<review of {self.title}>"

    def _repr_html_(self) -> str:
        from constructions.display import html_table

        results = ((result.id, result.status, result.title) for result in self.results)
        findings = ((f.severity, f.title, ", ".join(f.claims)) for f in self.findings)
        return html_table(["result", "status", ""], results, self.title) + html_table(
            ["kind", "finding", "claims"], findings
        )


def is_printed_line(outcome: Outcome) -> bool:
    """Whether the authors answer for it: it is neither our own variant nor a repair."""
    return not outcome.about.ours and outcome.about.repairs is None


def is_fault(outcome: Outcome) -> bool:
    return is_printed_line(outcome) and outcome.verdict in ("refuted", "disputed")


def _severity(fault: Outcome) -> Severity:
    if fault.boundary_only:
        return "boundary"
    construction_only = fault.witness is not None and fault.witness.refutes == "construction"
    return "step" if construction_only else fault.about.role


def status_of(outcomes: Sequence[Outcome]) -> Status:
    faults = {(_severity(outcome), outcome.verdict) for outcome in outcomes if is_fault(outcome)}
    if ("statement", "refuted") in faults:
        return "statement-false"
    if ("statement", "disputed") in faults:
        return "statement-disputed"
    if faults:
        return "step-false" if any(kind == "step" for kind, _ in faults) else "boundary-only"
    printed = [outcome for outcome in outcomes if is_printed_line(outcome)]
    if any(outcome.verdict in ("error", "undecided", "vacuous") for outcome in printed):
        return "unchecked"
    return "no-fault-found" if any(outcome.passed for outcome in printed) else "unchecked"


def _uses(result: Result, paper: Paper) -> tuple[str, ...]:
    home = {member.id: other.id for other in paper.results for member in other.claims}
    home |= {other.id: other.id for other in paper.results}
    named = (*result.uses, *(used for member in result.claims for used in member.uses))
    return tuple(dict.fromkeys(home[n] for n in named if home.get(n, result.id) != result.id))


def _reach(start: Iterable[str], uses: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    reached = set(start)
    while more := {name for name, used in uses.items() if reached.intersection(used)} - reached:
        reached |= more
    return tuple(name for name in uses if name in reached.difference(start))


def _findings(paper: Paper, outcomes: Mapping[str, Outcome]) -> list[FindingReport]:
    written = [finding for result in paper.results for finding in result.findings]
    explained = {name for finding in written for name in finding.claims}
    unexplained = [
        Finding(f"{outcome.id} is {outcome.verdict}", [outcome.id], severity=_severity(outcome))
        for outcome in outcomes.values()
        if is_fault(outcome) and outcome.id not in explained
    ]
    uses = {result.id: _uses(result, paper) for result in paper.results}
    reports = []
    for finding in sorted((*written, *unexplained), key=_rank):
        failing = [
            outcomes[name]
            for name in finding.claims
            if name in outcomes and outcomes[name].verdict in ("refuted", "disputed")
        ]
        # Our own variants may illustrate a finding, but can never be the ground for one.
        faults = {outcome.id for outcome in failing if is_fault(outcome)}
        if not faults:
            continue
        hit = tuple(r.id for r in paper.results if any(member.id in faults for member in r.claims))
        names = tuple(outcome.id for outcome in failing)
        reports.append(
            FindingReport(
                finding.title,
                finding.severity,
                names,
                results=hit,
                reaches=_reach(hit, uses),
                repairs=tuple(o.id for o in outcomes.values() if o.about.repairs in names),
                cause=finding.cause,
                repair=finding.repair,
                consequence=finding.consequence,
                corrected_in=finding.corrected_in,
                written=finding in written,
            )
        )
    return reports


def _rank(finding: Finding) -> tuple[int, int]:
    return SEVERITIES.index(finding.severity), -finding.priority


def assemble_review(
    paper: Paper,
    outcomes: Iterable[Outcome],
    options: Options,
    asked: Iterable[str] = (),
    claims_files: Sequence[str] = (),
) -> Review:
    """The review of the claims that have outcomes. `asked` are the ids that should have one."""
    found = {outcome.id: outcome for outcome in outcomes}
    ordered = {member.id: found[member.id] for member in paper.claims if member.id in found}
    results = []
    for result in paper.results:
        own = [ordered[member.id] for member in result.claims if member.id in ordered]
        status = status_of(own)
        if status == "no-fault-found" and len(own) < len(result.claims):
            status = "unchecked"
        if own:
            results.append(
                ResultReport(
                    result.id,
                    status,
                    result.title,
                    tuple(outcome.id for outcome in own),
                    _uses(result, paper),
                    tuple(result.remarks),
                    result.also_numbered,
                )
            )
    return Review(
        paper.title,
        tuple(ordered.values()),
        tuple(results),
        tuple(_findings(paper, ordered)),
        paper.reference,
        paper.authors,
        paper.written_by,
        tuple(claims_files),
        _run_record(options),
        tuple(name for name in asked if name not in found),
    )


def _run_record(options: Options) -> RunRecord:
    return RunRecord(
        options.seed,
        options.instances,
        options.max_points,
        options.thorough,
        options.solver,
        None if options.constant is None else format_rational(options.constant),
        plain(options.family),
        {"python": platform.python_version()} | {p: version(p) for p in _RECORDED_PACKAGES},
    )
