"""Outcomes and reviews on a terminal."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from verify.claims.claim import Claim
from verify.claims.paper import Result
from verify.engine import probe
from verify.engine.explain import Row, rows
from verify.engine.outcome import Outcome
from verify.engine.review import ResultReport, Review, is_printed_line
from verify.report.tex import tex_to_text
from verify.report.text import printable

_PROSE = ("statement", "argument", "reason")
_STYLES = {
    **dict.fromkeys(("refuted", "statement-false", "statement"), "bold red"),
    **dict.fromkeys(("disputed", "statement-disputed", "step-false", "step"), "bold yellow"),
    **dict.fromkeys(("proved", "proved-bounded", "tested", "no-fault-found"), "green"),
    **dict.fromkeys(("error", "vacuous", "undecided"), "bold magenta"),
}


def _text(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _word(word: str) -> Text:
    return _text(word, _STYLES.get(word, ""))


def _grid(*fixed: bool) -> Table:
    """Columns that keep their width where `fixed`, and otherwise wrap without losing anything."""
    grid = Table.grid(padding=(0, 2))
    for keeps_width in fixed:
        grid.add_column(no_wrap=keeps_width, overflow="fold")
    return grid


def print_rows(console: Console, heading: Text, table: Iterable[Row]) -> None:
    console.print(heading, soft_wrap=True)
    readable = [(label, tex_to_text(text) if label in _PROSE else text) for label, text in table]
    if console.is_terminal:
        grid = _grid(True, False)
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
    outcomes = [review[name] for name in result.claims]
    printed = [outcome for outcome in outcomes if is_printed_line(outcome)]
    return count_verdicts(printed) or "only our own variants"


def print_review(console: Console, review: Review) -> None:
    """One line for each result, and then the findings, the most serious first."""
    console.print(_text(review.reference or review.title, "bold"), end="\n\n")
    results = _grid(False, True, False)
    for result in review.results:
        results.add_row(
            _text(result.id), _word(result.status), _text(_printed_lines(review, result))
        )
    console.print(results)

    console.print("\nFindings, the most serious first" if review.findings else "\nNo findings.")
    findings = _grid(True, True, False)
    for number, finding in enumerate(review.findings, 1):
        title = _text(tex_to_text(finding.title))
        if finding.written:
            title.append(printable(f" [{finding.claims[0]}]"), "dim")
        findings.add_row(f"{number:>2}", _word(finding.severity), title)
    console.print(findings)

    console.print()
    for outcome in review.claims:
        failed_repair = outcome.verdict == "refuted" and outcome.about.repairs is not None
        if failed_repair or outcome.verdict in ("error", "vacuous", "undecided"):
            print_outcome(console, outcome)
    print_summary(console, review)


def print_summary(console: Console, review: Review) -> None:
    count = len(review.claims)
    verdicts = f": {count_verdicts(review.claims)}" if count else ""
    where = "" if review.run.family is None else ", on the given family only"
    summary = f"{count} claim{'s' * (count != 1)}{where}{verdicts}. Seed {review.run.seed}."
    console.print(summary, soft_wrap=True)
    if review.not_reached:
        console.print(f"Interrupted, with {len(review.not_reached)} not finished.")
