"""``smoothcheck review``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from verify.cli import checking, status

if TYPE_CHECKING:
    from rich.console import Console

    from verify.outcomes.review import Review


@checking.with_settings(without=["family"])
def review(
    paper: Annotated[
        Path | None,
        typer.Argument(metavar="[PAPER.py]", help="Your paper; by default, arXiv:2602.20585v1."),
    ] = None,
    out: checking.Out = None,
    as_json: checking.AsJson = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Check a whole paper: a status for each result, and the findings."""
    from verify.reading.selection import Selection
    from verify.report.terminal.outcomes import print_review

    def print_with_hint(terminal: "Console", found: "Review") -> None:
        print_review(terminal, found)
        if found.findings:
            target = "ID" if paper is None else f"{paper}::ID"
            hint = f"`smoothcheck check {target}` shows a witness."
            hint += " --out DIR writes the report." if out is None else ""
            terminal.print(hint, soft_wrap=True)

    selection = checking.select_targets([]) if paper is None else Selection.of_file(paper)
    found = checking.run_review(selection, settings, out, as_json, print_with_hint)
    raise typer.Exit(status.status_after_review(found))
