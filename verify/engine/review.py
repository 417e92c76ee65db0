"""A paper's outcomes, drawn together: a status for each result, and the findings."""

import platform
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from importlib.metadata import version

from verify.claims.claim import Claim
from verify.claims.paper import SEVERITIES, STAKES, USUAL_STAKES, Finding, Paper, Result
from verify.claims.values import plain
from verify.engine.illustrations import illustrate
from verify.engine.status import is_fault, severity_of, status_of
from verify.evaluation.options import Options
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import FindingReport, ResultReport, Review, RunRecord

_RECORDED_PACKAGES = ("smoothcheck", "python-flint", "sympy", "z3-solver")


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
        Finding(f"{outcome.id} is {outcome.verdict}", [outcome.id], severity=severity_of(outcome))
        for outcome in outcomes.values()
        if is_fault(outcome) and outcome.id not in explained
    ]
    uses = {result.id: _uses(result, paper) for result in paper.results}
    claims = {member.id: member for member in paper.claims}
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
        illustrations, errors = illustrate(finding, failing, claims)
        first = claims.get(finding.claims[0])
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
                stakes=finding.stakes or USUAL_STAKES[finding.severity],
                quote=finding.quote,
                quoted_from=finding.quoted_from or (first.source.strip() if first else ""),
                reading=finding.reading,
                limits=finding.limits,
                illustrations=illustrations,
                errors=errors,
            )
        )
    return reports


def _rank(finding: Finding) -> tuple[int, int, int]:
    stakes = STAKES.index(finding.stakes or USUAL_STAKES[finding.severity])
    # Stated stakes overrule the kind of fault.
    return stakes, 0 if finding.stakes else SEVERITIES.index(finding.severity), -finding.priority


def _as_listed(outcome: Outcome, listed: Claim) -> Outcome:
    """Under the paper's ids, which differ from the claims' own where two of those coincide."""
    about = replace(outcome.about, uses=tuple(listed.uses), repairs=listed.repairs)
    return replace(outcome, id=listed.id, about=about)


def assemble_review(
    paper: Paper,
    outcomes: Mapping[str, Outcome],
    options: Options,
    asked: Iterable[str] = (),
    claims_files: Sequence[str] = (),
) -> Review:
    """The review of the claims that have outcomes. `asked` are the ids that should have one."""
    ordered = {c.id: _as_listed(outcomes[c.id], c) for c in paper.claims if c.id in outcomes}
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
                    result.limits,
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
        tuple(name for name in asked if name not in outcomes),
        # An assessment of the whole paper would overstate a run on a part of it.
        summary=paper.summary if len(ordered) == len(paper.claims) else "",
    )


def _run_record(options: Options) -> RunRecord:
    changed = {
        option.name: plain(value)
        for option in fields(options)
        if (value := getattr(options, option.name)) != option.default
    }
    named = {key.name: changed.pop(key.name) for key in fields(RunRecord) if key.name in changed}
    versions = {"python": platform.python_version()} | {p: version(p) for p in _RECORDED_PACKAGES}
    return RunRecord(**named, versions=versions, others=changed)
