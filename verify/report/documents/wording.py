"""The words that report.md and report.html share."""

import re
from collections.abc import Iterable, Sequence

from verify.claims.paper import Stakes
from verify.engine.status import is_fault
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import FindingReport, Review, Status
from verify.report.typeset.notation import prose
from verify.report.typeset.tex import Span

HEADINGS: dict[Stakes, str] = {
    "result": "Statements that need correcting",
    "proof": "Proofs that need correcting",
    "local": "Local corrections",
    "trifle": "Minor points",
}
SUBSTANTIAL: tuple[Stakes, ...] = ("result", "proof")
STATUS_WORDS: dict[Status, str] = {
    "statement-false": "fails as printed",
    "statement-disputed": "disputed",
    "step-false": "a step fails",
    "boundary-only": "boundary case only",
    "no-fault-found": "no fault found",
    "unchecked": "not settled",
}

_KINDS_OF_RESULT = (
    "lemma|theorem|proposition|corollary|definition|claim|remark|fact|assumption|conjecture|"
    "observation|example|condition|property|equation"
)
_NUMBERED_RESULT = re.compile(
    rf"((?:[a-z]+-)*(?:{_KINDS_OF_RESULT}))[-_]"
    r"((?:\d+|[A-Z]+\d*)(?:\.\d+)*[a-z]?|unnumbered(?:-\d+)?)(?:-again-(\d+))?"
)


def _kind_and_number(identifier: str) -> tuple[str, str] | None:
    found = _NUMBERED_RESULT.fullmatch(identifier)
    if found is None:
        return None
    number = f"({found[2].replace('-', ', ')})" if found[2].startswith("unnumbered") else found[2]
    return found[1].replace("-", " ").title(), number + f" (again, {found[3]})" * bool(found[3])


def result_name(identifier: str) -> str:
    """`lemma-A.2` is "Lemma A.2". An id that numbers no result is its own name."""
    return " ".join(_kind_and_number(identifier) or [identifier])


def listed(words: Sequence[str], most: int | None = None) -> str:
    if most is not None and len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def result_names(identifiers: Iterable[str], most: int | None = None) -> str:
    """As "Lemmas 1 and 2; Theorem 8"."""
    numbers: dict[str, list[str]] = {}
    others = []
    for identifier in identifiers:
        if found := _kind_and_number(identifier):
            numbers.setdefault(found[0], []).append(found[1])
        else:
            others.append(identifier)
    kinds = [
        f"{kind if len(same) == 1 else _plural(kind)} {listed(same, most)}"
        for kind, same in numbers.items()
    ]
    if any(len(same) > 1 for same in numbers.values()):
        return "; ".join(filter(None, [*kinds, listed(others, most)]))
    return listed([*kinds, *others], most)


def _plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def finding_title(finding: FindingReport) -> list[Span]:
    # A title that nobody wrote holds an id, which is never mathematics.
    return prose(finding.title) if finding.written else [finding.title]


def leading_fault(review: Review, finding: FindingReport) -> Outcome:
    """The claim that stands for a finding. It is never one of the reviewer's own variants."""
    return next(review[name] for name in finding.claims if is_fault(review[name]))


def repair_standing(review: Review, finding: FindingReport) -> str:
    """What computation says of the repair, in a few words."""
    repairs = [review[name] for name in finding.repairs]
    if any(repair.verdict == "refuted" for repair in repairs):
        return "itself refuted"
    if not any(repair.passed for repair in repairs):
        return "not machine-checked"
    if leading_fault(review, finding).verdict == "disputed":
        return "argued"
    faults = [review[name] for name in finding.claims if is_fault(review[name])]
    mended = {repair.about.repairs for repair in repairs}
    is_whole = all(fault.verdict != "disputed" and fault.id in mended for fault in faults)
    if not is_whole or not all(repair.passed for repair in repairs):
        return "partly checked"
    return "proved" if all(repair.verdict == "proved" for repair in repairs) else "tested"
