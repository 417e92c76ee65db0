"""``smoothcheck replay``."""

from pathlib import Path
from typing import Annotated

import typer

from constructions.errors import InputError
from verify.cli import checking, status
from verify.cli.output import console, print_json


def replay(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A witness, as --out saves them.")],
    claims: Annotated[
        Path | None,
        typer.Option(metavar="LEMMAS.py", help="The file that defines the claim, if it is yours."),
    ] = None,
    as_json: checking.AsJson = False,
    time_limit: checking.TimeLimit = None,
) -> None:
    """Evaluate a saved witness again, and say whether it still fails."""
    from verify.engine.settlement import replay_witness
    from verify.evaluation.stored import read_stored
    from verify.outcomes.witness import Witness
    from verify.processes.children import children
    from verify.reading.claims_files import load_paper
    from verify.report.documents import folder
    from verify.report.terminal.outcomes import print_outcome

    witness = read_stored(file, Witness, "witness")
    paper = checking.built_in_paper() if claims is None else load_paper(claims)
    claim = next((member for member in paper.claims if member.id == witness.claim), None)
    if claim is None:
        advice = "; name the file that defines it with --claims" if claims is None else ""
        raise InputError(f"{claims or 'the paper'} has no claim {witness.claim[:200]!r}{advice}")
    with children():
        outcome = replay_witness(claim, witness, checking.resources(1, time_limit).executor())
    if as_json:
        print_json({"claims": [folder.as_json(outcome)]})
    else:
        print_outcome(console(), outcome)
    raise typer.Exit(status.status_after([outcome]))
