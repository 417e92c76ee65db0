"""The opening of a report: what was checked, what stands, and what needs correcting."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from verify.claims.paper import STAKES, Stakes
from verify.engine.status import has_crashed, is_fault, is_printed_line, is_statement_checked
from verify.outcomes.outcome import Outcome, Verdict
from verify.outcomes.review import FindingReport, ResultReport, Review
from verify.report.documents.wording import counted, leading_fault, listed, result_names

_MOST_NAMES = 12
_OPEN_VERDICTS = ("unchecked", "vacuous", "undecided", "error")
_STANDINGS = {
    "sound": "No fault found",
    "minor": "Only minor points were found",
    "minor-open": "Only minor points were found, but a corrected line could not be checked",
    "statement": "No counterexample to the statement was found, though a line of its proof fails",
    "steps": "No fault in the steps checked, but the statement itself is not checked",
    "repaired": "Each failing line passes its check once corrected",
    "proposed": "A line fails, and its repair could not be checked",
    "disputed": "Disputed as worded, with a repair proposed",
    "open": "Not settled",
}
_TALLY_WORDS: dict[Verdict, str] = {
    "proved": "proved",
    "proved-bounded": "proved within a bounded scope",
    "tested": "tested with no counterexample",
    "refuted": "refuted",
    "disputed": "disputed by argument",
    "unchecked": "not checked",
    "vacuous": "vacuous",
    "undecided": "undecided",
    "error": "in error",
}


@dataclass(frozen=True)
class FindingGroup:
    """The findings with the same stakes, each with its number in the report."""

    stakes: Stakes
    findings: tuple[tuple[int, FindingReport], ...]

    @property
    def numbers(self) -> str:
        first, last = self.findings[0][0], self.findings[-1][0]
        return f"finding {first}" if first == last else f"findings {first}–{last}"

    @property
    def places(self) -> str:
        results = {name for _, finding in self.findings for name in finding.results}
        return result_names(sorted(results, key=_by_kind_and_number), _MOST_NAMES)


def _by_kind_and_number(identifier: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(9), identifier)


def finding_groups(review: Review) -> list[FindingGroup]:
    numbered = list(enumerate(review.findings, 1))
    groups = (
        FindingGroup(stakes, tuple((n, f) for n, f in numbered if f.at_stake == stakes))
        for stakes in STAKES
    )
    return [group for group in groups if group.findings]


def caveat(review: Review, finding: FindingReport) -> str:
    """What a list of titles must not leave out."""
    remarks = []
    if leading_fault(review, finding).verdict == "disputed":
        remarks.append("by a written argument")
    if finding.corrected_in:
        remarks.append(f"already corrected in {finding.corrected_in}")
    return "; ".join(remarks)


def coverage(review: Review) -> str:
    printed = Counter(outcome.verdict for outcome in review.claims if is_printed_line(outcome))
    tally = [f"{printed[v]:,} {words}" for v, words in _TALLY_WORDS.items() if printed[v]]
    text = f"This report covers {counted(printed.total(), 'claim')}"
    text += f": {listed(tally)}." if tally else " of the paper."
    if any(
        sum(review[name].verdict == "refuted" for name in f.claims) > 1 for f in review.findings
    ):
        text += " One slip often refutes several of them."
    if added := len(review.claims) - printed.total():
        text += f" Repairs and the reviewer's own variants add {added:,}."
    return text


def without_findings(review: Review) -> str:
    """Having checked nothing must not read as a pass."""
    if any(outcome.passed and is_printed_line(outcome) for outcome in review.claims):
        return "No fault was found in what was checked."
    return "No claim of the paper was settled."


def warnings(review: Review) -> Iterator[str]:
    """Why the report may be incomplete."""
    if review.run.family is not None:
        yield "The claims were run on one given family only. A pass says nothing of other families."
    if review.not_reached:
        missing = counted(len(review.not_reached), "claim")
        yield f"The run was interrupted, which left {missing} without a verdict."
    if errors := [outcome.id for outcome in review.claims if has_crashed(outcome)]:
        yield (
            f"The check itself failed for {listed(errors, _MOST_NAMES)}. "
            "That says nothing about the mathematics."
        )
    failed = [o.id for o in review.claims if o.about.repairs and o.verdict == "refuted"]
    if failed:
        yield f"A proposed repair is itself refuted: {listed(failed, _MOST_NAMES)}."
    yield from (f"Error in {error}." for finding in review.findings for error in finding.errors)


def _standing(review: Review, result: ResultReport) -> str:
    printed = [review[name] for name in result.claims if is_printed_line(review[name])]
    statements = [outcome for outcome in printed if outcome.about.role == "statement"]
    if result.status == "unchecked":
        return "open"
    if result.status == "no-fault-found":
        return "sound" if is_statement_checked(printed) else "steps"
    faults = {outcome.id for outcome in printed if is_fault(outcome)}
    passing = {outcome.about.repairs for outcome in review.claims if outcome.passed}
    unchecked = {o.about.repairs for o in review.claims if o.verdict == "unchecked"}
    stakes = {f.at_stake for f in review.findings if not faults.isdisjoint(f.claims)}
    if stakes == {"trifle"} and faults <= passing | unchecked:
        return "minor" if faults <= passing else "minor-open"
    if statements and all(outcome.passed for outcome in statements):
        return "statement"
    # A finite test cannot confirm the repair of a statement that fails only on infinite spaces.
    if any(review[name].verdict == "disputed" for name in faults):
        proposed = {o.about.repairs for o in review.claims if o.verdict != "refuted"}
        return "disputed" if faults <= proposed else "faulty"
    if faults <= passing:
        return "repaired"
    return "proposed" if faults <= passing | unchecked else "faulty"


def what_stands(review: Review) -> list[tuple[str, str]]:
    """Pairs of a description and the results that it fits, from the best standing down."""
    groups: dict[str, list[str]] = {}
    for result in review.results:
        groups.setdefault(_standing(review, result), []).append(result.id)
    return [
        (words, result_names(groups[key], _MOST_NAMES))
        for key, words in _STANDINGS.items()
        if key in groups
    ]


def _findings_where(review: Review, test: Callable[[Outcome], bool]) -> str:
    numbers = [
        str(number)
        for number, finding in enumerate(review.findings, 1)
        if any(test(review[name]) for name in finding.claims)
    ]
    return f"finding{'s' * (len(numbers) > 1)} {listed(numbers)}" if numbers else ""


def _has_written_family(outcome: Outcome) -> bool:
    constant = outcome.constant
    return bool(constant and constant.unbounded and not constant.direction)


def provenance(review: Review) -> str:
    text = "Witnesses are computed, in exact arithmetic."
    if argued := _findings_where(review, lambda outcome: outcome.verdict == "disputed"):
        text += f" Written argument takes their place in {argued}."
    if by_formula := _findings_where(review, _has_written_family):
        text += f" In {by_formula}, a written formula rules out every constant."
    writer = review.written_by or "the author of the claims"
    return (
        f"{text} The transcription of each statement, the ranking and the prose were written by "
        f"{writer} and are not machine-checked."
    )


def open_claims(review: Review) -> list[Outcome]:
    """The claims on which computation said nothing."""
    return [o for o in review.claims if o.verdict in _OPEN_VERDICTS or has_crashed(o)]


def run_record(review: Review) -> str:
    run = review.run
    settings = [
        f"Seed {run.seed}",
        run.instances and f"{run.instances:,} instances for each claim",
        run.max_points and f"at most {counted(run.max_points, 'point')}",
        run.thorough and "thorough",
        not run.solver and "without the solver",
        run.constant and f"constant {run.constant}",
        *(name.replace("_", " ") + f" {v}" * (v is not True) for name, v in run.others.items()),
    ]
    versions = ", ".join(f"{name} {version}" for name, version in run.versions.items())
    return ", ".join(str(s) for s in settings if s) + (f"; {versions}." if versions else ".")
