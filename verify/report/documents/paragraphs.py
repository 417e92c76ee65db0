"""A finding in Markdown: a short paragraph, then its other failing lines and its evidence."""

from collections.abc import Iterable, Iterator

from verify.engine.status import is_fault
from verify.outcomes.outcome import Outcome
from verify.outcomes.review import FindingReport, Review
from verify.report.documents.evidence import finding_limits
from verify.report.documents.witness_prose import statement_spans
from verify.report.documents.wording import (
    counted,
    finding_title,
    leading_fault,
    repair_standing,
)
from verify.report.documents.written_witness import accounts, illustrated
from verify.report.typeset.markdown_text import block, inline
from verify.report.typeset.notation import prose
from verify.report.typeset.tex import Span

WORD_LIMIT = 150


def sentence(*spans: Span) -> str:
    text = block(spans)
    return text if not text or text.rstrip('”")$').endswith((".", "?", "!")) else f"{text}."


def _restatement(fault: Outcome) -> str:
    place, statement = fault.about.source.strip(), fault.about.statement
    if not statement:
        return sentence("The place is ", place) if place else ""
    opening = f"{place}, as we restate it: " if place else "The claim is: "
    return sentence(opening, *statement_spans(statement))


def _what_is_printed(finding: FindingReport, fault: Outcome) -> Iterator[str]:
    """The authors' words, and then ours."""
    place = finding.quoted_from or "The paper"
    if finding.quote:
        yield sentence(f"{place}{',' * (',' in place)} says: “", *prose(finding.quote), "”")
    if not finding.quote or fault.id != finding.claims[0]:
        yield _restatement(fault)
    if reading := finding.reading or ("" if finding.written else fault.about.reading):
        yield sentence("Our reading: ", *prose(reading))


def _against(finding: FindingReport, fault: Outcome) -> list[str]:
    if fault.verdict == "disputed":
        return [sentence("Against this (argued): ", *prose(fault.about.argument))]
    return [sentence(*spans) for spans in accounts(finding, fault)] or [""]


def _repair(review: Review, finding: FindingReport, fault: Outcome) -> str:
    spans = prose(finding.repair)
    if not spans:
        if not finding.repairs:
            return ""
        restated = next(filter(None, (review[n].about.statement for n in finding.repairs)), "")
        is_new = restated and restated != fault.about.statement
        spans = statement_spans(restated) if is_new else ["see ", finding.repairs[0]]
    return sentence(f"Repair ({repair_standing(review, finding)}): ", *spans)


def _further_failures(review: Review, finding: FindingReport, lead: Outcome) -> Iterator[str]:
    yield from (f"Another step fails too. {text}" for text in _against(finding, lead)[1:])
    for outcome in (review[name] for name in finding.claims if name != lead.id):
        written = illustrated(finding, outcome)
        if not is_fault(outcome):
            yield from (sentence("In a variant of our own: ", *spans) for spans in written)
            continue
        place = outcome.about.source.strip()
        if not written:
            opening = _restatement(outcome) or sentence(outcome.id, " fails too")
        else:
            opening = block([f"{place}:"]) if place != lead.about.source.strip() and place else ""
        yield " ".join(filter(None, [opening, *_against(finding, outcome)]))


def _computed_repairs(review: Review, finding: FindingReport) -> Iterator[str]:
    faults = [review[name] for name in finding.claims if is_fault(review[name])]
    for fault in faults:
        whose = f" of {fault.id}" if len(faults) > 1 else ""
        for repair in fault.repairs:
            guess = f"a guess, which held on {counted(repair.instances, 'instance')}"
            worth = guess if repair.is_guess else "proved"
            yield sentence(f"Computed repair{whose} ({worth}): ", *prose(repair.statement))


def _evidence(review: Review, finding: FindingReport) -> str:
    texts = [finding.limits, *finding_limits(review, finding)]
    sentences = [sentence(*prose(text)) for text in texts if text]
    return " ".join(["Limits of the evidence:", *sentences]) if sentences else ""


def _lead(review: Review, finding: FindingReport) -> Outcome:
    """A variant of ours leads only where the finding sets its reading beside the authors' words."""
    first = review[finding.claims[0]]
    is_declared = finding.quote and finding.reading and illustrated(finding, first)
    return first if is_declared else leading_fault(review, finding)


def _packed(parts: Iterable[str]) -> list[str]:
    """Paragraphs within the limit. No part is cut."""
    paragraphs: list[str] = []
    for part in filter(None, parts):
        if paragraphs and len(f"{paragraphs[-1]} {part}".split()) <= WORD_LIMIT:
            paragraphs[-1] += f" {part}"
        else:
            paragraphs.append(part)
    return paragraphs


def finding_text(review: Review, finding: FindingReport, number: int) -> str:
    """A numbered item. Where one paragraph is too short for it, the repair starts another."""
    fault = _lead(review, finding)
    title = sentence(*finding_title(finding)) or f"Finding {number}."
    consequence = sentence(*prose(finding.consequence))
    case = [
        f"{number}. **{title}**",
        *_what_is_printed(finding, fault),
        _against(finding, fault)[0],
        sentence(*prose(finding.cause)),
    ]
    remedy = [
        _repair(review, finding, fault),
        consequence and f"Consequence: {consequence}",
        finding.corrected_in and sentence("Already corrected in ", finding.corrected_in),
    ]
    paragraphs = _packed([*case, *remedy])
    if len(paragraphs) > 1:
        paragraphs = [*_packed(case), *_packed(remedy)]
    points = [
        *_further_failures(review, finding, fault),
        *_computed_repairs(review, finding),
        _evidence(review, finding),
    ]
    indent = " " * len(f"{number}. ")
    listed = f"\n{indent}".join(f"- {point}" for point in points if point)
    return f"\n\n{indent}".join(filter(None, [*paragraphs, listed]))


def trifle_text(finding: FindingReport, number: int) -> str:
    parts = [sentence(*finding_title(finding)), sentence(*prose(finding.repair))]
    return " ".join(filter(None, [*parts, inline([f"(Finding {number}.)"])]))
