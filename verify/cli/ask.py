"""``smoothcheck ask``."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from verify.cli import checking, status
from verify.cli.output import console

if TYPE_CHECKING:
    from rich.console import Console

    from verify.outcomes.review import Review

Formula = Annotated[str, typer.Argument(help="An inequality, in plain text, Unicode or LaTeX.")]
Given = Annotated[
    list[str] | None,
    typer.Option(metavar="CONDITION", help="A range or a premise, such as 'x > -1'. Repeatable."),
]
Integer = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="A variable that is a whole number. Repeatable."),
]
Save = Annotated[
    Path | None, typer.Option(metavar="FILE.py", help="Write the claim to this new file.")
]


def _print_answer(out: "Console", review: "Review") -> None:
    """An error is not placed in the claim's file, which the user did not write."""
    from verify.report.terminal.outcomes import print_answer

    claims = tuple(
        replace(o, error=o.error and replace(o.error, location="")) for o in review.claims
    )
    print_answer(out, replace(review, claims=claims))


@checking.with_settings(without=["family"])
def ask(
    formula: Formula,
    given: Given = None,
    integer: Integer = None,
    save: Save = None,
    out: checking.Out = None,
    as_json: checking.AsJson = False,
    *,
    settings: dict[str, Any],
) -> None:
    """Prove or refute one inequality, with no file.

    A variable with no condition ranges over all real numbers.
    """
    from rich.text import Text

    from verify import asking
    from verify.reading.formulas.notation import reading_rows
    from verify.reading.formulas.reading import read_question
    from verify.report.terminal.outcomes import print_rows
    from verify.report.typeset.text import printable

    question = read_question(formula, given or (), integer or ())
    if out is None or save is not None:
        file = asking.written(question, save)
    else:
        file = asking.written_in_report(question, out)
    notes = console(stderr=as_json)
    print_rows(notes, Text(printable(formula.strip())), reading_rows(question))
    selection = checking.select_targets([str(file)])
    found = checking.run_review(selection, settings, out, as_json, _print_answer)
    if found.claims[0].error is not None and (advice := asking.undefined_places(question)):
        notes.print(printable(advice, keep_newlines=True), soft_wrap=True)
    if save is not None:
        console(stderr=True).print(printable(f"Wrote the claim to {save}"), soft_wrap=True)
    raise typer.Exit(status.status_after(found.claims))
