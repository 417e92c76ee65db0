"""report.md: the review as a referee would paste it into a form."""

import re
from collections.abc import Iterator, Sequence

from verify.outcomes.outcome import Outcome
from verify.outcomes.review import ResultReport, Review
from verify.report.documents import overview
from verify.report.documents.evidence import result_limits
from verify.report.documents.paragraphs import finding_text, sentence, trifle_text
from verify.report.documents.wording import (
    HEADINGS,
    SUBSTANTIAL,
    finding_title,
    listed,
    result_name,
)
from verify.report.typeset.markdown_text import block, inline
from verify.report.typeset.notation import prose
from verify.report.typeset.tex import Span


def review_as_markdown(review: Review, with_recheck: bool = False) -> str:
    """`with_recheck` says that recheck.py lies beside the report."""
    blocks = [
        *_opening(review),
        *_findings(review),
        *_minor_points(review),
        *_not_checked(review),
        *_record(review, with_recheck),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _bullets(items: list[list[Span]]) -> str:
    return "\n".join(f"- {block(item)}" for item in items)


def _opening(review: Review) -> Iterator[str]:
    yield f"# {inline(['Review of ', review.title])}"
    paper = ", ".join(filter(None, [review.authors, review.reference]))
    yield sentence(paper)
    yield sentence(*prose(review.summary))
    yield from (f"**{inline([warning])}**" for warning in overview.warnings(review))
    if review.findings:
        yield "**What needs correcting**, the most serious first:"
        yield "\n".join(_corrections(review))
    else:
        yield f"**{overview.without_findings(review)}**"
    if standing := overview.what_stands(review):
        aside = ", unnumbered points aside" * any(result.remarks for result in review.results)
        yield f"**What stands, and what is open{aside}:**"
        yield _bullets([[f"{words}: {names}."] for words, names in standing])
    yield block([overview.coverage(review), " ", overview.provenance(review)])


def _corrections(review: Review) -> Iterator[str]:
    for group in overview.finding_groups(review):
        heading = HEADINGS[group.stakes]
        if group.stakes not in SUBSTANTIAL:
            yield f"- {heading} ({group.numbers}), in {inline([group.places])}."
            continue
        yield f"- {heading}:"
        for number, finding in group.findings:
            aside = "; ".join(filter(None, [f"finding {number}", overview.caveat(review, finding)]))
            yield f"  - {block([*finding_title(finding), f' ({aside}).'])}"


def _conventions(review: Review) -> Iterator[str]:
    if any(finding.quote for finding in review.findings):
        yield "The paper's own words stand in quotation marks; the rest is ours."
    if any(outcome.witness and outcome.witness.spaces for outcome in review.claims):
        yield (
            "In a witness, points are numbered from 0 unless they have labels, and a distribution "
            "is the list of its masses."
        )
    if any(finding.repairs for finding in review.findings):
        yield (
            "A repair is “proved” or “tested” if the corrected line is; that does not check the "
            "rest of the proof."
        )


def _findings(review: Review) -> Iterator[str]:
    groups = [group for group in overview.finding_groups(review) if group.stakes != "trifle"]
    if groups:
        yield from ("## Findings", " ".join(_conventions(review)))
    for group in groups:
        yield f"### {HEADINGS[group.stakes]}"
        yield from (finding_text(review, finding, number) for number, finding in group.findings)


def _about(result: ResultReport, texts: Sequence[str]) -> str:
    """Under the result's name, unless the first text gives that itself."""
    name = result_name(result.id)
    is_named = name != result.id and re.search(rf"{re.escape(name)}(?!\.?\d)", texts[0])
    return block(["" if is_named else f"{name}: ", *prose(" ".join(texts))])


def _minor_points(review: Review) -> Iterator[str]:
    numbered = enumerate(review.findings, 1)
    trifles = [trifle_text(f, number) for number, f in numbered if f.at_stake == "trifle"]
    remarks = [_about(result, result.remarks) for result in review.results if result.remarks]
    if trifles or remarks:
        yield f"## {HEADINGS['trifle']}"
        if remarks:
            yield f"No computation checks {'those without a number' if trifles else 'these'}."
        yield "\n".join(f"- {point}" for point in (*trifles, *remarks))


def _why_open(outcome: Outcome) -> list[Span]:
    kind = " (a repair)" if outcome.about.repairs else " (our variant)" * outcome.about.ours
    verdict = "" if outcome.verdict == "unchecked" else f"{outcome.verdict}. "
    reason = prose(outcome.reason) if outcome.verdict == "unchecked" else [outcome.reason]
    if outcome.verdict == "refuted":
        verdict = "it fails on one instance but crashes on another, so it is not a finding. "
    problem = f" {outcome.error.message}" if outcome.error else ""
    return [f"{outcome.id}{kind}: {verdict}", *reason, problem]


def _not_checked(review: Review) -> Iterator[str]:
    yield "## What was not checked"
    yield (
        "Only the claims listed in report.html were checked, and a pass holds only within the "
        "scope given there. It lists them under the ids used here."
    )
    items = [_why_open(outcome) for outcome in overview.open_claims(review)]
    if review.not_reached:
        items.append([f"Not reached before the interruption: {listed(review.not_reached)}."])
    yield _bullets(items)
    limits = [
        _about(result, texts)
        for result in review.results
        if (texts := [*filter(None, [result.limits]), *result_limits(review, result)])
    ]
    if limits:
        yield from ("These passes have further limits.", "\n".join(f"- {text}" for text in limits))


def _record(review: Review, with_recheck: bool) -> Iterator[str]:
    yield "## Checking this report"
    text = (
        "report.html has the code, our readings, the proofs, and commands to replay the witnesses."
    )
    if with_recheck:
        text += (
            " In the report's folder, `python recheck.py` recomputes the rational witnesses with "
            "Python's standard library alone."
        )
    yield text
    yield block([overview.run_record(review)])
