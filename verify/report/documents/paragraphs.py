"""One paragraph of Markdown for each finding, short enough for a review form."""

from collections.abc import Iterator
from dataclasses import dataclass

from verify.outcomes.outcome import Outcome
from verify.outcomes.review import FindingReport, Review
from verify.outcomes.witness import Witness
from verify.report.documents.witness_prose import (
    witness_length,
    witness_sentences,
    witnesses_by_preference,
)
from verify.report.documents.wording import finding_title, leading_fault, listed, repair_standing
from verify.report.typeset.markdown_text import inline
from verify.report.typeset.notation import prose
from verify.report.typeset.tex import Span, split_mathematics

WORD_LIMIT = 150
_LONGEST_WITNESS = 700
_LONGEST_TITLE = 40


@dataclass(frozen=True)
class Paragraph:
    """`omitted` names the parts that were left, whole, to report.html."""

    text: str
    omitted: tuple[str, ...] = ()

    @property
    def words(self) -> int:
        return len(self.text.split())


def _sentence(*spans: Span) -> str:
    text = inline(spans)
    return text if not text or text.rstrip('”")$').endswith((".", "?", "!")) else f"{text}."


def _assertion(fault: Outcome) -> str:
    place, statement = fault.about.source.strip(), fault.about.statement
    if not statement:
        return _sentence("The place is ", place) if place else ""
    opening = f"{place}{',' * (',' in place)} asserts: " if place else "The claim is: "
    return _sentence(opening, *split_mathematics(statement))


def _repair(review: Review, finding: FindingReport, fault: Outcome) -> str:
    spans = prose(finding.repair)
    if not spans:
        restated = (review[name].about.statement for name in finding.repairs)
        spans = list(split_mathematics(next(filter(None, restated), "")))
        if not finding.repairs:
            return ""
        if spans == list(split_mathematics(fault.about.statement)) or not any(spans):
            spans = ["see ", finding.repairs[0]]
    return _sentence(f"Repair ({repair_standing(review, finding)}): ", *spans)


def _parts(review: Review, finding: FindingReport, witness: Witness | None) -> dict[str, str]:
    fault = leading_fault(review, finding)
    argument = fault.about.argument if fault.verdict == "disputed" else ""
    consequence = _sentence(*prose(finding.consequence))
    return {
        "statement": _assertion(fault),
        "witness": inline(witness_sentences(fault, witness)) if witness else "",
        "argument": argument and _sentence("Against this (argued): ", *prose(argument)),
        "cause": _sentence(*prose(finding.cause)),
        "repair": _repair(review, finding, fault),
        "consequence": consequence and f"Consequence: {consequence}",
        "correction": finding.corrected_in
        and _sentence("Already corrected in ", finding.corrected_in),
    }


def _assembled(heading: str, parts: dict[str, str], omitted: tuple[str, ...]) -> Paragraph:
    omitted = tuple(name for name in omitted if parts[name])
    texts = [heading, *(text for name, text in parts.items() if text and name not in omitted)]
    if omitted:
        texts.append(f"(See report.html for the {listed(omitted)}.)")
    return Paragraph(" ".join(texts), omitted)


def _drafts(review: Review, finding: FindingReport, heading: str) -> Iterator[Paragraph]:
    """From the fullest to the barest. The cause goes first, as the witness makes the case."""
    witnesses = witnesses_by_preference(leading_fault(review, finding))
    readable = [w for w in witnesses if witness_length(w) <= _LONGEST_WITNESS]
    versions = [_parts(review, finding, witness) for witness in readable or witnesses]
    versions = versions or [_parts(review, finding, None)]
    omitted: tuple[str, ...] = () if readable else ("witness",)
    for parts in versions:
        yield _assembled(heading, parts, omitted)
    omitted += ("cause",)
    for parts in versions:
        yield _assembled(heading, parts, omitted)
    parts = min(versions, key=lambda version: len(version["witness"].split()))
    for name in sorted(parts, key=lambda name: -len(parts[name].split())):
        if name not in omitted:
            omitted += (name,)
            yield _assembled(heading, parts, omitted)


def finding_paragraph(review: Review, finding: FindingReport, number: int) -> Paragraph:
    """The fullest paragraph within the limit. A part is given whole, or not at all."""
    title = _sentence(*finding_title(finding))
    if not title or len(title.split()) > _LONGEST_TITLE:
        title = f"Finding {number}."
    drafts = _drafts(review, finding, f"{number}. **{title}**")
    return next(draft for draft in drafts if draft.words <= WORD_LIMIT)
