"""Outcomes and reviews on a terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text

from verify.claims.claim import Claim
from verify.claims.paper import Result
from verify.engine import probe
from verify.engine.status import has_crashed, is_printed_line
from verify.outcomes.coq import coq_rows
from verify.outcomes.outcome import Outcome, rows
from verify.outcomes.review import FindingReport, ResultReport, Review
from verify.outcomes.rows import Row
from verify.report.documents.wording import SUBSTANTIAL
from verify.report.typeset.tex import tex_to_text
from verify.report.typeset.text import printable

_MOST_FINDINGS_IN_FULL = 10
_PROSE = ("statement", "argument", "reason")
_STYLES = {
    **dict.fromkeys(("refuted", "statement-false", "statement"), "bold red"),
    **dict.fromkeys(("disputed", "statement-disputed", "step-false", "step"), "bold yellow"),
    **dict.fromkeys(("proved", "proved-bounded", "tested", "no-fault-found"), "green"),
    "no-longer-fails": "green",
    **dict.fromkeys(("error", "vacuous", "undecided"), "bold magenta"),
}


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _word(word: str) -> Text:
    return _text(word, _STYLES.get(word, ""))


def print_rows(console: Console, heading: Text, table: Iterable[Row]) -> None:
    console.print(heading, soft_wrap=True)
    readable = [(label, tex_to_text(text) if label in _PROSE else text) for label, text in table]
    if console.is_terminal:
        grid = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
        for label, text in readable:
            grid.add_row(_text(f"{label:<10}", "dim"), _text(text))
        console.print(Padding(grid, (0, 0, 0, 2), expand=False))
    else:
        # Unwrapped, so that a line can be searched for.
        for label, text in readable:
            console.print(_text(f"  {label:<11} {text}"), soft_wrap=True)
    console.print()


def _heading(outcome: Outcome) -> Text:
    return Text.assemble(_text(outcome.id, "bold"), ": ", _word(outcome.verdict))


def print_outcome(console: Console, outcome: Outcome) -> None:
    print_rows(console, _heading(outcome), rows(outcome))


def print_outcomes(console: Console, review: Review) -> None:
    for outcome in review.claims:
        print_outcome(console, outcome)
    print_summary(console, review)
    _print_repair_hint(console, review, "`smoothcheck repair`, with the same targets,")


def print_answer(console: Console, review: Review) -> None:
    """The one claim of `smoothcheck ask`."""
    print_outcome(console, review.claims[0])
    _print_repair_hint(console, review, "--repair")


def _print_repair_hint(console: Console, review: Review, remedy: str) -> None:
    """Once, after a refutation, unless repairs were already looked for."""
    is_refuted = any(o.verdict == "refuted" and not has_crashed(o) for o in review.claims)
    if is_refuted and not review.run.others.get("repair") and review.run.family is None:
        hint = f"{remedy} looks for the best constant or a missing premise."
        console.print(_text(hint), soft_wrap=True)


def print_probe(console: Console, found: probe.Probe) -> None:
    print_rows(console, _heading(found.outcome), probe.rows(found))


def print_contents(console: Console, contents: Iterable[tuple[Result, Sequence[Claim]]]) -> None:
    for result, claims in contents:
        console.print(Text.assemble(_text(result.id, "bold"), "  ", _text(result.title)))
        for claim in claims:
            statement = tex_to_text(" ".join(claim.statement.split()))
            line = Text.assemble("  ", _text(claim.id), "  ", _text(statement, "dim"))
            console.print(
                line, no_wrap=True, overflow="ellipsis", soft_wrap=not console.is_terminal
            )


def count_verdicts(outcomes: Iterable[Outcome]) -> str:
    counts = Counter(outcome.verdict for outcome in outcomes)
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.most_common())


def _printed_lines(review: Review, result: ResultReport) -> str:
    printed = [review[name] for name in result.claims if is_printed_line(review[name])]
    counts = count_verdicts(printed) or "only our own variants"
    statements = [outcome for outcome in printed if outcome.about.role == "statement"]
    if any(outcome.verdict == "refuted" and has_crashed(outcome) for outcome in printed):
        return f"{counts} (a refuted claim also crashes)"
    if statements and all(outcome.verdict == "unchecked" for outcome in statements):
        return f"{counts} (the statement is unchecked)"
    if printed and not statements:
        return f"{counts} (steps only; the statement has no claim)"
    return counts


def _line(console: Console, *cells: tuple[Text, int]) -> None:
    """Cells padded to their widths. The line is never wrapped, so it can be searched for."""
    for text, width in cells:
        text.pad_right(max(0, width - text.cell_len))
    console.print(Text("  ").join(text for text, _ in cells), soft_wrap=True)


def _print_findings(console: Console, findings: Sequence[FindingReport]) -> None:
    console.print("\nFindings, the most serious first" if findings else "\nNo findings.")
    width = max((len(finding.severity) for finding in findings), default=0)
    for stakes, group in groupby(findings, lambda finding: finding.at_stake):
        alike = list(group)
        if stakes in SUBSTANTIAL or len(findings) <= _MOST_FINDINGS_IN_FULL:
            for finding in alike:
                title = _text(tex_to_text(finding.title))
                if finding.written:
                    title.append(printable(f" [{finding.claims[0]}]"), "dim")
                _line(console, (_word(finding.severity), width), (title, 0))
        else:
            # Ten typos must not bury the few things that matter.
            names = ", ".join(finding.claims[0] for finding in alike)
            _line(console, (_word(stakes), width), (_text(f"{len(alike)} in {names}"), 0))


def print_review(console: Console, review: Review) -> None:
    """One line for each result, and then the findings, the most serious first."""
    console.print(_text(review.reference or review.title, "bold"), end="\n\n")
    names = max((_text(result.id).cell_len for result in review.results), default=0)
    statuses = max((len(result.status) for result in review.results), default=0)
    for result in review.results:
        counts = _text(_printed_lines(review, result))
        _line(console, (_text(result.id), names), (_word(result.status), statuses), (counts, 0))
    _print_findings(console, review.findings)

    console.print()
    for outcome in review.claims:
        failed_repair = outcome.verdict == "refuted" and outcome.about.repairs is not None
        if failed_repair or has_crashed(outcome) or outcome.verdict in ("vacuous", "undecided"):
            print_outcome(console, outcome)
        else:
            for _, line in coq_rows(export for export in outcome.coq if export.obstacle):
                console.print(_text(f"Coq: in {outcome.id}, {line}"), soft_wrap=True)
    print_summary(console, review)


def print_summary(console: Console, review: Review) -> None:
    count = len(review.claims)
    verdicts = f": {count_verdicts(review.claims)}" if count else ""
    where = "" if review.run.family is None else ", on the given family only"
    summary = f"{count} claim{'s' * (count != 1)}{where}{verdicts}. Seed {review.run.seed}."
    console.print(summary, soft_wrap=True)
    for outcome in review.claims:
        if outcome.verdict == "refuted" and has_crashed(outcome):
            warning = f"{outcome.id} also crashes on other inputs; mend that before you rely on it."
            console.print(_text(warning), soft_wrap=True)
    for error in (error for finding in review.findings for error in finding.errors):
        console.print(_text(f"Error in {error}.", _STYLES["error"]), soft_wrap=True)
    if review.not_reached:
        console.print(f"Interrupted, with {len(review.not_reached)} not finished.")
